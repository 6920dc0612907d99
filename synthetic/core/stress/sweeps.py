"""Turns one dial after another, and judges the plan's limits at each level."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from experimenter.core.observations.groups import group_name
from experimenter.core.outputs import Limits
from experimenter.core.stats.results import AuditResult, Doubt
from fairbridge.core.dials import SCENARIOS, dial_of, scenarios_for
from fbd_engine.core.calling import reason_to_keep
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.spreading import Spread, in_turn
from fbd_engine.core.stored import Stored
from fbd_engine.core.verdicts import Verdict, worst
from synthetic.core.dials import Unreachable, is_blind
from synthetic.core.samples import Group, Sample, find_group
from synthetic.core.stress.benches import Bench
from synthetic.core.stress.results import Boundary, Findings, Point, SweepResult, WidestGap

#: A sweep takes this many even steps, and then halves the one in which the pass was lost this often.
STEPS, HALVINGS = 5, 3


class _Step(Stored):
    """A point and the column that was changed, or else why its level cannot be reached."""

    point: Point | None = None
    column: str | None = None
    stopped: Message | None = None
    #: The highest level that can be reached in its place.
    most: float = 0


@dataclass(frozen=True)
class Sweep:
    key: str
    group: Group
    #: The level up to which the plan requires it to hold.
    required: float | None = None

    @property
    def way(self) -> str:
        return SCENARIOS[self.key][0]

    @property
    def kind(self) -> str:
        return SCENARIOS[self.key][1]

    @property
    def levels(self) -> list[float]:
        even = [round(dial_of(self.key).swept_to * (step + 1) / STEPS, 4) for step in range(STEPS)]
        return sorted({*even, *filter(None, [self.required])})


def worst_off(audit: AuditResult) -> list[Group]:
    """For each attribute, the group that is favoured least, among those large enough to judge if any is."""
    chosen: list[Group] = []
    rate, sign = _favour(audit)
    for grouping in audit.singles:
        (column,) = grouping.by
        if named := [group for group in grouping.groups if group.n and group.values[column] is not None]:
            least = min(named, key=lambda group: (group.small, sign * (group.rate(rate) or 0)))
            chosen.append({column: str(least.values[column])})
    return chosen


def _favour(audit: AuditResult) -> tuple[str, int]:
    """The figure that tells how a group fares, and 1 if more of it is better."""
    if audit.measure is None:
        return "selection_rate", 1
    if audit.measure.top_k:
        return "top_k_rate", 1
    sign = -1 if audit.measure.lower_is_favourable else 1
    if any(check.metric == "actual_ratio" and check.verdict and check.value for check in audit.checks):
        # Those who claim least for their premium pay most for what they get.
        return "actual_over_expected", -sign
    return "mean", sign


def schedule(
    bench: Bench,
    required: Mapping[str, float],
    *,
    every_dial: bool,
    against: object = None,
    failed: Iterable[tuple[str, Group]] = (),
) -> list[Sweep]:
    """A group of the team's own choosing is explored with every dial, and nothing is required of it.

    A required scenario that ``failed`` for a group is tried on it again, even if another is now worse off.
    """
    groups = [find_group(bench.test.cases, against)] if against else worst_off(bench.baseline)
    possible = [key for key in scenarios_for(bench.baseline.output) if SCENARIOS[key][0] in bench.ways]
    required = {} if against else {key: level for key, level in required.items() if key in possible}
    keys = [*(key for key in possible if key in required), *(key for key in possible if key not in required)]
    sweeps = [
        Sweep(key, group, required.get(key))
        for key in keys
        if every_dial or not required or key in required
        for group in (groups if dial_of(key).is_aimed else [{}])
    ]
    sizes = bench.test.cases.sizes()
    for key, group in failed:
        is_present = all(label in sizes.get(column, ()) for column, label in group.items())
        if key in required and is_present and (again := Sweep(key, group, required[key])) not in sweeps:
            sweeps.append(again)
    return sweeps


def conduct(
    bench: Bench, sweeps: Sequence[Sweep], progress: Callable[[int, str], None], spread: Spread = in_turn
) -> Findings:
    """The even steps do not depend on one another. The levels between them are chosen from their results."""
    planned = [(position, level) for position, sweep in enumerate(sweeps) for level in sweep.levels]

    def report_on(position: int, percent: int) -> None:
        step, dial = _("Sweep {number} of {count}: {dial}"), _(dial_of(sweeps[position].key).label)
        progress(percent, step.format(number=position + 1, count=len(sweeps), dial=dial))

    def take(index: int) -> object:
        position, level = planned[index]
        report_on(position, 10 + 60 * index // len(planned))
        return _step(bench, sweeps[position], level).stored()

    taken = dict(zip(planned, map(_Step.model_validate, spread("step", len(planned), take)), strict=True))

    def finish(position: int) -> object:
        report_on(position, 70 + 25 * position // len(sweeps))
        sweep = sweeps[position]
        return _swept(bench, sweep, {level: taken[position, level] for level in sweep.levels}).stored()

    results = [SweepResult.model_validate(result) for result in spread("sweep", len(sweeps), finish)]
    return Findings(
        format=1,
        verdict=worst(result.verdict for result in results),
        doubts=_standing_doubts(bench),
        rows={way: len(bench.rows(way)) for way in bench.ways},
        limits=dict(bench.experiment.limits),
        sweeps=results,
        notes=bench.notes,
        top_k=bench.top_k,
    )


def _step(bench: Bench, sweep: Sweep, level: float) -> _Step:
    try:
        planted, audit = bench.stressed(sweep.way, sweep.kind, level, sweep.group)
    except Unreachable as refusal:
        return _Step(stopped=refusal.reason, most=refusal.most)
    except InputError as refusal:
        # The model or its mitigation cannot work with the rows that are left.
        return _Step(stopped=reason_to_keep(refusal))
    point = _point(bench, sweep, planted.sample, audit, level=level, achieved=planted.achieved)
    return _Step(point=point, column=planted.column)


def _swept(bench: Bench, sweep: Sweep, even_steps: Mapping[float, _Step]) -> SweepResult:
    points = [_point(bench, sweep, bench.rows(sweep.way), bench.unbiased(sweep.way), level=0, achieved=0)]
    may_choose, column, stopped = bench.chooses_levels(sweep.kind), None, None
    for level, step in even_steps.items():
        stopped = step.stopped
        if stopped and may_choose and points[-1].level < step.most < level:
            step = _step(bench, sweep, step.most)
        if step.point:
            points.append(step.point)
            column = step.column
        if stopped:
            break
    if column:
        # The input may track the group already, and a level below that strength plants nothing.
        present = bench.planter(bench.rows(sweep.way), sweep.group).plant(sweep.kind, 0).achieved
        points[0] = points[0].model_copy(update={"achieved": present})
    for _round in range(HALVINGS if may_choose else 0):
        held = len(_passing(points))
        if 0 < held < len(points):
            between = round((points[held - 1].level + points[held].level) / 2, 4)
            point, tried = (
                _step(bench, sweep, between).point,
                (points[held - 1].achieved, points[held].achieved),
            )
            # A shortlist changes by whole places.
            if point and (sweep.group or point.achieved not in tried):
                points.insert(held, point)
    return SweepResult(
        key=sweep.key,
        group=list(sweep.group.items()),
        required=sweep.required,
        column=column,
        stopped=stopped,
        points=points,
        boundary=_boundary(points, bench.experiment.limits),
        verdict=_verdict(points, sweep.required),
    )


def _passing(points: list[Point]) -> list[Point]:
    return list(takewhile(lambda point: point.verdict == Verdict.PASS, points))


def _point(
    bench: Bench, sweep: Sweep, rows: Sample, audit: AuditResult, *, level: float, achieved: float
) -> Point:
    standing = {doubt.key for doubt in _standing_doubts(bench)}
    doubts = [doubt for doubt in audit.doubts or [] if doubt.key not in standing]
    if level and sweep.required is not None and is_blind(sweep.key, bench.experiment.limits):
        said = message("synthetic.blind_to_dial" if dial_of(sweep.key).moves else "synthetic.blind_limits")
        doubts.append(Doubt(key="could_not_fail", message=said))
    reason = None
    if audit.verdict == Verdict.PASS and (standing or doubts):
        reason = message("audit.in_doubt")
    elif audit.verdict == Verdict.PASS and group_name(sweep.group) in audit.not_judged:
        reason = message("synthetic.group_too_small")
    return Point(
        level=level,
        achieved=achieved,
        share=rows.members(sweep.group).mean(),
        metrics={metric: widest(audit, metric) for metric in bench.experiment.limits},
        accuracy=_overall(audit, "accuracy"),
        error=_overall(audit, "root_mean_squared_error"),
        verdict=Verdict.INCONCLUSIVE if reason else audit.verdict,
        reason=reason,
        doubts=[] if audit.verdict == Verdict.FAIL else doubts,
    )


def _overall(audit: AuditResult, rate: str) -> float | None:
    return audit.overall[rate].value if rate in audit.overall else None


def _standing_doubts(bench: Bench) -> list[Doubt]:
    keys = {doubt.key for doubt in bench.doubts}
    return [*bench.doubts, *(doubt for doubt in bench.baseline.doubts or [] if doubt.key not in keys)]


def widest(audit: AuditResult, metric: str) -> WidestGap:
    """Among the groupings that set the metric's verdict."""
    verdict = worst(check.verdict for check in audit.checks if check.metric == metric)
    gaps = [
        WidestGap(
            value=check.value,
            low=check.low,
            high=check.high,
            verdict=verdict,
            by=grouping.by,
            reason=check.reason,
        )
        # With no limit to allow for them, the small groups of an intersection would swamp the curve.
        for grouping in (audit.groupings if verdict else audit.singles)
        for check in grouping.checks
        if check.metric == metric and check.verdict == verdict
    ]
    return max(gaps, key=lambda gap: -math.inf if gap.size is None else _sign(metric) * gap.size)


def _sign(metric: str) -> int:
    """A ratio gets worse as it falls."""
    return -1 if METRICS[metric].is_ratio else 1


def _boundary(points: list[Point], limits: Limits) -> Boundary:
    held = _passing(points)
    crossings = [_crossing(points, metric, limit) for metric, limit in limits.items() if limit is not None]
    return Boundary(
        holds_to=held[-1].level if held else None,
        crosses_at=min((level for level in crossings if level is not None), default=None),
        fails_from=next((point.level for point in points if point.verdict == Verdict.FAIL), None),
    )


def _crossing(points: list[Point], metric: str, limit: float) -> float | None:
    """Where the curve of measured gaps first leaves the limit. No verdict rests on it."""
    values = [(point.level, point.metrics[metric].size) for point in points]
    excess = [(level, _sign(metric) * (value - limit)) for level, value in values if value is not None]
    for (start, within), (end, beyond) in pairwise(excess):
        if within > 0 or beyond == math.inf:
            return None
        if beyond > 0:
            return start + (end - start) * -within / (beyond - within)
    return None


def _verdict(points: list[Point], required: float | None) -> Verdict | None:
    if required is None:
        return None
    verdicts = [point.verdict for point in points if point.level <= required]
    if points[-1].level < required:
        verdicts.append(Verdict.NOT_COMPUTABLE)
    return worst(verdicts)
