from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from experimenter import causes, why
from experimenter.core.reports.analyses import ANALYSES
from experimenter.forms.diagrams import DiagramForm
from experimenter.models import Analysis, DatasetVersion, Run
from experimenter.services import analyses
from experimenter.services.why import can_be_explained
from fairbridge import diagrams
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, page, posted, project_view


def _explained(request: Request, model: type[Run] | type[Analysis], record_id: UUID) -> Any:
    record: Any = get_object_or_404(
        model._default_manager.all(), pk=record_id, cycle__project=request.project
    )
    if not can_be_explained(record):
        raise Blocked(_("Only a finished run or audit can be explained."))
    return record


def _started(request: Request, record: why.Explained, kind: str) -> str:
    started = analyses.explain(request.project, record, actor=request.user, kind=kind)
    return started.form_address if started.outcome else request.project.url("job", started.job_id)


@project_view(post=Right.EDIT)
def why_page(request: Request, record_id: UUID, model: type[Run] | type[Analysis]) -> HttpResponse:
    record = _explained(request, model, record_id)
    if request.method == "POST":
        return redirect(_started(request, record, request.POST.get("kind", "")))
    context = {
        "phase": Phase.DEVELOPMENT if model is Run else None,
        "record": record,
        "noun": model._meta.model_name,
        "may_start": request.can.get(Right.EDIT) and record.cycle_id == request.cycle.pk,
        "sections": [_section(record, kind) for kind in ANALYSES],
    }
    return page(request, "experimenter/why.html", context)


def _section(record: why.Explained, kind: str) -> dict[str, Any]:
    section = {"kind": kind, "title": Analysis.Kind(kind).label, **vars(why.SECTIONS[kind])}
    if obstacle := why.obstacle(record, kind):
        return section | {"obstacle": obstacle}
    current = why.current(record, kind)
    earlier = [each for each in why.made_of(record, kind) if each != current]
    return section | {"current": current, "blocks": current and current.blocks(), "earlier": earlier}


@project_view(post=Right.EDIT)
def diagram(request: Request, record_id: UUID, model: Any) -> HttpResponse:
    """For a result's inputs, whose gap is then split, or for a dataset's, before any result is known."""
    record: DatasetVersion | Run | Analysis
    if model is DatasetVersion:
        record = get_object_or_404(DatasetVersion, pk=record_id, cycle__project=request.project)
        inputs, sensitive = why.declared_inputs(record), record.as_roles().sensitive
        back, button = request.project.url("dataset", record.pk), _("Save")
    else:
        record = _explained(request, model, record_id)
        inputs, sensitive = why.inputs_of(record), why.roles_of(record).sensitive
        back, button = (
            request.project.url(f"why-{model._meta.model_name}", record.pk),
            _("Save, and split the gap"),
        )
    may_edit = request.can.get(Right.EDIT) and record.cycle_id == request.cycle.pk
    if request.method == "POST" and not may_edit:
        raise Http404
    drawn = diagrams.current(record.cycle)
    form = DiagramForm(inputs, sensitive, drawn, **posted(request))

    def action(_values: object) -> str:
        diagrams.save(request.project, actor=request.user, inputs=form.inputs())
        if isinstance(record, DatasetVersion) or why.obstacle(record, Analysis.Kind.DECOMPOSITION):
            return back
        record.cycle.memo.clear()
        return _started(request, record, Analysis.Kind.DECOMPOSITION)

    return form_page(
        request,
        form,
        action,
        template="experimenter/diagram.html",
        title=_("How might the group reach the decision?"),
        drawing=causes.drawing(drawn, inputs, sensitive),
        button=button if may_edit else None,
        back=back,
        lapsing=request.navigation.approved_from(Phase.DEVELOPMENT),
    )
