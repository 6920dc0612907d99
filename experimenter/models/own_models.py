"""The models that a team brings, and what an endpoint has answered."""

from django.apps import apps
from django.db import models
from django.utils.translation import gettext as _

from experimenter.core.reports.origins import Origin
from experimenter.models.datasets import DatasetVersion
from experimenter.models.endpoints import Endpoint
from fbd_engine.core.messages import Message, message
from fbd_engine.models import CanonicalJSONField, FileRecord
from fbd_engine.models.erasing import erasable, never_erased


class PipelineUpload(FileRecord):
    """The team's own model: its file or, for an endpoint, how it is called.

    Version 0.1.0 took only scikit-learn pipelines, and left all the nullable fields empty.
    """

    name = erasable(models.CharField(max_length=255))
    columns = never_erased(CanonicalJSONField())
    steps = never_erased(CanonicalJSONField())
    #: Empty for a model that gives a number.
    favourable_class = never_erased(CanonicalJSONField())
    #: The name of its format or protocol.
    format = never_erased(models.CharField(max_length=40, null=True))
    #: As `model_files.digest` gives it. It differs from ``sha256`` for a zipped MLflow folder.
    file_digest = never_erased(models.CharField(max_length=64, null=True))
    endpoint = models.ForeignKey(Endpoint, models.PROTECT, null=True, related_name="+")
    #: The endpoint's, so that a bundle tells what was called.
    address = erasable(models.TextField(null=True))
    cutoff = models.FloatField(null=True)
    #: What the team said that the file does not: an `own.Details`.
    details = never_erased(CanonicalJSONField(null=True))
    #: The team's word that the tables' recorded scores are not this model's.
    other_scores = models.BooleanField(null=True)
    labels_only = models.BooleanField(null=True)

    class Meta(FileRecord.Meta):
        verbose_name = "team's own model"

    @property
    def model_digest(self) -> str | None:
        """Nothing identifies the model behind an endpoint."""
        return None if self.endpoint_id else self.file_digest or self.sha256

    @property
    def gives_number(self) -> bool:
        return not self.favourable_class

    @property
    def stored_title(self) -> Message:
        if self.format is None:
            return message("evidence.pipeline", name=self.name)
        key = "evidence.endpoint" if self.endpoint_id else "evidence.own_model"
        return message(key, name=self.name, format=self.format)

    @property
    def title(self) -> str:
        return str(self.stored_title)

    def origin(self, *, is_mitigated: bool) -> Origin | None:
        """None for a pipeline of version 0.1.0, whose documents must stay as they were approved."""
        if self.format is None:
            return None
        return Origin(
            name=self.name,
            format=self.format,
            added=self.created.date(),
            digest=self.model_digest,
            address=self.address,
            favourable=self.favourable_class,
            cutoff=self.cutoff,
            details=self.details,
            other_scores=bool(self.other_scores),
            labels_only=bool(self.labels_only),
            is_mitigated=is_mitigated,
        )


class Predictions(FileRecord):
    """Some of an endpoint's answers, by a digest of the row that each is for."""

    model = models.ForeignKey(PipelineUpload, models.PROTECT, related_name="predictions")
    count = models.PositiveIntegerField()
    #: The rows are a dataset's or are made from them, or else they are those of a batch with this SHA-256.
    dataset = models.ForeignKey(DatasetVersion, models.PROTECT, null=True, related_name="+")
    batch_sha256 = never_erased(models.CharField(max_length=64, null=True))

    class Meta(FileRecord.Meta):
        verbose_name = "endpoint's answers"

    @property
    def file_name(self) -> str:
        return _("Answers of {name} for {count:,} rows").format(name=self.model.name, count=self.count)

    def copied_from(self) -> list[FileRecord]:
        if self.dataset:
            return [self.model, *filter(None, [self.dataset.upload, self.dataset.join])]
        batches = apps.get_model("monitoring", "Batch").objects
        return list(batches.filter(cycle__project=self.cycle.project_id, sha256=self.batch_sha256))
