"""Whether live cases still resemble the baseline."""

import math
from dataclasses import dataclass, replace

import numpy as np

from experimenter.core.monitoring import movements, tails
from experimenter.core.monitoring.baseline import (
    BEYOND,
    DECISION,
    EVERYONE,
    SCORE,
    SHARES,
    TAILS,
    TOP,
    VALUE,
    Baseline,
    Histograms,
)
from experimenter.core.monitoring.results import Drift, Signal
from experimenter.core.observations.groups import GroupValues, group_name
from fbd_engine.core.messages import Message, message

#: The share of cases that must have moved to other bins: the total variation distance.
SIZE = 0.1
#: Small periods are also judged together, until they hold this many people.
POOLED_UP_TO = 5000
#: Tails add this much to the error rate: 1 in 100 beside 5 in 100.
_FOR_TAILS = 0.2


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
    #: Set if only this tail has drifted. The distance and the chance are then its own.
    tail: tails.Tail | None = None
    #: Whether some tail is far from the baseline's, by chance or not.
    has_far_tail: bool = False

    @property
    def matters(self) -> bool:
        return self.tail is not None or (self.distance >= SIZE and self.distance > self.chance)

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
    tests, measured = sum(len(scopes.keys() - {TAILS}) for scopes in baseline.histograms.values()), []
    for feature, scopes in sorted(live.items()):
        for scope, bins in sorted(scopes.items()):
            before = baseline.histograms[feature].get(scope, [0])
            if scope != TAILS and (n := sum(bins)) and (m := sum(before)):
                distance = float(np.abs(np.array(bins) / n - np.array(before) / m).sum() / 2)
                chance = math.sqrt((1 / n + 1 / m) / 2 * math.log(2 ** len(bins) * tests / level))
                measured.append(Shift(feature, scope, distance, chance, n, before, bins))
    watched = [_tails(baseline, shift, live[shift.feature]) for shift in measured]
    # Each tail can move either way.
    each = level * _FOR_TAILS / max(2 * sum(map(len, watched)), 1)
    return [_with_tails(shift, own, each) for shift, own in zip(measured, watched, strict=True)]


def _tails(baseline: Baseline, shift: Shift, live: dict[str, list[int]]) -> list[tails.Tail]:
    name = shift.feature
    if name == BEYOND:
        # A cap hides what lies beyond it, and so each group's share there is watched.
        return [tails.Tail("beyond", 0, (shift.before[1], sum(shift.before)), (shift.now[1], shift.n))]
    if shift.group:
        return []
    feature, known = baseline.features[name], baseline.histograms[name]
    if TAILS in live:
        return tails.beside_marks(feature.marks, known[TAILS], live[TAILS])
    before, now = known[EVERYONE], live[EVERYONE]
    m, n = sum(before), sum(now)
    # A new group has an alert of its own.
    if feature.cuts is None and not name.startswith(SHARES) and not before[-2] and m and n:
        return [tails.Tail("new", 0, (0, m), (now[-2], n))]
    return []


def _with_tails(shift: Shift, watched: list[tails.Tail], level: float) -> Shift:
    far = sorted((tail for tail in watched if tail.has_moved), key=lambda tail: -tail.distance)
    shift = replace(shift, has_far_tail=bool(far))
    for tail in [] if shift.matters else far:
        if tail.distance > (chance := tail.chance(level)):
            return replace(shift, tail=tail, distance=tail.distance, chance=max(chance, 0))
    return shift


def unchecked(baseline: Baseline, live: Histograms, measured: list[Shift]) -> list[Message]:
    """Where no change at all could have been found, and why."""
    notes = []
    if not_sent := [name for name in baseline.inputs if name not in live]:
        notes.append(message("monitoring.inputs_not_sent", columns=not_sent))
    sent = {name: baseline.features[name] for name in baseline.inputs if name in live}
    before = {name: baseline.histograms[name][EVERYONE] for name in sent}
    if rare := [
        name
        for name, feature in sent.items()
        if feature.cuts is None and sum(before[name][:-2]) < SIZE * before[name][-2]
    ]:
        notes.append(message("monitoring.only_rare_labels", columns=rare))
    if constant := [
        name
        for name, feature in sent.items()
        if feature.cuts and not feature.marks and np.count_nonzero(before[name][:-2]) == 1
    ]:
        notes.append(message("monitoring.one_number", columns=constant))
    hopeless = (shift for shift in measured if not shift.group and shift.chance >= 1 and not shift.matters)
    if features := [_feature_name(shift.feature) for shift in hopeless]:
        notes.append(message("monitoring.too_few_for_drift", features=features))
    return notes


def signal(baseline: Baseline, moved: list[Shift], then: Message, *, repeat: bool) -> Signal:
    """From the shifts of one feature that matter. Everyone's is the first, if it is among them."""
    first = moved[0] if moved[0].group is None else max(moved, key=lambda shift: shift.distance)
    group = group_name(first.group) if first.group else None
    if first.tail:
        said = movements.of_tail(first.feature, group, first.tail, then)
    else:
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
    if feature == VALUE:
        return message("monitoring.value")
    if feature == BEYOND:
        return message("monitoring.beyond")
    if feature == TOP:
        return message("monitoring.top")
    if feature.startswith(SHARES):
        return message("monitoring.mix_of_groups", column=feature.removeprefix(SHARES))
    return message("monitoring.input", column=feature)
