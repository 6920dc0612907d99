from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from experimenter.core.monitoring.results import PeriodSummary
from experimenter.core.tables import Layout
from experimenter.models import Join
from experimenter.monitoring.results import (
    OF_THE_FILE,
    BatchOptions,
    BatchReceipt,
    FeedColumns,
    PeriodFinding,
)
from fbd_engine.core.language import ngettext_noop
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import listed
from fbd_engine.models import CanonicalJSONField, FileRecord, JSONTextField, Project, Record, Release
from fbd_engine.models.erasing import erasable, erasable_messages, never_erased

_TALLY = {
    "decisions": ngettext_noop("{count:,} new decision", "{count:,} new decisions"),
    "undecided": ngettext_noop("{count:,} new row with no decision", "{count:,} new rows with no decision"),
    "repeated": ngettext_noop("{count:,} row already received", "{count:,} rows already received"),
    "outcomes": ngettext_noop("{count:,} outcome joined", "{count:,} outcomes joined"),
    "corrected": ngettext_noop("{count:,} outcome corrected", "{count:,} outcomes corrected"),
    "waiting": ngettext_noop(
        "{count:,} outcome waiting for its decision", "{count:,} outcomes waiting for their decision"
    ),
    "empty": ngettext_noop("{count:,} row with no outcome yet", "{count:,} rows with no outcome yet"),
}
#: For numbers and places.
_MEASURED = _TALLY | {
    "decisions": ngettext_noop("{count:,} new result", "{count:,} new results"),
    "undecided": ngettext_noop("{count:,} new row with no result", "{count:,} new rows with no result"),
    "waiting": ngettext_noop(
        "{count:,} outcome waiting for its row", "{count:,} outcomes waiting for their row"
    ),
}


class Batch(FileRecord):
    """Live decisions, or their outcomes, exactly as they were sent."""

    class Kind(models.TextChoices):
        DECISIONS = "decisions", _("Decisions")
        OUTCOMES = "outcomes", _("Outcomes of earlier decisions")

    release = models.ForeignKey(Release, models.PROTECT, related_name="+")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=20, choices=Kind)
    name = erasable(models.CharField(max_length=255))
    #: The feed by which it was read, and the day of its decisions if that has no time column.
    columns = never_erased(CanonicalJSONField())
    day = models.DateField(null=True)
    #: The rows were generated, and describe no real people.
    generated = models.BooleanField()
    #: A stored `BatchReceipt`.
    receipt = erasable_messages(CanonicalJSONField(), texts=("notes",))
    #: The ids of the periods that it changed. Null in version 0.1.0, which did not seal them.
    periods = never_erased(CanonicalJSONField(null=True))
    #: The sheet that was read, in a workbook.
    sheet = never_erased(models.CharField(max_length=100, null=True))
    #: Each day of its decisions, with what `twins.fingerprints` gave. Null in version 0.1.0.
    days = never_erased(CanonicalJSONField(null=True))
    #: The `Layout` by which it was read. Null in version 0.1.0.
    layout = never_erased(CanonicalJSONField(null=True))
    replaces = models.OneToOneField("self", models.PROTECT, null=True, related_name="replacement")
    #: The second table that gave its rows their groups.
    join = models.ForeignKey(Join, models.PROTECT, null=True, related_name="+")

    class Meta(FileRecord.Meta):
        indexes = [models.Index(fields=["sha256"])]

    def copied_from(self) -> list[FileRecord]:
        """Its cases hold the groups that it was given, and so must go with them."""
        return [self.join] if self.join else []

    def forget_rows(self) -> None:
        Case.objects.filter(project=self.cycle.project_id, batch=self.number).delete()

    @property
    def url(self) -> str:
        return self.cycle.project.url("batch", self.number)

    @property
    def options(self) -> BatchOptions:
        written = {name: getattr(self.as_layout(), name) for name in OF_THE_FILE}
        return BatchOptions(kind=self.kind, release=self.release.number, day=self.day, **written)

    def as_layout(self) -> Layout:
        return Layout.stored(self.layout or {"sheet": self.sheet})

    @property
    def correction(self) -> Any:
        """The latest `BatchCorrection`, if there is one."""
        return [None, *self.corrections.all()][-1]

    @property
    def state(self) -> str:
        """``counted``, ``withdrawn``, or ``in_review`` while it counts and a correction waits."""
        if self.correction is None:
            return "counted"
        if not hasattr(self.correction, "ruling"):
            return "in_review"
        return "withdrawn" if self.correction.ruling.granted else "counted"

    @property
    def warning(self) -> Message | None:
        numbers = [str(number) for number in BatchReceipt.model_validate(self.receipt).may_repeat]
        return message("monitoring.may_repeat", count=len(numbers), batches=numbers) if numbers else None

    @property
    def summary(self) -> str:
        return f"{self.tally} {self.warning}" if self.warning else self.tally

    @property
    def tally(self) -> str:
        receipt = BatchReceipt.model_validate(self.receipt)
        counts = {name: count for name in _TALLY if (count := getattr(receipt, name))}
        words = _MEASURED if FeedColumns.model_validate(self.columns).is_measured else _TALLY
        counted = []
        for name, count in counts.items():
            one, several = words[name]
            counted.append(ngettext(one, several, count).format(count=count))
        return " ".join([f"{listed(counted)}.", *map(str, receipt.notes)])


class Reading(Record):
    """The latest verdict on each limit, logged whenever it changes, so that the trail has what was seen."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="+")
    results = erasable_messages(CanonicalJSONField())

    @property
    def findings(self) -> list[PeriodFinding]:
        return [PeriodFinding.model_validate(stored) for stored in self.results]


class Period(models.Model):
    """A running total of the batches, and the figures that follow from it. Unlike a record, it changes."""

    #: The first of the releases that put the same tested system in service.
    release = models.ForeignKey(Release, models.CASCADE, related_name="+")
    start = models.DateField()
    last_day = models.DateField()
    people = models.PositiveBigIntegerField(default=0)
    has_outcomes = models.BooleanField(default=False)
    #: How often it has changed, and what `selectors.steps` was when it last changed and was last assessed.
    looks = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)
    assessed = models.PositiveIntegerField(default=0)
    stale = models.BooleanField(default=True)
    #: Whether it was over when it was assessed.
    ended = models.BooleanField(default=False)
    #: The keys of its signals that have been dealt with.
    reported = JSONTextField(default=list)
    figures = JSONTextField(null=True)
    #: Whether the verdict in its figures is a failure.
    failed = models.BooleanField(default=False)
    counts = JSONTextField()
    #: What the next period starts from.
    memory = models.TextField(blank=True)
    #: For a period that version 0.1.0 counted, its people and the digest of its counts as they were left.
    inherited = JSONTextField(null=True)
    #: A signature over all of the above. Null until it is changed by a version later than 0.1.0.
    seal = JSONTextField(null=True)

    class Meta:
        ordering = ["start"]
        constraints = [models.UniqueConstraint(fields=["release", "start"], name="one_row_per_period")]
        indexes = [
            models.Index(fields=["release", "start"], condition=models.Q(stale=True), name="stale_periods"),
            models.Index(
                fields=["release", "start"], condition=models.Q(ended=False), name="running_periods"
            ),
            models.Index(
                fields=["release", "start"], condition=models.Q(has_outcomes=True), name="known_outcomes"
            ),
        ]

    @property
    def summary(self) -> PeriodSummary:
        """Once it has been assessed."""
        return PeriodSummary.model_validate(self.figures)


class Case(models.Model):
    """One decision with an id, kept so that it is counted once and its outcome can find it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=200)
    #: The number of the batch that brought it, with whose file it is purged.
    batch = models.PositiveIntegerField()
    #: The id of its period. Null, like the next three, for an outcome that came before its decision.
    period = models.BigIntegerField(null=True)
    #: In days since 1970.
    day = models.IntegerField(null=True)
    cell = models.TextField(null=True)  # noqa: DJ001
    score = models.FloatField(null=True)
    #: 1 if favourable or if it is a number, 0 if unfavourable, and -1 if it is not known.
    outcome = models.SmallIntegerField()
    #: The outcome, where that is any number but 0 or 1.
    actual = models.FloatField(null=True)
    #: The row's `Rows.extras`, as JSON.
    extras = models.TextField(null=True)  # noqa: DJ001
    #: Its share of a person, where its batch had several rows about them. Null stands for 1.
    weight = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_case_per_id")]
        indexes = [
            models.Index(fields=["project", "batch"]),
            models.Index(fields=["project"], condition=models.Q(period=None), name="waiting_outcomes"),
        ]
