"""Every metric, declared once. Plans set limits on them, and audits compute them.

Plans, packs and results name these keys for good. docs/statistics.md defines each metric.
Names say what happens to the person, since a "false positive" is a harm in one field and a favour in another.
"""

from dataclasses import dataclass
from typing import Literal

from fbd_engine.core.language import gettext, gettext_noop

OutputKind = Literal["decision", "number", "ranking", "reply"]


@dataclass(frozen=True)
class Metric:
    name: str
    #: For decisions: the metric is the largest gap between two groups in any of these rates.
    rates: tuple[str, ...] = ()
    output: OutputKind = "decision"
    #: A ratio is the lowest group over the highest, so its limit is a floor. Any other limit is a ceiling.
    #: A multiple is the highest over the lowest. In a difference of shares, one's gain is another's loss.
    comparison: Literal["difference", "ratio", "multiple", "share"] = "difference"
    #: Of a difference: percentage points, a share of people, the value's own unit, or its standard deviation.
    unit: Literal["points", "percent", "own", "deviations"] = "points"
    #: Compare groups only within each stratum of the legitimate factors, or each band of the score.
    within: Literal["strata", "score_bands"] | None = None
    needs_score: bool = False
    needs_actual: bool = False
    #: Whether it allows for legitimate factors, and so needs some to be given.
    needs_factors: bool = False
    #: Other outputs that it serves as well.
    also: tuple[OutputKind, ...] = ()

    @property
    def label(self) -> str:
        return gettext(self.name)

    @property
    def is_ratio(self) -> bool:
        return self.comparison == "ratio"

    @property
    def is_unbounded(self) -> bool:
        """Whether its limit can be 1 or more."""
        return self.unit in ("own", "deviations") or self.comparison == "multiple"

    @property
    def needs_outcome(self) -> bool:
        return not set(self.rates) <= {"selection_rate", "selection_share", "adverse_rate", "no_answer_rate"}

    @property
    def comes_late(self) -> bool:
        """Whether it needs what really happened, which is known only after the system has answered."""
        return self.needs_outcome or self.needs_actual

    @property
    def needs_every_outcome(self) -> bool:
        """Whether the outcomes of those given one of the two decisions are not enough."""
        sides = ({"ppv", "fp_share"}, {"false_omission_rate", "fn_share"})
        from_one_side = self.within == "score_bands" or any(set(self.rates) <= side for side in sides)
        return self.needs_outcome and not from_one_side


_ = gettext_noop
METRICS = {
    "demographic_parity": Metric(_("Demographic parity"), ("selection_rate",), also=("reply",)),
    "impact_ratio": Metric(_("Impact ratio"), ("selection_rate",), comparison="ratio", also=("reply",)),
    "equal_selection": Metric(_("Equal selection"), ("selection_share",), comparison="share"),
    "conditional_parity": Metric(
        _("Conditional parity"), ("selection_rate",), within="strata", needs_factors=True
    ),
    "equal_opportunity": Metric(_("Equal opportunity"), ("fnr",)),
    "fpr_parity": Metric(_("Equal chance of a wrongful favour"), ("fpr",)),
    "equalized_odds": Metric(_("Equalized odds"), ("fnr", "fpr")),
    "predictive_parity": Metric(_("Predictive parity"), ("ppv",)),
    "for_parity": Metric(_("Parity of harms that prove wrong"), ("false_omission_rate",)),
    "conditional_use_accuracy": Metric(_("Conditional use accuracy"), ("ppv", "false_omission_rate")),
    "fn_gs_parity": Metric(_("Wrongful harm per head"), ("fn_share",)),
    "fp_gs_parity": Metric(_("Wrongful favours per head"), ("fp_share",)),
    "accuracy_parity": Metric(_("Accuracy parity"), ("accuracy",)),
    "calibration": Metric(_("Calibration"), ("base_rate",), within="score_bands", needs_score=True),
    "balance_positive": Metric(
        _("Balance for the favourable class"), ("mean_score_favourable",), needs_score=True
    ),
    "balance_negative": Metric(
        _("Balance for the unfavourable class"), ("mean_score_unfavourable",), needs_score=True
    ),
    "tpr_parity": Metric(_("Equal chance of a rightful favour"), ("fnr",)),
    "fnr_parity": Metric(_("Equal risk of wrongful harm"), ("fnr",)),
    "ppv_parity": Metric(_("Parity of favours that prove right"), ("ppv",)),
    "fdr_parity": Metric(_("Parity of favours that prove wrong"), ("ppv",)),
    "standardised_difference": Metric(_("Standardised difference"), output="number", unit="deviations"),
    "mean_difference": Metric(_("Difference in means"), output="number", unit="own", also=("reply",)),
    "mean_ratio": Metric(_("Ratio of means"), output="number", comparison="ratio"),
    "adjusted_standardised_difference": Metric(
        _("Adjusted standardised difference"), output="number", unit="deviations", needs_factors=True
    ),
    "adjusted_difference": Metric(
        _("Adjusted difference in means"), output="number", unit="own", needs_factors=True
    ),
    "counterfactual_difference": Metric(
        _("Counterfactual difference"), output="number", unit="deviations", also=("reply",)
    ),
    "template_dependence": Metric(_("Dependence on the template"), output="number", unit="deviations"),
    "group_regression": Metric(_("Regression of a group"), output="number", unit="deviations"),
    "uncovered_share": Metric(_("Users not covered"), output="number", unit="percent"),
    "actual_ratio": Metric(
        _("Ratio of actual to expected"), output="number", comparison="ratio", needs_actual=True
    ),
    "error_ratio": Metric(_("Ratio of errors"), output="number", comparison="ratio", needs_actual=True),
    "top_k_difference": Metric(_("Parity in the top places"), output="ranking"),
    "top_k_ratio": Metric(_("Ratio in the top places"), output="ranking", comparison="ratio"),
    "exposure_ratio": Metric(_("Ratio of exposure"), output="ranking", comparison="ratio"),
    "adverse_ratio": Metric(
        _("Ratio of harmful decisions"), ("adverse_rate",), comparison="multiple", also=("reply",)
    ),
    "wrongful_adverse_ratio": Metric(_("Ratio of wrongful harm"), ("fnr",), comparison="multiple"),
    "refusal_difference": Metric(_("Gap in unanswered cases"), ("no_answer_rate",), also=("number", "reply")),
    "paired_parity": Metric(_("Parity within pairs"), ("selection_rate",), output="reply"),
}
#: Other names in the literature for the gaps above. They are accepted, and never offered.
OTHER_NAMES = ("tpr_parity", "fnr_parity", "ppv_parity", "fdr_parity")


def metrics_for(output: str) -> dict[str, Metric]:
    """Its own come first."""
    own = {key: metric for key, metric in METRICS.items() if metric.output == output}
    return own | {key: metric for key, metric in METRICS.items() if output in metric.also}
