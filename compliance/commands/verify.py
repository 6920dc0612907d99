import argparse
import json
import re
from pathlib import Path

from compliance.core import bundle
from fbd_engine import datadir
from fbd_engine.core import signing
from fbd_engine.core.errors import InputError


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fbd verify",
        description="Check an exported bundle offline or, with none, the whole installation.",
    )
    parser.add_argument("bundle", nargs="?", type=Path)
    parser.add_argument(
        "--pdf", type=Path, metavar="FILE", help="also check that this PDF was issued from the trail"
    )
    parser.add_argument(
        "--key", metavar="FINGERPRINT", help="trust only this signing key, obtained separately"
    )
    parser.add_argument(
        "--checkpoint", metavar="LENGTH:HEAD", help="also check that the trail extends this earlier one"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args(argv)
    key = None if options.key is None else re.sub(r"[\s:]", "", options.key).lower()
    if key is not None and not re.fullmatch(r"[0-9a-f]{64}", key):
        raise InputError(
            "--key must be a whole fingerprint: 64 hexadecimal digits, as on the audit trail's page."
        )
    earlier = options.checkpoint and re.fullmatch(
        r"(\d{1,12}):([0-9a-f]{64})", options.checkpoint.strip().lower()
    )
    if options.checkpoint is not None and not earlier:
        raise InputError("--checkpoint must be written LENGTH:HEAD, as on a document's last page.")
    if options.pdf and not options.pdf.is_file():
        raise InputError(f"There is no file {options.pdf}.")

    found = bundle.verify(options.bundle, fingerprint=key) if options.bundle else _installation(key)
    document = (
        bundle.issued_as(found.trails, options.pdf.read_bytes())
        if options.pdf and not found.problems
        else None
    )
    if options.pdf and not found.problems and document is None:
        found.problems.append(f"{options.pdf} was not issued from this trail, or was changed afterwards.")
    if earlier and not any(trail.contains(int(earlier[1]), earlier[2]) for trail in found.trails.values()):
        found.problems.append(
            f"No trail holds the checkpoint at event {earlier[1]}: it was cut short or rewritten."
        )

    projects = [
        {"slug": slug, "events": len(trail.events), "head": trail.head}
        for slug, trail in found.trails.items()
    ]
    if options.json:
        summary = {"ok": not found.problems, "problems": found.problems, "projects": projects}
        print(json.dumps({"format": 1, **summary, "keys": found.keys, "pdf": document}, indent=2))
        return 1 if found.problems else 0
    for project in projects:
        print(f"{project['slug']}: {project['events']} events, head {project['head']}")
    if found.problems:
        print("\n".join(["NOT VERIFIED", *(f"  - {problem}" for problem in found.problems)]))
        return 1
    if document:
        later = " A later version has been issued." if document["superseded"] else ""
        print(f"{options.pdf} is version {document['version']} of {document['kind']}, as issued.{later}")
    print("Verified: every event, record and checkpoint is as it was written.")
    if options.bundle and key is None:
        print(f"The signing key came from the bundle itself: {', '.join(found.keys)}")
        print("To establish who made the bundle, get the fingerprint from its issuer and pass it with --key.")
    return 0


def _installation(fingerprint: str | None) -> bundle.Findings:
    if not (datadir.location() / "secret-key").exists():
        raise InputError(
            f"There is no installation in {datadir.location()}. Set FBD_DATA_DIR, or give a bundle."
        )
    import django
    from django.db import DatabaseError

    django.setup()
    from fbd_engine import integrity, keys
    from fbd_engine.models import Project

    public_keys = bundle.trusted(keys.public_keys(), fingerprint)
    found = bundle.Findings(keys=[signing.fingerprint(key) for key in public_keys])
    try:
        found.problems += integrity.check_system(public_keys)
        for project in Project.objects.order_by("slug"):
            found.trails[project.slug], problems = integrity.check_project(project, public_keys=public_keys)
            found.problems += [f"{project.slug}: {problem}" for problem in problems]
    except DatabaseError as error:
        raise InputError(
            f"The database cannot be read ({error}). After an upgrade, run “fbd migrate” first."
        ) from error
    return found
