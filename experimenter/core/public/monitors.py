from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from experimenter.core.monitoring import periods
from experimenter.core.monitoring.replay import replay
from experimenter.core.monitoring.results import ReplayResult
from experimenter.core.monitoring.tallies import tally_for
from experimenter.core.monitoring.terms import Terms
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.observations.roles import Roles, as_list
from experimenter.core.outputs import Limits, check_limits
from experimenter.core.public.reading import check_min_group, checked, following
from experimenter.core.public.results import Result, plain
from experimenter.core.reports import replays
from experimenter.core.tables import values
from fbd_engine.core.blocks import Block
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted


class Replay(Result[ReplayResult]):
    def to_frame(self) -> pd.DataFrame:
        """One row for each period, with each metric's deciding gap and the alerts that were new."""
        return replays.periods_frame(self._content)

    def _blocks(self) -> list[Block]:
        return replays.replay_blocks(self._content)


def monitor(
    frame: pd.DataFrame,
    *,
    time: str,
    every: str,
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
    weight: str | None = None,
    probability: Mapping[str, Mapping[str, str]] | None = None,
    missing: Sequence[str] = (),
    rename: Mapping[str, Mapping[str, str]] | None = None,
    reference: Mapping[str, str] | None = None,
    limits: Mapping[str, float] | None = None,
    min_group: int = MIN_GROUP,
    inputs: Sequence[str] | None = None,
    baseline: pd.DataFrame | None = None,
    shadow: str | None = None,
    seed: int = 0,
    decimal: str | None = None,
    dates: str | None = None,
    age_on: str | None = None,
    categories: Sequence[str] = (),
    as_written: Sequence[str] = (),
    value: str | None = None,
    actual: str | None = None,
    cluster: str | None = None,
    rank: str | None = None,
    top_k: int | None = None,
    ranking: str | None = None,
) -> Replay:
    """Judge a log of decisions, numbers or places by day, week or month, and raise live monitoring's alerts.

    Evidence adds up from period to period, so that the chance of ever raising a false fairness alert is at
    most 5%, if different cases are independent. For numbers and places that bound is approximate. No alert
    is not a pass: the verdict is a pass only if the whole log meets every limit, and ``doubts`` lists no
    reason why its rows cannot show that.

    Args:
        frame: The log, with a row for each decision, in any order.
        time: The column of when each decision was made, as a date or a time.
        every: The length of a period: ``"day"``, ``"week"`` (from Monday) or ``"month"``, in UTC.
        sensitive: The columns of groups. Their intersections are included.
        outcome: The column of what really happened. Alone, it stands where decisions would.
        favourable: The outcomes that are good for the person. They are never guessed.
        decision: The column of what the system decided.
        favourable_decision: The decisions in the person's favour, if not those in ``favourable``.
        score: The column of the number that the decision rests on.
        cutoff: A score at or above it is favourable.
        lower_is_favourable: A score below the cutoff is favourable.
        bands: By column, the cuts that group its numbers, such as ``{"age": [25, 60]}``.
        given: Columns of legitimate factors, within which groups are also compared.
        count: The column that says how many people each row stands for.
        id: The column that names the case or person, so that repeats add no certainty. The default is a
            column that looks like one.
        where: By column, the values whose rows are kept, such as ``{"office": ["Lyon", "Lille"]}``.
        join: A second table, such as a survey, whose columns are added. A row with no match gets empty cells.
        on: The column by which ``join`` is matched. No value of it may recur in that table.
        selected: In a table of totals, the column of how many got the favourable decision.
        not_selected: The column of how many did not. Totals need two of these and ``count``.
        unknown: With "apart", people of unknown group are counted but not compared. The default is "group".
        weight: The column of sampling weights. Unlike ``count``, it never adds certainty.
        probability: For a ground that no column records, each group's column of probabilities, such as
            ``{"race": {"Black": "p_black"}}``. The rest is the group "other". It never gives a pass.
        missing: Cells that mean "not known", in any column.
        rename: By column, old value to new. Values with the same new name are merged.
        reference: Checked as in an audit. Every pair of groups is monitored, whichever it names.
        limits: By metric, the most that a gap may be, or the least that a ratio may be. With none,
            the plainest gap is reported but not judged.
        min_group: A smaller group can break a limit, but a pass does not speak for it.
        inputs: The columns to check for drift. The default is all others but ids, dates and free text.
        baseline: A table with the same columns, which drift is measured against. The default is the
            log's first periods, until they hold 1,000 rows or a quarter of the log.
        shadow: The column of a candidate's numbers, places, or decisions in the labels of ``decision``.
        seed: Accepted as by the other functions. Nothing here is random.
        decimal: ``point`` or ``comma``, for a column of text whose numbers can be read both ways.
        dates: ``day-first`` or ``month-first``, likewise.
        age_on: The day, or the column of days, on which banded dates of birth are ages. Default: today.
        categories: Columns whose numbers are codes.
        as_written: Columns that are right as they are, though they seem to hold totals or misspellings.
        value: The column of a number to monitor in place of a decision, such as a price.
        actual: The column of the number that ``value`` predicts or should cover. Empty is not known yet.
        cluster: Rows that share this column, such as one speaker's, are not independent.
        rank: The column of each row's place, 1 being first.
        top_k: How many places count as selected.
        ranking: The column that says which list a place is in. Each list is one piece of evidence.

    Raises:
        ValueError: The table or an argument cannot be used. The message names the cause and the fix.

    Example:
        >>> import pandas as pd
        >>> from experimenter.core import monitor
        >>> log = pd.DataFrame(
        ...     {
        ...         "month": ["2026-01"] * 4 + ["2026-02"] * 4,
        ...         "sex": ["F", "F", "M", "M"] * 2,
        ...         "approved": ["yes", "no"] * 4,
        ...         "people": [500, 500, 500, 500, 350, 650, 650, 350],
        ...     }
        ... )
        >>> result = monitor(
        ...     log,
        ...     time="month",
        ...     every="month",
        ...     sensitive=["sex"],
        ...     decision="approved",
        ...     favourable=["yes"],
        ...     count="people",
        ...     limits={"demographic_parity": 0.1},
        ... )
        >>> for period in result.to_dict()["periods"]:
        ...     print(period["start"], period["verdict"], [alert["kind"] for alert in period["alerts"]])
        2026-01-01 pass []
        2026-02-01 fail ['fairness']
    """
    roles = Roles.of(locals())
    settings = locals() | {"age_on": age_on or values.setting(plain(frame), "age_on") or str(time)}
    log = checked(frame, roles, settings, time, shadow)
    tested = None if baseline is None else following(baseline, log, roles, locals(), "baseline").frame
    roles = log.roles
    check_limits(limits or {}, roles.output)
    tally = tally_for(roles.output)
    if for_tests := [metric for metric in limits or {} if metric not in tally.metrics]:
        raise InputError(
            _("{names} needs a test set, so it cannot be monitored. Audit it instead.").format(
                names=quoted(for_tests)
            ),
            field="metric",
        )
    if roles.actual and not (roles.value or roles.rank):
        raise InputError(_("Name the value too, which the actual value is compared with."), field="value")
    if every not in periods.EVERY:
        raise InputError(
            _("“every” must be {choices}.").format(choices=quoted(list(periods.EVERY), joiner="or")),
            field="every",
        )
    check_min_group(min_group)
    if roles.outcome and not (roles.decision or roles.score):
        roles = replace(roles, decision=roles.outcome, favourable_decision=roles.favourable, outcome=None)
    if shadow and not (roles.decision or roles.value or roles.rank):
        raise InputError(
            _("To shadow a candidate, name the live decision's column too. Both must use its labels.")
        )
    watched: Limits = limits or {tally.plainest_metric: None}
    return Replay(
        replay(
            replace(log, roles=roles),
            Terms(list(roles.sensitive), dict(watched), int(min_group)),
            time=str(time),
            every=every,
            inputs=None if inputs is None else [str(name) for name in as_list(inputs)],
            tested=tested,
            shadow=str(shadow) if shadow else None,
        )
    )
