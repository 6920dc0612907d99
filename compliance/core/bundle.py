"""The exported bundle: a zip that can be checked with no database. Specified in docs/bundle-format.md."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, TypedDict, cast

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from fbd_engine.core import canonical, chain, rotation, signing, unfolding
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.core.text import MADE_UP
from fbd_engine.core.text import listed as in_a_list

FORMAT = 1
DOCUMENT_RECORD = "compliance.document"
MOST_UNPACKED_BYTES = 2**30
_MANIFEST = "manifest.json"
_README = """\
This is the regulatory file of one AI system, exported from Fair-by-Design.

documents/ holds the issued PDFs, and evidence/ the attached files, each named by its SHA-256.
The other files are its audit trail. There are no dataset rows.

To check that it is as its issuer signed it, leave the zip file as it is, get the fingerprint
of the signing key from its issuer by another route, and run:

    fbd verify BUNDLE.zip --key FINGERPRINT
"""
_CHANGES = (
    N_("{name} is in the bundle more than once."),
    N_("{name} was added to the bundle."),
    N_("{name} is missing from the bundle."),
)
#: What reading a damaged or hand-made file can raise.
DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    RecursionError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    RuntimeError,
    OSError,
)


@dataclass
class Findings:
    problems: list[str] = field(default_factory=list)
    #: By project slug.
    trails: dict[str, chain.Trail] = field(default_factory=dict)
    #: The public keys that were accepted, and the fingerprint of the one that signed the bundle.
    public_keys: list[str] = field(default_factory=list)
    signer: str | None = None


class Issued(TypedDict):
    project: str
    kind: str
    version: int
    superseded: bool


def member_name(record: dict[str, Any]) -> str:
    """Where a bundle keeps the bytes that a record stands for."""
    if record["type"] != DOCUMENT_RECORD:
        return f"evidence/{record['sha256']}"
    subject = f"-{record['subject']}" if record.get("subject") else ""
    into = f"-{record['translation']}" if record.get("translation") else ""
    return f"documents/{record['kind'].replace('_', '-')}{subject}{into}-v{record['version']}.pdf"


def is_example(trail: chain.Trail) -> bool:
    """Whether the project was created as a made-up example."""
    created = trail.payloads.get(1)
    return created is not None and "example" in created.get("data", {})


def write(
    slug: str,
    trail: chain.Trail,
    *,
    files: dict[str, bytes],
    withheld: Collection[str],
    people: dict[str, str],
    public_keys: list[str],
    rotations: list[rotation.Rotation],
    key: Ed25519PrivateKey,
) -> bytes:
    def lines(items: list[Any]) -> bytes:
        return "".join(canonical.dumps(item) + "\n" for item in items).encode()

    members = {
        "README.txt": (f"{MADE_UP}\n\n{_README}" if is_example(trail) else _README).encode(),
        "events.jsonl": lines(trail.events),
        "payloads.jsonl": lines(
            [{"seq": seq, "payload": payload} for seq, payload in sorted(trail.payloads.items())]
        ),
        "records.jsonl": lines(trail.records),
        "checkpoints.jsonl": lines(trail.checkpoints),
        "people.json": lines([people]),
        **files,
    }
    manifest = {
        "format": FORMAT,
        "project": slug,
        "chain": trail.chain,
        "length": len(trail.events),
        "head": trail.head,
        "public_keys": public_keys,
        "rotations": rotations,
        "withheld": sorted(withheld),
        "files": {name: canonical.sha256(data) for name, data in members.items()},
    }
    return zipped({_MANIFEST: canonical.dumps(signing.sign(key, "bundle", manifest)).encode(), **members})


def zipped(members: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def verify(path: Path, *, fingerprints: Collection[str] = ()) -> Findings:
    """With no fingerprints, the bundle's own keys are taken on trust."""
    if not path.is_file():
        raise InputError(_("There is no file {path}.").format(path=path))
    with path.open("rb") as file:
        if file.read(2) != b"PK" and not zipfile.is_zipfile(file):
            raise InputError(
                _(
                    "{path} is not a bundle. Give the zip file exported from the project's audit trail."
                ).format(path=path)
            )
    findings = Findings()
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(archive, path.stat().st_size)
            _verify(archive, fingerprints, findings)
    except InputError:
        raise
    except DAMAGE as error:
        if not findings.problems:
            findings.problems.append(
                _("The bundle is damaged, and cannot be read ({kind}: {error}).").format(
                    kind=type(error).__name__, error=error
                )
            )
    return findings


def _check_size(archive: zipfile.ZipFile, size: int) -> None:
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise InputError(_("The bundle unpacks to more than 1 GiB, which is more than this verifier reads."))
    fix = _("Ask for the zip file as it was exported.")
    unfolding.check_archive(
        archive, size, name=_("The bundle"), fix=fix, streamed=("documents/", "evidence/")
    )


def _parsed(text: bytes) -> Any:
    try:
        return canonical.loads(text)
    except RecursionError:
        raise unfolding.TooDeep from None


def _verify(archive: zipfile.ZipFile, fingerprints: Collection[str], findings: Findings) -> None:
    # Zipping a folder again adds entries for its folders, which hold nothing.
    names = Counter(each.filename for each in archive.infolist() if each.file_size or not each.is_dir())
    if _MANIFEST not in names:
        findings.problems.append(_("The bundle has no {name}.").format(name=_MANIFEST))
        return
    written = unfolding.read_member(archive, _MANIFEST)
    manifest = _parsed(written)
    keys, rotations = manifest["public_keys"], manifest.get("rotations", [])
    if not signing.is_signed(manifest, "bundle", keys) or canonical.dumps(manifest).encode() != written:
        findings.problems.append(
            _("{name} was changed: its signature does not match.").format(name=_MANIFEST)
        )
        return
    given = fingerprints or [signing.fingerprint(key) for key in keys]
    if not signing.is_signed(manifest, "bundle", rotation.signers(given, keys, rotations)):
        findings.problems.append(
            _("The bundle is not signed by the key {given}, nor by a successor of it, but by {key}.").format(
                given=in_a_list(list(given), joiner="or"), key=manifest["key"]
            )
        )
        return
    if manifest["format"] != FORMAT:
        raise InputError(
            _("The bundle has format {number}. Check it with a newer version of fbd.").format(
                number=manifest["format"]
            )
        )
    findings.public_keys, findings.signer = rotation.lineage(given, keys, rotations), manifest["key"]
    findings.problems += changed_members(archive, names, manifest["files"])

    def lines(name: str) -> list[Any]:
        written = unfolding.read_member(archive, name).split(b"\n")
        return [_parsed(line) for line in written if line]

    # Even if a member was changed, reading on can name the event or the record.
    trail = chain.Trail(
        chain=manifest["chain"],
        events=lines("events.jsonl"),
        payloads={each["seq"]: each["payload"] for each in lines("payloads.jsonl")},
        records=lines("records.jsonl"),
        checkpoints=lines("checkpoints.jsonl"),
    )
    findings.problems += chain.problems(trail, findings.public_keys)
    if (len(trail.events), trail.head) != (manifest["length"], manifest["head"]):
        findings.problems.append(_("The trail does not end where the signed manifest says."))
    findings.problems += _wrong_files(trail, manifest["files"], set(manifest.get("withheld", [])))
    findings.trails[manifest["project"]] = trail


def changed_members(
    archive: zipfile.ZipFile,
    names: Counter[str],
    listed: dict[str, str],
    *,
    manifest: str = _MANIFEST,
    says: tuple[str, str, str] = _CHANGES,
) -> Iterator[str]:
    repeated, added, missing = map(_, says)
    for name, count in names.items():
        if count > 1:
            yield repeated.format(name=name)
        elif name != manifest and name not in listed:
            yield added.format(name=name)
    for name, digest in listed.items():
        if name not in names:
            yield missing.format(name=name)
            continue
        with archive.open(name) as member:
            if canonical.file_sha256(member) != digest:
                yield _("{name} was changed.").format(name=name)


def _wrong_files(trail: chain.Trail, listed: dict[str, str], withheld: set[str]) -> Iterator[str]:
    """Even the manifest's signer must not be able to swap, drop or add a document."""
    records = [each for each in trail.records if {"sha256", "size"} <= each.keys()]
    carried = [each for each in records if each["type"] == DOCUMENT_RECORD or each["sha256"] not in withheld]
    for record in carried:
        if listed.get(member_name(record)) != record["sha256"]:
            if record["type"] == DOCUMENT_RECORD:
                yield _("{name} is not the document that was issued.").format(name=member_name(record))
            else:
                yield _("{name} is not the file that was attached.").format(name=member_name(record))
    for name in sorted(listed.keys() - {member_name(each) for each in carried}):
        if "/" in name:
            yield _("{name} is in the bundle, but not in the trail.").format(name=name)


def _documents(trail: chain.Trail) -> list[dict[str, Any]]:
    return [record for record in trail.records if record.get("type") == DOCUMENT_RECORD]


def _line(record: dict[str, Any]) -> tuple[object, ...]:
    """What versions are counted within."""
    return record["kind"], record.get("subject"), record.get("translation")


def issued_as(findings: Findings, pdf: bytes, name: str = "PDF") -> Issued | str:
    """Which issued document these exact bytes are. Or else why not, in a sentence that uses ``name``."""
    digest, carried = canonical.sha256(pdf), list(_checkpoints_in(pdf))
    for slug, trail in findings.trails.items():
        documents = _documents(trail)
        for record in (each for each in documents if each["sha256"] == digest):
            checkpoint = cast(chain.Checkpoint, record["appendix"].get("checkpoint") or {})
            if carried and checkpoint not in carried:
                return _("{name} carries another checkpoint than the trail records for it.").format(name=name)
            if not signing.is_signed(checkpoint, "checkpoint", findings.public_keys):
                return _("{name} has a checkpoint that is not signed by a trusted key.").format(name=name)
            if fault := _not_held(checkpoint, [trail], name):
                return fault
            versions = [each["version"] for each in documents if _line(each) == _line(record)]
            superseded = max(versions) > record["version"]
            return Issued(project=slug, kind=record["kind"], version=record["version"], superseded=superseded)
    signed = [each for each in carried if signing.is_signed(each, "checkpoint", findings.public_keys)]
    fault = _not_held(signed[0], findings.trails.values(), name) if signed else None
    return fault or _("{name} was not issued from this trail, or was changed afterwards.").format(name=name)


def _not_held(checkpoint: chain.Checkpoint, trails: Iterable[chain.Trail], name: str) -> str | None:
    trail = next((each for each in trails if each.chain == checkpoint["chain"]), None)
    if trail is None:
        return _("{name} was not issued from this trail: its checkpoint is of another project.").format(
            name=name
        )
    if not trail.contains(checkpoint["length"], checkpoint["head"]):
        return _(
            "{name} holds a signed checkpoint at event {event} that the trail lacks. The "
            "trail was cut short or rewritten, or was exported before the PDF was issued."
        ).format(name=name, event=checkpoint["length"])
    return None


def _checkpoints_in(pdf: bytes) -> Iterator[chain.Checkpoint]:
    """From an attached evidence.json. The PDF's digest ties it to its record, so no full reader is needed."""
    left = min(unfolding.most_unpacked(len(pdf)), 2**27)
    for start in islice(re.finditer(rb"/EmbeddedFile\b.{0,500}?stream\r?\n", pdf, re.DOTALL), 100):
        with suppress(*DAMAGE):
            text = zlib.decompressobj().decompress(pdf[start.end() :], max(left, 1))
            left -= len(text)
            yield cast(chain.Checkpoint, dict(canonical.loads(text)["appendix"]["checkpoint"]))
