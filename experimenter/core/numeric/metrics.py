"""The metrics on numbers and rankings. ``METRICS``, one level up, has those on decisions."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class NumericMetric:
    name: str
    output: Literal["number", "ranking"]
    #: In the value's own units, in its standard deviations, as a share, or as the lowest over the highest.
    unit: Literal["own", "deviations", "share", "ratio"]
    #: What a sentence calls its figure.
    noun: str = "largest gap"


NUMERIC_METRICS = {
    "standardised_difference": NumericMetric("Standardised difference", "number", "deviations"),
    "mean_difference": NumericMetric("Difference in means", "number", "own"),
    "mean_ratio": NumericMetric("Ratio of means", "number", "ratio", "lowest ratio"),
    "adjusted_standardised_difference": NumericMetric(
        "Adjusted standardised difference", "number", "deviations"
    ),
    "adjusted_difference": NumericMetric("Adjusted difference in means", "number", "own"),
    "counterfactual_difference": NumericMetric("Counterfactual difference", "number", "deviations"),
    "template_dependence": NumericMetric("Dependence on the template", "number", "deviations"),
    "group_regression": NumericMetric("Regression of a group", "number", "deviations", "largest worsening"),
    "uncovered_share": NumericMetric("Users not covered", "number", "share", "share of users left untested"),
    "top_k_difference": NumericMetric("Parity in the top places", "ranking", "share"),
    "top_k_ratio": NumericMetric("Ratio in the top places", "ranking", "ratio", "lowest ratio"),
    "exposure_ratio": NumericMetric("Ratio of exposure", "ranking", "ratio", "lowest ratio"),
}
#: Every metric whose limit is a floor, of either kind.
RATIOS = frozenset({"impact_ratio", *(key for key, each in NUMERIC_METRICS.items() if each.unit == "ratio")})
