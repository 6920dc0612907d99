"""Finds and reads the gettext catalogues: the product's own, and the organisation's, which come first.

Babel is imported on use, so English never waits for it.
"""

import copy
import io
import logging
import struct
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fbd_engine.core import placeholders, places

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

logger = logging.getLogger(__name__)

ROOT = Path(__file__).resolve().parents[2]
BUILT_IN = ROOT / "fbd_engine" / "locale"
#: A wheel's catalogues were compiled when it was built. A checkout's are read as they now are.
IS_CHECKOUT = (ROOT / "hatch_build.py").exists()


class Unreadable(ValueError):
    pass


def own_folder() -> Path:
    return places.data_folder() / "locale"


def path_in(folder: Path, code: str) -> Path:
    """The code ``pt-br`` has the folder ``pt_BR``, and ``zh-hans`` has ``zh_Hans``."""
    first, *rest = code.split("-")
    name = "_".join([first, *(part.title() if len(part) == 4 else part.upper() for part in rest)])
    return folder / name / "LC_MESSAGES" / "django.po"


def code_of(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def own_name(code: str) -> str | None:
    """What its speakers call a language. None if Babel cannot write its numbers and dates."""
    from babel import Locale, UnknownLocaleError

    try:
        name = Locale.parse(code, sep="-").display_name or code
    except (ValueError, UnknownLocaleError):
        return None
    return name[:1].upper() + name[1:]


def own_codes() -> list[str]:
    folders = {path.parents[1] for path in own_folder().glob("*/LC_MESSAGES/django.[pm]o")}
    codes = []
    for folder in sorted(folders):
        code = code_of(folder.name)
        if own_name(code) and path_in(own_folder(), code).parents[1] == folder:
            codes.append(code)
        else:
            logger.warning(
                "%s is ignored, since it is not named as a language is, such as pl or pt_BR.", folder
            )
    return codes


def read(path: Path) -> "Catalog":
    from babel.core import UnknownLocaleError
    from babel.messages.mofile import read_mo
    from babel.messages.pofile import PoFileError, read_po

    try:
        content = path.read_bytes()
        if path.suffix == ".mo":
            return read_mo(io.BytesIO(content))
        return read_po(io.BytesIO(content.removeprefix(b"\xef\xbb\xbf")), abort_invalid=True)
    except (OSError, ValueError, LookupError, PoFileError, UnknownLocaleError, struct.error) as error:
        raise Unreadable(str(error)) from error


def forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def faults_of(entry: "Message") -> list[str]:
    return placeholders.faults(forms(entry.id), forms(entry.string))


def _compiled(catalogue: "Catalog") -> bytes:
    """Without the entries that are empty or unsure, or that would break a page."""
    from babel.messages.mofile import write_mo

    for entry in [entry for entry in catalogue if entry.id]:
        is_given = any(forms(entry.string)) and not entry.fuzzy
        if is_given and (found := faults_of(entry)):
            logger.warning("The translation of %r is ignored: %s.", forms(entry.id)[0], "; ".join(found))
        elif is_given:
            continue
        catalogue.delete(entry.id, entry.context)
    write_mo(output := io.BytesIO(), catalogue)
    return output.getvalue()


def _layer(compiled: bytes) -> GNUTranslations:
    layer: Any = GNUTranslations(io.BytesIO(compiled))
    # A file holds a sentence once, though it may be both a singular and a sentence by itself.
    for key, words in list(layer._catalog.items()):
        if isinstance(key, tuple) and key[1] == layer.plural(1):
            layer._catalog.setdefault(key[0], words)
    return layer


def _built_in(code: str) -> list[GNUTranslations]:
    if not (path := path_in(BUILT_IN, code)).exists():
        return []
    return [_layer(_compiled(read(path)) if IS_CHECKOUT else path.with_suffix(".mo").read_bytes())]


def own_file(code: str) -> Path | None:
    path = path_in(own_folder(), code)
    return next((each for each in (path, path.with_suffix(".mo")) if each.exists()), None)


def _own(code: str) -> list[GNUTranslations]:
    try:
        return [_layer(_compiled(read(path)))] if (path := own_file(code)) else []
    except ValueError as error:
        # The product goes on in its own words, and “fbd translations” names the fault.
        logger.warning("%s is ignored, since it cannot be read as a gettext file: %s", own_file(code), error)
        return []


@cache
def layers(code: str) -> list[GNUTranslations]:
    """The catalogues of a language. A later one takes precedence, so ``de-at`` need only correct ``de``."""
    wider = code.rpartition("-")[0]
    return [*(layers(wider) if wider else []), *_built_in(code), *_own(code)]


@cache
def translator(code: str) -> NullTranslations:
    first = NullTranslations()
    for layer in reversed(layers(code)):
        first.add_fallback(copy.copy(layer))
    return first


def english_of(words: str, code: str) -> str:
    """The sentence that these words translate. Words with something filled in stay as they are."""
    return _reversed(code).get(words, words)


@cache
def _reversed(code: str) -> dict[str, str]:
    entries = (entry for layer in layers(code) for entry in vars(layer)["_catalog"].items())
    return {words: key for key, words in entries if isinstance(key, str) and key and "\x04" not in key}
