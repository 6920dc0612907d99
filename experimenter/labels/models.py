"""No field here holds a rater's or an item's identifier. Those stay in the files, which can be purged."""

from functools import cached_property

from django.db import models
from django.utils.translation import gettext_lazy as _

from experimenter.core.analyses.curation.results import Effect
from experimenter.core.analyses.raters.ratings import Columns
from experimenter.core.analyses.raters.results import AgreementResult
from experimenter.core.tables import Layout
from experimenter.models import DatasetVersion
from experimenter.models.computations import Computation, Result
from fairbridge.models import Plan
from fbd_engine.core.messages import Message
from fbd_engine.models import CanonicalJSONField, FileRecord, Record
from fbd_engine.models.erasing import erasable, erasable_messages, never_erased


class RatingsFile(FileRecord):
    name = erasable(models.CharField(max_length=255))


class RaterAudit(Computation):
    number = models.PositiveIntegerField()
    file = models.ForeignKey(RatingsFile, models.PROTECT, related_name="audits")
    plan = models.ForeignKey(Plan, models.PROTECT, related_name="+")
    layout = never_erased(CanonicalJSONField())
    columns = never_erased(CanonicalJSONField())
    #: Protected ground to the column that records it.
    grounds = never_erased(CanonicalJSONField())
    limits = never_erased(CanonicalJSONField())
    #: Whether it is evidence for the development gate. Otherwise it only explores.
    put_forward = models.BooleanField()

    @property
    def title(self) -> str:
        return _("Rater audit {number}: {name}").format(number=self.number, name=self.file.name)

    @property
    def form_address(self) -> str:
        return self.cycle.project.url("ratings", self.file_id)

    def as_layout(self) -> Layout:
        return Layout.stored(self.layout)

    def as_columns(self) -> Columns:
        return Columns(**self.columns)


class RaterResult(Result):
    audit = models.OneToOneField(RaterAudit, models.PROTECT, related_name="result")

    @cached_property
    def examined(self) -> AgreementResult:
        return AgreementResult.model_validate(self.content)


class NoRatings(Record):
    """The team's word that there is no table of ratings, so that a reviewer can waive the planned checks."""

    reason = erasable(models.TextField())


class StepTable(FileRecord):
    """A table that a step joined or took labels from, or the raw table that a declared step began with."""

    name = erasable(models.CharField(max_length=255))


class Step(Record):
    """How an upload came about. A correction is a later step with the same upload as its result."""

    class Kind(models.TextChoices):
        COLLECTED = "collected", _("As collected")
        FILTER = "filter", _("Filter")
        JOIN = "join", _("Join")
        BALANCE = "balance", _("Balancing")
        RELABEL = "relabel", _("Relabelling")
        MACHINE_LABEL = "machine_label", _("Machine labelling")

    kind = models.CharField(max_length=20, choices=Kind)
    #: Otherwise it was made elsewhere, and only its counts are more than the team's word.
    made_here = models.BooleanField()
    source = models.ForeignKey(DatasetVersion, models.PROTECT, null=True, related_name="+")
    result = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="+")
    table = models.ForeignKey(StepTable, models.PROTECT, null=True, related_name="+")
    #: The ratings that it built labels from.
    audit = models.ForeignKey(RaterAudit, models.PROTECT, null=True, related_name="+")
    #: What was done, in the team's words, or else in a message of the product's. Read `what_was_done`.
    description = erasable(models.TextField())
    action = erasable_messages(CanonicalJSONField(null=True))
    decided_by = erasable(models.CharField(max_length=200))
    reason = erasable(models.TextField())
    model = erasable(models.CharField(max_length=200, blank=True))
    prompt = erasable(models.TextField(blank=True))
    #: Each group's counts before and after.
    effect = never_erased(CanonicalJSONField())

    @property
    def is_change(self) -> bool:
        return self.kind != self.Kind.COLLECTED

    @property
    def what_was_done(self) -> Message:
        return Message.model_validate(self.description or self.action)

    @property
    def counts(self) -> Effect:
        return Effect.model_validate(self.effect)


class CuratedCopy(FileRecord):
    """The file that a step made here. It repeats its sources' rows, so it is purged with them."""

    step = models.OneToOneField(Step, models.PROTECT, related_name="+")

    @property
    def file_name(self) -> str:
        return self.step.result.upload.name

    def copied_from(self) -> list[FileRecord]:
        step = self.step
        sources = (step.source and step.source.upload, step.table, step.audit and step.audit.file)
        return [source for source in sources if source]
