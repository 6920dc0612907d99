import io
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pandas as pd
from django.utils.translation import gettext as _

from experimenter import retests, selectors
from experimenter.core.analyses.experiment_results import ExperimentResult
from experimenter.core.analyses.reproduction import library_versions
from experimenter.core.outputs import disclosed
from experimenter.core.training import catalogue
from experimenter.models import Comparison, DatasetVersion, Nomination, Run, RunResult, TrainedModel
from experimenter.services import datasets, rechecks, setups
from experimenter.services.comparisons import blocked
from fairbridge.selectors import current_plan
from fbd_engine import files, gates, progress, titles
from fbd_engine.core import verdicts
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import message
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.core.verdicts import Verdict, worst
from fbd_engine.models import Cycle, Job, Project, User
from fbd_engine.services import jobs, ledger

if TYPE_CHECKING:
    from experimenter.core.models.fitted import Model
    from experimenter.core.training.design import Experiment


def start_run(
    project: Project, dataset: DatasetVersion, *, actor: User, method: str = "", **setup: Any
) -> Run:
    """Run the current plan. ``setup`` is as for `setups.prepare`; with no learner, decisions are audited."""
    run = setups.prepare(Run(dataset=dataset), project, actor=actor, **setup)
    return _start(project, run, method, actor)


def test_candidate(project: Project, comparison: Comparison, *, actor: User, method: str) -> Run:
    """Fit one of a comparison's candidates again, exactly as it was, and judge it on the held-out rows."""
    key = catalogue.key_of(catalogue.chain(method))
    fitted = comparison.leaderboard.fitted if comparison.outcome else []
    if all(candidate.method != key for candidate in fitted):
        raise InputError(
            _("This comparison has no fitted candidate “{key}”.").format(key=key), field="method"
        )
    return _start(project, Run(comparison=comparison, **comparison.same_setup()), key, actor)


def _start(project: Project, run: Run, method: str, actor: User) -> Run:
    methods = catalogue.chain(method, run.plan.output)
    if methods and not run.learner:
        raise InputError(
            _("A mitigation needs a model: choose a learner, or the table's scores."), field="method"
        )
    join = run.dataset.join
    if join and not join.may_be_seen_by(actor) and any(step.infers_group for step in methods):
        refusal = _(
            "This correction learns to guess the groups that {name} keeps as custodian, and anyone who uses "
            "the model can work out its guesses. Only the custodian can start this run."
        )
        raise InputError(refusal.format(name=join.author), field="method")
    run.method = catalogue.key_of(methods) if methods else ""
    with ledger.writing(project, actor=actor) as cycle:
        setups.require_current(cycle, run)
        if barred := [step.key for step in methods if step.family not in run.plan.mitigations]:
            suited = catalogue.methods_for(run.plan.output)
            choices = [key for key, step in suited.items() if step.family in run.plan.mitigations]
            raise InputError(
                _("The plan does not allow {keys}. It allows: {choices}.").format(
                    keys=quoted(barred), choices=quoted(choices, most=20) or _("none")
                ),
                field="method",
            )
        return enqueue(cycle, run, actor=actor)


def split_key(run: Run) -> dict[str, Any]:
    """What decides which rows a run trains on."""
    sensitive = list(setups.roles_of(run).sensitive)
    return {
        "dataset": str(run.dataset_id),
        "seed": run.seed,
        "sensitive": sensitive,
        "split": run.split,
        "column": run.split_column,
    }


def topped_up(run: Run, rows: DatasetVersion) -> Run:
    """The same run again, to be queued, with generated rows added to its training rows."""
    if run.is_outside_system or rows.summary.get("learned_from") != split_key(run):
        raise InputError(
            _(
                "Only rows generated from this run's own training rows can top it up. "
                "Others could carry its test rows."
            ),
            field="top_up",
        )
    return Run(method=run.method, top_up=rows, **run.same_setup())


def enqueue(cycle: Cycle, run: Run, *, actor: User) -> Run:
    """A step of another service, which holds the lock and has authorised the actor."""
    same = run.same_setup() | {"method": run.method, "top_up": run.top_up}
    # The same request gives the same result, so a double click or a retry finds the first run.
    earlier = Run.objects.filter(**same, job__state__in=[*Job.ACTIVE, Job.State.DONE]).last()
    if earlier and not (earlier.outcome and earlier.outcome.predates_doubts):
        return earlier
    run.number = Run.objects.filter(cycle__project=cycle.project).count() + 1
    link = cycle.project.url("run", run.pk)
    run.job = jobs.start(
        cycle,
        actor=actor,
        kind="run",
        title=titles.in_english(run),
        link=link,
        arguments={"run": str(run.pk)},
    )
    ledger.log(cycle, actor, "run.started", run, title=titles.in_english(run))
    return run


def frame_of(run: Run) -> pd.DataFrame:
    return setups.frame_of(run)


def experiment_of(run: Run) -> "Experiment":
    top_up = datasets.read(run.top_up.upload, run.top_up.as_layout()).frame if run.top_up else None
    experiment = replace(setups.experiment_of(run), method=run.method or None, top_up=top_up)
    # A model that can be fitted again keeps its training rows, for the stress tests that do so.
    is_frozen = experiment.pipeline is not None and not experiment.pipeline.can_refit
    is_as_brought = is_frozen and not run.method and bool(run.pipeline and run.pipeline.format)
    return replace(experiment, tests_every_row=is_as_brought and run.split == "stratified")


def compute(run: Run, report: jobs.Report) -> tuple[ExperimentResult, "Model | None"]:
    """The result, and the model if the run has one."""
    from experimenter.core.analyses import experiments, recorded
    from experimenter.core.models import sandbox

    report(10, _("Reading the table"))
    shaped = setups.shaped(run)
    frame = shaped.frame
    with sandbox.session():
        experiment = experiment_of(run)
        result, model = experiments.conduct(frame, experiment, report)
        if experiment.pipeline and (origin := run.origin):
            result = recorded.checked(result, experiment, frame, other_scores=origin.other_scores)
    # A model is judged on a share of the rows, so its audit does not count those of the file.
    told = replace(shaped, read=len(frame), kept=len(frame), matched=None) if run.learner else shaped
    result = result.model_copy(update={"audit": disclosed(result.audit, told)})
    if run.learner or run.dataset.has_scores:
        result = result.model_copy(update={"rows_digest": retests.rows_digest(frame)})
    return result, model


def perform(job: Job, report: jobs.Report) -> jobs.Commit:
    run = Run.objects.get(pk=job.arguments["run"])
    (computed, model), libraries = compute(run, report), library_versions()
    if model and run.learned_from_generated_rows:
        model = model.changed(message("synthetic.in_model"))
    saved = model.dumps() if model else b""

    def commit(cycle: Cycle) -> None:
        # Under the lock, so that of two runs that finish together, one is the earlier.
        content = retests.in_light_of_earlier(run, computed).stored()
        result = RunResult(run=run, content=content, libraries=libraries)
        kept = [TrainedModel(run=run, cycle=cycle)] if saved else []
        with files.storing(kept[0], io.BytesIO(saved)) if kept else nullcontext():
            verdict = verdicts.NAMES[str(run.verdict)]
            ledger.log(
                cycle, None, "run.finished", result, *kept, title=titles.in_english(run), verdict=verdict
            )

    return commit


def obstacle_to_nominating(cycle: Cycle, run: Run) -> str | None:
    if run.cycle_id != cycle.pk:
        return _("Only a run of the current cycle can be nominated.")
    if run.outcome is None:
        return _("This run has no result.")
    if not run.plan.says_the_same_as(current_plan(cycle)):
        return _("The plan has changed since this run. Run it again under the current plan.")
    if "group_adjustment" in blocked(run.plan) and run.dataset.grounds.get("sex") in run.sensitive_inputs:
        return _("Insurance may not be priced by sex (Test-Achats, C-236/09). Take it out of the inputs.")
    if selectors.replacement(cycle, run.dataset):
        return _("The data has a newer version. Run it again on that version.")
    if run.result.predates_doubts and not selectors.approved_with(cycle, run) and not rechecks.of(run).stands:
        return _("Version 0.1.0 recorded this pass, and today's rules do not confirm it. Run it again.")
    return None


def nominate(project: Project, run: Run, *, actor: User, reason: str, held_out: bool = False) -> Nomination:
    """``held_out`` is the team's word that an outside system was not built on the audited rows."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, Phase.DEVELOPMENT)
        run = selectors.all_runs(project).get(pk=run.pk)
        if problem := obstacle_to_nominating(cycle, run):
            raise Blocked(problem)
        if run.is_outside_system and not held_out:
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
        ledger.log(cycle, actor, "run.nominated", nomination, title=titles.in_english(run), reason=reason)
    return nomination


def withdraw_nomination(project: Project, *, actor: User, reason: str) -> Nomination:
    """The run stays on record. If it failed, going on without it takes a reviewer's waiver."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        if (current := selectors.nomination(cycle)) is None:
            raise Blocked(_("No run is nominated."))
        checks = gates.gate(cycle, Phase.DEVELOPMENT).checks
        results = [check.status for check in checks if check.waivable and check.status in list(Verdict)]
        verdict = str(worst([current.run.verdict, *results]))
        record = Nomination(run=current.run, reason=clean_text(reason, "reason"), withdrawn_as=verdict)
        ledger.log(
            cycle, actor, "run.withdrawn", record, title=titles.in_english(current.run), reason=record.reason
        )
    return record
