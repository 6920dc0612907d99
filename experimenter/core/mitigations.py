"""The mitigations that a plan can name. Each is fitted on training rows and tuned on validation rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from experimenter.core import aif360_adapter, features, metrics
from experimenter.core.auditing import MIN_GROUP
from experimenter.core.cases import Cases
from experimenter.core.metrics import FN, FP, METRICS, RATES, TN, TP
from experimenter.core.models import Encoder, GroupEffects, Model, finest_groups, new_classifier
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import quoted

#: Tuning aims at this share of the limit, since a pass needs the whole interval inside it.
_AIM = 0.4
_CUTOFFS = np.linspace(0.02, 0.98, 97)
_ROUNDS = 25


@dataclass(frozen=True)
class Rows:
    frame: pd.DataFrame
    cases: Cases


@dataclass(frozen=True)
class Task:
    """What every method starts from. It never holds the test rows."""

    train: Rows
    validation: Rows
    inputs: Sequence[str]
    missing: Sequence[str]
    learner: str
    seed: int
    metric: str
    limit: float

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.train.frame, self.inputs, self.missing)

    @cached_property
    def encoded(self) -> np.ndarray:
        return self.encoder(self.train.frame)

    def fit(
        self,
        *,
        encoded: np.ndarray | None = None,
        labels: np.ndarray | None = None,
        weights: np.ndarray | None = None,
    ) -> Any:
        return new_classifier(self.learner, self.seed).fit(
            self.encoded if encoded is None else encoded,
            self.train.cases.outcome if labels is None else labels,
            sample_weight=weights,
        )

    @cached_property
    def baseline(self) -> Model:
        return Model(self.encoder, self.fit())


def _counts(cases: Cases, groups: np.ndarray, decisions: np.ndarray) -> np.ndarray:
    cells = groups * 6 + metrics.cell_of(cases.outcome, decisions)
    return np.bincount(cells, minlength=6 * (groups.max() + 1)).reshape(-1, 6)


def _rates(task: Task, counts: np.ndarray) -> np.ndarray:
    """The metric's rates, one row for each, by group. NaN where undefined."""
    metric = METRICS[task.metric]
    if metric.needs_score:
        raise InputError("The plan's primary metric is about scores, which this mitigation does not change.")
    found = [
        metrics.selection_share(counts) if rate == "selection_share" else RATES[rate].of(counts)
        for rate in metric.rates
    ]
    with np.errstate(invalid="ignore"):
        return np.array([each.value for each in found])


def _merit(task: Task, decisions: np.ndarray) -> tuple[bool, float, float]:
    """On validation rows, smaller being better: not trivial, then near enough to parity, then accurate."""
    cases, gap = task.validation.cases, 0.0
    is_ratio = METRICS[task.metric].comparison == "ratio"
    for attribute in cases.attributes.values():
        counts = _counts(cases, attribute.codes, decisions)
        for rates in _rates(task, counts[counts.sum(axis=1) >= MIN_GROUP]):
            if np.isnan(rates).any():
                gap = 1
            elif len(rates) and rates.max() > 0:
                gap = max(gap, 1 - rates.min() / rates.max() if is_ratio else np.ptp(rates))
    aim = _AIM * (1 - task.limit if is_ratio else task.limit)
    return not 0.05 <= decisions.mean() <= 0.95, max(gap, aim), -float(np.mean(decisions == cases.outcome))


def drop_proxies(task: Task) -> Model:
    found = features.proxies(task.train.frame, task.train.cases, task.inputs, task.missing)
    dropped = list(dict.fromkeys(str(each["column"]) for each in found))
    if not dropped:
        return replace(task.baseline, notes=("No input is a strong proxy, so none was removed.",))
    if len(dropped) == len(task.inputs):
        raise InputError(
            "Every input is a proxy for a sensitive column, so none would be left. Add other inputs."
        )
    rest = replace(task, inputs=[name for name in task.inputs if name not in dropped])
    return replace(rest.baseline, notes=(f"Removed as proxies: {quoted(dropped, most=50)}.",))


def reweighing(task: Task) -> Model:
    cases = task.train.cases
    return Model(
        task.encoder,
        task.fit(weights=aif360_adapter.reweighing_weights(finest_groups(cases)[0], cases.outcome)),
    )


def correlation_removal(task: Task) -> Model:
    effects = GroupEffects(task.encoded, task.train.cases)
    return Model(
        task.encoder, task.fit(encoded=effects.remove(task.encoded, task.train.cases)), effects=effects
    )


def constrained(task: Task) -> Model:
    """Dual ascent: each round prices each group's departure from the overall rate, and refits."""
    cases = task.train.cases
    outcome, constraints = cases.outcome, []
    for name in METRICS[task.metric].rates:
        rate = RATES.get(name)
        # The rate must be linear in the decisions: its denominator may not depend on them.
        if (
            rate is None
            or METRICS[task.metric].needs_score
            or any((a in rate.whole) != (b in rate.whole) for a, b in ((TP, FN), (FP, TN)))
        ):
            raise InputError(
                "Constrained training cannot aim at the plan's primary metric. Try another mitigation."
            )
        chosen, refused = (
            np.isin(metrics.cell_of(outcome, np.full_like(outcome, each)), rate.part) for each in (1, 0)
        )
        among = np.isin(metrics.cell_of(outcome, outcome), rate.whole)
        for attribute in cases.attributes.values():
            for group in (among & (attribute.codes == code) for code in range(len(attribute.labels))):
                if group.sum() >= MIN_GROUP:
                    # contrast @ hits / size is the group's rate less the overall rate.
                    constraints.append(
                        (group - among * group.sum() / among.sum(), group.sum(), chosen, refused)
                    )

    validation = task.encoder(task.validation.frame)
    candidates, costs, classifier = [], 1.0 - 2 * outcome, task.baseline.classifier
    for round_number in range(_ROUNDS):
        candidates.append((_merit(task, classifier.predict(validation)), round_number, classifier))
        decisions = classifier.predict(task.encoded) == 1
        for contrast, size, chosen, refused in constraints:
            excess = contrast @ np.where(decisions, chosen, refused) / size
            costs = costs + excess * contrast * (chosen.astype(float) - refused) / len(cases.attributes)
        if len(np.unique(costs < 0)) < 2:
            break
        classifier = task.fit(labels=(costs < 0).astype(int), weights=np.abs(costs) / np.abs(costs).mean())
    note = "The scores of a constrained model rank cases, but are not probabilities."
    return Model(task.encoder, min(candidates, key=lambda each: each[:2])[2], notes=(note,))


def shared_cutoff(task: Task) -> Model:
    scores = task.baseline.scores(task.validation.frame, task.validation.cases)
    cutoff = float(min(_CUTOFFS, key=lambda each: _merit(task, (scores >= each).astype(int))))
    return replace(
        task.baseline, cutoff=cutoff, notes=(f"The shared cutoff is {cutoff:.2f}, in place of 0.50.",)
    )


def group_cutoffs(task: Task) -> Model:
    """Gives each group the cutoff that brings its rates closest to the unmitigated model's overall rates."""
    cases = task.validation.cases
    scores, (groups, keys) = task.baseline.scores(task.validation.frame, cases), finest_groups(cases)
    usual = _counts(cases, groups, (scores >= 0.5).astype(int))
    tried = np.array([_counts(cases, groups, (scores >= each).astype(int)) for each in _CUTOFFS])
    if METRICS[task.metric].comparison == "share":
        selected = tried[:, :, RATES["selection_rate"].part].sum(axis=2)
        distance = np.abs(selected - RATES["selection_rate"].of(usual).total.mean())
    else:
        target = _rates(task, usual.sum(axis=0, keepdims=True))
        distance = np.array(
            [np.nan_to_num(np.abs(_rates(task, counts) - target), nan=1).max(axis=0) for counts in tried]
        )
    best = _CUTOFFS[(distance + 1e-6 * np.abs(_CUTOFFS - 0.5)[:, None]).argmin(axis=0)]
    cutoffs = {
        key: float(cutoff)
        for key, cutoff, counts in zip(keys, best, usual, strict=True)
        if counts.sum() >= MIN_GROUP
    }
    stated = "; ".join(
        f"{' / '.join(part or 'not recorded' for part in key)}: {cutoff:.2f}"
        for key, cutoff in cutoffs.items()
    )
    note = f"Cutoffs by group: {stated or 'none'}. Groups with under {MIN_GROUP} validation rows keep 0.50."
    return replace(task.baseline, group_cutoffs=cutoffs, notes=(note,))


METHODS: dict[str, Callable[[Task], Model]] = {
    method.__name__: method
    for method in (drop_proxies, reweighing, constrained, shared_cutoff, correlation_removal, group_cutoffs)
}
