"""The pages on which the team adds what the product cannot know."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from compliance import backing, guidance, selectors, suggestions
from compliance.documents import drafts, readiness
from compliance.forms import AttachmentForm, StatementsForm
from compliance.services import statements
from compliance.views import common, languages
from fbd_engine import downloads
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.forms import ReasonForm
from fbd_engine.views.base import Request, form_page, page, posted, project_view

_TEMPLATE = "compliance/statements.html"


def _frame(request: Request, kinds: list[str], incident: int | None) -> dict[str, Any]:
    narrowed = incident or request.GET.get("document")
    return {
        "phase": Phase.MONITORING if incident else Phase.DEPLOYMENT,
        "lapsing": [] if incident else request.navigation.approved_from(Phase.DEPLOYMENT),
        "scope": readiness.scope(kinds[0], incident) if narrowed else "",
        "back": readiness.draft_address(request.project, kinds[0], incident) if narrowed else "",
    }


@dataclass(frozen=True)
class _Section:
    title: str
    keys: list[str]
    link: str
    missing: int


def _sections(request: Request, keys: list[str], incident: int | None, scope: str) -> list[_Section]:
    given = selectors.statements(request.cycle, incident)
    address = request.project.url("statements") + (f"{scope}&" if scope else "?")
    return [
        _Section(title, own, f"{address}item={own[0]}", sum(key not in given for key in own))
        for title, own in guidance.sections(keys).items()
    ]


def _chosen(sections: list[_Section], named: list[str]) -> _Section:
    """The section of the first statement that is named, or else the first that has one to write."""
    holding = (section for key in named for section in sections if key in section.keys)
    return next(holding, None) or next((section for section in sections if section.missing), sections[0])


@project_view(post=Right.EDIT)
def statements_page(request: Request) -> HttpResponse:
    """It shows one section, but a post may hold the statements of any."""
    project, cycle = request.project, request.cycle
    kinds, incident = common.scope_of(cycle, request.GET)
    if len(kinds) == 1 and (into := common.translation_of(cycle, kinds[0], incident, request.GET)):
        return languages.translate(request, kinds[0], incident, into)
    frame, asked = _frame(request, kinds, incident), drafts.asked(cycle, kinds, incident)
    end = frame["back"] or project.url("phase", Phase.DEPLOYMENT)
    sections = _sections(request, list(asked), incident, frame["scope"])
    if not sections:
        return redirect(end) if request.method == "POST" else page(request, _TEMPLATE, frame)
    sent = [key for key in asked if key in request.POST]
    section = _chosen(sections, [request.GET.get("item", ""), *sent])
    later = sections[sections.index(section) + 1 :]
    form = StatementsForm(
        {key: asked[key] for key in [*section.keys, *sent]},
        selectors.statements(cycle, incident),
        suggestions.of(cycle),
        **posted(request),
    )

    def action(values: dict[str, Any]) -> str:
        statements.save_statements(
            project, actor=request.user, statements=form.statements(), incident=incident
        )
        # Someone who is filling gaps skips what is written, and someone who is revising does not.
        ahead = [other for other in later if other.missing or not section.missing]
        return ahead[0].link if ahead and "go_on" in request.POST else str(end)

    return form_page(
        request,
        form,
        action,
        success=_("Your statements were saved."),
        template=_TEMPLATE,
        section=section,
        sections=sections,
        following=later[0] if later else None,
        position=len(sections) - len(later),
        written=len(asked) - sum(other.missing for other in sections),
        total=len(asked),
        **frame,
    )


@project_view(post=Right.EDIT)
def attachments_page(request: Request) -> HttpResponse:
    project, cycle = request.project, request.cycle
    kinds, incident = common.scope_of(cycle, request.GET)
    frame = _frame(request, kinds, incident)
    items = backing.items(cycle, incident)

    def action(values: dict[str, Any]) -> str:
        statements.attach(project, actor=request.user, incident=incident, **values)
        return f"{project.url('attachments')}{frame['scope']}"

    return form_page(
        request,
        AttachmentForm(items, initial={"item": request.GET.get("item")}, **posted(request)),
        action,
        success=_("The file was attached."),
        template="compliance/attachments.html",
        attached=[
            (attachment, items.get(attachment.key, _("No longer printed")))
            for attachment in selectors.attachments(cycle, incident)
        ],
        has_statements=bool(items),
        **frame,
    )


@project_view()
def attachment(request: Request, attachment_id: UUID) -> HttpResponseBase:
    return downloads.stored(common.attachment_of(request.project, attachment_id), actor=request.user)


@project_view(get=Right.EDIT, post=Right.EDIT)
def withdraw(request: Request, attachment_id: UUID) -> HttpResponse:
    attachment = common.attachment_of(request.project, attachment_id)
    back = request.project.url("attachments") + (
        f"?incident={attachment.subject}" if attachment.subject else ""
    )

    first = Phase.DEVELOPMENT if attachment.key.startswith(backing.PAPER) else Phase.DEPLOYMENT

    def action(values: dict[str, Any]) -> str:
        statements.withdraw(request.project, attachment, actor=request.user, **values)
        return back

    return form_page(
        request,
        ReasonForm(**posted(request)),
        action,
        success=_("The file was withdrawn."),
        phase=Phase.MONITORING if attachment.subject else Phase.DEPLOYMENT,
        title=_("Withdraw “{name}”").format(name=attachment.name),
        intro=_("Later versions will leave it out. The audit trail and the issued documents keep it."),
        button=_("Withdraw"),
        back=back,
        lapsing=[] if attachment.subject else request.navigation.approved_from(first),
    )
