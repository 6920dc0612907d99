from collections.abc import Iterator
from functools import partial
from typing import cast

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from fairbridge import cases, duties, selectors
from fairbridge.core.classification import then
from fairbridge.core.schema import KINDS, Question, Rule, Section
from fairbridge.core.wording import cited, pack_words, shown
from fairbridge.models import Risk, Stakeholder
from fairbridge.services import plans
from fbd_engine.checks import Check, Status
from fbd_engine.core import canonical
from fbd_engine.core.messages import message
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import quoted
from fbd_engine.manifests import Evidence, choice, in_turn
from fbd_engine.models import Cycle

SECTION_NAMES = {
    Section.CLASSIFICATION: gettext_lazy("Purpose, role and use"),
    Section.READINESS: gettext_lazy("Readiness"),
    Section.PLAN: gettext_lazy("Questions for the plan"),
    Section.OVERSIGHT: gettext_lazy("Oversight and redress"),
    Section.DATA: gettext_lazy("Data questionnaire"),
    Section.MODEL: gettext_lazy("Model questionnaire"),
    Section.FINDINGS: gettext_lazy("Follow-up on findings"),
    Section.INTERPRETATION: gettext_lazy("Interpretation questionnaire"),
}
#: Conclusions that ask nothing more of the team, and so can stay unknown until the supplier replies.
_CAN_WAIT = ("starts", "note", "exempt", "warning", "hazard")


def _section(cycle: Cycle, section: Section) -> Iterator[Check]:
    found, answers = selectors.evaluation(cycle), selectors.answers(cycle)
    evidence = [
        Evidence.of(answers[key], f"answer.{key}", *selectors.stored_answer(cycle, key))
        for key in found.counted
        if found.book.page_of[key].section == section
    ]
    left = [
        each for each in selectors.left_to_supplier(cycle) if found.book.page_of[each.key].section == section
    ]
    key, label = f"questions.{section}", str(SECTION_NAMES[section])
    if page := selectors.next_page(cycle, section, skip_unknown=True) or selectors.next_page(
        cycle, section, skip_unknown=False
    ):
        unknown = [
            shown(each.text)
            for each in found.needed_in(section)
            if each.key in found.given and each not in left
        ]
        state = _("The next topic is “{topic}”.").format(topic=shown(page.title))
        if unknown:
            state = _("Not known yet: {questions}").format(questions=quoted(unknown, most=2))
        link = cycle.project.url("questions", section, page.key)
        if section == Section.CLASSIFICATION and not evidence and cases.may_start(cycle):
            state, link = (
                _("Start from a common case, or from a copy of a project."),
                cycle.project.url("start"),
            )
        action = _("Continue the questions") if evidence else _("Start the questions")
        yield Check(key, label, Status.MISSING, state, link, action, evidence)
    elif evidence:
        state = ngettext("{count} answer.", "{count} answers.", len(evidence)).format(count=len(evidence))
        yield Check(key, label, Status.DONE, state, cycle.project.url("answers", section), evidence=evidence)
    if left:
        yield _left_to_supplier(cycle, section, left)


def _left_to_supplier(cycle: Cycle, section: Section, left: list[Question]) -> Check:
    """Waiting is free only while no duty hangs on the reply, since an unknown rule asks for nothing."""
    found, answers = selectors.evaluation(cycle), selectors.answers(cycle)
    evidence = [
        Evidence.of(
            answers[each.key], f"answer.{each.key}", pack_words(each.text), message("evidence.ask_supplier")
        )
        for each in left
    ]
    hanging = [
        rule
        for rule in found.rules(*(kind for kind in KINDS if kind not in _CAN_WAIT), value=None)
        if {each.key for each in left}.intersection(found.truth(rule.key).questions)
    ]
    key, label = f"left_to_supplier.{section}", _("Questions for the supplier")
    link, action = cycle.project.url("supplier-request"), _("See the request letter")
    state = _("In the request letter, and unknown until the supplier replies: {questions}").format(
        questions=quoted([shown(each.text) for each in left], most=2)
    )
    if not hanging:
        return Check(key, label, Status.DONE, state, link, evidence=evidence)
    decisive = [rule for rule in hanging if _is_decisive(cycle, rule)]
    rule = (decisive or hanging)[0]
    state = _("{state} The reply decides whether this holds: {says} ({source})").format(
        state=state, says=shown(rule.says), source=shown(found.source_of(rule))
    )
    status = Status.MISSING if decisive else Status.ATTENTION
    return Check(key, label, status, state, link, action, evidence, waivable=not decisive)


def _is_decisive(cycle: Cycle, rule: Rule) -> bool:
    if then(rule).kind == "risk":
        return selectors.classification(cycle).risk == "undetermined"
    return then(rule).kind in ("stop", "role", "require")


def _stops(cycle: Cycle, phase: Phase) -> Iterator[Check]:
    found = selectors.evaluation(cycle)
    for rule in found.rules("stop"):
        if then(rule).stop == phase:
            pages = [found.book.page_of[each["question"]] for each in found.why(rule)["answers"]]
            link = (
                cycle.project.url("questions", pages[-1].section, pages[-1].key)
                if pages
                else cycle.project.url("rules")
            )
            state = cited(rule.says, found.source_of(rule))
            yield Check(
                f"stop.{rule.key}", _("Must be put right"), Status.FAIL, state, link, _("Go to that answer")
            )


def _withdrawn(cycle: Cycle, register: type[Risk] | type[Stakeholder]) -> list[Evidence]:
    """Taking a line out is a decision too, and documents print its reason."""
    return [
        Evidence.of(
            line,
            f"{register._meta.model_name}.{line.key}",
            message("evidence.withdrawn", title=selectors.stored_entry(cycle, line.title)),
            line.withdrawn,
        )
        for line in cast(list[Risk | Stakeholder], selectors.lines(cycle, register))
        if line.withdrawn
    ]


def scoping_answered(cycle: Cycle) -> Iterator[Check]:
    yield from _section(cycle, Section.CLASSIFICATION)
    yield from _stops(cycle, Phase.SCOPING)


def use_not_prohibited(cycle: Cycle) -> Iterator[Check]:
    found, (pin, pin_digest, book) = selectors.classification(cycle), selectors.pinned(cycle)
    label, link = _("AI Act class"), cycle.project.url("answers", Section.CLASSIFICATION)
    if found.basis:
        named = message(
            "evidence.risk_class_with_basis",
            risk=found.risk,
            basis=[pack_words(each) for each in found.basis],
        )
    else:
        named = message("evidence.risk_class", risk=found.risk)
    summary, packs = str(named), message("evidence.packs", count=len(book.packs), date=str(pin.as_of))
    evidence = [
        Evidence(
            "class", canonical.digest("content", [found.risk, found.basis]), message("evidence.class"), named
        ),
        Evidence(
            "rules",
            pin_digest,
            message("evidence.rules"),
            packs,
            str(pin.pk),
            pin._meta.label_lower,
            source=pin,
        ),
    ]
    if found.risk == "prohibited":
        state = _(
            "{found}. The system may not be supplied or used in this way, and no waiver can change that."
        )
        yield Check("class", label, Status.FAIL, state.format(found=summary), link, _("See why"), evidence)
    elif found.risk == "undetermined":
        yield Check(
            "class",
            label,
            Status.MISSING,
            _("Undetermined until the questions are answered."),
            link,
            "",
            evidence,
        )
    else:
        yield Check("class", label, Status.DONE, summary, link, evidence=evidence)


def stakeholders_identified(cycle: Cycle) -> Iterator[Check]:
    found = selectors.stakeholders(cycle)
    evidence = [
        Evidence.of(
            each,
            f"stakeholder.{each.key}",
            message("evidence.stakeholder", title=selectors.stored_entry(cycle, each.title)),
            message(
                "evidence.engagement",
                kind=choice(each, "kind"),
                involvement=choice(each, "involvement"),
                engagement=each.engagement,
            ),
        )
        for each in found
    ] + _withdrawn(cycle, Stakeholder)
    label, link = _("Stakeholders"), cycle.project.url("stakeholders")
    if any(each.kind == Stakeholder.Kind.AFFECTED for each in found):
        yield Check(
            "stakeholders",
            label,
            Status.DONE,
            quoted([selectors.shown_entry(cycle, each.title) for each in found], most=3),
            link,
            evidence=evidence,
        )
    else:
        state = _("Name at least one group that the system affects, and plan how you will hear from it.")
        yield Check("stakeholders", label, Status.MISSING, state, link, _("Add stakeholders"), evidence)


def readiness_answered(cycle: Cycle) -> Iterator[Check]:
    yield from _section(cycle, Section.READINESS)


def risk_questions_answered(cycle: Cycle) -> Iterator[Check]:
    yield from _section(cycle, Section.PLAN)
    yield from _stops(cycle, Phase.RISK)
    yield from _section(cycle, Section.OVERSIGHT)


def risks_recorded(cycle: Cycle) -> Iterator[Check]:
    risks, label, link = selectors.risks(cycle), _("Risk register"), cycle.project.url("risks")
    entry = partial(selectors.stored_entry, cycle)
    evidence = [
        Evidence.of(
            risk,
            f"risk.{risk.key}",
            message("evidence.risk_to", title=entry(risk.title), group=entry(risk.group))
            if risk.group
            else message("evidence.risk", title=entry(risk.title)),
            message(
                "evidence.risk_and_measure",
                rating=risk.rated("likelihood", "severity"),
                residual=risk.rated("residual_likelihood", "residual_severity"),
                owner=risk.owner,
                measure=entry(risk.measure),
            ),
        )
        for risk in risks
    ] + _withdrawn(cycle, Risk)
    if not risks:
        yield Check(
            "risks",
            label,
            Status.MISSING,
            _("Record at least one risk, with its owner."),
            link,
            _("Record the risks"),
        )
        return
    state = ngettext("{count} risk recorded.", "{count} risks recorded.", len(risks)).format(count=len(risks))
    if suggested := len(selectors.suggested_risks(cycle)):
        more = ngettext(
            "One more is suggested, and not assessed.",
            "{count} more are suggested, and not assessed.",
            suggested,
        )
        state += " " + more.format(count=suggested)
    yield Check("risks", label, Status.DONE, state, link, evidence=evidence)


def harms_assessed(cycle: Cycle) -> Iterator[Check]:
    """An impact assessment looks at each essential right, and ties each harm to a group."""
    label, project = _("Harms to fundamental rights"), cycle.project
    rules = selectors.evaluation(cycle).book.rules
    unassessed = {
        risk["suggestion"]: shown(risk["right"])
        for risk in selectors.suggested_risks(cycle)
        if (hazard := then(rules[risk["suggestion"]]).hazard) and hazard.essential
    }
    if unassessed:
        state = _("Your impact assessment must also cover {rights}.").format(
            rights=quoted(list(unassessed.values()))
        )
        link = f"{project.url('new-risk')}?suggestion={next(iter(unassessed))}"
        yield Check("harms", label, Status.MISSING, state, link, _("Assess the next harm"))
    elif loose := [risk for risk in selectors.risks(cycle) if not risk.group]:
        state = _("Say which people would be harmed by {risks}.").format(
            risks=quoted([selectors.shown_entry(cycle, risk.title) for risk in loose], most=2)
        )
        yield Check("harms", label, Status.MISSING, state, project.url("risk", loose[0].key), _("Name them"))
    else:
        state = _("Each risk names the people whom it would harm.")
        yield Check("harms", label, Status.DONE, state, project.url("risks"))


def plan_adopted(cycle: Cycle) -> Iterator[Check]:
    plan, label, link = selectors.latest_plan(cycle), _("Fairness plan"), cycle.project.url("plan")
    evidence = []
    if plan:
        summary = in_turn(
            plan.terms, plan.stress_terms, *map(pack_words, plan.content["overrides"]), plan.reason
        )
        evidence.append(Evidence.of(plan, "plan", message("evidence.plan"), summary))
    if plan and selectors.current_plan(cycle):
        yield Check("plan", label, Status.DONE, plan.summary, link, evidence=evidence)
        return
    state = _("Decide how large a gap between groups you accept, before you see any result.")
    if plan:
        state = plans.obstacle(cycle) or _(
            "The answers or rules that it rests on have changed. Adopt it again."
        )
    yield Check("plan", label, Status.MISSING, state, link, _("Review the plan"), evidence)


def development_questions_answered(cycle: Cycle) -> Iterator[Check]:
    for section in Section:
        if section.phase == Phase.DEVELOPMENT:
            yield from _section(cycle, section)
    yield from _stops(cycle, Phase.DEVELOPMENT)


def tasks_addressed(cycle: Cycle) -> Iterator[Check]:
    yield from _stops(cycle, Phase.DEPLOYMENT)
    yield from duties.checks(cycle)
    tasks, updates = selectors.measures(cycle), selectors.task_updates(cycle)
    evidence = [
        Evidence.of(
            update,
            f"task.{update.key}",
            pack_words(task["title"]),
            message("evidence.named", name=choice(update, "status"), words=update.note),
        )
        for task in tasks
        if (update := updates.get(task["key"]))
    ]
    if tasks:
        status = Status.DONE if len(evidence) == len(tasks) else Status.MISSING
        state = _measures_in_words(len(tasks), len(tasks) - len(evidence))
        if status == Status.MISSING and selectors.tasks_to_confirm(cycle):
            state += " " + _("Confirm those that were carried over from an earlier cycle.")
        yield Check(
            "tasks",
            _("Organisational measures"),
            status,
            state,
            cycle.project.url("tasks"),
            _("Update the measures"),
            evidence,
        )


def _measures_in_words(count: int, left: int) -> str:
    """A measure that is only planned has a status too, so none is said to be done."""
    if not left:
        words = ngettext(
            "You have said where the plan's one measure stands.",
            "You have said where each of the plan's {count} measures stands.",
            count,
        )
    elif left == count:
        words = ngettext(
            "The plan's one measure is still to do.", "The plan's {count} measures are still to do.", count
        )
    else:
        words = ngettext(
            "One of the plan's {count} measures is still to do.",
            "{left} of the plan's {count} measures are still to do.",
            left,
        )
    return words.format(count=count, left=left)
