import sys
import tempfile
from contextlib import suppress
from getpass import getpass
from pathlib import Path

import django

from fbd_engine.backups import passphrases
from fbd_engine.core import arguments
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import ngettext


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd restore",
        description=_("Rebuild an installation from a backup, on either database, and verify it."),
    )
    parser.add_argument("file", type=Path, help=_("a file that “fbd backup” wrote"))
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--replace", action="store_true", help=_("replace the installation that is here, after backing it up")
    )
    instead.add_argument(
        "--decrypt-to",
        type=Path,
        metavar="ZIP",
        help=_("restore nothing, and write a copy that is not encrypted"),
    )
    options = parser.parse_args(argv)
    if options.decrypt_to:
        _decrypt(options.file, options.decrypt_to)
        return 0
    django.setup()
    from fbd_engine import integrity, keys
    from fbd_engine.backups import reading, restoring

    with reading.opened(options.file, _passphrase) as backup:
        restoring.restore(backup, replace=options.replace, tell=print)
    day, time = backup.created[:10], backup.created[11:16]
    print(_("Restored the backup of {day}, {time} UTC.").format(day=day, time=time))
    print(_("Whatever was purged, erased or revoked after that is back. Repeat those steps."))
    trails, problems = integrity.check_installation(keys.public_keys())
    for problem in problems:
        print(_("NOT VERIFIED. {problem}").format(problem=problem))
    if not problems:
        events = sum(len(trail.events) for trail in trails.values())
        verified = ngettext(
            "Verified: {count:,} project and {events:,} events, with records and files.",
            "Verified: {count:,} projects and {events:,} events, with records and files.",
            len(trails),
        )
        print(verified.format(count=len(trails), events=events))
    return 1 if problems else 0


def _passphrase() -> str:
    if passphrase := passphrases.configured():
        return passphrase
    if sys.stdin.isatty():
        with suppress(EOFError):
            return getpass(_("The backup's passphrase: "))
    raise InputError(
        _("This backup is encrypted. Put its passphrase in {variable}, or type it at a terminal.").format(
            variable=passphrases.VARIABLE
        )
    )


def _decrypt(source: Path, target: Path) -> None:
    if target.exists():
        raise InputError(_("{target} exists. Choose another name.").format(target=target))
    try:
        if not passphrases.is_encrypted(source):
            raise InputError(_("{source} is not an encrypted backup.").format(source=source))
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".unfinished-") as folder:
            (draft := Path(folder) / "backup").touch(mode=0o600)
            with draft.open("wb") as output:
                passphrases.decrypt(source, output, _passphrase())
            draft.replace(target)
    except OSError as error:
        raise InputError(
            _("Cannot decrypt {source} to {target} ({cause}).").format(
                source=source, target=target, cause=error.strerror
            )
        ) from error
    print(
        _("Wrote {target}. It holds personal data and the signing key, and is not encrypted.").format(
            target=target
        )
    )
