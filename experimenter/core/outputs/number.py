"""A number for each item, such as a price, an error or a rating. docs/evaluations.md gives the methods."""

from collections.abc import Mapping

import numpy as np

from experimenter.core.observations.measurements import Measurements, read_numbers
from experimenter.core.outputs import Limits, actuals, evaluations
from experimenter.core.outputs.measured import MeanEstimator, Measured
from experimenter.core.stats import means, measure_doubts
from experimenter.core.stats.contrasts import Contrasts, Pairs, by_t
from experimenter.core.stats.doubts import Scrutiny, about_repeats
from experimenter.core.stats.intervals import TAIL
from experimenter.core.stats.judging import Interval
from experimenter.core.stats.results import AuditResult, Check, Figure, GroupEstimate, undefined
from experimenter.core.stats.slices import Slicing
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict

read = read_numbers
QUANTILES = {"p10": 0.1, "median": 0.5, "p90": 0.9}
#: Why a metric cannot be computed when nothing in the table leads to it.
_LACKING = {
    "adjusted_difference": "audit.no_factor",
    "adjusted_standardised_difference": "audit.no_factor",
    "counterfactual_difference": "audit.no_pair_column",
    "template_dependence": "audit.no_template_column",
    "group_regression": "audit.no_versus_column",
    "uncovered_share": "audit.no_population",
    "actual_ratio": "audit.no_actual_column",
    "error_ratio": "audit.no_actual_column",
}


class NumberEstimator(MeanEstimator):
    plainest_metric = "mean_difference"

    def __init__(self, rows: Measurements, min_group: int) -> None:
        self.errors: dict[tuple[str, ...], actuals.ErrorsByGroup] = {}
        super().__init__(rows, min_group)
        every = [measured.contrasts for measured in self.groupings.values()]
        for metric, lacking in _LACKING.items():
            if not self.allows(metric):
                reasons = (contrasts[metric] for contrasts in every if metric in contrasts)
                every[0][metric] = next(reasons, message(lacking))
        if self.allows("counterfactual_difference"):
            # An attribute that pairs do not vary is not what the pairs test.
            for contrasts in every:
                paired = contrasts.get("counterfactual_difference")
                if isinstance(paired, Message) and paired.key == "audit.no_varied_pair":
                    del contrasts["counterfactual_difference"]

    def allows(self, metric: str) -> bool:
        if metric == "refusal_difference":
            return len(self.used) < len(self.rows)
        return super().allows(metric)

    def measure(self, slicing: Slicing) -> Measured:
        rows, mean, scale = slicing.rows, slicing.mean, self.deviation or 1
        pairs = slicing.pairs(mean)
        measured = Measured(
            slicing,
            rates={"mean": mean.figures(message("audit.no_values"), _range(rows.value))},
            contrasts={
                "standardised_difference": pairs.differences(scale),
                "mean_difference": pairs.differences(),
                "mean_ratio": pairs.ratios() if rows.value.min() >= 0 else message("audit.negative_values"),
            },
        )
        rates, contrasts, details = measured.rates, measured.contrasts, measured.details
        for name, share in QUANTILES.items():
            rates[name] = means.quantiles(
                rows.value, slicing.groups, slicing.size, rows.cluster, share, rows.sampling
            )
        if rows.factors is not None:
            _adjust(measured, rows.factors, pairs, scale)
        _evaluate(measured, scale)
        if not self.deviation:
            for metric in contrasts.keys() - {"uncovered_share"}:
                contrasts[metric] = message("audit.all_the_same")
        if rows.actual is not None:
            errors = self.errors[slicing.by] = actuals.ErrorsByGroup(self.rows, slicing.by, slicing.min_group)
            measured.rates = {"mean": rates["mean"]} | errors.errors.rates() | rates
            rates = measured.rates
            contrasts |= errors.contrasts()
        contrasts["refusal_difference"] = measure_doubts.refusals(slicing)
        if len(self.used) < len(self.rows):
            rates["no_answer_rate"] = slicing.unanswered.figures(message("audit.no_rows"))
        reference = rows.reference_among(slicing.by, slicing.values)
        if reference is not None and mean.n[reference]:
            details["reference"] = slicing.values[reference]
            details["versus_reference"] = _versus(slicing, reference)
        return measured

    def overall(self) -> dict[str, Figure]:
        rows = self.used
        overall = {"mean": self.mean_of(rows.value, _range(rows.value))}
        if rows.versus is not None:
            overall["change"] = self.mean_of(rows.value - rows.versus, (-np.inf, np.inf))
        return overall if rows.actual is None else overall | actuals.overall(rows)

    def scrutinise(
        self, metric: str, by: tuple[str, ...], limits: Limits, judged: Interval | None
    ) -> Scrutiny:
        if metric not in actuals.COMPARED or by not in self.errors:
            return super().scrutinise(metric, by, limits, judged)
        limit = limits[metric] or 0
        own = self.errors[by].scrutinise(metric, limit, judged)
        repeats = about_repeats(metric, judged, limit, self.rows.repeats)
        return Scrutiny(self.doubts + own.doubts + repeats, own.assumes)

    def result(self, checks: Mapping[tuple[str, ...], list[Check]], verdict: Verdict | None) -> AuditResult:
        result = super().result(checks, verdict)
        if self.rows.versus is None:
            return result
        changes = [measured.contrasts["group_regression"] for measured in self.groupings.values()]
        got_worse = evaluations.regressions([change for change in changes if isinstance(change, Contrasts)])
        return result.model_copy(update={"got_worse": got_worse})


estimator = NumberEstimator


def _range(value: np.ndarray) -> tuple[float, float]:
    """Bounds that a mean of such values cannot pass."""
    if np.isin(value, [0, 1]).all():
        return 0, 1
    return (0 if value.min() >= 0 else -np.inf), np.inf


def _evaluate(measured: Measured, scale: float) -> None:
    """Add the change from an earlier version, the coverage, the templates and the pairs, if given."""
    slicing, contrasts, details = measured.slicing, measured.contrasts, measured.details
    rows, is_single = slicing.rows, len(slicing.by) == 1
    if rows.versus is not None:
        change = evaluations.change(slicing, rows.versus, scale)
        measured.rates["change"], contrasts["group_regression"] = change
    if is_single and (population := rows.roles.population.get(slicing.by[0])):
        details["coverage"], contrasts["uncovered_share"] = evaluations.coverage(slicing, population)
    if is_single and rows.template:
        details["templates"], dependence = evaluations.templates(slicing, rows.template, scale)
        # It does not depend on the grouping, so it is judged once.
        if slicing.by[0] == next(iter(rows.attributes)):
            contrasts["template_dependence"] = dependence
    if rows.pair:
        paired = evaluations.counterfactual(slicing, rows.pair, scale)
        if not isinstance(paired, Message):
            details["counterfactual"], contrasts["counterfactual_difference"] = paired
        elif is_single:
            contrasts["counterfactual_difference"] = paired


def _adjust(measured: Measured, factors: np.ndarray, plain: Pairs, scale: float) -> None:
    """Add each group's mean at the average of the legitimate factors."""
    slicing, reason = measured.slicing, message("audit.factors_fix_groups")
    adjusted = means.adjusted(slicing.rows.value, slicing.groups, slicing.rows.cluster, factors, slicing.mean)
    if adjusted is None:
        measured.rates["adjusted_mean"] = [undefined(reason)] * slicing.size
        measured.contrasts |= {"adjusted_difference": reason, "adjusted_standardised_difference": reason}
        return
    pairs = Pairs(adjusted, plain.names, plain.small, plain.unseen)
    measured.rates["adjusted_mean"] = adjusted.figures(message("audit.no_values"))
    measured.contrasts["adjusted_difference"] = pairs.differences()
    measured.contrasts["adjusted_standardised_difference"] = pairs.differences(scale)


def _versus(slicing: Slicing, reference: int) -> list[GroupEstimate]:
    mean = slicing.mean
    others = np.array([group for group in np.flatnonzero(mean.n) if group != reference], dtype=int)
    differences = mean.value[others] - mean.value[reference]
    lows, highs = by_t(differences, *mean.between(others, np.full_like(others, reference)))(TAIL)
    return [
        GroupEstimate(group=slicing.names[group], value=value, low=low, high=high)
        for group, value, low, high in zip(others, differences, lows, highs, strict=True)
    ]
