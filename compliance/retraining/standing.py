"""How far a submitted model has come, and what it waits for."""

from collections.abc import Iterable, Sequence

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from compliance.models import ModelSubmission
from compliance.retraining import selectors
from compliance.retraining.results import Stage, Standing, Task
from experimenter import causes, why
from experimenter.models import Analysis, Run
from experimenter.selectors import nomination
from fbd_engine import gates
from fbd_engine.checks import Check, Status
from fbd_engine.core.phases import Phase
from fbd_engine.core.verdicts import Verdict, worst
from fbd_engine.models import Cycle, Job, Release
from synthetic.models import StressTest
from synthetic.selectors import all_tests


def jobs_of(submission: ModelSubmission) -> QuerySet[Job]:
    stress = StressTest.objects.filter(run=submission.run_id, against__isnull=True).values("job")
    own = Q(pk=submission.run.job_id) | Q(pk__in=stress) | Q(link=submission.url)
    if submission.run.plan.unjustified_limit is not None:
        splits = why.asked_of(submission.run, Analysis.Kind.DECOMPOSITION)
        own |= Q(pk__in=[split.job_id for split in splits])
    return submission.cycle.project.jobs.filter(own).order_by("created")


def active_job(cycle: Cycle, submission: ModelSubmission) -> Job | None:
    """One of its own or, between a retrain's approval and its release, the one that issues the documents."""
    active = cycle.project.jobs.filter(state__in=Job.ACTIVE)
    job = active.filter(Q(kind="document") | Q(pk__in=jobs_of(submission))).first()
    if job and job.kind == "document" and (selectors.foreseen(cycle) != submission or _release(submission)):
        return active.filter(pk__in=jobs_of(submission)).first()
    return job


def _stopped_job(jobs: Iterable[Job]) -> Job | None:
    """One that failed or was cancelled, and that no later one of its kind has made up for."""
    latest = {job.kind: job for job in jobs}
    return next((job for job in latest.values() if not job.is_active and job.state != Job.State.DONE), None)


def awaits_review(cycle: Cycle) -> ModelSubmission | None:
    """The retrain whose two phases are both before the reviewer."""
    retrain = selectors.foreseen(cycle)
    is_pending = retrain and all(gates.gate(cycle, phase).pending for phase in selectors.RENEWED)
    return retrain if is_pending else None


def review_address(cycle: Cycle, phase: Phase) -> str:
    retrain = awaits_review(cycle) if phase in selectors.RENEWED else None
    return retrain.url if retrain else ""


def of(cycle: Cycle, submission: ModelSubmission, *, sees_rows: bool) -> Standing:
    """``cycle`` is the project's current one."""
    # Asked first, so that the results are there if no job is.
    active, run = active_job(cycle, submission), submission.run
    stress, of_stress = _stress(cycle, run) if run.outcome and not active else (None, [])
    split, of_split = _split(run) if run.outcome and not active else (None, [])
    verdict = worst([run.verdict, stress, split]) if run.outcome and not active else None

    def at(stage: Stage, words: str, reasons: Sequence[str] = (), checks: Iterable[Check] = ()) -> Standing:
        tasks = [Task(message=f"{check.label}: {check.message}", link=check.link) for check in checks]
        return Standing(
            stage=stage,
            message=words,
            verdict=verdict,
            stress=stress,
            reasons=[*of_stress, *of_split, *reasons],
            tasks=tasks,
        )

    def stopped(job: Job) -> Standing:
        cause = job.message_for(sees_rows=sees_rows) or str(job.get_state_display())
        return at("stopped", _("“{title}” did not finish.").format(title=job.shown_title), [cause])

    if active:
        return at("working", _("“{title}” is under way.").format(title=active.shown_title))
    if release := _release(submission):
        return at("released", _("It was released as release {number}.").format(number=release.number))
    chosen = nomination(cycle)
    is_nominated = chosen is not None and chosen.run_id == run.pk
    deployment = gates.gate(cycle, Phase.DEPLOYMENT)
    if is_nominated and selectors.foreseen(cycle) and deployment.is_approved:
        waiting = [check for check in gates.release_checks(cycle) if not check.satisfied]
        return at("approved", _("It is approved, and not yet released."), checks=waiting)
    if job := _stopped_job(jobs_of(submission)):
        return stopped(job)
    if not is_nominated and run.verdict not in (Verdict.PASS, None):
        return at("not_passed", _("It did not pass the plan, so it was not put forward."))
    if not is_nominated:
        return at("replaced", _("It is not the run that is put forward now."))
    development = gates.gate(cycle, Phase.DEVELOPMENT)
    if submission.release is None:
        words = _("It is nominated. Development and Deployment must be approved before it can ship.")
        return at("tested", words, checks=development.to_do)
    if obstacles := selectors.obstacles(cycle, submission):
        words = _("One review is not enough for this retrain. It takes the full path through the phases.")
        return at("full_path", words, obstacles)
    if awaits_review(cycle):
        return at("in_review", _("It is waiting for one review, and cannot ship until it is approved."))
    words = _("The team must finish it and submit it. It then needs one review.")
    return at("incomplete", words, checks=development.to_do or deployment.to_do)


def _release(submission: ModelSubmission) -> Release | None:
    later = Release.objects.filter(cycle=submission.cycle_id, seq__gt=submission.seq)
    run = str(submission.run_id)
    return next((each for each in later if each.manifest.get("run", {}).get("record") == run), None)


def _stress(cycle: Cycle, run: Run) -> tuple[Verdict | None, list[str]]:
    """A test that the plan requires and that was not made is no pass."""
    if test := all_tests(cycle.project).filter(run=run, against__isnull=True, result__isnull=False).last():
        return test.verdict, [] if test.verdict in (Verdict.PASS, None) else [test.summary]
    if not run.plan.stress or run.verdict not in (Verdict.PASS, None):
        return None, []
    words = _("The plan requires a stress test, which could not be made from what was sent.")
    return Verdict.NOT_COMPUTABLE, [words]


def _split(run: Run) -> tuple[Verdict | None, list[str]]:
    """Likewise for the plan's limit on the direct and unjustified parts of the gap."""
    found = causes.finding(run) if run.verdict in (Verdict.PASS, None) else None
    if found is None:
        return None, []
    status, words = found
    verdict = Verdict.NOT_COMPUTABLE if status == Status.MISSING else Verdict(status)
    return verdict, [] if verdict == Verdict.PASS else [words]
