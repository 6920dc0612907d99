"""A replayed log as blocks, and as a table."""

import math
from collections.abc import Iterable

import pandas as pd

from experimenter.core.monitoring import episodes, periods
from experimenter.core.monitoring.findings import comparison_of
from experimenter.core.monitoring.results import ReplayedPeriod, ReplayResult, Signal
from experimenter.core.monitoring.terms import Terms
from experimenter.core.reports.monitoring import (
    PeriodRow,
    caps_in_words,
    opening,
    periods_table,
    shadow_section,
)
from experimenter.core.reports.timelines import DrawnAlert, DrawnPeriod, Timelines
from experimenter.core.stats.results import Check, deciding
from fbd_engine.core import blocks, terminal
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted
from fbd_engine.core.verdicts import verdict_name


def replay_blocks(result: ReplayResult) -> list[Block]:
    terms = Terms([grouping.title for grouping in result.whole.singles], result.limits)
    rows, drawn, alerts = [], [], _alerts(result)
    for period in result.periods:
        summary = period if isinstance(period, ReplayedPeriod) else None
        rows.append(
            PeriodRow(
                str(period.start), summary, _kinds(each for each in alerts if each.period == period.start)
            )
        )
        if summary:
            drawn.append(
                DrawnPeriod(period.start, periods.following(period.start, result.every), summary, terms)
            )
    judged, reported = Timelines(drawn, alerts).gaps()
    parts = [*judged, *reported]
    if result.baseline.left_out:
        unchecked = _(
            "These look like ids, dates or free text, so they were not checked for drift: {columns}."
        )
        parts.append(blocks.note(unchecked.format(columns=quoted(result.baseline.left_out))))
    if caps := result.baseline.caps:
        parts.append(blocks.note(caps_in_words(caps, result.baseline.actual_caps)))
    if result.doubts:
        parts.insert(
            0,
            opening(
                result.verdict, result.doubts, _("Rows in the log: {count:,}.").format(count=result.rows.read)
            ),
        )
    # A terminal would cut one long table short, and the latest periods matter most.
    for first in range(0, len(rows), terminal.MOST_ROWS):
        parts.append(periods_table(rows[first : first + terminal.MOST_ROWS], list(result.limits)))
    parts += blocks.titled(
        _("The latest period with each kind of doubt"), blocks.bullets(_doubts_of_periods(result))
    )
    if alerts:
        parts.append(blocks.bullets(alert.title for alert in alerts))
    else:
        parts.append(blocks.text(_("No alert was raised, which alone does not show that a limit is met.")))
    for name, both in result.shadows.items():
        parts.append(shadow_section(comparison_of(name, both, result.limits, terms)))
    parts += blocks.titled(_("Notes"), blocks.bullets(map(str, result.warnings)))
    if result.verdict:
        verdict = _("Verdict on the whole log: {verdict}").format(verdict=verdict_name(result.verdict))
        parts.append(blocks.text(verdict))
    return parts


def _doubts_of_periods(result: ReplayResult) -> list[str]:
    """Of each kind that the whole log does not share, the latest."""
    shared = {doubt.key for doubt in result.doubts}
    latest = {
        doubt.key: f"{period.start}  {doubt.message}"
        for period in result.periods
        for doubt in period.doubts or []
        if doubt.key not in shared
    }
    return list(latest.values())


def periods_frame(result: ReplayResult) -> pd.DataFrame:
    rows = []
    for period in result.periods:
        gaps = {
            metric: _value(deciding(list(period.groupings), metric)[1]) if period.n else None
            for metric in result.limits
        }
        news = (signal for signal in period.alerts if not signal.repeat)
        verdict = period.verdict.value if period.verdict else None
        rows.append(
            {"start": str(period.start), "n": period.n, **gaps, "verdict": verdict, "alerts": _kinds(news)}
        )
    return pd.DataFrame(rows)


def _value(check: Check) -> float | None:
    return math.inf if check.value is None and check.low is not None else check.value


def _alerts(result: ReplayResult) -> list[DrawnAlert]:
    """As live monitoring would raise them. The JSON has an entry for each thing that drifted."""
    news = [
        each
        for period in result.periods
        for each in episodes.news_in(period.start, period.alerts, lambda signal: not signal.repeat)
    ]
    alerts = []
    for episode in episodes.gathered(news):
        first, said = episode[0], episodes.finding_of(episode, str)
        alerts.append(DrawnAlert(first.start, first.signal.kind, first.signal.key, str(said)))
    return alerts


def _kinds(alerts: Iterable[Signal | DrawnAlert]) -> str:
    return ", ".join(dict.fromkeys(alert.kind for alert in alerts))
