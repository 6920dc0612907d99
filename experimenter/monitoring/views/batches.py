"""Sending a batch, and putting one right."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.core.files import File
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from experimenter.core import tables
from experimenter.monitoring import forms, history, selectors
from experimenter.monitoring.models import Batch, BatchCorrection, BatchUpload
from experimenter.monitoring.results import OF_THE_FILE, BatchReceipt
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import corrections, intake
from experimenter.services import joins, sources
from fbd_engine import files
from fbd_engine.access import Right
from fbd_engine.core import canonical
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import quote
from fbd_engine.forms import ReasonForm
from fbd_engine.models import Project
from fbd_engine.views.base import Request, form_page, page, posted, project_view


@project_view()
def index(request: Request) -> HttpResponse:
    listed = selectors.listed_batches(request.project).reverse()
    pages = Paginator(listed, 12).get_page(request.GET.get("page"))
    context = {"phase": Phase.MONITORING, "title": _("Batches"), "batches": pages}
    return page(request, "monitoring/batches.html", context)


@project_view(get=Right.EDIT, post=Right.EDIT)
def upload(request: Request, batch: int | None = None) -> HttpResponse:
    """With ``batch``, the file is to replace that one."""

    def action(values: dict[str, Any]) -> str:
        values = sources.with_file(values, actor=request.user)
        if old is None and "preview" not in request.POST:
            # A program that posts this form has nobody to show a preview to.
            return _counted(request, intake.receive(project, actor=request.user, **values))
        file = values.pop("file")
        # A fault in another sheet, or in a row that the old batch holds, is for the preview to tell.
        if old is None and len(_sheets(file)) < 2:
            receipt = intake.receive(project, actor=request.user, file=file, preview=True, **values)
            if not receipt.is_new:
                return _counted(request, receipt)
        kept = intake.keep(project, actor=request.user, file=file)
        chosen = {name: value for name, value in values.items() if value}
        return (
            project.url("preview-batch", kept.pk)
            + "?"
            + urlencode(chosen | ({"replaces": batch} if old else {}))
        )

    project, old = request.project, None if batch is None else _numbered(request.project, batch)
    series = Series.of(selectors.numbered_or_latest(project, None))
    feed = series.feed
    if old is None and not series.is_connected:
        return redirect(project.url("feed"))
    needed = dict.fromkeys(
        [feed.id, feed.time, *series.needed, feed.result, feed.ranking, feed.cluster, feed.weight]
    )
    intro = (
        _("Results need the columns {names}.")
        if feed.is_measured
        else _("Decisions need the columns {names}.")
    )
    intro = intro.format(names=", ".join(quote(name) for name in needed if name))
    if feed.id and feed.late:
        intro += " " + _("Outcomes need “{id}” and “{outcome}”.").format(id=feed.id, outcome=feed.late)
    initial = old.options.model_dump(exclude=set(OF_THE_FILE)) if old else None
    return form_page(
        request,
        forms.BatchForm(
            feed,
            list(selectors.releases(project)),
            connections=sources.connections(request.user),
            **posted(request),
            initial=initial,
        ),
        action,
        template="monitoring/upload.html",
        phase=Phase.MONITORING,
        title=_("Replace batch {number}").format(number=batch) if old else _("Upload a batch"),
        intro=intro,
        tested=series.run.dataset.upload_id,
        join=joins.latest(series.run.dataset.upload, live=True),
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def preview(request: Request, batch_file: UUID) -> HttpResponse:
    """The file is one that was just uploaded, or that of a batch which is to be moved."""
    project, actor = request.project, request.user
    kept = BatchUpload.objects.filter(cycle__project=project, pk=batch_file).first()
    if kept is None:
        old: Batch | None = get_object_or_404(selectors.batches(project), pk=batch_file)
    else:
        old = _numbered(project, request.GET["replaces"]) if "replaces" in request.GET else None
    source = kept or old
    assert source is not None
    latest = selectors.numbered_or_latest(project, None)
    defaults = {"kind": Batch.Kind.DECISIONS, "release": latest.number}
    with files.opened(source) as stream:
        file = File(stream, source.name)
        sheets = _sheets(file)
        given = request.GET.dict() if kept or old is None else old.options.stored()
        form = forms.PreviewForm(
            Series.of(latest).feed,
            list(selectors.releases(project)),
            sheets,
            needs_reason=old is not None,
            data=request.POST if request.method == "POST" else defaults | given,
        )
        context: dict[str, Any] = {}
        # A batch that is to be moved has nothing to show until something is changed.
        if (kept or request.method == "POST") and form.is_valid():
            with form.refusals():
                options = form.options()
                if old:
                    shown = corrections.preview(old, actor=actor, options=options, upload=kept)
                else:
                    receipt = intake.receive(project, actor=actor, file=file, preview=True, **dict(options))
                    shown, context["is_known"] = receipt.batch, not receipt.is_new
                checked = canonical.digest("content", [options.stored(), shown.receipt])
                context |= {"shown": shown, "periods": _periods(project, shown), "checked": checked}
                if "count" in request.POST and request.POST.get("checked") != checked:
                    messages.info(request, _("Nothing was counted yet, since the preview has changed."))
                elif "count" in request.POST and old:
                    reason = form.cleaned_data["reason"]
                    made = corrections.correct(old, actor=actor, reason=reason, options=options, upload=kept)
                    return redirect(_corrected(request, made))
                elif "count" in request.POST:
                    return redirect(
                        _counted(request, intake.receive(project, actor=actor, file=file, **dict(options)))
                    )
    if old is None:
        title = _("Check “{name}”").format(name=source.name)
    else:
        title = (_("Replace batch {number}") if kept else _("Move batch {number}")).format(number=old.number)
    context |= {"phase": Phase.MONITORING, "title": title, "form": form, "old": old, "source": source}
    return page(request, "monitoring/preview.html", context)


@project_view(post=Right.EDIT)
def detail(request: Request, batch: int) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        return _corrected(request, corrections.correct(shown, actor=request.user, **values))

    shown = _numbered(request.project, batch)
    return form_page(
        request,
        ReasonForm(**posted(request)),
        action,
        template="monitoring/batch.html",
        phase=Phase.MONITORING,
        title=_("Batch {number}: {name}").format(number=shown.number, name=shown.name),
        batch=shown,
        periods=_periods(request.project, shown),
        purge=files.purge_of(shown),
        withdrawal=history.withdrawal(shown.correction.ruling)
        if shown.correction and shown.state == "withdrawn"
        else None,
    )


@project_view(get=Right.REVIEW, post=Right.REVIEW)
def review(request: Request, batch: int) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        corrections.rule(shown, actor=request.user, approve=values.pop("decision") == "approve", **values)
        return shown.url

    shown = _numbered(request.project, batch)
    asked = selectors.waiting_corrections(request.project).filter(batch=shown).first()
    if asked is None and request.method != "POST":
        return redirect(shown.url)
    context: dict[str, Any] = {}
    if asked and asked.replacement:
        try:
            context["shown"] = new = corrections.preview_for_review(asked, actor=request.user)
            context["periods"] = _periods(request.project, new)
        except InputError as error:
            context["problem"] = str(error)
    return form_page(
        request,
        forms.RulingForm(**posted(request), initial={"correction": asked and asked.pk}),
        action,
        success=_("Your decision was recorded."),
        template="monitoring/review_batch.html",
        phase=Phase.MONITORING,
        title=_("Review the correction of batch {number}").format(number=batch),
        batch=shown,
        correction=asked,
        **context,
    )


def _numbered(project: Project, number: int | str) -> Batch:
    wanted = int(number) if str(number).isdecimal() and len(str(number)) < 10 else 0
    return get_object_or_404(selectors.listed_batches(project), number=wanted)


def _sheets(file: File) -> list[str]:
    """None are offered for a file that cannot be read, whose fault is told when it is examined."""
    with suppress(InputError):
        return tables.parse(files.stream(file), tables.Layout(), first=1).sheets
    return []


def _periods(project: Project, batch: Batch) -> list[tuple[object, int, int]]:
    """Each period that got rows from it: its name, its release's number, and how many."""
    series = {release.number: Series(release) for release in selectors.releases(project)}
    return [
        (series[each.release].period_name(each.start), each.release, each.rows)
        for each in BatchReceipt.model_validate(batch.receipt).periods
    ]


def _counted(request: Request, receipt: intake.Receipt) -> str:
    words = _("Batch {number}: {summary}")
    if not receipt.is_new:
        words = _("This file was already received as batch {number}, so nothing was counted again.")
    messages.success(request, words.format(number=receipt.batch.number, summary=receipt.batch.summary))
    return request.project.url("phase", Phase.MONITORING)


def _corrected(request: Request, correction: BatchCorrection) -> str:
    if correction.concerns:
        messages.info(
            request, _("This needs a reviewer, who has been told. Until then the batch still counts.")
        )
    else:
        messages.success(request, _("The totals were corrected."))
    return correction.batch.url
