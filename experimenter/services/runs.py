from typing import Any

from django.utils.translation import gettext as _

from experimenter import selectors
from experimenter.core import experiments
from experimenter.core.experiments import LEARNERS, Experiment
from experimenter.core.public import library_versions
from experimenter.core.wording import VERDICT_NAMES
from experimenter.models import DatasetVersion, Nomination, Run, RunResult
from experimenter.services import datasets
from fairbridge.selectors import current_plan
from fbd_engine import progress
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Job, Project, User
from fbd_engine.services import jobs, ledger


def start_run(
    project: Project,
    dataset: DatasetVersion,
    *,
    actor: User,
    learner: str = "",
    method: str = "",
    seed: int = 0,
) -> Run:
    """Run the current plan. With no ``learner``, the decisions in the table are audited."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, Phase.DEVELOPMENT)
        plan = current_plan(cycle)
        if plan is None:
            raise Blocked(
                _("The answers that the plan rests on have changed. Adopt the plan again before you run it.")
            )
        if dataset not in selectors.datasets(cycle):
            raise InputError(_("Choose the latest version of one of this cycle's datasets."), field="dataset")
        if learner and learner not in LEARNERS:
            raise InputError(
                _("The learner must be {choices}.").format(choices=quoted(list(LEARNERS), joiner="or")),
                field="learner",
            )
        if learner and not dataset.can_train:
            raise InputError(
                _("Training needs an outcome column and at least one input. Change the dataset's columns."),
                field="learner",
            )
        if not learner and not dataset.has_decisions:
            raise InputError(
                _("This dataset has no decision or score column to audit. Train a model instead."),
                field="learner",
            )
        if method and not learner:
            raise InputError(_("A mitigation needs a model that is trained here."), field="method")
        if method and method not in plan.mitigations:
            choices = quoted(list(plan.mitigations)) or _("none")
            raise InputError(
                _("The plan does not allow “{key}”. It allows: {choices}.").format(
                    key=method, choices=choices
                ),
                field="method",
            )
        return enqueue(
            cycle, Run(dataset=dataset, plan=plan, learner=learner, method=method, seed=seed), actor=actor
        )


def enqueue(cycle: Cycle, run: Run, *, actor: User) -> Run:
    """A step of another service, which holds the lock and has authorised the actor."""
    same = {name: getattr(run, name) for name in ("dataset", "plan", "learner", "method", "seed")}
    # The same request gives the same result, so a double click or a retry finds the first run.
    if earlier := Run.objects.filter(**same, job__state__in=[*Job.ACTIVE, Job.State.DONE]).first():
        return earlier
    run.number = Run.objects.filter(cycle__project=cycle.project).count() + 1
    link = cycle.project.url("run", run.pk)
    run.job = jobs.start(
        cycle, actor=actor, kind="run", title=run.title, link=link, arguments={"run": str(run.pk)}
    )
    ledger.log(cycle, actor, "run.started", run, title=run.title)
    return run


def experiment_of(run: Run) -> Experiment:
    # A ground that has left the plan since the data was confirmed is no longer looked at.
    sensitive = [run.dataset.grounds[key] for key in run.plan.tested_grounds if key in run.dataset.grounds]
    return Experiment(
        roles=run.dataset.as_roles().only(sensitive),
        inputs=run.dataset.inputs,
        limits=run.plan.limits,
        primary=run.plan.primary,
        learner=run.learner or None,
        method=run.method or None,
        seed=run.seed,
    )


def compute(run: Run, report: jobs.Report) -> dict[str, Any]:
    report(10, _("Reading the table"))
    return experiments.conduct(datasets.read_used(run.dataset), experiment_of(run), report)


def perform(job: Job, report: jobs.Report) -> jobs.Commit:
    run = Run.objects.get(pk=job.arguments["run"])
    content, libraries = compute(run, report), library_versions()

    def commit(cycle: Cycle) -> None:
        result = RunResult(run=run, content=content, libraries=libraries)
        ledger.log(
            cycle, None, "run.finished", result, title=run.title, verdict=VERDICT_NAMES[str(run.verdict)]
        )

    return commit


def obstacle_to_nominating(cycle: Cycle, run: Run) -> str | None:
    if run.cycle_id != cycle.pk:
        return _("Only a run of the current cycle can be nominated.")
    if run.outcome is None:
        return _("This run has no result.")
    if run.plan != current_plan(cycle):
        return _("The plan has changed since this run. Run it again under the current plan.")
    if run.dataset != selectors.newest_version(cycle, run.dataset):
        return _("The data has a newer version. Run it again on that version.")
    return None


def nominate(project: Project, run: Run, *, actor: User, reason: str, held_out: bool = False) -> Nomination:
    """``held_out`` is the team's word that an outside system was not built on the audited rows."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, Phase.DEVELOPMENT)
        run = selectors.all_runs(project).get(pk=run.pk)
        if problem := obstacle_to_nominating(cycle, run):
            raise Blocked(problem)
        if not run.learner and not held_out:
            raise InputError(
                _(
                    "A test counts only on rows that the system was not built on. "
                    "Confirm this, or upload such rows."
                ),
                field="held_out",
            )
        reason, current = clean_text(reason, "reason"), selectors.nomination(cycle)
        if current and (current.run, current.reason) == (run, reason):
            return current
        nomination = Nomination(run=run, reason=reason)
        ledger.log(cycle, actor, "run.nominated", nomination, title=run.title, reason=reason)
    return nomination
