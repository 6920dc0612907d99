"""Audit events are stored as an action and data, and put into words only for display."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from typing import Any

from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from fbd_engine import titles, wiring
from fbd_engine.core import canonical, language
from fbd_engine.core.language import gettext
from fbd_engine.core.messages import is_message, message, say
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import capital, in_passing
from fbd_engine.models import AuditEvent, User
from fbd_engine.progress import PHASE_NAMES

WORDING = {
    "account.created": _("created the account {username}"),
    "account.changed": _("changed the account {username}"),
    "account.password_changed": _("changed the password of {username}"),
    "account.email_changed": _("changed the email address of {username}"),
    "account.invited": _("invited the holder of {username}"),
    "account.sign_on_connected": _("connected {username} to single sign-on"),
    "token.created": _("created the API token “{name}”"),
    "token.revoked": _("revoked the API token “{name}”"),
    "project.created": _("created the project “{name}”"),
    "project.promoted": _("turned the quick audit into a project"),
    "project.renamed": _("changed the name or description of the project, now “{name}”"),
    "project.single_person_on": _("turned single-person mode on"),
    "project.single_person_off": _("turned single-person mode off"),
    "project.archived": _("archived the project"),
    "project.restored": _("took the project out of the archive"),
    "project.deleted": _("deleted the project “{name}” and its {length} events"),
    "key.rotated": _("replaced the signing key"),
    "details.erased": _("erased a person's details from {count} of the earlier events"),
    "member.set": _("gave {member} the role of {role}"),
    "member.handed_over": _("handed the role of {role} to {member}, as its holder could no longer sign in"),
    "member.removed": _("removed {member} from the project"),
    "cycle.opened": _("opened cycle {number}"),
    "cycle.closed": _("closed cycle {number}"),
    "project.retired": _("retired the system"),
    "gate.submitted": _("submitted {phase} for review"),
    "gate.approved": _("approved {phase}"),
    "gate.self_approved": _("approved {phase} in single-person mode"),
    "gate.returned": _("asked for changes to {phase}"),
    "gate.commented": _("commented on {phase}"),
    "waiver.granted": _("waived “{check}” in {phase} until {expires}"),
    "release.recorded": _("recorded release {number}, “{name}”"),
    "reevaluation.opened": _("opened a re-evaluation"),
    "reevaluation.decided": _("proposed the decision “{outcome}”"),
    "rows.downloaded": _("downloaded the raw data “{name}”"),
    "rows.viewed": _("looked at the rows of “{name}”"),
    "file.exported": _("exported “{name}”"),
    "file.purged": _("purged “{name}”"),
    "job.started": _("started “{title}”"),
    "job.cancelled": _("cancelled “{title}”"),
    "job.restarted": _("restarted “{title}”, because its worker had stopped"),
    "job.failed": _("could not finish “{title}”"),
}


@cache
def wording() -> dict[str, str]:
    return {action: words for path in wiring.WORDING for action, words in import_string(path).items()}


@dataclass(frozen=True)
class Difference:
    """A value that an event changed. It is empty on the side where there was none."""

    label: str
    before: str
    after: str


@dataclass(frozen=True)
class Entry:
    seq: int
    hash: str
    time: datetime | None
    action: str
    actor: str
    sentence: str
    reason: str
    changes: list[Difference] = field(default_factory=list)
    actor_id: str | None = None


def in_words(events: Iterable[AuditEvent]) -> list[Entry]:
    people = User.objects.values_list("pk", "name", "username")
    names = {str(pk): name or username for pk, name, username in people}
    rows = list(events)
    retitled = titles.translations(map(_subject, rows))
    return [_entry(row, names, retitled) for row in rows]


def _subject(row: AuditEvent) -> object:
    try:
        return canonical.loads(row.text)["subject"]
    except (KeyError, TypeError, ValueError):
        return None


#: By how an action begins, the values that can be the words of a rule pack or of a prompt.
_FROM_PACKS = {
    "answer.": ("question", "answer", "before"),
    "answer.from_case": ("title",),
    "case.confirmed": ("title",),
    "task.": ("title", "status"),
    **dict.fromkeys(("risk.", "stakeholder.", "feedback.", "mitigation.", "judgement."), ("title",)),
    **dict.fromkeys(("statement.", "evidence.", "organisation."), ("label",)),
}


def _shown(words: str) -> str:
    return say(message("evidence.pack", words=words))


def _from_packs(action: str, data: dict[str, Any]) -> dict[str, str]:
    names = (name for start, names in _FROM_PACKS.items() if action.startswith(start) for name in names)
    return {name: _shown(data[name]) for name in names if isinstance(data.get(name), str)}


def _own_words(action: str, data: dict[str, Any], retitled: dict[str, str]) -> dict[str, str]:
    """The product's own words are stored in English. Whatever people typed is left as it is."""
    if language.current() == language.ENGLISH:
        return {}
    given = {key: value for key, value in data.items() if isinstance(value, str)}
    words: dict[str, str] = {
        key: gettext(given[key]) for key in ("verdict", "step", "outcome", "check") if key in given
    }
    words |= {key: _keyword(given[key]) for key in ("kind", "role", "state") if key in given}
    if action.startswith("job.") and "title" in given:
        words["title"] = titles.reworded(given["title"])
    words |= {key: retitled[given[key]] for key in ("title", "label", "reason") if given.get(key) in retitled}
    return words


def _keyword(stored: str) -> str:
    """A role, a kind or a state is stored as its label, in lower case."""
    return in_passing(gettext(capital(stored))) if language.current() != language.ENGLISH else stored


def _entry(row: AuditEvent, names: dict[str, str], retitled: dict[str, str]) -> Entry:
    try:
        event, data = canonical.loads(row.text), canonical.loads(row.payload.text)["data"]
        data = {name: say(value) if is_message(value) else value for name, value in data.items()}
        data |= _from_packs(event["action"], data)
        if "phase" in data:
            data["phase"] = PHASE_NAMES[Phase(data["phase"])]
        if "member" in data:
            data["member"] = names[data["member"]]
        actor = names[event["actor"]] if event["actor"] else "Fair-by-Design"
        worded = data | _own_words(event["action"], data, retitled)
        sentence = wording()[event["action"]].format(**worded)
        time, changes = datetime.fromisoformat(event["time"]), _changes(event["action"], data)
    except (AttributeError, KeyError, TypeError, ValueError):
        # A tampered row must not take down the page that reports the tampering.
        return Entry(row.seq, row.hash, None, "", "", str(_("This event cannot be read.")), "")
    return Entry(
        row.seq,
        row.hash,
        time,
        event["action"],
        actor,
        sentence,
        worded.get("reason", ""),
        changes,
        event["actor"],
    )


def _changes(action: str, data: dict[str, Any]) -> list[Difference]:
    before = data.get("before")
    if before is None:
        return []
    if action.startswith("member."):
        return differences(
            {gettext("Role"): _keyword(before)}, {gettext("Role"): _keyword(data.get("role", ""))}
        )
    if "answer" in data:
        return differences({str(_("Answer")): before}, {str(_("Answer")): data["answer"]})
    after = data.get("after", "")
    if not isinstance(before, dict):
        return differences({"": before}, {"": after})
    found = differences(before, after or {})
    if action.startswith("account."):
        # Each says whether the account has a power.
        found = [replace(each, before=gettext(each.before), after=gettext(each.after)) for each in found]
    elif action.startswith("plan."):
        found = [replace(each, before=_shown(each.before), after=_shown(each.after)) for each in found]
    return [replace(each, label=_shown(each.label)) for each in found]


def differences(before: Mapping[str, object], after: Mapping[str, object]) -> list[Difference]:
    return [
        Difference(label, str(before.get(label, "")), str(after.get(label, "")))
        for label in {**after, **before}
        if before.get(label, "") != after.get(label, "")
    ]
