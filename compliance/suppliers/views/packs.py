from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from compliance.organisation import selectors as organisation
from compliance.suppliers import exporting, importing, selectors
from compliance.suppliers.forms import ExportForm, ImportForm
from fairbridge.selectors import classification
from fbd_engine import downloads, keys, progress
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, calling, form_page, page, posted, project_view


def panel(request: Request) -> str:
    if "provider" not in classification(request.cycle).roles or not progress.in_service(request.cycle):
        return ""
    return render_to_string("suppliers/_pack.html", {"project": request.project, "can": request.can})


@project_view(get=Right.MANAGE, post=Right.MANAGE)
def export(request: Request) -> HttpResponseBase:
    cycle = request.cycle
    context: dict[str, Any] = {"phase": Phase.DEPLOYMENT, "obstacle": exporting.obstacle(cycle)}
    if not context["obstacle"]:
        results = exporting.test_results(cycle)
        offered = {kind: document.title for kind, document in exporting.documents(cycle).items()}
        details = organisation.current().details
        initial = {"supplier": details.get("name"), "contact": details.get("address")}
        form = ExportForm(offered, has_results=bool(results), initial=initial, **posted(request))
        if form.is_valid():
            with form.refusals():
                data = exporting.export(request.project, actor=request.user, **form.cleaned_data)
                return downloads.attachment(data, exporting.FILE_NAME)
        context |= {"form": form, "results": results, "fingerprint": keys.fingerprint()}
    return page(request, "suppliers/export.html", context)


@project_view(get=Right.EDIT, post=Right.EDIT)
def import_page(request: Request) -> HttpResponse:
    typed = importing.typed_by_team(selectors.papers(request.cycle))
    back = request.project.url("supplier")
    return form_page(
        request,
        ImportForm(has_typed=bool(typed), **posted(request)),
        calling(request, importing.import_pack, then=back),
        success=_("The pack is as it was signed, and the supplier's papers were filled in from it."),
        phase=Phase.DEVELOPMENT,
        title=_("Import the supplier's pack"),
        intro=_(
            "A supplier that uses Fair-by-Design can send its papers as one signed file. What the pack holds "
            "takes the place of what is recorded, and the audit trail keeps both."
        ),
        button=_("Check and import"),
        back=back,
        lapsing=request.navigation.approved_from(Phase.DEVELOPMENT),
    )


@project_view()
def received(request: Request) -> HttpResponseBase:
    held = selectors.papers(request.cycle)
    if held is None or held.pack is None:
        raise Blocked(_("No pack has been imported."))
    return downloads.stored(held.pack, actor=request.user)
