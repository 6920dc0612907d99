import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from experimenter.monitoring.results import NoticeWords
from fbd_engine.models import JSONTextField, Project, User
from fbd_engine.models.erasing import erasable


class Notice(models.Model):
    """Something that people are told once. It holds nothing that they typed, as mail cannot be erased."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    #: Null for a test message.
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")
    event = models.CharField(max_length=40)
    #: The record that it tells of.
    subject = models.UUIDField()
    #: Both are stored messages, or text that is shown as it is.
    title = erasable(JSONTextField())
    detail = erasable(JSONTextField(default=""))
    link = models.CharField(max_length=300)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["subject", "event"], name="told_once")]

    @property
    def words(self) -> NoticeWords:
        return NoticeWords(title=self.title, detail=self.detail)


class Notification(models.Model):
    """A notice in one person's inbox."""

    notice = models.ForeignKey(Notice, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    read = models.BooleanField(default=False)


class Destination(models.Model):
    """An address to which the administrator has every project's notices sent."""

    class Kind(models.TextChoices):
        WEBHOOK = "webhook", _("Webhook")
        SLACK = "slack", _("Slack")
        TEAMS = "teams", _("Microsoft Teams")
        EMAIL = "email", _("Email")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    kind = models.CharField(max_length=10, choices=Kind)
    address = models.CharField(max_length=1000, unique=True)
    #: Signs a webhook's messages.
    secret = models.CharField(max_length=100, blank=True)
    #: That of the administrator who added it. A webhook's JSON is English whatever this is.
    language = models.CharField(max_length=20, db_default="en", default="en")


class Delivery(models.Model):
    """One notice on its way to a destination, or to a person's email address."""

    class State(models.TextChoices):
        QUEUED = "queued"
        DELIVERED = "delivered"
        UNDELIVERED = "undelivered"

    notice = models.ForeignKey(Notice, models.CASCADE, related_name="+")
    destination = models.ForeignKey(Destination, models.CASCADE, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    due = models.DateTimeField(default=timezone.now)
    error = models.CharField(max_length=300, blank=True)
