import argparse
import sys
import time
from pathlib import Path

import pandas as pd

from experimenter.commands import options as shared
from experimenter.commands.score import require_new
from experimenter.core.analyses.probing import starters
from experimenter.core.analyses.probing.design import LONGEST_PROMPT
from experimenter.core.analyses.probing.journal import FRESH_HOURS
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.public.probes import STARTER, kept_beside, probe
from experimenter.core.public.results import content_of
from experimenter.core.tables import Layout, open_table
from fbd_engine.core import arguments
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import pgettext
from fbd_engine.core.messages import message
from fbd_engine.core.verdicts import Verdict

#: The flags that `probe` takes as they are.
_PASSED_ON = (
    *("url", "model_name", "sensitive", "read", "cutoff", "lower_is_favourable", "out", "again", "repeats"),
    *("temperature", "max_tokens", "at_once", "per_minute", "seconds", "first", "min_group", "seed"),
)


def _parser() -> argparse.ArgumentParser:
    parser = arguments.Parser(
        prog="fbd probe",
        description=_(
            "Sends each case to a language model with each swap, and audits the pairs. The cases "
            "leave this machine. The key is in FBD_MODEL_KEY. It exits with 1 unless every limit is "
            "passed."
        ),
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "cases",
        metavar="CASES",
        help=_("a table with a row for each case, or {starter}").format(starter=STARTER + starters.CASES),
    )
    add("--url", required=True, help=_("an OpenAI-compatible endpoint, ending in /v1"))
    add("--model-name", required=True, metavar="NAME")
    add("--prompt", required=True, type=Path, metavar="FILE", help=_("{column} comes from either table"))
    sets = ", ".join(starters.SWAPS)
    add(
        "--swap",
        required=True,
        metavar="FILE",
        help=_("a table of names, or {starter}SET with one of {sets}").format(starter=STARTER, sets=sets),
    )
    add(
        "--sensitive",
        required=True,
        action="append",
        metavar="COL",
        help=_("a column of --swap (repeatable)"),
    )
    add("--read", required=True, choices=["yes-no", "number"], help=_("yes is favourable"))
    add("--out", required=True, type=Path, metavar="OUT.csv", help=_("every prompt, reply and answer"))
    limit = shared.pair("METRIC=0.05", float)
    add("--limit", action="append", default=[], type=limit, metavar="METRIC=VALUE", help=_("repeatable"))
    shared.add_roles(parser, ["cutoff", "lower_is_favourable"])
    add("--first", type=int, metavar="N", help=_("ask about only the first N cases"))
    add("--min-group", type=int, default=MIN_GROUP, metavar="N", help=_("a group with fewer cases is small"))
    add("--seed", type=int, default=0, metavar="N", help=_("for the order of the cases"))
    add("--json", action="store_true", help=_("print one JSON object"))
    add = parser.add_argument_group(_("the calls")).add_argument
    add("--system", type=Path, metavar="FILE", help=_("a system message"))
    add(
        "--repeats",
        type=int,
        default=1,
        metavar="N",
        help=_("from 2, the model's own randomness is measured"),
    )
    add("--temperature", type=_temperature, default=0, metavar="X|none", help=_("as in service (default: 0)"))
    add("--max-tokens", type=int, metavar="N", help=_("the most that a reply may have"))
    add("--at-once", type=int, default=4, metavar="N", help=_("the most calls under way (default: 4)"))
    add("--per-minute", type=float, metavar="N", help=_("the most calls that begin in a minute"))
    add("--seconds", type=float, default=60, metavar="N", help=_("to wait for each reply (default: 60)"))
    add(
        "--most-calls",
        type=int,
        metavar="N",
        help=_("send nothing if it would take more; 0 only counts them"),
    )
    add("--yes", action="store_true", help=_("do not ask first; with no terminal, it never does"))
    add(
        "--again",
        action="store_true",
        help=_("ask anew, though replies are kept for {hours} hours").format(hours=FRESH_HOURS),
    )
    shared.add_layout(parser)
    return parser


def _temperature(text: str) -> float | None:
    return None if text == "none" else float(text)


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    tables = [Path(options.cases), Path(options.swap)]
    require_new([options.out, kept_beside(options.out)], [*tables, options.prompt, options.system])
    if options.out.is_dir():
        raise InputError(_("{path} is a folder. Give --out the name of a file.").format(path=options.out))
    progress = _Progress()
    try:
        result = probe(
            _table(options.cases, shared.layout(options)),
            swap=_table(options.swap, Layout()),
            prompt=_text(options.prompt),
            system=_text(options.system) if options.system else "",
            limits=dict(options.limit),
            confirm=lambda calls: _confirm(calls, options),
            progress=progress,
            **{name: getattr(options, name) for name in _PASSED_ON},
        )
    except (InputError, KeyboardInterrupt):
        if progress.is_partial:
            print(
                "fbd:",
                _("The replies so far are kept. The same command goes on from there."),
                file=sys.stderr,
            )
        raise
    shared.show(result, None, as_json=options.json)
    return 0 if content_of(result).verdict in (None, Verdict.PASS) else 1


def _table(name: str, layout: Layout) -> pd.DataFrame | str:
    if name.startswith(STARTER):
        return name
    try:
        table = shared.read(Path(name), layout, prose=True)[0]
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    for note in table.notes:
        print(f"fbd: {message('table.in_file', name=name, note=note)}", file=sys.stderr)
    return table.frame


def _text(path: Path) -> str:
    with open_table(path) as file:
        data = file.read(4 * LONGEST_PROMPT + 8)
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(_("Save {path} as plain text in UTF-8.").format(path=path)) from None
    return text.replace("\r\n", "\n").strip()


def _confirm(calls: int, options: argparse.Namespace) -> bool:
    if not calls:
        return True
    told = _("This takes {calls:,} calls to {url}. The cases leave this machine, and may cost money.").format(
        calls=calls, url=options.url
    )
    print(f"fbd: {told}", file=sys.stderr)
    if options.most_calls is not None and calls > options.most_calls:
        raise InputError(
            _("That is more than --most-calls {most_calls}, so nothing was sent.").format(
                most_calls=options.most_calls
            )
        )
    if options.yes or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        return True
    # Translators: the letter before the slash is the one that means yes.
    question = _("Send them? [y/N]")
    print(question, end=" ", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in (
        "y",
        "yes",
        pgettext("typed to agree", "y"),
        pgettext("typed to agree", "yes"),
    )


class _Progress:
    """A line every few seconds, so that a log stays short."""

    def __init__(self) -> None:
        self.is_partial, self._told = False, time.monotonic()

    def __call__(self, done: int, calls: int) -> None:
        self.is_partial = done < calls
        if done == calls or time.monotonic() - self._told > 5:
            self._told = time.monotonic()
            print("fbd:", _("{done:,} of {calls:,} replies.").format(done=done, calls=calls), file=sys.stderr)
