"""Live decisions as blocks, for the pages, the terminal and the notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from experimenter.core.monitoring import drift
from experimenter.core.monitoring.results import (
    Drift,
    Findings,
    LiveBreakdown,
    PeriodSummary,
    ShadowComparison,
    Summary,
)
from experimenter.core.monitoring.summary import ON_DEMAND
from experimenter.core.monitoring.terms import Terms
from experimenter.core.observations.naming import named
from experimenter.core.reports import phrases, rounding
from experimenter.core.reports.cells import gap_cell
from experimenter.core.reports.raters import too_small
from experimenter.core.reports.words import Words
from experimenter.core.stats.doubts import BLANK_DECISIONS
from experimenter.core.stats.judging import is_within
from experimenter.core.stats.results import Check, Doubt, Estimate, Figure, deciding
from fbd_engine.core import blocks, formats
from fbd_engine.core.bands import with_bands_shown
from fbd_engine.core.blocks import Block, cell
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop, ngettext
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import labelled
from fbd_engine.core.verdicts import Verdict, verdict_name

_RATES = ("selection_rate", "fnr", "fpr", "ppv", "accuracy")
#: The headings of the figures of numbers and rankings, in the order of their columns.
_MEASURED = {
    "mean": gettext_noop("Average"),
    "adjusted_mean": gettext_noop("Adjusted mean"),
    "actual_over_expected": gettext_noop("Actual over expected"),
    "mean_error": gettext_noop("Mean error"),
    "mean_absolute_error": gettext_noop("Mean absolute error"),
    "top_k_rate": gettext_noop("In the top places"),
    "exposure": gettext_noop("Mean exposure"),
}
_BEYOND = {
    "beyond_cap": gettext_noop("Values beyond the caps"),
    "actual_beyond_cap": gettext_noop("Actual values beyond the caps"),
}
_AMOUNTS = _MEASURED.keys() - {"top_k_rate"}
_HEADLINES = {
    Verdict.PASS: gettext_noop("Every limit was kept in this period."),
    Verdict.FAIL: gettext_noop("A limit is broken."),
    Verdict.INCONCLUSIVE: gettext_noop("This period does not show whether every limit was kept."),
    Verdict.NOT_COMPUTABLE: gettext_noop("A limit cannot be checked on this period's data."),
    None: gettext_noop("No limit was checked in this period."),
}
_MOST_LASTING = 4


@dataclass(frozen=True)
class PeriodRow:
    name: str
    #: None if it has no decisions.
    summary: Summary | None
    alerts: str = ""


def periods_table(periods: Sequence[PeriodRow], metrics: Sequence[str] = ()) -> Block:
    """With the deciding gap of each of ``metrics``. A column that no period has a figure for is left out."""
    rows = []
    for period in periods:
        summary = period.summary
        if summary is None:
            rows.append([period.name, "0", *("" for _metric in metrics), "", "", "", "", period.alerts])
            continue
        gaps = [gap_cell(deciding(list(summary.groupings), metric)[1]) for metric in metrics]
        outcomes = ["", "", ""]
        if summary.with_outcome and "accuracy" in summary.overall:
            outcomes = [
                formats.figure(summary.with_outcome, ","),
                share(summary.overall["accuracy"].value),
                "",
            ]
        elif summary.with_outcome:
            error = summary.overall["mean_absolute_error"].value
            outcomes = [
                formats.figure(summary.with_outcome, ","),
                "",
                "–" if error is None else rounding.number(error),
            ]
        verdict = verdict_name(summary.verdict) if summary.verdict else ""
        if summary.doubts and summary.verdict != Verdict.FAIL:
            verdict = cell(verdict, _("in doubt"))
        blank = _("and {count:,} blank").format(count=summary.undecided) if summary.undecided else ""
        rows.append(
            [
                period.name,
                cell(formats.figure(summary.n, ","), blank),
                *gaps,
                *outcomes,
                verdict,
                period.alerts,
            ]
        )
    decides = all(period.summary.of_decisions for period in periods if period.summary)
    figures = [
        _("Decisions") if decides else _("Results"),
        *metrics,
        _("With an outcome"),
        _("Accuracy"),
        _("Mean absolute error"),
    ]
    columns = [_("Period"), *figures, _("Limits"), _("New alerts")]
    kept = [column for column in range(len(columns)) if any(row[column] for row in rows)]
    return blocks.table(
        [columns[column] for column in kept],
        [[row[column] for column in kept] for row in rows],
        numbers=[position for position, column in enumerate(kept) if 0 < column <= len(figures)],
        verdicts=[position for position, column in enumerate(kept) if column == len(figures) + 1],
        detailed=[0],
    )


def finding(check: Check) -> str:
    """A period can fail on evidence that its own interval does not hold."""
    words, at_least = phrases.finding(check), METRICS[check.metric].is_ratio
    mildest = check.high if at_least else check.low
    if check.verdict != Verdict.FAIL or mildest is None or not is_within(mildest, check.limit or 0, at_least):
        return words
    return " ".join(
        [words, _("It fails on all the evidence so far, though these cases alone would not settle it.")]
    )


def opening(verdict: Verdict | None, doubts: Sequence[Doubt], headline: str, *details: str) -> Block:
    """Doubts come first, unless the result fails regardless of them."""
    said = [str(doubt.message) for doubt in doubts]
    if verdict == Verdict.FAIL or not said:
        return blocks.verdict(verdict, headline, [*details, *said])
    return blocks.verdict(verdict, _("These rows cannot support a pass."), [*said, headline, *details])


def caps_in_words(caps: tuple[float, float], actual_caps: tuple[float, float] | None) -> str:
    sentence = _("For alerts, values are capped at {0} and {1}.")
    if actual_caps:
        sentence = _("For alerts, values are capped at {0} and {1}, and actual values at {2} and {3}.")
    return sentence.format(*map(rounding.number, [*caps, *(actual_caps or [])]))


def withheld_today(doubts: Sequence[Doubt]) -> list[Block]:
    """For a pass that version 0.1.0 gave."""
    sentence = _("An earlier version gave this pass, which would be withheld today.")
    return [blocks.warning(" ".join([sentence, *(str(doubt.message) for doubt in doubts)]))] if doubts else []


def period_blocks(summary: PeriodSummary, terms: Terms, *, release: int, is_running: bool) -> list[Block]:
    """A page puts the period's alerts in the place called ``alerts``."""
    summary = named(summary, terms.group_names, terms.sensitive)
    small = [name for each in summary.groupings for check in each.checks for name in check.not_judged or []]
    details = [
        *_weakest(summary, terms),
        *too_small(list(dict.fromkeys(small))),
        _decisions(summary, release),
    ]
    if summary.undecided and all(doubt.key != BLANK_DECISIONS for doubt in summary.doubts or []):
        blank = (
            _("Cases with no decision: {count:,}.")
            if summary.of_decisions
            else _("Cases with no result: {count:,}.")
        )
        details.append(blank.format(count=summary.undecided))
    if is_running:
        details.append(_("The period is still running."))
    rates = _RATES if summary.with_outcome else _RATES[:1]
    # An alert that was raised here says the same, and stands above.
    lasting = [str(signal.message) for signal in summary.alerts if signal.kind == "drift" and signal.repeat]
    return [
        opening(summary.verdict, summary.doubts or [], _(_HEADLINES[summary.verdict]), *details),
        *(blocks.warning(str(note)) for note in summary.notes),
        blocks.late("alerts"),
        blocks.section(_("Drift that goes on from earlier periods"), _first_few(lasting)),
        *(blocks.folded(_grouping(grouping, rates, terms)) for grouping in summary.groupings),
        blocks.folded(blocks.section(_("How far the cases have moved"), drift_blocks(summary.drift))),
    ]


def _first_few(sentences: Sequence[str]) -> list[Block]:
    rest = blocks.fold(_("The rest"), [blocks.bullets(sentences[_MOST_LASTING:])])
    return [blocks.bullets(sentences[:_MOST_LASTING]), rest]


def _weakest(summary: Summary, terms: Terms) -> list[str]:
    """The finding of the first limit that has the period's verdict, and what to do about it."""
    for metric in terms.limited:
        grouping, check = deciding(list(summary.groupings), metric)
        if check.verdict == summary.verdict:
            said = _("{metric}, by {columns}. {finding}").format(
                metric=terms.label(metric), columns=grouping.title, finding=finding(check)
            )
            return [said, what_next(metric, check.verdict)]
    return []


def what_next(metric: str, verdict: Verdict | None) -> str:
    """Empty unless the limit cannot be computed."""
    if verdict != Verdict.NOT_COMPUTABLE:
        return ""
    if METRICS[metric].comes_late:
        return _(
            "This limit needs each group's outcomes. Send them once they are known, and it is judged again."
        )
    return _(
        "Check that your batches hold the decisions of every group, with each column that the test used."
    )


def _decisions(summary: Summary, release: int) -> str:
    made = ngettext(
        "Release {release} made {count:,} decision.", "Release {release} made {count:,} decisions.", summary.n
    )
    if not summary.of_decisions:
        made = ngettext(
            "Release {release} gave {count:,} result.", "Release {release} gave {count:,} results.", summary.n
        )
    known = ""
    if summary.with_outcome:
        known = _("The outcome is known for {known:,}.")
    elif any(METRICS[check.metric].comes_late for each in summary.groupings for check in each.checks) or (
        "accuracy" in summary.overall
    ):
        known = _("No outcome is known yet.")
    return f"{made} {known}".strip().format(release=release, count=summary.n, known=summary.with_outcome)


def _grouping(grouping: LiveBreakdown, rates: Sequence[str], terms: Terms) -> Block:
    words, given = Words(**terms.words), grouping.groups[0].rates if grouping.groups else {}
    headings = {rate: _(heading) for rate, heading in _MEASURED.items() if rate in given}
    for rate in (*ON_DEMAND, *rates):
        if rate in given:
            headings[rate] = cell(words.rate_name(rate), words.rate_base(rate))
    beyond = {rate: _(heading) for rate, heading in _BEYOND.items() if rate in given}

    def table(shown: Mapping[str, str], caption: str) -> Block:
        groups = [
            [
                cell(name, _("too small to judge") if group.small else ""),
                cell(formats.figure(group.n, ","), share(group.share.value)),
                *(_figure(rate, group.rates[rate]) for rate in shown),
            ]
            for name, group in zip(grouping.names, grouping.groups, strict=True)
            if shown
        ]
        return blocks.table(
            [_("Group"), _("Rows"), *shown.values()],
            groups,
            numbers=range(1, len(shown) + 2),
            detailed=[0],
            caption=caption.format(columns=grouping.title),
        )

    checks = [
        (terms.label(check.metric), finding(check), verdict_name(check.verdict)) for check in grouping.checks
    ]
    parts = [
        table(headings, _("Figures by {columns}, with 95% intervals")),
        blocks.table(
            [_("Metric"), _("Finding"), _("Verdict")],
            checks,
            verdicts=[2],
            caption=_("Gaps by {columns}").format(columns=grouping.title),
        ),
        table(beyond, _("Extreme cases by {columns}, which count only up to the caps in an alert")),
    ]
    return blocks.section(_("By {columns}").format(columns=grouping.title), parts, grouping.verdict)


def drift_blocks(shifts: Sequence[Drift], caption: str = "") -> list[Block]:
    if not shifts:
        return []
    rows = [
        (
            shift.feature,
            ", ".join(labelled(column, with_bands_shown(str(label))) for column, label in shift.group.items())
            if shift.group
            else _("Everyone"),
            formats.figure(shift.n, ","),
            share(shift.distance),
            share(shift.chance),
            _("Drifted") if shift.drifted else _("Not shown"),
        )
        for shift in shifts
    ]
    columns = [_("What"), _("Among"), _("Rows"), _("Moved"), _("Chance could explain"), _("Drift")]
    note = _(
        "“Moved” runs from 0%, if the cases look just as they did in testing, to 100%, if they have nothing "
        "in common. It counts as drift from {size:.0%}, if that is more than chance could explain. "
        "Less will do for values outside the tested range, or in a column that is mostly one value."
    )
    return [
        blocks.table(columns, rows, numbers=[2, 3, 4], caption=caption),
        blocks.note(note.format(size=drift.SIZE)),
    ]


def findings_table(sides: Mapping[str, Findings | None], caption: str = "") -> Block:
    """A column for each heading in ``sides``, and a row for each limit. None means no decisions."""
    labels, cells = {}, {}
    for heading, side in sides.items():
        for found in side.findings if side else []:
            labels[found.metric] = str(found.label)
            cells[found.metric, heading] = cell(verdict_name(found.verdict), str(found.finding))
    for heading, side in sides.items():
        if side and isinstance(side.accuracy, Estimate):
            labels["accuracy"], cells["accuracy", heading] = _("Accuracy"), _rate(side.accuracy)
    lacking = {heading: "–" if side else _("No decisions received.") for heading, side in sides.items()}
    rows = [
        (label, *(cells.get((metric, heading), lacking[heading]) for heading in sides))
        for metric, label in labels.items()
    ]
    return blocks.table([_("Metric"), *sides], rows, verdicts=range(1, len(sides) + 1), caption=caption)


def findings_blocks(sides: Mapping[str, Findings | None], caption: str = "") -> list[Block]:
    """For a page: the verdicts in sight, with any doubts, and the figures behind a fold."""
    whole = findings_table(sides, caption)
    verdicts = whole | {"items": [[words.partition("\n")[0] for words in row] for row in whole["items"]]}
    found = [each for side in sides.values() if side for each in side.findings]
    doubts = dict.fromkeys(str(doubt.message) for each in found for doubt in each.doubts)
    return [
        verdicts,
        *map(blocks.warning, doubts),
        blocks.fold(_("The figures behind these verdicts"), [whole]),
    ]


def shadow_section(comparison: ShadowComparison) -> Block:
    agreement = _(
        "Both decided {count:,} cases, and agreed on {agreement:.1%} of them. "
        "Outcomes followed the live decisions, so they can favour either side."
    )
    rate, caption = comparison.rate, _("Favourable decisions, with 95% intervals")
    if rate == "mean":
        agreement = _(
            "Both gave a value for {count:,} cases, and were within a tenth of a standard deviation for "
            "{agreement:.1%} of them. Actual values followed the live ones, so they can favour either side."
        )
        caption = _("Averages, with 95% intervals")
    elif rate == "top_k_rate":
        agreement = _(
            "Both ranked {count:,} cases, and agreed on whether {agreement:.1%} of them reach the top."
        )
        caption = _("Shares in the top places, with 95% intervals")
    rates = [
        (group.name, formats.figure(group.n, ","), _figure(rate, group.live), _figure(rate, group.candidate))
        for group in comparison.groups
    ]
    groups = blocks.table(
        [_("Group"), _("Rows"), _("Live"), _("Candidate")],
        rates,
        numbers=[1, 2, 3],
        caption=caption,
    )
    parts = [
        blocks.text(agreement.format(count=comparison.n, agreement=comparison.agreement)),
        findings_table({_("Live"): comparison.live, _("Candidate"): comparison.candidate}),
        blocks.fold(_("Each group's figures"), [groups]),
    ]
    return blocks.section(comparison.name, parts)


def share(value: float | None) -> str:
    return "–" if value is None else formats.figure(value, ".1%")


def _figure(rate: str, figure: Figure) -> str:
    if rate not in _AMOUNTS or not isinstance(figure, Estimate):
        return _rate(figure)
    value, low, high = map(rounding.number, (figure.value, figure.low, figure.high))
    return cell(value, phrases.span(low, high))


def _rate(figure: Figure) -> str:
    """A rate above its interval, or why there is none."""
    if isinstance(figure, Estimate):
        return cell(share(figure.value), phrases.span(share(figure.low), share(figure.high)))
    return cell("–", str(figure.reason))
