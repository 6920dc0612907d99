"""Rates by group, gaps and verdicts. Rows are counted once, and every grouping sums those counts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from experimenter.core import metrics, values, verdicts, wording
from experimenter.core.cases import FAVOURABLE, UNFAVOURABLE, UNKNOWN, Cases, Roles, combine, prepare
from experimenter.core.intervals import Estimates
from experimenter.core.metrics import METRICS, RATES, Metric
from experimenter.core.verdicts import Comparison
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import listed, quoted

MIN_GROUP = 30
MOST_GROUPS = 2000
SCORE_BANDS = 10
_REPORTED = ("demographic_parity", "impact_ratio", "equal_opportunity", "equalized_odds", "predictive_parity")
_MEAN_SCORES = {"mean_score_favourable": FAVOURABLE, "mean_score_unfavourable": UNFAVOURABLE}


@dataclass(frozen=True)
class Audit:
    _result: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return self._result

    def _table(self) -> pd.DataFrame:
        rows = {
            (" × ".join(grouping["by"]), wording.group_name(group)): {"n": group["n"]}
            | {
                name: group["rates"][name]["value"]
                for name in ("selection_rate", "tpr", "fpr", "ppv", "accuracy")
            }
            for grouping in self._result["groupings"]
            for group in grouping["groups"]
        }
        return (
            pd.DataFrame.from_dict(rows, orient="index")
            .astype({"tpr": float, "fpr": float, "ppv": float})
            .round(4)
        )

    def __str__(self) -> str:
        return (
            f"{self._table().to_string(na_rep='undefined')}\nVerdict: "
            f"{self._result['verdict'] or 'no limit was set'}"
        )

    def _repr_html_(self) -> str:
        verdict = escape(self._result["verdict"] or "no limit was set")
        return f"{self._table().to_html(na_rep='undefined')}<p>Verdict: {verdict}</p>"


def audit(
    frame: pd.DataFrame,
    *,
    sensitive: Sequence[str],
    outcome: str | None = None,
    favourable: Sequence[object] = (),
    decision: str | None = None,
    favourable_decision: Sequence[object] = (),
    score: str | None = None,
    cutoff: float | None = None,
    lower_is_favourable: bool = False,
    bands: Mapping[str, Sequence[float]] | None = None,
    given: Sequence[str] = (),
    missing: Sequence[str] = (),
    limits: Mapping[str, float] | None = None,
    min_group: int = MIN_GROUP,
) -> Audit:
    """Compare groups, alone and in every combination, and judge each metric in ``limits``.

    ``favourable`` lists the outcomes that are good for the person; it is never guessed. With an
    outcome and no decision or score, the outcomes themselves are audited.
    """
    roles = Roles(
        sensitive=_many(sensitive),
        outcome=outcome,
        favourable=_many(favourable),
        decision=decision,
        favourable_decision=_many(favourable_decision),
        score=score,
        cutoff=cutoff,
        lower_is_favourable=lower_is_favourable,
        bands=bands or {},
        given=_many(given),
        missing=_many(missing),
    )
    return Audit(
        audit_cases(
            prepare(frame, roles), {**dict.fromkeys(_REPORTED), **(limits or {})}, min_group=min_group
        )
    )


def _many(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | int | float) else list(given)


def audit_cases(
    cases: Cases, limits: Mapping[str, float | None], *, min_group: int = MIN_GROUP
) -> dict[str, Any]:
    """``limits`` names the metrics to compute. One with a limit of None is reported but not judged."""
    for name, limit in limits.items():
        if name not in METRICS:
            raise InputError(
                f"There is no metric “{name}”. Choose {quoted(list(METRICS), most=30, joiner='or')}."
            )
        if limit is not None and not 0 <= limit <= 1:
            raise InputError(f"The limit for {name} must lie between 0 and 1. Write 10 points as 0.1.")
    read, lacking = len(cases.outcome), "no decision"
    if cases.decision is None:
        cases, lacking = replace(cases, decision=cases.outcome, outcome=np.full(read, UNKNOWN)), "no outcome"
    losses = _losses(cases, np.asarray(cases.decision == UNKNOWN))
    cases = cases.take(np.flatnonzero(cases.decision != UNKNOWN))
    if not (used := len(cases.outcome)):
        raise InputError(f"Every row has {lacking}, so there is nothing to audit.")

    tally = _Tally(cases)
    names = list(cases.attributes)
    groupings = [
        _Grouping(tally, by, min_group) for size in range(len(names)) for by in combinations(names, size + 1)
    ]
    comparisons = {(each, name): each.comparisons(METRICS[name]) for each in groupings for name in limits}
    pairs = {key: sum(each.pairs for each in found) for key, found in comparisons.items()}
    judged_pairs = sum(count for (_, name), count in pairs.items() if limits[name] is not None)

    def check(grouping: _Grouping, name: str) -> dict[str, Any]:
        metric, limit = METRICS[name], limits[name]
        if reason := tally.lacks(metric):
            return {"metric": name} | verdicts.not_computable(reason, limit)
        family = pairs[grouping, name] if limit is None else judged_pairs
        found = verdicts.judge(
            metric,
            comparisons[grouping, name],
            small=grouping.small,
            names=grouping.names,
            limit=limit,
            pairs=family,
        )
        unseen = [
            name
            for by, name, lost, size in losses
            if grouping.by == (by,) and size >= min_group and 2 * lost > size
        ]
        if unseen and found["verdict"] == "pass":
            found |= {"verdict": "inconclusive", "reason": f"most rows of {quoted(unseen)} have {lacking}"}
        growth = found.pop("times_the_rows", None)
        return {"metric": name} | found | ({"more_rows": _rounded(used * (growth - 1))} if growth else {})

    results: list[dict[str, Any]] = [
        each.describe() | {"checks": [check(each, name) for name in limits]} for each in groupings
    ]
    known = int((cases.outcome != UNKNOWN).sum())
    overall = _rates(tally.counts.sum(axis=0, keepdims=True))[0]
    warnings = cases.warnings + _warnings(cases, groupings[: len(names)], min_group)
    if losses:
        lost = [f"{name} ({count:,} of {size:,})" for _, name, count, size in losses]
        warnings.append(f"Left out, with {lacking}: {listed(lost, most=20)}.")
    return {
        "format": 1,
        "rows": {
            "read": read,
            "used": used,
            "with_outcome": known,
            "excluded": {lacking: read - used} if used < read else {},
        },
        "overall": overall,
        "groupings": results,
        "verdict": verdicts.worst([each["verdict"] for grouping in results for each in grouping["checks"]]),
        "warnings": warnings + wording.one_sided(overall),
    }


def _losses(cases: Cases, left_out: np.ndarray) -> list[tuple[str, str, int, int]]:
    """Each group that loses rows: its column, its name, the rows left out and all its rows."""
    return [
        (column, wording.group_name({"values": {column: label}}), int(lost), size)
        for column, groups in cases.attributes.items()
        for (label, size), lost in zip(
            groups.counts().items(),
            np.bincount(groups.codes[left_out], minlength=len(groups.labels)),
            strict=True,
        )
        if lost
    ]


def _rounded(count: float) -> int:
    """Up, to two significant digits: it is only an estimate."""
    step = 10 ** max(len(str(int(count))) - 2, 0)
    return math.ceil(count / step) * step


def _warnings(cases: Cases, groupings: list["_Grouping"], min_group: int) -> list[str]:
    warnings = []
    for grouping in groupings:
        if small := [name for name, flag in zip(grouping.names, grouping.small, strict=True) if flag]:
            warnings.append(
                f"In “{grouping.by[0]}”, too small to judge (under {min_group} rows): "
                f"{listed(small, most=20)}."
            )
    if 0 < (unknown := int((cases.outcome == UNKNOWN).sum())) < len(cases.outcome):
        warnings.append(
            f"{unknown:,} row(s) have no outcome. They count in selection rates, but not in error rates."
        )
    if cases.raw_score is not None and (unscored := int(np.isnan(cases.raw_score).sum())):
        warnings.append(f"{unscored:,} row(s) have no score, and are left out of the figures on scores.")
    return warnings


class _Tally:
    """Counts for the finest groups: those that share a value of every attribute."""

    def __init__(self, cases: Cases) -> None:
        assert cases.decision is not None
        self.cases = cases
        self.group, self.parts = combine([each.codes for each in cases.attributes.values()])
        if len(self.parts) > MOST_GROUPS:
            raise InputError(
                f"The sensitive columns make {len(self.parts):,} combined groups, and the limit is "
                f"{MOST_GROUPS:,}. "
                "Use fewer columns, or merge their values."
            )
        self.cell = metrics.cell_of(cases.outcome, cases.decision)
        self.counts = self._count(np.zeros_like(self.cell), 1)[:, 0]
        #: For each way of stratifying, the strata's names and the counts by group and stratum.
        self.stratified: dict[str, tuple[list[str], np.ndarray]] = {}
        #: For each mean score, its sum, count and sum of squares by group.
        self.moments: dict[str, np.ndarray] = {}
        if cases.strata:
            self._stratify("strata", cases.strata, "")
        if cases.raw_score is not None:
            self._stratify("score_bands", values.quantile_bands(cases.raw_score, SCORE_BANDS), "score ")
        if cases.score is not None:
            for name, outcome in _MEAN_SCORES.items():
                rows = (cases.outcome == outcome) & ~np.isnan(cases.score)
                sums = [
                    np.bincount(self.group[rows], cases.score[rows] ** power, len(self.parts))
                    for power in (1, 0, 2)
                ]
                self.moments[name] = np.column_stack(sums)

    def _count(self, strata: np.ndarray, count: int) -> np.ndarray:
        shape = (len(self.parts), count, 6)
        return np.bincount((self.group * count + strata) * 6 + self.cell, minlength=math.prod(shape)).reshape(
            shape
        )

    def _stratify(self, kind: str, strata: values.Coded, prefix: str) -> None:
        counts = self._count(strata.codes, len(strata.labels))[:, :-1]
        self.stratified[kind] = ([prefix + label for label in strata.known], counts)

    def lacks(self, metric: Metric) -> str | None:
        if metric.needs_outcome and not self.counts[:, RATES["base_rate"].whole].any():
            return "the data has no outcomes to compare decisions with"
        if metric.needs_score and self.cases.raw_score is None:
            return "the data has no scores"
        if metric.rates[0] in _MEAN_SCORES and not self.moments:
            return "extreme scores leave the score's range in doubt"
        if metric.within and metric.within not in self.stratified:
            return "no column is marked as a legitimate factor"
        return None


class _Grouping:
    def __init__(self, tally: _Tally, by: tuple[str, ...], min_group: int) -> None:
        self.tally, self.by, self.min_group = tally, by, min_group
        attributes = tally.cases.attributes
        self._group, parts = combine([tally.parts[:, list(attributes).index(name)] for name in by])
        self.values = [
            {name: attributes[name].labels[code] for name, code in zip(by, row, strict=True)} for row in parts
        ]
        self.names = [wording.group_name({"values": each}) for each in self.values]
        self.counts = self._sum(tally.counts)
        self.small = self.counts.sum(axis=1) < min_group

    def _sum(self, finest: np.ndarray) -> np.ndarray:
        summed = np.zeros((len(self.values), *finest.shape[1:]), dtype=finest.dtype)
        np.add.at(summed, self._group, finest)
        return summed

    def estimates(self, rate: str) -> Estimates:
        if rate in _MEAN_SCORES:
            return Estimates(*self._sum(self.tally.moments[rate]).T)
        return (
            metrics.selection_share(self.counts) if rate == "selection_share" else RATES[rate].of(self.counts)
        )

    def comparisons(self, metric: Metric) -> list[Comparison]:
        if self.tally.lacks(metric):
            return []
        if not metric.within:
            return [Comparison(rate, None, self.estimates(rate), self.small) for rate in metric.rates]
        strata, counts = self.tally.stratified[metric.within]
        found = [RATES[metric.rates[0]].of(each) for each in self._sum(counts).swapaxes(0, 1)]
        return [
            Comparison(metric.rates[0], stratum, each, each.n < self.min_group)
            for stratum, each in zip(strata, found, strict=True)
        ]

    def describe(self) -> dict[str, Any]:
        rates = _rates(self.counts)
        further = {"selection_share": "nobody got the favourable decision"} | dict.fromkeys(
            self.tally.moments, "no such scores"
        )
        for name, undefined in further.items():
            for group, figure in zip(rates, _figures(self.estimates(name), undefined), strict=True):
                group[name] = figure
        described: dict[str, Any] = {"by": list(self.by)}
        for kind, (strata, counts) in self.tally.stratified.items():
            rate = RATES["selection_rate" if kind == "strata" else "base_rate"]
            described[kind] = [
                {"name": stratum, "rates": _figures(rate.of(each), "nobody in this stratum")}
                for stratum, each in zip(strata, self._sum(counts).swapaxes(0, 1), strict=True)
                if each.any()
            ]
        if "strata" in self.tally.stratified:
            disparity, left_out = metrics.conditional_disparity(self._sum(self.tally.stratified["strata"][1]))
            for position, group in enumerate(rates):
                group["conditional_demographic_disparity"] = (
                    {"value": None, "reason": "no stratum has both decisions"}
                    if disparity is None
                    else {"value": float(disparity[position]), "strata_left_out": left_out}
                )
        described["groups"] = [
            {"values": each, "n": int(counts.sum()), "small": bool(small), "rates": figures}
            for each, counts, small, figures in zip(self.values, self.counts, self.small, rates, strict=True)
        ]
        return described


def _rates(counts: np.ndarray) -> list[dict[str, Any]]:
    columns = {name: _figures(rate.of(counts), rate.undefined) for name, rate in RATES.items()}
    return [{name: column[group] for name, column in columns.items()} for group in range(len(counts))]


def _figures(estimates: Estimates, undefined: str) -> list[dict[str, Any]]:
    figures: list[dict[str, Any]] = [{"value": None, "reason": undefined} for _ in estimates.n]
    groups = np.flatnonzero(estimates.n)
    known = estimates[groups]
    for group, value, low, high, n in zip(groups, known.value, *known.bounds(), known.n, strict=True):
        figures[group] = {"value": float(value), "low": float(low), "high": float(high), "n": int(n)}
    return figures
