"""Ending a project after its class, or choosing to go on."""

from collections.abc import Mapping
from datetime import date, timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from compliance import endings
from compliance.documents import drafts, standing
from compliance.models import Continuation, Signature
from compliance.prompts import LITERACY, PROMPTS
from compliance.services import documents
from compliance.services import statements as statement_services
from experimenter.monitoring.models import Notice
from experimenter.monitoring.services import notices
from fairbridge import short_path
from fbd_engine import progress
from fbd_engine.access import Right
from fbd_engine.core import printing
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import message
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Job, Project, User
from fbd_engine.services import ledger

#: Two years, as for a release.
LONGEST_UNREVIEWED = timedelta(days=731)


def asked(cycle: Cycle) -> dict[str, bool]:
    """The statements that the signer is asked for, each with whether the record needs it."""
    needed = drafts.asked(cycle, endings.kinds(cycle))
    optional = [] if short_path.is_prohibited(cycle) else LITERACY
    return dict.fromkeys(optional, False) | dict.fromkeys(needed, True)


def finish(
    project: Project,
    *,
    actor: User,
    digest: str,
    function: str,
    place: str,
    on_behalf_of: str,
    statements: Mapping[str, str],
    review_on: date | None = None,
) -> Job:
    """Sign the classification record, and start to issue it. That closes a project whose use is prohibited.

    ``digest`` names the answers and rules that the signer saw.
    """
    printing.require_renderer()
    with ledger.writing(project, actor=actor, right=Right.MANAGE) as cycle:
        progress.require_open(cycle)
        if obstacle := standing.obstacle_to_finishing(cycle):
            raise Blocked(_("The project cannot be finished here. {reason}").format(reason=obstacle))
        if digest != short_path.basis(cycle):
            raise Blocked(_("The answers have changed since you opened this. Read the class again."))
        signature = Signature(
            name=str(actor),
            function=clean_text(function, "function", limit=150),
            place=clean_text(place, "place", limit=150),
            on_behalf_of=clean_text(on_behalf_of, "on_behalf_of", limit=300),
            review_on=None if short_path.is_prohibited(cycle) else _checked(review_on, cycle.today),
        )
        _write(cycle, actor, statements)
        signature.content_digest = drafts.draft(cycle, drafts.RECORD).digest
        ledger.log(cycle, actor, "classification.signed", signature)
        kinds = [
            kind
            for kind in endings.kinds(cycle)
            if kind == drafts.RECORD or not standing.current(cycle, kind)
        ]
        return documents.start_issuing(cycle, actor, kinds, None, link=project.url())


def _checked(review_on: date | None, today: date) -> date:
    if review_on is None or not today < review_on <= today + LONGEST_UNREVIEWED:
        problem = _("Choose a day after today, and no later than {last}.")
        raise InputError(problem.format(last=today + LONGEST_UNREVIEWED), field="review_on")
    return review_on


def _write(cycle: Cycle, actor: User, statements: Mapping[str, str]) -> None:
    wanted = asked(cycle)
    if unknown := [key for key in statements if key not in wanted]:
        problem = _("This record has no statement “{key}”. They are {choices}.")
        raise InputError(
            problem.format(key=unknown[0], choices=quoted(list(wanted), most=30)), field="statements"
        )
    statement_services.write(cycle, actor, {key: {"text": text} for key, text in statements.items()}, None)
    written = drafts.grounds(cycle, drafts.RECORD, None).sources.statements
    for key, is_needed in asked(cycle).items():
        if is_needed and key not in written:
            raise InputError(_("The record needs “{label}”.").format(label=PROMPTS[key].label), field=key)


def go_on(project: Project, *, actor: User) -> None:
    """Take a project through all the phases, although it need not be."""
    with ledger.writing(project, actor=actor) as cycle:
        ending = endings.ending(cycle)
        if ending is None or not ending.replaces_gates:
            raise Blocked(_("This project is not on the short path."))
        ledger.log(cycle, actor, "classification.continued", Continuation())


def remind() -> None:
    """In `wiring.PERIODIC`. Tells the team once, when the day to look again has come."""
    event = "classification.due"
    told = Notice.objects.filter(subject=OuterRef("pk"), event=event)
    later = Signature.objects.filter(cycle=OuterRef("cycle"), seq__gt=OuterRef("seq"))
    gone_on = Continuation.objects.filter(cycle=OuterRef("cycle"), seq__gt=OuterRef("seq"))
    due = Signature.objects.filter(
        ~Exists(told),
        ~Exists(later),
        ~Exists(gone_on),
        review_on__lte=timezone.localdate(),
        cycle__is_open=True,
    )
    for signature in due.select_related("cycle__project"):
        if not endings.has_gone_on(signature.cycle):
            project, title = signature.cycle.project, message("evidence.classification_due")
            notices.tell(
                project, event, signature, notices.members(project, *notices.TEAM), title, project.url()
            )
