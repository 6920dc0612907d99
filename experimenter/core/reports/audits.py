"""An audit as blocks. The terminal, the page and the documents all show these, so they cannot disagree."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Self

from experimenter.core.observations.groups import GroupNames
from experimenter.core.observations.naming import named
from experimenter.core.reports import advice, basis, charts, phrases
from experimenter.core.reports.cells import MOST_COLUMNS, gap_cell, verdict_cell, wide_table
from experimenter.core.reports.conclusions import Conclusion
from experimenter.core.reports.words import Pair, Words
from experimenter.core.stats.results import AuditResult, Breakdown, Check, Figure
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block, cell
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import ngettext
from fbd_engine.core.messages import Message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import capital, listed
from fbd_engine.core.verdicts import Verdict, worst

#: By output, its `AuditReport`.
REPORTS = {
    "decision": "experimenter.core.reports.decisions.DecisionReport",
    "number": "experimenter.core.reports.measures.MeasureReport",
    "reply": "experimenter.core.reports.replies.ReplyReport",
    "ranking": "experimenter.core.reports.measures.MeasureReport",
}
#: A page or document shows this many of a grouping's largest groups. An export has them all.
MOST_GROUPS_SHOWN = 200
#: More metrics without a limit than this would bury those that have one.
_MOST_REPORTED = 6
#: On a page, the doubts are given in full up to about this many words, and the chart is short beyond it.
_MOST_WORDS = 100


@dataclass(frozen=True)
class Setting:
    """What a plan, a dataset or a run adds to an audit."""

    primary: str | None = None
    #: By metric, the plan's name for it.
    labels: Mapping[str, str] = field(default_factory=dict)
    words: Words = field(default_factory=Words)
    group_names: GroupNames = field(default_factory=dict)
    #: The same rows, decided without the mitigation.
    baseline: AuditResult | None = None
    notes: Sequence[Message] = ()
    #: A verdict that the result can be no better than, and the sentences that say why and what to do.
    at_best: Verdict | None = None
    caveats: Sequence[str] = ()
    #: By metric, the conventional limit. It is given where no reviewed plan stands behind the limits.
    usual_limits: Mapping[str, float | None] = field(default_factory=dict)


def report_of(audit: AuditResult, setting: Setting | None = None) -> "AuditReport":
    setting = setting or Setting()
    names, baseline = setting.group_names, setting.baseline
    notes = [named(note, names) for note in setting.notes]
    setting = replace(setting, baseline=named(baseline, names) if baseline else None, notes=notes)
    return resolve_name(REPORTS[audit.output])(named(audit, names), setting)


class AuditReport(ABC):
    #: Of figures, in one table of groups.
    most_columns = MOST_COLUMNS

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
    def chart(self, grouping: Breakdown, most: int = charts.MOST_ROWS) -> Block:
        """Of the groups that set the gap, and the largest others."""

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

    def rate_alone(self, rate: str, value: float | None) -> str:
        return phrases.percent(value)

    def largest_groups(self) -> str:
        """The headline's comparison for the two largest groups, where it is about others."""
        return ""

    def before_and_after(self, *, judged_only: bool = False) -> list[Block]:
        """What a mitigation bought, and what it cost."""
        return []

    def held_to(self, verdict: Verdict, caveat: str) -> Self:
        """No better than that verdict, for that reason."""
        at_best, caveats = worst([self.verdict, verdict]), [*self.setting.caveats, caveat]
        return type(self)(self.audit, replace(self.setting, at_best=at_best, caveats=caveats))

    # The layout that they share.

    def blocks(self) -> list[Block]:
        """All of it, for the terminal and the notebook."""
        step = blocks.text(_("Next step: {step}").format(step=self.next_step))
        return [
            self._without_step(self.summary()),
            self.chart(self.featured),
            step,
            *self._details(whole=True),
        ]

    def opening(self) -> list[Block]:
        """What a page shows before the next step: the verdict with every doubt, and one chart."""
        brief = self.brief()
        is_long = advice.word_count([brief["text"], *brief["details"]]) > _MOST_WORDS
        return [brief, self.chart(self.featured, 4 if is_long else 8)]

    def details(self) -> list[Block]:
        """The rest of a page, all folded."""
        limits = blocks.section(_("The limits in detail"), [blocks.bullets(self.unsaid), self.limits()])
        views = blocks.section(_("More charts"), self.further_charts())
        *sections, notes = self._details(whole=False)
        return [blocks.folded(section) for section in (limits, *sections, views, notes)]

    def _details(self, *, whole: bool) -> list[Block]:
        """Unless ``whole``, the groupings of several columns share one section."""
        singles: list[Block] = []
        combined: list[Block] = []
        for grouping in self.groupings:
            # The opening has drawn the featured one, if it had room for all of its groups.
            is_drawn = grouping is self.featured and (whole or len(grouping.groups) <= 4)
            section = self.section(grouping, with_chart=not is_drawn)
            (singles if whole or len(grouping.by) == 1 else combined).append(section)
        if len(combined) > 1:
            verdict = worst(section["verdict"] for section in combined)
            combined = [blocks.section(_("By several columns at once"), combined, verdict)]
        notes = _("Rows used")
        others = [warning for warning in self.warnings if warning not in self.scope]
        if count := len(others):
            notes = ngettext("Rows used, and {count} note", "Rows used, and {count} notes", count)
        return [
            *singles,
            *combined,
            blocks.section(_("What the mitigation changed"), self.before_and_after()),
            blocks.section(_("Other findings"), [blocks.bullets(self.further_sentences())]),
            blocks.section(notes.format(count=count), [blocks.bullets([self.rows_used, *others])]),
        ]

    @cached_property
    def groupings(self) -> list[Breakdown]:
        featured = self.featured
        return [featured, *(grouping for grouping in self.audit.groupings if grouping is not featured)]

    def label(self, metric: str) -> str:
        return self.setting.labels.get(metric) or METRICS[metric].label

    def label_by(self, metric: str, grouping: Breakdown) -> str:
        return _("{metric}, by {columns}").format(metric=self.label(metric), columns=grouping.title)

    def pair(self, names: Sequence[str], values: Sequence[float], check: Check | None = None) -> Pair:
        """``check`` is the one whose limit is on the gap between these values."""
        nouns = {name for by_label in self.setting.group_names.values() for name in by_label.values()}
        return Pair(names, values, nouns, check.metric if check else None, check.limit if check else None)

    @property
    def finding(self) -> str:
        return " ".join([self._gap, *self.setting.caveats])

    @property
    def _gap(self) -> str:
        grouping, check = self.audit.deciding(self.lead)
        opening = _("The metric is {metric}, by {columns}.")
        opening = opening.format(metric=self.label(self.lead), columns=listed(grouping.by))
        return " ".join([opening, phrases.finding(check), *self.qualifications()])

    @property
    def _conclusion(self) -> Conclusion:
        return Conclusion(self.audit, self.verdict, self.lead, self.setting.usual_limits)

    @property
    def next_step(self) -> str:
        return self._conclusion.next_step

    @property
    def warnings(self) -> list[str]:
        return [str(warning) for warning in (*self.audit.warnings, *self.setting.notes)]

    @property
    def scope(self) -> list[str]:
        return phrases.scope([*self.audit.warnings, *self.setting.notes])

    @property
    def rows_used(self) -> str:
        return basis.rows_used(self.audit)

    @property
    def what_is_favourable(self) -> str:
        return " ".join(basis.favourable(chosen) for chosen in self.audit.favourable)

    @property
    def doubts(self) -> list[str]:
        return [str(doubt.message) for doubt in self.audit.doubts or []]

    def summary(self) -> Block:
        """Doubts come before the figures, unless the result fails regardless of them."""
        details = [self._gap, *phrases.not_judged(self.audit)]
        if largest := self.largest_groups():
            details.insert(0, _("The two largest groups: {comparison}").format(comparison=largest))
        return self._verdict(self.doubts, [*details, self.what_is_favourable])

    def brief(self, most_words: int = _MOST_WORDS) -> Block:
        """The summary, for where the next step follows. Beyond ``most_words``, doubts go by their kind."""
        doubts = advice.doubts_in_view(self.audit.doubts or [], most_words if self._is_in_doubt else 0)
        if self._is_in_doubt:
            return self._without_step(self._verdict(doubts, []))
        details = [self._gap, *phrases.not_judged(self.audit, most=3), self.what_is_favourable]
        return self._without_step(self._verdict(doubts, details))

    @property
    def unsaid(self) -> list[str]:
        """What the summary says, and the opening has no room for."""
        said = [*self.brief()["details"], self.next_step]
        return [sentence for sentence in self.summary()["details"] if sentence not in said]

    @property
    def _is_in_doubt(self) -> bool:
        return bool(self.doubts) and self.verdict != Verdict.FAIL

    def _verdict(self, doubts: list[str], details: list[str]) -> Block:
        check, caveats = self.audit.deciding(self.lead)[1], self.setting.caveats
        if self.audit.verdict == Verdict.FAIL:
            # The limit that is broken is explained first.
            details, caveats = [*details, *caveats], []
        headline = f"{self.headline} {self._conclusion.sentence}"
        if check.low is None:
            headline = self.why_not_computable(check)
            details = [advice.remedy(check.reason), *(each for each in details if each != self._gap)]
        if not self._is_in_doubt:
            return blocks.verdict(self.verdict, headline, [*caveats, *self.scope, *details, *doubts])
        found = headline if check.low is None else self.headline
        return blocks.verdict(
            self.verdict,
            _("These rows cannot support a pass."),
            [*doubts, *caveats, found, *self.scope, *details],
        )

    def _without_step(self, verdict: Block) -> Block:
        """For where the next step follows."""
        return verdict | {"details": [said for said in verdict["details"] if said != self.next_step]}

    def why_not_computable(self, check: Check) -> str:
        sentence = _("{metric} cannot be computed, because {reason}.")
        return sentence.format(metric=self.label(check.metric), reason=check.reason)

    @property
    def obstacle(self) -> str:
        """All that keeps a limit from being computed, and what to do about it."""
        check = self.audit.deciding(self.lead)[1]
        own = [self.why_not_computable(check), advice.remedy(check.reason)] if check.low is None else []
        return " ".join([*own, *self.setting.caveats])

    def standing(self, verdict: Verdict | None) -> Verdict | None:
        """A part's verdict. A doubt that no check holds is about them all."""
        is_about_all = self.doubts and not any(check.doubts for check in self.audit.checks)
        return Verdict.INCONCLUSIVE if verdict == Verdict.PASS and is_about_all else verdict

    def limits(self, most: int | None = None) -> Block:
        """Each limit with the grouping that decides it, the worst first."""
        metrics = dict.fromkeys(check.metric for check in self.audit.checks if check.verdict)
        deciding = sorted(
            map(self.audit.deciding, metrics), key=lambda pair: [*Verdict, None].index(pair[1].verdict)
        )
        rows = [(self.label_by(check.metric, grouping), check) for grouping, check in deciding]
        return self._checks("", rows[:most])

    def section(self, grouping: Breakdown, *, with_chart: bool = True) -> Block:
        judged = [(self.label(check.metric), check) for check in grouping.checks if check.verdict]
        reported = [(self.label(check.metric), check) for check in grouping.checks if not check.verdict]
        caption = _("Gaps by {columns}").format(columns=grouping.title)
        more = self.further_tables(grouping)
        if judged and len(reported) > _MOST_REPORTED:
            more.append(self._checks(_("Metrics that have no limit"), reported))
            reported = []
        parts = [
            *([self.chart(grouping)] if with_chart else []),
            *self.rates(grouping, with_baseline=True),
            self._checks(caption, judged + reported),
            blocks.fold(_("More tables"), more, is_open=self.audit.measure is not None),
        ]
        title = _("By {columns}").format(columns=grouping.title)
        return blocks.section(title, parts, self.standing(grouping.verdict))

    def baseline_of(self, grouping: Breakdown) -> Breakdown | None:
        earlier = self.setting.baseline.groupings if self.setting.baseline else []
        return next((before for before in earlier if before.by == grouping.by), None)

    def row_name(self, grouping: Breakdown, position: int) -> str:
        name = grouping.names[position]
        return (
            _("{group} (too small to judge)").format(group=name) if grouping.groups[position].small else name
        )

    def rates(
        self,
        grouping: Breakdown,
        *,
        most: int | None = None,
        most_groups: int = MOST_GROUPS_SHOWN,
        with_baseline: bool = False,
    ) -> list[Block]:
        """The table of groups, with at most ``most`` rates."""
        columns = dict(list(self.columns(grouping).items())[:most])
        before = self.baseline_of(grouping) if with_baseline else None
        rows = []
        for position in grouping.largest(most_groups):
            group = grouping.groups[position]
            row = [self.row_name(grouping, position), formats.figure(group.n, ",")]
            for rate in columns:
                lines = [self.rate_cell(rate, group.rates[rate])]
                if before:
                    was = self.rate_alone(rate, before.groups[position].rate(rate))
                    lines.append(_("before: {rate}").format(rate=was))
                row.append(cell(*lines))
            rows.append(row)
        caption = _("Figures by {columns}, with 95% intervals").format(columns=grouping.title)
        tables = wide_table(
            caption, [_("Group"), _("Rows"), *columns.values()], rows, kept=2, most=self.most_columns
        )
        if not_shown := len(grouping.groups) - len(rows):
            sentence = _("Smaller groups that were tested too, and are in the workbook: {count:,}.")
            tables.append(blocks.note(sentence.format(count=not_shown)))
        return tables

    def _checks(self, caption: str, checks: list[tuple[str, Check]]) -> Block:
        rows = [
            (
                label,
                gap_cell(check),
                capital(phrases.limit_text(check.metric, check.limit)),
                verdict_cell(self.standing(check.verdict), check.reason),
            )
            for label, check in checks
        ]
        columns = [_("Metric"), _("Between the groups"), _("Limit"), _("Verdict")]
        return blocks.table(columns, rows, numbers=[1], verdicts=[3], caption=caption)
