"""A waterfall, and a comparison of two, as blocks."""

from collections.abc import Sequence

from experimenter.core.analyses.curation.results import GroupAtStage, StageResult, Waterfall
from experimenter.core.analyses.curation.waterfall import difference
from experimenter.core.reports import phrases
from experimenter.core.reports.curation_charts import ShareRow, SharesChart, StageRow, WaterfallChart
from experimenter.core.reports.raters import too_small
from experimenter.core.stats.results import Undefined
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block, cell
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.text import labelled, quoted

NO_CAUSE = gettext_noop(
    "This describes these steps in this order, and does not prove a cause. In another order, the same steps "
    "could share out the gap differently."
)
_MOST_COLUMNS = 6


def _points(value: float | None, sign: str = "") -> str:
    return "–" if value is None else formats.figure(value * 100, f"{sign}.1f")


def findings(stages: Sequence[StageResult]) -> list[str]:
    sentences = []
    for stage in stages:
        if widened := stage.widened:
            sentence = _(
                "“{stage}” widened the gap between “{towards}” and “{against}” by {value} points "
                "(95% interval {low} to {high}), against “{against}”."
            )
            figures = {name: _points(getattr(widened, name)) for name in ("value", "low", "high")}
            sentences.append(sentence.format(stage=stage.name, **vars(widened) | figures))
        for thinned in stage.thinned:
            if thinned.group not in stage.removed:
                sentence = _("“{stage}” cut the share of “{group}” from {before:.1%} to {after:.1%}.")
                sentences.append(sentence.format(stage=stage.name, **vars(thinned)))
        if stage.removed:
            sentence = _("“{stage}” removed every row of {groups}.")
            sentences.append(sentence.format(stage=stage.name, groups=quoted(stage.removed)))
    return sentences


def section(waterfall: Waterfall) -> Block:
    stages, column = waterfall.stages, waterfall.column
    largest = {
        group.name: max(stage.groups[position].share for stage in stages)
        for position, group in enumerate(stages[0].groups)
    }
    names = sorted(sorted(largest, key=lambda name: -largest[name])[:_MOST_COLUMNS])
    title, caption = (
        _("Each group's share of the rows"),
        _("Shares and gaps by {column}").format(column=column),
    )
    if len(names) < len(largest):
        cut = _("{title} (the {count} largest groups)")
        title, caption = (cut.format(title=words, count=len(names)) for words in (title, caption))
    rows, shares = [], []
    for stage in stages:
        groups = [group for group in stage.groups if group.name in names]
        cells = [_group_cell(group, stage) for group in groups]
        rows.append([str(stage.name), formats.figure(stage.people, ","), *cells, *_gap_cells(stage)])
        shares.append(ShareRow(name=str(stage.name), shares=[group.share for group in groups]))

    details = [_course(waterfall), *findings(stages), *too_small(waterfall.not_judged)]
    parts = [blocks.verdict(None, _added_most(waterfall), details)]
    if any(stage.gap.value is not None for stage in stages):
        parts.append(
            _chart(waterfall, _("The gap by {column} at each stage, in points").format(column=column))
        )
    meaning = _(
        "The gap is the highest group's share of favourable labels or decisions less the lowest's, "
        "in points, with its 95% interval."
    )
    notes = [_(NO_CAUSE)]
    if len(waterfall.data_stages) > 1 and stages[-1].kind == "decisions":
        notes.append(_("The run was tested on curated rows, so its figures need not hold for the raw data."))
    figures = [
        blocks.chart(SharesChart(shape="shares", title=title, groups=names, rows=shares), "labels"),
        _table(caption, names, rows),
        blocks.note(meaning),
    ]
    parts += [blocks.note(" ".join(notes)), blocks.fold(_("Each group at each stage"), figures)]
    heading = _("Where the gap came from, by {column}").format(column=column)
    return blocks.section(heading, parts, anchor=f"waterfall-{waterfall.ground}")


def comparison(first: Waterfall, second: Waterfall) -> Block:
    """Of two pipelines, called A and B, on one ground."""
    end_of_a, end_of_b = first.stages[-1], second.stages[-1]
    change, details = difference(first, second), []
    if change is None:
        headline = _("The two cannot be compared, as one ends with no gap.")
    else:
        headline = _("The final gaps cannot be told apart.")
        if change.high < 0 or change.low > 0:
            headline = _("Pipeline {name} ends with the smaller gap.").format(
                name="B" if change.high < 0 else "A"
            )
        sentence = _(
            "They are {a} points in A and {b} points in B. "
            "From A to B, that is {value} points (95% interval {low} to {high})."
        )
        figures = {name: _points(getattr(change, name), "+") for name in ("value", "low", "high")}
        details.append(
            sentence.format(a=_points(end_of_a.gap.value), b=_points(end_of_b.gap.value), **figures)
        )
    if (end_of_a.kind == "decisions") != (end_of_b.kind == "decisions"):
        details.append(
            _("One ends with labels and the other with decisions. Run both, to compare like with like.")
        )
    top = max(stage.gap.value or 0 for stage in first.stages + second.stages)
    charts, rows = [], []
    for name, waterfall in (("A", first), ("B", second)):
        details.append(labelled(name, _added_most(waterfall)))
        title = _("Pipeline {name}: the gap at each stage, in points").format(name=name)
        charts.append(_chart(waterfall, title, top))
        rows += [
            [labelled(name, stage.name), formats.figure(stage.people, ","), *_gap_cells(stage)]
            for stage in waterfall.stages
        ]
    caution = _("A smaller gap does not show that a pipeline's labels or decisions are more often right.")
    parts = [
        blocks.verdict(None, headline, details),
        *charts,
        blocks.fold(_("The figures"), [_table(_("Both pipelines"), [], rows)]),
        blocks.note(f"{_(NO_CAUSE)} {caution}"),
    ]
    heading = _("The two pipelines, by {column}").format(column=first.column)
    return blocks.section(heading, parts, anchor=f"comparison-{first.ground}")


def _course(waterfall: Waterfall) -> str:
    known = [stage for stage in waterfall.stages if stage.gap.value is not None]
    if not known:
        sentence = _("By {column}, no stage has a gap to follow, so only the groups' shares are compared.")
        return sentence.format(column=waterfall.column)
    sentence = _("By {column}, the gap is {start} points at “{first}”.")
    if len(known) > 1:
        sentence = _("By {column}, the gap is {start} points at “{first}”, and {end} points at “{last}”.")
    start, end = _points(known[0].gap.value), _points(known[-1].gap.value)
    return sentence.format(
        column=waterfall.column, start=start, first=known[0].name, end=end, last=known[-1].name
    )


def _added_most(waterfall: Waterfall) -> str:
    if all(stage.added is None for stage in waterfall.stages):
        return _("No two stages have a gap to compare.")
    if waterfall.added_most is None:
        return _("No stage clearly widened the gap.")
    surest, largest = (
        waterfall.stages[waterfall.added_most],
        max(waterfall.stages, key=lambda stage: stage.added or 0),
    )
    sentence = _("“{stage}” added most to the gap: {added} points.")
    sentences = [sentence.format(stage=surest.name, added=_points(surest.added))]
    if largest is not surest:
        sentence = _("“{stage}” shows {added}, but that could be chance.")
        sentences.append(sentence.format(stage=largest.name, added=_points(largest.added)))
    return " ".join(sentences)


def _chart(waterfall: Waterfall, title: str, top: float = 0) -> Block:
    rows = [
        StageRow(
            name=str(stage.name),
            gap=stage.gap.value,
            added=stage.added,
            most=position == waterfall.added_most,
        )
        for position, stage in enumerate(waterfall.stages)
    ]
    return blocks.chart(WaterfallChart(shape="waterfall", title=title, rows=rows, top=top), "labels")


def _table(caption: str, groups: list[str], rows: list[list[str]]) -> Block:
    columns = [_("Stage"), _("Rows"), *groups, _("Gap"), _("Change")]
    return blocks.table(columns, rows, numbers=range(1, len(columns)), caption=caption)


def _group_cell(group: GroupAtStage, stage: StageResult) -> str:
    if group.rate is not None:
        return cell(formats.figure(group.share, ".1%"), _("{rate:.1%} favourable").format(rate=group.rate))
    return cell(
        formats.figure(group.share, ".1%"), _("no decisions") if stage.kind == "decisions" else _("no labels")
    )


def _gap_cells(stage: StageResult) -> tuple[str, str]:
    gap, change = stage.gap, _points(stage.added, "+")
    if isinstance(gap, Undefined):
        return cell(_("undefined"), str(gap.reason)), change
    return cell(_points(gap.value), phrases.span(_points(gap.low), _points(gap.high))), change
