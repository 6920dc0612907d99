"""Whatever leaves a project as a file goes through here, so that the trail says who took it."""

from io import BytesIO

from django.core.exceptions import PermissionDenied
from django.http import FileResponse
from django.utils.translation import gettext as _

from fbd_engine import access, examples, files
from fbd_engine.access import Right
from fbd_engine.core import canonical
from fbd_engine.models import FileRecord, Project, User
from fbd_engine.services import ledger


def stored(record: FileRecord, *, actor: User, name: str = "") -> FileResponse:
    """A file from the store."""
    project = record.cycle.project
    access.require(actor, project, Right.ROWS if record.holds_rows else Right.READ)
    if not record.may_be_seen_by(actor):
        raise PermissionDenied(
            _("Only its custodian, {name}, can see this file's rows.").format(name=record.author)
        )
    data = files.read(record)
    return made(project, data, actor=actor, name=name or record.download_name, holds_rows=record.holds_rows)


def made(project: Project, data: bytes, *, actor: User, name: str, holds_rows: bool = False) -> FileResponse:
    """A file made for this request."""
    right, action = (Right.ROWS, "rows.downloaded") if holds_rows else (Right.READ, "file.exported")
    name = examples.file_name(project, name)
    with ledger.writing(project, actor=actor, right=right) as cycle:
        ledger.log(cycle, actor, action, name=name, sha256=canonical.sha256(data))
    return attachment(data, name)


def attachment(data: bytes, name: str) -> FileResponse:
    return FileResponse(BytesIO(data), as_attachment=True, filename=" ".join(name.split()))


def rows_shown(record: FileRecord, *, actor: User) -> None:
    """Log that a page or the API showed rows of this file."""
    with ledger.writing(record.cycle.project, actor=actor, right=Right.ROWS) as cycle:
        ledger.log(cycle, actor, "rows.viewed", subject=record.pk, name=record.file_name)
