import uuid
from datetime import date

import pandas as pd
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from compliance.selectors import own_language
from fbd_engine.models import CanonicalJSONField, Project, Record
from fbd_engine.models.erasing import erasable, never_erased

#: What the letter says. It is not written until each of them is given.
LETTER = ("decided_on", "decision", "system", "system_role", "human_part", "factors", "appeal", "sender")
#: What an erasure empties.
PERSONAL = ("person", "address", "asked", *LETTER, "no_letter")
FIELDS = ("person", "address", "received", "asked", "language", *LETTER, "closed", "no_letter")


class ExplanationRequest(models.Model):
    """Not a `Record`: it is personal data, so no digest, bundle or document holds any of it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="explanation_requests")
    number = models.PositiveIntegerField()
    person = erasable(models.CharField(_("Who asked?"), max_length=200))
    address = erasable(models.TextField(_("Their address or email"), blank=True))
    received = models.DateField(_("When did the request arrive?"))
    asked = erasable(models.TextField(_("What did they ask?"), blank=True))

    #: Empty for the project's own.
    language = never_erased(
        models.CharField(_("In which language is the letter?"), max_length=20, blank=True, default="")
    )
    decided_on = models.DateField(_("When was the decision made?"), null=True, blank=True)
    decision = erasable(models.TextField(_("What was decided?"), blank=True))
    system = erasable(models.CharField(_("Which AI system was used?"), max_length=700, blank=True))
    system_role = erasable(models.TextField(_("What did the system do in this case?"), blank=True))
    human_part = erasable(models.TextField(_("What did a person do?"), blank=True))
    factors = erasable(models.TextField(_("What were the main factors?"), blank=True))
    appeal = erasable(models.TextField(_("How can they appeal?"), blank=True))
    sender = erasable(models.TextField(_("Who is the letter from?"), blank=True))

    closed = models.DateField(_("When did you reply?"), null=True, blank=True)
    no_letter = erasable(models.TextField(_("If you replied without this letter, why?"), blank=True))
    #: Kept apart from the reason, so that an erasure leaves the register true.
    explained = models.BooleanField(default=False)
    erased = models.DateField(null=True)

    class Meta:
        ordering = ["number"]
        verbose_name = "request for explanation"
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_request_per_number")]

    def __str__(self) -> str:
        return str(_("Request {number}")).format(number=self.number)

    def values(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in FIELDS}

    @property
    def due(self) -> date:
        """Art 86 sets no deadline. This is the month that GDPR Art 12(3) allows for the same question."""
        return (pd.Timestamp(self.received) + pd.DateOffset(months=1)).date()

    @property
    def written_in(self) -> str:
        return self.language or own_language(self.project.current_cycle())

    @property
    def gaps(self) -> list[str]:
        return [name for name in LETTER if not getattr(self, name)]

    @property
    def state(self) -> str:
        if self.closed is None:
            if self.erased:
                return "unanswered"
            return "reply_overdue" if timezone.localdate() > self.due else "reply_due"
        if not self.explained:
            return "unexplained"
        return "explained_late" if self.closed > self.due else "explained"


class InputNotes(Record):
    """What the team says of its models' inputs, for explanations. The project's latest counts."""

    #: By column, whether a person cannot change it. One that is not here is guessed from its name.
    fixed = never_erased(CanonicalJSONField())
    #: By column, what to call it in front of the person.
    names = erasable(CanonicalJSONField())


def label_of(name: str) -> str:
    return str(ExplanationRequest._meta.get_field(name).verbose_name)  # type: ignore[union-attr]
