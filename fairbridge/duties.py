"""Where each duty stands, and what that means for the Deployment gate."""

from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from fairbridge import selectors
from fairbridge.core.duties import TrackedDuty
from fairbridge.core.wording import pack_words, shown
from fairbridge.models import TaskUpdate
from fbd_engine.checks import Check, Status
from fbd_engine.core.messages import message
from fbd_engine.core.text import quoted
from fbd_engine.manifests import Evidence, choice
from fbd_engine.models import Cycle


def standing(cycle: Cycle) -> list[tuple[TrackedDuty, TaskUpdate | None]]:
    """An update that was given under other rules counts only if it has all that these ask for."""
    updates = selectors.task_updates(cycle)
    pairs = [(duty, updates.get(duty["key"])) for duty in selectors.duties(cycle)]
    return [(duty, update if update and _is_complete(duty, update) else None) for duty, update in pairs]


def _is_complete(duty: TrackedDuty, update: TaskUpdate) -> bool:
    if update.status == TaskUpdate.Status.NOT_APPLICABLE:
        return bool(duty["not_needed_if"])
    return bool(update.owner and update.day) and not is_contradicted(duty, update)


def is_contradicted(duty: TrackedDuty, update: TaskUpdate | None) -> bool:
    return bool(duty["contradiction"] and update and update.status == TaskUpdate.Status.DONE)


def objection(duty: TrackedDuty) -> str:
    return _(
        "“{title}” cannot count as in place. {contradiction} Change that answer once it is put right, "
        "or mark the duty as planned."
    ).format(title=shown(duty["title"]), contradiction=shown(duty["contradiction"] or ""))


def objections(cycle: Cycle) -> list[str]:
    """To the duties that were recorded as in place, and that the answers contradict."""
    updates = selectors.task_updates(cycle)
    return [
        objection(duty) for duty in selectors.duties(cycle) if is_contradicted(duty, updates.get(duty["key"]))
    ]


def planned(cycle: Cycle) -> list[tuple[TrackedDuty, TaskUpdate]]:
    return [
        (duty, update)
        for duty, update in standing(cycle)
        if update and update.status == TaskUpdate.Status.PLANNED
    ]


def checks(cycle: Cycle) -> Iterator[Check]:
    """A duty that is only planned holds the gate, unless a reviewer waives it for a time."""
    pairs, link, action = standing(cycle), cycle.project.url("tasks"), _("Record the duties")
    if not pairs:
        return
    evidence = [_evidence(duty, update) for duty, update in pairs if update]
    if state := " ".join(objections(cycle)):
        yield Check("duties", _("Duties"), Status.MISSING, state, link, action, evidence)
    elif missing := [shown(duty["title"]) for duty, update in pairs if update is None]:
        state = _("Still without an owner, a date and evidence: {titles}.").format(
            titles=quoted(missing, most=3)
        )
        yield Check("duties", _("Duties"), Status.MISSING, state, link, action, evidence)
    elif waiting := planned(cycle):
        state = _("Planned, and not in place: {titles}.").format(
            titles=quoted([shown(duty["title"]) for duty, _update in waiting], most=len(waiting))
        )
        yield Check("duties", _("Duties"), Status.ATTENTION, state, link, action, evidence, waivable=True)
    else:
        done = sum(update.status == TaskUpdate.Status.DONE for _duty, update in pairs if update)
        state = _in_words(done, len(pairs) - done)
        yield Check("duties", _("Duties"), Status.DONE, state, link, evidence=evidence)


def _in_words(done: int, others: int) -> str:
    said = []
    if done:
        words = ngettext(
            "One duty is recorded as in place.", "{count} duties are recorded as in place.", done
        )
        said.append(words.format(count=done))
    if others:
        words = ngettext("One is recorded as not applying.", "{count} are recorded as not applying.", others)
        said.append(words.format(count=others))
    return " ".join(said)


def _evidence(duty: TrackedDuty, update: TaskUpdate) -> Evidence:
    if update.status == TaskUpdate.Status.NOT_APPLICABLE:
        summary = message("evidence.named", name=choice(update, "status"), words=update.note)
    else:
        key = "evidence.duty_done" if update.status == TaskUpdate.Status.DONE else "evidence.duty_planned"
        summary = message(key, day=str(update.day), owner=update.owner, words=update.note)
    return Evidence.of(update, f"task.{update.key}", pack_words(duty["title"]), summary)
