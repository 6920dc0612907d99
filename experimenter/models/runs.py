from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from django.db import models
from django.utils.translation import ngettext

from experimenter.core.analyses.experiment_results import ExperimentResult
from experimenter.core.reports.accuracy import measured, measured_error
from experimenter.core.reports.audits import AuditReport, Setting, report_of
from experimenter.core.reports.origins import Origin
from experimenter.core.reports.words import Words
from experimenter.core.stats.accuracy import Accuracy, judge_accuracy, judge_error
from experimenter.core.stats.results import AuditResult, Doubt
from experimenter.core.tables import marks
from experimenter.core.training import catalogue
from experimenter.core.training.doubting import with_rows_to_collect
from experimenter.models.comparisons import Comparison, ComparisonResult, Setup
from experimenter.models.computations import Result
from experimenter.models.datasets import DatasetVersion, Upload
from fairbridge.core.accuracy import OWN_MEASURE, is_share
from fairbridge.core.wording import shown
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict, worst
from fbd_engine.models import FileRecord, Record
from fbd_engine.models.erasing import erasable, never_erased


@dataclass(frozen=True)
class Selection:
    """How many models were tried in a cycle. It grows with exploring, so no approval rests on it."""

    candidates: int
    comparisons: int
    runs: int

    def __str__(self) -> str:
        candidates = ngettext(
            "In this cycle, {count:,} candidate was tried on validation rows.",
            "In this cycle, {count:,} candidates were tried on validation rows.",
            self.candidates,
        )
        comparisons = ngettext(
            "{count:,} comparison was made.", "{count:,} comparisons were made.", self.comparisons
        )
        runs = ngettext("{count:,} run was started.", "{count:,} runs were started.", self.runs)
        return " ".join(
            [
                candidates.format(count=self.candidates),
                comparisons.format(count=self.comparisons),
                runs.format(count=self.runs),
            ]
        )


class Run(Setup):
    """A test against a plan."""

    dataset = models.ForeignKey(DatasetVersion, models.PROTECT, related_name="runs")
    #: Empty for none. A chain joins its methods with plus signs.
    method = never_erased(models.CharField(max_length=200, blank=True))
    #: The comparison that it was picked from.
    comparison = models.ForeignKey(Comparison, models.PROTECT, null=True, related_name="runs")
    #: Generated rows that it also learns from.
    top_up = models.ForeignKey(DatasetVersion, models.PROTECT, null=True, related_name="+")

    @property
    def methods(self) -> list[catalogue.Method]:
        return catalogue.chain(self.method)

    @property
    def form_address(self) -> str:
        project = self.cycle.project
        if self.comparison_id:
            return project.url("comparison", self.comparison_id)
        values = self._form_values() | {method.stage: method.key for method in self.methods}
        return f"{project.url('new-run')}?{urlencode(values)}"

    @property
    def _described(self) -> Message:
        if not self.learner and self.plan.output == "decision":
            return message("evidence.audit_of_decisions")
        if not self.learner:
            return message("evidence.audit_of_results")
        if self.top_up_id:
            return message("evidence.topped_up", model=self.stored_subject, methods=self.method)
        return message("evidence.trained", model=self.stored_subject, methods=self.method)

    @property
    def description(self) -> str:
        return str(self._described)

    @property
    def is_outside_system(self) -> bool:
        """Built elsewhere, so only the team knows whether it has seen these rows."""
        return self.learner not in catalogue.LEARNERS

    @property
    def learned_from_generated_rows(self) -> bool:
        return bool(self.learner) and (self.dataset.upload.generated or self.top_up_id is not None)

    @property
    def sign_offs_needed(self) -> list[str]:
        families = dict.fromkeys(method.family for method in self.methods)
        return [key for key in families if self.plan.mitigations[key]["stance"] == "sign_off"]

    @property
    def removal(self) -> Message | None:
        """If its mitigation removed training rows, the note that says how many of each group."""
        return next((note for note in self.experiment.notes if note.key == "training.rows_removed"), None)

    @property
    def declared_inputs(self) -> list[str] | None:
        """For a system that is known only by its output, the team's word on what it reads."""
        return self.dataset.inputs if self.learner in ("", "scores") else None

    @property
    def origin(self) -> Origin | None:
        """Of a model that the team brought."""
        return self.pipeline.origin(is_mitigated=bool(self.method)) if self.pipeline else None

    @cached_property
    def sensitive_inputs(self) -> list[str]:
        """A column stays sensitive when its ground leaves the plan."""
        sensitive = set(self.dataset.grounds.values())
        if self.plan.version > 1:
            earlier = DatasetVersion.objects.filter(
                cycle__project__cycles=self.cycle_id,
                upload__purpose=Upload.Purpose.DEVELOPMENT,
                seq__lt=self.seq,
            )
            sensitive.update(*(grounds.values() for grounds in earlier.values_list("grounds", flat=True)))
        return [name for name in self.declared_inputs or self.experiment.inputs or [] if name in sensitive]

    def selection(self) -> Selection:
        compared = ComparisonResult.objects.filter(comparison__cycle_id=self.cycle_id)
        tried = [content["tried"] for content in compared.values_list("content", flat=True)]
        return Selection(sum(tried), len(tried), Run.objects.filter(cycle_id=self.cycle_id).count())

    @property
    def was_recommended(self) -> bool:
        """By the comparison that it was picked from."""
        method = catalogue.key_of(self.methods)
        return self.comparison is not None and self.comparison.leaderboard.recommended == method

    @property
    def stored_title(self) -> Message:
        return message("evidence.run", number=self.number, description=self._described)

    @property
    def title(self) -> str:
        return str(self.stored_title)

    @property
    def verdict(self) -> Verdict | None:
        """Against the whole plan. None until the run has finished."""
        if self.fairness is None or self.accuracy is None:
            return self.fairness
        return worst([self.fairness, self.accuracy.verdict])

    @cached_property
    def accuracy(self) -> Accuracy | None:
        """Of a finished run, if its plan sets a threshold for a measure that the run can take."""
        threshold = self.plan.accuracy
        if threshold is None or threshold["measure"] == OWN_MEASURE:
            return None
        if not is_share(threshold):
            return judge_error(self.audit, threshold["measure"], threshold["limit"])
        return judge_accuracy(self.audit, threshold["measure"], threshold["limit"] / 100)

    @property
    def accuracy_in_words(self) -> str:
        threshold = self.plan.accuracy
        if not (self.accuracy and threshold):
            return ""
        threshold = threshold.copy()
        threshold["label"] = shown(threshold["label"])
        if is_share(threshold):
            return measured(self.audit, self.accuracy, threshold)
        return measured_error(self.accuracy, threshold)

    @property
    def fairness(self) -> Verdict | None:
        """Against the plan's limits on gaps between groups."""
        if self.outcome is None:
            return None
        # A list of runs needs only this much, and reading each whole result would slow it.
        content = self.outcome.content
        return worst(
            [
                content["audit"]["verdict"],
                Verdict.NOT_COMPUTABLE if self.missing_grounds else None,
                Verdict.INCONCLUSIVE if content.get("doubts") else None,
            ]
        )

    @cached_property
    def experiment(self) -> ExperimentResult:
        result = ExperimentResult.model_validate(self.result.content)
        if result.split is None or not self.result.predates_doubts:
            return result
        # Version 0.1.0 stored only how many more held-out rows would settle a check.
        split = result.split
        rows = split.train + split.validation + split.test + split.unused
        return result.model_copy(update={"audit": with_rows_to_collect(result.audit, rows)})

    @property
    def audit(self) -> AuditResult:
        return self.experiment.audit

    @property
    def doubts(self) -> str:
        """Why version 0.1.0 gave no pass on the held-out rows. Later results hold this in their checks."""
        return " ".join(map(str, self.experiment.doubts or [])) if self.result.predates_doubts else ""

    @property
    def why_not_computable(self) -> str:
        """For a list, which shows little but the verdict."""
        return self.whole_report.obstacle if self.verdict == Verdict.NOT_COMPUTABLE else ""

    def report(self) -> AuditReport:
        audit = self.audit
        if self.doubts:
            doubts = [Doubt(key="held_out", message=why) for why in self.experiment.doubts or []]
            audit = audit.model_copy(update={"doubts": doubts})
        setting = Setting(
            primary=self.plan.primary,
            labels=self.metric_labels,
            words=Words(**self.dataset.words),
            group_names=self.dataset.group_names,
            baseline=self.experiment.baseline,
            notes=self.experiment.notes,
            at_best=self.fairness,
            caveats=self.caveats,
        )
        return report_of(audit, setting)

    @cached_property
    def whole_report(self) -> AuditReport:
        """For where the run stands alone, so that a missed threshold of accuracy is part of its verdict."""
        report = self.report()
        if self.accuracy is None or self.accuracy.verdict == Verdict.PASS:
            return report
        return report.held_to(self.accuracy.verdict, self.accuracy_in_words)


class RunResult(Result):
    run = models.OneToOneField(Run, models.PROTECT, related_name="result")


class Nomination(Record):
    """The run that the team puts forward. Only the latest counts, and only it enters an approval."""

    run = models.ForeignKey(Run, models.PROTECT, related_name="+")
    reason = erasable(models.TextField())
    #: Only on a record that takes the nomination back: the worst verdict that the gate then had on the run.
    withdrawn_as = never_erased(models.CharField(max_length=20, null=True))


class TrainedModel(FileRecord):
    """A run's model, in the form that is downloaded. The run's decisions were made from the same data."""

    run = models.OneToOneField(Run, models.PROTECT, related_name="model")

    @property
    def file_name(self) -> str:
        return f"run-{self.run.number}-model.json"

    @property
    def download_name(self) -> str:
        return marks.marked_name(self.file_name) if self.run.learned_from_generated_rows else self.file_name

    def copied_from(self) -> list[FileRecord]:
        return [self.run.pipeline] if self.run.pipeline else []
