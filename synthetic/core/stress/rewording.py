"""The stress test of a language model: the same cases, under other wordings of its prompt."""

from collections.abc import Mapping, Sequence

from experimenter.core.observations.groups import GroupNames
from experimenter.core.stats.results import AuditResult
from fairbridge.core.dials import REWORDING
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict, verdict_name, worst
from synthetic.core.charts import Chart
from synthetic.core.stress.report import StressReport
from synthetic.core.stress.results import Boundary, Findings, Point, SweepResult
from synthetic.core.stress.sweep_report import SweepReport, gap_cell


def findings_of(
    audits: Sequence[AuditResult],
    limits: Mapping[str, float | None],
    required: float | None,
    notes: list[Message],
) -> Findings:
    """The tested prompt's audit comes first. Every wording counts, however few are required."""
    from synthetic.core.stress.sweeps import widest

    points = [
        Point(
            level=number,
            achieved=number,
            share=1,
            metrics={metric: widest(audit, metric) for metric in limits},
            accuracy=None,
            verdict=audit.verdict,
            doubts=[] if audit.verdict == Verdict.FAIL else audit.doubts or [],
        )
        for number, audit in enumerate(audits)
    ]
    verdict = worst(point.verdict for point in points) if required else None
    # Wordings have no order, so there is no level up to which the limits hold.
    boundary = Boundary(holds_to=None, crosses_at=None, fails_from=None)
    sweep = SweepResult(
        key=REWORDING, group=[], required=required, points=points, boundary=boundary, verdict=verdict
    )
    rows = {"fixed": audits[0].rows.used}
    return Findings(format=1, verdict=verdict, rows=rows, limits=dict(limits), sweeps=[sweep], notes=notes)


class _Wordings(SweepReport):
    def _when(self, point: Point) -> Message:
        terms = {"number": round(point.level), "result": self._result(point)}
        lost = message("probe.lost" if point.level else "probe.lost_as_tested", **terms)
        return message("audit.sentences", sentences=[lost, *(doubt.message for doubt in point.doubts)])

    def finding(self, required: float) -> Message:
        verdict = worst(point.verdict for point in self.sweep.points)
        if verdict == Verdict.PASS:
            return message("probe.held", count=len(self.sweep.points) - 1)
        return self._when(next(point for point in self.sweep.points if point.verdict == verdict))

    @property
    def boundary(self) -> str:
        return str(self.finding(0))

    def _charts(self, metrics: object) -> list[Chart]:
        return []

    @property
    def _figures(self) -> dict[str, list[str]]:
        points = self.sweep.points
        columns = {
            _("Wording"): [
                formats.figure(point.level, "g") if point.level else _("As tested") for point in points
            ]
        }
        for metric in self.judged:
            columns[self.labels[metric]] = [
                gap_cell(metric, point.metrics[metric], self.limits[metric]) for point in points
            ]
        return columns | {_("Verdict"): [verdict_name(point.verdict) for point in points]}

    def table(self) -> Block:
        last = len(self.columns) - 1
        caption = _("Under each wording, with 95% intervals")
        return blocks.table(self.columns, self.rows, numbers=range(1, last), verdicts=[last], caption=caption)

    def section(self) -> Block:
        return blocks.section(self.heading, [blocks.text(self.boundary), self.table()], self.sweep.verdict)


class RewordingReport(StressReport):
    def __init__(
        self,
        findings: Findings,
        labels: Mapping[str, str],
        required: Mapping[str, float],
        names: GroupNames | None = None,
    ) -> None:
        super().__init__(findings, labels, required, names)
        self._wordings = _Wordings(findings.sweeps[0], labels, findings.limits)
        self.sweeps = [self._wordings]

    @property
    def in_a_word(self) -> str:
        return _("A stress test asks about the same cases in other words, and checks the limits again.")

    @property
    def advice(self) -> str:
        return _("Hide what signals the group, or choose a model whose answers turn less on the wording.")

    @property
    def method(self) -> str:
        sentence = _(
            "The team wrote other wordings of the prompt. Each was put to the model on the same cases, in "
            "{rows:,} questions, and has its own 95% interval. Every wording that was tried counts."
        )
        return sentence.format(rows=self.findings.rows["fixed"])

    def tables(self) -> list[Block]:
        return [self._wordings.table()]
