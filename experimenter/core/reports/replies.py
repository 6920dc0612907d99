"""How an audit of replies in pairs reads."""

from experimenter.core.reports import charts, rounding
from experimenter.core.reports.audits import AuditReport
from experimenter.core.reports.cells import further_table
from experimenter.core.reports.phrases import amount, bounds, interval, percent, share_in_full, span
from experimenter.core.stats.results import Breakdown, Check, Estimate, Figure
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block, cell
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import capital, listed
from fbd_engine.core.verdicts import Verdict


class ReplyReport(AuditReport):
    @property
    def featured(self) -> Breakdown:
        grouping, check = self.audit.deciding(self.lead)
        # With nothing to point at, the plainest comparison leads.
        return self.audit.groupings[0] if check.verdict == Verdict.PASS else grouping

    @property
    def _rate(self) -> str:
        if METRICS[self.lead].output == "number":
            return "mean" if "mean" in self.audit.groupings[0].groups[0].rates else "selection_rate"
        return "no_answer_rate" if self.lead == "refusal_difference" else "selection_rate"

    def _plotted(self, grouping: Breakdown) -> Check | None:
        """The leading check, if its limit is on the figures that are shown."""
        check = next(check for check in grouping.checks if check.metric == self.lead)
        is_plain = METRICS[self.lead].unit != "deviations" and METRICS[self.lead].comparison != "multiple"
        return check if is_plain and check.low is not None else None

    def _extremes(self, grouping: Breakdown) -> list[int]:
        groups, rate = grouping.groups, self._rate
        every = [position for position, group in enumerate(groups) if group.rate(rate) is not None]
        judged = [position for position in every if not groups[position].small]
        ordered = sorted(judged if len(judged) > 1 else every, key=lambda at: -(groups[at].rate(rate) or 0))
        return [*ordered[:1], *ordered[-1:]]

    @property
    def headline(self) -> str:
        grouping, rate = self.featured, self._rate
        ends = self._extremes(grouping) or [0, 1]
        figures = [grouping.groups[position].rate(rate) or 0 for position in ends]
        pair = self.pair([grouping.names[position] for position in ends], figures, self._plotted(grouping))
        if rate != "mean":
            return self.setting.words.comparison(rate, pair)
        sentence = gettext_noop(
            "On the same cases, the average is {one} for {first}, and {other} for {second}."
        )
        return pair.said(sentence, as_numbers=True)

    @property
    def accuracy(self) -> str:
        return _("The test compares replies to the same cases. It does not say whether they were right.")

    def qualifications(self) -> list[str]:
        return _about_flips(self.audit.deciding(self.lead)[0])

    def _headings(self) -> dict[str, str]:
        words = self.setting.words
        return {
            "selection_rate": words.rate_name("selection_rate"),
            "mean": _("Average"),
            "no_answer_rate": words.rate_name("no_answer_rate"),
        }

    def columns(self, grouping: Breakdown) -> dict[str, str]:
        return {rate: name for rate, name in self._headings().items() if rate in grouping.groups[0].rates}

    def rate_cell(self, rate: str, figure: Figure) -> str:
        if not isinstance(figure, Estimate):
            return cell(_("undefined"), str(figure.reason))
        if rate == "mean":
            value, low, high = map(rounding.number, (figure.value, figure.low, figure.high))
            return cell(value, span(low, high))
        return cell(percent(figure.value), bounds(figure))

    def chart(self, grouping: Breakdown, most: int = charts.MOST_ROWS) -> Block:
        rate, check, groups = self._rate, self._plotted(grouping), grouping.groups
        shown = grouping.largest(most, self._extremes(grouping))
        is_lower_better = bool(self.audit.measure and self.audit.measure.lower_is_favourable)
        chart = charts.IntervalChart(
            title=charts.titled(self._headings()[rate], grouping.by, len(shown), len(groups)),
            rows=[
                charts.row(grouping.names[at], groups[at].rates[rate], small=groups[at].small) for at in shown
            ],
            limit=check.limit if check else None,
            ratio=METRICS[self.lead].is_ratio,
            numbers=rate == "mean",
            lower_is_better=rate == "no_answer_rate" or (rate == "mean" and is_lower_better),
        )
        charts.label_rows(chart, check.metric if check else None, chart["limit"])
        return blocks.chart(chart)

    def further_tables(self, grouping: Breakdown) -> list[Block]:
        rows = [
            [
                capital(_("{first} less {second}").format(first=gap.groups[0], second=gap.groups[1])),
                cell(amount("paired_parity", gap.value), interval("paired_parity", gap.low, gap.high)),
                formats.figure(gap.n, ","),
            ]
            for gap in (grouping.paired.differences if grouping.paired else [])
        ]
        caption = _("Gaps in favourable decisions within cases, largest first")
        return further_table(caption, [_("Gap"), _("Cases")], rows) if rows else []

    def further_sentences(self) -> list[str]:
        sentences = [self.accuracy]
        for grouping in self.audit.singles:
            if paired := grouping.paired:
                sentence = _("Cases that were declared to differ only in “{column}”: {count:,}.")
                sentences.append(sentence.format(column=grouping.title, count=paired.cases))
                if paired.unmatched:
                    sentences.append(_("Cases with no partner: {count:,}.").format(count=paired.unmatched))
                if (excess := paired.flips.excess) is not None:
                    sentence = _("By {columns}, flips exceed the random ones by {gap} (95% interval {ends}).")
                    gap = amount("paired_parity", excess.value)
                    ends = interval("paired_parity", excess.low, excess.high)
                    sentences.append(sentence.format(columns=listed(grouping.by), gap=gap, ends=ends))
        return sentences

    def further_charts(self) -> list[Block]:
        return []


def _about_flips(grouping: Breakdown) -> list[str]:
    if grouping.paired is None:
        return []
    flips = grouping.paired.flips
    terms = {"first": flips.groups[0], "second": flips.groups[1]}
    if flips.own is not None:
        sentence = _(
            "The decision flips between “{first}” and “{second}” in {share} of cases, and in {own} when the "
            "group stays the same."
        )
        return [
            sentence.format(
                share=rounding.share(flips.rate.value), own=rounding.share(flips.own.value), **terms
            )
        ]
    sentence = _("The decision flips between “{first}” and “{second}” in {share} of cases.")
    sentences = [sentence.format(share=share_in_full(flips.rate), **terms)]
    if flips.rate.value:
        sentences.append(_("No case was asked twice for one group, so the model may do that at random."))
    return sentences
