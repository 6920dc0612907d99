from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from fbd_engine.models import CanonicalJSONField, FileRecord, Record, Release


class MonitoringPlan(Record):
    class Every(models.TextChoices):
        DAY = "day", _("Every day")
        WEEK = "week", _("Every week")
        MONTH = "month", _("Every month")

    every = models.CharField(max_length=10, choices=Every)
    review_months = models.PositiveSmallIntegerField()
    #: An alert is raised when the latest decision received is older than this.
    quiet_days = models.PositiveSmallIntegerField()
    owner = models.CharField(max_length=150)
    response = models.TextField()

    @property
    def summary(self) -> str:
        words = _(
            "Live decisions are checked {every}, and {owner} is responsible. {days} days without data "
            "raise an alert. The system is re-evaluated at least every {months} months."
        )
        return words.format(
            every=str(self.get_every_display()).lower(),
            owner=self.owner,
            days=self.quiet_days,
            months=self.review_months,
        )


class Batch(FileRecord):
    """Live decisions, judged by the plan of the release in service."""

    release = models.ForeignKey(Release, models.PROTECT, related_name="+")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=255)
    outcome = CanonicalJSONField()

    @property
    def verdict(self) -> str:
        return str(self.outcome["verdict"])

    def report(self) -> dict[str, Any]:
        return dict(self.outcome)
