"""Whether live cases still resemble the baseline."""

import math
from dataclasses import dataclass

import numpy as np

from experimenter.core.monitoring.baseline import EVERYONE, Baseline
from experimenter.core.monitoring.counts import Histograms

#: The share of cases that must have moved to other bins: the total variation distance.
SIZE = 0.1
#: Small periods are also judged together, until they hold this many people.
POOLED_UP_TO = 5000


@dataclass(frozen=True)
class Shift:
    feature: str
    scope: str
    distance: float
    #: The distance that chance alone could give, allowing for every feature, group and period.
    chance: float
    n: int

    @property
    def matters(self) -> bool:
        return self.distance >= SIZE and self.distance > self.chance

    @property
    def group(self) -> dict[str, str] | None:
        attribute, _, label = self.scope.partition("\n")
        return None if self.scope == EVERYONE else {attribute: label}


def shifts(baseline: Baseline, live: Histograms, level: float) -> list[Shift]:
    """With no real change, the chance that any of these is beyond its ``chance`` is at most ``level``.

    The distance is the largest gap in the share of any set of bins, so Hoeffding's inequality for each
    set bounds it, at any sample size.
    """
    tests, found = sum(map(len, baseline.histograms.values())), []
    for feature, scopes in sorted(live.items()):
        for scope, bins in sorted(scopes.items()):
            before = baseline.histograms[feature].get(scope, [0])
            if (n := sum(bins)) and (m := sum(before)):
                distance = float(np.abs(np.array(bins) / n - np.array(before) / m).sum() / 2)
                chance = math.sqrt((1 / n + 1 / m) / 2 * math.log(2 ** len(bins) * tests / level))
                found.append(Shift(feature, scope, distance, chance, n))
    return found
