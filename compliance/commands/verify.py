import argparse
import json
import re
from pathlib import Path
from typing import Any

from compliance.core import approvals, bundle
from fbd_engine.commands import require_installation
from fbd_engine.core import arguments, rotation, signing
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import pgettext
from fbd_engine.core.text import listed

MOST_PRINTED = 20


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    with arguments.english_if_json(options):
        return _verify(options)


def _verify(options: argparse.Namespace) -> int:
    fingerprints = [_fingerprint(each) for each in options.key]
    earlier = None if options.checkpoint is None else _checkpoint(options.checkpoint)
    if options.pdf and not options.pdf.is_file():
        raise InputError(_("There is no file {path}.").format(path=options.pdf))

    findings = (
        bundle.verify(options.bundle, fingerprints=fingerprints)
        if options.bundle
        else _installation(fingerprints)
    )
    document = None
    if options.pdf and not findings.problems:
        issued = bundle.issued_as(findings, options.pdf.read_bytes(), str(options.pdf))
        if isinstance(issued, str):
            findings.problems.append(issued)
        else:
            document = issued
    if earlier and not any(trail.contains(*earlier) for trail in findings.trails.values()):
        findings.problems.append(
            _(
                "No trail holds the checkpoint at event {event}. The trail was cut short or rewritten, or "
                "the checkpoint is mistyped, later than the bundle or of another project."
            ).format(event=earlier[0])
        )

    report = {
        "format": 1,
        "ok": not findings.problems,
        "problems": findings.problems,
        "projects": [
            {"slug": slug, "events": len(trail.events), "head": trail.head}
            for slug, trail in findings.trails.items()
        ],
        "examples": [
            slug
            for slug, trail in findings.trails.items()
            if not findings.problems and bundle.is_example(trail)
        ],
        "erasures": [
            {"slug": slug, "event": seq, "rewrote": sorted(commitments)}
            for slug, trail in findings.trails.items()
            for seq, commitments in trail.erasures.items()
        ],
        "releases": [
            {"slug": slug, **release}
            for slug, trail in findings.trails.items()
            if not findings.problems
            for release in approvals.of_releases(trail)
        ],
        "keys": [signing.fingerprint(key) for key in findings.public_keys],
        "signer": findings.signer,
        "pdf": document,
    }
    text = json.dumps(report, indent=2) if options.json else "\n".join(_lines(report, options))
    # Names come from the file under test, which must not be able to steer the terminal.
    print(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "?", text))
    return 1 if findings.problems else 0


def _parser() -> argparse.ArgumentParser:
    parser = arguments.Parser(
        prog="fbd verify",
        description=_("Check an exported bundle offline or, with none, the whole installation."),
    )
    parser.add_argument("bundle", nargs="?", type=Path)
    parser.add_argument(
        "--pdf", type=Path, metavar="FILE", help=_("also check that this PDF was issued from the trail")
    )
    parser.add_argument(
        "--key",
        action="append",
        default=[],
        metavar="FINGERPRINT",
        help=_("trust only this key, obtained separately, and those linked to it by rotation; repeatable"),
    )
    parser.add_argument(
        "--checkpoint", metavar="LENGTH:HEAD", help=_("also check that the trail extends this earlier one")
    )
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
    return parser


def _fingerprint(typed: str) -> str:
    digits = re.sub(r"[\s:]", "", typed).lower()
    if not re.fullmatch(r"[0-9a-f]{64}", digits):
        raise InputError(
            _("--key must be a whole fingerprint: 64 hexadecimal digits, as on the audit trail's page.")
        )
    return digits


def _checkpoint(typed: str) -> tuple[int, str]:
    parts = re.fullmatch(r"(\d{1,12}):([0-9a-f]{64})", re.sub(r"\s", "", typed).lower())
    if not parts:
        raise InputError(_("--checkpoint must be written LENGTH:HEAD, as on a document's last page."))
    return int(parts[1]), parts[2]


def _lines(report: dict[str, Any], options: argparse.Namespace) -> list[str]:
    if problems := [" ".join(each.split()) for each in report["problems"]]:
        lines = [_("NOT VERIFIED. {problem}").format(problem=problems[0])]
        lines += ["  " + _("Also: {problem}").format(problem=each) for each in problems[1:MOST_PRINTED]]
        if len(problems) > MOST_PRINTED:
            lines.append("  " + _("And {count:,} more.").format(count=len(problems) - MOST_PRINTED))
        return lines
    lines = [_("{slug}: {events} events, head {head}").format(**each) for each in report["projects"]]
    lines += [
        _("{slug} is a made-up example, and describes no real system.").format(slug=slug)
        for slug in report["examples"]
    ]
    lines += [_retrain(release) for release in report["releases"] if release["retrain"]]
    if document := report["pdf"]:
        lines.append(
            _("{path} is version {version} of {kind}, as issued.").format(
                path=options.pdf, version=document["version"], kind=document["kind"]
            )
        )
        if document["superseded"]:
            lines[-1] += " " + _("A later version has been issued.")
    lines.append(
        _(
            "Verified: every event, record and checkpoint matches its digest or signature, with "
            "these signed erasures:"
        )
        if report["erasures"]
        else _("Verified: every event, record and checkpoint matches its digest or signature.")
    )
    lines += [
        "  "
        + _("{slug}: event {event} rewrote the details of event {events}.").format(
            events=listed([str(seq) for seq in each["rewrote"]], most=100), **each
        )
        for each in report["erasures"]
    ]
    if not options.bundle:
        lines.append(
            _(
                "Someone with the database could have removed or rewritten the newest events. To rule "
                "that out up to a checkpoint that you hold, pass it with --checkpoint."
            )
        )
    if options.bundle and not options.key:
        lines.append(
            _("The signing key came from the bundle itself: {signer}").format(signer=report["signer"])
        )
        lines.append(
            _("To establish who made the bundle, get the fingerprint from its issuer and pass it with --key.")
        )
    return lines


def _retrain(release: dict[str, Any]) -> str:
    def phases(*, carried_over: bool) -> str:
        given = [each for each in release["approvals"] if each["carried_over"] == carried_over]
        return listed([_("{phase} (event {event})").format(**each) for each in given]) or pgettext(
            "approvals", "none"
        )

    carried, anew = phases(carried_over=True), phases(carried_over=False)
    return _(
        "{slug}: release {number} is a retrain. Approvals carried over: {carried}. Given anew: {anew}."
    ).format(slug=release["slug"], number=release["number"], carried=carried, anew=anew)


def _installation(fingerprints: list[str]) -> bundle.Findings:
    require_installation(_("Set FBD_DATA_DIR, or give a bundle."))
    import django
    from django.db import DatabaseError

    django.setup()
    from fbd_engine import integrity, keys

    trusted = keys.public_keys()
    if fingerprints:
        trusted = rotation.lineage(fingerprints, trusted, keys.rotations())
    findings = bundle.Findings(public_keys=trusted)
    try:
        findings.trails, findings.problems = integrity.check_installation(trusted)
    except DatabaseError as error:
        raise InputError(
            _("The database cannot be read ({cause}). After an upgrade, run “fbd migrate” first.").format(
                cause=error
            )
        ) from error
    return findings
