import json
import uuid
from functools import lru_cache

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from fairbridge.core.results import (
    AccuracyThreshold,
    Place,
    PlanContent,
    PlannedMetric,
    PlannedMitigation,
)
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.wording import pack_words
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS
from fbd_engine.manifests import choice
from fbd_engine.models import CanonicalJSONField, Record
from fbd_engine.models.erasing import erasable, never_erased


class PackPin(Record):
    """The rules that a cycle is judged by, in full, so that upgrading the product never changes them."""

    #: Each pack as JSON text, because canonical JSON would sort the options of every question.
    content = never_erased(CanonicalJSONField())
    #: The day whose law applies.
    as_of = models.DateField()

    @classmethod
    def of(cls, book: Rulebook) -> "PackPin":
        return cls(content=[json.dumps(pack) for pack in book.contents], as_of=timezone.localdate())

    def rulebook(self) -> Rulebook:
        return _rulebook(tuple(self.content))


@lru_cache(maxsize=8)
def _rulebook(packs: tuple[str, ...]) -> Rulebook:
    """Most cycles pin the same packs, and can share what is worked out from them."""
    return Rulebook(json.loads(pack) for pack in packs)


class Answer(Record):
    """One revision of one answer. A null value is "I don't know yet"."""

    asides = ("rationale",)

    key = never_erased(models.CharField(max_length=80))
    value = erasable(CanonicalJSONField(null=True))
    rationale = erasable(models.TextField(blank=True))
    #: True where the unknown value is "Ask the supplier". Never false, which would change digests.
    ask_supplier = models.BooleanField(null=True)


class Entry(Record):
    """One revision of a line in a register. Revisions of the same line share a key."""

    key = models.UUIDField(default=uuid.uuid4)
    #: Why the line no longer stands. Empty while it does.
    withdrawn = erasable(models.TextField(blank=True))

    class Meta(Record.Meta):
        abstract = True


class Risk(Entry):
    class Source(models.TextChoices):
        DATA = "data", _("The data")
        LABELS = "labels", _("The recorded outcomes")
        MODEL = "model", _("The model")
        USE = "use", _("How it is used")

    class Likelihood(models.IntegerChoices):
        RARE = 1, _("Rare")
        UNLIKELY = 2, _("Unlikely")
        POSSIBLE = 3, _("Possible")
        LIKELY = 4, _("Likely")

    class Severity(models.IntegerChoices):
        MINOR = 1, _("Minor")
        MODERATE = 2, _("Moderate")
        SERIOUS = 3, _("Serious")
        CRITICAL = 4, _("Critical")

    title = erasable(models.CharField(_("What could go wrong?"), max_length=300))
    bias_source = models.CharField(_("Where does it arise?"), max_length=10, choices=Source)
    right = erasable(models.CharField(_("Which right or interest is affected?"), max_length=300))
    group = erasable(
        models.CharField(_("Which people would be harmed?"), max_length=300, null=True, blank=True)
    )
    likelihood = models.PositiveSmallIntegerField(_("Likelihood without the measure"), choices=Likelihood)
    severity = models.PositiveSmallIntegerField(_("Severity without the measure"), choices=Severity)
    owner = erasable(models.CharField(_("Who owns this risk?"), max_length=150))
    measure = erasable(models.TextField(_("What will be done about it?"), max_length=10_000))
    residual_likelihood = models.PositiveSmallIntegerField(
        _("Likelihood with the measure"), choices=Likelihood
    )
    residual_severity = models.PositiveSmallIntegerField(_("Severity with the measure"), choices=Severity)
    #: The rule that suggested it, if any.
    suggestion = never_erased(models.CharField(max_length=80, blank=True))

    FIELDS = (
        "title",
        "bias_source",
        "right",
        "group",
        "likelihood",
        "severity",
        "owner",
        "measure",
        "residual_likelihood",
        "residual_severity",
        "suggestion",
    )

    @property
    def rating(self) -> str:
        return str(self.rated("likelihood", "severity"))

    @property
    def residual_rating(self) -> str:
        return str(self.rated("residual_likelihood", "residual_severity"))

    def rated(self, likelihood: str, severity: str) -> Message:
        return message(
            "evidence.rating", likelihood=choice(self, likelihood), severity=choice(self, severity)
        )


class Stakeholder(Entry):
    class Kind(models.TextChoices):
        AFFECTED = "affected", _("Affected by it, or speaks for those who are")
        USER = "user", _("Uses it")
        EXPERT = "expert", _("Knows the field")
        DECIDER = "decider", _("Builds, manages or decides on it")
        SUPERVISOR = "supervisor", _("Audits or supervises it")

    class Involvement(models.TextChoices):
        THROUGHOUT = "throughout", _("In every phase")
        BEFORE_RELEASE = "before_release", _("From scoping to release")
        EVALUATION = "evaluation", _("At evaluation")
        IN_SERVICE = "in_service", _("In monitoring and re-evaluation")

    title = erasable(models.CharField(_("Group or organisation"), max_length=300))
    kind = models.CharField(_("What is their part?"), max_length=20, choices=Kind)
    involvement = models.CharField(_("When will they be involved?"), max_length=20, choices=Involvement)
    engagement = erasable(
        models.TextField(_("How, and how often, will you hear from them?"), max_length=10_000)
    )

    FIELDS = ("title", "kind", "involvement", "engagement")


class Feedback(Record):
    stakeholder = models.ForeignKey(Stakeholder, models.PROTECT, related_name="+")
    phase = never_erased(models.CharField(max_length=20))
    said = erasable(models.TextField())
    response = erasable(models.TextField())


class Plan(Record):
    """Attributes, metrics, limits and mitigations as adopted, each with the rule that chose it."""

    version = models.PositiveIntegerField()
    content: "models.Field[PlanContent, PlanContent]" = never_erased(CanonicalJSONField())
    #: What it was derived from. When this differs from the cycle's, the plan must be adopted again.
    basis = never_erased(models.CharField(max_length=64))
    reason = erasable(models.TextField(blank=True))
    #: Adopted although the team had already seen results, which Art 9(8) makes worth disclosing.
    after_results = models.BooleanField()

    def substance(self) -> dict[str, object]:
        """Its reason is only a note, unless it justifies a departure from the recommendation."""
        reason = self.reason if self.content["overrides"] else ""
        return {"content": self.content, "basis": self.basis, "reason": reason}

    def says_the_same_as(self, other: "Plan | None") -> bool:
        return other is not None and (self.cycle_id, self.substance()) == (other.cycle_id, other.substance())

    @property
    def opinions(self) -> "list[SignOff]":
        """The sign-offs of this plan, and of any other version that says the same."""
        given = SignOff.objects.filter(cycle=self.cycle_id).select_related("plan")
        return [signed for signed in given if self.says_the_same_as(signed.plan)]

    def sign_off_of(self, method: str) -> "SignOff | None":
        return {signed.method: signed for signed in self.opinions}.get(method)

    @property
    def metrics(self) -> list[PlannedMetric]:
        """Under their present names, whatever an older pack called them."""
        return [metric | {"label": METRICS[metric["key"]].label} for metric in self.content["metrics"]]

    @property
    def limits(self) -> dict[str, float | None]:
        return {metric["key"]: metric["limit"] for metric in self.content["metrics"]}

    @property
    def stress(self) -> dict[str, float]:
        """The level up to which each stress scenario must hold."""
        return {each["key"]: each["level"] for each in self.content["stress"]}

    @property
    def accuracy(self) -> AccuracyThreshold | None:
        return self.content.get("accuracy")

    @property
    def unjustified_limit(self) -> float | None:
        return self.content.get("unjustified_gap")

    @property
    def primary(self) -> str:
        return self.content["metrics"][0]["key"]

    @property
    def output(self) -> str:
        """What its metrics are about: a ``decision``, a ``number`` or a ``ranking``."""
        return self.content["metrics"][0]["output"]

    @property
    def tested_grounds(self) -> dict[str, str]:
        return {each["key"]: each["label"] for each in self.content["attributes"] if each["has_data"]}

    @property
    def mitigations(self) -> dict[str, PlannedMitigation]:
        """Those that may be run, if only as a simulation."""
        return {each["key"]: each for each in self.content["mitigations"] if each["stance"] != "block"}

    @property
    def terms(self) -> Message:
        limits = [
            message("evidence.limit", metric=pack_words(metric["label"]), limit=metric["limit"])
            for metric in self.content["metrics"]
            if metric["limit"] is not None
        ]
        if self.unjustified_limit is not None:
            limits.append(message("evidence.unjustified_limit", limit=self.unjustified_limit))
        grounds = [pack_words(label) for label in self.tested_grounds.values()]
        if not grounds:
            return message("evidence.plan_without_data", version=self.version, limits=limits)
        return message("evidence.plan_terms", version=self.version, limits=limits, grounds=grounds)

    @property
    def stress_terms(self) -> Message | str:
        return message("evidence.plan_stress", levels=list(self.stress.items())) if self.stress else ""

    @property
    def summary(self) -> str:
        return str(self.terms)


class Diagram(Record):
    """One revision of the team's account of how a person's group may reach a decision."""

    #: By column.
    inputs: "models.Field[dict[str, Place], dict[str, Place]]" = erasable(CanonicalJSONField())


class TaskUpdate(Record):
    """Where a duty, or one of the plan's organisational measures, stands."""

    class Status(models.TextChoices):
        DONE = "done", _("In place")
        PLANNED = "planned", _("Planned")
        NOT_APPLICABLE = "not_applicable", _("Does not apply")

    key = never_erased(models.CharField(max_length=80))
    status = models.CharField(max_length=20, choices=Status)
    #: For a duty, its evidence.
    note = erasable(models.TextField())
    owner = erasable(models.CharField(max_length=150, null=True))
    #: Since when it is in place, or by when it is planned.
    day = models.DateField(null=True)


class SignOff(Record):
    """A lawyer's opinion that a mitigation may use a protected ground in live decisions."""

    plan = models.ForeignKey(Plan, models.PROTECT, related_name="sign_offs")
    method = never_erased(models.CharField(max_length=40))
    adviser = erasable(models.CharField(max_length=150))
    opinion = erasable(models.TextField())
    #: False when single-person mode let a member of the team record it.
    independent = models.BooleanField()
