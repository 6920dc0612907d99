"""Whether live cases still resemble the baseline."""

import math
from dataclasses import dataclass

import numpy as np

from experimenter.core.monitoring import movements
from experimenter.core.monitoring.baseline import DECISION, EVERYONE, SCORE, SHARES, Baseline, Histograms
from experimenter.core.monitoring.results import Drift, Signal
from experimenter.core.observations.groups import GroupValues, group_name
from fbd_engine.core.messages import Message, message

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
    #: The count in each bin.
    before: list[int]
    now: list[int]

    @property
    def matters(self) -> bool:
        return self.distance >= SIZE and self.distance > self.chance

    @property
    def group(self) -> GroupValues | None:
        attribute, _, label = self.scope.partition("\n")
        return None if self.scope == EVERYONE else {attribute: label}

    def figures(self) -> Drift:
        return Drift(
            feature=_feature_name(self.feature),
            group=self.group,
            distance=self.distance,
            chance=min(self.chance, 1),
            n=self.n,
            drifted=self.matters,
        )


def shifts(baseline: Baseline, live: Histograms, level: float) -> list[Shift]:
    """With no real change, the chance that any of these is beyond its ``chance`` is at most ``level``.

    The distance is the largest gap in the share of any set of bins, so Hoeffding's inequality for each
    set bounds it, at any sample size.
    """
    tests, measured = sum(map(len, baseline.histograms.values())), []
    for feature, scopes in sorted(live.items()):
        for scope, bins in sorted(scopes.items()):
            before = baseline.histograms[feature].get(scope, [0])
            if (n := sum(bins)) and (m := sum(before)):
                distance = float(np.abs(np.array(bins) / n - np.array(before) / m).sum() / 2)
                chance = math.sqrt((1 / n + 1 / m) / 2 * math.log(2 ** len(bins) * tests / level))
                measured.append(Shift(feature, scope, distance, chance, n, before, bins))
    return measured


def signal(baseline: Baseline, moved: list[Shift], then: Message, *, repeat: bool) -> Signal:
    """From the shifts of one feature that matter. Everyone's is the first, if it is among them."""
    first = moved[0] if moved[0].group is None else max(moved, key=lambda shift: shift.distance)
    group = group_name(first.group) if first.group else None
    said = movements.described(baseline, first.feature, group, first.before, first.now, then)
    # A group that has only moved with everyone else is no further news.
    others = [
        group_name(shift.group)
        for shift in moved
        if shift.group and shift is not first and (group or shift.distance > 1.5 * first.distance)
    ]
    if others:
        key = "monitoring.also_for" if group else "monitoring.most_for"
        said = message(key, finding=said, groups=others)
    feature = _feature_name(first.feature)
    return Signal(
        kind="drift",
        key=f"drift:{first.feature}",
        message=said,
        repeat=repeat,
        feature=feature,
        distance=max(shift.distance for shift in moved),
    )


def _feature_name(feature: str) -> Message:
    if feature == SCORE:
        return message("monitoring.score")
    if feature == DECISION:
        return message("monitoring.decisions")
    if feature.startswith(SHARES):
        return message("monitoring.mix_of_groups", column=feature.removeprefix(SHARES))
    return message("monitoring.input", column=feature)
