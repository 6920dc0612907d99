"""A supplier's pack for its customers: a small signed zip file. Specified in docs/suppliers.md."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from compliance.core import bundle
from fbd_engine.core import canonical, chain, rotation, signing, unfolding
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_

FORMAT = 1
MOST_BYTES = 50 * unfolding.MIB
_MOST_MANIFEST_BYTES = unfolding.MIB
#: Each rotation is a signature to check.
_MOST_KEYS = 200
_MANIFEST = "customer-pack.json"
_README = """\
These are a supplier's papers for one AI system, exported from Fair-by-Design.

documents/ holds the PDFs that the supplier chose to share. The signature shows who made
the pack and that it is unchanged. It does not show that what the supplier says is true.

To use it, leave the zip file as it is, and import it on the supplier's page of your project.
Get the fingerprint of the signing key from the supplier by another route.
"""
_FIX = N_("Ask the supplier for the zip file as it was exported.")
_CHANGES = (
    N_("{name} is in the pack more than once."),
    N_("{name} was added to the pack."),
    N_("{name} is missing from the pack."),
)


@dataclass(frozen=True)
class Pack:
    """As it was signed. Whose key that was is for the reader to establish."""

    signer: str
    checkpoint: chain.Checkpoint
    #: Not yet checked against the fields that a project's papers have.
    papers: dict[str, Any]
    public_keys: list[str]
    rotations: list[rotation.Rotation]

    def is_signed_by(self, fingerprint: str) -> bool:
        """By that key, or by one that it named as its successor."""
        trusted = rotation.signers([fingerprint], self.public_keys, self.rotations)
        return self.signer in map(signing.fingerprint, trusted)


def content_digest(papers: Mapping[str, Any], documents: Mapping[str, bytes]) -> str:
    """What the supplier's trail records of the export."""
    files = {name: canonical.sha256(data) for name, data in documents.items()}
    return canonical.digest("content", {"papers": dict(papers), "files": files})


def write(
    papers: Mapping[str, Any],
    documents: Mapping[str, bytes],
    *,
    checkpoint: chain.Checkpoint,
    public_keys: list[str],
    rotations: list[rotation.Rotation],
    key: Ed25519PrivateKey,
) -> bytes:
    members = {"README.txt": _README.encode(), **documents}
    manifest = {
        "format": FORMAT,
        "papers": dict(papers),
        "checkpoint": checkpoint,
        "public_keys": public_keys,
        "rotations": rotations,
        "files": {name: canonical.sha256(data) for name, data in members.items()},
    }
    return bundle.zipped(
        {_MANIFEST: canonical.dumps(signing.sign(key, "customers", manifest)).encode(), **members}
    )


def check_room(documents: Mapping[str, bytes]) -> None:
    if sum(map(len, documents.values())) > MOST_BYTES - 2 * _MOST_MANIFEST_BYTES:
        raise InputError(
            _("A pack holds at most 48 MiB of documents. Send the largest separately."), field="share"
        )


def typed_fingerprint(typed: str) -> str:
    """As it may be copied from a letter: in capitals, in groups, or broken over lines."""
    fingerprint = re.sub(r"[\s:-]", "", typed).lower()
    if fingerprint and not re.fullmatch("[0-9a-f]{64}", fingerprint):
        raise InputError(
            _("A fingerprint has 64 characters, each a digit or a letter from a to f. Copy the whole of it."),
            field="fingerprint",
        )
    return fingerprint


def read(data: bytes) -> Pack:
    """Refuses whatever is not a whole pack, just as its signer made it."""
    if len(data) > MOST_BYTES:
        raise _refusal(_("This file is larger than 50 MiB, which no pack for customers is."))
    if not data.startswith(b"PK"):
        raise _refusal(_("This is not a pack for customers, which is a zip file."))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _read(archive, len(data))
    except InputError:
        raise
    except bundle.DAMAGE as error:
        raise _refusal(_("The pack is damaged, and cannot be read.")) from error


def _refusal(cause: str, fix: str = "") -> InputError:
    return InputError(f"{cause} {fix or _(_FIX)}", field="file")


def _read(archive: zipfile.ZipFile, size: int) -> Pack:
    names = Counter(each.filename for each in archive.infolist() if each.file_size or not each.is_dir())
    if "events.jsonl" in names:
        raise _refusal(
            _("This is a project's whole bundle."), _("Ask the supplier for its pack for customers.")
        )
    if _MANIFEST not in names:
        raise _refusal(
            _("This is not a pack for customers: it has no {name} at its top.").format(name=_MANIFEST)
        )
    unpacked = sum(each.file_size for each in archive.infolist())
    if unpacked > MOST_BYTES or archive.getinfo(_MANIFEST).file_size > _MOST_MANIFEST_BYTES:
        raise _refusal(_("The pack unpacks to more than 50 MiB, or its list of contents to more than 1 MiB."))
    unfolding.check_archive(archive, size, name=_("The pack"), fix=_(_FIX), streamed=("documents/",))
    written = unfolding.read_member(archive, _MANIFEST)
    manifest = canonical.loads(written)
    unfolding.check_depth(manifest)
    keys, rotations, checkpoint = manifest["public_keys"], manifest["rotations"], manifest["checkpoint"]
    if len(keys) > _MOST_KEYS or len(rotations) > 2 * _MOST_KEYS:
        raise _refusal(_("The pack names more than {count} signing keys.").format(count=_MOST_KEYS))
    if not signing.is_signed(manifest, "customers", keys) or canonical.dumps(manifest).encode() != written:
        raise _refusal(_("The pack was changed after it was signed: its signature does not match."))
    if manifest["format"] != FORMAT:
        raise _refusal(_("The pack has a newer format."), _("Ask whoever runs this server to upgrade it."))
    for change in bundle.changed_members(
        archive, names, manifest["files"], manifest=_MANIFEST, says=_CHANGES
    ):
        raise _refusal(_("The pack is not as it was signed: {change}").format(change=change[-200:]))
    if not signing.is_signed(checkpoint, "checkpoint", rotation.lineage([manifest["key"]], keys, rotations)):
        raise _refusal(_("The pack's checkpoint is not signed by the pack's own key."))
    return Pack(manifest["key"], _well_formed(checkpoint), dict(manifest["papers"]), keys, rotations)


def _well_formed(checkpoint: Any) -> chain.Checkpoint:
    """Anyone can sign anything with a key of their own, and these values are stored and printed."""
    datetime.fromisoformat(checkpoint["time"])
    if (
        checkpoint.keys() != chain.Checkpoint.__annotations__.keys()
        or checkpoint["format"] != chain.FORMAT
        or type(checkpoint["length"]) is not int
        or not re.fullmatch("[0-9a-f-]{36}", checkpoint["chain"])
        or not re.fullmatch("[0-9a-f]{64}", checkpoint["head"])
    ):
        raise ValueError("Not a checkpoint")
    checked: chain.Checkpoint = checkpoint
    return checked
