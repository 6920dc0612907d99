"""Goes through the periods in order, carrying evidence from each to the next."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from experimenter.core.monitoring import drift
from experimenter.core.monitoring.baseline import EVERYONE, Baseline, Histograms, identity
from experimenter.core.monitoring.breaches import BrokenLimit, breach_key, broken_limits
from experimenter.core.monitoring.counts import Counts, StoredCounts, added
from experimenter.core.monitoring.results import PeriodSummary, Signal, Summary
from experimenter.core.monitoring.summary import (
    ABSENT_GROUPS,
    absent_groups,
    shadows_in,
    summary_of,
    with_groupings,
)
from experimenter.core.monitoring.tallies import tally_of
from experimenter.core.monitoring.terms import Terms
from experimenter.core.observations.groups import every_combination
from experimenter.core.stats import sequential
from experimenter.core.stats.results import Check
from experimenter.core.stats.sequential import SequentialTest
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict

#: A feature has stopped drifting once its distance is below this.
_SUBSIDED = 0.75 * drift.SIZE
#: A signal's key names at most this many new groups.
_MOST_IN_KEY = 20


@dataclass
class Memory:
    """All that a period needs to know of those before it."""

    periods: int = 0
    evidence: SequentialTest = field(default_factory=SequentialTest)
    #: The keys of the breaches and new groups that have been told, and have not cleared.
    told: list[str] = field(default_factory=list)
    #: By feature, the scopes in which it has drifted.
    drifting: dict[str, list[str]] = field(default_factory=dict)
    pool: Histograms = field(default_factory=dict)
    #: What could add no evidence yet, such as the first part of a list.
    waiting: StoredCounts = field(default_factory=lambda: Counts().to_dict())

    def dumps(self) -> str:
        return json.dumps(vars(self) | {"evidence": self.evidence.to_dict()})

    @classmethod
    def loads(cls, text: str) -> "Memory":
        stored = json.loads(text)
        return cls(**stored | {"evidence": SequentialTest.from_dict(stored["evidence"])})


@dataclass
class Watch:
    terms: Terms
    baseline: Baseline
    memory: Memory = field(default_factory=Memory)
    #: What sentences call the baseline.
    then: Message = field(default_factory=lambda: message("monitoring.in_testing"))

    def step(
        self,
        counts: Counts,
        *,
        look: int | None = None,
        with_drift: bool = True,
        unseen: Counts | None = None,
    ) -> PeriodSummary:
        """The next period's figures and signals. A ``look`` at a running period leaves no memory.

        Where some of its cases were in earlier periods, only the ``unseen`` ones add evidence.
        """
        memory = Memory.loads(self.memory.dumps()) if look else self.memory
        memory.periods += 1
        tally = tally_of(self.baseline)
        evidence, waiting = tally.settled(unseen or counts, Counts.from_dict(memory.waiting))
        memory.waiting = waiting.to_dict()
        settled = tally.tallied(evidence, self.terms)
        own = settled if evidence is counts else tally.tallied(counts, self.terms)
        watched = settled.watched(self.terms) if settled else []
        broken = broken_limits(memory.evidence, watched, memory.periods, look)
        summary, signals = self._weighed(summary_of(counts, self.terms, self.baseline), broken, memory.told)

        notes = own.notes() if own else []
        if all(doubt.key != ABSENT_GROUPS for doubt in summary.doubts or []):
            absent = absent_groups(counts, self.terms, self.baseline).values()
            notes += [message("monitoring.absent_groups", groups=labels) for labels in absent if labels]
        for by in every_combination(self.terms.sensitive):
            if own and (size := own.size(by)) > (most := sequential.MOST_GROUPS):
                notes.append(message("monitoring.many_groups", columns=" × ".join(by), size=size, most=most))

        shifts = []
        if own and own.is_incomplete:
            notes.append(message("monitoring.drift_waits"))
        elif with_drift and any(counts.histograms[self.baseline.counted][EVERYONE]):
            shifts = self._shifts(counts, memory, look)
            signals += [*self._drift_signals(shifts, memory), *self._new_groups(summary, memory.told)]
            notes += drift.unchecked(self.baseline, counts.histograms, shifts)
        return PeriodSummary(
            **dict(summary),
            drift=[shift.figures() for shift in shifts if shift.matters or shift.scope == EVERYONE],
            shadows=shadows_in(counts, self.terms, self.baseline),
            notes=notes,
            alerts=signals,
        )

    def _weighed(
        self, summary: Summary, broken: Mapping[str, BrokenLimit], told: list[str]
    ) -> tuple[Summary, list[Signal]]:
        """Only the sequential test starts a failure, since checks in period after period fail by chance."""
        groupings, signals = [], []
        for grouping in summary.groupings:
            by, checks = tuple(grouping.by), []
            coarser = [columns for columns in every_combination(by) if columns != by]
            for check in grouping.checks:
                key = breach_key(check.metric, by)
                coarser_keys = {breach_key(check.metric, columns) for columns in coarser}
                was_told = key in told or not coarser_keys.isdisjoint(told)
                if key in broken:
                    check = _overruled(check, Verdict.FAIL, None)
                    # A gap by sex is also one by sex and age, which is no news.
                    if coarser_keys.isdisjoint(broken):
                        signals.append(broken[key].signal(self.terms, repeat=was_told))
                    if key not in told:
                        told.append(key)
                elif check.verdict == Verdict.FAIL and not was_told:
                    check = _overruled(check, Verdict.INCONCLUSIVE, message("monitoring.fails_alone"))
                elif check.verdict == Verdict.PASS and key in told:
                    told.remove(key)
                checks.append(check)
            groupings.append(grouping.model_copy(update={"checks": checks}))
        return with_groupings(summary, groupings), signals

    def _shifts(self, counts: Counts, memory: Memory, look: int | None) -> list[drift.Shift]:
        """Each shift of this period, or of the last few together where only that one matters."""
        level = sequential.level(look) * sequential.allowance(memory.periods) / 2
        alone = drift.shifts(self.baseline, counts.histograms, level)
        shifts = {(shift.feature, shift.scope): shift for shift in alone}
        pooled = added(memory.pool, counts.histograms)
        if memory.pool:
            for shift in drift.shifts(self.baseline, pooled, level):
                own = shifts.get((shift.feature, shift.scope))
                if shift.matters and own and not own.matters:
                    shifts[shift.feature, shift.scope] = shift
        # A feature that has raised its alert starts afresh, so that old rows cannot raise it again.
        spent = {shift.feature for shift in shifts.values() if shift.matters}
        counted = self.baseline.counted
        if sum(pooled[counted][EVERYONE]) >= drift.POOLED_UP_TO or shifts[counted, EVERYONE].matters:
            memory.pool = {}
        else:
            memory.pool = {feature: scopes for feature, scopes in pooled.items() if feature not in spent}
        return list(shifts.values())

    def _new_groups(self, summary: Summary, told: list[str]) -> Iterator[Signal]:
        for grouping in summary.singles:
            (column,) = grouping.by
            known = {identity({column: label}) for label, _size in self.baseline.groups[column]}
            new = {}
            for name, group in zip(grouping.names, grouping.groups, strict=True):
                key = f"new_group:{column}:{identity(group.values)}"
                if identity(group.values) not in known and key not in told:
                    new[key] = message("monitoring.group_with_size", group=name, size=group.n)
            if new:
                told.extend(new)
                yield Signal(
                    kind="new_group",
                    key=" ".join(list(new)[:_MOST_IN_KEY]),
                    message=message("monitoring.new_groups", column=column, groups=list(new.values())),
                    repeat=False,
                )

    def _drift_signals(self, shifts: list[drift.Shift], memory: Memory) -> Iterator[Signal]:
        for feature in dict.fromkeys(shift.feature for shift in shifts):
            own = [shift for shift in shifts if shift.feature == feature]
            drifting = memory.drifting.get(feature, [])
            if moved := [shift for shift in own if shift.matters]:
                yield drift.signal(self.baseline, moved, self.then, repeat=bool(drifting))
                memory.drifting[feature] = [shift.scope for shift in moved]
            elif all(
                shift.distance < _SUBSIDED and not shift.has_far_tail
                for shift in own
                if shift.scope in drifting
            ):
                memory.drifting.pop(feature, None)


def _overruled(check: Check, verdict: Verdict, reason: Message | None) -> Check:
    return check.model_copy(update={"verdict": verdict, "reason": reason, "doubts": [], "assumes": None})
