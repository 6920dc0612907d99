from datetime import date

from django.db import models
from django.utils.translation import gettext_lazy as _

from experimenter.core.monitoring.results import Signal, SignalFigures
from experimenter.monitoring.models.corrections import Ruling
from fbd_engine.core.messages import Message, message
from fbd_engine.core.stored import Stored
from fbd_engine.models import CanonicalJSONField, Record, Release, User
from fbd_engine.models.erasing import erasable, erasable_messages, never_erased

_TITLES = {
    "fairness": "monitoring.fairness_alert",
    "drift": "monitoring.drift_alert",
    "new_group": "monitoring.new_group_alert",
    "silence": "monitoring.silence_alert",
}


class Addition(Stored):
    """Drift that showed after the alert for the same event was raised."""

    period: date
    causes: list[str]
    finding: Message


class Alert(Record):
    """Something in service that a person must look at. While it is open, its cause raises no other."""

    class Kind(models.TextChoices):
        FAIRNESS = "fairness", _("Limit broken")
        DRIFT = "drift", _("Drift")
        NEW_GROUP = "new_group", _("New group")
        SILENCE = "silence", _("No data")

    number = models.PositiveIntegerField()
    release = models.ForeignKey(Release, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    #: Names the cause, such as a metric or a column.
    key = never_erased(models.TextField())
    #: The first day of the period in which it showed.
    period = models.DateField()
    #: What was found, as a stored message. Version 0.1.0 stored a sentence in ``message`` instead.
    finding = erasable_messages(CanonicalJSONField(null=True))
    message = erasable(models.TextField())
    figures = erasable_messages(CanonicalJSONField())
    #: The first owner. An action can name another.
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")

    @property
    def title(self) -> Message:
        return message(_TITLES[self.kind], number=self.number)

    @property
    def said(self) -> Message:
        first = Message.model_validate(self.finding or self.message)
        later = [addition.finding for addition in self.additions]
        return message("audit.sentences", sentences=[first, *later]) if later else first

    @property
    def additions(self) -> list[Addition]:
        stored = (action.addition for action in self.actions.all() if action.addition)
        return [Addition.model_validate(addition) for addition in stored]

    @property
    def periods(self) -> set[date]:
        return {self.period, *(addition.period for addition in self.additions)}

    @property
    def causes(self) -> list[str]:
        later = [cause for addition in self.additions for cause in addition.causes]
        return [*(self.signal.causes or [self.key]), *later]

    @property
    def signal(self) -> SignalFigures:
        return SignalFigures.model_validate(self.figures)

    def covers(self, signal: Signal) -> bool:
        """Whether the signal has the same cause."""
        if self.kind != self.Kind.FAIRNESS:
            return signal.key in self.causes
        told = self.signal
        return (
            signal.kind == self.kind
            and told.metric == signal.metric
            and set(told.by or ()) <= set(signal.by or ())
        )

    @property
    def is_void(self) -> bool:
        """Whether a reviewer has let the rows that caused it be withdrawn."""
        return any(action.ruling_id for action in self.actions.all())

    @property
    def current_owner(self) -> User:
        owners = [self.owner, *(action.owner for action in self.actions.all() if action.owner)]
        return owners[-1]

    @property
    def resolution(self) -> "AlertAction | None":
        resolved = (action for action in self.actions.all() if action.step == AlertAction.Step.RESOLVED)
        return next(resolved, None)

    @property
    def state(self) -> str:
        """``raised``, ``acknowledged`` or ``resolved``. A new owner or a new cause makes it ``raised``."""
        steps = [action.step for action in self.actions.all()]
        anew = (AlertAction.Step.ASSIGNED, AlertAction.Step.WIDENED)
        return "raised" if not steps or steps[-1] in anew else steps[-1]

    @property
    def logged(self) -> str:
        return str(self.said)


class AlertAction(Record):
    class Step(models.TextChoices):
        ASSIGNED = "assigned", _("Handed over")
        ACKNOWLEDGED = "acknowledged", _("Acknowledged")
        RESOLVED = "resolved", _("Resolved")
        WIDENED = "widened", _("More was found")

    #: The steps that a person can take.
    CHOSEN = (Step.ASSIGNED, Step.ACKNOWLEDGED, Step.RESOLVED)

    alert = models.ForeignKey(Alert, models.PROTECT, related_name="actions")
    step = models.CharField(max_length=20, choices=Step)
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reason = erasable(models.TextField(blank=True))
    #: The withdrawal that took away the alert's cause.
    ruling = models.ForeignKey(Ruling, models.PROTECT, null=True, related_name="+")
    addition = erasable_messages(CanonicalJSONField(null=True))
