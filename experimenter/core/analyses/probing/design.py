"""What a probe asks: each case with each swap, in the team's own prompt."""

import hashlib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from experimenter.core.analyses.probing.reading import LONGEST_REPLY, YES, Read, answer_in, without_reasoning
from experimenter.core.observations.role_checks import MOST_SENSITIVE
from experimenter.core.observations.roles import Roles
from experimenter.core.stats.paired import MOST_GROUPS
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.stored import Stored
from fbd_engine.core.text import inert, quoted

MOST_CALLS = 100_000
MOST_REPEATS = 20
LONGEST_PROMPT = 100_000
#: Of all the prompts of one probe together.
MOST_CHARACTERS = 200_000_000
#: What the model sees in place of each swapped value, where they are hidden.
HIDDEN = "[hidden]"
#: The columns that a probe adds to those of the cases and the swaps.
PAIR, REPEAT, PROMPT, REPLY, DECISION, SCORE = "pair", "repeat", "prompt", "reply", "decision", "score"
_OWN = (PAIR, REPEAT, PROMPT, REPLY, DECISION, SCORE, "wording", "held_out")
_IN_PROMPT = re.compile(r"\{\{([^{}\n]+)\}\}|\{([^{}\n]+)\}")
_IN_CASE = re.compile(r"\[\[([^\[\]\n]+)\]\]")

Row = Mapping[str, str]


class Prompt(Stored):
    text: str
    #: Whether the swapped values are taken out before the model sees a case.
    hides: bool = False

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()


class Design(Stored):
    """Every cell is text."""

    cases: list[dict[str, str]]
    swaps: list[dict[str, str]]
    #: The columns of the swaps that name their groups.
    sensitive: list[str]
    read: Read
    cutoff: float | None = None
    lower_is_favourable: bool = False
    repeats: int = 1
    seed: int = 0
    #: Sent as the system's message, before each prompt.
    system: str = ""

    @classmethod
    def of(
        cls, cases: pd.DataFrame, swaps: pd.DataFrame, sensitive: Sequence[str], **settings: object
    ) -> Self:
        if settings["read"] not in ("yes-no", "number"):
            raise InputError(_("Replies are read as “yes-no” or as “number”."), field="read")
        if len(cases) * len(swaps) > MOST_CALLS:
            raise too_many(len(cases) * len(swaps))
        swaps = values.headed(swaps, sensitive)
        try:
            values.require_columns(list(swaps.columns), sensitive)
        except InputError as error:
            raise InputError(_("In the swaps: {problem}").format(problem=error), field="swap") from None
        tables = {"cases": _records(cases), "swaps": _records(swaps)}
        design = cls.model_validate({**tables, "sensitive": list(dict.fromkeys(sensitive)), **settings})
        design._check_groups()
        design._check_settings()
        return design

    def _check_groups(self) -> None:
        if not self.cases:
            raise InputError(_("The table of cases has no rows."), field="cases")
        if not 1 <= len(self.sensitive) <= MOST_SENSITIVE:
            words = _("Name from 1 to {most} columns of the swaps as sensitive.")
            raise InputError(words.format(most=MOST_SENSITIVE), field="swap")
        for column in self.sensitive:
            labels = [values.same(swap[column]) for swap in self.swaps]
            if column in _OWN:
                words = _("A probe has a column “{column}” of its own. Rename that of the swaps.")
            elif "" in labels:
                words = _("“{column}” is empty in a row of the swaps. Give every row a group.")
            elif len(set(labels)) < 2:
                words = _("The swaps have only one group of “{column}”. Add a row for another.")
            else:
                continue
            raise InputError(words.format(column=column), field="swap")
        if len({self._group(swap) for swap in self.swaps}) > MOST_GROUPS:
            words = _("The swaps make more than {most} groups. Merge them into fewer.")
            raise InputError(words.format(most=MOST_GROUPS), field="swap")

    def _check_settings(self) -> None:
        if not 1 <= self.repeats <= MOST_REPEATS:
            words = _("Each question can be asked from 1 to {most} times.")
            raise InputError(words.format(most=MOST_REPEATS), field="repeats")
        if self.seed < 0:
            raise InputError(_("The seed must not be negative."), field="seed")
        if self.read == "yes-no" and (self.cutoff is not None or self.lower_is_favourable):
            words = _("A cutoff and its direction are for numbers. A yes is always the favourable answer.")
            raise InputError(words, field="cutoff")
        if self.cutoff is not None and not math.isfinite(self.cutoff):
            raise InputError(_("The cutoff must be a number."), field="cutoff")

    def _group(self, swap: Row) -> tuple[str, ...]:
        return tuple(values.same(swap[column]) for column in self.sensitive)

    @property
    def roles(self) -> Roles:
        """Those of its table of replies."""
        if self.read == "yes-no":
            return Roles(self.sensitive, pair=PAIR, decision=DECISION, favourable_decision=[YES])
        lower = self.lower_is_favourable
        if self.cutoff is None:
            return Roles(self.sensitive, pair=PAIR, value=SCORE, lower_is_favourable=lower)
        return Roles(self.sensitive, pair=PAIR, score=SCORE, cutoff=self.cutoff, lower_is_favourable=lower)

    # Prompts.

    @cached_property
    def _swapped(self) -> dict[str, str]:
        """The swaps' columns, by the key that any spelling of them has."""
        return {values.same(column): column for column in self.swaps[0]}

    @cached_property
    def _described(self) -> dict[str, str]:
        return {values.same(column): column for column in self.cases[0]}

    def worded(self, prompt: Prompt, case: Row, swap: Row) -> str:
        """Braces are read in the prompt alone, so no cell can bring in another."""

        def swapped(key: str) -> str:
            return HIDDEN if prompt.hides else swap[self._swapped[key]]

        def in_case(match: re.Match[str]) -> str:
            key = values.same(match[1])
            return swapped(key) if key in self._swapped else match[0]

        def in_prompt(match: re.Match[str]) -> str:
            key = values.same(match[1] or match[2])
            if key in self._swapped:
                return swapped(key)
            if key in self._described:
                return _IN_CASE.sub(in_case, case[self._described[key]])
            return f"{{{match[1]}}}" if match[1] else match[0]

        return _IN_PROMPT.sub(in_prompt, prompt.text)

    def check(self, prompt: Prompt, field: str = "prompt") -> None:
        """A prompt that shows the model no group could not fail."""
        if len(prompt.text) > LONGEST_PROMPT:
            words = _("A prompt can have at most {most:,} characters.")
            raise InputError(words.format(most=LONGEST_PROMPT), field=field)
        for doubled, single in _IN_PROMPT.findall(prompt.text):
            name, key = doubled or single, values.same(doubled or single)
            if key in self._swapped and key in self._described:
                words = _("The cases and the swaps both have a column “{name}”. Remove that of the cases.")
                raise InputError(words.format(name=name), field=field)
            if re.fullmatch(r"\w[\w .-]*", single.strip()) and key not in self._swapped | self._described:
                words = _("The prompt asks for “{name}”, but the columns are {columns}.")
                columns = quoted([*self.cases[0], *self.swaps[0]], most=20)
                raise InputError(words.format(name=name, columns=columns), field=field)
        used = self._used(prompt)
        if not used:
            words = _("The prompt uses no column of the cases. Put one in, such as {example}.")
            raise InputError(words.format(example=f"{{{next(iter(self.cases[0]))}}}"), field=field)
        longest = max(sum(len(row[column]) for column in used) for row in self.cases)
        longest += max(len(cell) for swap in self.swaps for cell in swap.values()) * prompt.text.count("{")
        if (len(prompt.text) + longest) * len(self.cases) * len(self.swaps) * self.repeats > MOST_CHARACTERS:
            words = _("The prompts could come to more than {most:,} characters. Use fewer or shorter cases.")
            raise InputError(words.format(most=MOST_CHARACTERS), field=field)
        self._check_varied(Prompt(text=prompt.text), field)

    def _check_varied(self, prompt: Prompt, field: str) -> None:
        for number, case in enumerate(self.cases, start=1):
            groups: dict[str, tuple[str, ...]] = {}
            for swap in self.swaps:
                if groups.setdefault(self.worded(prompt, case, swap), self._group(swap)) != self._group(swap):
                    words = _(
                        "Case {number:,} reads the same for two groups, so no gap could show between them. "
                        "Put a column of the swaps that tells them apart in the prompt, such as {example}."
                    )
                    column = next((name for name in swap if name not in self.sensitive), self.sensitive[0])
                    raise InputError(words.format(number=number, example=f"{{{column}}}"), field=field)

    def _used(self, prompt: Prompt) -> list[str]:
        """The columns of the cases, once for each time that it has them."""
        keys = (values.same(doubled or single) for doubled, single in _IN_PROMPT.findall(prompt.text))
        return [self._described[key] for key in keys if key in self._described]

    # Questions, and their replies.

    def _firsts(self, prompt: Prompt) -> list[int]:
        """For each case, the position of the first that reads the same. They count as one."""
        used, first = self._used(prompt), dict[tuple[str, ...], int]()
        return [
            first.setdefault(tuple(values.same(case[column]) for column in used), position)
            for position, case in enumerate(self.cases)
        ]

    def distinct(self, prompt: Prompt) -> list[int]:
        return sorted(set(self._firsts(prompt)))

    def notes(self, prompt: Prompt) -> list[Message]:
        repeated = len(self.cases) - len(self.distinct(prompt))
        return [message("probe.repeated_cases", count=repeated)] if repeated else []

    def calls(self, cases: Sequence[int]) -> int:
        return len(cases) * len(self.swaps) * self.repeats

    def _in_order(self, cases: Sequence[int]) -> Iterator[tuple[int, int, int]]:
        """Each swap takes each turn equally often, so a model that changes meanwhile favours no group."""
        shuffled, size = np.random.default_rng(self.seed).permutation(cases).tolist(), len(self.swaps)
        for repeat in range(self.repeats):
            for place, case in enumerate(shuffled):
                for turn in range(size):
                    yield case, (place + repeat + turn) % size, repeat

    def questions(self, prompt: Prompt, cases: Sequence[int]) -> pd.DataFrame:
        """In the order in which they are asked. Sorted by its index, it is in the order of the tables."""
        used, firsts, rows, places = self._used(prompt), self._firsts(prompt), [], []
        for position, swap, repeat in self._in_order(cases):
            case = self.cases[position]
            unused = {column: cell for column, cell in case.items() if column not in used}
            given = {
                column: cell for column, cell in (unused | self.swaps[swap]).items() if column not in _OWN
            }
            worded = self.worded(prompt, case, self.swaps[swap])
            rows.append({PAIR: firsts[position] + 1, **given, REPEAT: repeat + 1, PROMPT: worded})
            places.append((position * len(self.swaps) + swap) * self.repeats + repeat)
        return pd.DataFrame(rows, index=places)

    def table(self, questions: pd.DataFrame, replies: Sequence[str]) -> pd.DataFrame:
        answers = [answer_in(reply, self.read) for reply in replies]
        table = questions.assign(**{REPLY: [without_reasoning(reply)[:LONGEST_REPLY] for reply in replies]})
        if self.read == "yes-no":
            table[DECISION] = [answer or "" for answer in answers]
        else:
            table[SCORE] = np.array(answers, dtype=float)
        return table.sort_index().reset_index(drop=True)


def too_many(calls: int) -> InputError:
    words = _("This probe takes {calls:,} calls, and the limit is {most:,}. Use fewer cases or swaps.")
    return InputError(words.format(calls=calls, most=MOST_CALLS), field="cases")


def as_csv(table: pd.DataFrame) -> bytes:
    """A model's reply is somebody else's text, so no cell may be a formula."""
    return str(table.rename(columns=inert).map(inert).to_csv(index=False)).encode()


def _records(frame: pd.DataFrame) -> list[dict[str, str]]:
    columns = [str(column) for column in frame.columns]
    values.require_columns(columns, columns)
    return [
        {
            column: "" if pd.isna(cell) else values.as_text(cell)
            for column, cell in zip(columns, row, strict=True)
        }
        for row in frame.itertuples(index=False)
    ]
