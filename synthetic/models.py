from functools import cached_property

from django.db import models
from django.utils.translation import gettext as _

from experimenter.core.observations.groups import group_name
from experimenter.models import Computation, DatasetVersion, Result, Run
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict
from fbd_engine.models import CanonicalJSONField, FileRecord, Record
from fbd_engine.models.erasing import erasable, never_erased
from synthetic.core import declared
from synthetic.core.generating import Recipe
from synthetic.core.results import Assessment
from synthetic.core.stress.report import StressReport
from synthetic.core.stress.results import Findings
from synthetic.core.stress.rewording import RewordingReport


class Generation(Computation):
    """A request for a generated dataset: from a dataset, from a scenario, or from a run's training rows."""

    source = models.ForeignKey(DatasetVersion, models.PROTECT, null=True, related_name="+")
    scenario = never_erased(models.CharField(max_length=40, blank=True))
    #: The run that is to be topped up.
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")
    recipe = never_erased(CanonicalJSONField())
    #: Columns that the team marked as identifiers, beside those that are recognised.
    identifiers = never_erased(CanonicalJSONField())

    def as_recipe(self) -> Recipe:
        return Recipe(**self.recipe)

    @property
    def form_address(self) -> str:
        project = self.cycle.project
        if self.run_id:
            return project.url("top-up", self.run_id)
        source = f"dataset={self.source_id}" if self.source_id else f"scenario={self.scenario}"
        return f"{project.url('generate')}?{source}"

    @property
    def origin(self) -> Message:
        if self.run:
            return message("synthetic.from_run", number=self.run.number)
        if self.source:
            return self.source.stored_title
        return message("synthetic.from_scenario", title=declared.shipped(self.scenario).title)

    @property
    def title(self) -> str:
        return _("Generated data from {origin}").format(origin=self.origin)


class GenerationResult(Result):
    generation = models.OneToOneField(Generation, models.PROTECT, related_name="result")
    dataset = models.OneToOneField(DatasetVersion, models.PROTECT, related_name="generation_result")

    @cached_property
    def assessment(self) -> Assessment:
        return Assessment.model_validate(self.content)


class Answers(FileRecord):
    """What a model that lives elsewhere decided about the scenario rows."""

    name = erasable(models.CharField(max_length=255))


class StressTest(Computation):
    number = models.PositiveIntegerField()
    run = models.ForeignKey(Run, models.PROTECT, related_name="+")
    #: Otherwise, only the scenarios that the plan requires.
    every_dial = models.BooleanField()
    #: A group of the team's choosing, as pairs of column and value. Such a test never counts at the gate.
    against = never_erased(CanonicalJSONField(null=True))
    answers = models.ForeignKey(Answers, models.PROTECT, null=True, related_name="+")

    @property
    def title(self) -> str:
        if not self.against:
            return _("Stress test {number} of run {run}").format(number=self.number, run=self.run.number)
        title = _("Stress test {number} of run {run}, exploring “{group}”")
        return title.format(number=self.number, run=self.run.number, group=group_name(dict(self.against)))

    @property
    def form_address(self) -> str:
        return self.cycle.project.url("new-stress-test")

    @property
    def verdict(self) -> Verdict | None:
        """None until it has finished, and when the plan requires nothing of it."""
        return self.result.findings.verdict if self.outcome else None

    @property
    def summary(self) -> str:
        return str(self.report.summary)

    @cached_property
    def report(self) -> StressReport:
        plan = self.run.plan
        labels = {metric["key"]: metric["label"] for metric in plan.metrics}
        kind = RewordingReport if plan.output == "reply" else StressReport
        return kind(
            self.result.findings, labels, {} if self.against else plan.stress, self.run.dataset.group_names
        )


class StressResult(Result):
    test = models.OneToOneField(StressTest, models.PROTECT, related_name="result")

    @cached_property
    def findings(self) -> Findings:
        return Findings.model_validate(self.content)


class CorrectiveAction(Record):
    """Opened when a scenario that the plan requires fails. Whether it is still open is computed."""

    test = models.OneToOneField(StressTest, models.PROTECT, related_name="action")
    #: In English, for documents and the API. Pages word the test's result afresh.
    finding = erasable(models.TextField())

    @property
    def remedy(self) -> "Remedy | None":
        return self.remedies.last()


class Remedy(Record):
    """Who is to put a failure right, and how. Saying so does not close the action."""

    action = models.ForeignKey(CorrectiveAction, models.PROTECT, related_name="remedies")
    owner = erasable(models.CharField(max_length=150))
    measure = erasable(models.TextField())

    @property
    def summary(self) -> str:
        return f"{self.owner}: {self.measure}"
