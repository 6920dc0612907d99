import argparse
import json
from pathlib import Path

from fairbridge.core import advise, loading
from fairbridge.core.advice import describe
from fbd_engine.core.errors import InputError


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="fbd advise", description="Turn answers into an AI Act class and a plan."
    )
    parser.add_argument(
        "answers", nargs="?", type=Path, help="a YAML or JSON file, from question key to value"
    )
    parser.add_argument("--as-of", metavar="DATE", help="the day whose law applies (default: today)")
    parser.add_argument(
        "--pack", action="append", default=[], type=Path, metavar="FILE", help="a further rule pack"
    )
    parser.add_argument("--questions", action="store_true", help="list every question")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args(argv)
    if options.questions:
        _list_questions(options.pack, as_json=options.json)
        return 0
    path = options.answers
    answers = loading.plain(loading.parse_yaml(path, loading.read_text(path))) if path else None
    try:
        advice = advise(answers, as_of=options.as_of, packs=options.pack)
    except InputError as error:
        if path and (error.field or not isinstance(answers, dict)):
            raise InputError(f"{path}: {error}") from error
        raise
    print(json.dumps(advice.to_dict(), indent=2) if options.json else advice)
    return 0


def _list_questions(packs: list[Path], *, as_json: bool) -> None:
    book = loading.load(packs)
    questions = [describe(book, question) for question in book.questions.values()]
    if as_json:
        print(json.dumps({"format": 1, "questions": questions}, indent=2))
        return
    for question in questions:
        print(f"{question['key']} ({question['type']}, {question['section']}): {question['text']}")
        for value, label in question["options"].items():
            print(f"    {value}: {label}")
