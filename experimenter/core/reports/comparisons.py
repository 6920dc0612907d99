"""A comparison of mitigations as blocks, for the terminal, the notebook, the page and the documents."""

import math
from functools import cached_property

from experimenter.core.observations.groups import GroupNames
from experimenter.core.observations.naming import named
from experimenter.core.reports import advice, charts, experiments, phrases, rounding
from experimenter.core.reports.cells import verdict_cell, wide_table
from experimenter.core.reports.frontier import Cost, FrontierChart, Mark, PlottedGap
from experimenter.core.reports.phrases import amount, bare_amount, bounds, percent
from experimenter.core.reports.words import Words
from experimenter.core.stats.results import Estimate, Figure
from experimenter.core.training.effects import rates_shown
from experimenter.core.training.results import (
    DeclaredCandidate,
    FittedCandidate,
    Leaderboard,
    UnfittedCandidate,
)
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block, cell
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop, ngettext
from fbd_engine.core.messages import Message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import capital, labelled, listed
from fbd_engine.core.verdicts import Verdict

_LEVELLING = {
    "up": gettext_noop("By {columns}, the worst-off group gains, and no other large group loses."),
    "trade-off": gettext_noop("By {columns}, the worst-off group gains, and another loses."),
    "down": gettext_noop("By {columns}, the worst-off group gains nothing, and another loses."),
}
#: By the key of the reason why nothing is recommended, what to do.
_WITHOUT_CHOICE = {
    "training.none_beyond_doubt": advice.SETTLE_DOUBTS,
    "training.none_allowed": gettext_noop(
        "Compare other methods or a chain. If you can accept what speaks against a candidate, choose it "
        "yourself."
    ),
}
_MOST_IN_CHART = 6
_COSTS = {
    "number": gettext_noop("root mean squared error"),
    "ranking": gettext_noop("the share who join or leave the shortlist"),
}
#: The figures of groups that have no words of the team's own, and whether each is a share.
_FIGURES = {
    "mean": (gettext_noop("Average"), False),
    "actual_over_expected": (gettext_noop("Actual over expected"), False),
    "mean_error": (gettext_noop("Mean error"), False),
    "mean_absolute_error": (gettext_noop("Mean absolute error"), False),
    "top_k_rate": (gettext_noop("On the shortlist"), True),
    "exposure": (gettext_noop("Mean exposure"), False),
}


class ComparisonReport:
    """For a project. A page's button for a candidate goes in the late block named by its method."""

    def __init__(
        self, board: Leaderboard, words: Words, metric_label: str, group_names: GroupNames | None = None
    ) -> None:
        self.group_names = group_names or {}
        self.board, self.words, self.metric_label = named(board, self.group_names), words, metric_label

    @cached_property
    def ranked(self) -> list[FittedCandidate]:
        """The recommended one first, then those within the limits, each kind by accuracy."""
        return sorted(
            self.board.fitted,
            key=lambda candidate: (
                candidate.method != self.board.recommended,
                not candidate.within_limits,
                -candidate.merit,
            ),
        )

    def name(self, candidate: DeclaredCandidate) -> str:
        return str(candidate.label)

    @property
    def headline(self) -> str:
        chosen, baseline = self.board.chosen, self.board.baseline
        if chosen is None:
            return _("No candidate can be recommended.")
        if chosen is baseline:
            return _("The model with no mitigation is recommended.")
        metric, limit = self.board.primary, chosen.gap.limit
        if METRICS[metric].comparison in ("ratio", "multiple"):
            sentence = _(
                "{method} is recommended. On the validation rows, it takes the ratio from {before} to "
                "{after}, and {accuracy} from {accuracy_before} to {accuracy_after}."
            )
        else:
            sentence = _(
                "{method} is recommended. On the validation rows, it takes the gap from {before} to {after}, "
                "and {accuracy} from {accuracy_before} to {accuracy_after}."
            )
        write = rounding.number if chosen.error else rounding.share
        return sentence.format(
            method=chosen.label,
            before=_("infinite")
            if baseline.gap.is_infinite
            else bare_amount(metric, baseline.gap.value, limit),
            after=amount(metric, chosen.gap.value, limit),
            accuracy=self._accuracy,
            accuracy_before=write(baseline.cost.value),
            accuracy_after=write(chosen.cost.value),
        )

    @property
    def outcome(self) -> str:
        """For where it stands alone, so that having no recommendation comes with why and what to do."""
        if self.board.chosen:
            return self.headline
        return " ".join([self.headline, str(self.board.reason), self.next_step])

    @property
    def next_step(self) -> str:
        board = self.board
        if board.chosen:
            return _("What counts is its test on the held-out rows, which played no part in choosing it.")
        if board.reason.key in _WITHOUT_CHOICE:
            return _(_WITHOUT_CHOICE[board.reason.key])
        undefined = [
            gap for gap in board.baseline.gaps.values() if gap.limit is not None and not gap.is_defined
        ]
        if undefined:
            return advice.remedy(undefined[0].reason)
        if self.output != "decision":
            return _("Change the model or its inputs, or collect better data.")
        return _("Try the slower methods or a chain of them, or collect better data.")

    @property
    def output(self) -> str:
        return self.board.unmitigated.output

    @property
    def _accuracy(self) -> str:
        """The name of what gaps are weighed against. It must not speak for rows that it leaves out."""
        if self.output in _COSTS:
            return _(_COSTS[self.output])
        is_partial = (
            self.board.baseline.cost.n or 0
        ) < self.board.rows.judged - self.board.baseline.undecided
        return _("accuracy where the outcome is known") if is_partial else _("accuracy")

    def summary(self, verdict: Verdict | None, details: list[str], most_words: int = 10**6) -> Block:
        """Doubts come before the recommendation, unless the result fails regardless of them."""
        doubts = advice.doubts_in_view(self.board.doubts or [], most_words)
        if self.board.chosen and self.board.chosen.infers_group:
            details = [*details, experiments.inferring_words()]
        if verdict == Verdict.FAIL or not doubts:
            return blocks.verdict(verdict, self.headline, [*details, *doubts])
        return blocks.verdict(
            verdict, _("These rows cannot support a pass."), [*doubts, self.headline, *details]
        )

    def opening(self, caveats: list[str]) -> list[Block]:
        """What a page shows before the next step."""
        board, details = self.board, [str(self.board.reason), *caveats]
        details += phrases.scope(board.warnings)
        if board.chosen and board.chosen.worse:
            worse = [METRICS[each.metric].label for each in board.chosen.worse]
            details.append(_("What gets worse: {metrics}.").format(metrics=listed(worse, most=4)))
        return [self.summary(board.validation_verdict, details, most_words=60), *self._gaps_chart()]

    def details(self) -> list[Block]:
        """The rest of a page, all folded."""
        board = self.board
        folds = [self._fold(number, candidate) for number, candidate in enumerate(self.ranked, 1)]
        read = _("Score column") if board.learner == "scores" else _("Inputs")
        setup = blocks.facts([(read, ", ".join(board.inputs)), (_("Seed"), str(board.seed))])
        notes = [*(doubt.message for doubt in board.doubts or []), *board.warnings]
        sections = [
            *self._standings(),
            blocks.section(_("What each does to the groups"), folds),
            self._unmitigated(),
            blocks.section(_("Inputs and notes"), [setup, blocks.bullets(map(str, notes))]),
        ]
        return [blocks.folded(section) for section in sections]

    def _gaps_chart(self) -> list[Block]:
        """The leading candidates' gaps, under that of the model with no mitigation."""
        metric, baseline, rows = METRICS[self.board.primary], self.board.baseline, []
        is_gap = metric.comparison in ("difference", "share")
        scale = 100 if is_gap and not metric.is_unbounded else 1
        others = [candidate for candidate in self.ranked if candidate is not baseline]
        for candidate in [baseline, *others[: _MOST_IN_CHART - 1]]:
            gap = candidate.gap
            if gap.value is not None and gap.low is not None:
                high = math.inf if gap.high is None else gap.high
                figure = {"value": scale * gap.value, "low": scale * gap.low, "high": scale * high}
                label = amount(gap.metric, gap.value, gap.limit)
                rows.append(charts.Row(name=self.name(candidate), figure=figure, small=False, label=label))
        if not rows or (limit := baseline.gap.limit) is None:
            return []
        title = _("{metric}, for each candidate")
        if len(rows) < len(self.ranked):
            title = _("{metric}, for {shown} of the {count} candidates")
        chart = charts.IntervalChart(
            title=title.format(metric=self.metric_label, shown=len(rows), count=len(self.ranked)),
            rows=rows,
            limit=None,
            ratio=False,
            numbers=True,
            allowed=(0 if is_gap else 1, scale * limit),
        )
        return [blocks.chart(chart)]

    def chart(self, caption: str) -> list[Block]:
        """Nothing, if no candidate's gap is defined and finite."""
        marks = [
            Mark(
                number=number,
                point=(
                    PlottedGap(value=gap.value, low=gap.low, high=gap.high, limit=gap.limit),
                    candidate.merit,
                ),
                on_frontier=candidate.on_frontier,
                recommended=candidate.method == self.board.recommended,
                objections=_obstacles(candidate),
            )
            for number, candidate in enumerate(self.ranked, 1)
            if (gap := candidate.gap).value is not None and gap.low is not None and gap.limit is not None
        ]
        chart = FrontierChart(shown=marks, primary=self.board.primary)
        if self.output in _COSTS:
            chart["cost"] = Cost(name=self._accuracy, is_share=self.output == "ranking")
        return [blocks.chart(chart, "frontier", caption)] if marks else []

    def table(self, caption: str, *, alone: bool) -> Block:
        """``alone`` is for a document, which has no other place for what gets worse, and no use for times."""
        rows = []
        for number, candidate in enumerate(self.ranked, 1):
            gap, remarks = candidate.gap, [capital(obstacle) for obstacle in _obstacles(candidate)]
            if alone:
                remarks += [_("Worse: {change}").format(change=change) for change in _worsenings(candidate)]
            elif candidate.method == self.board.recommended:
                remarks.append(_("Recommended"))
            interval = phrases.interval(gap.metric, gap.low, gap.high, gap.limit) or str(gap.reason)
            row = [
                cell(f"{number}. {self.name(candidate)}", *remarks),
                cell(*_written(candidate.cost, is_share=not candidate.error)),
                cell(
                    _("infinite") if gap.is_infinite else amount(gap.metric, gap.value, gap.limit), interval
                ),
                verdict_cell(candidate.verdict, _why_not_computable(candidate)),
            ]
            rows.append(row if alone else [*row, _("{seconds:.1f} s").format(seconds=candidate.seconds)])
        # In a sentence the word may take an article, which a heading does not.
        cost = _("Accuracy") if self._accuracy == _("accuracy") else capital(self._accuracy)
        columns, numbers = [_("Candidate"), cost, self.metric_label, _("Verdict")], [1, 2]
        if not alone:
            columns.append(_("Time"))
            numbers.append(4)
        return blocks.table(columns, rows, numbers=numbers, verdicts=[3], detailed=[0], caption=caption)

    def other_gaps(self) -> list[Block]:
        """Decisions have too many for a table, and name only those that get worse."""
        metrics = [metric for metric in self.board.baseline.gaps if metric != self.board.primary]
        if self.output == "decision":
            return []
        rows = [
            [
                f"{number}. {self.name(candidate)}",
                *(
                    cell(amount(gap.metric, gap.value), phrases.interval(gap.metric, gap.low, gap.high))
                    for gap in map(candidate.gaps.__getitem__, metrics)
                ),
            ]
            for number, candidate in enumerate(self.ranked, 1)
        ]
        columns = [_("Candidate"), *(METRICS[metric].label for metric in metrics)]
        return wide_table(_("The other gaps"), columns, rows, kept=1)

    def _standings(self) -> list[Block]:
        caption = _("On {count:,} validation rows, with 95% intervals").format(count=self.board.rows.judged)
        findings = [
            labelled(self.name(candidate), finding)
            for candidate in self.ranked
            for finding in candidate.findings
        ]
        hint = _(
            "The verdict is on all the limits. Gaps are among the groups that are large enough to judge. "
            "Candidates are tuned or chosen on these rows, so the held-out test can come out worse."
        )
        if self.board.learner == "scores" and self.output == "decision":
            hint += " " + _(
                "Only the step from score to decision is compared. A person's group may have gone into the "
                "score itself, whichever candidate is chosen."
            )
        standings = [
            *self.chart(_("What each candidate gains and costs. The numbers are those of the table.")),
            self.table(caption, alone=False),
            *self.other_gaps(),
            blocks.note(hint),
            blocks.bullets(findings),
        ]
        statuses = {"failed": _("Failed. {reason}"), "skipped": _("Skipped. {reason}")}
        unfitted = [
            (self.name(candidate), statuses[candidate.status].format(reason=candidate.reason))
            for candidate in self.board.candidates
            if isinstance(candidate, UnfittedCandidate)
        ]
        return [
            blocks.section(_("All the candidates"), standings),
            blocks.section(_("Not compared"), [blocks.facts(unfitted)]),
        ]

    def _fold(self, number: int, candidate: FittedCandidate) -> Block:
        title, parts = f"{number}. {self.name(candidate)}", self._effects(candidate)
        if count := len(candidate.worse):
            warning = ngettext(
                "{title}: {count} metric gets worse", "{title}: {count} metrics get worse", count
            )
            title = warning.format(title=title, count=count)
        if candidate.method != self.board.recommended:
            parts.append(blocks.late(candidate.method))
        return blocks.fold(title, parts, is_open=number == 1)

    def _effects(self, candidate: FittedCandidate) -> list[Block]:
        """Each group before and after, and what else the method did."""
        before = {group.identity: group.rates for group in self.board.baseline.groups}
        rates = [
            rate
            for rate in rates_shown(self.board.primary)
            if any(isinstance(group.rates.get(rate), Estimate) for group in candidate.groups)
        ]
        rows = []
        for group in candidate.groups:
            row = [
                _("{group} (small)").format(group=group.group) if group.small else group.group,
                formats.figure(group.n, ","),
            ]
            for rate in rates:
                old, new = before.get(group.identity, {}).get(rate), group.rates[rate]
                is_share = _FIGURES[rate][1] if rate in _FIGURES else True
                (was, _interval), (now, interval) = (_written(each, is_share=is_share) for each in (old, new))
                row.append(cell(f"{was} → {now}", interval))
            rows.append(row)
        notes = [str(doubt.message) for doubt in candidate.doubts if doubt not in (self.board.doubts or [])]
        notes += [_("Worse: {change}.").format(change=change) for change in _worsenings(candidate)]
        if candidate.levelling:
            columns = " × ".join(self.board.baseline.gap.by or [])
            notes.append(_(_LEVELLING[candidate.levelling]).format(columns=columns))
        notes += map(str, candidate.notes)
        if candidate.review:
            notes.append(experiments.review_sentence(candidate.review))
        names = [_(_FIGURES[rate][0]) if rate in _FIGURES else self.words.rate_name(rate) for rate in rates]
        headings = [cell(name, _("before → after")) for name in names]
        return [*wide_table("", [_("Group"), _("Rows"), *headings], rows, kept=2), blocks.bullets(notes)]

    def _unmitigated(self) -> Block:
        title = _("What drives the unmitigated model")
        return experiments.explanation_section(
            title, self.board.unmitigated, self.words, scores_only=self.board.learner == "scores"
        )


def _written(figure: Figure | None, *, is_share: bool) -> tuple[str, str]:
    """Its value and its interval."""
    if not isinstance(figure, Estimate):
        return percent(None), ""
    if is_share:
        return percent(figure.value), bounds(figure)
    value, low, high = map(rounding.number, (figure.value, figure.low, figure.high))
    return value, phrases.span(low, high)


def _why_not_computable(candidate: FittedCandidate) -> Message | None:
    reasons = (gap.reason for gap in candidate.gaps.values() if gap.limit is not None and not gap.is_defined)
    return next(reasons, None) if candidate.verdict == Verdict.NOT_COMPUTABLE else None


def _obstacles(candidate: FittedCandidate) -> list[str]:
    """What keeps it from being recommended, apart from its gaps."""
    obstacles = [str(objection) for objection in candidate.objections]
    if candidate.seems_within_limits and not candidate.within_limits and candidate.doubts and not obstacles:
        return [_("these rows cannot support its pass")]
    return obstacles


def _worsenings(candidate: FittedCandidate) -> list[str]:
    return [
        _("{metric}, from {before} to {after}").format(
            metric=METRICS[worse.metric].label,
            before=bare_amount(worse.metric, worse.before),
            after=_("infinite") if worse.after is None else amount(worse.metric, worse.after),
        )
        for worse in candidate.worse
    ]
