"""Which way a feature has moved, and how far, in the data's own units. Only counts in bins are known."""

import math
from collections.abc import Sequence

import numpy as np

from experimenter.core.monitoring.baseline import (
    BEYOND,
    DECISION,
    SCORE,
    SHARES,
    TOP,
    VALUE,
    Baseline,
    Feature,
)
from experimenter.core.monitoring.tails import Tail
from experimenter.core.tables import values
from fbd_engine.core.messages import Message, message

#: A median is placed within its bin only if that holds no more of the cases than this.
_FULLEST_BIN = 0.35
#: Numbers have risen or fallen if at least this much of what moved went past one cut.
_ONE_WAY = 0.7


def described(
    baseline: Baseline, name: str, group: str | None, before: Sequence[int], now: Sequence[int], then: Message
) -> Message:
    """``then`` names the baseline, as in "lower than in testing"."""
    was, is_now = (np.array(counts) / sum(counts) for counts in (before, now))
    if name == DECISION:
        key = "monitoring.more_favourable" if is_now[1] > was[1] else "monitoring.fewer_favourable"
        return message(key, now=is_now[1], before=was[1], then=then)
    if name == TOP:
        return message("monitoring.top_changed", now=is_now[1], before=was[1], then=then)
    if name == BEYOND:
        what = _subject(name, group)
        return message("monitoring.tail_beyond", what=what, now=is_now[1], before=was[1], then=then)
    feature, what = baseline.features[name], _subject(name, group)
    if feature.cuts and (one_way := _one_way(feature.cuts, was, is_now, what, then)):
        return one_way
    # What has become more common is what one would look for in the rows.
    grown = int(np.argmax(is_now - was))
    part = _bin(feature, grown, is_now[grown], _spellings(baseline, name))
    return message("monitoring.changed", what=what, part=part, before=was[grown], then=then)


def of_tail(name: str, group: str | None, tail: Tail, then: Message) -> Message:
    before, now = tail.shares
    figures = {"what": _subject(name, group), "then": then, "now": now}
    if tail.side == "new":
        return message("monitoring.tail_new", **figures)
    if tail.side == "beyond":
        return message("monitoring.tail_beyond", before=before, **figures)
    key = "monitoring.tail_above" if tail.side == "above" else "monitoring.tail_below"
    return message(key, cut=tail.mark, before=before, **figures)


def _subject(name: str, group: str | None) -> Message:
    if name.startswith(SHARES):
        return message("monitoring.groups_in", column=name.removeprefix(SHARES))
    if name in (VALUE, BEYOND):
        what = message("monitoring.own_values")
    else:
        what = message("monitoring.scores") if name == SCORE else message("monitoring.values_of", column=name)
    return message("monitoring.for_group", what=what, group=group) if group else what


def _one_way(
    cuts: list[float], was: np.ndarray, is_now: np.ndarray, what: Message, then: Message
) -> Message | None:
    """None if the numbers spread out or drew together, or if the change is mostly in blanks and text."""
    moved = np.abs(is_now - was).sum() / 2
    if np.abs(is_now - was)[-2:].sum() >= moved / 2 or not (was[:-2].any() and is_now[:-2].any()):
        return None
    was, is_now = (shares[:-2] / shares[:-2].sum() for shares in (was, is_now))
    below_then, below_now = was.cumsum()[:-1], is_now.cumsum()[:-1]
    at = int(np.argmax(np.abs(below_now - below_then)))
    gained = below_now[at] - below_then[at]
    if abs(gained) < _ONE_WAY * moved:
        return None
    old, new = _median(cuts, was), _median(cuts, is_now)
    if old is not None and new is not None and (old - new) * gained > 0:
        key = "monitoring.median_fell" if gained > 0 else "monitoring.median_rose"
        return message(key, what=what, then=then, before=old, now=new)
    if gained > 0:
        key, before, now = "monitoring.more_below", below_then[at], below_now[at]
    else:
        key, before, now = "monitoring.more_above", 1 - below_then[at], 1 - below_now[at]
    return message(key, what=what, then=then, cut=cuts[at], before=before, now=now)


def _median(cuts: list[float], shares: np.ndarray) -> float | None:
    """Rounded to what the bins can tell. None in the first or last bin, which have no end."""
    at = int(np.searchsorted(shares.cumsum(), 0.5))
    if not 0 < at < len(cuts) or shares[at] > _FULLEST_BIN:
        return None
    low, width = cuts[at - 1], cuts[at] - cuts[at - 1]
    through = (0.5 - shares[:at].sum()) / shares[at]
    if all(cut.is_integer() for cut in map(float, cuts)) and width < 10:
        # Whole numbers, such as ages, stop short of the next cut.
        return low + min(math.floor(through * width), width - 1)
    return round(float(low + through * width), -math.floor(math.log10(width / 3)))


def _spellings(baseline: Baseline, name: str) -> dict[str, str]:
    groups = baseline.groups[name.removeprefix(SHARES)] if name.startswith(SHARES) else []
    return {values.same(label): label for label, _size in groups if label}


def _bin(feature: Feature, at: int, share: float, spellings: dict[str, str]) -> Message:
    if at == feature.size - 1:
        return message("monitoring.are_blank", share=share)
    if at == feature.size - 2:
        key = "monitoring.are_unusual" if feature.cuts is None else "monitoring.are_not_numbers"
        return message(key, share=share)
    if feature.cuts is None:
        label = feature.labels[at]
        return message("monitoring.are_label", share=share, label=spellings.get(label, label))
    if at == 0:
        return message("monitoring.are_below", share=share, cut=feature.cuts[0])
    if at == len(feature.cuts):
        return message("monitoring.are_at_least", share=share, cut=feature.cuts[-1])
    return message("monitoring.are_between", share=share, low=feature.cuts[at - 1], high=feature.cuts[at])
