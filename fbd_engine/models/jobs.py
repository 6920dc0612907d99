import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from fbd_engine.models.accounts import User
from fbd_engine.models.projects import Project
from fbd_engine.models.records import CanonicalJSONField


class Job(models.Model):
    """The state of long work. The queue only carries this row's id."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting to start")
        RUNNING = "running", _("Running")
        DONE = "done", _("Finished")
        FAILED = "failed", _("Did not finish")
        CANCELLED = "cancelled", _("Cancelled")

    ACTIVE = (State.QUEUED, State.RUNNING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="jobs")
    requested_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20)
    title = models.CharField(max_length=300)
    arguments = CanonicalJSONField()
    #: The page that shows the result.
    link = models.CharField(max_length=300)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    percent = models.PositiveSmallIntegerField(default=0)
    #: What it is doing or, once it has failed, why.
    message = models.TextField(blank=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    heartbeat = models.DateTimeField(default=timezone.now)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created"]

    def message_for(self, *, sees_rows: bool) -> str:
        """Why it failed can quote a dataset's cells."""
        hidden = self.state == self.State.FAILED and not sees_rows
        return str(_("The project's team can see why.")) if hidden else self.message

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE
