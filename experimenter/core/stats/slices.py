"""One way of dividing measured items into groups."""

import numpy as np

from experimenter.core.observations.groups import combine, flagged, group_name, unknown_among
from experimenter.core.observations.measurements import Measurements
from experimenter.core.stats.contrasts import Pairs
from experimenter.core.stats.intervals import Estimates, effective
from experimenter.core.stats.means import Means, means

#: A group from fewer speakers or users than this is small, however many items they gave.
FEWEST_CLUSTERS = 8


class Slicing:
    def __init__(self, everything: Measurements, by: tuple[str, ...], min_group: int) -> None:
        codes, parts = combine([everything.attributes[column].codes for column in by])
        self.by, self.min_group, self.size = by, min_group, len(parts)
        self.values = [everything.values_of(by, row) for row in parts.tolist()]
        self.names = [group_name(group) for group in self.values]
        #: Each group's rows, with and without a value.
        self.sizes = np.bincount(codes)
        known = np.flatnonzero(~np.isnan(everything.value))
        #: The rows that have a value, and the group of each.
        self.rows, self.groups = everything.take(known), codes[known]
        #: Each group's weights, and their squares, summed over its rows with no value and then with one.
        self._sums = [
            [np.bincount(codes, among * everything.mass**power) for power in (1, 2)]
            for among in (np.isnan(everything.value), ~np.isnan(everything.value))
        ]
        #: Those of unknown group, if they are counted but not compared.
        self.apart = np.array([everything.unknown_apart and None in group.values() for group in self.values])
        self.mean = self.means_of(self.rows.value)
        self.small = self.too_small(self.mean) & ~self.apart

    @property
    def blank_mass(self) -> np.ndarray:
        return self._sums[0][0]

    @property
    def unknown(self) -> int | None:
        return unknown_among(self.values, self.sizes)

    @property
    def unanswered(self) -> Estimates:
        """Each group's share of rows with no value."""
        if self.rows.sampling is None:
            return Estimates(self.sizes - self.mean.n, self.sizes)
        return effective(self._sums[0], self._sums[1], self.sizes)

    def means_of(self, value: np.ndarray, span: float = 0) -> Means:
        known = ~np.isnan(value)
        clusters = None if self.rows.cluster is None else self.rows.cluster[known]
        weights = None if self.rows.sampling is None else self.rows.sampling[known]
        return means(value[known], self.groups[known], self.size, clusters, span, weights)

    def pairs(self, mean: Means) -> Pairs:
        return Pairs(mean, self.names, self.small, self.mostly_lost(mean.n))

    def too_small(self, mean: Means) -> np.ndarray:
        return np.asarray((mean.n < self.min_group) | (mean.clusters < min(FEWEST_CLUSTERS, self.min_group)))

    def mostly_lost(self, kept: np.ndarray) -> list[str]:
        """Groups that are large enough to judge, but most of whose rows could not be used."""
        return flagged(self.names, (self.sizes >= self.min_group) & (2 * kept < self.sizes))
