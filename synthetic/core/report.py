"""A generated table's assessment as blocks, for the terminal, the notebook and the page."""

from experimenter.core.observations.naming import shown_name
from experimenter.core.reports.phrases import amount, percent
from experimenter.core.stats.results import Index, Undefined
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import listed
from synthetic.core.results import Assessment, Associations, DialLevel, GroupingChange, Measure
from synthetic.core.sentences import dial_amount, dial_name

_MOST_GROUPS, _MOST_COLUMNS = 40, 15


def headline(assessment: Assessment) -> str:
    recipe = assessment.recipe
    return _("Synthetic data. {recipe}, seed {seed}.").format(recipe=recipe.summary, seed=recipe.seed)


def details(assessment: Assessment) -> list[Block]:
    statement = [assessment.privacy.statement] if assessment.privacy else []
    groupings = [_grouping(grouping, assessment.measure) for grouping in assessment.bias.groupings]
    further = [
        *groupings[1:],
        *_closeness(assessment),
        blocks.section(_("Privacy"), _privacy(assessment)),
        blocks.section(_("Identifiers"), _identifiers(assessment)),
    ]
    return [
        *(blocks.warning(str(caution)) for caution in (*statement, *assessment.warnings)),
        blocks.section(_("The bias that you asked for, and what came out"), [_levels(assessment.bias.dials)]),
        *groupings[:1],
        *map(blocks.folded, further),
    ]


def _number(value: float | None) -> str:
    return _("undefined") if value is None else formats.figure(value, ".3f")


def _figure(figure: Index | Undefined | Associations) -> str:
    if isinstance(figure, Index) or figure.reason is None:
        return _number(figure.value)
    return blocks.cell(_("undefined"), str(figure.reason))


def _levels(levels: list[DialLevel]) -> Block:
    rows = []
    for level in levels:
        name = dial_name(level.kind)
        if level.column:
            name = _("{dial} of “{column}”").format(dial=name, column=level.column)
        achieved = _("undefined") if level.achieved is None else dial_amount(level.kind, level.achieved)
        rows.append([name, dial_amount(level.kind, level.requested), achieved])
    return blocks.table([_("Kind"), _("Asked for"), _("Came out")], rows, numbers=[1, 2])


def _grouping(grouping: GroupingChange, measure: Measure) -> Block:
    groups = sorted(grouping.groups, key=lambda group: -group.source.n)
    rows = [
        [
            shown_name({column: group.values[column] for column in grouping.by}),
            *map(
                percent, (group.source.share, group.generated.share, group.source.rate, group.generated.rate)
            ),
        ]
        for group in groups[:_MOST_GROUPS]
    ]
    gaps = _(
        "The largest gap in favourable outcomes is {here} in this table, and {source} in its source. Groups "
        "of under {size} rows are left out of that."
    ).format(
        size=measure.min_group,
        here=amount("demographic_parity", grouping.gap.generated),
        source=amount("demographic_parity", grouping.gap.source),
    )
    if reference := measure.reference_for(grouping.by):
        gaps += " " + _("Gaps are measured from “{group}”.").format(group=shown_name(reference))
    columns = [
        _("Group"),
        _("Share in source"),
        _("Share here"),
        _("Favourable in source"),
        _("Favourable here"),
    ]
    parts = [blocks.text(gaps), blocks.table(columns, rows, numbers=[1, 2, 3, 4])]
    if len(groups) > _MOST_GROUPS:
        parts.append(blocks.note(_("The {count} largest are shown.").format(count=_MOST_GROUPS)))
    return blocks.section(_("By {columns}").format(columns=" × ".join(grouping.by)), parts)


def _closeness(assessment: Assessment) -> list[Block]:
    closeness, parts = assessment.closeness, []
    if not assessment.privacy:
        parts.append(blocks.text(_("The source is a sample of the scenario as declared.")))
    if assessment.recipe.mode != "faithful":
        parts.append(
            blocks.text(_("This table is meant to differ from its source where the recipe says so."))
        )
    told_apart = _("How well a model tells these rows from the source's (an AUC of 0.5 means not at all)")
    measures = [
        (told_apart, _figure(closeness.real_versus_synthetic_auc)),
        (
            _("How well a model that learned from these rows predicts the source's (AUC)"),
            _figure(closeness.train_synthetic_test_real_auc),
        ),
        (
            _("The same, for a model that learned from the source"),
            _figure(closeness.train_real_test_real_auc),
        ),
        (
            _("Average change in how closely two columns go together (Cramér's V)"),
            _figure(closeness.associations),
        ),
    ]
    parts.append(blocks.table([_("Measure"), _("Value")], measures, numbers=[1]))
    meaning = _(
        "At 0 a column is spread just as in the source, and at 1 they have nothing in common. The held-out "
        "rows show how far chance alone takes it."
    )
    distances = blocks.table(
        [_("Column"), _("Generated rows"), _("Held-out rows")],
        [
            (row.column, _number(row.distance), _number(row.held_out))
            for row in closeness.distributions[:_MOST_COLUMNS]
        ],
        numbers=[1, 2],
    )
    pairs = blocks.table(
        [_("Columns"), _("In source"), _("Here")],
        [
            (listed(pair.columns), _number(pair.source), _number(pair.generated))
            for pair in closeness.associations.largest
        ],
        numbers=[1, 2],
    )
    return [
        blocks.section(_("Closeness to the source"), parts),
        blocks.section(_("How far each column is from the source"), [blocks.text(meaning), distances]),
        blocks.section(_("The links between columns that changed most"), [pairs]),
    ]


def _privacy(assessment: Assessment) -> list[Block]:
    if assessment.privacy is None:
        return [blocks.text(_("The rows were drawn from a scenario, and no table was read."))]
    copies, records = assessment.privacy.exact_copies, assessment.privacy.nearest_record
    nearest = (records.generated, records.held_out)
    medians = [_number(side.median if side else None) for side in nearest]
    closest = [_number(side.closest_5_percent if side else None) for side in nearest]
    rows = [
        [_("Equal to a row that was learned from"), percent(copies.generated), percent(copies.held_out)],
        [_("Distance to the nearest such row, median"), *medians],
        [_("The same, for the closest 5%"), *closest],
    ]
    basis = _(
        "This was learned from {learned:,} rows and not from {held:,} others, which show how close people "
        "come by chance."
    )
    return [
        blocks.text(basis.format(learned=assessment.rows.learned_from, held=assessment.rows.held_out)),
        blocks.table([_("Measure"), _("Generated rows"), _("Held-out rows")], rows, numbers=[1, 2]),
    ]


def _identifiers(assessment: Assessment) -> list[Block]:
    rows = [(identifier.column, identifier.why) for identifier in assessment.identifiers]
    if not rows:
        return []
    return [
        blocks.text(_("These hold new labels, and no real one.")),
        blocks.table([_("Column"), _("Why")], rows),
    ]
