import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from fbd_engine import titles
from fbd_engine.core.language import gettext
from fbd_engine.core.messages import say
from fbd_engine.models.accounts import User
from fbd_engine.models.erasing import erasable, erasable_messages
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
    title = erasable(models.CharField(max_length=300))
    arguments = CanonicalJSONField()
    #: The page that shows the result.
    link = models.CharField(max_length=300)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    percent = models.PositiveSmallIntegerField(default=0)
    #: The starter's. The job is done in it.
    language = models.CharField(max_length=20, db_default="en", default="en")
    #: What it is doing or, once it has failed, why. In English, unless it has something filled in.
    message = erasable(models.TextField(blank=True))
    #: Why it failed, if that came as a `Message`.
    reason = erasable_messages(CanonicalJSONField(null=True))
    attempt = models.PositiveSmallIntegerField(default=0)
    heartbeat = models.DateTimeField(default=timezone.now)
    created = models.DateTimeField(default=timezone.now)
    #: Names this process among those that share the job. None when it is done with no worker.
    hand: uuid.UUID | None = None
    #: Whether this process only helps another, which will store the result.
    helping = False

    class Meta:
        ordering = ["created"]

    @property
    def shown_title(self) -> str:
        """In the reader's language. ``title`` is in English, since it is logged."""
        retitled = titles.translations([self.pk, *self.arguments.values()])
        return retitled.get(self.title) or titles.reworded(self.title)

    def message_for(self, *, sees_rows: bool) -> str:
        """Why it failed can quote a dataset's cells."""
        if self.state == self.State.FAILED and not sees_rows:
            return gettext("The project's team can see why.")
        return say(self.reason) if self.reason else gettext(self.message)

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE


class JobPart(models.Model):
    """A piece of a running job. Inserting the row claims it."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="parts")
    attempt = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=40)
    hand = models.UUIDField()
    heartbeat = models.DateTimeField(default=timezone.now)
    #: JSON. Empty until it is finished.
    result = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "attempt", "name"], name="one_claim_per_part")]
