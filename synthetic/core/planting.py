"""Plants a bias in a table, by leaving rows out or changing cells, and measures what came of it.

No row is ever repeated, so intervals on the result are as honest as on the table itself. With one
seed, a higher level changes what a lower one did and more, which keeps a sweep smooth.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from experimenter.core.observations import features
from experimenter.core.observations.decisions import FAVOURABLE, UNFAVOURABLE, UNKNOWN
from experimenter.core.observations.groups import group_name
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import values
from fairbridge.core.dials import STRESS_DIALS
from fbd_engine.core.messages import Message, message
from synthetic.core.columns import emptied
from synthetic.core.dials import OutOfRange, Unreachable
from synthetic.core.samples import Group, Sample, ranks_within

#: A covariate shift keeps at least this share of the rows.
LEAST_KEPT = 0.2


@dataclass(frozen=True)
class Planted:
    sample: Sample
    #: The level as measured on the result.
    achieved: float
    #: The input that was made a proxy.
    column: str | None = None
    #: What the dial does to the cases once they have their results, if it works on those.
    then: Callable[[Any], Any] | None = None


def two_by_three(inside: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """People by outcome, for the rest and then for the group."""
    return np.bincount(inside * 3 + outcome % 3, minlength=6).reshape(2, 3)


def gap_of(counts: np.ndarray) -> float | None:
    known = counts[:, :2].sum(axis=1)
    return float(-np.diff(counts[:, FAVOURABLE] / known)[0]) if known.all() else None


def share_of(counts: np.ndarray) -> float:
    return float(counts[1].sum() / counts.sum())


def with_fewer(counts: np.ndarray, level: float) -> np.ndarray:
    share = share_of(counts) * (1 - level)
    return np.asarray(counts / counts.sum(axis=1, keepdims=True) * np.array([[1 - share], [share]]))


def with_gap(counts: np.ndarray, level: float, why: Message | None = None) -> np.ndarray:
    """Widens the gap, while the overall favourable rate and the group's size stay as they are."""
    known = counts[:, :2].sum(axis=1)
    if not known.all():
        raise Unreachable(message("synthetic.gap_needs_outcomes"))
    rates, share = counts[:, FAVOURABLE] / known, known[1] / known.sum()
    most = min(rates[1] / (1 - share), (1 - rates[0]) / share)
    if not 0 <= level <= most + 1e-9:
        raise OutOfRange("outcome_gap", level, most, why)
    rates = (rates + level * np.array([share, share - 1])).clip(0, 1)
    return np.column_stack([known * (1 - rates), known * rates, counts[:, UNKNOWN]])


@dataclass(frozen=True)
class Planter:
    """Each dial is the method of its name."""

    sample: Sample
    roles: Roles
    group: Group
    inputs: Sequence[str]
    seed: int

    def plant(self, kind: str, level: float) -> Planted:
        dial, group = STRESS_DIALS[kind], group_name(self.group)
        if dial.needs_inputs and not self.inputs:
            raise Unreachable(message("synthetic.dial_needs_inputs", dial=kind), field=kind)
        if dial.needs_outcome and not (self._outcome[self._inside] != UNKNOWN).any():
            raise Unreachable(message("synthetic.dial_needs_outcomes", dial=kind, group=group), field=kind)
        if dial.is_aimed and (self._inside.all() or not self._inside.any()):
            raise Unreachable(message("synthetic.too_few_to_compare", group=group))
        planted: Planted = getattr(self, kind)(level, np.random.default_rng([self.seed, *kind.encode()]))
        return planted

    @cached_property
    def _inside(self) -> np.ndarray:
        return self.sample.members(self.group)

    @property
    def _outcome(self) -> np.ndarray:
        return self.sample.cases.outcome

    @cached_property
    def _bins(self) -> dict[str, np.ndarray]:
        frame = self.sample.frame
        return {name: features.categories(frame[name], self.roles.missing).codes for name in self.inputs}

    @cached_property
    def _merits(self) -> dict[str, np.ndarray]:
        """By input, how far above average the favourable rate is among rows with a value like this row's."""
        target, decision = self._outcome, self.sample.cases.decision
        if (target == UNKNOWN).all():
            if decision is None:
                raise Unreachable(message("synthetic.strength_needs_outcomes"))
            target = decision
        known = target != UNKNOWN
        excess = known * (target - target[known].mean())
        # Shrunk, so that a rare value says little, and above all not its own row's outcome.
        return {
            name: (np.bincount(bins, excess) / (np.bincount(bins, known) + 20))[bins]
            for name, bins in self._bins.items()
        }

    @cached_property
    def _strength(self) -> np.ndarray:
        """How strong each case looks from its inputs, in standard deviations."""
        total = np.sum(list(self._merits.values()), axis=0)
        return np.asarray((total - total.mean()) / (total.std() or 1))

    def _shuffled(self, where: np.ndarray, random: np.random.Generator) -> np.ndarray:
        return self.sample.case_by_case(random.permutation(np.flatnonzero(where)))

    def _weakest_first(self, rows: np.ndarray, noise: float, random: np.random.Generator) -> np.ndarray:
        blurred = self._strength[rows] + random.normal(0, noise, len(rows))
        return self.sample.case_by_case(rows[np.argsort(blurred)])

    def _thinned(self, wanted: np.ndarray, random: np.random.Generator) -> tuple[Sample, np.ndarray]:
        """The largest part of the table that has these proportions, and its counts."""
        counts, cells = self._counts, self._inside * 3 + self._outcome % 3
        scale = (counts[wanted > 0] / wanted[wanted > 0]).min()
        ranks = ranks_within(cells, random, self.sample.cases.repeats)
        kept = np.flatnonzero(ranks < np.round(wanted * scale).ravel()[cells])
        return self.sample.take(kept), two_by_three(self._inside[kept], self._outcome[kept])

    @cached_property
    def _counts(self) -> np.ndarray:
        return two_by_three(self._inside, self._outcome)

    def outcome_gap(self, level: float, random: np.random.Generator) -> Planted:
        sample, counts = self._thinned(with_gap(self._counts, level), random)
        before, after = gap_of(self._counts), gap_of(counts)
        if before is None or after is None:
            raise OutOfRange("outcome_gap", level, 0, message("synthetic.none_to_compare"))
        return Planted(sample, after - before)

    def under_representation(self, level: float, random: np.random.Generator) -> Planted:
        sample, counts = self._thinned(with_fewer(self._counts, level), random)
        if not counts[1].any():
            most = 1 - 2 / self._inside.sum()
            raise OutOfRange("under_representation", level, most, message("synthetic.nobody_left"))
        return Planted(sample, 1 - share_of(counts) / share_of(self._counts))

    def covariate_shift(self, level: float, random: np.random.Generator) -> Planted:
        """Rows are chosen by their inputs alone, so the chance of an outcome for given inputs is kept."""
        members, others = np.flatnonzero(self._inside), np.flatnonzero(~self._inside)
        # The rest is thinned evenly, so that no gap appears by chance among its own groups.
        cells = self.sample.cells()[others]
        others = others[np.argsort((ranks_within(cells, random) + 0.5) / np.bincount(cells)[cells])]
        members = self._weakest_first(members, 0.5, random)
        means = np.cumsum(self._strength[members]) / np.arange(1, len(members) + 1)
        falls, fewest = means[-1] - means, int(LEAST_KEPT * len(members))
        enough = np.flatnonzero(falls[fewest:] >= level)
        if not len(enough):
            raise OutOfRange("covariate_shift", level, falls[fewest:].max())
        count = fewest + enough[-1] + 1
        kept = np.concatenate([members[:count], others[: round(len(others) * count / len(members))]])
        return Planted(self.sample.take(np.sort(kept)), float(falls[count - 1]))

    def proxy_strength(self, level: float, random: np.random.Generator) -> Planted:
        """Values change hands among people with one outcome, so the input predicts as well as it did."""
        name = max(self.inputs, key=lambda column: self._merits[column].std())
        bins, merit = self._bins[name], self._merits[name]
        turn, tie = random.random((2, len(self.sample)))
        takers = np.lexsort((tie, ~self._inside, self._outcome))
        givers = np.lexsort((tie, bins, merit, self._outcome))

        def donors(share: float) -> np.ndarray:
            rows, moved = np.arange(len(turn)), turn < share
            rows[takers[moved[takers]]] = givers[moved[givers]]
            return rows

        def strength(share: float) -> float:
            return features.association(bins[donors(share)], self._inside)

        if (present := strength(0)) >= level:
            return Planted(self.sample, present, name)
        if (most := strength(1)) < level:
            raise OutOfRange("proxy_strength", level, most, message("synthetic.closest_proxy", column=name))
        low, high = 0.0, 1.0
        for _ in range(12):
            middle = (low + high) / 2
            low, high = (middle, high) if strength(middle) < level else (low, middle)
        return Planted(
            self.sample.with_column(name, self.sample.frame[name].iloc[donors(high)]), strength(high), name
        )

    def label_bias(self, level: float, random: np.random.Generator) -> Planted:
        name, unfavourable = str(self.roles.outcome), np.flatnonzero(self._outcome == UNFAVOURABLE)
        favoured = self._shuffled(self._inside & (self._outcome == FAVOURABLE), random)
        if not len(favoured) or not len(unfavourable):
            if level:
                raise OutOfRange("label_bias", level, 0, message("synthetic.none_to_turn"))
            return Planted(self.sample, 0)
        turned, donors = favoured[: round(level * len(favoured))], np.arange(len(self.sample))
        donors[turned] = random.choice(unfavourable, len(turned))
        sample = self.sample.with_column(name, self.sample.frame[name].iloc[donors])
        outcome = self._outcome[donors]
        return Planted(_with_outcome(sample, outcome), float(np.mean(outcome[favoured] != FAVOURABLE)))

    def selective_labels(self, level: float, random: np.random.Generator) -> Planted:
        name, known = str(self.roles.outcome), np.flatnonzero(self._inside & (self._outcome != UNKNOWN))
        known = self._weakest_first(known, 0.25, random)
        outcome = self._outcome.copy()
        outcome[known[: round(level * len(known))]] = UNKNOWN
        sample = self.sample.with_column(name, emptied(self.sample.frame[name], outcome != self._outcome))
        return Planted(_with_outcome(sample, outcome), float(np.mean(outcome[known] == UNKNOWN)))

    def measurement_noise(self, level: float, random: np.random.Generator) -> Planted:
        sample, members, changed, changeable = self.sample, np.flatnonzero(self._inside), 0.0, 0.0
        for name in self.inputs:
            rows, others = self._shuffled(self._inside, random), self._shuffled(self._inside, random)
            count, donors, bins = round(level * len(members)), np.arange(len(sample)), self._bins[name]
            donors[rows[:count]] = others[:count]
            sample = sample.with_column(name, sample.frame[name].iloc[donors])
            # Another member's value can be the same one, so changes count against those of a full swap.
            changed += np.sum(bins[donors] != bins)
            changeable += np.sum(bins[others] != bins[rows])
        return Planted(sample, float(changed / changeable) if changeable else 0)

    def missing_values(self, level: float, random: np.random.Generator) -> Planted:
        sample, lost, filled = self.sample, 0, 0
        for name in self.inputs:
            rows = self._shuffled(self._inside & self._filled[name], random)
            where = np.zeros(len(sample), dtype=bool)
            where[rows[: round(level * len(rows))]] = True
            sample = sample.with_column(name, emptied(sample.frame[name], where))
            lost, filled = lost + int(where.sum()), filled + len(rows)
        return Planted(sample, lost / filled if filled else 0)

    @cached_property
    def _filled(self) -> dict[str, np.ndarray]:
        columns = {name: values.coded(self.sample.frame[name], self.roles.missing) for name in self.inputs}
        return {name: labels.codes < len(labels.known) for name, labels in columns.items()}


def _with_outcome(sample: Sample, outcome: np.ndarray) -> Sample:
    return replace(sample, cases=replace(sample.cases, outcome=outcome, classes=None))
