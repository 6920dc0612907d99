"""Every rate, defined on one table of counts. Positive always means favourable."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from experimenter.core.observations.decisions import FAVOURABLE, UNFAVOURABLE, UNKNOWN
from experimenter.core.stats.intervals import TAIL, Estimates
from experimenter.core.stats.results import Figure, Undefined
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import Metric

#: The columns of the table of counts. The last two are decisions whose outcome is not known.
TP, FN, FP, TN, SELECTED_ONLY, REFUSED_ONLY = range(6)
_JUDGED = (TP, FN, FP, TN)


def cell_of(outcome: np.ndarray, decision: np.ndarray) -> np.ndarray:
    """Each row's column in the table of counts."""
    first = np.zeros(3, dtype=np.int8)
    first[[FAVOURABLE, UNFAVOURABLE, UNKNOWN]] = TP, FP, SELECTED_ONLY
    return first.take(outcome) + (decision != FAVOURABLE)


@dataclass(frozen=True)
class Rate:
    part: tuple[int, ...]
    whole: tuple[int, ...]
    #: The key of the reason why it is undefined, when the whole is empty.
    undefined: str

    @property
    def rest(self) -> tuple[int, ...]:
        return tuple(cell for cell in self.whole if cell not in self.part)

    def of(self, counts: np.ndarray) -> Estimates:
        return Estimates(counts[:, self.part].sum(axis=1), counts[:, self.whole].sum(axis=1))

    def between(self, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its least and its most, where each cell's count lies between ``low`` and ``high``."""

        def share(part: np.ndarray, rest: np.ndarray) -> np.ndarray:
            counted = part[:, self.part].sum(axis=1)
            return np.asarray(counted / np.maximum(counted + rest[:, self.rest].sum(axis=1), 1e-9))

        return share(low, high), share(high, low)

    def bounds(self, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its least and its most, whatever the outcomes that are not known."""
        high = counts.copy()
        high[:, [TP, FP]] += counts[:, [SELECTED_ONLY]]
        high[:, [FN, TN]] += counts[:, [REFUSED_ONLY]]
        return self.between(counts, high)


RATES = {
    "selection_rate": Rate(
        (TP, FP, SELECTED_ONLY), (*_JUDGED, SELECTED_ONLY, REFUSED_ONLY), "audit.no_decisions"
    ),
    "base_rate": Rate((TP, FN), _JUDGED, "audit.no_outcomes"),
    "tpr": Rate((TP,), (TP, FN), "audit.no_good_outcomes"),
    "fnr": Rate((FN,), (TP, FN), "audit.no_good_outcomes"),
    "fpr": Rate((FP,), (FP, TN), "audit.no_bad_outcomes"),
    "ppv": Rate((TP,), (TP, FP), "audit.no_good_decisions"),
    "false_omission_rate": Rate((FN,), (FN, TN), "audit.no_bad_decisions"),
    "tnr": Rate((TN,), (FP, TN), "audit.no_bad_outcomes"),
    "npv": Rate((TN,), (FN, TN), "audit.no_bad_decisions"),
    "false_discovery_rate": Rate((FP,), (TP, FP), "audit.no_good_decisions"),
    "fn_share": Rate((FN,), _JUDGED, "audit.no_outcomes"),
    "fp_share": Rate((FP,), _JUDGED, "audit.no_outcomes"),
    "accuracy": Rate((TP, TN), _JUDGED, "audit.no_outcomes"),
    "adverse_rate": Rate(
        (FN, TN, REFUSED_ONLY), (*_JUDGED, SELECTED_ONLY, REFUSED_ONLY), "audit.no_decisions"
    ),
}
#: By the one decision whose outcomes are known, the rates that still need no others.
_SURVIVING = {
    FAVOURABLE: ("ppv", "false_discovery_rate", "fp_share"),
    UNFAVOURABLE: ("false_omission_rate", "npv", "fn_share"),
}


def is_known(rate: str, known_for: int | None) -> bool:
    return known_for is None or rate in ("selection_rate", "adverse_rate", *_SURVIVING[known_for])


def is_computable(metric: Metric, known_for: int) -> bool:
    """From the outcomes of one decision alone. Calibration then speaks for those who got it."""
    survives = set(metric.rates) <= set(_SURVIVING[known_for])
    return survives or not metric.needs_outcome or metric.within == "score_bands"


def selective(known_for: int) -> Message:
    return message("audit.outcomes_of_approved" if known_for == FAVOURABLE else "audit.outcomes_of_flagged")


def estimates_of(name: str, counts: np.ndarray, known_for: int | None) -> Estimates:
    estimates = RATES[name].of(counts)
    if known_for is None or name not in ("fp_share", "fn_share"):
        return estimates
    # A share of the whole group, of which those with an outcome stand only for their own decision.
    decided = RATES["selection_rate" if known_for == FAVOURABLE else "adverse_rate"].of(counts)
    known = counts[:, (TP, FP) if known_for == FAVOURABLE else (FN, TN)].sum(axis=1)
    whole = np.where(decided.total > 0, known * decided.n / np.maximum(decided.total, 1), decided.n)
    return Estimates(estimates.total, np.rint(whole).astype(np.int64))


def open_figures(rate: Rate, counts: np.ndarray, known_for: int) -> list[Figure]:
    """For a rate that needs the outcomes of both decisions, where those of one are not known."""
    return [
        Undefined(value=None, reason=selective(known_for), at_least=least, at_most=most)
        for least, most in zip(*rate.bounds(counts), strict=True)
    ]


def selection_share(counts: np.ndarray) -> Estimates:
    selected = RATES["selection_rate"].of(counts).total
    return Estimates(selected, np.full_like(selected, selected.sum()))


def conditional_disparity(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, int] | None:
    """Conditional demographic disparity for each group, from counts by group and stratum.

    Within a stratum, it is the group's share of those refused less its share of those selected,
    and strata are weighted by size (Wachter, Mittelstadt and Russell, 2021). Above zero, the group
    fares worse. Also returns its 95% margin, and the number of strata left out because all in them
    got one decision.
    """
    selected = counts[:, :, RATES["selection_rate"].part].sum(axis=2)
    refused = counts.sum(axis=2) - selected
    sizes = (selected + refused).sum(axis=0)
    defined = (selected.sum(axis=0) > 0) & (refused.sum(axis=0) > 0)
    left_out = int((~defined & (sizes > 0)).sum())
    if not defined.any():
        return None
    weights, disparity, variance = sizes[defined] / sizes[defined].sum(), 0.0, 0.0
    for sign, people in ((1, refused[:, defined]), (-1, selected[:, defined])):
        total = people.sum(axis=0)
        disparity += sign * (people / total) @ weights
        # Agresti and Caffo's adjustment keeps a share of 0 or 1 from having no variance.
        adjusted = (people + 1) / (total + 2)
        variance += (adjusted * (1 - adjusted) / (total + 2)) @ weights**2
    return np.asarray(disparity), NormalDist().inv_cdf(1 - TAIL) * np.sqrt(variance), left_out
