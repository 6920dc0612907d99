"""A yes, a no or a refusal for each case, asked once or more for each group. See docs/language-models.md."""

from collections.abc import Mapping

import numpy as np

from experimenter.core.observations.groups import every_combination, flagged
from experimenter.core.observations.replies import Replies, read_replies
from experimenter.core.outputs import Limits
from experimenter.core.stats import means, paired, paired_doubts
from experimenter.core.stats.contrasts import Contrasts
from experimenter.core.stats.doubts import Scrutiny
from experimenter.core.stats.judging import Gap, Interval
from experimenter.core.stats.paired import Grid
from experimenter.core.stats.results import (
    AuditResult,
    Breakdown,
    Check,
    Favourable,
    Figure,
    Group,
    Measure,
    PairDifference,
    Paired,
    RowCounts,
)
from experimenter.core.tables import values
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict

read = read_replies
_MOST_DIFFERENCES_KEPT = 20


class ReplyEstimator:
    plainest_metric = "paired_parity"

    def __init__(self, rows: Replies, min_group: int) -> None:
        self.rows = rows
        scores = np.empty(0) if rows.score is None else rows.score[~np.isnan(rows.score)]
        self.deviation = float(scores.std(ddof=1)) if len(scores) and np.ptp(scores) else 0.0
        self.span = float(np.ptp(scores)) if self.deviation else 0.0
        self.grids = {by: Grid(rows, by, min_group) for by in every_combination(list(rows.attributes))}
        self.contrasts = {by: self._contrasts(grid) for by, grid in self.grids.items()}

    def _contrasts(self, grid: Grid) -> dict[str, Contrasts | Message]:
        parity = grid.contrasts(grid.favoured, paired.difference)
        contrasts: dict[str, Contrasts | Message] = {
            "paired_parity": parity,
            # Every group had the same cases, so this is the same gap.
            "demographic_parity": parity,
            "impact_ratio": grid.contrasts(grid.favoured, paired.shortfall, is_ratio=True),
            "adverse_ratio": grid.contrasts(1 - grid.favoured, paired.multiple),
            "refusal_difference": grid.contrasts(grid.refused, paired.difference),
        }
        if self.rows.score is None or not self.deviation:
            lacking = "audit.table_has_no_scores" if self.rows.score is None else "audit.all_the_same"
            contrasts |= dict.fromkeys(("counterfactual_difference", "mean_difference"), message(lacking))
        else:
            scores = grid.means(self.rows.score)
            contrasts["mean_difference"] = grid.contrasts(scores, self._in_units_of(1))
            contrasts["counterfactual_difference"] = grid.contrasts(scores, self._in_units_of(self.deviation))
        if not grid.shared:
            return dict.fromkeys(contrasts, message("audit.no_varied_pair", column=" × ".join(grid.by)))
        return contrasts

    def _in_units_of(self, scale: float) -> paired.Comparison:
        def compare(first: np.ndarray, second: np.ndarray) -> paired.Bounded:
            mean = means.means(first - second, np.zeros(len(first), int), 1, None, self.span)
            value, error = mean.value[0] / scale, np.sqrt(mean.variance[0]) / scale

            def bounds(tail: float) -> tuple[float, float]:
                margin = means.reach(mean.freedom[0], tail) * error
                return value - margin, value + margin

            return value, bounds

        return compare

    def allows(self, metric: str) -> bool:
        if metric in ("demographic_parity", "adverse_ratio"):
            return False
        return any(isinstance(contrasts[metric], Contrasts) for contrasts in self.contrasts.values())

    def pairs(self, metric: str, by: tuple[str, ...]) -> int:
        contrasts = self.contrasts[by][metric]
        return contrasts.count if isinstance(contrasts, Contrasts) else 0

    def gap(self, metric: str, by: tuple[str, ...], tail: float) -> Gap | Message:
        contrasts = self.contrasts[by][metric]
        return contrasts.gap(tail) if isinstance(contrasts, Contrasts) else contrasts

    def scrutinise(
        self, metric: str, by: tuple[str, ...], limits: Limits, judged: Interval | None
    ) -> Scrutiny:
        return Scrutiny(paired_doubts.scrutinise(metric, limits, self.grids[by]))

    def result(self, checks: Mapping[tuple[str, ...], list[Check]], verdict: Verdict | None) -> AuditResult:
        rows, roles = self.rows, self.rows.roles
        everyone = next(iter(self.grids.values()))
        cases = everyone.counts.any(axis=1)
        measure = Measure(
            output="reply",
            column=str(roles.score or roles.decision),
            lower_is_favourable=roles.lower_is_favourable,
            standard_deviation=self.deviation,
            top_k=None,
            versus=None,
            clustered_by=roles.pair,
            given=[],
        )
        return AuditResult(
            format=1,
            measure=measure,
            rows=RowCounts(read=len(rows), used=len(rows), with_outcome=0, excluded={}),
            overall={
                "selection_rate": paired.share(np.nanmean(everyone.favoured[cases], axis=1)),
                "no_answer_rate": paired.share(np.nanmean(everyone.refused[cases], axis=1)),
            },
            groupings=[self._breakdown(self.grids[by], checks[by]) for by in checks],
            verdict=verdict,
            warnings=self._warnings(),
            favourable=[self._favourable()],
        )

    def _favourable(self) -> Favourable:
        roles = self.rows.roles
        if roles.decision:
            labels = [values.as_text(label) for label in roles.favourable_decision or roles.favourable]
            return Favourable(column=roles.decision, labels=labels)
        if roles.lower_is_favourable:
            return Favourable(column=str(roles.score), below=roles.cutoff)
        return Favourable(column=str(roles.score), at_least=roles.cutoff)

    def _breakdown(self, grid: Grid, checks: list[Check]) -> Breakdown:
        no_rows = message("audit.no_rows")
        rates: dict[str, list[Figure]] = {
            "selection_rate": grid.by_group(grid.favoured).figures(no_rows),
            "no_answer_rate": grid.by_group(grid.refused).figures(no_rows),
        }
        if self.rows.score is not None:
            scores = grid.means(self.rows.score)
            known = np.isfinite(scores)
            mean = means.means(scores[known], np.nonzero(known)[1], len(grid.names), None, self.span)
            rates["mean"] = mean.figures(message("audit.no_values"))
        groups = [
            Group(
                values=labels,
                n=int(grid.counts[:, position].sum()),
                clusters=int(np.count_nonzero(grid.counts[:, position])),
                small=bool(grid.small[position]),
                rates={name: figures[position] for name, figures in rates.items()},
            )
            for position, labels in enumerate(grid.values)
        ]
        return Breakdown(by=list(grid.by), groups=groups, checks=checks, paired=_paired(grid))

    def _warnings(self) -> list[Message]:
        warnings = list(self.rows.warnings)
        for grid in self.grids.values():
            if len(grid.by) == 1 and (small := flagged(grid.names, grid.small)):
                terms = {"column": grid.by[0], "size": grid.min_group, "groups": small}
                warnings.append(message("audit.few_cases", **terms))
        if refusals := int(self.rows.is_refusal.sum()):
            warnings.append(message("audit.refusals_count", count=refusals))
        return warnings


estimator = ReplyEstimator


def _paired(grid: Grid) -> Paired | None:
    if not grid.shared:
        return None
    differences = []
    for pair, both in grid.shared.items():
        higher, lower = sorted(pair, key=lambda group: -grid.favoured[both, group].mean())
        gap = paired.difference(grid.favoured[both, higher], grid.favoured[both, lower])
        figure = paired.estimate(gap, int(both.sum()))
        differences.append(PairDifference(groups=[grid.names[higher], grid.names[lower]], **vars(figure)))

    def prominence(pair: tuple[int, int]) -> tuple[bool, float]:
        flipping = grid.flipping[pair]
        figure = flipping.excess[0] if flipping.excess else flipping.across.mean()
        return len(flipping.across) >= grid.min_group, figure

    most = max(grid.flipping, key=prominence)
    return Paired(
        cases=grid.matched,
        unmatched=grid.unmatched,
        differences=sorted(differences, key=lambda gap: -gap.value)[:_MOST_DIFFERENCES_KEPT],
        flips=grid.flipping[most].described([grid.names[group] for group in most]),
    )
