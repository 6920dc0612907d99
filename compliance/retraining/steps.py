"""What follows a submission by itself: the nomination, the further tests, the review's request, the release.

Each step is the ordinary service, taken in the submitter's name. One that is refused is left to the team,
and the submission's page says what is missing.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from compliance.documents import drafts
from compliance.documents import standing as issued
from compliance.models import ModelSubmission, RetrainComparison
from compliance.retraining import comparing, selectors, standing
from compliance.services import documents
from experimenter.core.analyses.reproduction import library_versions
from experimenter.models import Analysis
from experimenter.services import analyses, runs
from fbd_engine import gates, titles
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.verdicts import Verdict
from fbd_engine.models import Cycle, Job, Project, Review, User
from fbd_engine.selectors import latest
from fbd_engine.services import jobs, ledger, lifecycle, reviews
from synthetic.services import stress


@contextmanager
def _unless_refused() -> Iterator[None]:
    with suppress(InputError, PermissionDenied), transaction.atomic():
        yield


def _submitter(submission: ModelSubmission) -> User:
    assert submission.author is not None
    return submission.author


def _start(cycle: Cycle, submission: ModelSubmission, kind: str, title: str) -> None:
    actor, arguments = _submitter(submission), {"submission": str(submission.pk)}
    job = jobs.start(cycle, actor=actor, kind=kind, title=title, link=submission.url, arguments=arguments)
    ledger.log(cycle, actor, "job.started", subject=job.pk, title=title)


def after_job(cycle: Cycle, job: Job) -> None:
    """In the transaction that stores the job's result, so that no step is lost with a worker."""
    if job.kind not in ("run", "stress", "analysis", "retrain", "document") or not cycle.is_open:
        return
    if job.kind == "document":
        _release_if_ready(cycle)
    elif (submission := latest(cycle, ModelSubmission)) and standing.jobs_of(submission).contains(job):
        if job.kind == "run":
            _put_forward(cycle, submission)
        else:
            _ask_for_review(cycle.project, submission)


def _put_forward(cycle: Cycle, submission: ModelSubmission) -> None:
    """A run that does not pass is left aside, so that it lapses no approval."""
    project, run, actor = cycle.project, submission.run, _submitter(submission)
    if submission.release:
        _start(cycle, submission, "retrain", titles.COMPARING.format(number=submission.release.number))
    if run.verdict not in (Verdict.PASS, None):
        return
    with language.english():
        reason = _("Submitted as “{name}”, to be tested on rows that it was not built on.")
    with _unless_refused():
        runs.nominate(project, run, actor=actor, reason=reason.format(name=submission.name), held_out=True)
        if run.plan.stress:
            with _unless_refused():
                stress.start_test(project, actor=actor)
        if run.plan.unjustified_limit is not None:
            with _unless_refused():
                analyses.explain(project, run, actor=actor, kind=Analysis.Kind.DECOMPOSITION)


def _ask_for_review(project: Project, submission: ModelSubmission) -> None:
    if selectors.foreseen(project.current_cycle()) == submission:
        with _unless_refused():
            actor = _submitter(submission)
            reviews.submit(project, Phase.DEPLOYMENT, actor=actor, note=submission.note, with_earlier=True)


def compare(job: Job, report: jobs.Report) -> jobs.Commit:
    retrain = ModelSubmission.objects.get(pk=job.arguments["submission"])
    report(10, _("Deciding the same rows with both models"))
    content = comparing.contrast(retrain.earlier_run, retrain.run).stored()
    record = RetrainComparison(retrain=retrain, content=content, libraries=library_versions())

    def commit(cycle: Cycle) -> None:
        number = retrain.predecessor.number
        ledger.log(cycle, None, "retrain.compared", record, name=retrain.name, number=number)

    return commit


def review(
    project: Project, retrain: ModelSubmission, *, actor: User, digest: str, approve: bool, reason: str = ""
) -> Review:
    """The one review. ``digest`` is the Deployment gate's, which covers Development's evidence too."""
    with ledger.locked(project) as cycle:
        if standing.awaits_review(cycle) != retrain:
            raise Blocked(_("This retrain is not awaiting review. Open its page to see where it stands."))
        if digest != gates.gate(cycle, Phase.DEPLOYMENT).digest:
            raise Blocked(_("The evidence has changed since you opened it. Read the current version first."))
        return reviews.review(
            project,
            Phase.DEVELOPMENT,
            actor=actor,
            digest=gates.gate(cycle, Phase.DEVELOPMENT).digest,
            approve=approve,
            reason=reason,
            later={Phase.DEPLOYMENT: digest} if approve else None,
        )


def after_review(decided: Review) -> None:
    """Says in the trail which approvals were kept, and issues the documents again with the new figures."""
    cycle = decided.cycle
    if not (decided.approved and decided.submission.phase == Phase.DEPLOYMENT):
        return
    retrain = selectors.foreseen(cycle)
    if retrain is None or selectors.release_of(retrain):
        return
    release = retrain.predecessor
    data = {"name": retrain.name, "number": release.number, "kept": selectors.KEPT, "anew": selectors.RENEWED}
    ledger.log(cycle, decided.author, "retrain.approved", subject=retrain.pk, **data)
    kinds = [
        kind
        for kind in drafts.offered(cycle)
        if (kind in drafts.due(cycle) or f"issued.{kind}" in release.manifest)
        and not (issued.current(cycle, kind) or issued.obstacle(cycle, kind))
    ]
    if kinds:
        with _unless_refused():
            documents.issue(cycle.project, actor=_submitter(retrain), kinds=kinds)
    else:
        _release_if_ready(cycle)


def _release_if_ready(cycle: Cycle) -> None:
    retrain = selectors.foreseen(cycle)
    if retrain is None or selectors.release_of(retrain):
        return
    is_started = standing.jobs_of(retrain).filter(kind="release", state__in=Job.ACTIVE).exists()
    if not is_started and all(check.satisfied for check in gates.release_checks(cycle)):
        _start(cycle, retrain, "release", titles.RELEASING.format(name=retrain.name))


def release(job: Job, report: jobs.Report) -> jobs.Commit:
    """Measuring the baseline reads the table, so it cannot be done under the lock."""
    retrain = ModelSubmission.objects.get(pk=job.arguments["submission"])
    report(10, _("Measuring the baseline"))
    if not selectors.release_of(retrain):
        if selectors.foreseen(job.project.current_cycle()) != retrain:
            raise Blocked(_("The evidence changed after the retrain was approved."))
        lifecycle.record_release(job.project, actor=job.requested_by, name=retrain.name)
    return lambda cycle: None
