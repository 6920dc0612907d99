"""The public function. Its keywords are named after the command's flags."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Integral
from os import PathLike
from pathlib import Path

import pandas as pd

from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.observations.roles import Roles, as_list
from experimenter.core.public.reading import checked
from experimenter.core.public.results import Result
from fairbridge.core.dials import DIALS
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message
from synthetic.core import assessing, declared, report, writing
from synthetic.core.generating import Generated, Recipe, generate
from synthetic.core.learning import Learned, people
from synthetic.core.results import Assessment, Measure
from synthetic.core.samples import group_among
from synthetic.core.sources import Source


class Synthesis(Result[Assessment]):
    """A generated table, as ``frame``. Its report is worked out when it is first asked for."""

    # Equal reports do not prove that the rows are equal.
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __init__(
        self, generated: Generated, notes: Sequence[Message] = (), measure: Measure | None = None
    ) -> None:
        self._generated, self._notes, self._measure = generated, notes, measure
        self.frame: pd.DataFrame = generated.sample.frame.copy(deep=False)
        self.frame.attrs = {"synthetic": True}

    @cached_property
    def _content(self) -> Assessment:  # type: ignore[override]
        assessment = assessing.assess(self._generated, self._measure)
        return assessment.model_copy(update={"warnings": [*self._notes, *assessment.warnings]})

    def to_frame(self) -> pd.DataFrame:
        """The generated rows, with the source's columns and labels.

        Example:
            >>> synthesize(scenario="hiring", rows=50).to_frame().attrs
            {'synthetic': True}
        """
        return self.frame

    def export(self, path: str | PathLike[str]) -> None:
        """Write the rows to a file. Cells stay as they are, and in a workbook none is a formula.

        Args:
            path: It ends in ``.csv``, ``.tsv``, ``.xlsx``, ``.parquet`` or ``.jsonl``, and is overwritten.

        Raises:
            ValueError: The file cannot be written, or its format cannot hold these rows.

        Example:
            >>> from tempfile import TemporaryDirectory
            >>> with TemporaryDirectory() as folder:
            ...     synthesize(scenario="hiring", rows=50).export(f"{folder}/hiring.csv")
            ...     len(pd.read_csv(f"{folder}/hiring.csv"))
            50
        """
        data = writing.as_bytes(self.frame, Path(path).suffix.lower().removeprefix("."))
        try:
            Path(path).write_bytes(data)
        except OSError as error:
            raise InputError(
                _("Cannot write {path}: {cause}.").format(path=path, cause=error.strerror)
            ) from error

    def _blocks(self) -> list[Block]:
        return [blocks.text(report.headline(self._content)), *report.details(self._content)]


def synthesize(
    frame: pd.DataFrame | None = None,
    *,
    scenario: str | PathLike[str] | None = None,
    mode: str = "faithful",
    rows: int | None = None,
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
    missing: Sequence[str] = (),
    rename: Mapping[str, Mapping[str, str]] | None = None,
    identifiers: Sequence[str] = (),
    inputs: Sequence[str] = (),
    equal_groups: bool = False,
    neutralise_proxies: bool = False,
    rate: float | None = None,
    only: object = None,
    against: object = None,
    gap: float | None = None,
    under_representation: float | None = None,
    covariate_shift: float | None = None,
    proxy_strength: float | None = None,
    label_bias: float | None = None,
    selective_labels: float | None = None,
    measurement_noise: float | None = None,
    missing_values: float | None = None,
    reference: Mapping[str, object] | None = None,
    min_group: int = MIN_GROUP,
    seed: int = 0,
    decimal: str | None = None,
    dates: str | None = None,
    age_on: str | None = None,
    categories: Sequence[str] = (),
    as_written: Sequence[str] = (),
) -> Synthesis:
    """Generate a table like ``frame``, or from a declared ``scenario``. The result is not anonymous.

    Args:
        frame: The table to learn from, with a row for each person.
        scenario: In its place, ``hiring``, ``credit``, ``triage``, ``education`` or a YAML file's path.
            A scenario declares its own columns, so it takes none of the roles below.
        mode: ``faithful`` keeps the source's rates. ``bias-free`` gives every group one favourable rate.
            ``polarised`` starts bias-free, and then plants each dial that is set ``against`` a group.
        rows: How many to generate. The default is the source's people, or 10,000 for a scenario.
        sensitive: The columns of groups.
        outcome: The column of what really happened. Without it, ``decision`` stands in.
        favourable: The outcomes that are good for the person. They are never guessed.
        decision: The column of what a system decided.
        favourable_decision: The decisions in the person's favour, if not those in ``favourable``.
        score: The column of the number that the decision rests on.
        cutoff: A score at or above it is favourable.
        lower_is_favourable: A score below the cutoff is favourable.
        bands: By column, the cuts that group its numbers, such as ``{"age": [25, 60]}``.
        given: Columns of legitimate factors.
        count: The column that says how many people each row stands for. It is 1 in the result.
        id: The column that names the case. One row of each case is learned from, and the ids are new.
        missing: Cells that mean "not known", in any column.
        rename: By column, old value to new. Values with the same new name form one group.
        where: By column, the values whose rows are kept, such as ``{"office": ["Lyon", "Lille"]}``.
        join: A second table, such as a survey, whose columns are added. A row with no match gets empty cells.
        on: The column by which ``join`` is matched. No value of it may recur in that table.
        identifiers: Columns that must never be copied, beside those that are recognised.
        inputs: The columns that dials change. The default is every one that a model might learn from.
        equal_groups: Give every combination of groups as many rows. Not for a faithful table.
        neutralise_proxies: Let no column predict the groups beyond what the outcome does. Not if faithful.
        rate: The overall favourable rate, if not the source's. Not for a faithful table.
        only: The one group that a faithful table is to hold, written like ``against``.
        against: The group that the bias is against: ``"Female"``, ``"sex=Female"``, or for an
            intersection ``{"sex": "Female", "race": "Black"}``.
        gap: The group's favourable rate lies this far below the rest's. Write 20 points as 0.2.
        under_representation: The group's share of the rows is cut by this fraction.
        covariate_shift: The group's cases are weaker by this many standard deviations.
        proxy_strength: One input gives the group away, with this value of Cramér's V.
        label_bias: This share of the group's favourable outcomes is recorded as unfavourable.
        selective_labels: This share of the group has no known outcome, weakest cases first.
        measurement_noise: This share of the group's input values is swapped for another member's.
        missing_values: This share of the group's input values is empty.
        reference: By column, the group from which the report measures gaps. It changes no row.
        min_group: The report's gaps leave out groups below this size. It changes no row.
        seed: The same arguments and seed give the same rows.
        decimal: ``point`` or ``comma``, for a column of text whose numbers can be read both ways.
        dates: ``day-first`` or ``month-first``, likewise.
        age_on: The day, or the column of days, on which banded dates of birth are ages. Default: today.
        categories: Columns whose numbers are codes.
        as_written: Columns that are right as they are, though they seem to hold totals or misspellings.

    Returns:
        The rows as ``frame``. ``to_dict()`` reports their bias, closeness to the source and privacy.

    Raises:
        ValueError: The table or an argument cannot be used. A level that is out of reach is refused with
            the possible range.

    Example:
        >>> from synthetic.core import synthesize
        >>> result = synthesize(scenario="hiring", mode="polarised", against="Female", gap=0.2, rows=2000)
        >>> rows = result.frame
        >>> suitable = (rows["panel_verdict"] == "suitable").groupby(rows["sex"]).mean()
        >>> print(f"{suitable['Male'] - suitable['Female']:.2f}")
        0.20
    """
    arguments = dict(locals(), outcome_gap=gap)
    roles = Roles.of(arguments | {"reference": {}})
    if not isinstance(min_group, Integral) or min_group < 1:
        raise InputError(_("The smallest group must be a whole number, from 1."), field="min_group")
    if (frame is None) == (scenario is None):
        raise InputError(_("Give either a table to learn from or a scenario."))
    recipe = Recipe(
        mode=mode,
        rows=1 if rows is None else rows,
        seed=seed,
        against=against,
        levels={kind: level for kind in DIALS if (level := arguments[kind]) is not None},
        equal_groups=bool(equal_groups),
        neutralise_proxies=bool(neutralise_proxies),
        rate=rate,
        inputs=[str(name) for name in as_list(inputs)],
        only=only,
    )
    source: Source
    notes: list[Message] = []
    if scenario is not None:
        if (
            roles.columns
            or roles.favourable
            or roles.bands
            or roles.rename
            or identifiers
            or on
            or join is not None
        ):
            raise InputError(_("A scenario declares its own columns, so give no roles for them."))
        source, size = declared.Declared(declared.load(scenario)), 10_000
    else:
        if roles.decision and not roles.outcome:
            # Past decisions are then the only outcome that there is.
            wanted = roles.favourable_decision or roles.favourable
            roles = replace(roles, outcome=roles.decision, favourable=wanted, decision=None)
            # The decision was given, so a score beside it needs no cutoff, and none is applied.
            roles = replace(roles, cutoff=roles.cutoff or 0) if roles.score else roles
        table = checked(frame, roles, arguments)
        roles, notes = table.roles, table.notes
        whole = people(table.frame, roles)
        size = len(whole) if whole.cases.weight is None else int(whole.cases.weight.sum())
        source = Learned(whole, roles, seed=seed, identifiers=[str(name) for name in as_list(identifiers)])
    groups = {name: list(filter(None, sizes)) for name, sizes in source.sample.cases.sizes().items()}
    measure = Measure(min_group=int(min_group), reference=group_among(groups, reference) if reference else {})
    recipe = replace(recipe, rows=int(size if rows is None else rows), seed=int(seed))
    return Synthesis(generate(source, recipe), notes, measure)
