"""The ``fbd`` command. Commands are imported on use, so those on files start without Django."""

import atexit
import gc
import io
import os
import sys
from contextlib import nullcontext
from importlib import import_module

from fbd_engine import __version__
from fbd_engine.core import language
from fbd_engine.core.arguments import about_language, take_language
from fbd_engine.core.errors import InputError, is_out_of_room
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_

#: Command to its module, which has ``main(argv) -> int``, and its line in the help.
COMMANDS = {
    "serve": ("fbd_engine.commands.serve", N_("Run the web server and a worker.")),
    "demo": ("compliance.commands.demo", N_("Take the example project through every phase.")),
    "submit": ("experimenter.commands.submit", N_("Send data and a model to a project, and test them.")),
    "gate": ("experimenter.commands.gate", N_("For a pipeline: fail unless the release may ship.")),
    "verify": ("compliance.commands.verify", N_("Check an exported bundle, or the whole installation.")),
    "audit": ("experimenter.commands.audit", N_("Compare groups in a table, and judge the gaps.")),
    "profile": ("experimenter.commands.profile", N_("Describe a table: gaps, proxies, leaks and more.")),
    "decompose": ("experimenter.commands.decompose", N_("Split a gap into direct, indirect and background.")),
    "influence": ("experimenter.commands.influence", N_("Rank training rows by their harm to a group.")),
    "weights": (
        "experimenter.commands.weights",
        N_("Weigh training rows, for retraining in your own pipeline."),
    ),
    "mitigate": ("experimenter.commands.mitigate", N_("Compare mitigations, and recommend a model.")),
    "score": ("experimenter.commands.score", N_("Decide the rows of a table with a model.")),
    "explain": ("experimenter.commands.explain", N_("Explain why a model decided one row as it did.")),
    "probe": (
        "experimenter.commands.probe",
        N_("Put paired cases to a language model, and audit its replies."),
    ),
    "synthesize": ("synthetic.commands.synthesize", N_("Generate a table with or without a chosen bias.")),
    "monitor": ("experimenter.commands.monitor", N_("Replay a log of decisions through the monitor.")),
    "agreement": ("experimenter.commands.agreement", N_("Measure agreement and bias among raters.")),
    "advise": ("fairbridge.commands.advise", N_("Turn a file of answers into a class and a plan.")),
    "check-packs": ("fairbridge.commands.check_packs", N_("Check your own rule packs.")),
    "publish": ("compliance.commands.publish", N_("Publish metadata to AI-on-Demand.")),
    "backup": ("fbd_engine.commands.backup", N_("Save the database, files and keys in one file.")),
    "restore": ("fbd_engine.commands.restore", N_("Rebuild an installation from a backup, and verify it.")),
    "rotate-key": ("fbd_engine.commands.rotate_key", N_("Replace the signing key.")),
    "translations": ("compliance.commands.translations", N_("List what needs translating.")),
    "worker": ("fbd_engine.commands.worker", N_("Run a further worker.")),
    "make-examples": ("compliance.commands.examples", None),
    "run-job": ("fbd_engine.commands.run_job", None),
}


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A service or a pipeline may run in an ASCII locale, where a quotation mark must not stop a command.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        code, arguments = take_language(sys.argv[1:] if argv is None else argv)
    except InputError as error:
        print(f"fbd: {error}", file=sys.stderr)
        return 2
    with language.speaking(code) if code else nullcontext():
        return _run(arguments)


def _run(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help"):
        print(_usage())
        return 0
    if arguments[0] == "--version":
        print(f"fbd {__version__}")
        return 0
    # Importing and migrating make many objects that last, which the default would keep walking through.
    gc.set_threshold(50_000)
    # Nor need they be walked through on the way out.
    atexit.register(gc.freeze)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fbd_engine.settings")
    try:
        if arguments[0] in COMMANDS:
            return int(import_module(COMMANDS[arguments[0]][0]).main(arguments[1:]))
        return _django_command(arguments)
    except InputError as error:
        print(f"fbd: {error}", file=sys.stderr)
        if isinstance(error.__cause__, OSError) and "bucket" in str(error.__cause__):
            print(_("Check the FBD_S3_ variables, and that the bucket exists."), file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader, such as head, has seen enough. Python must not try to flush to it again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if isinstance(error, OSError) and is_out_of_room(error):
            print(
                "fbd:",
                _("A file cannot be written ({cause}). Make room, or choose another folder.").format(
                    cause=error.strerror
                ),
                file=sys.stderr,
            )
            return 2
        from django.db import DatabaseError

        if not isinstance(error, DatabaseError):
            raise
        cause = str(error).partition("\n")[0]
        advice = (
            _("Check that it is running, that DATABASE_URL is right, and that its user owns it.")
            if os.environ.get("DATABASE_URL")
            else _("Check that it has room on its disk, and can be written to.")
        )
        print(
            "fbd:", _("The database cannot be used ({cause}).").format(cause=cause), advice, file=sys.stderr
        )
        return 2


def _usage() -> str:
    lines = [f"  {name:<13}{_(summary)}" for name, (_module, summary) in COMMANDS.items() if summary]
    closing = _(
        "“fbd COMMAND --help” explains each. Django's own commands, such as changepassword, work too."
    )
    return "\n".join(
        [_("usage: fbd COMMAND [OPTIONS]"), "", *lines, "", closing, f"--language CODE: {about_language()}."]
    )


def _django_command(arguments: list[str]) -> int:
    import django
    from django.core import management

    django.setup()
    if arguments[0] != "help" and arguments[0] not in management.get_commands():
        raise InputError(_("There is no command “{name}”.").format(name=arguments[0]) + "\n" + _usage())
    if arguments[0] == "migrate":
        import_module("fbd_engine.backups.upgrading").back_up_if_due()
    management.execute_from_command_line(["fbd", *arguments])
    return 0
