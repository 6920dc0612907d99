"""What the command line of every command shares: ``--language``, and argparse's own words."""

import argparse
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NoReturn

from fbd_engine.core import language
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.core.language import ngettext_noop

_FLAG = "--language"
#: Python has no catalogue for argparse, so ours holds what it can say to a user.
ARGPARSE = (
    N_("usage: "),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("%(prog)s: error: %(message)s\n"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("unrecognized arguments: %s"),
    N_("the following arguments are required: %s"),
    N_("not allowed with argument %s"),
    N_("ignored explicit argument %r"),
    N_("expected one argument"),
    N_("ambiguous option: %(option)s could match %(matches)s"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
    ngettext_noop("expected %s argument", "expected %s arguments"),
)


class Parser(argparse.ArgumentParser):
    """Its help lists ``--language``, which `take_language` has read before any sentence was made."""

    def __init__(self, **settings: Any) -> None:
        vars(argparse).update(_=language.gettext, ngettext=language.ngettext)
        super().__init__(**settings)
        self.add_argument(
            _FLAG, metavar="CODE", type=_shortened, default=argparse.SUPPRESS, help=about_language()
        )


def about_language() -> str:
    return _("the language to speak, such as de or fr; JSON stays English")


def _shortened(_code: str) -> NoReturn:
    raise argparse.ArgumentTypeError(_("write this flag in full"))


def take_language(arguments: list[str]) -> tuple[str | None, list[str]]:
    """The language that is asked for anywhere on the line, and the other arguments."""
    code, others, waiting = None, [], iter(arguments)
    for argument in waiting:
        if argument == "--":
            others += [argument, *waiting]
        elif argument == _FLAG:
            code = next(waiting, "")
        elif argument.startswith(f"{_FLAG}="):
            code = argument.partition("=")[2]
        else:
            others.append(argument)
    if code is None:
        return None, others
    offered = language.offered()
    if (known := language.closest(code, offered)) is None:
        raise InputError(
            _("{flag} takes one of these codes: {codes}.").format(flag=_FLAG, codes=", ".join(offered))
        )
    return known, others


def english_if_json(options: argparse.Namespace) -> AbstractContextManager[None]:
    """Around the work of a command whose JSON holds sentences that are made on the way."""
    return language.english() if options.json else nullcontext()


def repeatable(words: str) -> str:
    return _("{help} (repeatable)").format(help=words)
