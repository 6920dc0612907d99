"""Explains one case, after checking that the model gives what was recorded for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from experimenter.core.analyses.one_decision import traits
from experimenter.core.analyses.one_decision.changes import Change, Search
from experimenter.core.analyses.one_decision.results import Contribution, InputChange, OneDecision
from experimenter.core.analyses.one_decision.shapley import shares_of
from experimenter.core.models import sandbox
from experimenter.core.models.adjustments import ByInputs
from experimenter.core.models.encoding import Category
from experimenter.core.models.fitted import Decided, Model, Rule
from experimenter.core.models.own import OwnModel, differ
from experimenter.core.models.scorers import ScoreColumn
from experimenter.core.observations import features
from experimenter.core.tables import values
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import Message, message

MOST_INPUTS = 500
_MOST_OTHERS, _FEW_OTHERS = 20_000, 100
#: About how many rows each step may score: here, and at an endpoint.
_ROWS_HERE, _ROWS_ELSEWHERE = 60_000, 5_000


@dataclass(frozen=True)
class Case:
    """One row of a table. The whole table shows how its numbers are written."""

    frame: pd.DataFrame
    position: int
    #: What was recorded for it, where anything was.
    favourable: bool | None = None
    score: float | None = None

    @property
    def others(self) -> pd.DataFrame:
        return self.frame.iloc[np.arange(len(self.frame)) != self.position]


def require_explainable(model: Model) -> None:
    if isinstance(model.scorers[0], ScoreColumn) or model.output == "ranking":
        raise Blocked(message("explaining.only_scores"))
    if len(model.columns) > MOST_INPUTS:
        raise Blocked(message("explaining.too_many_inputs", count=len(model.columns), most=MOST_INPUTS))


def explain(
    model: Model,
    case: Case,
    others: pd.DataFrame,
    *,
    sensitive: Sequence[str] = (),
    fixed: Mapping[str, bool] | None = None,
    seed: int = 0,
) -> OneDecision:
    """``fixed`` says of any input whether it is, in place of a guess. It never frees a protected one."""
    require_explainable(model)
    for frame in (case.frame, others):
        values.require_columns(list(frame.columns), model.columns)
    if not len(others):
        raise InputError(message("explaining.no_others"))
    beside = [name for name in sensitive if name in case.frame and name in others]
    table = _together(model, case, others, list(dict.fromkeys([*model.columns, *beside])), seed)
    grouped = [attribute.column for attribute in model.attributes]
    protected, settled = traits.unchangeable(others, model.columns, [*sensitive, *grouped], fixed or {})
    own = model.scorers[0] if isinstance(model.scorers[0], OwnModel) else None
    most_rows = _ROWS_ELSEWHERE if own and own.is_remote else _ROWS_HERE
    with sandbox.session():
        decided = model.predict(table.head(1))
        score = float(model.changed(group_rules=[]).predict(table.head(1)).scores[0])
        favourable = _reproduced(model, case, table.head(1), decided, score)
        shares = shares_of(model, table, score, most_rows, seed)
        ranked = sorted(shares.effects, key=lambda name: -abs(shares.effects[name]))
        changes: list[Change] = []
        if model.output == "decision":
            free = [name for name in ranked if name not in (*protected, *settled)]
            changes = Search(model, table, not favourable, most_rows).smallest(free)
        unlearned = list(model.unlearned(table.head(1)))
    written = {name: _written(table[name][0]) for name in model.columns}
    described = [
        [
            InputChange(
                input=move.input, value=written[move.input], to=values.as_text(table[move.input][move.donor])
            )
            for move in change
        ]
        for change in changes
    ]
    warnings = [message("explaining.unlearned", columns=unlearned)] if unlearned else []
    if len(others) < _FEW_OTHERS:
        warnings.append(message("explaining.few_others", count=len(others)))
    cutoffs = _rule_for(model, table.head(1)).cutoffs if model.output == "decision" else []
    return OneDecision(
        format=1,
        output="decision" if model.output == "decision" else "number",
        score=score,
        labels_only=not model.gives_scores,
        decision=None if favourable is None else model.labels[favourable],
        favourable=favourable,
        cutoff=cutoffs[0] if len(cutoffs) == 1 else None,
        reproduced=case.favourable is not None or _has_comparable_score(model, case),
        contributions=[
            Contribution(input=name, value=written[name], effect=shares.effects[name]) for name in ranked
        ],
        base=shares.base,
        scale=shares.scale,
        method=shares.method,
        approximate=shares.approximate,
        changes=described[0] if described else [],
        alternatives=described[1:],
        protected=protected,
        fixed=settled,
        beyond_score=_beyond_score(model, decided),
        warnings=warnings,
    )


def _written(cell: object) -> str | None:
    return None if pd.isna(cell) else values.as_text(cell) or None


def _together(model: Model, case: Case, others: pd.DataFrame, columns: list[str], seed: int) -> pd.DataFrame:
    """The case, and then other rows in a random order. Each table's numbers are read by its own notation."""
    own, missing = model.scorers[0], model.encoder.missing
    labelled = {feature.column for feature in model.encoder.columns if isinstance(feature, Category)}
    labelled |= {attribute.column for attribute in model.attributes if not attribute.bands}
    if isinstance(own, OwnModel):
        labelled |= {*own.labelled, *own.categories}
    drawn = np.random.default_rng(seed).permutation(len(others))[:_MOST_OTHERS]
    cells = {}
    for name in columns:
        first, rest = case.frame[name], others[name]
        is_text = pd.api.types.is_string_dtype(rest) and name not in labelled
        if is_text and values.is_numeric(values.coded(rest.iloc[drawn], missing)):
            first, rest = (pd.Series(features.numeric(column, missing)) for column in (first, rest))
        cells[name] = pd.concat([first.iloc[[case.position]], rest.iloc[drawn]], ignore_index=True)
    table = pd.DataFrame(cells)
    table.attrs = others.attrs
    return table


def _has_comparable_score(model: Model, case: Case) -> bool:
    """A system may record its probability on another scale, such as points."""
    if case.score is None or not model.gives_scores:
        return False
    return model.output != "decision" or 0 <= case.score <= 1


def _reproduced(model: Model, case: Case, row: pd.DataFrame, decided: Decided, score: float) -> bool | None:
    """Whether the decision is favourable. An explanation of another model would be a false one."""
    if case.score is not None and _has_comparable_score(model, case):
        ways = [score]
        if model.correction:
            ways.append(float(model.changed(correction=None, group_rules=[]).predict(row).scores[0]))
        if model.output == "decision":
            ways += [1 - way for way in ways]
        if differ(np.array(ways), np.array([case.score])).all():
            raise Blocked(message("explaining.other_score", score=score, recorded=case.score))
    if model.output != "decision":
        return None
    chance = float(decided.chances[0])
    if not np.isclose(chance, round(chance)):
        return case.favourable
    if case.favourable not in (None, bool(round(chance))):
        raise Blocked(message("explaining.other_decision", decision=model.labels[round(chance)]))
    return bool(round(chance))


def _rule_for(model: Model, row: pd.DataFrame) -> Rule:
    groups = [attribute.keys(row, model.encoder.missing)[0] for attribute in model.attributes]
    return next((each.rule for each in model.group_rules if each.group == groups), model.rule)


def _beyond_score(model: Model, decided: Decided) -> list[Message]:
    said, chance = [], float(decided.chances[0])
    if model.group_rules:
        columns = [attribute.column for attribute in model.attributes]
        said.append(message("explaining.rule_by_group", columns=columns))
    if model.correction or isinstance(model.adjustment, ByInputs):
        said.append(message("explaining.infers_group"))
    if model.output == "decision" and not np.isclose(chance, round(chance)):
        said.append(message("explaining.by_lot", chance=chance))
    if decided.review[0]:
        said.append(message("explaining.for_review"))
    return said
