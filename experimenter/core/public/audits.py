from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from experimenter.core.analyses import audits
from experimenter.core.observations.group_options import checked_names
from experimenter.core.observations.groups import MIN_GROUP, GroupNames, Population
from experimenter.core.observations.roles import Roles, as_list
from experimenter.core.public.reading import checked
from experimenter.core.public.results import Result
from experimenter.core.reports import exports
from experimenter.core.reports.audits import Setting, report_of
from experimenter.core.reports.handout import Handout
from experimenter.core.reports.words import Words
from experimenter.core.stats.results import AuditResult
from experimenter.core.tables import marks
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.metrics import METRICS


class Audit(Result[AuditResult]):
    def __init__(
        self,
        content: AuditResult,
        setting: Setting | None = None,
        *,
        generated: bool = False,
        further: Sequence[Block] = (),
    ) -> None:
        super().__init__(content)
        self._further = further
        self._setting, self._generated, self._made = setting or Setting(), generated, datetime.now(UTC)

    def to_frame(self) -> pd.DataFrame:
        """One row for each group, with every rate and its interval."""
        return exports.groups_table(self._content)

    def export(self, path: str | PathLike[str]) -> None:
        """Write the tables to ``path``, a ``.csv`` or ``.xlsx`` file, in which no cell is a formula."""
        write_tables(self, Path(path), handout_of(self))

    def report(self, path: str | PathLike[str]) -> None:
        """Write a report of two pages to ``path``, a ``.pdf`` file."""
        write_report(Path(path), handout_of(self))

    def _blocks(self) -> list[Block]:
        # Metrics go by their keys here, since a limit is set by its key.
        report = report_of(self._content, replace(self._setting, labels={key: key for key in METRICS}))
        verdict = self._content.verdict or _("none, as no limit was set")
        return [
            *report.blocks(),
            *self._further,
            blocks.text(_("Verdict: {verdict}").format(verdict=verdict)),
        ]


def handout_of(result: Audit, subject: str = "", facts: Sequence[tuple[str, str]] = ()) -> Handout:
    report = report_of(result._content, result._setting)
    if model := getattr(result._content, "model", None):
        facts = [*facts, (_("Model"), model.kind), (_("SHA-256 of the model"), model.digest)]
    handout = Handout(report, subject or _("A table of cases"), result._made, facts)
    return handout.of_generated_rows() if result._generated else handout


def write_tables(result: Audit, path: Path, handout: Handout) -> None:
    kind = path.suffix.lower().removeprefix(".")
    _write(path, exports.export(result._content, kind, handout, generated=result._generated))


def require_pdf(path: Path) -> None:
    if path.suffix.lower() != ".pdf":
        raise InputError(_("A report's name must end in .pdf."))


def write_report(path: Path, handout: Handout) -> None:
    require_pdf(path)
    _write(path, handout.pdf())


def _write(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise InputError(
            _("Cannot write {path}: {cause}.").format(path=path, cause=error.strerror)
        ) from error


def audit(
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
    weight: str | None = None,
    probability: Mapping[str, Mapping[str, str]] | None = None,
    missing: Sequence[str] = (),
    rename: Mapping[str, Mapping[str, str]] | None = None,
    reference: Mapping[str, str] | None = None,
    value: str | None = None,
    actual: str | None = None,
    cluster: str | None = None,
    versus: str | None = None,
    pair: str | None = None,
    template: str | None = None,
    population: Population | None = None,
    rank: str | None = None,
    top_k: int | None = None,
    ranking: str | None = None,
    group_names: GroupNames | None = None,
    words: Mapping[str, str] | None = None,
    model: object = None,
    favourable_class: Sequence[object] = (),
    model_details: Mapping[str, Any] | None = None,
    limits: Mapping[str, float] | None = None,
    min_group: int = MIN_GROUP,
    search: bool = False,
    inputs: Sequence[str] | None = None,
    seed: int = 0,
    decimal: str | None = None,
    dates: str | None = None,
    age_on: str | None = None,
    categories: Sequence[str] = (),
    as_written: Sequence[str] = (),
) -> Audit:
    """Compare groups, alone and in every combination, and judge each metric in ``limits``.

    It compares one thing at a time: decisions (from ``decision``, or from ``score`` and ``cutoff``), the
    outcomes themselves if there are no decisions, a ``value`` for each row, or a ``rank``.

    Args:
        frame: The table, with a row for each person or item.
        sensitive: The columns of groups. Their intersections are included.
        outcome: The column of what really happened.
        favourable: The outcomes that are good for the person. They are never guessed.
        decision: The column of what the system decided.
        favourable_decision: The decisions in the person's favour, if not those in ``favourable``.
        score: The column of the number that the decision rests on.
        cutoff: A score at or above it is favourable.
        lower_is_favourable: A score below the cutoff, or a lower value, is favourable.
        bands: By column, the cuts that group its numbers, such as ``{"age": [25, 60]}``.
        given: Columns of legitimate factors, within which groups are also compared.
        count: The column that says how many people each row stands for.
        id: The column that names each case or person. Without it, one that looks like it is checked.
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
        reference: By sensitive column, the group to compare the others with.
        value: The column of a number to compare, such as a price or an error.
        actual: The column of the number that ``value`` predicts or should cover, such as the cost of claims.
        cluster: Rows that share this column, such as one speaker's, are not independent.
        versus: The column of the same value from another system or version.
        pair: Rows that share this column differ only in their group. An empty decision is then a refusal.
        template: The column that names each row's prompt template.
        population: By sensitive column, each group's share of the system's users.
        rank: The column of each row's place, 1 being first.
        top_k: How many places count as selected.
        ranking: The column that says which list a place is in, if there are several.
        group_names: By sensitive column, what to call its coded groups in sentences and charts, such as
            ``{"SEX": {"2": "Women"}}``. No figure changes, and nor does `to_dict`.
        words: What ``good_outcome``, ``bad_outcome``, ``good_decision`` and ``bad_decision`` mean, such as
            ``{"good_outcome": "repaid", "good_decision": "approved"}``. They too change only the sentences.
        model: Your own model, which scores the rows: the path of a file or an MLflow folder, a URL, a fitted
            estimator, or a function of a DataFrame. ``cutoff`` is then 0.5 by default, and the model must
            give again any scores in ``score``.
        favourable_class: The model's classes that are favourable, if not those in ``favourable``.
        model_details: What its file does not say, such as ``{"levels": {"job": ["clerk", "nurse"]}}``.
        limits: By metric, the most that a gap may be, or the least that a ratio may be.
        min_group: A smaller group can fail a limit, but a pass does not speak for it.
        search: Also look for badly treated subgroups, and measure individual consistency.
        inputs: The columns to search. The default is every other column that raises no doubt.
        seed: For the search's random split of the rows.
        decimal: ``point`` or ``comma``, for a column of text whose numbers can be read both ways.
        dates: ``day-first`` or ``month-first``, likewise.
        age_on: The day, or the column of days, on which banded dates of birth are ages. Default: today.
        categories: Columns whose numbers are codes.
        as_written: Columns that are right as they are, though they seem to hold totals or misspellings.

    Raises:
        ValueError: The table or an argument cannot be used. The message names the cause and the fix.

    Example:
        >>> import pandas as pd
        >>> from experimenter.core import audit
        >>> approved = ["yes"] * 150 + ["no"] * 250 + ["yes"] * 250 + ["no"] * 150
        >>> frame = pd.DataFrame({"sex": ["F"] * 400 + ["M"] * 400, "approved": approved})
        >>> result = audit(
        ...     frame,
        ...     sensitive=["sex"],
        ...     decision="approved",
        ...     favourable=["yes"],
        ...     limits={"demographic_parity": 0.1},
        ... )
        >>> check = result.to_dict()["groupings"][0]["checks"][0]
        >>> check["value"], check["verdict"]
        (0.25, 'fail')
    """
    roles = Roles.of(locals()).for_limits(limits or {})
    if not isinstance(min_group, Integral) or min_group < 1 or seed < 0:
        raise InputError(
            _("The smallest group must be a whole number of at least 1, and the seed not negative.")
        )
    searched = [] if inputs is None else [str(name) for name in as_list(inputs)]
    table, worded = checked(frame, roles, locals()), Words.of(words)
    setting = Setting(words=worded, group_names=checked_names(table.frame, table.roles))
    how: dict[str, Any] = {"min_group": int(min_group), "search": search, "inputs": searched, "seed": seed}
    generated = marks.has_mark(table.frame)
    if model is None:
        if as_list(favourable_class) or model_details:
            raise InputError(_("A favourable class and a model's details need a model. Give one as well."))
        return Audit(audits.audit_table(table, limits or {}, **how), setting, generated=generated)
    # Models are slow to import, and most audits have none.
    from experimenter.core.public import own_models

    result = own_models.audited(model, table, favourable_class, model_details, limits or {}, how)
    return Audit(result, setting, generated=generated, further=own_models.sections(result, worded))
