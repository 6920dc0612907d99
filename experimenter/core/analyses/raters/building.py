"""One label for each item, built from a choice of raters, and the audit that each choice leads to."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from experimenter.core.analyses.raters.ratings import Ratings
from experimenter.core.analyses.raters.results import BuiltLabels, LabelAudit
from experimenter.core.observations.decisions import UNKNOWN, Decisions
from experimenter.core.outputs import Limits, evaluate
from experimenter.core.stats.results import Breakdown, Check
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS

#: The metrics that can be asked of labels alone.
OF_LABELS = ("demographic_parity", "impact_ratio", "adverse_ratio")
_FEW_TIES = 0.2


class Choice(NamedTuple):
    name: Message
    #: The same, for the middle of a sentence.
    in_passing: Message
    #: The ratings that it counts.
    among: np.ndarray


def choices(ratings: Ratings) -> dict[str, Choice]:
    people = ratings.by_people
    by_key = {"majority": Choice(message("raters.majority"), message("curation.majority"), people)}
    for column, groups in ratings.rater_groups.items():
        for code, label in enumerate(groups.known):
            by_key[f"{column}={label}"] = Choice(
                message("raters.group_majority", column=column, label=label),
                message("curation.group_majority", column=column, label=label),
                people & (groups.codes == code),
            )
    for code, name in enumerate(ratings.model.known):
        by_key[f"model:{name}"] = Choice(
            message("raters.model_judge", judge=name),
            message("curation.model_judge", judge=name),
            ratings.first & (ratings.model.codes == code),
        )
    return {key: choice for key, choice in by_key.items() if choice.among.any()}


def build(ratings: Ratings, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each item's label as an outcome code, and whether it was rated. A tie leaves it unknown."""
    assert ratings.favourable is not None
    share = ratings.item_means(ratings.favourable, among)
    rated = ~np.isnan(share)
    return np.where(rated & (share != 0.5), share > 0.5, UNKNOWN).astype(np.int8), rated


def compare(ratings: Ratings, limits: Mapping[str, float], min_group: int) -> list[BuiltLabels]:
    if ratings.favourable is None or not ratings.subjects:
        return []
    on_labels: Limits = {name: limits[name] for name in OF_LABELS if name in limits}
    # The other metrics ignore the labels, so they would be the same for every choice.
    on_errors: Limits = {name: limit for name, limit in limits.items() if METRICS[name].needs_outcome}
    built, majority = [], build(ratings, ratings.by_people)[0]
    for key, choice in choices(ratings).items():
        labels, rated = build(ratings, choice.among)
        known, of_labels, of_decisions = labels != UNKNOWN, None, None
        if known.any():
            items = Decisions(attributes=ratings.subjects, outcome=labels, warnings=[])
            kept = _without_few_ties(ratings, rated & ~known)
            of_labels = _audit(items.take(kept), on_labels or {"demographic_parity": None}, min_group)
            if ratings.decision is not None:
                decided = replace(items, decision=ratings.decision)
                of_decisions = _audit(decided, on_errors or {"equalized_odds": None}, min_group)
        built.append(
            BuiltLabels(
                key=key,
                name=choice.name,
                labelled=int(known.sum()),
                ties=int((rated & ~known).sum()),
                unrated=int((~rated).sum()),
                differ_from_majority=int((known & (majority != UNKNOWN) & (labels != majority)).sum()),
                labels=of_labels,
                decisions=of_decisions,
            )
        )
    return built


def _without_few_ties(ratings: Ratings, tied: np.ndarray) -> np.ndarray:
    """The items to audit. A tie hides no label, so it counts as a blank only where ties are common."""
    for groups in ratings.subjects.values():
        if (np.bincount(groups.codes, tied) > _FEW_TIES * np.bincount(groups.codes)).any():
            return np.arange(len(tied))
    return np.flatnonzero(~tied)


def _audit(items: Decisions, limits: Limits, min_group: int) -> LabelAudit:
    audit = evaluate(items, limits, min_group=min_group)
    grouping, check = audit.deciding(audit.leading_metric(next(iter(limits))))
    return LabelAudit(
        metric=check.metric,
        value=check.value,
        low=check.low,
        high=check.high,
        limit=check.limit,
        verdict=audit.verdict,
        by=grouping.by,
        headline=_headline(grouping, check, labels_only=bool(audit.labels_only)),
        finding=message("raters.finding", check=check.stored()),
        not_judged=audit.not_judged,
        doubts=audit.doubts or [],
    )


def _headline(grouping: Breakdown, check: Check, *, labels_only: bool) -> Message:
    if check.clearest is None:
        return message("raters.not_computable", reason=check.reason)
    names = [grouping.names[position] for position in check.clearest.groups]
    rates = {
        "rate": check.clearest.rate,
        "groups": names,
        "shares": check.clearest.values,
        "metric": check.metric,
        "limit": check.limit,
    }
    if labels_only:
        return message("raters.labels_compared", rates=rates)
    return message("raters.decisions_compared", rates=rates)
