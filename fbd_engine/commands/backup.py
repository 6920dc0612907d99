import sys
from getpass import getpass
from pathlib import Path

import django
from django.db import connection

from fbd_engine.backups import passphrases
from fbd_engine.commands import require_installation
from fbd_engine.core import arguments
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import listed


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd backup",
        description=_("Save the database, files and keys in one file. The server can keep running."),
    )
    parser.add_argument("file", type=Path, help=_("the backup to write, such as fbd-backup.zip"))
    parser.add_argument("--replace", action="store_true", help=_("overwrite the file if it exists"))
    parser.add_argument(
        "--encrypt",
        action="store_true",
        help=_("ask for a passphrase; with {variable} set, every backup is encrypted anyway").format(
            variable=passphrases.VARIABLE
        ),
    )
    options = parser.parse_args(argv)
    if options.file.is_dir():
        raise InputError(_("{path} is a folder. Name a file in it.").format(path=options.file))
    if options.file.exists() and not options.replace:
        raise InputError(_("{path} exists. Choose another name, or add --replace.").format(path=options.file))
    require_installation(_("Set FBD_DATA_DIR or DATABASE_URL."))
    passphrase = passphrases.configured()
    if options.encrypt and not passphrase:
        passphrase = _new_passphrase()
    django.setup()
    from fbd_engine.backups import saving

    damaged = saving.save(options.file, passphrase)
    kind, name = connection.display_name, connection.settings_dict["NAME"]
    print(_("Wrote {path}, from the {kind} database {name}.").format(path=options.file, kind=kind, name=name))
    if passphrase:
        print(_("It is encrypted. Keep the passphrase somewhere else: nothing can open it without that."))
    else:
        print(
            _("It holds personal data and the signing key, and is not encrypted. To encrypt, add --encrypt.")
        )
    if damaged:
        print(
            _("These stored files are missing or were changed: {files}.").format(files=listed(damaged)),
            file=sys.stderr,
        )
    return 1 if damaged else 0


def _new_passphrase() -> str:
    if not sys.stdin.isatty():
        raise InputError(
            _("There is no terminal to type a passphrase at. Put it in {variable}.").format(
                variable=passphrases.VARIABLE
            )
        )
    try:
        passphrases.require_long(passphrase := getpass(_("Passphrase: ")))
        again = getpass(_("The same again: "))
    except EOFError:
        raise InputError(_("No passphrase was typed, so nothing was written.")) from None
    if again != passphrase:
        raise InputError(_("The two passphrases differ, so nothing was written. Try again."))
    return passphrase
