"""The plan's figures for one set of counts, taken by itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from experimenter.core.monitoring.baseline import Baseline
from experimenter.core.monitoring.counting import shadowed
from experimenter.core.monitoring.counts import Counts
from experimenter.core.monitoring.results import LiveBreakdown, LiveGroup, Shadowed, Summary
from experimenter.core.monitoring.tallies import Tallied, tally_of
from experimenter.core.monitoring.terms import Terms
from experimenter.core.observations.groups import GroupValues, every_combination
from experimenter.core.outputs import Limits, checks_of
from experimenter.core.stats.doubts import BLANK_DECISIONS, Scrutiny, about_repeated_rows
from experimenter.core.stats.intervals import Estimates
from experimenter.core.stats.judging import Gap, Interval, check_of
from experimenter.core.stats.results import Check, Doubt, Figure, doubts_among
from experimenter.core.tables import values
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict, worst

ABSENT_GROUPS = "absent_groups"
#: Shown for each group only where a metric compares them.
ON_DEMAND = ("adverse_rate", "no_answer_rate")


@dataclass(frozen=True)
class _Gaps:
    """An audit's gaps and doubts, and the doubts that need more than the counted cells."""

    tallied: Tallied
    counts: Counts
    absent: Mapping[str, list[str]]

    def pairs(self, metric: str, by: tuple[str, ...]) -> int:
        return self.tallied.pairs(metric, by)

    def gap(self, metric: str, by: tuple[str, ...], tail: float) -> Gap | Message | None:
        return self.tallied.gap(metric, by, tail)

    def scrutinise(
        self, metric: str, by: tuple[str, ...], limits: Limits, judged: Interval | None
    ) -> Scrutiny:
        scrutiny = self.tallied.scrutinise(metric, by, limits, judged)
        doubts, cases = list(scrutiny.doubts), self.counts.people
        for column, count in self.counts.repeats.items():
            doubts += about_repeated_rows(
                metric, judged, limits[metric] or 0, column=column, count=round(count), cases=cases
            )
        if missed := [label for column in by for label in self.absent[column]]:
            doubts.append(
                Doubt(key=ABSENT_GROUPS, message=message("monitoring.groups_missing", groups=missed))
            )
        return Scrutiny(doubts, scrutiny.assumes)


class _GapsWithoutSmallGroups(_Gaps):
    """None where no group is small."""

    def gap(self, metric: str, by: tuple[str, ...], tail: float) -> Gap | Message | None:
        return self.tallied.gap_among_large(metric, by, tail)

    def scrutinise(
        self, metric: str, by: tuple[str, ...], limits: Limits, judged: Interval | None
    ) -> Scrutiny:
        return Scrutiny([])


def absent_groups(counts: Counts, terms: Terms, baseline: Baseline) -> dict[str, list[str]]:
    """By column, the groups that have no rows, though the baseline leads one to expect enough to judge."""
    absent, people = {}, counts.people
    for position, column in enumerate(terms.sensitive):
        present = counts.labels(position)
        absent[column] = [
            label
            for label, size in baseline.groups[column]
            if label
            and values.same(label) not in present
            and size * people / baseline.rows >= terms.min_group
        ]
    return absent


def summary_of(counts: Counts, terms: Terms, baseline: Baseline) -> Summary:
    tally = tally_of(baseline)
    tallied = tally.tallied(counts, terms)
    summary = Summary(
        n=tallied.n if tallied else 0,
        with_outcome=tallied.with_outcome if tallied else 0,
        overall=tallied.overall() if tallied else dict(tally.nothing_overall()),
        groupings=[],
        verdict=None,
        undecided=counts.undecided,
    )
    if tallied is None:
        return with_groupings(summary, _undecided(counts.undecided, terms))
    absent, every = absent_groups(counts, terms, baseline), every_combination(terms.sensitive)
    checks = checks_of(_Gaps(tallied, counts, absent), every, terms.limits)
    checks_among_large = checks_of(_GapsWithoutSmallGroups(tallied, counts, absent), every, terms.limits)
    breakdowns = []
    for by in every:
        among_large = {check.metric: check for check in checks_among_large[by]}
        shown = [_for_the_trend(check, among_large.get(check.metric)) for check in checks[by]]
        groups = tallied.groups(by, terms.limits) if len(by) == 1 else []
        breakdowns.append(LiveBreakdown(by=list(by), groups=groups, checks=shown))
    return with_groupings(summary, breakdowns)


def with_groupings(summary: Summary, groupings: list[LiveBreakdown]) -> Summary:
    """With the verdict and the doubts that follow from their checks."""
    verdict = worst(grouping.verdict for grouping in groupings)
    doubts = doubts_among((tuple(grouping.by), check) for grouping in groupings for check in grouping.checks)
    return summary.model_copy(update={"groupings": groupings, "verdict": verdict, "doubts": doubts})


def _undecided(people: int, terms: Terms) -> list[LiveBreakdown]:
    """Rows of which none has a decision must not leave an earlier pass as the last word."""
    doubt = Doubt(key=BLANK_DECISIONS, message=message("monitoring.all_blank"))
    checks = [
        check_of(metric, message("monitoring.nobody_decided"), limit).model_copy(
            update={"doubts": [doubt] if people and limit is not None else []}
        )
        for metric, limit in terms.limits.items()
    ]
    return [LiveBreakdown(by=list(by), checks=checks) for by in every_combination(terms.sensitive)]


def shadows_in(counts: Counts, terms: Terms, baseline: Baseline) -> dict[str, Shadowed]:
    shadows = {}
    for name in sorted(counts.shadows()):
        *sides, agreed = shadowed(counts, name, tally_of(baseline))
        live, candidate = (summary_of(side, terms, baseline) for side in sides)
        if live.n and candidate.n:
            shadows[name] = Shadowed(agreed=agreed, live=live, candidate=candidate)
    return shadows


def _for_the_trend(check: Check, among_large: Check | None) -> Check:
    """A group of two would set the gap in most periods, and hide the trend among the rest."""
    check = check.model_copy(update={"clearest": None})
    if among_large is None or among_large.low is None or check.verdict == Verdict.PASS:
        return check
    if (check.verdict == Verdict.FAIL) != (among_large.verdict == Verdict.FAIL):
        return check
    figures = among_large.model_dump(include={"value", "low", "high", "between"})
    if check.value != among_large.value:
        figures["with_small_groups"] = check.value
    if check.verdict != Verdict.INCONCLUSIVE:
        # It can only say that a ratio has no upper end.
        figures["reason"] = among_large.reason
    return check.model_copy(update=figures | {"without_small_groups": "same"})


def live_groups(
    groups: Sequence[GroupValues], sizes: np.ndarray, small: np.ndarray, rates: Mapping[str, list[Figure]]
) -> list[LiveGroup]:
    shares = Estimates(sizes, np.full_like(sizes, sizes.sum())).figures(message("audit.no_rows"))
    return [
        LiveGroup(
            values=labels,
            n=int(sizes[position]),
            small=bool(small[position]),
            share=shares[position],
            rates={rate: figures[position] for rate, figures in rates.items()},
        )
        for position, labels in enumerate(groups)
    ]
