"""From a run or an audit, and a diagram, to every group's split."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from experimenter.core.analyses.causes import moving
from experimenter.core.analyses.causes.adjusting import Design, Pair
from experimenter.core.analyses.causes.comparing import Diagram, Split, size_of
from experimenter.core.analyses.causes.judging import Compared, judged
from experimenter.core.analyses.causes.results import (
    Counterfactual,
    Decomposition,
    Effect,
    Factor,
    SplitSettings,
)
from experimenter.core.analyses.subjects import Subject
from experimenter.core.models.fitted import Model
from experimenter.core.observations import features
from experimenter.core.observations.decisions import FAVOURABLE, UNKNOWN, Decisions
from experimenter.core.observations.groups import (
    FEW_UNKNOWN,
    GroupValues,
    combine,
    every_combination,
    group_name,
)
from experimenter.core.observations.roles import Roles
from experimenter.core.observations.weights import refuse_unless_recorded
from experimenter.core.stats.results import Doubt, Estimate, Undefined, undefined
from experimenter.core.tables import values
from experimenter.core.training.studies import Progress, people
from experimenter.core.training.tasks import Rows
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message

MOST_INPUTS, MOST_GROUPS = 100, 200


def obstacle(roles: Roles) -> Message | None:
    if roles.output != "decision":
        return message("causes.needs_decisions")
    if roles.weight or roles.probability:
        return message("causes.needs_plain_rows")
    return None


def split_gap(subject: Subject, settings: SplitSettings, progress: Progress) -> Decomposition:
    """A run's model is examined on its held-out rows, so that the whole gap is the one that the run found."""
    experiment, model = subject.experiment, subject.model
    if model is None:
        refuse_unless_recorded(experiment.roles, "split")
        rows = people(subject.frame, experiment.roles)
    else:
        test = subject.study.test
        rows = Rows(test.frame, replace(test.cases, decision=model.predict(test.frame).decisions))
        # A model that works from the table's scores does not show what those rest on.
        model = model if subject.study.inputs else None
    return split_rows(
        rows,
        experiment.roles,
        settings,
        progress,
        model,
        seed=experiment.seed,
        min_group=experiment.min_group,
    )


def split_rows(
    rows: Rows,
    roles: Roles,
    settings: SplitSettings,
    progress: Progress,
    model: Model | None,
    *,
    seed: int,
    min_group: int,
) -> Decomposition:
    """``model`` is the one that made the decisions, if it can be asked about other cases."""
    factors, warnings = _factors(rows, roles, settings.factors, model)
    rows = _once_each(rows, seed)
    cases = rows.cases
    table = _Table(rows, roles, factors, model, seed, min_group)
    contrasts = list(_contrasts(cases, _references(cases, table.results)))
    if not contrasts:
        raise InputError(_("These rows hold only one group, so there is no gap to split."))
    if len(contrasts) > MOST_GROUPS:
        raise InputError(
            _(
                "The sensitive columns make {count:,} groups, and a gap can be split for at most {most}. "
                "Merge some groups, or name fewer columns."
            ).format(count=len(contrasts), most=MOST_GROUPS)
        )
    compared, effects = [], []
    for position, contrast in enumerate(contrasts):
        progress(20 + 75 * position // len(contrasts), _("Splitting each group's gap"))
        group, effect = table.compare(contrast)
        compared.append(group)
        effects.append(effect)
    verdict = judged(compared, settings.limit, list(_left_out(cases, contrasts, compared)))
    if cases.decision is not None and 0 < (unknown := np.mean(cases.outcome == UNKNOWN)) < 1:
        warnings.append(message("causes.outcomes_unknown", share=unknown))
    return Decomposition(
        format=1,
        of="outcomes" if cases.decision is None else "decisions",
        rows=len(rows),
        factors=factors,
        effects=[
            effect.model_copy(update={"hidden_cause": strength})
            for effect, strength in zip(effects, verdict.hidden_causes, strict=True)
        ],
        check=verdict.check,
        verdict=verdict.check.verdict,
        deciding=verdict.deciding,
        hidden_cause=verdict.hidden_cause,
        doubts=verdict.check.doubts,
        warnings=[*cases.warnings, *warnings],
    )


def _factors(
    rows: Rows, roles: Roles, named: list[Factor], model: Model | None
) -> tuple[list[Factor], list[Message]]:
    """Whatever a model reads is in its diagram, and nothing else can justify its decisions."""
    values.require_columns(list(rows.frame.columns), [factor.column for factor in named])
    for factor in named:
        if factor.column in (roles.outcome, roles.decision, roles.score, roles.count, roles.id):
            raise InputError(
                _(
                    "“{column}” is the result itself, or counts or names the rows, so it cannot explain the "
                    "gap. Leave it out of the diagram."
                ).format(column=factor.column)
            )
    factors, warnings = named, []
    if model:
        given = [factor.column for factor in named]
        unread = [
            factor.column for factor in named if factor.justified and factor.column not in model.columns
        ]
        factors = [
            factor.model_copy(update={"justified": False}) if factor.column in unread else factor
            for factor in named
        ]
        factors += [Factor(column=name) for name in model.columns if name not in given]
        if unread:
            warnings.append(message("causes.not_read", inputs=unread))
        if added := [name for name in model.columns if name not in given and name not in roles.sensitive]:
            warnings.append(message("causes.not_named", inputs=added))
    # The only sensitive column is the group itself.
    factors = [factor for factor in factors if [factor.column] != list(roles.sensitive)]
    if len(factors) > MOST_INPUTS:
        raise InputError(
            _("The diagram has {count:,} inputs, and the limit is {most}.").format(
                count=len(factors), most=MOST_INPUTS
            )
        )
    if not factors:
        warnings.append(message("causes.no_inputs"))
    for factor in factors:
        features.require_readable(rows.frame[factor.column], roles.missing)
    return factors, warnings


def _once_each(rows: Rows, seed: int) -> Rows:
    """Of a case that recurs, one row that is drawn at random."""
    if not rows.cases.repeats:
        return rows
    order = np.random.default_rng(seed).permutation(len(rows))
    return rows.distinct(np.sort(order[np.unique(rows.cases.repeats.case[order], return_index=True)[1]]))


@dataclass(frozen=True)
class _Contrast:
    by: tuple[str, ...]
    values: GroupValues
    reference: GroupValues
    #: The rows of both sides, and which of those are the group's.
    rows: np.ndarray
    in_group: np.ndarray


def _references(cases: Decisions, results: np.ndarray) -> dict[str, str | None]:
    """Where none is named: of the groups at least half as large as the largest, the one that fares best."""
    chosen, known = {}, results != UNKNOWN
    for column, groups in cases.attributes.items():
        sizes, favoured = (
            np.bincount(groups.codes, each, len(groups.labels))[:-1]
            for each in (known, results == FAVOURABLE)
        )
        rates = np.where(2 * sizes >= sizes.max(initial=0), favoured / np.maximum(sizes, 1), -1)
        chosen[column] = cases.reference.get(column) or groups.labels[int(rates.argmax())]
    return chosen


def _contrasts(cases: Decisions, references: GroupValues) -> Iterator[_Contrast]:
    """If nobody is in every reference group at once, the largest of the nearest combinations is taken."""
    for by in every_combination(list(cases.attributes)):
        codes, parts = combine([cases.attributes[column].codes for column in by])
        groups = [cases.values_of(by, part) for part in parts.tolist()]
        by_size = np.argsort(-np.bincount(codes), kind="stable").tolist()
        reference = max(by_size, key=lambda at: _likeness(groups[at], references))
        for at, group in enumerate(groups):
            if at != reference and not (cases.unknown_apart and None in group.values()):
                rows = np.flatnonzero((codes == at) | (codes == reference))
                yield _Contrast(by, group, groups[reference], rows, codes[rows] == at)


def _likeness(group: GroupValues, wanted: GroupValues) -> tuple[bool, int]:
    return None not in group.values(), sum(wanted.get(column) == label for column, label in group.items())


class _Table:
    def __init__(
        self, rows: Rows, roles: Roles, factors: list[Factor], model: Model | None, seed: int, min_group: int
    ) -> None:
        self.frame, self.cases, self.missing = rows.frame, rows.cases, roles.missing
        self.factors, self.model, self.seed, self.min_group = factors, model, seed, min_group
        self.results = self.cases.outcome if self.cases.decision is None else self.cases.decision
        names = [factor.column for factor in factors]
        self.bands = {name: features.categories(self.frame[name], self.missing).codes for name in names}
        self.copies = [
            name
            for name in names
            if not model
            and features.leakage(self.frame[name], self.results, self.missing) >= features.LEAK_FROM
        ]

    def compare(self, contrast: _Contrast) -> tuple[Compared, Effect]:
        by, rows, in_group = list(contrast.by), contrast.rows, contrast.in_group
        frame, results, diagram = self.frame.iloc[rows], self.results[rows], Diagram.of(self.factors, by)
        design = Design(frame, diagram.inputs, self.missing)
        pair = Pair(design, in_group, results != UNKNOWN, self.seed)
        swapped = moving.group_swapped(self.model, frame, pair, by) if self.model and pair.smaller else None
        split = Split(pair, results, diagram, self.min_group, swapped)
        compared = Compared(
            by=contrast.by,
            group=group_name(contrast.values),
            reference=group_name(contrast.reference),
            split=split,
            justified=[factor.column for factor in self.factors if factor.justified],
            proxies=[name for name in diagram.excused if self._is_proxy(name, contrast)],
            copies=self.copies,
            undecided=max(float(np.mean(results[side] == UNKNOWN)) for side in (in_group, ~in_group)),
        )
        to_justify: Estimate | Undefined
        if split.obstacle:
            to_justify = undefined(split.obstacle)
        else:
            size = size_of(split.contrasts)
            to_justify = Estimate(value=size.value, low=size.low, high=size.high)
        effect = Effect(
            **dict(split.stored()),
            by=by,
            values=contrast.values,
            reference=contrast.reference,
            n=pair.group.sum(),
            reference_n=pair.reference.sum(),
            small=split.is_small,
            to_justify=to_justify,
            unmatched=split.unmatched,
            hidden_cause=None,
            **self._beside(split, contrast),
            counterfactual=self._counterfactual(split, frame, by),
        )
        return compared, effect

    def _is_proxy(self, column: str, contrast: _Contrast) -> bool:
        """On sides of equal size, since an input can hardly seem to track a group that is rare."""
        random = np.random.default_rng(self.seed)
        sides = [random.permutation(contrast.rows[side]) for side in (contrast.in_group, ~contrast.in_group)]
        size = min(map(len, sides))
        bands = self.bands[column][np.concatenate([side[:size] for side in sides])]
        return features.association(bands, np.repeat([0, 1], size)) >= features.PROXY_FROM

    def _beside(self, split: Split, contrast: _Contrast) -> dict[str, Any]:
        """The recorded outcomes, where there are decisions too. What those add needs the same rows."""
        outcomes, pair = self.cases.outcome[contrast.rows], split.pair
        known = outcomes != UNKNOWN
        if self.cases.decision is None or not known.any():
            return {}
        if not np.array_equal(known, pair.group | pair.reference):
            pair = Pair(pair.design, contrast.in_group, known, self.seed)
        recorded = Split(pair, outcomes, split.diagram, self.min_group)
        return {
            "outcomes": recorded.stored(),
            "added": split.beyond(recorded) if pair is split.pair else None,
        }

    def _counterfactual(self, split: Split, frame: pd.DataFrame, by: list[str]) -> Counterfactual | None:
        if self.model is None or len(by) > 1 or isinstance(split.carried(split.diagram.background), Message):
            return None
        return moving.counterfactual(self.model, frame, split.pair, by, split.diagram, self.seed)


def _left_out(cases: Decisions, contrasts: list[_Contrast], compared: list[Compared]) -> Iterator[Doubt]:
    """A pass must speak for nearly everyone, in each sensitive column."""
    yield from (Doubt(key=key, message=why) for key, why in cases.doubts.items())
    for column in cases.attributes:
        is_judged = np.zeros(len(cases), dtype=bool)
        for contrast, group in zip(contrasts, compared, strict=True):
            if contrast.by == (column,) and not group.split.is_small:
                is_judged[contrast.rows] = True
        if (share := 1 - is_judged.mean()) > FEW_UNKNOWN:
            yield Doubt(key="left_out", message=message("causes.left_out", column=column, share=share))
