"""Stress tests of the nominated run, and the corrective actions that they open."""

from contextlib import ExitStack
from dataclasses import replace
from typing import IO, TYPE_CHECKING, Any

from django.core.files import File
from django.http import FileResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from experimenter.core import tables
from experimenter.core.analyses.reproduction import library_versions
from experimenter.core.stats.results import Doubt
from experimenter.core.tables import marks, values
from experimenter.models import Run
from experimenter.services import runs, trained
from fairbridge.core.dials import CHANGE_INPUTS, SCENARIOS, scenarios_for
from fbd_engine import access, downloads, files, progress, titles
from fbd_engine.access import Right
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text
from fbd_engine.core.verdicts import NAMES, Verdict
from fbd_engine.models import Cycle, Job, Project, User
from fbd_engine.services import jobs, ledger, parts
from synthetic import selectors
from synthetic.core import writing
from synthetic.core.samples import group_among
from synthetic.core.stress.results import Findings
from synthetic.models import Answers, CorrectiveAction, Remedy, StressResult, StressTest

if TYPE_CHECKING:
    from synthetic.core.stress.benches import Bench
    from synthetic.core.stress.sweeps import Sweep

_WITHIN = {"phase": Phase.DEVELOPMENT}


def nominated_run(cycle: Cycle) -> Run:
    progress.require_reached(cycle, Phase.DEVELOPMENT)
    if (run := selectors.candidate(cycle)) is None:
        raise Blocked(
            _("A stress test is made on the nominated run. Nominate a run of the current plan and data.")
        )
    if not selectors.has_dials(run):
        raise Blocked(_("No stress scenario applies to what this run's system puts out."))
    if problem := selectors.obstacle_to_stressing(run):
        raise Blocked(problem)
    return run


def groups_of(run: Run) -> dict[str, list[str]]:
    """By tested attribute, the groups that a bias can be aimed at."""
    columns = [run.dataset.grounds[key] for key in run.plan.tested_grounds if key in run.dataset.grounds]
    return selectors.groups_in(run.dataset, columns)


def _described(run: Run, every_dial: bool, against: object) -> StressTest:
    if run.plan.output == "reply":
        raise Blocked(_("A language model is stressed with other wordings. Follow up its probe with them."))
    group = group_among(groups_of(run), against) if against else None
    return StressTest(
        run=run, every_dial=every_dial or bool(group), against=group and list(map(list, group.items()))
    )


def lives_elsewhere(run: Run) -> bool:
    """Only its results are here. An uploaded pipeline can be run and fitted again."""
    return run.learner in ("", "scores")


def needs_answers(test: StressTest) -> bool:
    """Whether it changes what an outside model reads. Other dials leave the recorded decisions standing."""
    run = test.run
    fixed = [key for key in scenarios_for(run.dataset.as_roles().output) if SCENARIOS[key][0] == "fixed"]
    required = [key for key in fixed if key in run.plan.stress]
    swept = fixed if test.every_dial or not required else required
    changing = any(SCENARIOS[key][1] in CHANGE_INPUTS for key in swept)
    return lives_elsewhere(run) and changing and bool(set(run.dataset.inputs) - set(groups_of(run)))


def _prepared(test: StressTest) -> tuple["Bench", list["Sweep"]]:
    from experimenter.core.training.studies import study_of
    from synthetic.core.stress import benches, recorded, sweeps

    run = test.run
    frame, experiment, model = runs.frame_of(run), runs.experiment_of(run), trained.model_of(run)
    bench = (
        benches.Trained(study_of(frame, experiment), model)
        if model and not lives_elsewhere(run)
        else recorded.bench_for(experiment)(frame, experiment, run.dataset.upload.sha256, model)
    )
    bench.doubts += run.audit.doubts or []
    if run.audit.doubts is None:
        # Version 0.1.0 kept a run's doubts apart from its audit.
        bench.doubts += [Doubt(key="test_rows", message=said) for said in run.experiment.doubts or []]
    failed = [
        (sweep.key, dict(sweep.group))
        for action in selectors.actions(run.cycle)
        for sweep in action.test.result.findings.sweeps
        if sweep.verdict == Verdict.FAIL
    ]
    against = test.against and dict(test.against)
    return bench, sweeps.schedule(
        bench, run.plan.stress, every_dial=test.every_dial, against=against, failed=failed
    )


def scenario_rows(
    project: Project, *, actor: User, every_dial: bool = False, against: object = None
) -> FileResponse:
    """The rows that a model which lives elsewhere is to decide. The same request gives the same rows."""
    from synthetic.core.stress.outside import Outside

    access.require(actor, project, Right.ROWS)
    test = _described(nominated_run(project.current_cycle()), every_dial, against)
    if not needs_answers(test):
        raise Blocked(_("This test needs no answers from elsewhere. Start it as it is."))
    bench, sweeps = _prepared(test)
    assert isinstance(bench, Outside)
    name = f"{project.slug}-run-{test.run.number}-scenario-rows.csv"
    rows = bench.questions(sweeps)
    if test.run.dataset.upload.generated:
        rows, name = marks.marked(rows), marks.marked_name(name)
    return downloads.made(project, writing.as_bytes(rows), actor=actor, name=name, holds_rows=True)


def start_test(
    project: Project,
    *,
    actor: User,
    every_dial: bool = False,
    against: object = None,
    file: File | None = None,
) -> StressTest:
    """With ``against``, every dial is explored for that group, and the result does not count at the gate."""
    access.require(actor, project, Right.EDIT)
    test = _described(nominated_run(project.current_cycle()), every_dial, against)
    with ExitStack() as stack:
        if needs_answers(test):
            if file is None:
                problem = _("Download the scenario rows, have the model decide them, and add its answers.")
                raise InputError(problem, field="file")
            test.answers = Answers(cycle=test.run.cycle, name=_checked_name(file, test.run))
            stack.enter_context(files.storing(test.answers, files.stream(file)))
        elif file:
            raise InputError(
                _("This test needs no answers from elsewhere. Leave out the file."), field="file"
            )
        cycle = stack.enter_context(ledger.writing(project, actor=actor))
        if nominated_run(cycle) != test.run:
            raise Blocked(_("Another run has just been nominated. Start again."))
        # The same request gives the same result, so a double click or a retry finds the first test.
        last = StressTest.objects.filter(run=test.run, against__isnull=not test.against).last()
        if last and _request(last) == _request(test) and (last.job.is_active or last.outcome):
            return last
        test.number = _next_number(cycle)
        link, arguments = project.url("stress-test", test.pk), {"test": str(test.pk)}
        test.job = jobs.start(
            cycle, actor=actor, kind="stress", title=titles.in_english(test), link=link, arguments=arguments
        )
        records = [test.answers, test] if test.answers else [test]
        ledger.log(
            cycle,
            actor,
            "stress.started",
            *records,
            subject=test.pk,
            title=titles.in_english(test),
            **_WITHIN,
        )
    return test


def _next_number(cycle: Cycle) -> int:
    return StressTest.objects.filter(cycle__project=cycle.project_id).count() + 1


def record_start(cycle: Cycle, test: StressTest, actor: User) -> None:
    """For a test that another job has made. The caller holds the lock."""
    test.number = _next_number(cycle)
    ledger.log(cycle, actor, "stress.started", test, title=titles.in_english(test), **_WITHIN)


def _request(test: StressTest) -> tuple[object, ...]:
    return test.every_dial, test.against, test.answers and test.answers.sha256


def answer_columns(run: Run) -> list[str]:
    from synthetic.core.stress import outside, recorded

    experiment = runs.experiment_of(run)
    return [outside.ROW_ID, *recorded.bench_for(experiment).answer_columns(experiment)]


def _answers(file: IO[bytes], run: Run, **options: Any) -> tables.Table:
    like = replace(run.dataset.as_layout(), names=None)
    return tables.parse(file, tables.Layout(header=True), like=like, **options)


def _checked_name(file: File, run: Run) -> str:
    header = _answers(files.stream(file), run, first=1, expected=answer_columns(run)).names
    try:
        values.require_columns(list(header), answer_columns(run))
    except InputError as error:
        raise InputError(error, field="file") from error
    return clean_text(file.name, "file", limit=255)


def perform(job: Job, report: jobs.Report) -> jobs.Commit:
    from experimenter.core.models import sandbox
    from synthetic.core.stress import outside, sweeps

    test = StressTest.objects.get(pk=job.arguments["test"])
    report(5, _("Reading the table"))
    with sandbox.session():
        bench, planned = _prepared(test)
        if test.answers and isinstance(bench, outside.Outside):
            with files.opened(test.answers) as file:
                answers = _answers(file, test.run, columns=answer_columns(test.run))
            bench.accept(answers.frame, planned)
        findings, libraries = sweeps.conduct(bench, planned, report, parts.spread_of(job)), library_versions()

    def commit(cycle: Cycle) -> None:
        if cycle != test.cycle:
            raise Blocked(_("The cycle ended while the test was running."))
        record_result(cycle, test, findings, libraries)

    return commit


def record_result(cycle: Cycle, test: StressTest, findings: Findings, libraries: dict[str, str]) -> None:
    result = StressResult(test=test, content=findings.stored(), libraries=libraries)
    words = NAMES[findings.verdict] if findings.verdict else gettext_noop("No level was required")
    ledger.log(
        cycle, None, "stress.finished", result, title=titles.in_english(test), verdict=words, **_WITHIN
    )
    if findings.verdict == Verdict.FAIL:
        with language.english():
            action = CorrectiveAction(test=test, finding=str(test.report.what_failed))
        ledger.log(cycle, None, "correction.opened", action, title=titles.in_english(test), **_WITHIN)


def assign_action(
    project: Project, action: CorrectiveAction, *, actor: User, owner: str, measure: str
) -> Remedy:
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, Phase.DEVELOPMENT)
        if action.cycle_id != cycle.pk or selectors.action_state(action, cycle) != "open":
            raise Blocked(_("This corrective action is no longer open."))
        remedy = Remedy(
            action=action, owner=clean_text(owner, "owner", limit=150), measure=clean_text(measure, "measure")
        )
        ledger.log(
            cycle,
            actor,
            "correction.assigned",
            remedy,
            title=titles.in_english(action.test),
            reason=remedy.measure,
            **_WITHIN,
        )
    return remedy
