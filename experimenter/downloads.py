from django.http import FileResponse, Http404

from experimenter.core.reports import exports
from experimenter.core.reports.words import Words
from experimenter.core.tables import marks
from experimenter.models import Analysis, Run
from fbd_engine import downloads
from fbd_engine.models import Project, User


def tables(project: Project, record: Run | Analysis, kind: str, *, actor: User) -> FileResponse:
    if kind not in ("csv", "xlsx") or record.outcome is None or "audit" not in record.outcome.content:
        raise Http404
    name = f"{project.slug}-{f'run-{record.number}' if isinstance(record, Run) else 'audit'}.{kind}"
    dataset, generated = record.dataset, record.dataset.upload.generated
    table = exports.export(
        record.audit,
        kind,
        Words(**dataset.words),
        dataset.as_roles(),
        generated=generated or bool(project.example),
    )
    return downloads.made(project, table, actor=actor, name=marks.marked_name(name) if generated else name)
