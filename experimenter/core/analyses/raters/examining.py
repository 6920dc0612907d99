"""Everything that is asked of a table of ratings, as one result."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from experimenter.core.analyses.raters import building
from experimenter.core.analyses.raters.agreeing import check_alpha
from experimenter.core.analyses.raters.differences import Contrast, check_bias, no_bias_check
from experimenter.core.analyses.raters.ratings import Ratings
from experimenter.core.analyses.raters.results import AgreementResult, BiasCheck, ModelJudges
from experimenter.core.analyses.raters.severity import describe_raters
from experimenter.core.outputs import check_limits
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import quoted
from fbd_engine.core.verdicts import Verdict, worst

#: The limits that are not an audit's. Alpha is a floor, and the others are ceilings.
OWN_LIMITS = ("alpha", "rater_bias", "model_judge")


def examine(
    ratings: Ratings, limits: Mapping[str, float], *, min_group: int, numbered: bool = False
) -> AgreementResult:
    """``numbered`` leaves out the raters' identifiers."""
    audited, people, score = _audit_limits(limits), ratings.by_people, ratings.score()
    agreement = check_alpha(
        ratings, ratings.item[people], ratings.value[people], limits.get("alpha"), min_group
    )
    rater_bias = _rater_bias(ratings, score, limits.get("rater_bias"), min_group)
    model_judge = _model_judges(ratings, score, limits, min_group)
    built, warnings = building.compare(ratings, audited, min_group), list(ratings.warnings)
    verdicts = [agreement.verdict, rater_bias.verdict, model_judge.verdict]
    audits = [audit for choice in built for audit in choice.audits]
    verdicts += [audit.verdict for audit in audits]
    impossible = [
        name
        for name in audited
        if name not in building.OF_LABELS and (ratings.decision is None or not METRICS[name].needs_outcome)
    ]
    if audited and (impossible or not any(choice.labels for choice in built)):
        verdicts.append(Verdict.NOT_COMPUTABLE)
        warnings.append(message("raters.cannot_be_judged", metrics=impossible or list(audited)))
    return AgreementResult(
        format=1,
        level=ratings.level,
        rows=ratings.rows,
        items=ratings.rated_items,
        scale=ratings.scale,
        alpha=agreement.alpha,
        agreement=agreement,
        rater_bias=rater_bias,
        model_judge=model_judge,
        raters=describe_raters(ratings, score, numbered=numbered),
        built_labels=built,
        verdict=worst(verdicts),
        doubts=list(dict.fromkeys(doubt for audit in audits for doubt in audit.doubts)),
        warnings=warnings + _what_is_left_out(ratings),
    )


def _audit_limits(limits: Mapping[str, float]) -> dict[str, float]:
    for name in limits.keys() & OWN_LIMITS:
        if not (isinstance(limits[name], int | float) and 0 <= limits[name] <= 1):
            raise InputError(
                _("The limit for {name} must lie between 0 and 1.").format(name=name), field="limits"
            )
    others = {name: limit for name, limit in limits.items() if name not in OWN_LIMITS}
    try:
        check_limits(others)
    except InputError as error:
        raise InputError(
            _("{problem} Raters also have {metrics}.").format(
                problem=error, metrics=quoted(list(OWN_LIMITS))
            ),
            field="limits",
        ) from None
    return others


def _what_is_left_out(ratings: Ratings) -> list[Message]:
    warnings, people = [], ratings.by_people
    if unrated := len(ratings.item_names) - ratings.rated_items:
        warnings.append(message("raters.unrated_items", count=unrated))
    if repeats := (~ratings.first).sum():
        warnings.append(message("raters.repeats", count=repeats))
    for column, groups in ratings.rater_groups.items():
        alone = [
            label
            for code, label in enumerate(groups.known)
            if len(set(ratings.rater[people & (groups.codes == code)])) == 1
        ]
        if alone:
            warnings.append(message("raters.group_of_one", column=column, groups=alone))
        if ungrouped := (people & (groups.codes == len(groups.known))).sum():
            warnings.append(message("raters.ungrouped_ratings", column=column, count=ungrouped))
    return warnings


def _why_no_bias(ratings: Ratings) -> Message:
    return message("raters.no_direction") if ratings.subjects else message("raters.no_subjects")


def _rater_bias(ratings: Ratings, score: np.ndarray | None, limit: float | None, min_group: int) -> BiasCheck:
    if score is None or not ratings.subjects:
        return no_bias_check(_why_no_bias(ratings), limit)
    contrasts, people = [], ratings.by_people
    for column, groups in ratings.rater_groups.items():
        means = {
            label: ratings.item_means(score, among)
            for code, label in enumerate(groups.known)
            if (among := people & (groups.codes == code)).any()
        }
        for first, second in combinations(means, 2):
            contrasts.append(Contrast(column, (first, second), means[first] - means[second]))
    if not contrasts:
        return no_bias_check(message("raters.no_rater_groups"), limit)
    return check_bias(contrasts, ratings.subjects, limit, min_group)


def _model_judges(
    ratings: Ratings, score: np.ndarray | None, limits: Mapping[str, float], min_group: int
) -> ModelJudges:
    limit, people = limits.get("model_judge"), ratings.by_people
    if not ratings.model.known or not people.any():
        reason = message("raters.no_people") if ratings.model.known else message("raters.no_model")
        bias = no_bias_check(reason, limit)
        return ModelJudges(judges=[], bias=bias, verdict=bias.verdict)
    judges, contrasts = [], []
    items, agreed = _consensus(ratings, people)
    for code, name in enumerate(ratings.model.known):
        own = ratings.first & (ratings.model.codes == code)
        own_items, own_values = _consensus(ratings, own)
        check = check_alpha(
            ratings, np.r_[items, own_items], np.r_[agreed, own_values], limits.get("alpha"), min_group
        )
        judges.append(check.model_copy(update={"judge": name}))
        if score is not None:
            difference = ratings.item_means(score, own) - ratings.item_means(score, people)
            contrasts.append(Contrast("", (name, "people"), difference))
    if contrasts and ratings.subjects:
        bias = check_bias(contrasts, ratings.subjects, limit, min_group)
    else:
        bias = no_bias_check(_why_no_bias(ratings), limit)
    verdict = worst([bias.verdict, *(check.verdict for check in judges)])
    return ModelJudges(judges=judges, bias=bias, verdict=verdict)


def _consensus(ratings: Ratings, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Items and their commonest, middle or mean rating.

    A tie goes to the rating that comes first. Dropping ties would leave only the easy items.
    """
    table = pd.DataFrame({"item": ratings.item[among], "value": ratings.value[among]})
    if ratings.level == "interval":
        means = table.groupby("item")["value"].mean()
        return means.index.to_numpy(), means.to_numpy()
    if ratings.level == "nominal":
        distance = -table.groupby(["item", "value"])["item"].transform("size")
    else:
        distance = (table["value"] - table.groupby("item")["value"].transform("median")).abs()
    best = table.iloc[np.argsort(distance.to_numpy(), kind="stable")].drop_duplicates("item")
    return best["item"].to_numpy(), best["value"].to_numpy()
