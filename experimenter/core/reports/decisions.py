"""How an audit of decisions reads."""

from collections.abc import Sequence
from functools import cached_property

from experimenter.core.outputs.decision import one_sided
from experimenter.core.reports import charts, decision_charts, rounding
from experimenter.core.reports.audits import AuditReport
from experimenter.core.reports.cells import further_table, gap_cell, verdict_cell
from experimenter.core.reports.phrases import bounds, percent, share_in_full, span
from experimenter.core.reports.words import OF_OUTCOMES, Words
from experimenter.core.stats.results import (
    Breakdown,
    Check,
    Clearest,
    Estimate,
    Figure,
    Stratum,
    SubgroupSearch,
    deciding,
)
from experimenter.core.training.effects import BURDENS
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block, cell
from fbd_engine.core.language import gettext as _
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import listed, quote, quoted
from fbd_engine.core.verdicts import Verdict

_ALWAYS_SHOWN = ("selection_rate", "fnr", "fpr", "accuracy", "auc")
_MOST_GROUPS_ACROSS = 12


class DecisionReport(AuditReport):
    @cached_property
    def words(self) -> Words:
        return self.setting.words.for_outcomes() if self.audit.labels_only else self.setting.words

    @cached_property
    def _featured_check(self) -> tuple[Breakdown, Check]:
        grouping, check = self.audit.deciding(self.lead)
        # With nothing to point at, the plainest comparison leads.
        return deciding(self.audit.singles, self.lead) if check.verdict == Verdict.PASS else (grouping, check)

    @property
    def featured(self) -> Breakdown:
        return self._featured_check[0]

    @property
    def headline(self) -> str:
        return self._clearest_gap(*self._featured_check)

    def _clearest_gap(self, grouping: Breakdown, check: Check) -> str:
        clearest = check.clearest
        if clearest is None:
            return self.why_not_computable(check)
        pair = self.pair([grouping.names[position] for position in clearest.groups], clearest.values, check)
        return self.words.comparison(self._worded(clearest.rate), pair, clearest.stratum)

    def _worded(self, rate: str) -> str:
        return OF_OUTCOMES.get(rate, rate) if self.audit.labels_only else rate

    def largest_groups(self) -> str:
        grouping, check = self._featured_check
        clearest, groups = check.clearest, grouping.groups
        largest = sorted(grouping.largest(2), key=lambda position: -groups[position].n)
        if clearest is None or clearest.stratum or set(largest) == set(clearest.groups):
            return ""
        rates = [rate for position in largest if (rate := groups[position].rate(clearest.rate)) is not None]
        if len(rates) < 2:
            return ""
        pair = self.pair([grouping.names[position] for position in largest], rates, check)
        return self.words.comparison(self._worded(clearest.rate), pair)

    def qualifications(self) -> list[str]:
        sentences, grouping = [], self.audit.deciding(self.lead)[0]
        raw = next((check for check in grouping.checks if check.metric == "demographic_parity"), None)
        if raw and METRICS[self.lead].within == "strata":
            sentence = _("Without allowing for the factors: {comparison}")
            sentences.append(sentence.format(comparison=self._clearest_gap(grouping, raw)))
        if self.audit.doubts is None:
            # Version 0.1.0 raised no doubt about such a limit, and this caution was all that it gave.
            sentences += [str(caution) for caution in one_sided(self.audit.overall)]
        return sentences

    @property
    def accuracy(self) -> str:
        figure = self.audit.overall["accuracy"]
        rows = self.audit.rows
        if isinstance(figure, Estimate) and rows.with_outcome == rows.used:
            sentence = _(
                "The decision matched the recorded outcome in {share} of cases (95% interval {interval})."
            )
        elif isinstance(figure, Estimate):
            sentence = _(
                "The decision matched the recorded outcome in {share} of the cases that have one (95% "
                "interval {interval}). That leaves out {lacking:,} of {used:,} cases."
            )
        elif figure.at_least is None or figure.at_most is None:
            return _("Accuracy is not known, because the data holds no outcomes.")
        else:
            sentence = _(
                "Accuracy is not known, because {reason}. It could be anything from {low} to {high}."
            )
            return sentence.format(
                reason=figure.reason, low=rounding.share(figure.at_least), high=rounding.share(figure.at_most)
            )
        return sentence.format(
            share=rounding.share(figure.value),
            interval=span(rounding.share(figure.low), rounding.share(figure.high)),
            lacking=rows.used - rows.with_outcome,
            used=rows.used,
        )

    def columns(self, grouping: Breakdown) -> dict[str, str]:
        limited = [check.metric for check in grouping.checks if check.limit is not None]
        compared = [rate for metric in (self.lead, *limited) for rate in METRICS[metric].rates]
        return {
            rate: cell(self.words.rate_name(rate), self.words.rate_base(rate))
            for rate in (*compared, *_ALWAYS_SHOWN)
            if any(_says_something(group.rates.get(rate)) for group in grouping.groups)
        }

    def rate_cell(self, rate: str, figure: Figure) -> str:
        return _share(figure)

    def chart(self, grouping: Breakdown, most: int = charts.MOST_ROWS) -> Block:
        check = next(check for check in grouping.checks if check.metric == self.lead)
        where = check.clearest or Clearest(rate="selection_rate", stratum=None, groups=[], values=[])
        baseline = self.baseline_of(grouping)
        figures, before = (
            self._figures_at(grouping, where),
            self._figures_at(baseline, where) if baseline else [],
        )
        title = self.words.rate_name(self._worded(where.rate))
        if where.stratum:
            title = _("{rate}, with {stratum}").format(rate=title, stratum=where.stratum)
        if base := self.words.rate_base(where.rate):
            title = _("{rate} (as a share {base})").format(rate=title, base=base)
        shown, rows = grouping.largest(most, where.groups), []
        unknown = self.audit.apart_in(grouping)
        for position in shown:
            is_apart = grouping.groups[position].small or position in unknown
            row = charts.row(grouping.names[position], figures[position], small=is_apart)
            row["before"] = before[position].value if before else None
            rows.append(row)
        chart = charts.IntervalChart(
            title=charts.titled(title, grouping.by, len(shown), len(grouping.groups)),
            limit=None if check.low is None else check.limit,
            ratio=METRICS[self.lead].is_ratio,
            rows=rows,
            lower_is_better=where.rate in BURDENS,
        )
        if METRICS[self.lead].comparison == "multiple":
            chart["ratio"] = chart["lower_is_better"] = True
            chart["limit"] = 1 / chart["limit"] if chart["limit"] else None
        charts.label_rows(chart, check.metric, check.limit)
        return blocks.chart(chart)

    def _figures_at(self, grouping: Breakdown, where: Clearest) -> list[Figure]:
        if not where.stratum:
            return [group.rates[where.rate] for group in grouping.groups]
        strata = grouping.strata if METRICS[self.lead].within == "strata" else grouping.score_bands
        return next((stratum.rates for stratum in strata or [] if stratum.name == where.stratum), [])

    def further_tables(self, grouping: Breakdown) -> list[Block]:
        """For a single attribute, with a column for each of its largest groups."""
        if len(grouping.by) > 1:
            return []
        shown, tables = grouping.largest(_MOST_GROUPS_ACROSS), []
        names = [grouping.names[position] for position in shown]
        for title, rows in self._rows_by_title(grouping).items():
            kept = [[name, *(cells[position] for position in shown)] for name, cells in rows]
            tables += further_table(_of_the_largest(title, shown, grouping), names, kept)
        return tables

    def _rows_by_title(self, grouping: Breakdown) -> dict[str, list[tuple[str, list[str]]]]:
        def by_stratum(strata: list[Stratum]) -> list[tuple[str, list[str]]]:
            return [(stratum.name, [_share(figure) for figure in stratum.rates]) for stratum in strata]

        tables, selection = {}, self.words.rate_name("selection_rate")
        stratified = {METRICS[check.metric].within for check in grouping.checks}
        if grouping.strata and "strata" in stratified:
            disparities = [
                _decimal(group.rates["conditional_demographic_disparity"], "+.3f")
                for group in grouping.groups
            ]
            tables[_("{rate}, within each stratum").format(rate=selection)] = [
                *by_stratum(grouping.strata),
                (_("Conditional demographic disparity (above zero: the group fares worse)"), disparities),
            ]
        if grouping.score_bands and "score_bands" in stratified:
            title = _("{rate}, within each band of the score").format(rate=self.words.rate_name("base_rate"))
            tables[title] = by_stratum(grouping.score_bands)
        if grouping.classes:
            rows = [
                (_("Share in “{label}”").format(label=kind.label), kind.rate) for kind in grouping.classes
            ]
            recall = _("Of those truly “{label}”, share decided so")
            rows += [(recall.format(label=kind.label), kind.recall) for kind in grouping.classes]
            tables[_("Each class on its own")] = [
                (name, [_share(figure) for figure in figures])
                for name, figures in rows
                if any(figure.value is not None for figure in figures)
            ]
        if grouping.reference:
            compared = [(group.versus_reference or {}).get("selection_rate") for group in grouping.groups]
            title = _("{rate}, compared with “{group}”")
            tables[title.format(rate=selection, group=grouping.name_of(grouping.reference))] = [
                (
                    _("Difference"),
                    [_decimal(versus.difference, "+.3f") if versus else "–" for versus in compared],
                ),
                (_("Ratio"), [_decimal(versus.ratio, ".3f") if versus else "–" for versus in compared]),
            ]
        return tables

    def before_and_after(self, *, judged_only: bool = False) -> list[Block]:
        def side(check: Check) -> tuple[str, str]:
            why = check.reason if check.low is None else None
            return gap_cell(check), verdict_cell(check.verdict, why) if check.verdict else ""

        baseline = self.setting.baseline
        if baseline is None:
            return []
        selection = _("{rate}, overall").format(rate=self.words.rate_name("selection_rate"))
        rows = [
            (name, percent(baseline.overall[rate].value), "", percent(self.audit.overall[rate].value), "")
            for rate, name in (("accuracy", _("Accuracy")), ("selection_rate", selection))
        ]
        for grouping, before in zip(self.audit.groupings, baseline.groupings, strict=True):
            for check, was in zip(grouping.checks, before.checks, strict=True):
                if check.verdict or (len(grouping.by) == 1 and not judged_only):
                    rows.append((self.label_by(check.metric, grouping), *side(was), *side(check)))
        columns = [_("Measure"), _("Before"), _("Verdict before"), _("After"), _("Verdict after")]
        caption = _("Before and after the mitigation, on the same held-out rows")
        return [blocks.table(columns, rows, numbers=[1, 3], verdicts=[2, 4], caption=caption)]

    def further_sentences(self) -> list[str]:
        audit, sentences = self.audit, []
        for grouping in audit.groupings:
            if worst := grouping.worst_group_error:
                sentence = _(
                    "By {columns}, of the groups large enough to judge, “{group}” has the highest share of "
                    "mistakes in these rows: {share}."
                )
                sentences.append(
                    sentence.format(columns=grouping.title, group=worst.group, share=share_in_full(worst))
                )
        if audit.theil_index and audit.theil_index.value is not None:
            sentence = _(
                "The Theil index is {index:.3f}. It is 0 when mistakes help or harm nobody more than others."
            )
            sentences.append(sentence.format(index=audit.theil_index.value))
        if isinstance(audit.consistency, Estimate):
            sentence = _("Of each person's five most similar cases, {share} got the same decision.")
            sentences.append(sentence.format(share=share_in_full(audit.consistency)))
        if audit.subgroups:
            sentences += self._about_subgroups(audit.subgroups)
        return sentences

    def _about_subgroups(self, search: SubgroupSearch) -> list[str]:
        sentences = []
        if search.left_out:
            sentence = _("{columns} alone fixes the decision, so it was left out of the checks on inputs.")
            sentences.append(sentence.format(columns=quoted(search.left_out)))
        if search.measure == "fnr":
            sentence = _(
                "Of people who {good_outcome} with {conditions}, {share} were {bad_decision}, against "
                "{others} of the rest. This was confirmed on rows that the search did not see."
            )
        else:
            sentence = _(
                "Of people with {conditions}, {share} were {bad_decision}, against {others} of the rest. "
                "This was confirmed on rows that the search did not see."
            )
        confirmed = [
            sentence.format(
                conditions=listed([f"{term.column} {quote(term.value)}" for term in subgroup.conditions]),
                share=share_in_full(subgroup.rate),
                others=rounding.share(subgroup.others.value),
                **vars(self.words),
            )
            for subgroup in search.found
            if subgroup.confirmed
        ]
        none = _(
            "A search for further subgroups that fare badly confirmed none, but there may still be some."
        )
        return sentences + (confirmed or [none])

    def further_charts(self) -> list[Block]:
        rate, drawn = METRICS[self.lead].rates[0], []
        if all(group.rate(rate) is None for group in self.audit.groupings[0].groups):
            rate = "selection_rate"
        # Outcomes that are known after one decision only would draw a curve of those who were picked.
        knows_outcomes = isinstance(self.audit.overall.get("base_rate"), Estimate)
        for grouping in self.audit.groupings:
            if len(grouping.by) == 2:
                drawn.append(decision_charts.heat_map(grouping, rate, self.words))
            if (
                knows_outcomes
                and len(grouping.by) == 1
                and grouping.score_bands
                and len(grouping.score_bands) > 1
            ):
                drawn.append(decision_charts.calibration(grouping, grouping.score_bands, self.words))
        if self.audit.cutoffs and len(self.audit.cutoffs) > 1:
            drawn.append(decision_charts.cutoffs(self.audit.cutoffs))
        return drawn


def _says_something(figure: Figure | None) -> bool:
    return figure is not None and (isinstance(figure, Estimate) or figure.at_least is not None)


def _share(figure: Figure) -> str:
    if isinstance(figure, Estimate):
        return cell(percent(figure.value), bounds(figure))
    if figure.at_least is None or figure.at_most is None:
        return cell(percent(None), str(figure.reason))
    return cell(
        _("not known"), span(formats.figure(figure.at_least, ".0%"), formats.figure(figure.at_most, ".0%"))
    )


def _decimal(figure: Figure, form: str) -> str:
    if not isinstance(figure, Estimate):
        return cell(_("undefined"), str(figure.reason))
    return cell(format(figure.value, form), span(format(figure.low, form), format(figure.high, form)))


def _of_the_largest(title: str, shown: Sequence[int], grouping: Breakdown) -> str:
    if len(shown) == len(grouping.groups):
        return title
    return _("{title} (the {count} largest groups)").format(title=title, count=len(shown))
