"""Live decisions as counts of people, by group, decision and outcome."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from experimenter.core.monitoring import rows
from experimenter.core.monitoring.baseline import Baseline, identity, measure
from experimenter.core.monitoring.counts import RESIDUE, Counts, coded
from experimenter.core.monitoring.results import LiveGroup
from experimenter.core.monitoring.rows import Columns, Faults, Shadowing, Uncertain, uncertain_of
from experimenter.core.monitoring.summary import ON_DEMAND, live_groups
from experimenter.core.monitoring.tallies import Entries, Given, Tally, Watched
from experimenter.core.monitoring.terms import Terms
from experimenter.core.observations.decisions import UNKNOWN, Decisions, known_for, prepare
from experimenter.core.observations.roles import Roles
from experimenter.core.outputs import Limits
from experimenter.core.outputs.decision import DecisionEstimator
from experimenter.core.stats.contingency import MEAN_SCORES, ContingencyTable
from experimenter.core.stats.doubts import Scrutiny
from experimenter.core.stats.judging import Gap, Interval
from experimenter.core.stats.rate_gaps import rate_gap
from experimenter.core.stats.rates import RATES
from experimenter.core.stats.results import Figure, undefined
from experimenter.core.stats.sequential import Claim
from experimenter.core.tables import values
from experimenter.core.tables.values import Coded
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS, metrics_for

_SHOWN = ("selection_rate", "tpr", "fpr", "fnr", "ppv", "accuracy")


class DecisionTally(Tally):
    """By outcome, a cell holds its people, those with a score, and the sums of scores and of squares."""

    metrics = tuple(metrics_for("decision"))
    plainest_metric = "demographic_parity"
    states = 3

    @staticmethod
    def cases(frame: pd.DataFrame, roles: Roles) -> Decisions:
        return prepare(frame, roles)

    @classmethod
    def measure(cls, frame: pd.DataFrame, cases: Decisions, roles: Roles, inputs: Sequence[str]) -> Baseline:
        return measure(frame, cases, roles, inputs)

    def for_whole_log(self, frame: pd.DataFrame, cases: Decisions, roles: Roles) -> Baseline:
        """No score need be cut off at the ends of the range."""
        baseline, raw = self.baseline, cases.raw_score
        if not baseline.score_range or raw is None:
            return baseline
        scores = [*baseline.score_range, float(np.nanmin(raw)), float(np.nanmax(raw))]
        return baseline.model_copy(update={"score_range": [min(scores), max(scores)]})

    def read(self, frame: pd.DataFrame, columns: Columns, faults: Faults) -> Given:
        roles, baseline = columns.roles, self.baseline
        raw = rows.read_numbers(frame[roles.score], roles, faults) if roles.score in frame else None
        if roles.decision:
            decision = rows.read_decisions(frame[roles.decision], columns, faults)
        else:
            assert raw is not None
            assert roles.cutoff is not None
            decision = np.where(np.isnan(raw), UNKNOWN, (raw >= roles.cutoff) != roles.lower_is_favourable)
        score, band = np.full(len(frame), np.nan), np.full(len(frame), -1)
        if raw is not None and baseline.score_range:
            low, high = baseline.score_range
            score = ((raw - low) / ((high - low) or 1)).clip(0, 1)
            score = 1 - score if roles.lower_is_favourable else score
            band = np.where(np.isnan(raw), -1, np.searchsorted(baseline.score_cuts or [], raw, side="right"))
        factors = [rows.read_groups(frame, name, roles, faults) for name in roles.given]
        return Given(decision, score, band, raw, factors)

    def outcomes(self, frame: pd.DataFrame, columns: Columns, faults: Faults) -> np.ndarray:
        sides = rows.read_outcomes(frame, columns, faults)
        return np.where(sides == UNKNOWN, np.nan, sides)

    def candidate(self, column: pd.Series, columns: Columns, faults: Faults) -> Shadowing:
        return Shadowing(rows.read_decisions(column, columns, faults))

    def sums(self, entries: Entries) -> tuple[np.ndarray, Iterable[np.ndarray]]:
        score, state = np.nan_to_num(entries.score), np.nan_to_num(entries.outcome, nan=2).astype(np.intp)
        return state, [np.ones(len(score)), ~np.isnan(entries.score), score, score**2]

    def sides(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The scores are the live model's, so neither side is judged on them."""
        people = sums * [1, 0, 0, 0]
        return people, people

    def tallied(self, counts: Counts, terms: Terms) -> "_Tallied | None":
        estimator = _estimator(counts, terms) if counts.people > counts.undecided else None
        return _Tallied(estimator) if estimator else None

    def nothing_overall(self) -> Mapping[str, Figure]:
        return {rate: undefined(message(RATES[rate].undefined)) for rate in _SHOWN}


tally = DecisionTally


@dataclass(frozen=True)
class _Tallied:
    estimator: DecisionEstimator
    is_incomplete = False

    @property
    def n(self) -> int:
        return int(self.estimator.everyone.counts.sum())

    @property
    def with_outcome(self) -> int:
        return int(self.estimator.everyone.counts[:, RATES["base_rate"].whole].sum())

    def pairs(self, metric: str, by: tuple[str, ...]) -> int:
        return self.estimator.pairs(metric, by)

    def gap(self, metric: str, by: tuple[str, ...], tail: float) -> Gap | Message | None:
        return self.estimator.groupings[by].gap(METRICS[metric], tail)

    def gap_among_large(self, metric: str, by: tuple[str, ...], tail: float) -> Gap | Message | None:
        grouping = self.estimator.groupings[by]
        compared = grouping.compared(METRICS[metric])
        if grouping.is_probable or not any((rates.small & rates.defined).any() for rates in compared):
            return None
        large = [rates.without(rates.small) for rates in compared]
        return rate_gap(
            METRICS[metric], large, small=grouping.small | grouping.apart, names=grouping.names, tail=tail
        )

    def scrutinise(
        self, metric: str, by: tuple[str, ...], limits: Limits, judged: Interval | None
    ) -> Scrutiny:
        return self.estimator.scrutinise(metric, by, limits, judged)

    def size(self, by: tuple[str, ...]) -> int:
        return len(self.estimator.groupings[by].names)

    def groups(self, by: tuple[str, ...], limits: Limits) -> list[LiveGroup]:
        grouping = self.estimator.groupings[by]
        rates: dict[str, list[Figure]] = {rate: grouping.figures(rate) for rate in _SHOWN}
        for rate in ON_DEMAND:
            if any(rate in METRICS[metric].rates for metric in limits):
                rates[rate] = grouping.estimates(rate).figures(message("audit.no_rows"))
        return live_groups(grouping.values, grouping.counts.sum(axis=1), grouping.small, rates)

    def overall(self) -> dict[str, Figure]:
        return {rate: self.estimator.everyone.figures(rate)[0] for rate in _SHOWN}

    def watched(self, terms: Terms) -> Iterator[Watched]:
        for by, grouping in self.estimator.groupings.items():
            groups = [identity(group) for group in grouping.values]
            for metric, limit in terms.limited.items():
                comparison = METRICS[metric].comparison
                for rates in grouping.compared(METRICS[metric]):
                    key = json.dumps([metric, by, rates.rate, values.same(rates.stratum)])
                    name = message("monitoring.rate", rate={"rate": rates.rate, "words": dict(terms.words)})
                    if rates.stratum:
                        name = message("monitoring.rate_within", name=name, stratum=rates.stratum)
                    estimates = rates.estimates
                    yield Watched(
                        Claim(key, groups, estimates, comparison, limit),
                        metric,
                        by,
                        grouping.names,
                        estimates.total / np.where(estimates.n > 0, estimates.n, np.inf),
                        estimates.sizes,
                        name,
                        "monitoring.breach_of_ratio" if comparison == "multiple" else "monitoring.breach",
                    )

    def notes(self) -> list[Message]:
        cases, notes = self.estimator.rows, []
        if cases.sampling is not None:
            notes.append(message("monitoring.weighted"))
        if cases.chances:
            notes.append(message("monitoring.probable", columns=list(cases.chances)))
        return notes


def _estimator(counts: Counts, terms: Terms) -> DecisionEstimator | None:
    """The same that an audit would make of the rows."""
    entries = [
        (uncertain_of(cell), *cell[:4], outcome, counts.cells[key][outcome])
        for key, cell in ((key, json.loads(key)) for key in sorted(counts.cells))
        for outcome in (0, 1, UNKNOWN)
        if counts.cells[key][outcome, 0] > RESIDUE
    ]
    uncertain, groups, factors, *numbers = zip(*entries, strict=True)
    band, decision, outcome, sums = map(np.array, numbers)
    strata = [", ".join(label or "(empty)" for label in labels) for labels in factors]
    decided = decision != UNKNOWN
    attributes = dict(zip(terms.sensitive, map(coded, zip(*groups, strict=True)), strict=True))
    chances = {}
    for position, name in enumerate(terms.sensitive):
        if any(str(position) in each.get("chances", {}) for each in uncertain):
            attributes[name], chances[name] = _chances(uncertain, str(position))
    weights = np.array([each.get("weight", 1) for each in uncertain])
    if not weights[decided].any():
        return None
    cases = Decisions(
        attributes=attributes,
        chances=chances,
        sampling=weights if any("weight" in each for each in uncertain) else None,
        unknown_apart=terms.unknown_apart,
        doubts=dict(terms.doubts),
        outcome=outcome,
        warnings=[],
        weight=sums[:, 0],
        decision=decision,
        raw_score=np.where(band < 0, np.nan, band) if (band[decided] >= 0).any() else None,
        strata=coded(strata) if factors[0] else None,
        known_for=known_for(decision, outcome, sums[:, 0]),
    )
    estimator = DecisionEstimator(cases, terms.min_group)
    if "score_bands" in estimator.table.stratified:
        _add_scores(estimator.table, sums[decided])
    return estimator if estimator.table.counts.any() else None


def _chances(cells: Sequence[Uncertain], position: str) -> tuple[Coded, np.ndarray]:
    """As `weights.probabilities` gives them. A cell with none is of unknown group."""
    given = [cell.get("chances", {}).get(position, {}) for cell in cells]
    labels = sorted({label for chances in given for label in chances}, key=values.same)
    table = np.array(
        [[*(chances.get(label, 0) for label in labels), not chances] for chances in given], float
    )
    return Coded(np.full(len(given), len(labels)), [*labels, None]), table / table.sum(axis=1, keepdims=True)


def _add_scores(table: ContingencyTable, sums: np.ndarray) -> None:
    # The baseline's bands, so that each means the same in every period.
    band = np.nan_to_num(np.asarray(table.rows.raw_score), nan=-1).astype(int).tolist()
    table.stratify(
        "score_bands", coded([f"score band {number + 1}" if number >= 0 else None for number in band])
    )
    if table.rows.sampling is not None:
        return
    for name, side in MEAN_SCORES.items():
        among = np.where((table.rows.outcome == side)[:, None], sums.clip(0), 0)
        _people, scored, total, squares = (
            np.bincount(table.group, column, len(table.parts)) for column in among.T
        )
        table.moments[name] = np.column_stack([np.minimum(total, scored), scored, squares])
