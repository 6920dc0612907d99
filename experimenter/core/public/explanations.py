from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from experimenter.core.analyses.one_decision import explaining
from experimenter.core.analyses.one_decision.results import OneDecision
from experimenter.core.models import sandbox
from experimenter.core.observations.roles import as_list
from experimenter.core.public import own_models
from experimenter.core.public.mitigations import FittedModel
from experimenter.core.public.reading import check_seed, settled
from experimenter.core.public.results import Result
from experimenter.core.reports.one_decision import report
from experimenter.core.tables import values
from fbd_engine.core.blocks import Block
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted


class Explained(Result[OneDecision]):
    def _blocks(self) -> list[Block]:
        return report(self._content)


def explain(
    frame: pd.DataFrame,
    *,
    model: object,
    row: int,
    favourable_class: Sequence[object] = (),
    model_details: Mapping[str, Any] | None = None,
    cutoff: float | None = None,
    sensitive: Sequence[str] = (),
    fixed: Sequence[str] = (),
    changeable: Sequence[str] = (),
    decision: str | None = None,
    favourable_decision: Sequence[object] = (),
    score: str | None = None,
    missing: Sequence[str] = (),
    seed: int = 0,
    decimal: str | None = None,
    categories: Sequence[str] = (),
) -> Explained:
    """Say which inputs weighed most in one row's score, and the smallest realistic change that turns it.

    Args:
        frame: The table. Its other rows show what is usual.
        model: The path of a model file or an MLflow folder, a URL, a fitted estimator, a function of a
            DataFrame, or a model from `mitigate` or `load_model`.
        row: The row's position, counting from 1.
        favourable_class: The model's classes that are good for the person. Without it, the second of two is
            scored, and nothing is called favourable.
        model_details: What the model's file does not say, as for `audit`.
        cutoff: A score at or above it is favourable. The default is 0.5.
        sensitive: Protected columns, which no change touches. Those that look like one are left alone too.
        fixed: Other inputs that a person cannot change.
        changeable: Inputs that a person can change, though their names suggest that they are fixed.
        decision: The column of recorded decisions. The model must give the row's again.
        favourable_decision: The recorded decisions in the person's favour, if not written as the model does.
        score: The column of recorded scores, likewise.
        missing: Cells that mean "not known", in any column.
        seed: For the rows that the case is compared with.
        decimal: ``point`` or ``comma``, for a column of text whose numbers can be read both ways.
        categories: Columns whose numbers are codes.

    Returns:
        The explanation. ``to_dict()`` has ``score``, ``contributions``, largest first, and ``changes``.

    Raises:
        ValueError: An argument cannot be used, or the model does not give what was recorded.

    Example:
        >>> import pandas as pd
        >>> from lightgbm import LGBMClassifier
        >>> from experimenter.core import explain
        >>> loans = pd.DataFrame({"income": [10, 20, 30, 40] * 100, "age": [30, 40, 50, 60, 70] * 80})
        >>> model = LGBMClassifier(n_estimators=10, verbose=-1).fit(loans, loans["income"] > 25)
        >>> result = explain(loans, model=model, row=1, favourable_class=[True]).to_dict()
        >>> result["contributions"][0]["input"], result["changes"]
        ('income', [{'input': 'income', 'value': '10', 'to': '30'}])
    """
    named = [[str(name) for name in as_list(given)] for given in (sensitive, fixed, changeable)]
    sensitive, fixed, changeable = named
    recorded = [name for name in (decision, score) if name]
    frame = settled(frame, locals(), [*sensitive, *fixed, *changeable, *recorded])
    values.require_columns(list(frame.columns), [*sensitive, *fixed, *changeable, *recorded])
    if not isinstance(row, Integral) or not 1 <= row <= len(frame):
        raise InputError(_("Choose a row from 1 to {count:,}.").format(count=len(frame)), field="row")
    check_seed(seed)
    if both := [name for name in changeable if name in (*fixed, *sensitive)]:
        raise InputError(
            _("{names} cannot be changeable, and also fixed or sensitive.").format(names=quoted(both))
        )
    with sandbox.session():
        decider, notes = own_models.to_use(
            model._model if isinstance(model, FittedModel) else model,
            frame,
            favourable_class=favourable_class,
            details=model_details,
            cutoff=cutoff,
            missing=as_list(missing),
            withheld=recorded,
        )
        frame, position = values.headed(frame, decider.columns), int(row) - 1
        case = explaining.Case(
            frame,
            position,
            _recorded(frame[decision], position, as_list(favourable_decision), decider.labels)
            if decision
            else None,
            _number(frame[score], position, missing) if score else None,
        )
        said = dict.fromkeys(fixed, True) | dict.fromkeys(changeable, False)
        result = explaining.explain(
            decider, case, case.others, sensitive=sensitive, fixed=said, seed=int(seed)
        )
    if kept := [name for name in changeable if name in result.protected]:
        raise InputError(
            _("{names} seems to record a protected trait, so no change may touch it.").format(
                names=quoted(kept)
            )
        )
    changes: dict[str, object] = {"warnings": [*notes, *result.warnings]}
    if any(note.key == own_models.SECOND_CLASS for note in notes):
        changes["favourable"] = None
    return Explained(result.model_copy(update=changes))


def _number(column: pd.Series, position: int, missing: Sequence[str]) -> float:
    number = float(values.numbers(column, as_list(missing))[position])
    if np.isnan(number):
        raise InputError(
            _("Row {row:,} has nothing in “{column}” to check the model against.").format(
                row=position + 1, column=column.name
            )
        )
    return number


def _recorded(column: pd.Series, position: int, favourable: Sequence[object], labels: Sequence[str]) -> bool:
    decisions = values.coded(column)
    if (own := decisions.labels[decisions.codes[position]]) is None:
        raise InputError(
            _("Row {row:,} has nothing in “{column}” to check the model against.").format(
                row=position + 1, column=column.name
            )
        )
    written, good = set(map(values.same, decisions.known)), set(map(values.same, favourable or labels[1:]))
    if written.isdisjoint(good) and not written <= set(map(values.same, labels)):
        raise InputError(
            _("“{column}” holds {values}. Say which is the favourable decision.").format(
                column=column.name, values=quoted(decisions.known)
            ),
            field="favourable_decision",
        )
    return values.same(own) in good
