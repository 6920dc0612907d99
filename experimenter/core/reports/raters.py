"""A rater audit as blocks, for the terminal, the page and the documents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from experimenter.core.analyses.raters.results import (
    AgreementResult,
    AlphaCheck,
    BiasCheck,
    ItemEstimate,
    ItemFigure,
    LabelAudit,
    SideComparison,
)
from experimenter.core.reports import phrases
from experimenter.core.reports.charts import MOST_ROWS
from experimenter.core.reports.rater_charts import IntervalRow, IntervalsChart, interval_row
from experimenter.core.stats.results import Figure, Undefined
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block, cell
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import capital, in_passing, labelled, listed
from fbd_engine.core.verdicts import Verdict, verdict_name

#: By key, the checks that a plan can ask for.
TITLES = {
    "agreement": message("raters.agreement_title"),
    "rater_bias": message("raters.rater_bias_title"),
    "model_judge": message("raters.model_judge_title"),
}
_LEVELS = {
    "nominal": gettext_noop("names with no order"),
    "ordinal": gettext_noop("ordered grades"),
    "interval": gettext_noop("numbers"),
}
_LEFT_OUT = {
    "no item": gettext_noop("Left out, with no item: {count:,}."),
    "no rater": gettext_noop("Left out, with no rater: {count:,}."),
    "no label": gettext_noop("Left out, with no label: {count:,}."),
}
#: By the reason why a check cannot be computed, what would put that right.
_REMEDIES = {
    "raters.too_few_items": gettext_noop("Have two or more people rate the same items, and audit those."),
    "raters.all_the_same": gettext_noop("Include items that deserve different labels, and audit again."),
    "raters.no_direction": gettext_noop("Audit the file again, and say which label is favourable."),
    "raters.no_subjects": gettext_noop(
        "Add a column with the group of each item's subject, and audit again."
    ),
    "raters.no_rater_groups": gettext_noop("Add a column with each rater's team or role, and audit again."),
    "raters.no_people": gettext_noop("Have people rate some of the same items, and audit again."),
    "raters.no_model": gettext_noop("Audit the file again, and say which rater is the model."),
    "raters.nothing_in_common": gettext_noop("Have both sides rate the same items about each group."),
}
_MOST_RATERS, _MOST_DIFFERENCES, _MOST_CHARTS, _MOST_HEADLINES = 50, 60, 4, 6


@dataclass(frozen=True)
class Conclusion:
    """What one of the checks in `TITLES` comes to."""

    key: str
    verdict: Verdict | None
    headline: Message
    details: list[str]


def conclusion(result: AgreementResult, key: str) -> Conclusion:
    if key == "agreement":
        check = result.agreement
        return Conclusion(key, check.verdict, _alpha_headline(check), [*_caveats(check), _rows_used(result)])
    if key == "rater_bias":
        bias = result.rater_bias
        return Conclusion(key, bias.verdict, _bias_headline(result, bias), _caveats(bias))
    models = result.model_judge
    details = _caveats(models.bias)
    for check in models.judges:
        details += [_judge_sentence(check), *_caveats(check)]
    return Conclusion(key, models.verdict, _bias_headline(result, models.bias), list(dict.fromkeys(details)))


def report(result: AgreementResult, at_gate: Mapping[str, Conclusion] | None = None) -> list[Block]:
    """``at_gate`` replaces conclusions with those of a gate, which knows what the plan asks for."""
    concluded = {key: conclusion(result, key) for key in TITLES} | dict(at_gate or {})
    reasons = {
        "agreement": result.agreement.alpha.reason if isinstance(result.agreement.alpha, Undefined) else None,
        "rater_bias": result.rater_bias.reason,
        "model_judge": result.model_judge.bias.reason,
    }
    verdicts = {"rater_bias": result.rater_bias.verdict, "model_judge": result.model_judge.verdict}
    keys = ["agreement", *(key for key in verdicts if verdicts[key] or key in result.possible_checks)]
    sections = [check_section(result, concluded[key], _remedy(reasons[key])) for key in keys]
    sections.append(blocks.folded(_each_rater(result)))
    warnings = [blocks.warning(str(warning)) for warning in result.warnings]
    return warnings + sections + built_labels(result)


def _remedy(reason: Message | None) -> str:
    return _(_REMEDIES[reason.key]) if reason and reason.key in _REMEDIES else ""


def check_section(result: AgreementResult, concluded: Conclusion, remedy: str = "") -> Block:
    if concluded.key == "agreement":
        parts = _alpha_figures(result.agreement)
        note = _("Agreement does not show that the labels are right. Raters who share a bias agree well.")
    elif concluded.key == "rater_bias":
        parts = _bias_figures(result, result.rater_bias)
        note = _(
            "This compares these raters with each other. It does not say which side is right, or how others "
            "of the same group would rate, and it cannot see a bias that all of them share."
        )
    else:
        parts = _bias_figures(result, result.model_judge.bias)
        for check in result.model_judge.judges:
            parts += _alpha_figures(check)
        note = _(
            "The model is set against people's commonest, middle or mean rating. People can be biased too."
        )
    summary = blocks.verdict(concluded.verdict, str(concluded.headline), [*concluded.details, remedy])
    figures = blocks.fold(_("The chart and the figures"), [*parts, blocks.note(note)] if parts else [])
    return blocks.section(str(TITLES[concluded.key]), [summary, figures], anchor=concluded.key)


def _caveats(check: AlphaCheck | BiasCheck) -> list[str]:
    sentences = []
    if check.reason and check.verdict == Verdict.FAIL:
        sentences.append(_("This fails, because {reason}.").format(reason=check.reason))
    if check.reason and check.verdict == Verdict.INCONCLUSIVE:
        sentences.append(_("This is inconclusive, because {reason}.").format(reason=check.reason))
    return sentences + too_small(check.not_judged or [])


def too_small(groups: Sequence[str]) -> list[str]:
    return [_("Too small to judge: {groups}.").format(groups=listed(groups, most=12))] if groups else []


def _rows_used(result: AgreementResult) -> str:
    rows = result.rows
    used = _(
        "Rows used: {used:,} of {read:,}. Raters: {raters:,}. Items: {items:,}. Labels were read as {level}."
    )
    level = _(_LEVELS[result.level])
    sentences = [used.format(**vars(rows), raters=len(result.raters), items=result.items, level=level)]
    sentences += [_(_LEFT_OUT[reason]).format(count=count) for reason, count in rows.excluded.items()]
    return " ".join(sentences)


def _unit(result: AgreementResult) -> str:
    return _("points of favourable labels") if result.scale == "favourable" else _("percentile points")


def _cell(figure: ItemFigure | Figure, scale: int = 100, spec: str = "+.1f", unit: str = "") -> str:
    if isinstance(figure, Undefined):
        return cell(_("undefined"), str(figure.reason))
    value, low, high = (format(number * scale, spec) for number in (figure.value, figure.low, figure.high))
    return cell(value + unit, phrases.span(low, high))


def _chart(title: str, rows: list[IntervalRow], *, points: bool, limit: float | None = None) -> Block:
    if len(rows) > MOST_ROWS:
        title = _("{title} (the first {count})").format(title=title, count=MOST_ROWS)
    chart = IntervalsChart(shape="intervals", title=title, rows=rows[:MOST_ROWS], points=points, limit=limit)
    return blocks.chart(chart, "labels")


def _table(caption: str, columns: list[str], rows: Sequence[Sequence[str]]) -> Block:
    return blocks.table(columns, rows, numbers=range(1, len(columns)), detailed=[0], caption=caption)


def _alpha_headline(check: AlphaCheck) -> Message:
    alpha = check.alpha
    if isinstance(alpha, Undefined):
        return message("raters.no_alpha", reason=alpha.reason)
    if check.limit is None:
        return message("raters.alpha", **vars(alpha))
    return message("raters.alpha_and_limit", **vars(alpha), limit=check.limit)


def _judge_sentence(check: AlphaCheck) -> str:
    if isinstance(check.alpha, Undefined):
        sentence = _("How far “{judge}” agrees with people cannot be computed: {reason}.")
    elif check.limit is None:
        sentence = _(
            "The agreement of “{judge}” with people is {value:.3f}, on {items:,} items (95% interval "
            "{low:.3f} to {high:.3f})."
        )
    else:
        sentence = _(
            "The agreement of “{judge}” with people is {value:.3f}, on {items:,} items (95% interval "
            "{low:.3f} to {high:.3f}). It must be at least {limit:g}."
        )
    return sentence.format(**vars(check.alpha), judge=check.judge, limit=check.limit)


def _alpha_figures(check: AlphaCheck) -> list[Block]:
    if isinstance(check.alpha, Undefined):
        return []
    title = _("Agreement among people (alpha)")
    if check.judge is not None:
        title = _("Agreement of “{judge}” with people (alpha)").format(judge=check.judge)
    if check.groups:
        title = _("{title}, by the subject's group").format(title=title)
    alphas: list[tuple[str, ItemFigure, bool]] = [(_("All items"), check.alpha, False)]
    alphas += [(group.group, group.alpha, group.small) for group in check.groups]
    chart = _chart(title, [interval_row(*row) for row in alphas], points=False, limit=check.limit)
    if not check.groups:
        return [chart]
    rows = [
        (
            cell(name, _("too small to judge") if is_small else None),
            formats.figure(alpha.items, ","),
            _cell(alpha, 1, ".3f"),
        )
        for name, alpha, is_small in alphas
    ]
    return [chart, _table(title, [_("Items about"), _("Rated twice or more"), _("Alpha")], rows)]


def _sides(comparison: SideComparison, *, swapped: bool = False) -> tuple[Message, Message]:
    first, second = comparison.sides
    if not comparison.among:
        model, people = message("raters.model_side", judge=first), message("raters.people_side")
        return (people, model) if swapped else (model, people)
    if swapped:
        first, second = second, first
    return (
        message("raters.first_side", column=comparison.among, label=first),
        message("raters.second_side", label=second),
    )


def _bias_headline(result: AgreementResult, check: BiasCheck) -> Message:
    if check.clearest is None:
        return message("raters.no_bias", reason=check.reason)
    clearest = check.comparisons[check.clearest]
    assert clearest.gap is not None
    gap = clearest.gap.model_dump(exclude={"judged", "reach"})
    # One side being harsh on men is the other being harsh on women. The group on which they differ leads.
    apart = {group.group: abs(group.value or 0) for group in clearest.groups}
    swapped = apart[gap["towards"]] > apart[gap["against"]]
    if swapped:
        gap["against"], gap["towards"] = gap["towards"], gap["against"]
    first, second = _sides(clearest, swapped=swapped)
    unit = message("raters.points") if result.scale == "favourable" else message("raters.percentile_points")
    if check.found:
        bias = message("raters.bias", first=first, second=second, unit=unit, **gap)
    else:
        bias = message("raters.bias_within_chance", first=first, second=second, unit=unit, **gap)
    if check.limit is None:
        return bias
    return message("raters.bias_and_limit", bias=bias, points=check.limit * 100)


def _bias_figures(result: AgreementResult, check: BiasCheck) -> list[Block]:
    if check.clearest is None:
        return []
    comparisons, charts, rows = list(check.comparisons), [], []
    comparisons.insert(0, comparisons.pop(check.clearest))
    for comparison in comparisons:
        first, second = _sides(comparison)
        name, groups = (
            capital(_("{first} less {second}").format(first=first, second=second)),
            comparison.groups,
        )
        title = _("{sides}, by {column}, in {unit}").format(
            sides=name, column=comparison.by, unit=_unit(result)
        )
        drawn = [interval_row(group.group, group, group.small) for group in groups]
        charts.append(_chart(title, drawn, points=True))
        rows += [
            (cell(group.group, name), formats.figure(group.items, ","), _cell(group)) for group in groups
        ]
    caption = _("Differences on the same items, in {unit}").format(unit=_unit(result))
    if len(rows) > _MOST_DIFFERENCES:
        caption = _("{title} (the first {count})").format(title=caption, count=_MOST_DIFFERENCES)
    columns = [_("Items about"), _("Rated by both"), _("Difference")]
    return [*charts[:_MOST_CHARTS], _table(caption, columns, rows[:_MOST_DIFFERENCES])]


def _each_rater(result: AgreementResult) -> Block:
    furthest = sorted(result.raters, key=lambda rater: -abs(rater.severity.value or 0))
    known = [
        (str(rater.rater), rater.severity) for rater in furthest if isinstance(rater.severity, ItemEstimate)
    ]
    if isinstance(furthest[0].severity, Undefined) and not known:
        headline = _("Severity cannot be computed: {reason}.").format(reason=furthest[0].severity.reason)
        parts = [blocks.verdict(None, headline, [])]
    else:
        parts = _severity(known, _unit(result))
    rows = [
        (
            cell(str(rater.rater), _("a model") if rater.model else None),
            formats.figure(rater.ratings, ","),
            _cell(rater.severity),
            _cell(rater.consistency, spec=".1f", unit="%"),
        )
        for rater in sorted(furthest[:_MOST_RATERS], key=lambda rater: -(rater.severity.value or 0))
    ]
    caption = _("Each rater")
    if len(rows) < len(furthest):
        caption = _("The {count} raters furthest from the rest").format(count=len(rows))
    table = _table(caption, [_("Rater"), _("Ratings"), _("Severity"), _("Same label on repeats")], rows)
    note = _(
        "Severity is how far a rater's labels lie below other people's on the same items. "
        "These intervals do not allow for the number of raters."
    )
    return blocks.section(
        _("How harsh and how consistent each rater is"), [*parts, table, blocks.note(note)], anchor="raters"
    )


def _severity(furthest: list[tuple[str, ItemEstimate]], unit: str) -> list[Block]:
    # Among many raters the extreme one has usually rated little, so the surest leads.
    name, surest = max(furthest, key=lambda rater: rater[1].low)
    headline = _("No rater is clearly harsher than the others.")
    if surest.low > 0:
        headline = _(
            "{rater} is the one who is most clearly harsher than the rest, by {value:.1f} {unit} "
            "(95% interval {low:.1f} to {high:.1f})."
        ).format(
            rater=name, unit=unit, value=surest.value * 100, low=surest.low * 100, high=surest.high * 100
        )
    title = _("Severity, in {unit}").format(unit=unit)
    if len(furthest) > MOST_ROWS:
        title = _("{title} (the {count} furthest out)").format(title=title, count=MOST_ROWS)
    drawn = [
        interval_row(*rater) for rater in sorted(furthest[:MOST_ROWS], key=lambda rater: -rater[1].value)
    ]
    return [blocks.verdict(None, headline, []), _chart(title, drawn, points=True)]


def built_labels(result: AgreementResult) -> list[Block]:
    """Nothing, if no choice of raters gives labels."""
    built = result.built_labels
    # By heading, one audit for each choice.
    columns = {
        _("The labels themselves"): [choice.labels for choice in built],
        _("Decisions against these labels"): [choice.decisions for choice in built],
    }
    columns = {heading: audits for heading, audits in columns.items() if any(audits)}
    if not columns:
        return []
    verdicts = [{audit.verdict for audit in audits if audit} for audits in columns.values()]
    if len(built) == 1:
        headline = _("These ratings give only one choice of labels.")
    elif any(len(reached) > 1 for reached in verdicts):
        headline = _("The audit's verdict depends on whose labels are used.")
    elif all(reached == {None} for reached in verdicts):
        headline = _("No limit was set, so each choice has a gap but no verdict.")
    else:
        headline = _("The audit's verdict is the same with each choice of labels.")
    shown = built[:_MOST_HEADLINES]
    details = [
        labelled(choice.name, doubt.message)
        for choice in shown
        for audit in choice.audits
        for doubt in audit.doubts
    ]
    small = dict.fromkeys(name for choice in built for audit in choice.audits for name in audit.not_judged)
    summary = blocks.verdict(None, headline, details + too_small(list(small)))
    parts = [
        blocks.bullets(labelled(choice.name, choice.labels.headline) for choice in shown if choice.labels)
    ]
    for heading, audits in columns.items():
        parts += _choice_charts(heading, [str(choice.name) for choice in built], audits)
    rows = [
        (
            choice.name,
            cell(
                formats.figure(choice.labelled, ","),
                _("{ties:,} tied, {unrated:,} not rated").format(**vars(choice)),
            ),
            formats.figure(choice.differ_from_majority, ","),
            *(_audit_cell(audits[position]) for audits in columns.values()),
        )
        for position, choice in enumerate(built)
    ]
    headings = [_("Labels from"), _("Items labelled"), _("Differ from the majority"), *columns]
    caption = _("The audit with each choice")
    parts += [
        blocks.table(headings, rows, numbers=[1, 2], verdicts=range(3, len(headings)), caption=caption),
        blocks.note(_("An item is favourable if most of the chosen ratings are. A tie gets no label.")),
    ]
    figures = blocks.fold(_("The result with each choice"), parts)
    return [blocks.section(_("Labels built from these ratings"), [summary, figures], anchor="built_labels")]


def _choice_charts(heading: str, names: list[str], audits: list[LabelAudit | None]) -> list[Block]:
    """One for each metric that sets some choice's verdict."""
    by_metric: dict[tuple[str, float | None], list[IntervalRow]] = {}
    for name, audit in zip(names, audits, strict=True):
        if audit and audit.high is not None:
            by_metric.setdefault((audit.metric, audit.limit), []).append(interval_row(name, audit))
    return [
        _chart(
            labelled(heading, in_passing(METRICS[metric].label)),
            rows,
            points=METRICS[metric].comparison not in ("ratio", "multiple"),
            limit=limit,
        )
        for (metric, limit), rows in by_metric.items()
    ]


def _audit_cell(audit: LabelAudit | None) -> str:
    if audit is None:
        return cell(verdict_name(Verdict.NOT_COMPUTABLE), _("every item is a tie"))
    metric = audit.metric
    amount = phrases.amount(metric, audit.value, audit.limit, infinite=audit.low is not None)
    figure = _("{metric}, by {columns}: {amount}").format(
        metric=METRICS[metric].label, columns=" × ".join(audit.by), amount=amount
    )
    lines = [figure, phrases.interval(metric, audit.low, audit.high, audit.limit)]
    if audit.verdict:
        lines.insert(0, verdict_name(audit.verdict))
    if audit.limit is not None:
        lines.append(_("limit: {limit}").format(limit=phrases.limit_text(metric, audit.limit)))
    return cell(*lines)
