import hashlib
import json
import os
import re
import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import Model
from django.utils import timezone

from fbd_engine import __version__, files, keystore
from fbd_engine.backups import passphrases, schema, tables
from fbd_engine.core import canonical
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

FORMAT = 1
MANIFEST = "backup.json"
_CATALOGUE = r"locale/\w+/LC_MESSAGES/django\.[pm]o"
MEMBER = re.compile(
    r"secret-key|tables/[a-z_.]+\.jsonl|files/[0-9a-f-]{36}/[0-9a-f]{64}"
    r"|keys/\w+\.(key|pub|rotation)|packs/[^/\\:\0]+\.ya?ml|" + _CATALOGUE
)


def save(path: Path, passphrase: str = "") -> list[str]:
    """Write a backup, and return the names of the stored files that are missing or were changed."""
    if passphrase:
        passphrases.require_long(passphrase)
    before = None
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".unfinished-") as folder:
            draft = Path(folder) / "backup"
            # A file can be purged after the snapshot. One that is absent twice running is really lost.
            while (damaged := _write(draft, passphrase)) and damaged != before:
                before = damaged
            draft.replace(path)
    except OSError as error:
        raise InputError(
            _("Cannot write {path} ({cause}). Choose a folder that has room.").format(
                path=path, cause=error.strerror
            )
        ) from error
    return damaged


def save_in_data_folder(occasion: str, passphrase: str) -> Path:
    folder = settings.DATA_DIR / "backups"
    # If it cannot be made, saving says so.
    with suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
    ending = "zip.enc" if passphrase else "zip"
    save(path := folder / f"before-{occasion}-{timezone.now():%Y%m%d-%H%M%S}.{ending}", passphrase)
    return Path(path)


def _write(path: Path, passphrase: str) -> list[str]:
    path.touch(mode=0o600)
    with path.open("wb") as output:
        with (
            passphrases.encrypting(output, passphrase) if passphrase else nullcontext(output) as stream,
            zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            damaged = _fill(archive)
        output.flush()
        os.fsync(output.fileno())
    return damaged


def _fill(archive: zipfile.ZipFile) -> list[str]:
    digests = {}

    def add(name: str, chunks: Iterable[bytes]) -> str:
        digest = hashlib.sha256()
        with archive.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        digests[name] = digest.hexdigest()
        return digests[name]

    with tables.snapshot():
        schema.require_known(steps := schema.applied())
        models = schema.models_after(steps)
        for label, model in models.items():
            add(f"tables/{label}.jsonl", tables.lines_of(model))
        needed = _needed_files(models)
    # A file or a key is stored before the row that needs it, so none of the snapshot's is still to come.
    damaged = []
    for name in needed:
        try:
            with files.reaching():
                stored = default_storage.open(name)
        except FileNotFoundError:
            damaged.append(name)
            continue
        with stored:
            if not name.endswith(add(f"files/{name}", stored.chunks())):
                damaged.append(name)
    for name in keystore.names():
        if name != "next.key":
            add(f"keys/{name}", [keystore.read(name).encode()])
    for name in ["secret-key", *own_files()]:
        with suppress(FileNotFoundError):
            add(name, [(settings.DATA_DIR / name).read_bytes()])
    manifest = {
        "format": FORMAT,
        "version": __version__,
        "created": canonical.timestamp(timezone.now()),
        "migrations": sorted(steps),
        "members": digests,
    }
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return damaged


def own_files() -> list[str]:
    """The organisation's rule packs and catalogues."""
    names = [
        f"packs/{path.name}" for path in settings.DATA_DIR.glob("packs/*") if path.suffix in (".yaml", ".yml")
    ]
    if odd := [name for name in names if not MEMBER.fullmatch(name)]:
        raise InputError(
            _("Rename {value}: a backup cannot hold a name with a colon or a backslash.").format(value=odd[0])
        )
    found = (
        path.relative_to(settings.DATA_DIR).as_posix() for path in settings.DATA_DIR.glob("locale/*/*/*")
    )
    return names + [name for name in found if re.fullmatch(_CATALOGUE, name)]


def _needed_files(models: dict[str, type[Model]]) -> list[str]:
    """File records are known by their fields, since an earlier version's models have no base class."""
    purged: dict[str, int] = {}
    if purges := models.get("fbd_engine.purge"):
        rows = purges._base_manager.order_by("seq").values_list("cycle__project", "file_sha256", "seq")
        purged = {f"{project}/{digest}": seq for project, digest, seq in rows}
    return sorted(
        {
            name
            for model in models.values()
            if {"cycle", "sha256", "size", "seq"} <= {field.name for field in model._meta.fields}
            for project, digest, seq in model._base_manager.values_list("cycle__project", "sha256", "seq")
            if seq > purged.get(name := f"{project}/{digest}", 0)
        }
    )
