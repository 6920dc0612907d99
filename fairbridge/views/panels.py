from django.template.loader import render_to_string

from fairbridge import selectors
from fairbridge.core.classification import DISCLAIMER, warnings
from fairbridge.core.wording import shown
from fbd_engine.views.base import Request


def classification(request: Request) -> str:
    found, questions = (
        selectors.classification(request.cycle),
        selectors.evaluation(request.cycle).book.questions,
    )
    context = {
        "classification": found,
        "missing": [shown(questions[key].text) for key in found.missing],
        "disclaimer": shown(DISCLAIMER),
    }
    return render_to_string("fairbridge/_classification.html", context)


def plan(request: Request) -> str:
    adopted = selectors.current_plan(request.cycle)
    return (
        render_to_string("fairbridge/_plan_panel.html", {"plan": adopted.content, "project": request.project})
        if adopted
        else ""
    )


def findings(request: Request) -> str:
    found = warnings(selectors.evaluation(request.cycle), "evaluation")
    return render_to_string("fairbridge/_cautions.html", {"cautions": found, "project": request.project})
