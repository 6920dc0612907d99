"""Choosing a case, answering what it cannot know, and checking all that it proposes."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from fairbridge import cases, selectors
from fairbridge.case_forms import COPY, NO_CASE, CheckForm, StartForm
from fairbridge.core import differences, remaining
from fairbridge.core.answers import parse_answers
from fairbridge.core.proposals import Proposal, Source
from fairbridge.core.schema import Question, Section
from fairbridge.forms import QuestionsForm
from fairbridge.services import answers
from fairbridge.services import cases as services
from fairbridge.views.questions import after_saving
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, posted, project_view

#: Every case needs it first, so it is asked beside the choice.
_ROLE = "activities"
#: Topics share a page while their questions and options stay within this many words.
_WORDS_ON_A_PAGE = 250


def _require_new(request: Request) -> None:
    if problem := cases.obstacle(request.cycle):
        raise Blocked(problem)


def _source(request: Request, key: str) -> Source:
    _require_new(request)
    try:
        return cases.find(request.cycle, key, cases.own_projects(request.cycle, request.user))
    except InputError as error:
        raise Http404 from error


def _supplier(request: Request, proposal: Proposal) -> dict[str, Any]:
    left = {key for key, answer in selectors.answers(request.cycle).items() if answer.ask_supplier}
    return {
        "has_supplier": proposal.classification.roles != ["provider"],
        "left": [question for question in proposal.questions if question.key in left],
    }


@project_view(get=Right.EDIT, post=Right.EDIT)
def choose(request: Request) -> HttpResponse:
    _require_new(request)
    project, found = request.project, selectors.evaluation(request.cycle)
    form = StartForm(found.book, [found.book.questions[_ROLE]], found.given, **posted(request))
    copies = cases.copies(cases.own_projects(request.cycle, request.user))
    form.offer(cases.titles(request.cycle), copies)

    def action(values: dict[str, Any]) -> str:
        answers.save_answers(project, actor=request.user, answers=form.answers())
        if values["_case"] == NO_CASE:
            return after_saving(project.current_cycle(), Section.CLASSIFICATION)
        key = values["_project"] if values["_case"] == COPY else values["_case"]
        return _next_page(request, _source(request, key))

    return form_page(
        request,
        form,
        action,
        phase=Phase.SCOPING,
        title=_("Start from a case"),
        intro=_(
            "A case proposes the usual answers, risks and plan for its kind of system. We ask what only you "
            "can know, and then you check the rest on one page. Nothing that it proposes counts until then."
        ),
        button=_("Save and continue"),
    )


def _next_page(request: Request, source: Source) -> str:
    proposal = cases.propose(request.project.current_cycle(), source)
    book, words = proposal.evaluation.book, 0
    topics: list[str] = []
    for key in dict.fromkeys(book.page_of[question.key].key for question in proposal.to_ask):
        for question in _own_questions(proposal, [key]):
            words += (
                len(" ".join([question.text, question.hint, *book.options(question).values()]).split()) + 12
            )
        if topics and words > _WORDS_ON_A_PAGE:
            break
        topics.append(key)
    if not topics:
        return request.project.url("case-check", source.key)
    return f"{request.project.url('case-questions', source.key)}?topics={','.join(topics)}"


def _own_questions(proposal: Proposal, topics: list[str]) -> list[Question]:
    page_of = proposal.evaluation.book.page_of
    return [
        question
        for question in proposal.questions
        if page_of[question.key].key in topics and question.key not in proposal.proposed
    ]


@project_view(get=Right.EDIT, post=Right.EDIT)
def questions(request: Request, case: str) -> HttpResponse:
    source = _source(request, case)
    proposal = cases.propose(request.cycle, source)
    found, asked = proposal.evaluation, _own_questions(proposal, request.GET.get("topics", "").split(","))
    if not asked:
        return redirect(_next_page(request, source))
    form = QuestionsForm(
        found.book, asked, proposal.saved.given, **_supplier(request, proposal), **posted(request)
    )

    def action(_values: object) -> str:
        services.answer(request.project, source, actor=request.user, answers=form.answers())
        return _next_page(request, source)

    topics: dict[str, dict[str, Any]] = {}
    for question in asked:
        page = found.book.page_of[question.key]
        topic = topics.setdefault(page.key, {"page": page, "source": found.source_of(page), "fields": []})
        topic["fields"] += form.fields_of(question)
    return form_page(
        request,
        form,
        action,
        template="fairbridge/case_questions.html",
        phase=Phase.SCOPING,
        source=source,
        topics=topics.values(),
        remaining=remaining.estimate(found, proposal.sections_ahead, proposal.proposed),
    )


@project_view(get=Right.EDIT, post=Right.EDIT)
def check(request: Request, case: str) -> HttpResponse:
    source = _source(request, case)
    first = proposal = cases.propose(request.cycle, source)
    if request.method == "POST":
        proposal = cases.propose(request.cycle, source, _posted_answers(request, first))
    elif proposal.to_ask:
        return redirect(_next_page(request, source))
    form = CheckForm(proposal, first, **_supplier(request, proposal), **posted(request))

    def action(_values: object) -> str:
        project, adopt = request.project, "own_limits" not in request.POST
        digest = request.POST.get("digest", "")
        try:
            services.confirm(
                project, source, actor=request.user, digest=digest, adopt=adopt, **form.arguments()
            )
        except InputError as error:
            if f"_{error.field}" in form.fields:
                error.field = f"_{error.field}"
            raise
        if not proposal.needs_plan:
            return after_saving(project.current_cycle(), Section.CLASSIFICATION)
        is_adopted = proposal.plan and adopt
        messages.success(
            request,
            _("Confirmed. The plan is adopted.") if is_adopted else _("Confirmed. No plan is adopted yet."),
        )
        if count := len(selectors.suggested_risks(project.current_cycle())):
            more = ngettext(
                "Your answers suggest one more risk. Until you take it up under Risks, it is "
                "listed as not assessed.",
                "Your answers suggest {count} more risks. Until you take them up under Risks, they are "
                "listed as not assessed.",
                count,
            )
            messages.warning(request, more.format(count=count))
        return project.url() if adopt else project.url("plan")

    effects = differences.between_conclusions(first.evaluation, proposal.evaluation)
    return form_page(
        request,
        form,
        action,
        template="fairbridge/case_check.html",
        phase=Phase.SCOPING,
        proposal=proposal,
        effects=effects if proposal.digest != first.digest else [],
    )


def _posted_answers(request: Request, proposal: Proposal) -> dict[str, Any]:
    """Those that can be read. They decide which questions the form has, and it reports the others."""
    book = proposal.evaluation.book
    sent = [question for key, question in book.questions.items() if key in request.POST]
    form = QuestionsForm(book, sent, {}, has_supplier=True, data=request.POST)
    form.is_shared = False
    form.is_valid()
    readable: dict[str, Any] = {}
    for key, value in form.answers().items():
        with suppress(InputError):
            readable |= parse_answers(book, {key: value})
    return readable
