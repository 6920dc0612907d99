"""Live numbers as sums by group, once as they are and once with their tails capped.

The figures that are shown are the uncapped ones. An interval spans both, so that a pass needs both within the
limit, and a failure both beyond it. Alerts rest on the capped sums, whose errors are close to normal.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from experimenter.core.monitoring import rows
from experimenter.core.monitoring.baseline import Baseline, Scale, identity, measure
from experimenter.core.monitoring.caps import capped, scale_of
from experimenter.core.monitoring.counts import Counts
from experimenter.core.monitoring.means import (
    Blanks,
    Compared,
    Division,
    MeanTallied,
    halves,
    products,
    unpacked,
)
from experimenter.core.monitoring.rows import Columns, Faults, Shadowing
from experimenter.core.monitoring.tallies import Entries, Given, Tally, Watched
from experimenter.core.monitoring.terms import Terms
from experimenter.core.observations.counts import counts_in
from experimenter.core.observations.decisions import FAVOURABLE, UNKNOWN, Decisions
from experimenter.core.observations.measurements import as_decisions, read_numbers
from experimenter.core.observations.roles import Roles
from experimenter.core.outputs import Limits
from experimenter.core.outputs.actuals import COMPARED
from experimenter.core.stats import measure_doubts
from experimenter.core.stats.blanks import ODDS_FACTOR
from experimenter.core.stats.contrasts import Contrasts
from experimenter.core.stats.doubts import BLANK_ACTUALS, BLANK_VALUES, Scrutiny
from experimenter.core.stats.heavy_tails import FEWEST_IN_TAIL, TOO_HEAVY, Tailed
from experimenter.core.stats.intervals import Estimates
from experimenter.core.stats.judging import Interval
from experimenter.core.stats.moments import Summed
from experimenter.core.stats.results import Doubt, Estimate, Figure, undefined
from experimenter.core.stats.sequential import Claim
from experimenter.core.tables.values import Coded
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS

REFUSALS = "refusal_difference"
#: Two numbers agree if they are within this share of a tested standard deviation.
AGREEMENT = 0.1
#: A number this many units from the centre would round away the others, even once it had been withdrawn.
_FURTHEST = 1e6
#: One typing error must not hide a gap for good, so a capped row loses at most this many standard deviations.
_MOST_LOST = 20
#: The caps cut off at most 2% of the tested actual values. Above this share, they no longer fit a group.
_MOST_BEYOND = 0.05
#: A row's vector holds 1, its value, its actual value and its absolute error, and then the straight lines.
_ERROR, _BEFORE_LINES = 3, 4


class NumberTally(Tally):
    metrics = (
        *("standardised_difference", "mean_difference", "mean_ratio"),
        *("adjusted_standardised_difference", "adjusted_difference", *COMPARED, REFUSALS),
    )
    plainest_metric = "mean_difference"
    states = 2

    @property
    def scale(self) -> Scale:
        assert self.baseline.scale is not None
        return self.baseline.scale

    @staticmethod
    def cases(frame: pd.DataFrame, roles: Roles) -> Decisions:
        if roles.id and roles.count:
            raise InputError(_("A row with an id is one case, so it cannot have a count too."), field="id")
        is_awaited = (
            roles.actual in frame and np.isnan(rows.read_numbers(frame[roles.actual], roles, Faults())).all()
        )
        measured = read_numbers(
            frame, replace(roles, count=None, actual=None if is_awaited else roles.actual)
        )
        cases = as_decisions(measured, np.where(np.isnan(measured.value), UNKNOWN, FAVOURABLE))
        cases = replace(cases, raw_score=measured.value, repeats=None if roles.cluster else cases.repeats)
        return replace(cases, weight=counts_in(frame[roles.count]), repeats=None) if roles.count else cases

    @classmethod
    def measure(cls, frame: pd.DataFrame, cases: Decisions, roles: Roles, inputs: Sequence[str]) -> Baseline:
        return measure(frame, cases, roles, inputs, scale=scale_of(frame, roles, cases.weight))

    def read(self, frame: pd.DataFrame, columns: Columns, faults: Faults) -> Given:
        roles, lines = columns.roles, self.scale.lines
        decision, value = self.candidate(frame[roles.value], columns, faults)
        assert value is not None
        extras, factors = np.full((len(frame), 2 + len(lines)), np.nan), []
        for name in roles.given:
            if name not in lines:
                factors.append(rows.read_groups(frame, name, roles, faults))
                continue
            factor = _within_reach(frame[name], roles, faults, *lines[name])
            extras[:, 2 + sorted(lines).index(name)] = np.nan_to_num(
                (factor - lines[name][0]) / lines[name][1]
            )
            factors.append(Coded(np.isnan(factor).astype(np.intp), ["known", None]))
        sources = {"cluster": rows.read_slots(frame[roles.cluster], roles, faults)} if roles.cluster else {}
        return Given(decision, value, np.full(len(frame), -1), value, factors, extras, sources)

    def outcomes(self, frame: pd.DataFrame, columns: Columns, faults: Faults) -> np.ndarray:
        if columns.roles.actual not in frame:
            return super().outcomes(frame, columns, faults)
        roles, scale = columns.roles, self.scale
        return _within_reach(frame[roles.actual], roles, faults, scale.centre, scale.unit)

    def candidate(self, column: pd.Series, columns: Columns, faults: Faults) -> Shadowing:
        value = _within_reach(column, columns.roles, faults, self.scale.centre, self.scale.unit)
        return Shadowing(np.where(np.isnan(value), UNKNOWN, FAVOURABLE).astype(np.int8), value)

    def sums(self, entries: Entries) -> tuple[np.ndarray, Iterable[np.ndarray]]:
        return np.isnan(entries.outcome).astype(np.intp), self._columns(entries)

    def _columns(self, entries: Entries) -> Iterator[np.ndarray]:
        assert entries.extras is not None
        scale, actual, other = self.scale, entries.outcome, entries.extras[:, 0]
        within = capped(actual, scale.actual_caps)
        # Hill's estimate of the Pareto index is the first of these sums over the second.
        is_above = (actual > within) & (within > 0)
        tail = (is_above, np.log(np.divide(actual, within, out=np.ones(len(actual)), where=is_above)))
        for value in (entries.score, other):
            for own, real in ((value, actual), (capped(value, scale.caps), within)):
                centred = (
                    np.nan_to_num([own - scale.centre, real - scale.centre, abs(own - real)]) / scale.unit
                )
                yield from products([np.ones(len(own)), *centred, *entries.extras[:, 2:].T])
            yield from (scale.is_beyond(value), abs(actual - within) > 0, value < 0, *tail)
        yield abs(entries.score - other) <= AGREEMENT * scale.deviation

    def sides(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return halves(sums)

    def agreeing(self, sums: np.ndarray) -> float:
        return float(sums[:, -1].sum())

    def tallied(self, counts: Counts, terms: Terms) -> "_Tallied | None":
        return _Tallied(counts, terms, self.scale) if counts.people > counts.undecided else None


tally = NumberTally


def _within_reach(column: pd.Series, roles: Roles, faults: Faults, centre: float, unit: float) -> np.ndarray:
    numbers = rows.read_numbers(column, roles, odd := Faults(faults.positions))
    faults.problems += odd.problems
    is_far = np.abs(numbers - centre) > _FURTHEST * unit
    if not odd.problems:
        words = _("“{column}” has {cell}, which is nothing like the tested numbers. Correct or empty it.")
        faults.add_cell(is_far, words, column)
    return np.where(is_far, np.nan, numbers)


class _Tallied(MeanTallied):
    def __init__(self, counts: Counts, terms: Terms, scale: Scale) -> None:
        super().__init__(counts, terms)
        size = _BEFORE_LINES + len(scale.lines)
        width, sums = size * (size + 1) // 2, self.table.sums * ~self.table.is_blank[:, None, None]
        every, known = sums.sum(axis=1), sums[:, 0]
        self.scale, self.with_outcome = scale, round(known[:, 0].sum())
        #: As they are and capped: the moments of all rows, and of those with an actual value.
        self.values, self.errors = (
            (unpacked(each, size), unpacked(each[:, width:], size)) for each in (every, known)
        )
        self.beyond, self.beyond_actual, self.negative = every[:, 2 * width : 2 * width + 3].T
        self.above, self.logs_above = every[:, 2 * width + 3 : 2 * width + 5].sum(axis=0)
        self.awaited = np.array([counts.awaited.get(key, 0) for key in self.table.keys])

        one, value, actual, error = np.eye(size)[:_BEFORE_LINES]
        value, actual = (scale.centre * one + scale.unit * each for each in (value, actual))
        self.forms = {
            "mean": (value, one),
            "actual_mean": (actual, one),
            "actual_over_expected": (actual, value),
            "mean_error": (value - actual, one),
            "mean_absolute_error": (scale.unit * error, one),
        }
        self.deviations = [self.everyone.cells(moments).deviation(value) for moments in self.values]

    def _summed(self, rate: str, division: Division) -> list[Summed]:
        """As it is, and capped."""
        both = self.values if rate == "mean" else self.errors
        return [division.cells(moments).ratio(*self.forms[rate]) for moments in both]

    def leading(self, division: Division) -> Summed:
        return self._summed("mean", division)[0]

    def _tailed(self, summed: Summed) -> Tailed:
        """A group's rows can lack its rare, large cases, so its bounds allow for one more."""
        above = self._large_case / np.where(summed.total > 0, summed.total, np.inf)
        return Tailed(summed.means, np.zeros(len(above)), above, np.inf)

    @cached_property
    def _large_case(self) -> float:
        """The cap or, if some lie beyond it, about the largest of them. It has a row's usual weight."""
        actual, count = self.forms["actual_mean"][0], self.beyond_actual.sum()
        size = max((self.scale.actual_caps or (0, 0))[1], 0)
        if count > 0.5:
            excess = abs((self.errors[0][:, 0] - self.errors[1][:, 0]).sum(axis=0) @ actual)
            size += excess / count * (1 + np.log(max(count, 1)))
        return float(size * np.average(self.table.weight, weights=self.table.people))

    def compare(self, metric: str, division: Division) -> Compared | Message:
        if metric == REFUSALS:
            # It is a gap in rates, which `contrasts` and `watched` add.
            return message("audit.no_values")
        return self._of_errors(metric, division) if metric in COMPARED else self._of_values(metric, division)

    def _of_values(self, metric: str, division: Division) -> Compared | Message:
        declared, rate = METRICS[metric], "mean"
        if self.deviations[0] <= 1e-6 * self.scale.unit:
            return message("audit.all_the_same")
        if declared.is_ratio and self.negative.sum() > 0.5:
            return message("audit.negative_values")
        whole, steady = self._summed(rate, division)
        if declared.needs_factors:
            if not self.table.categories:
                return message("audit.no_factor")
            terms = (self.forms["mean"][0], self.table.categories, slice(_BEFORE_LINES, None))
            first, second = (division.cells(moments).adjusted(*terms) for moments in self.values)
            if first is None or second is None:
                return message("audit.factors_fix_groups")
            rate, whole, steady = "adjusted_mean", first, second
        unit = steady_unit = 1.0
        if declared.unit == "deviations":
            unit, steady_unit = (
                self.deviations[0],
                self.deviations[1] * self.scale.stretch or self.deviations[0],
            )
        own, other = division.pairs(whole), division.pairs(steady)
        if declared.is_ratio:
            contrasts = _spanning(own.ratios(), other.ratios())
        else:
            contrasts = _spanning(own.differences(unit), other.differences(steady_unit))
        lacking = Blanks(BLANK_VALUES, self.table.people * self.table.is_blank, self.scale.blanks_between)
        lost = _lost(whole, steady, division.count(self.beyond))
        return Compared(rate, whole, contrasts, steady, lost, unit, steady_unit, lacking)

    def _of_errors(self, metric: str, division: Division) -> Compared | Message:
        if not self.with_outcome:
            return message("audit.no_actuals")
        whole, steady = self._summed(COMPARED[metric], division)
        figures = whole.means.value
        if figures.min() < -1e-9:
            return message("audit.negative_values")
        if not whole.means.n.any():
            return message("audit.nothing_expected")
        if figures.max() < 1e-9:
            return message("audit.actuals_all_zero" if metric == "actual_ratio" else "audit.no_errors")
        own, other = (
            division.pairs(each).ratios_within(self._tailed(each).bounds) for each in (whole, steady)
        )
        if len(own.value) != len(other.value):
            return message("audit.negative_values")
        people = (self.table.people - self.errors[0][:, 0, 0] - self.awaited * ~self.table.is_blank).clip(0)
        usual = self._summed(COMPARED[metric], self.everyone)[0].means.value[0]
        lacking = Blanks(
            BLANK_ACTUALS, people, (figures / ODDS_FACTOR, np.maximum(figures, usual) * ODDS_FACTOR)
        )
        lost = _lost(whole, steady, division.count(self.beyond + self.beyond_actual))
        return Compared(COMPARED[metric], whole, _spanning(own, other), steady, lost, blanks=lacking)

    def contrasts(self, metric: str, by: tuple[str, ...]) -> Contrasts | Message:
        if metric == REFUSALS:
            return measure_doubts.refusals(self.divisions[by])
        return super().contrasts(metric, by)

    def scrutinise(
        self, metric: str, by: tuple[str, ...], limits: Limits, judged: Interval | None
    ) -> Scrutiny:
        scrutiny = super().scrutinise(metric, by, limits, judged)
        doubts, assumes = scrutiny.doubts, scrutiny.assumes
        if limits.get(REFUSALS) is None:
            doubts = [*measure_doubts.unequal_refusals(self.divisions[by]), *doubts]
        if metric in COMPARED and self.with_outcome and self.errors[0][:, 0, _ERROR].sum() < 1e-9:
            doubts = [Doubt(key="could_not_fail", message=message("monitoring.never_wrong")), *doubts]
        if metric in COMPARED and self.with_outcome:
            doubts = [*doubts, *self._about_tails(self.divisions[by])]
        if metric in COMPARED and (count := round(self.awaited.sum())):
            said = message("monitoring.actuals_awaited", count=count)
            assumes = message("audit.sentences", sentences=[assumes, said]) if assumes else said
        return Scrutiny(doubts, assumes)

    def _about_tails(self, division: Division) -> Iterator[Doubt]:
        """The bounds allow for one more large case, which is too little in either of these events."""
        known = division.count(self.errors[0][:, 0, 0])
        shares = Estimates(division.count(self.beyond_actual), known).figures(message("audit.no_actuals"))
        for name, share, is_apart in zip(division.names, shares, division.apart, strict=True):
            if is_apart or not isinstance(share, Estimate):
                continue
            if (share.n or 0) >= division.min_group and share.low > _MOST_BEYOND:
                said = message(
                    "monitoring.beyond_caps", columns=list(division.by), group=name, share=share.value
                )
                yield Doubt(key="beyond_caps", message=said)
                return
        if round(self.above) >= FEWEST_IN_TAIL and self.above < TOO_HEAVY * self.logs_above:
            yield Doubt(key="heavy_tail", message=message("monitoring.heavy_tail"))

    def watched(self, terms: Terms) -> Iterator[Watched]:
        yield from super().watched(terms)
        if REFUSALS not in terms.limited:
            return
        name = message("monitoring.rate", rate={"rate": "no_answer_rate", "words": {}})
        for by, division in self.divisions.items():
            groups, shares = [identity(group) for group in division.values], division.unanswered
            compared = Estimates(shares.total, shares.n * ~division.apart)
            claim = Claim(json.dumps([REFUSALS, by]), groups, compared, "difference", terms.limited[REFUSALS])
            figures = shares.total / np.where(shares.n > 0, shares.n, np.inf)
            yield Watched(
                claim, REFUSALS, by, division.names, figures, division.sizes, name, "monitoring.breach"
            )

    def rates(self, division: Division, limits: Limits) -> dict[str, list[Figure]]:
        mean, no_values, no_actuals = (
            self.leading(division),
            message("audit.no_values"),
            message("audit.no_actuals"),
        )
        rates = {"mean": mean.means.figures(no_values, (-np.inf if self.negative.sum() > 0.5 else 0, np.inf))}
        if adjusting := [metric for metric in limits if METRICS[metric].needs_factors]:
            compared = self.compared(adjusting[0], division.by)
            if isinstance(compared, Message):
                rates["adjusted_mean"] = [undefined(compared)] * division.size
            else:
                rates["adjusted_mean"] = compared.whole.means.figures(no_values)
        if self.with_outcome:
            for rate in ("actual_over_expected", "mean_absolute_error"):
                rates[rate] = self._tailed(self._summed(rate, division)[0]).figures(no_actuals, 0)
            signed = self._tailed(self._summed("mean_error", division)[0])
            rates["mean_error"] = replace(signed, below=signed.above, above=signed.below).figures(no_actuals)
        rates["beyond_cap"] = Estimates(division.count(self.beyond), mean.means.n).figures(no_values)
        if self.with_outcome:
            known = division.count(self.errors[0][:, 0, 0])
            rates["actual_beyond_cap"] = Estimates(division.count(self.beyond_actual), known).figures(
                no_actuals
            )
        if self.table.is_blank.any():
            rates["no_answer_rate"] = division.unanswered.figures(message("audit.no_rows"))
        return rates

    def notes(self) -> list[Message]:
        notes = super().notes()
        if self.scale.caps is None or (self.with_outcome and self.scale.actual_caps is None):
            notes.append(message("monitoring.not_capped"))
        return notes


def _lost(whole: Summed, steady: Summed, beyond: np.ndarray) -> np.ndarray:
    most = _MOST_LOST * np.sqrt(steady.spread) * beyond / np.maximum(steady.means.n, 1)
    return np.asarray(np.clip(whole.means.value - steady.means.value, -most, most))


def _spanning(own: Contrasts, other: Contrasts) -> Contrasts:
    def bounds(tail: float) -> tuple[np.ndarray, np.ndarray]:
        (low, high), (other_low, other_high) = own.bounds(tail), other.bounds(tail)
        return np.minimum(low, other_low), np.maximum(high, other_high)

    return replace(own, bounds=bounds)
