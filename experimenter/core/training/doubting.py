"""The doubts that a model's rows raise, beyond those that any audit of its decisions would."""

import math
from collections.abc import Callable

import numpy as np

from experimenter.core.observations.decisions import FAVOURABLE, UNKNOWN, Decisions
from experimenter.core.observations.repeats import Repeats
from experimenter.core.stats.doubts import about_repeats
from experimenter.core.stats.rates import is_computable
from experimenter.core.stats.results import AuditResult, Check, Doubt, Estimate, doubts_among
from fbd_engine.core.messages import message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.verdicts import Verdict, worst

_SELECTIVE = "selective_outcomes"
#: Up to this share of a model's decisions may lack an outcome because an earlier system decided otherwise.
_FEW_DEPARTURES = 0.02


def with_doubts(audit: AuditResult, doubts: list[Doubt], metrics: list[str] | None = None) -> AuditResult:
    """No limit on these ``metrics`` passes, or none at all if they are not named. A fail stays."""

    def doubted(check: Check) -> Check:
        if check.verdict in (None, Verdict.FAIL) or (metrics is not None and check.metric not in metrics):
            return check
        others = [doubt for doubt in check.doubts if doubt.key not in {new.key for new in doubts}]
        changes: dict[str, object] = {"doubts": [*doubts, *others], "more_rows": None, "assumes": None}
        if check.verdict == Verdict.PASS:
            changes |= {"verdict": Verdict.INCONCLUSIVE, "reason": message("audit.in_doubt")}
        return check.model_copy(update=changes)

    return _with_checks(audit, doubted) if doubts else audit


def with_repeats(audit: AuditResult, repeats: Repeats | None) -> AuditResult:
    """One row of each case was judged, so the audit cannot tell that repeats are why it has so few."""

    def doubted(check: Check) -> Check:
        is_open = check.verdict == Verdict.INCONCLUSIVE and not check.doubts
        doubts = about_repeats(check.metric, None, check.limit or 0, repeats) if is_open else []
        return check.model_copy(update={"doubts": doubts, "more_rows": None}) if doubts else check

    return _with_checks(audit, doubted)


def with_rows_to_collect(audit: AuditResult, table_rows: int) -> AuditResult:
    """Only a share of any new rows would be judged, so more must be collected than the checks ask for."""

    def counted(check: Check) -> Check:
        if not check.more_rows:
            return check
        more = check.more_rows * table_rows / audit.rows.read
        step = 10 ** max(len(str(int(more))) - 2, 0)
        return check.model_copy(update={"more_in_table": math.ceil(round(more / step, 1)) * step})

    return audit.model_copy(update={"groupings": _with_checks(audit, counted).groupings})


def _with_checks(audit: AuditResult, change: Callable[[Check], Check]) -> AuditResult:
    groupings = [
        grouping.model_copy(update={"checks": [change(check) for check in grouping.checks]})
        for grouping in audit.groupings
    ]
    every = [(tuple(grouping.by), check) for grouping in groupings for check in grouping.checks]
    verdict = worst(check.verdict for _, check in every)
    return audit.model_copy(
        update={"groupings": groupings, "verdict": verdict, "doubts": doubts_among(every)}
    )


def with_earlier_selection(audit: AuditResult, earlier: np.ndarray | None, cases: Decisions) -> AuditResult:
    """The ``earlier`` system's decisions, and not the model's, settled whose outcomes became known."""
    known_for, lacking = cases.known_for, cases.outcome == UNKNOWN
    assert cases.decision is not None
    if known_for is None or (earlier is not None and np.array_equal(earlier, cases.decision)):
        return audit
    given = cases.decision == known_for
    departures = given & lacking if earlier is None else given & lacking & (earlier != known_for)
    has_departed = departures.sum() > _FEW_DEPARTURES * given.sum()
    metrics = [
        name
        for name, metric in METRICS.items()
        if metric.needs_outcome and (has_departed or not is_computable(metric, known_for))
    ]
    if known_for == FAVOURABLE:
        key, remedy = "training.refused_lack_outcomes", message("audit.sample_refused")
    else:
        key, remedy = "training.cleared_lack_outcomes", message("audit.sample_cleared")
    said = message(key, count=lacking.sum(), rows=len(cases), remedy=remedy)
    return with_doubts(audit, [Doubt(key=_SELECTIVE, message=said)], metrics)


def about_dropped_rows(earlier: np.ndarray | None) -> list[Doubt]:
    """A table of only those whom an earlier system approved, or flagged, shows nothing of the others."""
    if earlier is None or len(np.unique(earlier)) != 1 or earlier[0] == UNKNOWN:
        return []
    return [Doubt(key=_SELECTIVE, message=message("training.one_recorded_decision"))]


def about_swapped_classes(audit: AuditResult) -> list[Doubt]:
    """A model that is worse than chance in every group was probably given the wrong favourable class."""
    figures = [group.rates.get("auc") for group in audit.singles[0].groups if not group.small]
    known = [auc for auc in figures if isinstance(auc, Estimate)]
    is_backwards = any(auc.high < 0.5 for auc in known) and all(auc.value < 0.5 for auc in known)
    right, wrong = audit.overall.get("tpr"), audit.overall.get("fpr")
    if not known and isinstance(right, Estimate) and isinstance(wrong, Estimate):
        is_backwards = right.high < wrong.low
    return [Doubt(key="wrong_class", message=message("training.ranks_backwards"))] if is_backwards else []


def is_for_want_of_rows(doubt: Doubt) -> bool:
    """Whether it arises only with the margin of error, so that the larger test could still pass."""
    span = doubt.message.values.get("span", {})
    return doubt.key == "repeats" or span.get("key") == "audit.could_be_by_chance"
