"""One way from a table to a verdict, whatever the system puts out."""

import math
from collections.abc import Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any, Protocol, cast

import pandas as pd

from experimenter.core.observations.groups import MIN_GROUP, Observations, every_combination
from experimenter.core.observations.roles import Roles
from experimenter.core.observations.shaping import Shaped
from experimenter.core.stats.doubts import Scrutiny
from experimenter.core.stats.intervals import TAIL
from experimenter.core.stats.judging import Gap, Interval, check_of, judge
from experimenter.core.stats.results import AuditResult, Check, doubts_among
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.messages import Message
from fbd_engine.core.metrics import METRICS, OTHER_NAMES, metrics_for
from fbd_engine.core.text import quoted
from fbd_engine.core.verdicts import Verdict, worst

#: Each module is an `Output`. They are imported on use, since SciPy would slow every audit of decisions.
OUTPUTS = {
    "decision": "experimenter.core.outputs.decision",
    "number": "experimenter.core.outputs.number",
    "ranking": "experimenter.core.outputs.ranking",
    "reply": "experimenter.core.outputs.reply",
}
#: By metric. One with a limit of None is reported but not judged.
Limits = Mapping[str, float | None]


class Gaps(Protocol):
    """Answers for any metric and any combination ``by`` of columns."""

    def pairs(self, metric: str, by: tuple[str, ...]) -> int:
        """How many comparisons have the chance to fail."""

    def gap(self, metric: str, by: tuple[str, ...], tail: float) -> Gap | Message | None:
        """Or why there is none, or None if the metric is not about this grouping."""

    def scrutinise(
        self, metric: str, by: tuple[str, ...], limits: Limits, judged: Interval | None
    ) -> Scrutiny:
        """The reasons why the rows could not support a pass of the metric's limit."""


class Estimator(Gaps, Protocol):
    """Sums the rows once, and gives their gaps from those sums."""

    #: Reported when the table allows no metric at all, to say why.
    plainest_metric: str

    def allows(self, metric: str) -> bool: ...

    def result(self, checks: Mapping[tuple[str, ...], list[Check]], verdict: Verdict | None) -> AuditResult:
        """The checks, with the figures that describe each group."""


class Output(Protocol):
    def read(self, frame: pd.DataFrame, roles: Roles) -> Observations: ...

    def estimator(self, rows: Any, min_group: int) -> Estimator:
        """``rows`` are what `read` returns."""


def _output(kind: str) -> Output:
    return cast(Output, import_module(OUTPUTS[kind]))


def observe(frame: pd.DataFrame, roles: Roles) -> Observations:
    """Apply the columns' roles to a table."""
    return _output(roles.output).read(frame, roles)


def estimator_of(rows: Observations, min_group: int) -> Estimator:
    return _output(rows.output).estimator(rows, min_group)


def evaluate(
    rows: Observations, limits: Limits, *, min_group: int = MIN_GROUP, every_metric: bool = False
) -> AuditResult:
    """Compare the groups, alone and in every combination, and judge each limit.

    ``every_metric`` also reports the metrics that have no limit, as far as the table allows.
    """
    check_limits(limits, rows.output)
    estimator = estimator_of(rows, min_group)
    wanted = dict(limits)
    if every_metric:
        for metric in metrics_for(rows.output):
            if metric not in OTHER_NAMES and estimator.allows(metric):
                wanted.setdefault(metric, None)
        wanted = wanted or {estimator.plainest_metric: None}
    checks = checks_of(estimator, every_combination(list(rows.attributes)), wanted)
    every = [(by, check) for by, its_checks in checks.items() for check in its_checks]
    result = estimator.result(checks, worst(check.verdict for _, check in every))
    return result.model_copy(update={"doubts": doubts_among(every)})


def disclosed(audit: AuditResult, shaped: Shaped) -> AuditResult:
    """An audit of the shaped rows, with what was done to the table, and its rows counted as in the file."""
    rows = audit.rows
    if len(shaped.frame) > shaped.kept:
        rows = rows.model_copy(update={"read": shaped.kept, "used": rows.used * shaped.kept // rows.read})
    counts = {
        "read": rows.read + shaped.read - shaped.kept,
        "excluded": shaped.excluded | rows.excluded,
        "matched": shaped.matched,
    }
    return audit.model_copy(
        update={"rows": rows.model_copy(update=counts), "warnings": [*shaped.notes, *audit.warnings]}
    )


def checks_of(
    estimator: Gaps, groupings: list[tuple[str, ...]], limits: Limits
) -> dict[tuple[str, ...], list[Check]]:
    """The checks that have a limit share one chance of a false fail. Any other has its own."""
    judged = [metric for metric, limit in limits.items() if limit is not None]
    judged_pairs = sum(estimator.pairs(metric, by) for metric in judged for by in groupings)
    checks: dict[tuple[str, ...], list[Check]] = {by: [] for by in groupings}
    for by in groupings:
        for metric, limit in limits.items():
            pairs = estimator.pairs(metric, by) if limit is None else judged_pairs
            gap = estimator.gap(metric, by, TAIL / max(pairs, 1))
            if gap is not None:
                checks[by].append(_scrutinised(estimator, metric, by, limits, gap))
    return checks


def _scrutinised(
    estimator: Gaps, metric: str, by: tuple[str, ...], limits: Limits, gap: Gap | Message
) -> Check:
    limit = limits[metric]
    if limit is None:
        return check_of(metric, gap, limit)
    scrutiny = estimator.scrutinise(metric, by, limits, None if isinstance(gap, Message) else gap.judged)
    if isinstance(gap, Message):
        return check_of(metric, gap, limit).model_copy(update={"doubts": scrutiny.doubts})
    check = check_of(metric, replace(gap, doubts=[*gap.doubts, *scrutiny.doubts]), limit)
    if check.verdict == Verdict.PASS:
        return check.model_copy(update={"assumes": scrutiny.assumes})
    apart = gap.without_unknown
    if check.verdict == Verdict.INCONCLUSIVE and apart and judge(apart, limit).position == "within":
        # They are no group of their own, and the doubts allow for what they could do to the real ones.
        return _scrutinised(estimator, metric, by, limits, apart)
    return check


_NOT_A_METRIC = {
    "decision": gettext_noop("“{name}” is not a metric for a decision."),
    "number": gettext_noop("“{name}” is not a metric for a number."),
    "ranking": gettext_noop("“{name}” is not a metric for a ranking."),
    "reply": gettext_noop("“{name}” is not a metric for a reply."),
}


def check_limits(limits: Limits, output: str = "decision") -> None:
    known = list(metrics_for(output))
    for name, limit in limits.items():
        if name not in known:
            problem = _(
                _NOT_A_METRIC[output] if name in METRICS else gettext_noop("There is no metric “{name}”.")
            ).format(name=name)
            raise InputError(
                _("{problem} Choose {choices}.").format(
                    problem=problem, choices=quoted(known, most=30, joiner="or")
                ),
                field="metric",
            )
        if limit is None:
            continue
        is_number = isinstance(limit, int | float) and 0 <= limit < math.inf
        if METRICS[name].comparison == "multiple" and not (is_number and limit >= 1):
            raise InputError(
                _("The limit for {name} must be at least 1. Write “a quarter more often” as 1.25.").format(
                    name=name
                ),
                field="limit",
            )
        if METRICS[name].is_unbounded and not is_number:
            raise InputError(
                _("The limit for {name} must be a number of at least 0.").format(name=name), field="limit"
            )
        if not METRICS[name].is_unbounded and not (is_number and limit <= 1):
            raise InputError(
                _("The limit for {name} must lie between 0 and 1. Write 10 points as 0.1.").format(name=name),
                field="limit",
            )
