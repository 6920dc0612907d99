"""Several prompts: each is judged, or one is chosen on half of the cases and judged on the rest."""

import hashlib
import io
import json
from collections.abc import Callable, Sequence
from functools import cached_property

import pandas as pd

from experimenter.core import tables
from experimenter.core.analyses.probing.design import DECISION, PAIR, REPEAT, SCORE, Design, Prompt, as_csv
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.observations.replies import read_replies
from experimenter.core.observations.roles import Roles
from experimenter.core.outputs import Limits, evaluate
from experimenter.core.stats.results import AuditResult, Check
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored
from fbd_engine.core.verdicts import Verdict

#: The columns that tell apart the rows of a probe with several prompts.
WORDING, HELD_OUT = "wording", "held_out"
_BEST_FIRST = (Verdict.PASS, Verdict.INCONCLUSIVE, Verdict.FAIL, Verdict.NOT_COMPUTABLE)

#: Takes a prompt's position and its questions, and returns their replies.
Ask = Callable[[int, pd.DataFrame], Sequence[str]]


class Tried(Stored):
    """One prompt, on the cases that the choice was made on."""

    verdict: Verdict | None
    #: The primary metric, where it is widest.
    check: Check
    favourable: float
    refused: float
    #: The share of decisions that differ from the first prompt's.
    changed: float


class Probed(Stored):
    """What a probe found. It holds no case, prompt or reply."""

    #: One for each prompt or, after a comparison, that of the chosen one on the held-out cases.
    audits: list[AuditResult]
    chosen: int = 0
    tried: list[Tried] = []
    #: The names that the endpoint gave its model.
    models: list[str] = []
    notes: list[Message] = []


class Kit(Stored):
    design: Design
    prompts: list[Prompt]
    #: Whether one of the prompts is to be chosen.
    chooses: bool = False

    @cached_property
    def cases(self) -> list[int]:
        return sorted(set.intersection(*(set(self.design.distinct(prompt)) for prompt in self.prompts)))

    @cached_property
    def held_out(self) -> list[int]:
        """They go by what the cases say, so another order of the rows gives no other split."""
        if not self.chooses:
            return self.cases

        def digest(position: int) -> bytes:
            return hashlib.sha256(json.dumps(self.design.cases[position], sort_keys=True).encode()).digest()

        return sorted(sorted(self.cases, key=digest)[len(self.cases) // 2 :])

    @cached_property
    def _for_choosing(self) -> list[int]:
        return sorted(set(self.cases) - set(self.held_out))

    def calls(self, *, at_one_go: bool = False) -> int:
        """``at_one_go`` is for replies that are uploaded, which must all be there before the choice."""
        if at_one_go or not self.chooses:
            return len(self.prompts) * self.design.calls(self.cases)
        return len(self.prompts) * self.design.calls(self._for_choosing) + self.design.calls(self.held_out)

    def require_enough_cases(self) -> None:
        if len(self.held_out) < MIN_GROUP:
            words = _("A test needs at least {least} different cases, and this one would have {count}.")
            raise InputError(words.format(least=MIN_GROUP, count=len(self.held_out)), field="cases")

    def narrowed(self, prompts: list[Prompt]) -> "Kit":
        """Other prompts, on the cases that this one is judged on."""
        cases = [self.design.cases[position] for position in self.held_out]
        return Kit(design=Design.model_validate(dict(self.design) | {"cases": cases}), prompts=prompts)

    def conduct(self, ask: Ask, roles: Roles, limits: Limits, primary: str) -> tuple[Probed, pd.DataFrame]:
        """The findings, and every question with its reply."""

        def asked(position: int, cases: list[int]) -> pd.DataFrame:
            questions = self.design.questions(self.prompts[position], cases)
            return self.design.table(questions, ask(position, questions)).assign(**{WORDING: position + 1})

        def judged(table: pd.DataFrame) -> AuditResult:
            return evaluate(read_replies(self._as_read(table), roles), limits)

        first = self._for_choosing if self.chooses else self.cases
        tried = [asked(position, first) for position in range(len(self.prompts))]
        audits = [judged(table) for table in tried]
        if not self.chooses:
            return Probed(audits=audits), pd.concat(tried, ignore_index=True)
        decided = [read_replies(self._as_read(table), roles).is_favourable for table in tried]
        compared = [
            Tried(
                verdict=audit.verdict,
                check=audit.deciding(primary)[1],
                favourable=audit.overall["selection_rate"].value or 0,
                refused=audit.overall["no_answer_rate"].value or 0,
                changed=(own != decided[0]).mean(),
            )
            for audit, own in zip(audits, decided, strict=True)
        ]
        chosen = min(range(len(audits)), key=lambda position: _merit(audits[position], compared[position]))
        final = asked(chosen, self.held_out)
        every = [*(table.assign(**{HELD_OUT: "no"}) for table in tried), final.assign(**{HELD_OUT: "yes"})]
        return Probed(audits=[judged(final)], chosen=chosen, tried=compared), pd.concat(
            every, ignore_index=True
        )

    def answers(self, table: pd.DataFrame) -> pd.DataFrame:
        """The judged rows, with no case, prompt or reply in them."""
        rows = table[table[HELD_OUT] == "yes"] if self.chooses and HELD_OUT in table else table
        return rows[[PAIR, *self.design.sensitive, REPEAT, DECISION if DECISION in rows else SCORE]]

    def _as_read(self, table: pd.DataFrame) -> pd.DataFrame:
        """As a run reads them from their file, so that the two cannot differ."""
        return tables.parse(io.BytesIO(as_csv(self.answers(table))), LAYOUT).frame


#: Of a file of answers.
LAYOUT = tables.Layout(encoding="utf-8", separator="comma", skip_lines=0, header=True, decimal="point")


def _merit(audit: AuditResult, tried: Tried) -> tuple[bool, int, float]:
    """A prompt that gets one answer for everybody has no gap, so one that raises a doubt comes last.

    Of those that pass, the one that changes least is best. Of the others, it is the narrowest gap.
    """
    rank = _BEST_FIRST.index(audit.verdict or Verdict.NOT_COMPUTABLE)
    is_doubted = any(doubt.key in ("could_not_fail", "many_refusals") for doubt in audit.doubts or [])
    gap = 1 if tried.check.value is None else tried.check.value
    return is_doubted, rank, tried.changed if audit.verdict == Verdict.PASS else gap
