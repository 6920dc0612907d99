"""A period's totals change, so they cannot be a record. Instead, each change is signed.

A seal also names the trail's head at the time, so the alerts that a period raised cannot be cut off its end.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TypedDict, cast

from experimenter.core.monitoring.counts import Counts
from experimenter.core.monitoring.rows import Essence, essence
from experimenter.core.observations.decisions import FAVOURABLE, UNKNOWN
from experimenter.core.tables import values
from experimenter.monitoring import selectors
from experimenter.monitoring.models import Batch, Period, Ruling
from fbd_engine import keys
from fbd_engine.core import canonical, chain, signing
from fbd_engine.core.language import gettext as _
from fbd_engine.core.verdicts import Verdict, worst
from fbd_engine.models import Project, Record
from fbd_engine.services import ledger

#: What a seal covers. Stored seals stop verifying if this changes.
_SEALED = (
    *("id", "release_id", "start", "last_day", "people", "has_outcomes", "looks", "changed", "assessed"),
    *("stale", "ended", "reported", "figures", "failed", "counts", "memory", "inherited"),
)
#: People by what is known of their case, and by their outcome.
Census = Mapping[tuple[Essence, int], int]


class Inherited(TypedDict):
    """Enough of the counts that version 0.1.0 left to check them against its batches later."""

    people: int
    digest: str


class Sealer:
    """Reads the keys once, since they can lie in a bucket."""

    def __init__(self, project: Project) -> None:
        self.project, self.key, self.trusted = project, keys.signing_key(), keys.public_keys()

    def admit(self, period: Period) -> bool:
        """Whether the period is as the product left it, and so may be changed and sealed again."""
        if period.seal is not None:
            return _is_sealed(period, self.trusted)
        if period.pk in self._sealed_once or not _is_consistent(period):
            return False
        period.inherited = inherited(period)
        return True

    def seal(self, period: Period) -> None:
        """The caller holds the project's lock, and saves the period."""
        length, head = ledger.tip(self.project.pk)
        period.seal = signing.sign(
            self.key, "period", {"digest": _digest(period), "length": length, "head": head}
        )

    @cached_property
    def _sealed_once(self) -> set[int]:
        changed = [
            *selectors.batches(self.project).values_list("periods", flat=True),
            *selectors.withdrawals(self.project).values_list("periods", flat=True),
        ]
        return {pk for ids in changed for pk in ids or []}


def inherited(period: Period) -> Inherited | None:
    """None for a period that began after version 0.1.0."""
    if period.seal is not None:
        return cast(Inherited | None, period.inherited)
    return described(_census(period))


def described(census: Census) -> Inherited:
    entries = sorted(json.dumps([*entry, people]) for entry, people in census.items() if people)
    return Inherited(people=sum(census.values()), digest=canonical.digest("period", entries))


def problems(
    project: Project, records: list[Record], trail: chain.Trail, public_keys: list[str]
) -> Iterator[str]:
    batches = [record for record in records if isinstance(record, Batch)]
    steps = [
        each for each in records if isinstance(each, Batch) or (isinstance(each, Ruling) and each.granted)
    ]
    last_change = {pk: number for number, step in enumerate(steps, 1) for pk in step.periods or []}
    emptied = {period.id: period for step in steps if isinstance(step, Ruling) for period in step.deleted}
    inherited_people = sum(period.inherited for period in emptied.values())
    # Not an iterator: on PostgreSQL, an unreadable row would leave its cursor to break the transaction.
    for period in Period.objects.filter(release__cycle__project=project):
        number = last_change.pop(period.pk, None)
        if period.pk in emptied:
            yield _(
                "The monitoring totals of the period from {day} were withdrawn, and have been put back."
            ).format(day=period.start)
        elif not (_is_sealed(period, public_keys) if period.seal or number else _is_consistent(period)):
            yield _(
                "The monitoring totals of the period from {day} were changed, or are not signed by a "
                "trusted key."
            ).format(day=period.start)
        elif period.seal and not trail.contains(period.seal["length"], period.seal["head"]):
            yield _(
                "The monitoring totals of the period from {day} follow event {number}, so the trail was "
                "cut short or rewritten."
            ).format(day=period.start, number=period.seal["length"])
        elif number and period.changed != number:
            step = steps[number - 1]
            yield (
                _(
                    "The monitoring totals of the period from {day} are not those that batch {number} left."
                ).format(day=period.start, number=step.number)
                if isinstance(step, Batch)
                else _(
                    "The monitoring totals of the period from {day} are not those that the withdrawal in "
                    "event {number} left."
                ).format(day=period.start, number=step.seq)
            )
        if earlier := inherited(period):
            inherited_people += earlier["people"]
    for number in sorted({number for pk, number in last_change.items() if pk not in emptied}):
        step = steps[number - 1]
        yield (
            _("The monitoring totals of a period that batch {number} changed are missing.").format(
                number=step.number
            )
            if isinstance(step, Batch)
            else _(
                "The monitoring totals of a period that the withdrawal in event {number} changed are missing."
            ).format(number=step.seq)
        )
    received = sum(batch.receipt["decisions"] for batch in batches if batch.periods is None)
    if inherited_people != received:
        yield _(
            "The monitoring totals from version 0.1.0 hold {count:,} decisions, but its batches brought "
            "{received:,}."
        ).format(count=inherited_people, received=received)


def _digest(period: Period) -> str:
    return canonical.sha256(json.dumps([getattr(period, name) for name in _SEALED], default=str).encode())


def _is_sealed(period: Period, public_keys: list[str]) -> bool:
    if not isinstance(period.seal, dict) or not signing.is_signed(period.seal, "period", public_keys):
        return False
    return bool(period.seal["digest"] == _digest(period))


def _census(period: Period) -> Census:
    census = Counter[tuple[Essence, int]]()
    for cell, sums in Counts.from_dict(period.counts).cells.items():
        # A cell of numbers or places has fewer rows. It comes here only if its seal was removed.
        for outcome, people in zip((0, 1, UNKNOWN), sums[:, 0], strict=False):
            census[essence(cell), outcome] += round(people)
    return census


def _is_consistent(period: Period) -> bool:
    """All that a period of version 0.1.0 can show by itself: its figures follow from its counts."""
    census = _census(period)
    if not 0 < period.people == sum(census.values()):
        return False
    if period.stale:
        return True
    summary = period.summary
    if period.failed != (summary.verdict == Verdict.FAIL) or period.assessed < period.changed:
        return False
    for position, grouping in enumerate(summary.singles):
        sizes, favoured = Counter[str | None](), Counter[str | None]()
        for (case, _outcome), people in census.items():
            sizes[case.labels[position]] += people
            if case.decision == FAVOURABLE:
                favoured[case.labels[position]] += people
        shown = {}
        for group in grouping.groups:
            (label,) = group.values.values()
            shown[label and values.same(label)] = (
                group.n,
                round(group.n * (group.rate("selection_rate") or 0)),
            )
        if shown != {label: (size, favoured[label]) for label, size in sizes.items()}:
            return False
    return summary.verdict == worst(grouping.verdict for grouping in summary.groupings)
