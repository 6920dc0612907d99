import re
from dataclasses import dataclass
from datetime import date
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from fairbridge.core import loading
from fairbridge.core.answers import parse_answers
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.rulebook import OBSERVATIONS, Rulebook

HERE = Path(__file__).parent
DAY = date(2026, 12, 25)


def read(path: Path) -> Any:
    return loading.plain(YAML(typ="safe").load(path))


DEFAULTS = read(HERE / "defaults.yaml")


@cache
def book() -> Rulebook:
    return loading.load()


def evaluate(**answers: Any) -> Evaluation:
    return Evaluation(book(), parse_answers(book(), DEFAULTS | answers), as_of=DAY)


@dataclass
class Case:
    name: str
    as_of: str
    answers: dict[str, Any]
    expect: dict[str, Any]
    scenario: str | None = None
    rows: tuple[str, ...] = ()
    found: tuple[str, ...] = ()
    adopt: dict[str, Any] | None = None

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation(
            book(),
            parse_answers(book(), DEFAULTS | self.answers),
            as_of=date.fromisoformat(self.as_of),
            observed={name: name in self.found for name in OBSERVATIONS},
        )


CASES = [
    Case(**{"as_of": file["as_of"], **case})
    for file in map(read, sorted((HERE / "cases").glob("*.yaml")))
    for case in file["cases"]
]


def manual_blocks(language: str) -> list[str]:
    manual = (HERE.parent.parent / "docs" / "rule-packs.md").read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)
