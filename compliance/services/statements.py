"""What the team adds to the documents: words, and the files that back them."""

from collections.abc import Mapping
from io import BytesIO
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _

from compliance import backing, guidance, prompts, selectors
from compliance.core import attachments
from compliance.documents import drafts
from compliance.models import Attachment, InputSpecification, Statement
from compliance.organisation import selectors as organisation
from compliance.prompts import Prompt
from fbd_engine import access, files, progress
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Project, User
from fbd_engine.selectors import records as records_of
from fbd_engine.services import ledger


def _prompt(cycle: Cycle, key: str, incident: int | None) -> Prompt:
    if incident is None:
        progress.require_reached(cycle, Phase.SCOPING if key in prompts.EARLY else Phase.DEPLOYMENT)
    else:
        progress.require_open(cycle)
        drafts.grounds(cycle, drafts.INCIDENT_REPORT, incident)
    known = prompts.SYSTEM if incident is None else prompts.INCIDENT
    if key not in known:
        message = _("There is no statement “{key}”. They are {choices}.")
        raise InputError(message.format(key=key, choices=quoted(list(known), most=60)), field="item")
    return known[key]


def save_statements(
    project: Project, *, actor: User, statements: Mapping[str, Mapping[str, Any]], incident: int | None = None
) -> None:
    """``statements`` maps a key to its ``text`` and, where an item may not apply, ``applies``."""
    with ledger.writing(project, actor=actor) as cycle:
        write(cycle, actor, statements, incident)


def write(
    cycle: Cycle, actor: User, statements: Mapping[str, Mapping[str, Any]], incident: int | None
) -> None:
    """The caller holds the lock, and has authorised the actor."""
    asked = {key: _prompt(cycle, key, incident) for key in statements}
    existing, details = selectors.statements(cycle, incident), organisation.current()
    for key, given in statements.items():
        label = str(asked[key].label)
        text = clean_text(given.get("text"), key, required=False)
        new = Statement(key=key, subject=incident, text=text, applies=given.get("applies", True))
        if not new.applies and not asked[key].conditional:
            raise InputError(_("“{label}” always applies.").format(label=label), field=key)
        if not new.applies and not new.text:
            raise InputError(_("Say why “{label}” does not apply.").format(label=label), field=key)
        old = existing.get(key, Statement())
        if (old.text, old.applies) == (new.text, new.applies):
            continue
        guidance.refuse_example(text, key)
        with language.english():
            label = str(asked[key].label)
        if text == organisation.offered(details).get(key):
            ledger.log(cycle, actor, "statement.reused", new, label=label, version=details.version)
        else:
            ledger.log(cycle, actor, "statement.saved", new, label=label)


def _backed(cycle: Cycle, item: str, incident: int | None) -> str:
    """The name of what a file is to back."""
    recorded = backing.items(cycle, incident)
    if item.startswith((backing.DUTY, backing.PAPER)):
        progress.require_open(cycle)
        refusal = _("“{label}” is neither a recorded duty nor a paper that is in hand. Record it first.")
        label = item
    else:
        refusal = _("Write the statement “{label}” first. A file backs a statement that applies.")
        label = str(_prompt(cycle, item, incident).label)
    if item not in recorded:
        raise InputError(refusal.format(label=label), field="item")
    return recorded[item]


def attach(
    project: Project, *, actor: User, item: str, file: File, description: str, incident: int | None = None
) -> Attachment:
    """Back ``item``, which is one of `backing.items`, with a file that documents embed."""
    access.require(actor, project, access.Right.EDIT)
    name = " ".join(clean_text(file.name, "file", limit=255).split())
    data = file.read(attachments.MOST_BYTES + 1)
    attachments.check(name, data)
    attachment = Attachment(
        cycle=project.current_cycle(),
        key=item,
        subject=incident,
        name=name,
        description=clean_text(description, "description", limit=500),
    )
    with files.storing(attachment, BytesIO(data)), ledger.writing(project, actor=actor) as cycle:
        label = _backed(cycle, item, incident)
        if any(
            (other.key, other.sha256) == (item, attachment.sha256)
            for other in selectors.attachments(cycle, incident)
        ):
            raise InputError(
                _("This file is already attached to “{label}”.").format(label=label), field="file"
            )
        if any(
            other.name == name and other.sha256 != attachment.sha256
            for other in selectors.attachments(cycle, incident)
        ):
            message = _("Another file named “{name}” is attached. Rename this one, or withdraw the other.")
            raise InputError(message.format(name=name), field="file")
        with language.english():
            label = _backed(cycle, item, incident)
        ledger.log(cycle, actor, "evidence.attached", attachment, name=name, label=label)
    return attachment


def withdraw(project: Project, attachment: Attachment, *, actor: User, reason: str) -> None:
    """Later versions leave the file out. The trail and the issued documents keep it."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        if attachment not in selectors.attachments(cycle, attachment.subject):
            raise Blocked(_("This file is no longer attached."))
        withdrawal = attachment.copy()
        withdrawal.author, withdrawal.withdrawn = actor, clean_text(reason, "reason")
        ledger.log(
            cycle, actor, "evidence.withdrawn", withdrawal, name=attachment.name, reason=withdrawal.withdrawn
        )


def carry_over(cycle: Cycle, previous: Cycle | None) -> None:
    """The version is left behind, since a new cycle must say how it differs."""
    if previous is None:
        return
    records: list[Statement | Attachment] = [
        *selectors.statements(previous, None).values(),
        *selectors.attachments(previous, None),
    ]
    inputs = {each.name: each for each in records_of(previous, InputSpecification)}
    kept = [*(record for record in records if record.key != "version"), *inputs.values()]
    if copies := [record.copy() for record in kept]:
        ledger.log(
            cycle,
            None,
            "statements.carried",
            *copies,
            subject=cycle.pk,
            count=len(copies),
            number=previous.number,
        )
