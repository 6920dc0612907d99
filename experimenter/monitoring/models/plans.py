from django.db import models
from django.utils.translation import gettext_lazy as _

from experimenter.models import Run
from fbd_engine.core.messages import Message, message
from fbd_engine.manifests import choice
from fbd_engine.models import CanonicalJSONField, Record, Release, User
from fbd_engine.models.erasing import erasable, never_erased


class MonitoringPlan(Record):
    class Every(models.TextChoices):
        DAY = "day", _("Every day")
        WEEK = "week", _("Every week")
        MONTH = "month", _("Every month")

    asides = ("account_id",)

    every = models.CharField(max_length=10, choices=Every)
    review_months = models.PositiveSmallIntegerField()
    #: An alert is raised when the latest decision received is older than this. With 0, none is expected.
    quiet_days = models.PositiveSmallIntegerField()
    owner = erasable(models.CharField(max_length=150))
    #: The member whom ``owner`` named, if any. It outlasts the erasure of their name.
    account = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    response = erasable(models.TextField())

    @property
    def has_feed(self) -> bool:
        """Without one, the system is watched through periodic reviews."""
        return self.quiet_days > 0

    def schedule(self, *, is_automatic: bool = True, is_measured: bool = False, owner: str = "") -> Message:
        every, owner, months = choice(self, "every"), owner or self.owner, self.review_months
        if not self.has_feed:
            return message("evidence.schedule_by_review", every=every, owner=owner, months=months)
        if is_automatic:
            key = "evidence.schedule_of_results" if is_measured else "evidence.schedule"
            return message(key, every=every, owner=owner, months=months, days=self.quiet_days)
        return message("evidence.schedule_by_hand", every=every, owner=owner, months=months)

    @property
    def summary(self) -> str:
        return str(self.schedule())

    @property
    def logged(self) -> str:
        return self.summary


class ReleaseBaseline(Record):
    """The data that a release was tested on, as counts. It is part of the release's manifest."""

    content = never_erased(CanonicalJSONField())
    #: How the tested system's columns were named and labelled, as a feed would say it.
    columns = never_erased(CanonicalJSONField())
    lower_is_favourable = models.BooleanField()
    #: Set if it was measured apart from a release: ahead of it, as the run's second table was about to be
    #: purged, or after one that version 0.1.0 recorded with no baseline.
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")


class Feed(Record):
    """How live decisions arrive: which column is which, and what each label means. The latest counts."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="+")
    columns = never_erased(CanonicalJSONField())


class Shadow(Record):
    """A candidate that decides the live cases too, to no effect. With neither source, shadowing stops."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="+")
    name = erasable(models.CharField(max_length=300))
    #: The column that holds its decisions, or else the run whose model makes them.
    column = erasable(models.CharField(max_length=255, blank=True))
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")
