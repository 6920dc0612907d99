"""One scenario against one group, level by level, in words, charts and a table."""

from collections.abc import Iterable, Mapping

from experimenter.core.observations.groups import GroupNames, group_name
from experimenter.core.observations.naming import called
from experimenter.core.reports import phrases, rounding
from fairbridge.core.dials import SCENARIOS, dial_of
from fbd_engine.core import blocks, formats
from fbd_engine.core.bands import with_bands_shown
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop, ngettext
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.verdicts import Verdict, verdict_name
from synthetic.core.charts import Chart, Mark
from synthetic.core.dials import is_blind, shortlist_at
from synthetic.core.sentences import dial_amount, dial_name, scenario_title
from synthetic.core.stress.results import Point, SweepResult, WidestGap

_AXES = {
    "outcome_gap": gettext_noop("{dial} (points)"),
    "under_representation": gettext_noop("{dial} (share of the rows)"),
    "over_representation": gettext_noop("{dial} (share of the rows)"),
    "covariate_shift": gettext_noop("{dial} (standard deviations)"),
    "shorter_shortlist": gettext_noop("{dial} (places)"),
    "longer_shortlist": gettext_noop("{dial} (places)"),
}
_OF_THE_MIX = ("under_representation", "over_representation")
_OF_THE_SHORTLIST = ("shorter_shortlist", "longer_shortlist")


def paragraph(sentences: Iterable[Message]) -> Message:
    return message("synthetic.paragraph", sentences=list(dict.fromkeys(sentences)))


class SweepReport:
    def __init__(
        self,
        sweep: SweepResult,
        labels: Mapping[str, str],
        limits: Mapping[str, float | None],
        top_k: int | None = None,
        names: GroupNames | None = None,
    ) -> None:
        self.sweep, self.labels, self.limits, self.top_k = sweep, labels, limits, top_k
        self.way, self.kind = SCENARIOS[sweep.key]
        #: The group as the data has it, and as the team calls it.
        self.target = group_name(dict(sweep.group))
        self.group = called(dict(sweep.group), names or {})
        self.judged = [metric for metric in labels if limits[metric] is not None]
        #: The first level that is not a pass.
        self.lost = next((point for point in sweep.points if point.verdict != Verdict.PASS), None)
        self.is_measured, self.is_required = len(sweep.points) > 1, sweep.required is not None
        self._is_blind = is_blind(sweep.key, limits)

    @property
    def title(self) -> str:
        return scenario_title(self.sweep.key)

    def _percent(self, level: float) -> float:
        """The group's share of the rows, once it is under- or over-represented by this much."""
        share = self.sweep.points[0].share
        return 100 * (
            1 - (1 - share) * (1 - level) if self.kind == "over_representation" else share * (1 - level)
        )

    def _places(self, level: float) -> int:
        return shortlist_at(self.top_k or 0, self.kind, level)

    def _position(self, level: float) -> str:
        if self.kind in _OF_THE_MIX:
            return _("a share of {percent:.3g}%").format(percent=self._percent(level))
        if self.kind in _OF_THE_SHORTLIST:
            places = self._places(level)
            return ngettext("{count} place", "{count} places", places).format(count=places)
        return dial_amount(self.kind, level)

    def _state(self, level: float) -> Message:
        if self.kind in _OF_THE_SHORTLIST:
            return message("synthetic.at_shortlist", count=self._places(level))
        return message(
            f"synthetic.at_{self.kind}",
            group=self.group,
            data=message("synthetic.test_data" if self.way == "fixed" else "synthetic.training_data"),
            level=(self.kind, level),
            percent=self._percent(level),
            column=self.sweep.column or message("synthetic.an_input"),
        )

    def _result(self, point: Point) -> Message:
        """Such as "demographic parity fails"."""
        if point.reason:
            return message("synthetic.in_doubt", reason=point.reason)
        metric = next(metric for metric in self.labels if point.metrics[metric].verdict == point.verdict)
        # The message is stored, so it holds the English name.
        name = METRICS[metric].name if self.labels[metric] == METRICS[metric].label else self.labels[metric]
        return message(f"synthetic.metric_{point.verdict}", metric=name.lower())

    def _when(self, point: Point) -> Message:
        if point.level:
            lost = message("synthetic.lost", state=self._state(point.level), result=self._result(point))
        else:
            lost = message("synthetic.lost_unbiased", result=self._result(point))
        if point.verdict == Verdict.NOT_COMPUTABLE and not point.doubts:
            return paragraph([lost, message("synthetic.needs_cases")])
        return paragraph([lost, *(doubt.message for doubt in point.doubts)]) if point.doubts else lost

    @property
    def boundary(self) -> str:
        if not self.is_measured:
            return _("Not measured. {reason}").format(reason=self.sweep.stopped)
        return " ".join(self._how_it_was_lost(self.lost) if self.lost else self._how_far_it_held())

    def _how_far_it_held(self) -> Iterable[str]:
        sentence = _("The limits hold at every level that was tried, even when {state}.")
        yield sentence.format(state=self._state(self.sweep.points[-1].level))
        if self._is_blind and dial_of(self.sweep.key).moves:
            yield _("That says little: these limits do not look at what this scenario changes.")
        elif self._is_blind:
            yield _("That says little: this bias changes only outcomes, which these limits do not look at.")
        if self.sweep.stopped:
            yield _("The next level could not be tested. {reason}").format(reason=self.sweep.stopped)

    def _how_it_was_lost(self, lost: Point) -> Iterable[str]:
        boundary, first = self.sweep.boundary, self.sweep.points[0]
        # A proxy is there already, and a level below its strength plants nothing.
        present = first.achieved
        if lost is first:
            yield _("Even with no bias added, {result}.").format(result=self._result(lost))
        elif boundary.holds_to and boundary.holds_to > present:
            yield _("The limits hold until {state}.").format(state=self._state(boundary.holds_to))
            yield _("At {level}, {result}.").format(
                level=self._position(lost.level), result=self._result(lost)
            )
            yield from (str(doubt.message) for doubt in lost.doubts)
        else:
            yield _("Of the levels tried, the limits hold only with no bias added.")
            yield str(self._when(lost))
        if present:
            sentence = _("The data already has a strength of {amount}, so less adds nothing.")
            yield sentence.format(amount=dial_amount(self.kind, present))
        if boundary.crosses_at is not None and lost is not first and self.kind not in _OF_THE_SHORTLIST:
            sentence = _("The measured figure reaches the limit at about {level}.")
            yield sentence.format(level=self._position(boundary.crosses_at))
        if lost.verdict == Verdict.FAIL:
            return
        if boundary.fails_from:
            yield _("It fails at {level}.").format(level=self._position(boundary.fails_from))
        else:
            yield _("No level that was tried gave a clear fail.")

    def finding(self, required: float) -> Message:
        if self.sweep.verdict == Verdict.PASS:
            state = self._state(required)
            return message("synthetic.holds_blindly" if self._is_blind else "synthetic.holds", state=state)
        for point in self.sweep.points:
            if point.level <= required and point.verdict == self.sweep.verdict:
                return self._when(point)
        return message("synthetic.untested", reason=self.sweep.stopped)

    def _chart(self, metric: str) -> Chart:
        marks = []
        for point in self.sweep.points:
            gap = point.metrics[metric]
            if gap.low is not None:
                verdict = point.verdict if gap.verdict and point.reason else gap.verdict
                marks.append(
                    Mark(
                        level=self._drawn_at(point.level),
                        value=gap.value,
                        low=gap.low,
                        high=gap.high,
                        verdict=verdict,
                    )
                )
        axis = _(_AXES[self.kind]) if self.kind in _AXES else "{dial}"
        levels = [self.sweep.points[-1].level * step / 4 for step in range(5)]
        if self.kind in _OF_THE_SHORTLIST:
            levels = list({mark.level: None for mark in marks})
        return Chart(
            title=self.labels[metric],
            axis=axis.format(dial=dial_name(self.kind)),
            ticks=[(level, self._tick(level)) for level in levels],
            limit=self.limits[metric],
            ratio=METRICS[metric].is_ratio,
            multiple=METRICS[metric].comparison == "multiple",
            unit=METRICS[metric].unit,
            required=self.sweep.required and self._drawn_at(self.sweep.required),
            points=marks,
        )

    def _drawn_at(self, level: float) -> float:
        """Levels that give a shortlist of one length are drawn as one."""
        if self.kind in _OF_THE_SHORTLIST and self.top_k:
            return abs(self._places(level) / self.top_k - 1)
        return level

    def _tick(self, level: float) -> str:
        """Without a unit, which the axis names."""
        if self.kind in _OF_THE_MIX:
            return formats.localised(f"{self._percent(level):.3g}%")
        if self.kind in _OF_THE_SHORTLIST:
            return str(self._places(level))
        return dial_of(self.sweep.key).amount(level).split(" ")[0]

    def _charts(self, metrics: Iterable[str]) -> list[Chart]:
        return [chart for chart in map(self._chart, metrics) if chart.points] if self.is_measured else []

    @property
    def charts(self) -> list[Chart]:
        return self._charts(self.judged)

    @property
    def other_charts(self) -> list[Chart]:
        return self._charts(metric for metric in self.labels if metric not in self.judged)

    @property
    def _figures(self) -> dict[str, list[str]]:
        """By column, a cell for each level."""
        points = self.sweep.points
        columns = {_("Level"): [dial_amount(self.kind, point.level) for point in points]}
        if self.kind in _OF_THE_SHORTLIST:
            columns[_("Places")] = [str(self._places(point.level)) for point in points]
        else:
            columns[_("Achieved")] = [
                dial_amount(self.kind, point.achieved) if point.level else "–" for point in points
            ]
        if self.group:
            columns[_("Group's share")] = [phrases.percent(point.share) for point in points]
        for metric in self.judged:
            columns[self.labels[metric]] = [
                gap_cell(metric, point.metrics[metric], self.limits[metric]) for point in points
            ]
        if any(point.accuracy is not None for point in points):
            columns[_("Accuracy")] = [phrases.percent(point.accuracy) for point in points]
        if any(point.error is not None for point in points):
            columns[_("Root mean squared error")] = [
                "–" if point.error is None else rounding.number(point.error) for point in points
            ]
        return columns | {_("Verdict"): [verdict_name(point.verdict) for point in points]}

    @property
    def columns(self) -> list[str]:
        return list(self._figures)

    @property
    def rows(self) -> list[list[str]]:
        return [list(row) for row in zip(*self._figures.values(), strict=True)]

    @property
    def heading(self) -> str:
        if not self.group:
            return self.title
        return _("{title}, against “{group}”").format(title=self.title, group=with_bands_shown(self.group))

    def section(self) -> Block:
        def drawn(charts: list[Chart]) -> Block:
            return blocks.side_by_side(blocks.chart(chart.stored(), "sweep") for chart in charts)

        required = []
        if self.sweep.required is not None:
            sentence = _("The plan requires the limits to hold as far as {level}.")
            required.append(sentence.format(level=self._position(self.sweep.required)))
        last = len(self.columns) - 1
        figures = blocks.table(self.columns, self.rows, numbers=range(1, last), verdicts=[last])
        parts = [
            blocks.text(" ".join([*required, self.boundary])),
            drawn(self.charts),
            blocks.fold(
                _("The figures, and the metrics that have no limit"), [figures, drawn(self.other_charts)]
            ),
        ]
        return blocks.section(self.heading, parts, self.sweep.verdict)


def gap_cell(metric: str, gap: WidestGap, limit: float | None) -> str:
    if gap.low is None:
        return _("undefined")
    figure = _("infinite") if gap.value is None else phrases.amount(metric, gap.value, limit)
    return f"{figure} ({phrases.interval(metric, gap.low, gap.high, limit)})"
