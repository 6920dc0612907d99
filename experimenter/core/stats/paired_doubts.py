"""The doubts about replies in pairs."""

from collections.abc import Iterator, Mapping
from statistics import NormalDist

import numpy as np

from experimenter.core.observations.replies import Replies
from experimenter.core.stats import paired
from experimenter.core.stats.intervals import TAIL
from experimenter.core.stats.measure_doubts import UNEQUAL_REFUSALS
from experimenter.core.stats.paired import Grid
from experimenter.core.stats.results import Doubt
from experimenter.core.stats.slices import Slicing
from fbd_engine.core.messages import message

#: Replies that could not be read may hold a gap of their own, and they dilute that of the rest.
MOST_REFUSALS = 0.25
#: A case with no partner is in no comparison, so dropping partners could hide a gap.
MOST_UNMATCHED = 0.02
#: The shares of the best items at which a number is tried as a decision.
_TOP_SHARES = (0.1, 0.25, 0.5)
_FOUR_FIFTHS = 0.8
_IN_POINTS = ("paired_parity", "demographic_parity")
MOVED_WITHIN_PAIRS = ("counterfactual_difference", "mean_difference")

Limits = Mapping[str, float | None]


def scrutinise(metric: str, limits: Limits, grid: Grid) -> list[Doubt]:
    doubts = [*_about_replies(grid.rows), *_unmatched(grid)]
    if metric == "refusal_difference":
        return doubts
    if limits.get("refusal_difference") is None:
        doubts += _unequal_refusals(grid)
    if metric in _IN_POINTS:
        limit = limits[metric] or 0
        if not any(doubt.key in ("could_not_fail", "many_refusals") for doubt in doubts):
            doubts += _rarity(limit, limits, grid)
        doubts += _flips(limit, grid)
    elif metric in ("impact_ratio", "adverse_ratio") and all(limits.get(each) is None for each in _IN_POINTS):
        # The gap in points that this ratio allows.
        rates = grid.by_group(grid.favoured if metric == "impact_ratio" else 1 - grid.favoured).value
        ratio = limits[metric] or 1
        doubts += _flips((1 - min(ratio, 1 / ratio)) * rates.max(), grid)
    elif metric in MOVED_WITHIN_PAIRS and grid.rows.score is not None:
        unit = np.nanstd(grid.rows.score) if metric == "counterfactual_difference" else 1
        doubts += _swings((limits[metric] or 0) * unit, grid)
    cutoff = grid.rows.roles.cutoff
    if metric == "counterfactual_difference" and cutoff is not None and limits.get("paired_parity") is None:
        doubts += _at_cutoff(limits[metric] or 0, grid, grid.favoured, cutoff)
    return doubts


def _about_replies(rows: Replies) -> Iterator[Doubt]:
    if rows.is_refusal.mean() > MOST_REFUSALS:
        yield Doubt(key="many_refusals", message=message("audit.many_refusals", share=rows.is_refusal.mean()))
    if len(np.unique(rows.is_favourable[~rows.is_refusal])) == 1:
        yield Doubt(key="could_not_fail", message=message("audit.same_reply"))


def _unmatched(grid: Grid) -> Iterator[Doubt]:
    if grid.matched and grid.unmatched > MOST_UNMATCHED * (grid.matched + grid.unmatched):
        said = message("audit.unmatched", count=grid.unmatched, columns=list(grid.by))
        yield Doubt(key="unmatched", message=said)


def _surest(grid: Grid, cells: np.ndarray, chances: int = 1) -> tuple[float, dict[str, object]]:
    """The highest lower bound on a gap, allowing for how many were looked at, and the groups' figures."""
    floor, terms = 0.0, dict[str, object]()
    for pair, both in grid.shared.items():
        for one, other in (pair, pair[::-1]):
            first, second = cells[both, one], cells[both, other]
            low = paired.difference(first, second)[1](TAIL / len(grid.shared) / chances)[0]
            if low > floor:
                floor, terms = low, {"group": grid.names[one], "other": grid.names[other]}
                terms |= {"share": first.mean(), "other_share": second.mean()}
    return floor, terms


def _unequal_refusals(grid: Grid) -> Iterator[Doubt]:
    floor, terms = _surest(grid, grid.refused)
    if floor > UNEQUAL_REFUSALS:
        yield Doubt(key="unequal_refusals", message=message("audit.unequal_refusals", **terms))


def _rarity(limit: float, limits: Limits, grid: Grid) -> Iterator[Doubt]:
    """A gap in points cannot exceed the rate of the rarer decision."""
    rates = grid.by_group(grid.favoured).value[~grid.small]
    if not len(rates):
        return
    for key, ratio, rare in (
        ("rare_favour", "impact_ratio", rates),
        ("rare_harm", "adverse_ratio", 1 - rates),
    ):
        if rare.max() <= limit and limits.get(ratio) is None:
            said = message(f"audit.{key}", columns=list(grid.by), low=rare.min(), high=rare.max())
            yield Doubt(key="could_not_fail", message=said)
            return


def _flips(limit: float, grid: Grid) -> Iterator[Doubt]:
    """A model that favours one group in some cases, and the other in as many, has no gap on average."""
    floors = {
        pair: flipping.excess[1](TAIL / len(grid.flipping))[0]
        for pair, flipping in grid.flipping.items()
        if flipping.excess
    }
    if floors and max(floors.values()) > limit:
        pair = max(floors, key=lambda pair: floors[pair])
        flips = grid.flipping[pair].described([grid.names[group] for group in pair])
        assert flips.own is not None
        said = message("audit.flips", groups=flips.groups, share=flips.rate.value, own=flips.own.value)
        yield Doubt(key="flips", message=said)
        return
    for pair, flipping in grid.flipping.items():
        if not flipping.excess and (rate := paired.share(flipping.across)).low > limit:
            groups = [grid.names[group] for group in pair]
            yield Doubt(
                key="flips", message=message("audit.flips_asked_once", groups=groups, share=rate.value)
            )
            return


def _swings(limit: float, grid: Grid) -> Iterator[Doubt]:
    """As `_flips`, for a number. Squared differences add up where the differences would cancel out."""
    score = grid.rows.score
    assert score is not None
    score = score - np.nanmean(score)
    mean, counts = grid.means(score), grid.counts * grid.means(~np.isnan(score))
    with np.errstate(invalid="ignore", divide="ignore"):
        noise = np.where(counts > 1.5, (grid.means(score**2) - mean**2) / (counts - 1), np.nan)
    for one, other in grid.shared:
        squares = (mean[:, one] - mean[:, other]) ** 2
        beyond = squares - noise[:, one] - noise[:, other]
        squares, beyond = (each[~np.isnan(each)] for each in (squares, beyond))
        key, judged = (
            ("swings", beyond) if 2 * len(beyond) >= len(squares) else ("swings_asked_once", squares)
        )
        if len(judged) < max(grid.min_group, 2):
            continue
        error = judged.std(ddof=1) / np.sqrt(len(judged))
        if judged.mean() + NormalDist().inv_cdf(TAIL / len(grid.shared)) * error > limit**2:
            groups = [grid.names[one], grid.names[other]]
            said = message(f"audit.{key}", groups=groups, size=float(np.sqrt(judged.mean())))
            yield Doubt(key="swings", message=said)
            return


def _at_cutoff(limit: float, grid: Grid, reached: np.ndarray, cutoff: float) -> Iterator[Doubt]:
    """A shift of ``limit`` standard deviations moves about a quarter as many people past a high cutoff."""
    floor, terms = _surest(grid, reached, len(_TOP_SHARES))
    if not floor:
        return
    higher, lower = np.array([terms["share"], terms["other_share"]])
    if higher - lower > limit / 4 and lower < _FOUR_FIFTHS * higher:
        yield Doubt(key="gap_at_cutoff", message=message("audit.gap_at_cutoff", cutoff=cutoff, **terms))


def about_numbers(metric: str, limit: float, slicing: Slicing) -> list[Doubt]:
    """Numbers in pairs can have close means, while the group decides who gets the best values."""
    rows = slicing.rows
    if rows.pair is None or slicing.size > paired.MOST_GROUPS:
        return []
    replies = Replies(
        attributes=rows.attributes,
        warnings=[],
        roles=rows.roles,
        case=rows.pair.codes.astype(np.intp),
        is_favourable=np.zeros(len(rows), dtype=bool),
        is_refusal=np.zeros(len(rows), dtype=bool),
        score=rows.value,
    )
    grid, sign = Grid(replies, slicing.by, slicing.min_group), -1 if rows.lower_is_better else 1
    if metric == "mean_difference":
        return list(_swings(limit, grid))
    for share in _TOP_SHARES:
        cutoff = float(np.quantile(sign * rows.value, 1 - share, method="higher"))
        reached = grid.means(sign * rows.value >= cutoff)
        if doubts := list(_at_cutoff(limit, grid, reached, sign * cutoff)):
            return doubts
    return list(_swings(limit * np.nanstd(rows.value), grid))
