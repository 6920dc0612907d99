"""An audit as blocks. The terminal, the page and the documents all show these, so they cannot disagree."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pkgutil import resolve_name

from experimenter.core.reports import phrases
from experimenter.core.reports.words import Words
from experimenter.core.stats.results import AuditResult, Breakdown, Check, Favourable, Figure
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block, cell
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.messages import Message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import capital, listed, quoted
from fbd_engine.core.verdicts import Verdict, verdict_name, worst

#: By output, its `AuditReport`.
REPORTS = {
    "decision": "experimenter.core.reports.decisions.DecisionReport",
    "number": "experimenter.core.reports.measures.MeasureReport",
    "ranking": "experimenter.core.reports.measures.MeasureReport",
}
#: A page or document shows this many of a grouping's largest groups. An export has them all.
MOST_GROUPS_SHOWN = 200
#: More columns of figures than this do not fit across a page.
_MOST_COLUMNS = 6
#: More metrics without a limit than this would bury those that have one.
_MOST_REPORTED = 6
_LEFT_OUT = {
    "no decision": gettext_noop("Left out, with no decision: {count:,}."),
    "no outcome": gettext_noop("Left out, with no outcome: {count:,}."),
    "no value": gettext_noop("Left out, with no value: {count:,}."),
    "no weight": gettext_noop("Left out, with no weight: {count:,}."),
    "not kept": gettext_noop("Not among the rows to keep: {count:,}."),
}


@dataclass(frozen=True)
class Setting:
    """What a plan, a dataset or a run adds to an audit."""

    primary: str | None = None
    #: By metric, the plan's name for it.
    labels: Mapping[str, str] = field(default_factory=dict)
    words: Words = field(default_factory=Words)
    #: The same rows, decided without the mitigation.
    baseline: AuditResult | None = None
    notes: Sequence[Message] = ()
    #: A verdict that the result can be no better than, and the sentences that say why.
    at_best: Verdict | None = None
    caveats: Sequence[str] = ()


def report_of(audit: AuditResult, setting: Setting | None = None) -> "AuditReport":
    return resolve_name(REPORTS[audit.output])(audit, setting or Setting())


class AuditReport(ABC):
    def __init__(self, audit: AuditResult, setting: Setting) -> None:
        self.audit, self.setting = audit, setting
        self.verdict = worst([audit.verdict, setting.at_best])
        self.lead = audit.leading_metric(setting.primary)

    # What each kind of output says for itself.

    @property
    @abstractmethod
    def featured(self) -> Breakdown:
        """The grouping that the headline is about."""

    @property
    @abstractmethod
    def headline(self) -> str: ...

    @property
    @abstractmethod
    def accuracy(self) -> str: ...

    @abstractmethod
    def qualifications(self) -> list[str]:
        """Sentences that the finding should not be read without."""

    @abstractmethod
    def chart(self, grouping: Breakdown) -> Block: ...

    @abstractmethod
    def columns(self, grouping: Breakdown) -> dict[str, str]:
        """By rate, its heading in the table of groups."""

    @abstractmethod
    def rate_cell(self, rate: str, figure: Figure) -> str: ...

    @abstractmethod
    def further_tables(self, grouping: Breakdown) -> list[Block]: ...

    @abstractmethod
    def further_sentences(self) -> list[str]:
        """What was found beyond the gaps between named groups."""

    @abstractmethod
    def further_charts(self) -> list[Block]: ...

    def largest_groups(self) -> str:
        """The headline's comparison for the two largest groups, where it is about others."""
        return ""

    def before_and_after(self, *, judged_only: bool = False) -> list[Block]:
        """What a mitigation bought, and what it cost."""
        return []

    # The layout that they share.

    def blocks(self) -> list[Block]:
        sections = [self.section(grouping) for grouping in self.groupings]
        return [
            self.summary(),
            sections[0],
            blocks.section(_("What the mitigation changed"), self.before_and_after()),
            *sections[1:],
            blocks.section(_("Beyond the gaps"), [blocks.bullets(self.further_sentences())]),
            blocks.section(_("Rows and notes"), [blocks.bullets([self.rows_used, *self.warnings])]),
        ]

    @cached_property
    def groupings(self) -> list[Breakdown]:
        featured = self.featured
        return [featured, *(grouping for grouping in self.audit.groupings if grouping is not featured)]

    def label(self, metric: str) -> str:
        return self.setting.labels.get(metric) or METRICS[metric].label

    def label_by(self, metric: str, grouping: Breakdown) -> str:
        return _("{metric}, by {columns}").format(metric=self.label(metric), columns=grouping.title)

    @property
    def finding(self) -> str:
        grouping, check = self.audit.deciding(self.lead)
        opening = f"{self.label_by(self.lead, grouping)}."
        return " ".join([opening, phrases.finding(check), *self.qualifications(), *self.setting.caveats])

    @property
    def not_judged(self) -> str:
        return listed(self.audit.not_judged, most=12)

    @property
    def warnings(self) -> list[str]:
        return [str(warning) for warning in (*self.audit.warnings, *self.setting.notes)]

    @property
    def rows_used(self) -> str:
        rows = self.audit.rows
        if self.audit.measure:
            used = _("{used:,} of {read:,} rows were used.")
        else:
            used = _("{used:,} of {read:,} rows were used, and {known:,} have an outcome to compare with.")
        sentences = [used.format(used=rows.used, read=rows.read, known=rows.with_outcome)]
        if rows.people:
            sentences.append(_("They stand for {count:,} people.").format(count=rows.people))
        sentences += [_(_LEFT_OUT[reason]).format(count=count) for reason, count in rows.excluded.items()]
        return " ".join(sentences)

    @property
    def what_is_favourable(self) -> str:
        return " ".join(_favourable(chosen) for chosen in self.audit.favourable)

    @property
    def doubts(self) -> list[str]:
        return [str(doubt.message) for doubt in self.audit.doubts or []]

    def summary(self) -> Block:
        """Doubts come before the figures, unless the result fails regardless of them."""
        details = [self.finding]
        if largest := self.largest_groups():
            details.insert(0, _("The two largest groups: {comparison}").format(comparison=largest))
        if self.not_judged:
            details.append(_("Too small to judge: {groups}.").format(groups=self.not_judged))
        if self.verdict == Verdict.FAIL or not self.doubts:
            return blocks.verdict(
                self.verdict, self.headline, [*details, *self.doubts, self.what_is_favourable]
            )
        if self.audit.deciding(self.lead)[1].low is not None:
            details.insert(0, self.headline)
        headline = _("These rows cannot support a pass.")
        return blocks.verdict(self.verdict, headline, [*self.doubts, *details, self.what_is_favourable])

    def section(self, grouping: Breakdown) -> Block:
        judged = [check for check in grouping.checks if check.verdict]
        reported = [check for check in grouping.checks if not check.verdict]
        caption = _("Gaps by {columns}").format(columns=grouping.title)
        more = self.further_tables(grouping)
        if judged and len(reported) > _MOST_REPORTED:
            more.append(self._checks(_("Metrics that have no limit"), reported))
            reported = []
        parts = [
            self.chart(grouping),
            *self.rates(grouping, with_baseline=True),
            self._checks(caption, judged + reported),
            blocks.fold(_("More tables"), more, is_open=self.audit.measure is not None),
        ]
        return blocks.section(_("By {columns}").format(columns=grouping.title), parts, grouping.verdict)

    def baseline_of(self, grouping: Breakdown) -> Breakdown | None:
        earlier = self.setting.baseline.groupings if self.setting.baseline else []
        return next((before for before in earlier if before.by == grouping.by), None)

    def rates(
        self, grouping: Breakdown, *, most: int | None = None, with_baseline: bool = False
    ) -> list[Block]:
        """The table of groups, with at most ``most`` rates."""
        columns = dict(list(self.columns(grouping).items())[:most])
        before = self.baseline_of(grouping) if with_baseline else None
        rows = []
        for position in grouping.largest(MOST_GROUPS_SHOWN):
            group, name = grouping.groups[position], grouping.names[position]
            row = [
                _("{group} (too small to judge)").format(group=name) if group.small else name,
                f"{group.n:,}",
            ]
            for rate in columns:
                lines = [self.rate_cell(rate, group.rates[rate])]
                if before:
                    was = phrases.percent(before.groups[position].rate(rate))
                    lines.append(_("before: {rate}").format(rate=was))
                row.append(cell(*lines))
            rows.append(row)
        caption = _("Figures by {columns}, with 95% intervals").format(columns=grouping.title)
        tables = wide_table(caption, [_("Group"), _("Rows"), *columns.values()], rows, kept=2)
        if not_shown := len(grouping.groups) - len(rows):
            sentence = _("{count:,} smaller groups are judged, but shown only in the run's own tables.")
            tables.append(blocks.note(sentence.format(count=not_shown)))
        return tables

    def _checks(self, caption: str, checks: list[Check]) -> Block:
        rows = [
            (
                self.label(check.metric),
                gap_cell(check),
                capital(phrases.limit_text(check.metric, check.limit)),
                cell(verdict_name(check.verdict), str(check.reason or "")),
            )
            for check in checks
        ]
        columns = [_("Metric"), _("Between the groups"), _("Limit"), _("Verdict")]
        return blocks.table(columns, rows, numbers=[1], verdicts=[3], caption=caption)


def _favourable(chosen: Favourable) -> str:
    if chosen.below is not None:
        return _("A “{column}” below {cutoff:g} is favourable.").format(
            column=chosen.column, cutoff=chosen.below
        )
    if chosen.at_least is not None:
        sentence = _("A “{column}” of {cutoff:g} or more is favourable.")
        return sentence.format(column=chosen.column, cutoff=chosen.at_least)
    sentence = _("In “{column}”, {labels} is favourable.")
    return sentence.format(column=chosen.column, labels=quoted(chosen.labels, joiner="or"))


def gap_cell(check: Check) -> str:
    is_infinite = check.value is None and check.low is not None
    figure = _("infinite") if is_infinite else phrases.amount(check.metric, check.value)
    note = "" if check.without_small_groups == "same" else _("set by a group too small to judge")
    return cell(figure, phrases.interval(check.metric, check.low, check.high), note, _estimators(check))


def _estimators(check: Check) -> str:
    if check.estimators is None:
        return ""
    weighted, linear = (
        phrases.amount(check.metric, span.value, infinite=True)
        for span in (check.estimators.weighted, check.estimators.linear)
    )
    return _("weighted estimate {weighted}, linear {linear}").format(weighted=weighted, linear=linear)


def wide_table(caption: str, columns: list[str], rows: list[list[str]], *, kept: int) -> list[Block]:
    """As many tables as the columns need, each repeating the first ``kept`` of them."""
    tables: list[Block] = []
    for start in range(kept, max(len(columns), kept + 1), _MOST_COLUMNS):
        shown = [*range(kept), *range(start, min(start + _MOST_COLUMNS, len(columns)))]
        tables.append(
            blocks.table(
                [columns[column] for column in shown],
                [[row[column] for column in shown] for row in rows],
                numbers=range(1, len(shown)),
                caption=_("{caption}, continued").format(caption=caption) if tables else caption,
            )
        )
    return tables


def further_table(caption: str, columns: list[str], rows: list[list[str]]) -> list[Block]:
    """Each row begins with its name."""
    return wide_table(caption, [_("Row"), *columns], rows, kept=1)
