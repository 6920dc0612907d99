"""How an audit of numbers or ranks reads."""

from collections.abc import Callable, Iterator

from experimenter.core.outputs.actuals import COMPARED
from experimenter.core.reports import charts
from experimenter.core.reports.audits import MOST_GROUPS_SHOWN, AuditReport
from experimenter.core.reports.cells import further_table, gap_cell
from experimenter.core.reports.phrases import percent, span, with_interval
from experimenter.core.reports.rounding import number
from experimenter.core.stats.results import Breakdown, Check, Estimate, Figure, Measure
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block, cell
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop, pgettext
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import capital, listed, quoted
from fbd_engine.core.verdicts import Verdict

#: The metrics whose limit can be drawn on the chart of groups.
_PLOTTED = ("top_k_difference", "top_k_ratio", "standardised_difference", "mean_difference", "mean_ratio")
_SHARES = ("top_k_rate", "no_answer_rate")
_AGAINST_ACTUALS = {
    "actual_over_expected": gettext_noop(
        "For each 1 of “{column}”, “{actual}” came to {one} for {first}, and {other} for {second}."
    ),
    "mean_absolute_error": gettext_noop(
        "On average, “{column}” misses “{actual}” by {one} for {first}, and by {other} for {second}."
    ),
}


def _column(measure: Measure) -> str:
    """The number of a model that is run here has no column, so the product has named it."""
    return pgettext("a model's number", "prediction") if measure.column == "prediction" else measure.column


class MeasureReport(AuditReport):
    # Amounts and their intervals are wider than percentages.
    most_columns = 5

    @property
    def measure(self) -> Measure:
        assert self.audit.measure is not None
        return self.audit.measure

    @property
    def _main_rate(self) -> str:
        if self.lead in COMPARED and self.audit.deciding(self.lead)[1].value is not None:
            return COMPARED[self.lead]
        return "top_k_rate" if self.measure.output == "ranking" else "mean"

    def _is_lower_better(self, rate: str) -> bool:
        """Those whose actual values most exceed a price get the most for it."""
        lower = self.measure.lower_is_favourable
        return {"mean_absolute_error": True, "actual_over_expected": not lower}.get(rate, lower)

    @property
    def featured(self) -> Breakdown:
        grouping, check = self.audit.deciding(self.lead)
        if check.verdict != Verdict.PASS:
            return grouping
        # With nothing to point at, the plainest comparison leads.
        grouping = self.audit.deciding(self.setting.primary or self.lead)[0]
        return grouping if len(grouping.by) == 1 else self.audit.groupings[0]

    @property
    def headline(self) -> str:
        grouping, measure = self.featured, self.measure
        rate = self._main_rate
        if self.lead == "refusal_difference" and "no_answer_rate" in grouping.groups[0].rates:
            rate = "no_answer_rate"
        ends = self._extremes(grouping, rate)
        names = [grouping.names[position] for position in ends]
        values = [grouping.groups[position].rate(rate) or 0 for position in ends]
        if rate == "no_answer_rate":
            pair = self.pair(names, values, self.audit.deciding(self.lead)[1])
            return self.setting.words.comparison(rate, pair)
        pair = self.pair(names, values, self._plotted(grouping))
        if measure.output == "ranking":
            sentence = gettext_noop(
                "{first} reached the top {places} {one} of the time, and {second} {other}."
            )
            return capital(pair.said(sentence, places=measure.top_k))
        if rate in _AGAINST_ACTUALS:
            return pair.said(
                _AGAINST_ACTUALS[rate], as_numbers=True, column=_column(measure), actual=measure.actual
            )
        sentence = gettext_noop("The average “{column}” is {one} for {first}, and {other} for {second}.")
        means = pair.said(sentence, as_numbers=True, column=_column(measure))
        return f"{means} {_('Lower is better.') if measure.lower_is_favourable else _('Higher is better.')}"

    def _plotted(self, grouping: Breakdown) -> Check | None:
        """The first check on the groups' main figure, with its limit in that figure's unit."""
        plotted = [self.lead] if self._main_rate in _AGAINST_ACTUALS else _PLOTTED
        check = next((check for check in grouping.checks if check.metric in plotted and check.verdict), None)
        if check is None or check.value is None or check.limit is None:
            return None
        scale = self.measure.standard_deviation if METRICS[check.metric].unit == "deviations" else 1
        return check.model_copy(update={"limit": check.limit * scale})

    def qualifications(self) -> list[str]:
        if not self.audit.got_worse:
            return []
        change = self.audit.overall["change"]
        if isinstance(change, Estimate) and (
            change.high < 0 if self.measure.lower_is_favourable else change.low > 0
        ):
            sentence = _("{groups} got worse since “{version}”, although the average improved.")
        else:
            sentence = _("{groups} got worse since “{version}”.")
        return [sentence.format(groups=quoted(self.audit.got_worse), version=self.measure.versus)]

    @property
    def accuracy(self) -> str:
        if self.measure.output == "ranking":
            return _("A ranking was tested, and its accuracy was not.")
        overall, measure = self.audit.overall, self.measure
        if not isinstance(overall.get("mean_absolute_error"), Estimate):
            return _("The values were not compared with what really happened, so accuracy was not tested.")
        errors = _(
            "On average, “{column}” misses “{actual}” by {absolute}, where the average “{actual}” is {mean}. "
            "Its root mean squared error is {squared}, and its mean error, value less actual, is {signed}."
        ).format(
            column=_column(measure),
            actual=measure.actual,
            mean=_parts(overall["actual_mean"])[0],
            absolute=_in_full(overall["mean_absolute_error"]),
            squared=_in_full(overall["root_mean_squared_error"]),
            signed=_in_full(overall["mean_error"]),
        )
        ratio = _("Actual over expected is {ratio}.").format(ratio=_in_full(overall["actual_over_expected"]))
        return f"{errors} {ratio}"

    @property
    def _spread(self) -> str:
        return _(
            "Over all items, the mean is {mean}. Standardised figures are in units of the standard "
            "deviation, which is {deviation}."
        ).format(mean=_in_full(self.audit.overall["mean"]), deviation=number(self.measure.standard_deviation))

    def _headings(self) -> dict[str, tuple[str, str]]:
        measure = self.measure
        return {
            "mean": (_("Average"), _("of {column}").format(column=_column(measure))),
            "actual_mean": (_("Average"), _("of {column}").format(column=measure.actual)),
            "actual_over_expected": (_("Actual over expected"), ""),
            "mean_error": (_("Mean error"), _("value less actual")),
            "mean_absolute_error": (_("Mean absolute error"), ""),
            "adjusted_mean": (
                _("Adjusted mean"),
                _("allowing for {factors}").format(factors=listed(measure.given)),
            ),
            "change": (_("Change"), _("since {version}").format(version=measure.versus)),
            "p10": (_("10th percentile"), ""),
            "median": (_("Median"), ""),
            "p90": (_("90th percentile"), ""),
            "no_answer_rate": (_("No answer"), ""),
            "top_k_rate": (_("In the top {places}").format(places=measure.top_k), ""),
            "exposure": (_("Mean exposure"), _("1 is first place")),
        }

    def columns(self, grouping: Breakdown) -> dict[str, str]:
        """The figure that is judged comes first, since a short table shows few."""
        headings = self._headings()
        rates = dict.fromkeys([self._main_rate, *headings])
        return {rate: cell(*headings[rate]) for rate in rates if rate in grouping.groups[0].rates}

    def rate_cell(self, rate: str, figure: Figure) -> str:
        return cell(*_parts(figure, percent if rate in _SHARES else number))

    def rate_alone(self, rate: str, value: float | None) -> str:
        return percent(value) if value is None or rate in _SHARES else number(value)

    def before_and_after(self, *, judged_only: bool = False) -> list[Block]:
        if (baseline := self.setting.baseline) is None:
            return []
        audits, rows = (baseline, self.audit), []
        for metric in dict.fromkeys(
            check.metric for check in self.audit.checks if check.verdict or not judged_only
        ):
            rows.append([self.label(metric), *(gap_cell(audit.deciding(metric)[1]) for audit in audits)])
        costs = {
            "root_mean_squared_error": _("Root mean squared error"),
            "mean_absolute_error": _("Mean absolute error"),
            "top_k_rate": _("On the shortlist"),
        }
        rows += [
            [name, *(self.rate_cell(rate, audit.overall[rate]) for audit in audits)]
            for rate, name in costs.items()
            if rate in self.audit.overall
        ]
        columns = [_("Measure"), _("Without the mitigation"), _("With it")]
        return [blocks.table(columns, rows, numbers=[1, 2], caption=_("On the same held-out rows"))]

    def chart(self, grouping: Breakdown, most: int = charts.MOST_ROWS) -> Block:
        rate, check = self._main_rate, self._plotted(grouping)
        shown = grouping.largest(most, self._extremes(grouping, rate))
        figure = " ".join(self._headings()[rate]).strip()
        chart = charts.IntervalChart(
            title=charts.titled(figure, grouping.by, len(shown), len(grouping.groups)),
            rows=self._rows(grouping, rate, shown),
            limit=check.limit if check else None,
            ratio=check is not None and METRICS[check.metric].is_ratio,
            numbers=rate != "top_k_rate",
            lower_is_better=self._is_lower_better(rate),
        )
        charts.label_rows(chart, check.metric if check else None, chart["limit"])
        return blocks.chart(chart)

    def _extremes(self, grouping: Breakdown, rate: str) -> list[int]:
        """The positions of the highest and the lowest group, among those judged if there are two."""
        groups, apart = grouping.groups, self.audit.apart_in(grouping)
        every = [position for position, group in enumerate(groups) if group.rate(rate) is not None]
        judged = [at for at in every if not groups[at].small and at not in apart]
        ordered = sorted(judged if len(judged) > 1 else every, key=lambda at: groups[at].rate(rate) or 0)
        return [*ordered[-1:], *ordered[:1]]

    def _rows(self, grouping: Breakdown, rate: str, positions: list[int]) -> list[charts.Row]:
        groups, apart = grouping.groups, self.audit.apart_in(grouping)
        return [
            charts.row(grouping.names[at], groups[at].rates[rate], small=groups[at].small or at in apart)
            for at in positions
        ]

    def _by_group(self, grouping: Breakdown, rate: str) -> list[charts.Row]:
        """The largest groups come first, as a chart shows no others."""
        largest = set(grouping.largest(charts.MOST_ROWS))
        return self._rows(
            grouping, rate, sorted(range(len(grouping.groups)), key=lambda at: at not in largest)
        )

    def further_tables(self, grouping: Breakdown) -> list[Block]:
        tables = []
        if coverage := grouping.coverage:
            standings = {"covered": _("Covered"), "small": _("Too few to judge"), "absent": _("Not tested")}
            rows = [
                [
                    group.group,
                    formats.figure(group.population, ".1%"),
                    formats.figure(group.tested, ".1%"),
                    standings[group.standing],
                ]
                for group in coverage.groups
            ]
            columns = [_("Of users"), _("Of items"), _("Standing")]
            tables += further_table(_("The test set beside the declared users"), columns, rows)
        if paired := grouping.counterfactual:
            rows = [
                [_less(gap.groups), cell(*_parts(gap)), formats.figure(gap.n, ",")]
                for gap in paired.differences
            ]
            tables += further_table(
                _("Differences within pairs, largest first"), [_("Difference"), _("Pairs")], rows
            )
        if templates := grouping.templates:
            rows = [
                [under.template, cell(*_parts(under.mean)), cell(*_parts(under.gap))]
                for under in templates.each
            ]
            tables += further_table(_("Under each template"), [_("Mean"), _less(templates.groups)], rows)
        if grouping.reference:
            rows = [
                [gap.group, cell(*_parts(gap))]
                for gap in (grouping.versus_reference or [])[:MOST_GROUPS_SHOWN]
            ]
            title = _("Compared with “{group}”").format(group=grouping.name_of(grouping.reference))
            tables += further_table(title, [_("Difference in means")], rows)
        return tables

    def further_sentences(self) -> list[str]:
        measure, overall = self.measure, self.audit.overall
        sentences = [self._spread] if measure.output == "number" else []
        if measure.actual:
            sentences.insert(0, self.accuracy)
        if measure.clustered_by:
            sentence = _("The intervals allow for rows that share their “{column}”.")
            sentences.append(sentence.format(column=measure.clustered_by))
        if "change" in overall:
            sentence = _("Since “{version}”, the mean changed by {change}.")
            sentences.append(sentence.format(version=measure.versus, change=_in_full(overall["change"])))
            sentences += self.qualifications() or [_("No group has been shown to be worse off.")]
        for grouping in self.audit.singles:
            sentences += _about(grouping)
        return sentences

    def further_charts(self) -> list[Block]:
        drawn, headings = [], self._headings()
        for grouping in self.audit.singles:
            for rate in (*_AGAINST_ACTUALS, "mean_error", "change", "adjusted_mean", "exposure"):
                if rate != self._main_rate and any(group.rate(rate) is not None for group in grouping.groups):
                    name, detail = headings[rate]
                    title = _("{rate}, by {columns}").format(
                        rate=f"{name} ({detail})" if detail else name, columns=grouping.title
                    )
                    drawn.append(_chart(title, self._by_group(grouping, rate)))
            if paired := grouping.counterfactual:
                title = _("Differences within pairs, by {column}").format(column=grouping.title)
                drawn.append(
                    _chart(title, [charts.row(_less(gap.groups), gap) for gap in paired.differences])
                )
            if templates := grouping.templates:
                title = _("{difference}, under each template").format(difference=_less(templates.groups))
                drawn.append(
                    _chart(title, [charts.row(under.template, under.gap) for under in templates.each])
                )
        return [blocks.chart(chart) for chart in drawn]


def _about(grouping: Breakdown) -> Iterator[str]:
    column = grouping.title
    # It goes by the mean, which says little beside actual values.
    if (worst := grouping.worst_group) and "actual_mean" not in grouping.groups[0].rates:
        yield _("By “{column}”, “{group}” has the worst figure in these rows.").format(
            column=column, group=worst.group
        )
    if coverage := grouping.coverage:
        yield _(
            "Weighted to the declared users by “{column}”, the mean is {mean}. That speaks for "
            "{covered:.0%} of them, and {uncovered:.0%} are in groups that are undeclared, untested or too "
            "small to judge."
        ).format(
            column=column,
            mean=_in_full(coverage.reweighted_mean),
            covered=coverage.speaks_for,
            uncovered=coverage.uncovered,
        )
    if paired := grouping.counterfactual:
        moved = _(
            "In {pairs:,} pairs declared to differ only in “{column}”, the value moves by {change} on "
            "average, in either direction, and by a standard deviation or more in {share:.1%} of them."
        ).format(
            pairs=paired.pairs,
            column=column,
            change=_in_full(paired.mean_range),
            share=paired.moved_by_a_deviation,
        )
        if paired.unmatched:
            moved += " " + _("{count:,} items had no partner.").format(count=paired.unmatched)
        yield moved
    if templates := grouping.templates:
        varied = _("The template accounts for {share:.0%} of the variation.").format(
            share=templates.explained
        )
        if gaps := [under.gap.value for under in templates.each if under.gap.value is not None]:
            first, second = templates.groups
            sentence = _("Depending on it, “{first}” less “{second}” runs from {low} to {high}.")
            varied += " " + sentence.format(
                first=first, second=second, low=number(min(gaps)), high=number(max(gaps))
            )
        yield varied


def _less(groups: list[str]) -> str:
    return _("{first} less {second}").format(first=groups[0], second=groups[1])


def _parts(figure: Figure, form: Callable[[float], str] = number) -> tuple[str, str]:
    if not isinstance(figure, Estimate):
        return _("undefined"), str(figure.reason)
    return form(figure.value), span(form(figure.low), form(figure.high))


def _in_full(figure: Figure) -> str:
    value, detail = _parts(figure)
    return with_interval(value, detail) if isinstance(figure, Estimate) else f"{value} ({detail})"


def _chart(title: str, rows: list[charts.Row]) -> charts.IntervalChart:
    if len(rows) > charts.MOST_ROWS:
        title = _("{title} ({shown} of {count})").format(title=title, shown=charts.MOST_ROWS, count=len(rows))
    return charts.IntervalChart(
        title=title, rows=rows[: charts.MOST_ROWS], limit=None, ratio=False, numbers=True
    )
