"""How versions of the plan differ, and what a new one keeps from the last."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from fairbridge import selectors
from fairbridge.core import accuracy, planning, wording
from fairbridge.core.answers import shown_answer
from fairbridge.core.dials import scenario_label
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.results import PlanContent
from fairbridge.core.wording import shown
from fairbridge.models import Plan
from fbd_engine.core.errors import InputError
from fbd_engine.core.formats import figure
from fbd_engine.core.metrics import METRICS
from fbd_engine.events import Difference, differences
from fbd_engine.models import Cycle


@dataclass(frozen=True)
class Proposal:
    """Today's recommendation, with the choices that the team made in a version which is out of date."""

    content: PlanContent
    choices: planning.Choices
    #: The answers that have changed since that version.
    answers: list[Difference]
    #: Why the choices cannot all stand. ``content`` is then the plain recommendation.
    problem: str = ""


def propose(cycle: Cycle, last: Plan) -> Proposal:
    then, now = selectors.evaluation_behind(last), selectors.evaluation(cycle)
    advised = selectors.recommendation(cycle)
    choices = planning.choices_made(last.content, planning.recommend(then), advised)
    answers = _changed_answers(then, now)
    try:
        return Proposal(planning.adopt(now, **choices), choices, answers)
    except InputError as error:
        return Proposal(advised, choices, answers, str(error))


def _changed_answers(then: Evaluation, now: Evaluation) -> list[Difference]:
    def said(found: Evaluation, key: str) -> str:
        return shown_answer(found.book, key, found.counted[key]) if key in found.counted else ""

    cited = selectors.cited_by_plan(then) | selectors.cited_by_plan(now)
    return [
        Difference(shown(question.text), said(then, key), said(now, key))
        for key, question in {**then.book.questions, **now.book.questions}.items()
        if key in cited and then.counted.get(key) != now.counted.get(key)
    ]


def terms(content: PlanContent) -> dict[str, str]:
    """Everything in a plan that a verdict turns on, by label."""
    limit, level = _(wording.LIMIT_TERM), _(wording.STRESS_TERM)
    threshold, parts = content.get("accuracy"), content.get("unjustified_gap")
    return {
        _("Primary metric"): str(METRICS[content["metrics"][0]["key"]].label),
        **{
            limit.format(metric=METRICS[metric["key"]].label): figure(metric["limit"], "g")
            for metric in content["metrics"]
            if metric["limit"] is not None
        },
        **({limit.format(metric=_("Direct and unjustified parts")): figure(parts, "g")} if parts else {}),
        **{
            level.format(scenario=scenario_label(each["key"])): shown(each["amount"])
            for each in content["stress"]
        },
        **(
            {_("Accuracy"): f"{shown(threshold['label'])}: {accuracy.in_words(threshold)}"}
            if threshold
            else {}
        ),
        _("Grounds tested"): ", ".join(
            shown(each["label"]) for each in content["attributes"] if each["has_data"]
        ),
    }


def changes(before: PlanContent, after: PlanContent) -> list[Difference]:
    return differences(terms(before), terms(after))
