"""Choosing the documents' language, and translating one of them into another."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from compliance import selectors, suggestions
from compliance.documents import drafts, readiness, standing
from compliance.forms import TranslationForm
from compliance.services import languages
from compliance.views import common
from fbd_engine.access import Right
from fbd_engine.core import language
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, posted, project_view


def choice(request: Request) -> dict[str, Any]:
    """For the page that lists the documents."""
    own = selectors.own_language(request.cycle)
    may_choose = request.can.get(Right.MANAGE) and not languages.is_settled(request.cycle)
    return {
        "own_language": own,
        "own_language_name": language.name_of(own),
        "language_choices": language.offered() if may_choose else {},
    }


def of_document(request: Request, kind: str, incident: int | None, into: str) -> dict[str, Any]:
    """For a draft's page."""
    cycle, own = request.cycle, selectors.own_language(request.cycle)
    names = {"": language.offered().get(own, own), **drafts.further_languages(cycle, kind, incident)}
    context: dict[str, Any] = {
        "into": into,
        "languages": [
            (
                code or own,
                name,
                code != into and readiness.draft_address(request.project, kind, incident, code),
            )
            for code, name in names.items()
        ],
    }
    if into:
        draft = drafts.draft(cycle, kind, incident, into)
        is_waiting = not selectors.translation_approval(cycle, draft.digest)
        is_fit = not standing.unfit_for_approval(cycle, kind, incident, into)
        context["translation_to_approve"] = draft.digest if is_waiting and is_fit else ""
        context["translation_scope"] = f"{readiness.scope(kind, incident)}&language={into}"
    return context


def translate(request: Request, kind: str, incident: int | None, into: str) -> HttpResponse:
    """The statements page, for a translation."""
    project, cycle = request.project, request.cycle
    supplied = {
        source: each.text for source, each in drafts.supplied_for(cycle, kind, incident, into).items()
    }
    wanted = {*drafts.draft(cycle, kind, incident, into).content["untranslated"], *supplied}
    form = TranslationForm(
        [
            text
            for text in dict.fromkeys([*drafts.own_texts(cycle, kind, incident), *supplied])
            if text in wanted
        ],
        suggestions.translated_notices(cycle, into) | supplied,
        selectors.own_language(cycle),
        into,
        **posted(request),
    )
    back = readiness.draft_address(project, kind, incident, into)

    def action(values: dict[str, Any]) -> str:
        languages.translate(
            project, actor=request.user, kind=kind, language=into, texts=form.texts(), incident=incident
        )
        return back

    return form_page(
        request,
        form,
        action,
        success=_("Your translations were saved."),
        template="compliance/translate.html",
        phase=Phase.MONITORING if incident else Phase.DEPLOYMENT,
        into_name=language.name_of(into),
        back=back,
    )


@project_view(get=None, post=Right.MANAGE)
def choose(request: Request) -> HttpResponse:
    languages.choose(request.project, actor=request.user, language=request.POST.get("language", ""))
    messages.success(request, _("The language of the documents was saved."))
    return redirect(request.project.url("documents"))


@project_view(get=None, post=Right.REVIEW)
def approve(request: Request) -> HttpResponse:
    project, into = request.project, request.GET.get("language", "")
    kinds, incident = common.scope_of(request.cycle, request.GET)
    kind, digest = kinds[0] if kinds else "", request.POST.get("digest", "")
    languages.approve(project, actor=request.user, kind=kind, language=into, digest=digest, incident=incident)
    messages.success(request, _("The translation is approved, and the team can issue it."))
    return redirect(readiness.draft_address(project, kind, incident, into))
