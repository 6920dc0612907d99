import argparse
import json
from pathlib import Path
from typing import Any

from fairbridge.core import advise, loading
from fairbridge.core.advice import describe
from fairbridge.core.answers import parse_answers
from fairbridge.core.wording import shown, using
from fbd_engine.core import arguments
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd advise", description=_("Turn answers into an AI Act class and a plan.")
    )
    parser.add_argument(
        "answers", nargs="?", type=Path, help=_("a YAML or JSON file, from question key to value")
    )
    parser.add_argument("--as-of", metavar="DATE", help=_("the day whose law applies (default: today)"))
    parser.add_argument(
        "--pack", action="append", default=[], type=Path, metavar="FILE", help=_("a further rule pack")
    )
    parser.add_argument("--questions", action="store_true", help=_("list every question"))
    parser.add_argument("--json", action="store_true", help=_("print one JSON object"))
    options = parser.parse_args(argv)
    with arguments.english_if_json(options):
        return _advise(options)


def _advise(options: argparse.Namespace) -> int:
    if options.questions:
        _list_questions(options.pack, as_json=options.json)
        return 0
    answers = _read_answers(options.answers, options.pack) if options.answers else None
    advice = advise(answers, as_of=options.as_of, packs=options.pack)
    print(json.dumps(advice.to_dict(), indent=2) if options.json else advice)
    return 0


def _read_answers(path: Path, packs: list[Path]) -> dict[str, Any]:
    """The file's answers, or an error that gives the line of every one that is wrong."""
    document = loading.parse_yaml(path, loading.read_text(path))
    answers = {} if document is None else loading.plain(document)
    if not isinstance(answers, dict):
        problem = _("The answers must be a mapping from question key to value, as in “is_ai: yes”.")
        raise InputError(f"{path}:1: {problem}")
    book, problems = loading.load(packs), []
    for key, value in answers.items():
        try:
            parse_answers(book, {key: value})
        except InputError as error:
            problems.append(f"{path}:{loading.line_of(document, [key])}: {error}")
    if problems:
        raise InputError("\n".join(problems))
    return answers


def _list_questions(packs: list[Path], *, as_json: bool) -> None:
    book = loading.load(packs)
    questions = [describe(book, question) for question in book.questions.values()]
    if as_json:
        print(json.dumps({"format": 1, "questions": questions}, indent=2))
        return
    with using(book.translations):
        for question in questions:
            print(f"{question['key']} ({question['type']}, {question['section']}): {shown(question['text'])}")
            for value, label in question["options"].items():
                print(f"    {value}: {shown(label)}")
