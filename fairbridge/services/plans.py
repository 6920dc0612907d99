from collections.abc import Mapping
from datetime import date
from typing import Any

from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from fairbridge import selectors, versions
from fairbridge.core import planning
from fairbridge.core.classification import then
from fairbridge.core.duties import TrackedDuty
from fairbridge.core.schema import Section
from fairbridge.core.wording import shown
from fairbridge.duties import is_contradicted, objection
from fairbridge.models import Plan, SignOff, TaskUpdate
from fbd_engine import progress, wiring
from fbd_engine.access import Right
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, listed, quoted
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger, reviews


def obstacle(cycle: Cycle) -> str | None:
    """Why no plan can be adopted now, if there is a reason."""
    found = selectors.evaluation(cycle)
    if selectors.classification(cycle).risk == "prohibited":
        return _("The use is prohibited, so there is nothing to plan.")
    if missing := found.needed_in(Section.CLASSIFICATION) + found.needed_in(Section.PLAN):
        return _("First answer {questions}").format(
            questions=quoted([shown(each.text) for each in missing], most=2)
        )
    stops = [shown(rule.says) for rule in found.rules("stop") if then(rule).stop == Phase.RISK]
    if not stops and not found.rules("primary"):
        return _(
            "The rule packs name no primary metric for these answers. Ask your administrator to check them."
        )
    return " ".join(stops) or None


def adopt_plan(
    project: Project,
    *,
    actor: User,
    primary: str | None = None,
    limits: Mapping[str, float | None] | None = None,
    stress: Mapping[str, float | None] | None = None,
    reason: str = "",
    is_earlier_reason: bool = False,
) -> Plan:
    """``is_earlier_reason`` says that the reason was offered from the last version, and not typed."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, Phase.RISK)
        if problem := obstacle(cycle):
            raise Blocked(problem)
        content = planning.adopt(
            selectors.evaluation(cycle), primary=primary, limits=limits or {}, stress=stress
        )
        reason = clean_text(reason, "reason", required=False)
        current, last = selectors.current_plan(cycle), Plan.objects.filter(cycle__project=project).last()
        if current and current.content == content and reason in ("", current.reason):
            return current
        plan = Plan(
            version=last.version + 1 if last else 1,
            content=content,
            basis=selectors.plan_basis(cycle),
            reason=reason,
        )
        # A new cycle's first plan also follows results: those of the cycle before.
        changed = last is not None and any(
            getattr(last, name) != getattr(plan, name)
            for name in ("limits", "tested_grounds", "stress", "accuracy", "unjustified_limit")
        )
        plan.after_results = import_string(wiring.HAS_RESULTS)(cycle) or (cycle.number > 1 and changed)
        if not reason and (content["overrides"] or plan.after_results):
            causes = [shown(each) for each in content["overrides"]]
            if plan.after_results:
                causes.append(_("Results already exist."))
            causes.append(_("Give your reason, which documents will show."))
            raise InputError(" ".join(causes), field="reason")
        if is_earlier_reason and changed and plan.after_results:
            refusal = _(
                "Results already exist, and this reason is older than the change. Add why you make it."
            )
            raise InputError(refusal, field="reason")
        with language.english():
            terms = {"before": versions.terms(last.content), "after": versions.terms(content)} if last else {}
        action = "plan.adopted_after_results" if plan.after_results else "plan.adopted"
        ledger.log(cycle, actor, action, plan, subject=None, version=plan.version, reason=reason, **terms)
    return plan


def update_tasks(project: Project, *, actor: User, updates: Mapping[str, Mapping[str, Any]]) -> None:
    """``updates`` maps a key to its ``status`` and ``note`` and, for a duty, ``owner`` and ``day``."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, Phase.DEVELOPMENT)
        duties, existing = (
            {duty["key"]: duty for duty in selectors.duties(cycle)},
            selectors.task_updates(cycle),
        )
        titles = {task["key"]: task["title"] for task in selectors.measures(cycle)}
        titles |= {key: duty["title"] for key, duty in duties.items()}
        plan = selectors.latest_plan(cycle)
        planned = plan.content["tasks"] if plan else []
        for key, given in updates.items():
            if key not in titles:
                raise InputError(_("The plan has no measure “{key}”.").format(key=key))
            update = _task_update(key, given)
            if key in existing and existing[key].own_fields() == update.own_fields():
                continue
            # A program may give a task its status and note alone. The gate then asks for the rest.
            is_bare = given.keys() == {"status", "note"} and any(task["key"] == key for task in planned)
            if key in duties and not is_bare:
                _check_duty(duties[key], update, cycle.today)
            with language.english():
                words = str(update.get_status_display())
            ledger.log(
                cycle, actor, "task.updated", update, title=titles[key], status=words, reason=update.note
            )


def _task_update(key: str, given: Mapping[str, Any]) -> TaskUpdate:
    if given.get("status") not in TaskUpdate.Status.values:
        choices = listed(TaskUpdate.Status.values, joiner="or")
        raise InputError(_("The status must be {choices}.").format(choices=choices), field=f"{key}_status")
    return TaskUpdate(
        key=key,
        status=given["status"],
        note=clean_text(given.get("note"), "note"),
        owner=clean_text(given.get("owner") or "", "owner", limit=150, required=False) or None,
        day=given.get("day"),
    )


def _check_duty(duty: TrackedDuty, update: TaskUpdate, today: date) -> None:
    if is_contradicted(duty, update):
        raise InputError(objection(duty), field=f"{duty['key']}_status")
    if update.status == TaskUpdate.Status.NOT_APPLICABLE:
        if duty["not_needed_if"]:
            return
        field, problem = (
            "status",
            _("“{title}” follows from your answers. If it does not apply, change them."),
        )
    elif not update.owner:
        field, problem = "owner", _("Say who owns “{title}”.")
    elif update.day is None:
        field, problem = "day", _("Give the date for “{title}”.")
    elif update.day.year < 1900:
        field, problem = "day", _("The year for “{title}” is before 1900. Check how it is typed.")
    elif update.status == TaskUpdate.Status.DONE and update.day > today:
        field, problem = "day", _("“{title}” cannot be in place since a future day. Mark it as planned.")
    elif update.status == TaskUpdate.Status.PLANNED and update.day < today:
        field, problem = "day", _("“{title}” is planned for a day that has passed. Give a new one.")
    else:
        return
    raise InputError(problem.format(title=shown(duty["title"])), field=f"{duty['key']}_{field}")


def sign_off(project: Project, *, actor: User, method: str, adviser: str, opinion: str) -> SignOff:
    with ledger.writing(project, actor=actor, right=Right.REVIEW) as cycle:
        progress.require_reached(cycle, Phase.DEVELOPMENT)
        plan = selectors.current_plan(cycle)
        if plan is None or method not in plan.mitigations or plan.mitigations[method]["stance"] != "sign_off":
            raise InputError(
                _("The current plan asks for no sign-off of “{key}”.").format(key=method), field="method"
            )
        record = SignOff(
            plan=plan,
            method=method,
            independent=reviews.is_independent(actor, cycle, {plan.author_id} if plan.author_id else set()),
            adviser=clean_text(adviser, "adviser", limit=150),
            opinion=clean_text(opinion, "opinion"),
        )
        title = plan.mitigations[method]["label"]
        ledger.log(
            cycle,
            actor,
            "mitigation.signed_off",
            record,
            title=title,
            adviser=record.adviser,
            reason=record.opinion,
        )
    return record
