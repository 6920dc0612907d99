from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from experimenter import selectors
from experimenter.core.observations.roles import Roles
from experimenter.core.reports.roles import role_facts
from experimenter.core.tables import Layout
from experimenter.forms.analyses import QuickValuesForm
from experimenter.forms.reading import FirstRows, LayoutForm
from experimenter.forms.uploads import ColumnsForm, UnmarkForm, UploadForm
from experimenter.forms.values import ValuesForm
from experimenter.models import DatasetVersion, Join, Upload
from experimenter.services import analyses, datasets, joins, row_files, sources
from fairbridge.models import Plan
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.editing import SEEN
from fbd_engine.views.base import Request, form_page, page, posted, project_view

#: Enough rows to recognise a column by its values.
_SAMPLE_ROWS = 200
_PHASES: dict[str, Phase | None] = {
    Upload.Purpose.QUICK: None,
    Upload.Purpose.DEVELOPMENT: Phase.DEVELOPMENT,
}


@project_view(get=Right.EDIT, post=Right.EDIT)
def upload(request: Request, purpose: str) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        values = sources.with_file(values, actor=request.user)
        return request.project.url(
            "columns", datasets.upload_file(request.project, actor=request.user, purpose=purpose, **values).pk
        )

    datasets.require_purpose_open(request.cycle, purpose)
    if "reuse" in request.POST:
        reused = datasets.reuse_audited_file(request.project, actor=request.user)
        return redirect(request.project.url("columns", reused.pk))
    intro = _(
        "It needs the sensitive columns, and either your system's decisions or real outcomes to "
        "train on. You will see a preview before anything is tested."
    )
    form = UploadForm(
        selectors.datasets(request.cycle), connections=sources.connections(request.user), **posted(request)
    )
    return form_page(
        request,
        form,
        action,
        phase=_PHASES[purpose],
        title=_("Upload data"),
        intro=intro,
        button=_("Upload and preview"),
        template="experimenter/upload.html",
        audited=datasets.audited_file(request.cycle),
    )


def _starting_point(request: Request, upload_id: UUID) -> tuple[Upload, Plan | None, DatasetVersion | None]:
    """The upload, the plan that it will be judged by, and the dataset whose choices it most likely shares."""
    uploaded = get_object_or_404(Upload, pk=upload_id, cycle__project=request.project)
    plan = datasets.plan_for(request.cycle, uploaded)
    datasets.require_grounds(plan)
    earlier = (
        uploaded.versions.last()
        or DatasetVersion.objects.filter(upload__lineage=uploaded.lineage).last()
        or _as_audited(request, uploaded)
    )
    return uploaded, plan, earlier


def _as_audited(request: Request, uploaded: Upload) -> DatasetVersion | None:
    same_file = DatasetVersion.objects.filter(cycle__project=request.project, upload__sha256=uploaded.sha256)
    return same_file.filter(upload__purpose=Upload.Purpose.QUICK).last()


def _own_join(request: Request, uploaded: Upload) -> Join | None:
    """The second table whose columns this person may choose from."""
    join = joins.latest(uploaded)
    return join if join and join.may_be_seen_by(request.user) else None


def _layout(request: Request, uploaded: Upload) -> Layout:
    if "layout" in request.GET:
        return datasets.as_before(uploaded, LayoutForm.read(request.GET))
    if confirmed := uploaded.versions.last() or _as_audited(request, uploaded):
        return confirmed.as_layout()
    replaced = DatasetVersion.objects.filter(upload__lineage=uploaded.lineage).last()
    before = replaced.as_layout() if replaced else Layout()
    # A new version starts from what no file can show. If it leaves its numbers open, it is asked again.
    return Layout(names=None if before.header else before.names, categories=before.categories)


@project_view(get=Right.EDIT)
def columns(request: Request, upload_id: UUID) -> HttpResponse:
    """Nothing is stored until the next step, so the choices travel in the address."""
    uploaded, plan, earlier = _starting_point(request, upload_id)
    layout = _layout(request, uploaded)
    context: dict[str, Any] = {"phase": _PHASES[uploaded.purpose], "upload": uploaded}
    context["newer"] = datasets.replaced_by(request.cycle, uploaded)
    try:
        table = datasets.read(uploaded, layout, first=_SAMPLE_ROWS)
    except InputError as error:
        return page(
            request,
            "experimenter/columns.html",
            context | {"problem": error, "layout": LayoutForm(layout, None)},
        )
    form = ColumnsForm(
        table.frame,
        plan,
        earlier,
        join.columns if (join := _own_join(request, uploaded)) else [],
        data=request.GET if request.GET.keys() & {"outcome", "value", "rank"} else None,
    )
    if form.is_valid() and "back" not in request.GET:
        return redirect(f"{request.project.url('values', uploaded.pk)}?{request.GET.urlencode()}")
    context |= {
        "form": form,
        "join": joins.latest(uploaded),
        "may_use_join": bool(join),
        "layout": LayoutForm(layout, table),
        "table": table,
        "rows": FirstRows.of(table.frame.head(datasets.PREVIEW_ROWS)),
    }
    return page(request, "experimenter/columns.html", context)


@project_view(get=Right.EDIT, post=Right.EDIT)
def values(request: Request, upload_id: UUID) -> HttpResponse:
    uploaded, plan, earlier = _starting_point(request, upload_id)
    table = datasets.read(uploaded, _layout(request, uploaded))
    join = _own_join(request, uploaded)
    chosen = ColumnsForm(
        table.frame.head(_SAMPLE_ROWS), plan, earlier, join.columns if join else [], data=request.GET
    )
    back = f"{request.project.url('columns', uploaded.pk)}?{request.GET.urlencode()}&back"
    if not chosen.is_valid():
        if request.method == "POST" and SEEN in request.GET:
            raise Blocked(
                _("The columns or the plan changed meanwhile. Go back and choose the columns again.")
            )
        return redirect(back)
    kind = ValuesForm if plan else QuickValuesForm
    frame, joined = table.frame, [name for name in chosen.roles().columns if name not in table.frame]
    if join and joined:
        frame = datasets.shape_with(frame, Roles(joined), join).frame
    form = kind(frame, chosen.roles(), earlier, joined=joined, **posted(request))
    if newer := datasets.replaced_by(request.cycle, uploaded):
        form.ask_to_go_back(newer)

    def action(given: dict[str, Any]) -> str:
        roles = form.columns() | {"grounds": chosen.grounds(), "layout": asdict(table.layout)}
        dataset = datasets.confirm_dataset(
            request.project,
            uploaded,
            actor=request.user,
            columns=roles,
            may_go_back=given.get("go_back", False),
        )
        if isinstance(form, QuickValuesForm):
            settings = form.settings(dataset)
            started = analyses.start_audit(request.project, dataset, actor=request.user, **settings)
            return request.project.url("job", started.job_id)
        return request.project.url("dataset", dataset.pk)

    nomination = selectors.nomination(request.cycle)
    replaces_nominated = nomination and nomination.run.dataset.upload.lineage == uploaded.lineage
    return form_page(
        request,
        form,
        action,
        phase=_PHASES[uploaded.purpose],
        title=_("Say what the values mean"),
        intro=_(
            "{name} has {rows:,} rows. The favourable value is never guessed, since every result turns on it."
        ).format(name=uploaded.name, rows=len(table.frame)),
        button=_("Confirm the dataset") if plan else _("Run the audit"),
        template="experimenter/values.html",
        back=back,
        lapsing=request.navigation.approved_from(Phase.DEVELOPMENT) if replaces_nominated else [],
    )


@project_view()
def dataset_page(request: Request, dataset_id: UUID) -> HttpResponse:
    dataset = get_object_or_404(DatasetVersion, pk=dataset_id, cycle__project=request.project)
    context = {
        "phase": _PHASES[dataset.upload.purpose],
        "dataset": dataset,
        "groups": dataset.summary["groups"].items(),
        "roles": role_facts(dataset.as_roles()),
        "analyses": dataset.analyses.reverse(),
        "may_unmark": dataset.upload.may_be_mistaken
        and not hasattr(dataset, "generation_result")
        and dataset == DatasetVersion.objects.filter(upload__lineage=dataset.upload.lineage).last(),
        "no_weights": row_files.obstacle_to_weights(dataset),
        "usable": dataset in selectors.datasets(request.cycle),
    }
    return page(request, "experimenter/dataset.html", context)


@project_view(get=Right.EDIT, post=Right.EDIT)
def unmark(request: Request, dataset_id: UUID) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        cleared = datasets.unmark(request.project, dataset, actor=request.user, **values)
        return request.project.url("dataset", cleared.pk)

    dataset = get_object_or_404(DatasetVersion, pk=dataset_id, cycle__project=request.project)
    intro = _(
        "{name} gets a new version without the mark. Results on the marked version keep it, so run them "
        "again. The trail and the documents give your reason."
    )
    return form_page(
        request,
        UnmarkForm(**posted(request)),
        action,
        phase=_PHASES[dataset.upload.purpose],
        title=_("These rows are real"),
        intro=intro.format(name=dataset.upload.name),
        button=_("Remove the mark"),
        back=request.project.url("dataset", dataset.pk),
    )


@project_view(get=Right.ROWS)
def rows(request: Request, dataset_id: UUID) -> HttpResponse:
    dataset = get_object_or_404(DatasetVersion, pk=dataset_id, cycle__project=request.project)
    table = datasets.read(dataset.upload, dataset.as_layout(), first=50)
    downloads.rows_shown(dataset.upload, actor=request.user)
    context = {
        "phase": _PHASES[dataset.upload.purpose],
        "dataset": dataset,
        "rows": FirstRows.of(table.frame),
    }
    return page(request, "experimenter/rows.html", context)
