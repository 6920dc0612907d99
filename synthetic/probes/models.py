from functools import cached_property

from django.db import models
from django.utils.translation import gettext_lazy as _

from experimenter.core.analyses.probing.asking import Asked
from experimenter.core.analyses.probing.kits import Kit, Probed
from experimenter.models import Endpoint, Run, Upload
from fbd_engine import files
from fbd_engine.core.messages import Message, message
from fbd_engine.core.stored import Stored
from fbd_engine.models import CanonicalJSONField, FileRecord, Job, Release
from fbd_engine.models.erasing import never_erased


class Pinned(Stored):
    """A prompt as evidence names it. Its text is in the probe's file, which can be purged."""

    sha256: str
    hides: bool


class Outline(Stored):
    """What can still be said of a probe once its file has been purged."""

    asked: Asked
    prompts: list[Pinned]
    system_sha256: str | None
    #: The cases that it is judged on.
    cases: int
    swaps: int
    repeats: int
    calls: int
    #: Protected ground to its column in the swaps.
    grounds: dict[str, str]
    #: Whether the cases describe no real people.
    generated: bool
    notes: list[Message]


class Probe(FileRecord):
    """Cases, swaps and prompts for a language model. Nothing is sent until its calls are confirmed."""

    class Purpose(models.TextChoices):
        TEST = "test"
        COMPARE = "compare"
        STRESS = "stress"
        REPEAT = "repeat"

    number = models.PositiveIntegerField()
    purpose = models.CharField(max_length=10, choices=Purpose)
    #: Null where the team gets the replies itself, and uploads them.
    endpoint = models.ForeignKey(Endpoint, models.PROTECT, null=True, related_name="+")
    outline = never_erased(CanonicalJSONField())
    #: The probe whose cases it asks again.
    source = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    #: The run that it stresses or repeats, and for a repeat the release that was in service.
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")
    release = models.ForeignKey(Release, models.PROTECT, null=True, related_name="+")

    @cached_property
    def outlined(self) -> Outline:
        return Outline.model_validate(self.outline)

    @cached_property
    def kit(self) -> Kit:
        return Kit.model_validate_json(files.read(self))

    @property
    def stored_title(self) -> Message:
        return message(f"probe.{self.purpose}", number=self.number, model=self.outlined.asked.model_name)

    @property
    def title(self) -> str:
        return str(self.stored_title)

    @property
    def file_name(self) -> str:
        return f"probe-{self.number}-cases-and-prompts.json"

    @property
    def url(self) -> str:
        return self.cycle.project.url("probe", self.pk)

    @property
    def outcome(self) -> "ProbeResult | None":
        return getattr(self, "result", None)

    @property
    def job(self) -> Job | None:
        """The latest. One that stopped is followed by another, which goes on from there."""
        jobs = Job.objects.filter(project=self.cycle.project_id, kind="probe")
        return jobs.filter(arguments={"probe": str(self.pk)}).last()

    def copied_from(self) -> list[FileRecord]:
        return [self.source] if self.source else []

    def forget_rows(self) -> None:
        self.kept.all().delete()


class ProbeResult(FileRecord):
    """Its file has every prompt with its reply."""

    probe = models.OneToOneField(Probe, models.PROTECT, related_name="result")
    content = never_erased(CanonicalJSONField())
    #: The answers of a test or a comparison, which a run judges.
    upload = models.OneToOneField(Upload, models.PROTECT, null=True, related_name="+")

    class Meta(FileRecord.Meta):
        verbose_name = _("replies")

    @cached_property
    def found(self) -> Probed:
        return Probed.model_validate(self.content)

    @property
    def prompt(self) -> Pinned:
        return self.probe.outlined.prompts[self.found.chosen]

    @property
    def file_name(self) -> str:
        return f"probe-{self.probe.number}-replies.csv"

    def copied_from(self) -> list[FileRecord]:
        return [self.probe]


class KeptReply(models.Model):
    """A reply of a probe that has not finished, so that going on asks for nothing twice."""

    probe = models.ForeignKey(Probe, models.CASCADE, related_name="kept")
    key = models.CharField(max_length=64)
    text = models.TextField(blank=True)
    model = models.CharField(max_length=200, blank=True)
    is_cut = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["probe", "key"], name="one_reply_per_call")]
