from collections.abc import Mapping, Sequence

import pandas as pd

from experimenter.core.analyses.profiling import ProfileResult, profile_table
from experimenter.core.observations.group_options import checked_names
from experimenter.core.observations.groups import GroupNames, Population
from experimenter.core.observations.naming import named
from experimenter.core.observations.roles import Roles
from experimenter.core.public.reading import checked
from experimenter.core.public.results import Result
from experimenter.core.reports.profiles import profile_blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


class Profile(Result[ProfileResult]):
    def __init__(self, content: ProfileResult, group_names: GroupNames | None = None) -> None:
        super().__init__(content)
        self._group_names = group_names or {}

    def _blocks(self) -> list[Block]:
        return profile_blocks(named(self._content, self._group_names))


def profile(
    frame: pd.DataFrame,
    *,
    sensitive: Sequence[str] = (),
    outcome: str | None = None,
    favourable: Sequence[object] = (),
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
    selected: str | None = None,
    not_selected: str | None = None,
    unknown: str | None = None,
    missing: Sequence[str] = (),
    rename: Mapping[str, Mapping[str, str]] | None = None,
    value: str | None = None,
    population: Population | None = None,
    group_names: GroupNames | None = None,
    seed: int = 0,
    decimal: str | None = None,
    dates: str | None = None,
    age_on: str | None = None,
    categories: Sequence[str] = (),
    as_written: Sequence[str] = (),
) -> Profile:
    """Describe a table before any decision is judged: what it holds, who is in it, and what may mislead.

    It finds types, gaps, duplicates, likely sensitive columns, identifiers, leaks and proxies, and each
    group's share. It takes the same column roles as `audit`, and needs none of them. A column that has a
    role is not examined as a proxy or a leak, unless it is a legitimate factor.

    Args:
        frame: The table, with a row for each person or item.
        sensitive: The columns of groups. The default is those that seem to record a protected ground.
        outcome: The column of what really happened. Without it, no leak can be found.
        favourable: The outcomes that are good for the person. Without them, each outcome is a class.
        decision: The column of what the system decided.
        favourable_decision: Has no effect. It is taken so that one set of roles serves `audit` too.
        score: The column of the number that the decision rests on.
        cutoff: Has no effect, like ``favourable_decision``.
        lower_is_favourable: Has no effect, like ``favourable_decision``.
        bands: By column, the cuts that group its numbers, such as ``{"age": [25, 60]}``.
        given: Columns of legitimate factors.
        count: The column that says how many people each row stands for.
        id: The column that names each case or person. Without it, one that looks like it is checked.
        where: By column, the values whose rows are kept, such as ``{"office": ["Lyon", "Lille"]}``.
        join: A second table, such as a survey, whose columns are added. A row with no match gets empty cells.
        on: The column by which ``join`` is matched. No value of it may recur in that table.
        selected: In a table of totals, the column of how many got the favourable decision.
        not_selected: The column of how many did not. Totals need two of these and ``count``.
        unknown: With "apart", groups such as "Prefer not to say" count as not recorded.
        missing: Cells that mean "not known", in any column.
        rename: By column, old value to new. Values with the same new name are merged.
        value: The column of a number that the system gives, such as a price.
        population: By sensitive column, each group's share of the people that the system is for, such
            as ``{"sex": {"F": 0.51}}``.
        group_names: By sensitive column, what to call its coded groups in sentences and charts, such as
            ``{"SEX": {"2": "Women"}}``. No figure changes, and nor does `to_dict`.
        seed: For the rows that are sampled from a large table, and the model that predicts the groups.
        decimal: ``point`` or ``comma``, for a column of text whose numbers can be read both ways.
        dates: ``day-first`` or ``month-first``, likewise.
        age_on: The day, or the column of days, on which banded dates of birth are ages. Default: today.
        categories: Columns whose numbers are codes.
        as_written: Columns that are right as they are, though they seem to hold totals or misspellings.

    Raises:
        ValueError: The table or an argument cannot be used. The message names the cause and the fix.

    Example:
        >>> import pandas as pd
        >>> from experimenter.core import profile
        >>> job = ["nurse"] * 25 + ["driver"] * 65 + ["nurse"] * 10
        >>> frame = pd.DataFrame({"sex": ["F"] * 30 + ["M"] * 70, "job": job})
        >>> result = profile(frame, population={"sex": {"F": 0.5, "M": 0.5}}).to_dict()
        >>> [(proxy["column"], proxy["attribute"]) for proxy in result["proxies"]]
        [('job', 'sex')]
        >>> [(group["value"], group["standing"]) for group in result["representation"][0]["groups"]]
        [('F', 'under'), ('M', 'over')]
    """
    if seed < 0:
        raise InputError(_("The seed cannot be negative."))
    roles = Roles.of(locals())
    table = checked(frame, roles, locals())
    result = profile_table(table, population=roles.population, seed=seed)
    return Profile(result, checked_names(table.frame, table.roles))
