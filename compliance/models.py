from functools import cached_property

from django.db import models
from django.utils.translation import gettext_lazy as _

from compliance.retraining.results import Contrast
from experimenter.models import Result, Run
from fbd_engine.core import language
from fbd_engine.core.messages import message
from fbd_engine.models import CanonicalJSONField, FileRecord, Record, Release, Review, User
from fbd_engine.models.erasing import erasable, never_erased
from fbd_engine.models.records import JSONTextField


class Organisation(models.Model):
    """The one row of details that every project starts from. It is not evidence: a project's copy is."""

    #: Goes up by one with each change.
    version = models.PositiveIntegerField(default=0)
    details = JSONTextField(default=dict)
    #: For each statement and answer that projects may use, when it last changed.
    changed = JSONTextField(default=dict)
    #: An account, so that erasing the account erases the name here too.
    signatory = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    @property
    def active_signatory(self) -> User | None:
        return self.signatory if self.signatory and self.signatory.is_active else None

    @property
    def letterhead(self) -> str:
        return "\n".join(self.details[key] for key in ("name", "address") if key in self.details)


class KeptDetail(Record):
    """The team's choice to keep its own statement or answer, although the organisation's has changed."""

    key = never_erased(models.CharField(max_length=80))


class Statement(Record):
    """One revision of something that a document needs, and that only the team can know."""

    key = never_erased(models.CharField(max_length=80))
    #: The number of the incident that it is about. Null for the system's own documents.
    subject = models.PositiveIntegerField(null=True)
    #: With ``applies`` false, the reason why not.
    text = erasable(models.TextField(blank=True))
    applies = models.BooleanField(default=True)

    @property
    def logged(self) -> str:
        return str(message("evidence.statement", prompt=self.key))


class Attachment(FileRecord):
    """A file that backs a statement. Withdrawing it logs a copy that gives the reason."""

    holds_rows = False

    key = never_erased(models.CharField(max_length=80))
    subject = models.PositiveIntegerField(null=True)
    name = erasable(models.CharField(max_length=255))
    description = erasable(models.TextField())
    withdrawn = erasable(models.TextField(blank=True))


class InputSpecification(Record):
    """One revision of what a deployer must know about one of the system's inputs."""

    FIELDS = ("unit", "allowed", "if_missing")

    name = never_erased(models.TextField())
    unit = erasable(models.TextField())
    allowed = erasable(models.TextField())
    if_missing = erasable(models.TextField())


class Judgement(Record):
    """A person's finding that a residual risk is acceptable, or that a point of Annex VI holds."""

    key = never_erased(models.CharField(max_length=80))
    #: The digest of the run and the risks that were judged. With another, the judgement no longer counts.
    basis = never_erased(models.CharField(max_length=64))
    holds = models.BooleanField()
    reason = erasable(models.TextField())
    judged_by = erasable(models.CharField(max_length=300))


class ModelSubmission(Record):
    """A table and a model that were sent in one step. With a release, it is a retrain of that one's model."""

    run = models.OneToOneField(Run, models.PROTECT, related_name="+")
    release = models.ForeignKey(Release, models.PROTECT, null=True, related_name="+")
    #: What the release of a retrain will be called.
    name = erasable(models.CharField(max_length=100))
    note = erasable(models.TextField(blank=True))
    #: The digest of all that was sent, so that a pipeline which sends it again finds this.
    request = never_erased(models.CharField(max_length=64))

    @property
    def url(self) -> str:
        return self.cycle.project.url("model-submission", self.pk)

    @property
    def predecessor(self) -> Release:
        assert self.release is not None
        return self.release

    @cached_property
    def earlier_run(self) -> Run:
        return Run.objects.get(pk=self.predecessor.manifest["run"]["record"])


class RetrainComparison(Result):
    retrain = models.OneToOneField(ModelSubmission, models.PROTECT, related_name="comparison")

    @cached_property
    def contrast(self) -> Contrast:
        return Contrast.model_validate(self.content)


class Signature(Record):
    """A person's signature under one exact text of a declaration of conformity or a classification record."""

    content_digest = never_erased(models.CharField(max_length=64))
    #: As it was when they signed.
    name = never_erased(models.CharField(max_length=150))
    function = never_erased(models.CharField(max_length=150))
    place = never_erased(models.CharField(max_length=150))
    on_behalf_of = never_erased(models.CharField(max_length=300))
    #: The day by which a classification is to be looked at again.
    review_on = models.DateField(null=True)


class Continuation(Record):
    """The choice to go through every phase, although the project could end after its class."""


class ReportApproval(Record):
    """Approves one text of an incident report, whose deadline cannot wait for a phase's gate."""

    subject = models.PositiveIntegerField()
    content_digest = never_erased(models.CharField(max_length=64))
    independent = models.BooleanField()


class DocumentLanguage(Record):
    """The language in which the team writes, and its documents are approved. With none, it is English."""

    code = never_erased(models.CharField(max_length=20))


class Translation(Record):
    """One of the team's texts in another language. It goes by the words, so a changed text has none."""

    code = never_erased(models.CharField(max_length=20))
    source = erasable(models.TextField())
    text = erasable(models.TextField(blank=True))


class TranslationApproval(Record):
    """Approves one text of a document in a further language. No gate names it, so it lapses nothing."""

    content_digest = never_erased(models.CharField(max_length=64))
    independent = models.BooleanField()


class Document(FileRecord):
    """An issued PDF. Its stored bytes are served for ever after, and never rendered again."""

    holds_rows = False

    class Kind(models.TextChoices):
        ANNEX_IV = "annex_iv", _("Technical documentation (Annex IV)")
        FRIA = "fria", _("Fundamental rights impact assessment")
        DPIA = "dpia", _("Data protection impact assessment")
        INSTRUCTIONS = "instructions_for_use", _("Instructions for use")
        DECLARATION = "declaration_of_conformity", _("EU declaration of conformity")
        REGISTRATION = "registration", _("Registration sheet")
        POST_MARKET_PLAN = "post_market_plan", _("Post-market monitoring plan")
        DEPLOYER_RECORD = "deployer_record", _("Deployer's record")
        INCIDENT_REPORT = "incident_report", _("Serious incident report")
        MODEL_CARD = "model_card", _("Model card")
        DATASHEET = "datasheet", _("Datasheet")
        FAIRNESS_REPORT = "fairness_report", _("Fairness report")
        CLASSIFICATION_RECORD = "classification_record", _("Classification record")
        NOTICES = "notices", _("Notices")

    kind = models.CharField(max_length=40, choices=Kind)
    #: An incident's number. Versions count within one kind, subject and language.
    subject = models.PositiveIntegerField(null=True)
    #: Its language, if that is not the project's own.
    translation = never_erased(models.CharField(max_length=20, null=True))
    version = models.PositiveIntegerField()
    #: What the reviewer approved.
    content = never_erased(CanonicalJSONField())
    #: The digest of the evidence that the content was built from.
    basis = never_erased(models.CharField(max_length=64))
    #: Null for an incident report, which a `ReportApproval` covers, and on the short path, which is signed.
    approval = models.ForeignKey(Review, models.PROTECT, null=True, related_name="+")
    #: What was added on issuing: approvals, disclosures and the checkpoint.
    appendix = never_erased(CanonicalJSONField())

    @property
    def title(self) -> str:
        kind = " ".join(str(each) for each in (self.get_kind_display(), self.subject) if each)
        if self.translation:
            kind = f"{kind} ({language.name_of(self.translation)})"
        return _("{kind}, version {version}").format(kind=kind, version=self.version)

    @property
    def into(self) -> str:
        return self.translation or ""

    @property
    def file_name(self) -> str:
        return f"{self.stem}.pdf"

    @property
    def stem(self) -> str:
        """For a file name."""
        parts = (self.kind.replace("_", "-"), self.subject, self.translation, f"v{self.version}")
        return "-".join(str(each) for each in parts if each)
