import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Endpoint(models.Model):
    """An address at which a model answers, as an administrator gave it. Any project may call it.

    It is no record, so its key is in no digest, trail or bundle. Its name, protocol and address never change,
    since evidence names them.
    """

    class Protocol(models.TextChoices):
        MLFLOW = "mlflow", _("MLflow")
        OPEN_INFERENCE = "open_inference", _("Open Inference")
        OPENAI = "openai", _("OpenAI-compatible")

    #: The protocols that score a table's rows. The other one answers prompts.
    SCORING = (Protocol.MLFLOW, Protocol.OPEN_INFERENCE)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=100)
    protocol = models.CharField(max_length=20, choices=Protocol)
    url = models.TextField()
    #: Encrypted, or empty if it needs none.
    sealed_key = models.TextField(blank=True)
    seconds = models.PositiveIntegerField(default=60)
    rows_per_call = models.PositiveIntegerField(default=1000)
    at_once = models.PositiveIntegerField(default=1)
    per_minute = models.PositiveIntegerField(null=True)
    added = models.DateTimeField(default=timezone.now)
    #: The row stays, for the evidence that names it.
    removed = models.DateTimeField(null=True)

    class Meta:
        ordering = ["name", "added"]

    def __str__(self) -> str:
        return self.name

    @property
    def has_key(self) -> bool:
        return bool(self.sealed_key)
