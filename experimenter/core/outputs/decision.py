"""A favourable or unfavourable decision for each person."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from experimenter.core.observations.decisions import UNKNOWN, Decisions, prepare
from experimenter.core.observations.groups import combine, every_combination, flagged, group_name, once_each
from experimenter.core.outputs import Limits
from experimenter.core.stats import decision_doubts, descriptives, sampling
from experimenter.core.stats.contingency import ContingencyTable, Grouping, Ranks
from experimenter.core.stats.doubts import (
    BLANK_DECISIONS,
    BLANK_OUTCOMES,
    Scrutiny,
    about_repeats,
    about_table,
    unheard,
)
from experimenter.core.stats.judging import Gap, Interval
from experimenter.core.stats.results import AuditResult, Check, Doubt, Favourable, Figure, RowCounts
from experimenter.core.stats.weighted import WeightedTable
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.verdicts import Verdict

read = prepare
_FOR_OUTCOMES = {
    "audit.blank_decisions": "audit.blank_labels",
    "audit.same_decision": "audit.same_label",
    "audit.rare_harm": "audit.rare_bad_outcome",
    "audit.rare_favour": "audit.rare_good_outcome",
}


@dataclass(frozen=True)
class _Loss:
    """Rows of one group that were left out."""

    by: tuple[str, ...]
    group: str
    lost: int
    size: int
    #: Whether it is most of a group that is large enough to judge.
    is_grave: bool


class DecisionEstimator:
    """With no decisions in the table, the outcomes stand in for them."""

    plainest_metric = "demographic_parity"

    def __init__(self, rows: Decisions, min_group: int) -> None:
        self.rows_read, self.labels_only = len(rows), rows.decision is None
        self.lacking = "no outcome" if self.labels_only else "no decision"
        if self.labels_only:
            rows = replace(rows, decision=rows.outcome, outcome=np.full_like(rows.outcome, UNKNOWN))
        if rows.repeats:
            groups = (coded.codes for coded in rows.attributes.values())
            rows = replace(rows, weight=once_each(rows.repeats, groups))
        self.sample = sampling.sample_of(rows)
        rows, self.doubts = self.sample.rows, about_table(rows) + self.sample.doubts
        undecided, left_out = np.asarray(rows.decision == UNKNOWN), None
        self.losses = []
        if undecided.any():
            self.losses = _losses(rows, undecided, min_group)
            rows, left_out = rows.take(np.flatnonzero(~undecided)), rows.take(np.flatnonzero(undecided))
        if not len(rows) or (rows.weight is not None and not rows.weight.any()):
            raise InputError(
                _("Every row has no outcome, so there is nothing to audit.")
                if self.labels_only
                else _("Every row has no decision, so there is nothing to audit.")
            )
        self.rows = rows
        if rows.sampling is None:
            self.table = ContingencyTable(rows, left_out)
        else:
            self.table = WeightedTable(rows, left_out, is_follow_up=self.sample.is_follow_up)
        self.everyone, self.groupings = self.table.grouping((), min_group), self._groupings(min_group)
        self.singles = [grouping for by, grouping in self.groupings.items() if len(by) == 1]

    def _groupings(self, min_group: int) -> dict[tuple[str, ...], Grouping]:
        probable, shared_out = self.rows.chances.keys(), self.table
        if probable:
            # It needs SciPy, which takes longer to import than a large audit takes to run.
            from experimenter.core.stats.probable import ProbableTable

            shared_out = ProbableTable(self.sample.rows, is_follow_up=self.sample.is_follow_up)
        return {
            by: (self.table if probable.isdisjoint(by) else shared_out).grouping(by, min_group)
            for by in every_combination(list(self.rows.attributes))
        }

    def allows(self, metric: str) -> bool:
        if metric == "refusal_difference":
            return bool(self.losses) and not self.labels_only
        return self.table.lacks(METRICS[metric]) is None

    def pairs(self, metric: str, by: tuple[str, ...]) -> int:
        return sum(rates.pairs for rates in self.groupings[by].compared(METRICS[metric]))

    def gap(self, metric: str, by: tuple[str, ...], tail: float) -> Gap | Message:
        gap = self.groupings[by].gap(METRICS[metric], tail)
        if isinstance(gap, Message):
            return gap
        return replace(gap, rows=int(self.table.counts.sum()))

    def scrutinise(
        self, metric: str, by: tuple[str, ...], limits: Limits, judged: Interval | None
    ) -> Scrutiny:
        people = self.groupings[by].counted(METRICS[metric])
        scrutiny = decision_doubts.scrutinise(metric, limits, judged, people)
        doubts = scrutiny.doubts + about_repeats(metric, judged, limits[metric] or 0, self.rows.repeats)
        unseen = [loss.group for loss in self.losses if loss.is_grave and loss.by == by]
        if unseen and not any(doubt.key == BLANK_DECISIONS for doubt in doubts):
            doubts.append(Doubt(key=BLANK_DECISIONS, message=message("audit.mostly_blank", groups=unseen)))
        if self.rows.unsettled and (self.labels_only or METRICS[metric].needs_outcome):
            said = message("audit.unsettled_outcomes", labels=list(self.rows.unsettled))
            doubts.append(Doubt(key="unsettled_outcomes", message=said))
        doubts = self.doubts + doubts
        if probable := [column for column in by if column in self.rows.chances]:
            doubts.insert(
                0,
                Doubt(
                    key="probable_groups", message=message("audit.never_on_probabilities", columns=probable)
                ),
            )
        if self.labels_only:
            doubts = [_about_outcomes(doubt) for doubt in doubts]
        return Scrutiny(doubts, scrutiny.assumes)

    def result(self, checks: Mapping[tuple[str, ...], list[Check]], verdict: Verdict | None) -> AuditResult:
        rows, table, scores = self.rows, self.table, self.rows.raw_score
        sampled = len(self.sample.rows)
        left_out = {sampling.NO_WEIGHT: self.rows_read - sampled, self.lacking: sampled - len(rows)}
        counts = RowCounts(
            read=self.rows_read,
            used=len(rows),
            with_outcome=int(np.count_nonzero(rows.outcome != UNKNOWN)),
            excluded={reason: count for reason, count in left_out.items() if count},
            people=None if rows.weight is None else int(table.counts.sum()),
            outcomes_known=sampling.share_with_outcome(self.sample.rows),
        )
        overall = descriptives.rates(self.everyone)[0]
        # The figures on scores are not worked out for weights or probabilities.
        scores = scores if rows.sampling is None and not rows.chances else None
        ranks = Ranks(table, scores) if scores is not None and table.has_all_outcomes else None
        return AuditResult(
            format=1,
            rows=counts,
            labels_only=self.labels_only,
            overall=overall,
            groupings=[descriptives.breakdown(self.groupings[by], ranks, checks[by]) for by in checks],
            verdict=verdict,
            warnings=self._warnings(counts) + one_sided(overall) + unheard(self.doubts, verdict),
            favourable=[
                _favourable(column, good, rows.lower_is_favourable) for column, good in rows.favourable
            ],
            theil_index=descriptives.theil(self.everyone.weighted.counts) if table.has_all_outcomes else None,
            cutoffs=None if scores is None else descriptives.cutoff_curve(table, scores, self.singles),
        )

    def _warnings(self, counts: RowCounts) -> list[Message]:
        warnings, scores = list(self.rows.warnings), self.rows.raw_score
        for grouping in self.singles:
            if small := flagged(grouping.names, grouping.small):
                warnings.append(
                    message(
                        "audit.small_groups", column=grouping.by[0], size=grouping.min_group, groups=small
                    )
                )
        if self.sample.is_follow_up:
            warnings.append(message("audit.followed_up", count=np.count_nonzero(self.rows.sampling == 0)))
        elif 0 < counts.with_outcome < counts.used:
            warnings.append(message("audit.rows_without_outcome", count=counts.used - counts.with_outcome))
        if scores is not None and np.isnan(scores).any():
            warnings.append(message("audit.rows_without_score", count=np.isnan(scores).sum()))
        if self.losses:
            lost = [
                message("audit.loss", group=loss.group, lost=loss.lost, size=loss.size)
                for loss in self.losses
            ]
            key = "audit.left_out_no_outcome" if self.labels_only else "audit.left_out_no_decision"
            warnings.append(message(key, groups=lost))
        return warnings


estimator = DecisionEstimator


def one_sided(overall: Mapping[str, Figure]) -> list[Message]:
    """A caution for a system that gives nearly everyone the same answer, and so passes almost any limit."""
    selected = overall["selection_rate"].value if "selection_rate" in overall else None
    if selected is None or 0.05 <= selected <= 0.95:
        return []
    return [message("audit.one_sided", share=selected)]


def _about_outcomes(doubt: Doubt) -> Doubt:
    """The same doubt, where the outcomes stand in for decisions."""
    if doubt.message.key not in _FOR_OUTCOMES:
        return doubt
    said = Message(key=_FOR_OUTCOMES[doubt.message.key], values=doubt.message.values)
    return Doubt(key=BLANK_OUTCOMES if doubt.key == BLANK_DECISIONS else doubt.key, message=said)


def _favourable(column: str, good: list[str] | float, lower_is_favourable: bool) -> Favourable:
    if isinstance(good, list):
        return Favourable(column=column, labels=good)
    return (
        Favourable(column=column, below=good)
        if lower_is_favourable
        else Favourable(column=column, at_least=good)
    )


def _losses(rows: Decisions, undecided: np.ndarray, min_group: int) -> list[_Loss]:
    """Every loss to a single attribute's groups, and the grave ones to combined groups."""
    columns, losses = list(rows.attributes), []
    finest, parts = combine([groups.codes for groups in rows.attributes.values()])
    people = np.bincount(finest, rows.weight)
    left_out = np.bincount(finest, undecided if rows.weight is None else undecided * rows.weight)
    for by in every_combination([column for column in columns if column not in rows.chances]):
        group_of, codes = combine([parts[:, columns.index(column)] for column in by])
        size, lost = np.bincount(group_of, people), np.bincount(group_of, left_out)
        is_grave = (size >= min_group) & (2 * lost > size)
        for group in np.flatnonzero(lost if len(by) == 1 else is_grave):
            name = group_name(rows.values_of(by, codes[group]))
            losses.append(_Loss(by, name, round(lost[group]), round(size[group]), bool(is_grave[group])))
    return losses
