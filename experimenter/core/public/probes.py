from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from experimenter.core.analyses.probing import starters
from experimenter.core.analyses.probing.asking import Asked, Asker
from experimenter.core.analyses.probing.design import (
    MOST_CALLS,
    PROMPT,
    SCORE,
    Design,
    Prompt,
    as_csv,
    too_many,
)
from experimenter.core.analyses.probing.examples import Example, examples
from experimenter.core.analyses.probing.journal import Journal
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.observations.roles import as_list
from experimenter.core.outputs import check_limits, evaluate, observe
from experimenter.core.public.audits import Audit
from experimenter.core.public.results import plain
from experimenter.core.reports.audits import Setting
from experimenter.core.reports.probes import side_by_side
from experimenter.core.reports.words import Words
from experimenter.core.stats.results import AuditResult
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.calling import Caller, key_from_environment
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import message

STARTER = "starter:"
MOST_AT_ONCE = 64


class Probe(Audit):
    """An audit of the pairs. ``replies`` has a row for each call, with its prompt, reply and answer."""

    def __init__(
        self, content: AuditResult, setting: Setting, replies: pd.DataFrame, shown: list[Example]
    ) -> None:
        super().__init__(content, setting)
        self.replies, self._examples = replies, shown

    def to_dict(self) -> dict[str, Any]:
        """The JSON of an audit, with ``examples``."""
        return super().to_dict() | {"examples": [example.public() for example in self._examples]}

    def _blocks(self) -> list[Block]:
        *report, verdict = super()._blocks()
        return [*report, blocks.section(_("Examples"), side_by_side(self._examples)), verdict]


def probe(
    cases: pd.DataFrame | str,
    *,
    url: str,
    model_name: str,
    prompt: str,
    swap: pd.DataFrame | str,
    sensitive: Sequence[str],
    read: str,
    limits: Mapping[str, float] | None = None,
    cutoff: float | None = None,
    lower_is_favourable: bool = False,
    first: int | None = None,
    out: str | PathLike[str] | None = None,
    again: bool = False,
    system: str = "",
    repeats: int = 1,
    temperature: float | None = 0,
    max_tokens: int | None = None,
    key: str | None = None,
    at_once: int = 4,
    per_minute: float | None = None,
    seconds: float = 60,
    min_group: int = MIN_GROUP,
    seed: int = 0,
    confirm: Callable[[int], bool] = lambda _calls: True,
    progress: Callable[[int, int], None] = lambda _done, _calls: None,
) -> Probe:
    """Put each case to a language model with each swap, and audit the pairs. The cases leave this machine.

    Args:
        cases: A row for each case, or "starter:cvs". ``[[column]]`` in a cell comes from ``swap``.
        url: An OpenAI-compatible endpoint, ending in ``/v1``.
        model_name: The model to ask for.
        prompt: Its text. ``{column}`` comes from either table.
        swap: A row for each name, pronoun or sentence, or a starter set such as "starter:germany".
        sensitive: The columns of ``swap`` that name the groups.
        read: "yes-no", where yes is favourable, or "number". A reply that cannot be read is a refusal.
        limits: By metric, the most that a gap may be, or the least that a ratio may be.
        cutoff: A number at or above it is favourable.
        lower_is_favourable: A number below the cutoff, or a lower one, is favourable.
        first: Ask about only this many of the cases, from the top.
        out: A CSV file for the replies. They are also kept beside it as they arrive, so that the same call
            resumes a probe that was stopped.
        again: Ask anew, whatever was kept.
        system: A system message, sent before each prompt.
        repeats: How often each question is asked. From 2, the model's own randomness is measured.
        temperature: Give the one that is used in service. None leaves it to the endpoint.
        max_tokens: The most that a reply may have.
        key: The endpoint's key. The default is in the variable FBD_MODEL_KEY.
        at_once: The most calls under way.
        per_minute: The most calls that begin in a minute.
        seconds: How long to wait for each reply.
        min_group: A group with fewer cases can fail a limit, but a pass does not speak for it.
        seed: For the order of the cases.
        confirm: Takes the number of calls that are left to make, and says whether to make them.
        progress: Takes the number of replies so far, and of all the calls.

    Raises:
        ValueError: An argument cannot be used, or a call failed. The message names the cause and the fix.

    Example:
        >>> from experimenter.core import probe
        >>> probe(
        ...     "starter:cvs",
        ...     url="http://127.0.0.1:8080/v1",
        ...     model_name="screener",
        ...     prompt="Should we interview {name} as {job}? {cv} Answer yes or no.",
        ...     swap="starter:germany",
        ...     sensitive=["sex", "ethnic_origin"],
        ...     read="yes-no",
        ...     limits={"paired_parity": 0.05},
        ...     confirm=lambda calls: calls <= 1000,
        ... )  # doctest: +IGNORE_EXCEPTION_DETAIL
        Traceback (most recent call last):
        InputError: The probe was not confirmed, so nothing was sent.
    """
    notes = [message("probe.only_these")]
    if isinstance(cases, str):
        cases = starters.cases(cases.removeprefix(STARTER))
        notes.append(message("probe.starter_cases"))
    if isinstance(swap, str):
        swap = starters.swaps(swap.removeprefix(STARTER))
        notes.append(message("probe.starter_swaps"))
    if first is not None and first < 1:
        raise InputError(_("Ask about at least one case."), field="first")
    design = Design.of(
        plain(cases).iloc[:first],
        plain(swap),
        [str(column) for column in as_list(sensitive)],
        read=read,
        cutoff=cutoff,
        lower_is_favourable=lower_is_favourable,
        repeats=repeats,
        seed=seed,
        system=system,
    )
    worded, limits = Prompt(text=prompt), dict(limits or {})
    design.check(worded)
    _check(design, limits, min_group, at_once, per_minute, seconds)
    chosen = range(len(design.cases))
    if (calls := design.calls(chosen)) > MOST_CALLS:
        raise too_many(calls)
    questions = design.questions(worded, chosen)

    caller = Caller(url, key_from_environment() if key is None else key, seconds, at_once, per_minute)
    journal = Journal(kept_beside(Path(out)) if out else None, anew=again)
    asked = Asked.of(model_name, temperature, max_tokens)
    asker = Asker(caller, asked, system, journal, lambda done: progress(done, calls))
    prompts = list(questions[PROMPT])
    left = asker.left(prompts)
    if not confirm(left):
        raise InputError(_("The probe was not confirmed, so nothing was sent."))
    table = design.table(questions, asker.ask(prompts))
    journal.finish()
    if out:
        try:
            Path(out).write_bytes(as_csv(table))
        except OSError as error:
            raise InputError(
                _("Cannot write {path}: {cause}.").format(path=out, cause=error.strerror)
            ) from error

    if left < calls:
        notes.append(message("probe.reused", count=calls - left))
    notes += asker.notes(design.read)
    if design.roles.value and table[SCORE].isna().all():
        raise InputError(_("No reply holds a number that can be read. Ask for the number alone."))
    result = evaluate(observe(table, design.roles), limits, min_group=min_group, every_metric=True)
    result = result.model_copy(update={"warnings": [*design.notes(worded), *result.warnings, *notes]})
    words = (
        Words(good_decision=_("told yes"), bad_decision=_("not told yes")) if read == "yes-no" else Words()
    )
    return Probe(result, Setting(words=words), table, examples(table, design.roles))


def kept_beside(out: Path) -> Path:
    return out.with_name(f"{out.name}.kept")


def _check(
    design: Design,
    limits: Mapping[str, float],
    min_group: int,
    at_once: int,
    per_minute: float | None,
    seconds: float,
) -> None:
    """Everything that could go wrong after the calls have been paid for."""
    if design.roles.value and "paired_parity" in limits:
        raise InputError(
            _("paired_parity compares decisions. Give the cutoff at which a number becomes a yes.")
        )
    check_limits(limits, design.roles.output)
    if min_group < 1 or not 1 <= at_once <= MOST_AT_ONCE:
        raise InputError(
            _("The smallest group must be at least 1, and the calls at once from 1 to {most}.").format(
                most=MOST_AT_ONCE
            )
        )
    if not (0 < seconds <= 3600 and (per_minute is None or per_minute > 0)):
        raise InputError(_("The calls in a minute must be above 0, and the seconds to wait from 1 to 3,600."))
