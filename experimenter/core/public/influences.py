from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from experimenter.core.analyses.influence import Ranking
from experimenter.core.analyses.influence_results import Influence
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.observations.group_options import checked_names
from experimenter.core.observations.groups import MIN_GROUP, GroupNames
from experimenter.core.observations.roles import Roles, as_list
from experimenter.core.public.reading import check_min_group, check_seed, checked
from experimenter.core.public.results import Result
from experimenter.core.reports.influence import FindTheRows
from experimenter.core.tables import values
from experimenter.core.training import choosing
from experimenter.core.training.catalogue import learners_for
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import Study
from fbd_engine.core.blocks import Block
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import message
from fbd_engine.core.text import quoted


class Influenced(Result[Influence]):
    def __init__(self, content: Influence, rows: pd.DataFrame, group_names: GroupNames) -> None:
        super().__init__(content)
        self._rows, self._group_names = rows, group_names

    def rows(self) -> pd.DataFrame:
        """The ranking, most harmful first. `influence` has an example.

        Returns:
            A table in which ``row`` is a row's position, counted from 1. ``harm`` is what the worst-served
            groups would gain without it, in log-odds of their true outcome. Below zero, the row helps them.
        """
        return self._rows.copy()

    def _blocks(self) -> list[Block]:
        return FindTheRows().present(self._content, self._group_names)


def influence(
    frame: pd.DataFrame,
    *,
    sensitive: Sequence[str],
    outcome: str,
    favourable: Sequence[object],
    learner: str | None = None,
    inputs: Sequence[str] = (),
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    decision: str | None = None,
    favourable_decision: Sequence[object] = (),
    score: str | None = None,
    cutoff: float | None = None,
    lower_is_favourable: bool = False,
    bands: Mapping[str, Sequence[float]] | None = None,
    given: Sequence[str] = (),
    count: str | None = None,
    id: str | None = None,
    where: Mapping[str, Sequence[object]] | None = None,
    join: pd.DataFrame | None = None,
    on: str | None = None,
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
) -> Influenced:
    """Rank a training table's rows by how much they harm the group that a model of it serves worst.

    Every row with an outcome is ranked, so keep test rows in another table. Some rows always come top. That
    a model improves without them does not prove that their labels are wrong.

    Args:
        frame: The table that a model learns from, with a row for each person.
        sensitive: The columns of groups. Their intersections are included.
        outcome: The column of what really happened, which the model learns.
        favourable: The outcomes that are good for the person. They are never guessed.
        learner: "logistic", which is the default, or "boosting" or "forest", for which it stands in.
        inputs: The columns to learn from. The default is every other column that raises no doubt.
        include: Columns to learn from despite a doubt, such as a sensitive one.
        exclude: Columns not to learn from.
        decision: The column of an earlier system's decisions. It is then no input.
        favourable_decision: Its decisions in the person's favour, if not those in ``favourable``.
        score: The column of an earlier system's scores. It is then no input.
        cutoff: A score at or above it is favourable.
        lower_is_favourable: A score below the cutoff is favourable.
        bands: By column, the cuts that group its numbers, such as ``{"age": [25, 60]}``.
        given: Columns of legitimate factors. They do not change the ranking.
        count: The column that says how many people each row stands for. A row's harm is that of one of them.
        id: The column that names each case or person. It is never an input.
        where: By column, the values whose rows are kept, such as ``{"office": ["Lyon", "Lille"]}``.
        join: A second table, such as a survey, whose columns are added. A row with no match gets empty cells.
        on: The column by which ``join`` is matched. No value of it may recur in that table.
        unknown: With "apart", people of unknown group are never the worst-served group.
        missing: Cells that mean "not known", in any column.
        rename: By column, old value to new. Values with the same new name are merged.
        group_names: By sensitive column, what to call its coded groups in sentences.
        min_group: A group with fewer validation rows of an outcome is not considered for that outcome.
        seed: For the learner, and for the fifth of the rows that shows whom it serves worst.
        decimal: ``point`` or ``comma``, for a column of text whose numbers can be read both ways.
        dates: ``day-first`` or ``month-first``, likewise.
        age_on: The day, or the column of days, on which banded dates of birth are ages. Default: today.
        categories: Columns whose numbers are codes.
        as_written: Columns that are right as they are, though they seem to hold totals or misspellings.

    Returns:
        The result. ``rows()`` gives the ranking, and ``to_dict()`` what the top rows have in common.

    Raises:
        ValueError: The table or an argument cannot be used. The message names the cause and the fix.

    Example:
        >>> import numpy as np
        >>> import pandas as pd
        >>> from experimenter.core import influence
        >>> random = np.random.default_rng(0)
        >>> sex, skill = np.tile(["F", "M"], 2000), random.normal(size=4000)
        >>> hired = np.where(4 * skill + random.logistic(size=4000) > 2, "yes", "no")
        >>> hired[:2000][sex[:2000] == "F"] = "no"
        >>> frame = pd.DataFrame({"sex": sex, "skill": skill, "job": sex == "F", "hired": hired})
        >>> result = influence(frame, sensitive=["sex"], outcome="hired", favourable=["yes"])
        >>> top = frame.iloc[result.rows()["row"].head(50) - 1]
        >>> set(top["sex"]), set(top["hired"])
        ({'F'}, {'no'})
    """
    arguments = dict(locals())
    roles = Roles.of(arguments)
    if learner not in (None, *(learners := list(learners_for("decision")))):
        raise InputError(
            _("The learner must be {choices}.").format(choices=quoted(learners, joiner="or")), field="learner"
        )
    check_min_group(min_group)
    check_seed(seed)
    named, added, dropped = ([str(name) for name in as_list(each)] for each in (inputs, include, exclude))
    table = checked(frame, roles, arguments)
    experiment = Experiment(
        table.roles,
        named,
        {},
        "equalized_odds",
        learner or "logistic",
        seed=int(seed),
        min_group=int(min_group),
    )
    experiment, warnings = choosing.with_inputs(table.frame, experiment, added, dropped, 0)
    study = Study(values.numbered(table.frame), experiment, 0)
    is_known = study.real.cases.outcome != UNKNOWN
    ranking = Ranking(study, np.flatnonzero(is_known), study.inputs)
    result = ranking.described(study.task.baseline)
    if not is_known.all():
        warnings.append(message("training.unranked_rows", count=np.sum(~is_known)))
    result = result.model_copy(update={"warnings": [*table.notes, *warnings, *result.warnings]})
    return Influenced(result, ranking.table(result), checked_names(table.frame, table.roles))
