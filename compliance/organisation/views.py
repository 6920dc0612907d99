from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from compliance.organisation import selectors, services
from compliance.organisation.forms import NewerDetailsForm, OrganisationForm
from fbd_engine.access import Right
from fbd_engine.views.base import Request, form_page, get_or_post, posted, project_view


@get_or_post
def details(request: Request) -> HttpResponse:
    if request.method == "POST":
        services.require_editor(request.user)
    organisation, may_edit = selectors.current(), selectors.may_edit(request.user)
    form = OrganisationForm(organisation, may_edit=may_edit, **posted(request))

    def action(values: dict[str, Any]) -> str:
        services.save(actor=request.user, details=form.details(), version=organisation.version)
        return reverse("organisation")

    return form_page(
        request,
        form,
        action,
        success=_("The details were saved. Each project that holds earlier ones has been told."),
        template="organisation/details.html",
        may_edit=may_edit,
    )


@project_view(post=Right.EDIT)
def newer_details(request: Request) -> HttpResponse:
    project, organisation = request.project, selectors.current()
    differences = selectors.differences(request.cycle, organisation)
    form = NewerDetailsForm(differences, **posted(request))

    def action(values: dict[str, Any]) -> str:
        take, keep = form.chosen("take"), form.chosen("keep")
        services.settle(project, actor=request.user, version=values["version"], take=take, keep=keep)
        return project.url()

    return form_page(
        request,
        form,
        action,
        success=_("Your choices were saved."),
        template="organisation/newer.html",
        version=organisation.version,
        rows=[
            (difference, form[difference.key], request.navigation.approved_from(difference.phase))
            for difference in differences
        ],
    )


def panel(request: Request) -> str:
    if not selectors.differences(request.cycle, selectors.current()):
        return ""
    return render_to_string("organisation/_newer.html", {"project": request.project})
