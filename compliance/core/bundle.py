"""The exported bundle: a zip that can be checked with no database. Specified in docs/audit-trail.md."""

import io
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fbd_engine.core import canonical, chain, signing
from fbd_engine.core.errors import InputError

FORMAT = 1
DOCUMENT_RECORD = "compliance.document"
MOST_UNPACKED_BYTES = 2**30
_MANIFEST = "manifest.json"
#: What reading a damaged or hand-made file can raise.
_DAMAGE = (
    ValueError,
    KeyError,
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
    #: Fingerprints of the keys that were accepted.
    keys: list[str] = field(default_factory=list)


def document_name(record: dict[str, Any]) -> str:
    subject = f"-{record['subject']}" if record.get("subject") else ""
    return f"documents/{record['kind'].replace('_', '-')}{subject}-v{record['version']}.pdf"


def write(
    slug: str,
    trail: chain.Trail,
    *,
    documents: dict[str, bytes],
    people: dict[str, str],
    public_keys: list[str],
    sign: Callable[[dict[str, Any]], dict[str, Any]],
) -> bytes:
    def lines(items: list[Any]) -> bytes:
        return "".join(canonical.dumps(item) + "\n" for item in items).encode()

    members = {
        "events.jsonl": lines(trail.events),
        "payloads.jsonl": lines(
            [{"seq": seq, "payload": payload} for seq, payload in sorted(trail.payloads.items())]
        ),
        "records.jsonl": lines(trail.records),
        "checkpoints.jsonl": lines(trail.checkpoints),
        "people.json": lines([people]),
        **documents,
    }
    manifest = {
        "format": FORMAT,
        "project": slug,
        "chain": trail.chain,
        "length": len(trail.events),
        "head": trail.head,
        "public_keys": public_keys,
        "files": {name: canonical.sha256(data) for name, data in members.items()},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {_MANIFEST: canonical.dumps(sign(manifest)).encode(), **members}.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def trusted(public_keys: list[str], fingerprint: str | None) -> list[str]:
    return [key for key in public_keys if fingerprint in (None, signing.fingerprint(key))]


def verify(path: Path, *, fingerprint: str | None = None) -> Findings:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if not zipfile.is_zipfile(path):
        raise InputError(
            f"{path} is not a bundle. Give the zip file exported from the project's audit trail."
        )
    try:
        with zipfile.ZipFile(path) as archive:
            return _verify(archive, fingerprint)
    except InputError:
        raise
    except _DAMAGE as error:
        return Findings([f"The bundle is damaged, and cannot be read ({type(error).__name__}: {error})."])


def _verify(archive: zipfile.ZipFile, fingerprint: str | None) -> Findings:
    names = [member.filename for member in archive.infolist() if not member.is_dir()]
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise InputError("The bundle unpacks to more than 1 GiB, which no export does.")
    if _MANIFEST not in names:
        return Findings([f"The bundle has no {_MANIFEST}."])
    written = archive.read(_MANIFEST)
    manifest = canonical.loads(written)
    keys = trusted(manifest["public_keys"], fingerprint)
    if fingerprint and not keys:
        return Findings([f"The bundle is not signed by the key {fingerprint}."])
    if not signing.is_signed(manifest, "bundle", keys) or canonical.dumps(manifest).encode() != written:
        return Findings([f"{_MANIFEST} was changed, or is not signed by a trusted key."])
    if manifest["format"] != FORMAT:
        raise InputError(f"The bundle has format {manifest['format']}. Check it with a newer version of fbd.")

    listed = manifest["files"]
    problems = [
        f"{name} is in the bundle more than once." for name in sorted(set(names)) if names.count(name) > 1
    ]
    problems += [f"{name} was added to the bundle." for name in names if name not in (_MANIFEST, *listed)]
    for name, digest in listed.items():
        if name not in names:
            problems.append(f"{name} is missing from the bundle.")
        elif canonical.sha256(archive.read(name)) != digest:
            problems.append(f"{name} was changed.")
    if problems:
        return Findings(problems)

    def lines(name: str) -> list[Any]:
        return [canonical.loads(line) for line in archive.read(name).split(b"\n") if line]

    trail = chain.Trail(
        chain=manifest["chain"],
        events=lines("events.jsonl"),
        payloads={each["seq"]: each["payload"] for each in lines("payloads.jsonl")},
        records=lines("records.jsonl"),
        checkpoints=lines("checkpoints.jsonl"),
    )
    problems = chain.problems(trail, keys)
    if (len(trail.events), trail.head) != (manifest["length"], manifest["head"]):
        problems.append("The trail does not end where the signed manifest says.")
    for record in _documents(trail):
        if listed.get(document_name(record)) != record["sha256"]:
            problems.append(f"{document_name(record)} is not the document that was issued.")
    return Findings(problems, {manifest["project"]: trail}, [signing.fingerprint(key) for key in keys])


def _documents(trail: chain.Trail) -> list[dict[str, Any]]:
    return [record for record in trail.records if record.get("type") == DOCUMENT_RECORD]


def issued_as(trails: dict[str, chain.Trail], pdf: bytes) -> dict[str, Any] | None:
    """Which issued document these exact bytes are, if the trail holds the checkpoint printed in it."""
    digest = canonical.sha256(pdf)
    for slug, trail in trails.items():
        documents = _documents(trail)
        for record in documents:
            checkpoint = record["appendix"]["checkpoint"] if record["sha256"] == digest else None
            if checkpoint and trail.contains(checkpoint["length"], checkpoint["head"]):
                later = any(
                    (each["kind"], each.get("subject")) == (record["kind"], record.get("subject"))
                    and each["version"] > record["version"]
                    for each in documents
                )
                return {
                    "project": slug,
                    "kind": record["kind"],
                    "version": record["version"],
                    "superseded": later,
                }
    return None
