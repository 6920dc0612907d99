from fbd_engine.commands import open_installation, require_installation
from fbd_engine.core import arguments
from fbd_engine.core.language import gettext as _


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd rotate-key",
        description=_("Replace the signing key. Whatever the old key signed goes on verifying."),
    )
    parser.add_argument("--reason", required=True, help=_("why, for the audit trail"))
    options = parser.parse_args(argv)
    require_installation(_("Set FBD_DATA_DIR."))
    open_installation(keys_may_be_lost=True)
    from fbd_engine.services import signing_keys

    fingerprint = signing_keys.rotate(actor=None, reason=options.reason)
    print(_("The new key's fingerprint is {fingerprint}").format(fingerprint=fingerprint))
    print(_("Give it to those who check your bundles, and make a new backup."))
    return 0
