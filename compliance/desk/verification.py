"""A chain's integrity status. A long chain is checked daily and on request, not on every page."""

import hashlib
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from compliance.desk.models import Standing, Verification
from compliance.models import Document
from fbd_engine import integrity, keys
from fbd_engine.core import language
from fbd_engine.models import Project
from fbd_engine.services import ledger

#: A chain of up to this many events is checked in full whenever it is looked at.
SHORT = 500
MOST_PROBLEMS = 20


def chain_of(project: Project | None) -> UUID:
    """With no project, the system chain."""
    return project.pk if project else ledger.system_chain_id()


def status(project: Project | None) -> Verification:
    last = Verification.objects.filter(chain=chain_of(project)).first()
    length = ledger.tip(chain_of(project))[0]
    return last if last and length > SHORT and length >= last.length else verify(project)


def verify(project: Project | None, *, with_files: bool = False) -> Verification:
    chain, now = chain_of(project), timezone.now()
    length = ledger.tip(chain)[0]
    with language.english():
        problems, damaged = _faults(project, with_files)
    with ledger.locked(project) if project else ledger.system_chain():
        found = Verification.objects.filter(chain=chain).first() or Verification(chain=chain)
        found.time, found.length, found.problems = now, length, problems[:MOST_PROBLEMS]
        if damaged is not None:
            found.files_time, found.file_problems = now, damaged[:MOST_PROBLEMS]
        sound = not (found.problems or found.file_problems)
        if project and sound != (found.sound is not False):
            # Records were edited or put back with no event, so the portfolio's line may be wrong.
            Standing.objects.filter(project=project).delete()
        found.sound = sound
        found.save()
    if (problems or damaged) and language.current() != language.ENGLISH:
        # They are stored in English, and this reader gets them in their own language.
        problems, damaged = _faults(project, with_files)
        found.problems = problems[:MOST_PROBLEMS] or found.problems
        found.file_problems = (damaged or [])[:MOST_PROBLEMS] or found.file_problems
    return found


def _faults(project: Project | None, with_files: bool) -> tuple[list[str], list[str] | None]:
    if project is None:
        return integrity.check_system(keys.public_keys()), None
    problems = integrity.check_project(project, with_files=False)[1]
    return problems, integrity.check_files(project) if with_files else None


def issued_as(project: Project, file: UploadedFile) -> Document | None:
    """The document that was issued with exactly these bytes."""
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return Document.objects.filter(cycle__project=project, sha256=digest.hexdigest()).last()


def due() -> QuerySet[Project]:
    today = Verification.objects.filter(chain=OuterRef("pk"), time__date=timezone.localdate())
    return Project.objects.filter(~Exists(today))
