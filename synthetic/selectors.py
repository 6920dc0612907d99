from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import F, QuerySet, prefetch_related_objects
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from experimenter import selectors as experiments
from experimenter.models import DatasetVersion, Run
from experimenter.services import runs
from fairbridge.core.dials import scenarios_for
from fbd_engine import gates
from fbd_engine.core.phases import Phase
from fbd_engine.core.verdicts import Verdict
from fbd_engine.models import Cycle, Project
from fbd_engine.models.projects import per_cycle
from fbd_engine.selectors import records
from synthetic.models import CorrectiveAction, Generation, GenerationResult, StressTest
from synthetic.probes.selectors import behind

STRESS_CHECK = "stress"
ACTION_STATES = {
    "open": N_("Open"),
    "put_right": N_("Put right"),
    "waived": N_("Waived"),
    "set_aside": N_("Set aside: the scenario, group or limit that failed is no longer tested"),
}


def all_generations(project: Project) -> QuerySet[Generation]:
    related = ("source__upload", "run", "job", "result__dataset__upload", "author")
    return Generation.objects.filter(cycle__project=project).select_related(*related)


def all_tests(project: Project) -> QuerySet[StressTest]:
    return StressTest.objects.filter(cycle__project=project).select_related(
        "run__plan", "job", "result", "author"
    )


def generated_datasets() -> QuerySet[DatasetVersion]:
    made = DatasetVersion.objects.filter(generation_result__isnull=False).select_related("upload")
    return made.annotate(source_id=F("generation_result__generation__source"))


def groups_in(dataset: DatasetVersion, columns: Iterable[str]) -> dict[str, list[str]]:
    return {name: [label for label, _n in dataset.summary["groups"][name] if label] for name in columns}


def has_two_outcomes(dataset: DatasetVersion) -> bool:
    """The generator needs outcomes that are favourable or not, and makes no amounts or rankings."""
    return dataset.as_roles().output == "decision"


def has_dials(run: Run) -> bool:
    return bool(scenarios_for(run.dataset.as_roles().output))


def obstacle_to_stressing(run: Run) -> str | None:
    if run.plan.output == "reply" and not behind(run):
        return _("Other wordings can be tried only for a probe, and this run's table was uploaded.")
    if not run.dataset.is_plain:
        return _("A stress test cannot use sampling weights or probabilities of groups, which this run has.")
    # The rows that a dial changes are those of one group, so sending them out would name its members.
    is_sent_out = (
        run.pipeline.endpoint_id if run.pipeline else run.learner in ("", "scores") and run.dataset.inputs
    )
    if run.dataset.has_custodian and is_sent_out:
        return _("A stress test would send out rows that give away the groups that a custodian keeps.")
    return None


def candidate(cycle: Cycle) -> Run | None:
    """The nominated run, while the nomination stands."""
    nomination = experiments.nomination(cycle)
    return nomination.run if nomination and not runs.obstacle_to_nominating(cycle, nomination.run) else None


@per_cycle
def gate_test(cycle: Cycle) -> StressTest | None:
    """The nominated run's latest finished test, leaving explorations aside."""
    if (nomination := experiments.nomination(cycle)) is None:
        return None
    for test in reversed(records(cycle, StressTest)):
        if test.run_id == nomination.run_id and not test.against and test.outcome:
            # The gate has read the run and its plan already.
            test.run = nomination.run
            return test
    return None


@per_cycle
def other_tests(cycle: Cycle) -> list[StressTest]:
    """The cycle's further finished tests, which may be added to without an approval lapsing."""
    finished = all_tests(cycle.project).filter(cycle=cycle, result__isnull=False)
    return [test for test in finished if test != gate_test(cycle)]


@per_cycle
def actions(cycle: Cycle) -> list[CorrectiveAction]:
    opened = records(cycle, CorrectiveAction)
    prefetch_related_objects(opened, "test__run__plan", "test__result")
    return opened


def action_state(action: CorrectiveAction, cycle: Cycle) -> str:
    checks = gates.gate(cycle, Phase.DEVELOPMENT).checks
    check = next((check for check in checks if check.key == STRESS_CHECK), None)
    if check is None:
        return "open"
    if (test := gate_test(cycle)) and _puts_right(test, action.test):
        return "put_right"
    if check.waiver:
        return "waived"
    return "set_aside" if check.satisfied else "open"


def _puts_right(test: StressTest, failed: StressTest) -> bool:
    """Only by passing each failed scenario for its group, at that level or higher, with the same limits."""
    if failed.run.plan.limits != test.run.plan.limits:
        return False
    requirements = test.report.requirements
    for failure in failed.report.failures:
        again = [now for now in requirements if now.key == failure.key and now.level >= failure.level]
        if {now.verdict for now in again} != {Verdict.PASS} or all(
            now.group != failure.group for now in again
        ):
            return False
    return True


@dataclass(frozen=True)
class Correction:
    """A corrective action, and how it stands now."""

    action: CorrectiveAction
    status: str
    response: str

    @property
    def opened(self) -> str:
        return self.action.created.date().isoformat()

    @property
    def status_name(self) -> str:
        return _(ACTION_STATES[self.status])


def corrections(cycle: Cycle) -> list[Correction]:
    return [
        Correction(action, action_state(action, cycle), remedy.summary if (remedy := action.remedy) else "")
        for action in actions(cycle)
    ]


def generation_of(dataset: DatasetVersion) -> GenerationResult | None:
    """For the generator's own file, or a copy of it. None unless it was generated in this project."""
    return GenerationResult.objects.filter(
        cycle__project=dataset.cycle.project_id, dataset__upload__sha256=dataset.upload.original
    ).first()
