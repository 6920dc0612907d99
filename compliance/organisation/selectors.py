from dataclasses import dataclass
from datetime import datetime

from compliance.models import KeptDetail, Organisation, Signature, Statement
from compliance.prompts import PROMPTS
from fairbridge.core import loading
from fairbridge.core.answers import shown_answer
from fairbridge.core.schema import Question
from fairbridge.core.wording import shown
from fairbridge.models import Answer
from fbd_engine.core.phases import Phase
from fbd_engine.models import Cycle, User

#: The statements about the quality system. They describe the organisation, and not any one system.
QUALITY = (
    "quality_system",
    "quality_compliance",
    "quality_development",
    "quality_data",
    "quality_records",
    "quality_accountability",
    "standard_en_18286",
)
#: The statements that hold its name and address. Each is named for a role.
PARTIES = ("provider", "deployer")


def current() -> Organisation:
    """An unsaved, empty one until the details are first given."""
    return Organisation.objects.select_related("signatory").first() or Organisation(pk=1)


def may_edit(user: User) -> bool:
    return user.is_active and (user.is_superuser or user.is_officer)


def readiness_questions() -> dict[str, Question]:
    return {key: question for key, question in loading.load().questions.items() if key.startswith("ready_")}


def answers() -> dict[str, str]:
    """In `wiring.ORGANISATION_ANSWERS`."""
    return {key: value for key, value in current().details.items() if key.startswith("ready_")}


def offered(organisation: Organisation) -> dict[str, str]:
    """What projects may use, by the key of the statement or question."""
    details = organisation.details
    shared = {key: value for key, value in details.items() if key in QUALITY or key.startswith("ready_")}
    return (dict.fromkeys(PARTIES, organisation.letterhead) if organisation.letterhead else {}) | shared


def for_signing(cycle: Cycle, user: User) -> dict[str, str]:
    """What a signature's form starts with. Only the signatory is offered the signatory's function."""
    if last := Signature.objects.filter(cycle=cycle, author=user).last():
        return {name: getattr(last, name) for name in ("function", "on_behalf_of", "place")}
    organisation = current()
    details = organisation.details
    return {
        "function": details.get("function", "") if organisation.signatory == user else "",
        "on_behalf_of": details.get("name", ""),
        "place": details.get("place", ""),
    }


@dataclass(frozen=True)
class Difference:
    """A detail that the organisation changed after the project had saved its own."""

    key: str
    label: str
    #: In words.
    ours: str
    theirs: str
    #: Taking it over makes approvals lapse from this phase on.
    phase: Phase
    #: The project's last word on it.
    record: Statement | Answer | KeptDetail


def _said(record: Statement | Answer) -> object:
    return record.text if isinstance(record, Statement) else record.value


def differences(cycle: Cycle, organisation: Organisation) -> list[Difference]:
    shared = offered(organisation)
    if not shared or not cycle.is_open or cycle.project.example:
        return []
    about = {"cycle__project": cycle.project_id, "key__in": shared}
    revisions: list[Statement | Answer] = [
        *Statement.objects.filter(**about),
        *Answer.objects.filter(**about),
    ]
    # A new cycle copies each record, so a text dates from its first saving.
    saved: dict[str, Statement | Answer] = {}
    for record in revisions:
        if record.key not in saved or _said(saved[record.key]) != _said(record):
            saved[record.key] = record
    kept = {record.key: record for record in KeptDetail.objects.filter(**about)}
    found = []
    for key, record in saved.items():
        last = kept[key] if key in kept and kept[key].seq > record.seq else record
        is_newer = datetime.fromisoformat(organisation.changed[key]) > last.created
        if not is_newer or _said(record) in ("", None, shared[key]):
            continue
        if isinstance(record, Statement):
            label, phase, ours, theirs = str(PROMPTS[key].label), Phase.DEPLOYMENT, record.text, shared[key]
        else:
            book = loading.load()
            label, phase = shown(book.questions[key].text), Phase.SCOPING
            ours, theirs = shown_answer(book, key, record.value), shown_answer(book, key, shared[key])
        found.append(Difference(key, label, ours, theirs, phase, last))
    return found
