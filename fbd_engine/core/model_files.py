"""What identifies a model that a team brings. It needs only the standard library, for a pipeline's sake."""

import hashlib
import io
import os
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from fbd_engine.core import unfolding
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

LARGEST, LARGEST_UNPACKED, MOST_FILES = 200 * 2**20, 2**30, 1000
MANIFEST = "MLmodel"
#: A registry, Python or a file manager adds these to a folder without changing the model.
_INCIDENTAL = {"registered_model_meta", "__pycache__", ".DS_Store", "__MACOSX", "Thumbs.db"}
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)

Source = str | os.PathLike[str] | bytes


def is_url(source: object) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def digest(source: Source) -> str:
    """SHA-256, of a file's bytes or a URL's text. An MLflow folder and any zip of it have the same one."""
    if is_url(source):
        return hashlib.sha256(str(source).encode()).hexdigest()
    data = read(source)
    if (members := mlflow_files(data)) is None:
        return hashlib.sha256(data).hexdigest()
    lines = [f"{hashlib.sha256(members[name]).hexdigest()}  {name}\n" for name in sorted(members)]
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def read(source: Source) -> bytes:
    """A model as one file. An MLflow folder becomes a zip, which is the same whenever it is made."""
    if not isinstance(source, bytes):
        path = Path(source)
        try:
            if path.is_dir():
                source = zipped(_folder(path))
            else:
                with path.open("rb") as file:
                    source = file.read(LARGEST + 1)
        except OSError as error:
            raise InputError(
                _("Cannot read {path}: {cause}.").format(path=error.filename or path, cause=error.strerror)
            ) from error
    _require_small(len(source), 1)
    return source


def _require_small(size: int, files: int) -> None:
    if size > LARGEST:
        raise InputError(
            _("A model file can have at most {most} MiB.").format(most=LARGEST // 2**20), field="file"
        )
    if files > MOST_FILES:
        raise InputError(
            _("A model's folder can hold at most {most:,} files.").format(most=MOST_FILES), field="file"
        )


def _folder(root: Path) -> dict[str, bytes]:
    if not (root / MANIFEST).is_file():
        raise InputError(
            _(
                "{root} is a folder with no file named {name}. Name the folder that MLflow saved, or the "
                "model's own file."
            ).format(root=root, name=MANIFEST)
        )
    members: dict[str, bytes] = {}
    size = 0
    for path in root.rglob("*"):
        name = path.relative_to(root)
        if not _INCIDENTAL.isdisjoint(name.parts):
            continue
        if not path.resolve().is_relative_to(root.resolve()):
            raise InputError(
                _("{path} is a link to something outside the model's folder. Copy it in.").format(path=path)
            )
        if path.is_file():
            size += path.stat().st_size
            _require_small(size, len(members) + 1)
            members[name.as_posix()] = path.read_bytes()
    return members


def zipped(members: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(members):
            member = zipfile.ZipInfo(name)
            member.create_system = 0
            archive.writestr(member, members[name])
    return packed.getvalue()


def checked_zip(data: bytes) -> zipfile.ZipFile | None:
    """None unless it is a zip file. One that is cut short, or would unfold hugely, is refused."""
    if not data.startswith(b"PK\x03\x04"):
        return None
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGED:
        raise InputError(_("The model file is cut short or damaged. Copy it again."), field="file") from None
    if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
        raise InputError(_("This model unpacks to more than 1 GiB. Upload its scores instead."), field="file")
    fix = _("Save the model again, without compression.")
    unfolding.check_archive(archive, len(data), name=_("The model file"), fix=fix)
    return archive


def mlflow_files(data: bytes) -> dict[str, bytes] | None:
    """The files of a zipped MLflow folder, by their path in it. Nothing is written to disk."""
    if (archive := checked_zip(data)) is None:
        return None
    entries = [
        (PurePosixPath(member.filename.replace("\\", "/")), member.filename)
        for member in archive.infolist()
        if not member.filename.endswith(("/", "\\"))
    ]
    entries = [(path, name) for path, name in entries if _INCIDENTAL.isdisjoint(path.parts)]
    roots = sorted((path.parent for path, _name in entries if path.name == MANIFEST), key=lambda at: at.parts)
    if not roots:
        return None
    _require_small(0, len(entries))
    paths = [path for path, _name in entries]
    if any(path.is_absolute() or ".." in path.parts for path in paths) or len(set(paths)) < len(paths):
        raise InputError(
            _(
                "The zip file names a file twice, or one outside its own folder. Zip the model's folder "
                "again."
            ),
            field="file",
        )
    if not all(path.is_relative_to(roots[0]) for path in paths):
        raise InputError(_("The zip file holds more than one model's folder. Zip only that."), field="file")
    try:
        return {str(path.relative_to(roots[0])): unfolding.read_member(archive, at) for path, at in entries}
    except _DAMAGED:
        raise InputError(
            _("The zip file is damaged, or has a password. Zip it again."), field="file"
        ) from None
