from django.http import Http404, HttpResponse
from django.shortcuts import redirect

from fairbridge import cases, selectors
from fairbridge.core import remaining
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.schema import Question, Section
from fairbridge.forms import NOTE, QuestionsForm
from fairbridge.gates import SECTION_NAMES
from fairbridge.services import answers
from fairbridge.views import panels
from fbd_engine import gates, progress
from fbd_engine.access import Right
from fbd_engine.endings import ending
from fbd_engine.models import Cycle
from fbd_engine.views import steps
from fbd_engine.views.base import Request, page, posted, project_view, saving


def _section(name: str) -> Section:
    if name not in list(Section):
        raise Http404
    return Section(name)


@project_view(post=Right.EDIT)
def question_page(request: Request, section: str, key: str) -> HttpResponse:
    cycle, part = request.cycle, _section(section)
    found = selectors.evaluation(cycle)
    topic = found.book.pages.get(key)
    if topic is None or topic.section != part:
        raise Http404
    asked = found.asked_on(topic)
    if not asked or not request.can.get(Right.EDIT):
        return redirect(request.project.url("answers", part))
    progress.require_reached(cycle, part.phase)
    saved = selectors.answers(cycle)
    notes = dict.fromkeys(saved[each.key].rationale for each in asked if each.key in saved)
    note = "\n".join(filter(None, notes))
    form = QuestionsForm(
        found.book,
        asked,
        found.given,
        note=note,
        has_supplier=not selectors.builds_it(cycle),
        left=selectors.left_to_supplier(cycle),
        **posted(request),
    )
    topic = topic.model_copy(update={"source": found.source_of(topic)})
    context = {"form": form, "topic": topic, "phase": part.phase, "section_name": SECTION_NAMES[part]}
    context["remaining"] = remaining.estimate(found, [part])
    if form.is_valid():
        with saving(request, form):
            typed = form.cleaned_data[NOTE].replace("\r\n", "\n")
            rationale = typed if typed != note and NOTE in form.data else None
            change = answers.preview(cycle, form.answers(), rationale)
            if (change["answers"] or change["lapsing"]) and "confirmed" not in request.POST:
                return page(request, "fairbridge/confirm_change.html", context | {"change": change})
            answers.save_answers(
                request.project, actor=request.user, answers=form.answers(), rationale=rationale
            )
            return redirect(after_saving(request.project.current_cycle(), part))
    return page(request, "fairbridge/questions.html", context)


def after_saving(cycle: Cycle, section: Section) -> str:
    if following := selectors.next_page(cycle, section, skip_unknown=True):
        return cycle.project.url("questions", section, following.key)
    # That page shows the class and the answers too, so it takes the place of checking them.
    if section == Section.CLASSIFICATION and (ended := ending(cycle)) and ended.state == "can_finish":
        return ended.link
    return cycle.project.url("answers", section)


def _gist(found: Evaluation, asked: list[Question]) -> str:
    """The first answer that means something without its question, as a bare yes or no does not."""
    telling = (each.key for each in asked if each.type in ("text", "multi") and found.counted.get(each.key))
    return next((found.shown(key)["answer"] for key in telling), "")


@project_view()
def check_answers(request: Request, section: str) -> HttpResponse:
    cycle, part = request.cycle, _section(section)
    found, saved = selectors.evaluation(cycle), selectors.answers(cycle)
    open_keys = {each.key for each in found.needed} & found.given.keys()
    is_short = part in (Section.READINESS, Section.OVERSIGHT)
    topics = [
        {
            "page": topic,
            "gist": _gist(found, asked),
            "is_open": is_short or any(each.key in open_keys for each in asked),
            "rows": [
                found.shown(each.key) | {"known": each.key in found.counted, "saved": saved.get(each.key)}
                for each in asked
            ],
        }
        for topic in found.book.pages.values()
        if topic.section == part and (asked := found.asked_on(topic))
    ]
    context = {
        "phase": part.phase,
        "section": part,
        "section_name": SECTION_NAMES[part],
        "topics": topics,
        "may_start": request.can.get(Right.EDIT) and not cases.obstacle(cycle),
        "step": steps.next_step(request, gates.gate(cycle, part.phase)),
        "panel": panels.classification(request) if part == Section.CLASSIFICATION else "",
    }
    return page(request, "fairbridge/answers.html", context)
