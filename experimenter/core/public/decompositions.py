from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from experimenter.core.analyses.causes.judging import METRIC
from experimenter.core.analyses.causes.results import Decomposition, Factor, SplitSettings
from experimenter.core.analyses.causes.splitting import split_rows
from experimenter.core.analyses.model_audits import with_answers
from experimenter.core.models import sandbox
from experimenter.core.models.fitted import Model
from experimenter.core.observations.group_options import checked_names
from experimenter.core.observations.groups import MIN_GROUP, GroupNames
from experimenter.core.observations.roles import Roles, as_list
from experimenter.core.observations.shaping import Shaped
from experimenter.core.public import own_models
from experimenter.core.public.reading import checked
from experimenter.core.public.results import Result
from experimenter.core.reports.causes import SplitTheGap
from experimenter.core.training.studies import people
from fbd_engine.core.blocks import Block
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted


class Decomposed(Result[Decomposition]):
    def __init__(self, content: Decomposition, group_names: GroupNames) -> None:
        super().__init__(content)
        self._group_names = group_names

    def _blocks(self) -> list[Block]:
        return SplitTheGap().present(self._content, self._group_names)


def decompose(
    frame: pd.DataFrame,
    *,
    sensitive: Sequence[str],
    reference: Mapping[str, str] | None = None,
    background: Sequence[str] = (),
    through: Sequence[str] = (),
    justified: Sequence[str] = (),
    limits: Mapping[str, float] | None = None,
    outcome: str | None = None,
    favourable: Sequence[object] = (),
    decision: str | None = None,
    favourable_decision: Sequence[object] = (),
    score: str | None = None,
    cutoff: float | None = None,
    lower_is_favourable: bool = False,
    model: object = None,
    favourable_class: Sequence[object] = (),
    model_details: Mapping[str, Any] | None = None,
    bands: Mapping[str, Sequence[float]] | None = None,
    given: Sequence[str] = (),
    count: str | None = None,
    id: str | None = None,
    where: Mapping[str, Sequence[object]] | None = None,
    join: pd.DataFrame | None = None,
    on: str | None = None,
    selected: str | None = None,
    not_selected: str | None = None,
    unknown: str | None = None,
    missing: Sequence[str] = (),
    rename: Mapping[str, Mapping[str, str]] | None = None,
    group_names: GroupNames | None = None,
    min_group: int = MIN_GROUP,
    seed: int = 0,
    decimal: str | None = None,
    dates: str | None = None,
    age_on: str | None = None,
    categories: Sequence[str] = (),
    as_written: Sequence[str] = (),
) -> Decomposed:
    """Split each group's gap from the reference into direct, indirect and background parts.

    The gap is the group's favourable rate less the reference's, in the decisions or else in the outcomes.
    With both, the outcomes are split beside the decisions. Every figure rests on the diagram that
    ``background``, ``through`` and ``justified`` describe, which the data cannot confirm.

    Args:
        frame: The table, with a row for each person.
        sensitive: The columns of groups. Intersections are included.
        reference: By sensitive column, the group to compare with. The default is the best-off large group.
        background: Inputs that were settled regardless of a person's group.
        through: Inputs that the group might affect, which are called paths.
        justified: Inputs that it is justified to rely on. One that is not background is a path.
        limits: ``{"unjustified_gap": 0.05}`` limits the direct and the unjustified part together.
        outcome: The column of what really happened.
        favourable: The outcomes that are good for the person.
        decision: The column of what the system decided.
        favourable_decision: The decisions in the person's favour. The default is ``favourable``.
        score: The column of the number that the decision rests on.
        cutoff: A score at or above it is favourable. For a model, the default is 0.5.
        lower_is_favourable: A score below the cutoff is favourable instead.
        model: A model file, an MLflow folder, a URL, a fitted estimator or a function of a DataFrame. It
            decides the rows, and is asked what it would decide if a person's group and paths were different.
        favourable_class: The model's classes that are good for the person. The default is ``favourable``.
        model_details: What its file does not say, as for `audit`.
        bands: By column, the cuts that group its numbers, such as ``{"age": [25, 60]}``.
        given: Legitimate factors, which count as ``justified``.
        count: The column that says how many people each row stands for.
        id: The column that names each case or person. Of a case that recurs, one row is drawn.
        where: By column, the values whose rows are kept, such as ``{"office": ["Lyon", "Lille"]}``.
        join: A second table, such as a survey, whose columns are added. A row with no match gets empty cells.
        on: The column by which ``join`` is matched. No value of it may recur in that table.
        selected: In a table of totals, the column of how many got the favourable decision.
        not_selected: The column of how many did not. Totals need two of these and ``count``.
        unknown: With "apart", people with no recorded group are not compared.
        missing: Cells that mean "not known", in any column.
        rename: By column, old value to new. Values with the same new name are merged.
        group_names: By sensitive column, what to call its coded groups in sentences and charts.
        min_group: The gap of a smaller group is not split.
        seed: For the folds in which the rows are fitted.
        decimal: ``point`` or ``comma``, for a column of text whose numbers can be read both ways.
        dates: ``day-first`` or ``month-first``, likewise.
        age_on: The day, or the column of days, on which banded dates of birth are ages. Default: today.
        categories: Columns whose numbers are codes.
        as_written: Columns that are right as they are, though they seem to hold totals or misspellings.

    Raises:
        ValueError: The table or an argument cannot be used. The message names the cause and the fix.

    Example:
        >>> import pandas as pd
        >>> from experimenter.core import decompose
        >>> rows = [("F", "part", "no", 600), ("F", "full", "yes", 400)]
        >>> rows += [("M", "part", "no", 200), ("M", "full", "yes", 800)]
        >>> frame = pd.DataFrame(rows, columns=["sex", "hours", "hired", "people"])
        >>> result = decompose(frame, sensitive="sex", reference={"sex": "M"}, through="hours",
        ...                    decision="hired", favourable="yes", count="people")
        >>> (effect,) = result.to_dict()["effects"]
        >>> [abs(round(effect[part]["value"], 2)) for part in ("total", "direct", "indirect")]
        [0.4, 0.0, 0.4]
    """
    arguments = dict(locals())
    if seed < 0:
        raise InputError(_("The seed cannot be negative."))
    if min_group < 1:
        raise InputError(_("The smallest group must be at least 1."), field="min_group")
    roles = Roles.of(arguments)
    factors = _factors(
        roles, *([str(name) for name in as_list(each)] for each in (background, through, justified))
    )
    settings = SplitSettings(factors=factors, limit=_limit(limits or {}))
    table = checked(frame, replace(roles, given=()), arguments, *(factor.column for factor in factors))
    notes, fitted = table.notes, None
    with sandbox.session():
        if model is not None:
            fitted = own_models.ready(model, table, favourable_class, model_details)
            notes = [*notes, *fitted.cautions(table.frame)]
            table = _decided_by(fitted, table)
        elif as_list(favourable_class) or model_details:
            raise InputError(_("A favourable class and a model's details need a model. Give one as well."))
        rows = people(table.frame, table.roles)
        result = split_rows(
            rows, table.roles, settings, lambda *_: None, fitted, seed=seed, min_group=min_group
        )
    result = result.model_copy(update={"warnings": [*notes, *result.warnings]})
    return Decomposed(result, checked_names(table.frame, table.roles))


def _decided_by(model: Model, table: Shaped) -> Shaped:
    if model.output != "decision":
        raise InputError(
            _("The model gives a number, and only a gap in decisions can be split."), field="model"
        )
    frame, roles = with_answers(table.frame, table.roles, model)
    return replace(table, frame=frame, roles=roles)


def _factors(roles: Roles, background: list[str], through: list[str], justified: list[str]) -> list[Factor]:
    if both := [name for name in background if name in through]:
        raise InputError(
            _("{names} cannot be both background and a path. Name it once.").format(names=quoted(both))
        )
    justified = [*justified, *roles.given]
    columns = list(dict.fromkeys([*background, *through, *justified]))
    if len(roles.sensitive) == 1 and roles.sensitive[0] in columns:
        raise InputError(
            _("“{column}” is the group itself, so it is neither background nor a path.").format(
                column=roles.sensitive[0]
            )
        )
    return [
        Factor(
            column=name,
            background_to=list(roles.sensitive) if name in background else [],
            justified=name in justified,
        )
        for name in columns
    ]


def _limit(limits: Mapping[str, float]) -> float | None:
    if others := [name for name in limits if name != METRIC]:
        raise InputError(
            _("A split gap can be limited only by “{metric}”. An audit judges {names}.").format(
                metric=METRIC, names=quoted(others)
            ),
            field="limits",
        )
    limit = limits.get(METRIC)
    if limit is not None and not (isinstance(limit, int | float) and 0 <= limit <= 1):
        raise InputError(
            _("The limit for {metric} must lie between 0 and 1. Write 5 points as 0.05.").format(
                metric=METRIC
            ),
            field="limits",
        )
    return limit
