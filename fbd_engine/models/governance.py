from django.db import models
from django.utils.translation import gettext_lazy as _

from fbd_engine.core.messages import Message
from fbd_engine.models.erasing import erasable, erasable_messages, never_erased
from fbd_engine.models.records import CanonicalJSONField, Record


class Submission(Record):
    """A request to pass a gate, with the evidence as it then stood."""

    phase = never_erased(models.CharField(max_length=20))
    #: Written and read by `fbd_engine.manifests`.
    manifest = erasable_messages(CanonicalJSONField(), texts=("label", "summary"))
    manifest_digest = never_erased(models.CharField(max_length=64))
    note = erasable(models.TextField(blank=True))


class Review(Record):
    submission = models.OneToOneField(Submission, models.PROTECT, related_name="review")
    approved = models.BooleanField()
    reason = erasable(models.TextField(blank=True))
    #: False when single-person mode let someone review work that they had a part in.
    independent = models.BooleanField()


class Waiver(Record):
    """Lets one result that is not a pass through a gate, until it expires or the result changes."""

    phase = never_erased(models.CharField(max_length=20))
    check_key = never_erased(models.CharField(max_length=100))
    check_digest = never_erased(models.CharField(max_length=64))
    finding = erasable(models.TextField())
    reason = erasable(models.TextField())
    #: The last day on which it holds.
    expires = models.DateField()
    independent = models.BooleanField()


class Release(Record):
    """The approved evidence now in service."""

    number = models.PositiveIntegerField()
    name = erasable(models.CharField(max_length=100))
    approval = models.OneToOneField(Review, models.PROTECT, related_name="+")
    manifest = erasable_messages(CanonicalJSONField(), texts=("label", "summary"))
    #: Of the file that may ship. Null if no file decides, and in the releases of version 0.1.0.
    model_digest = never_erased(models.CharField(max_length=64, null=True))


class ReleaseChange(Record):
    """Takes a release out of service, or puts it back. The latest one is its state."""

    class State(models.TextChoices):
        SUSPENDED = "suspended", _("Suspended")
        RESUMED = "resumed", _("Resumed")
        RETIRED = "retired", _("Retired")

    release = models.ForeignKey(Release, models.PROTECT, related_name="changes")
    state = models.CharField(max_length=20, choices=State)
    reason = erasable(models.TextField())


class Reevaluation(Record):
    class Trigger(models.TextChoices):
        BREACH = "breach", _("Live decisions broke a limit")
        INCIDENT = "incident", _("There was an incident or a serious complaint")
        MODIFICATION = "modification", _("The system was substantially modified")
        RULES = "rules", _("Newer rules are installed")
        DUE = "due", _("The periodic review fell due")
        REQUEST = "request", _("The team asked for it")

    trigger = models.CharField(max_length=20, choices=Trigger)
    #: A person's own words, or else the product's as a stored message. Version 0.1.0 had only the first.
    reason = erasable(models.TextField())
    cause = erasable_messages(CanonicalJSONField(null=True))

    @property
    def said(self) -> Message:
        return Message.model_validate(self.cause or self.reason)

    @property
    def why(self) -> str:
        """What is said of an incident already names the trigger."""
        if self.trigger == self.Trigger.INCIDENT:
            return str(self.said)
        return f"{self.get_trigger_display()}. {self.said}"


class Decision(Record):
    """How the team proposes to end a re-evaluation. It takes effect when it is approved."""

    class Outcome(models.TextChoices):
        CONTINUE = "continue", _("Continue as we are")
        NEW_CYCLE = "new_cycle", _("Open a new cycle")
        RETIRE = "retire", _("Retire the system")

    reevaluation = models.ForeignKey(Reevaluation, models.PROTECT, related_name="decisions")
    outcome = models.CharField(max_length=20, choices=Outcome)
    reason = erasable(models.TextField())
