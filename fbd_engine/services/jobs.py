"""Long work that survives a killed worker.

A worker claims a job, which raises its attempt number, and keeps its heartbeat fresh. `recover`
requeues a job whose heartbeat has stopped. A result is stored only if its attempt is still the
current one, so a job may be computed twice but is recorded once.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks_db.models import DBTaskResult

from fbd_engine import wiring
from fbd_engine.core import canonical, catalogues, language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.messages import Message
from fbd_engine.models import Cycle, Job, User
from fbd_engine.services import ledger, parts

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 3

Report = Callable[[int, str], None]
Commit = Callable[[Cycle], None]
#: Does the work with no lock held, and returns the step that stores the result under the lock.
Handler = Callable[[Job, Report], Commit]

_current: ContextVar[Job | None] = ContextVar("job", default=None)


def start(cycle: Cycle, *, actor: User, kind: str, title: str, link: str, arguments: dict[str, Any]) -> Job:
    """A step of another service, which holds the lock, has authorised the actor and logs the request."""
    job = Job.objects.create(
        project=cycle.project,
        requested_by=actor,
        kind=kind,
        title=title[:300],
        link=link,
        language=language.current(),
        arguments=arguments,
    )
    _enqueue(job.pk)
    return job


def _enqueue(job_id: UUID) -> None:
    parts.enqueue("supervise", str(job_id))


def cancel(job: Job, *, actor: User) -> None:
    with ledger.writing(job.project, actor=actor) as cycle:
        if not Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE).update(
            state=Job.State.CANCELLED, message=""
        ):
            raise Blocked(_("This job has already ended."))
        ledger.log(cycle, actor, "job.cancelled", subject=job.pk, title=job.title)


def claim(job_id: UUID | str) -> Job | None:
    with transaction.atomic():
        claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).update(
            state=Job.State.RUNNING, attempt=F("attempt") + 1, heartbeat=timezone.now(), percent=0
        )
        return Job.objects.get(pk=job_id) if claimed else None


def _still_ours(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt)


def beat(job: Job) -> bool:
    """Renew the lease. False once the job has ended, was cancelled or went to another worker."""
    return bool(_still_ours(job).update(heartbeat=timezone.now()))


def current() -> Job | None:
    """The job that this code runs for. None while a page is being made."""
    return _current.get()


def tell(message: str) -> None:
    """Progress from deep within a step, which does not know how far the whole job is."""
    if job := current():
        _still_ours(job).update(message=_for_any_reader(message), heartbeat=timezone.now())


def _for_any_reader(words: str) -> str:
    """A sentence with nothing filled in is stored in English, and translated again for whoever reads it."""
    return catalogues.english_of(words, language.current())


@contextmanager
def _doing(job: Job) -> Iterator[None]:
    token = _current.set(job)
    try:
        with language.speaking(job.language):
            yield
    finally:
        _current.reset(token)


def perform(job: Job) -> None:
    """Do a claimed job in this process."""

    def report(percent: int, message: str) -> None:
        _still_ours(job).update(percent=percent, message=_for_any_reader(message), heartbeat=timezone.now())

    try:
        with _doing(job):
            commit = import_string(wiring.JOBS[job.kind])(job, report)
        with language.speaking(job.language), ledger.locked(job.project) as cycle:
            if _still_ours(job).update(state=Job.State.DONE, percent=100, message=""):
                commit(cycle)
                import_string(wiring.JOB_DONE)(cycle, job)
    except (InputError, PermissionDenied) as error:
        said = getattr(error, "said", None)
        fail(job, said if isinstance(said, Message) else str(error))
    except Exception:
        logger.exception("Job %s failed", job.pk)
        fail(job, gettext_noop("An unexpected error stopped it. The server's log has the details."))


def assist(job: Job) -> None:
    """Compute parts of another worker's job. If one fails here, that worker does it, and reports why."""
    with suppress(parts.NeededElsewhere, Exception), _doing(job):
        import_string(wiring.JOBS[job.kind])(job, lambda *_: None)


def perform_now(job: Job) -> None:
    """Do a queued job without a worker, and raise if it does not finish."""
    if claimed := claim(job.pk):
        perform(claimed)
    job.refresh_from_db()
    if job.state != Job.State.DONE:
        raise Blocked(f"{job.shown_title}: {job.message_for(sees_rows=True) or job.get_state_display()}")


def fail(job: Job, reason: Message | str) -> None:
    """Words must be in English or in the job's language."""
    with language.english():
        words = catalogues.english_of(str(reason), job.language)
    stored = None
    if isinstance(reason, Message):
        # A message that quotes an infinite number cannot be stored, and its English must do.
        with suppress(ValueError):
            stored = canonical.loads(canonical.dumps(reason.stored()))
    with ledger.locked(job.project) as cycle:
        if _still_ours(job).update(state=Job.State.FAILED, message=words.replace("\0", " "), reason=stored):
            # The reason can quote a dataset's cells, which must stay out of the trail.
            ledger.log(cycle, None, "job.failed", subject=job.pk, title=job.title)


def retry(job: Job, *, silent_since: datetime | None = None) -> None:
    """Requeue a job whose process is gone. With ``silent_since``, only if it has not beaten since."""
    with ledger.locked(job.project) as cycle:
        ours = _still_ours(job).filter(heartbeat__lt=silent_since) if silent_since else _still_ours(job)
        # A heartbeat takes no project's lock, so the row's own is needed.
        if not ours.select_for_update(no_key=True).first():
            return
        if job.attempt >= MOST_ATTEMPTS:
            with language.speaking(job.language):
                reason = _(
                    "Its process stopped {count} times. Check the server's memory, then start it again."
                )
                fail(job, reason.format(count=job.attempt))
            return
        ours.update(state=Job.State.QUEUED, heartbeat=timezone.now(), percent=0, message="")
        ledger.log(cycle, None, "job.restarted", subject=job.pk, title=job.title)
        _enqueue(job.pk)


def tick() -> None:
    """What runs beside each web server. One part of the schedule that fails does not stop the others."""
    recover()
    for path in wiring.PERIODIC:
        try:
            import_string(path)()
        except Exception:
            logger.exception("%s failed, and will be tried again", path)


def recover() -> None:
    """Requeue abandoned jobs. Safe to call at any time, from anywhere."""
    cutoff = timezone.now() - timedelta(seconds=settings.JOB_LEASE_SECONDS)
    for job in Job.objects.filter(state__in=Job.ACTIVE, heartbeat__lt=cutoff):
        if job.state == Job.State.RUNNING:
            retry(job, silent_since=cutoff)
        elif Job.objects.filter(pk=job.pk, state=Job.State.QUEUED).update(heartbeat=timezone.now()):
            # Its message may have died with a worker before the claim. A second one is harmless.
            _enqueue(job.pk)
    parts.clear()
    DBTaskResult.objects.filter(started_at__lt=timezone.now() - timedelta(days=7)).delete()
