"""The organisation's own packs, in its data folder."""

from functools import lru_cache
from pathlib import Path

from fairbridge.core import loading
from fairbridge.core.wording import Translations
from fbd_engine.core import language
from fbd_engine.core.errors import InputError


def files(data_folder: Path) -> list[Path]:
    folder = data_folder / "packs"
    return sorted([*folder.glob("*.yaml"), *folder.glob("*.yml")]) if folder.is_dir() else []


def translations(data_folder: Path) -> Translations:
    """As they are on disk now. They are never pinned, so a correction reaches every cycle."""
    return _translations(
        tuple((path, path.stat().st_mtime_ns) for path in files(data_folder) if path.exists())
    )


@lru_cache(maxsize=1)
def _translations(stamped: tuple[tuple[Path, int], ...]) -> Translations:
    try:
        with language.english():
            return loading.load([path for path, _stamp in stamped]).translations if stamped else {}
    except InputError:
        # Pinned rules go on working in their own words, and the Rules page names the fault.
        return {}
