from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from experimenter.forms.sources import JoinForm
from experimenter.models import Upload
from experimenter.services import joins, sources
from fbd_engine.access import Right
from fbd_engine.views.base import Request, form_page, posted, project_view


@project_view(get=Right.EDIT, post=Right.EDIT)
def add(request: Request, upload_id: UUID) -> HttpResponse:
    """With ``live`` in its address, the table is for later batches of decisions."""

    def action(values: dict[str, Any]) -> str:
        given = sources.with_file(values, actor=request.user)
        joins.add(request.project, upload, actor=request.user, live=is_live, **given)
        return back

    upload = get_object_or_404(Upload, pk=upload_id, cycle__project=request.project)
    is_live, earlier = "live" in request.GET, upload.joins.last()
    back = request.project.url("upload-batch") if is_live else request.project.url("columns", upload.pk)
    if is_live:
        intro = _("A batch that lacks the groups gets them from this table, until you add a newer one.")
    else:
        intro = _(
            "Its columns, such as the groups from a voluntary survey, can then be chosen beside those of "
            "{name}. It is stored apart, and can be purged by itself."
        ).format(name=upload.name)
    initial = {"on": earlier.on, "custody": earlier.has_custodian} if earlier else None
    return form_page(
        request,
        JoinForm(connections=sources.connections(request.user), initial=initial, **posted(request)),
        action,
        title=_("Join a second table"),
        intro=intro,
        button=_("Join the table"),
        back=back,
    )
