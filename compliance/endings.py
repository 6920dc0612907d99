"""Whether a project is finished by the short path. Like every status, it is computed."""

from django.utils.translation import gettext as _

from compliance import selectors
from compliance.documents import drafts, standing
from compliance.models import Continuation, Document, Signature
from compliance.templatetags.documents import handouts
from fairbridge import short_path
from fairbridge.core.wording import shown
from fairbridge.selectors import classification, pinned
from fbd_engine import gates, progress
from fbd_engine.core import formats
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.endings import Ending
from fbd_engine.models import Cycle
from fbd_engine.models.projects import per_cycle


def kinds(cycle: Cycle) -> list[str]:
    """The documents that the signature issues."""
    has_notices = drafts.NOTICES in drafts.due(cycle) and not short_path.is_prohibited(cycle)
    return [drafts.RECORD, drafts.NOTICES] if has_notices else [drafts.RECORD]


def signed(cycle: Cycle) -> Signature | None:
    """The signature under the present answers, once everything that it covers is issued."""
    if short_path.obstacle(cycle) or not selectors.versions(cycle, drafts.RECORD):
        return None
    record, *others = (standing.current(cycle, kind) for kind in kinds(cycle))
    signature = selectors.signature(cycle, drafts.draft(cycle, drafts.RECORD).digest)
    is_issued = record and signature and record.seq > signature.seq and all(others)
    return signature if is_issued else None


def has_gone_on(cycle: Cycle) -> bool:
    """By saying so, or by submitting a phase under the present packs, since the last record was issued."""
    since = max((record.seq for record in _records(cycle)), default=0)
    submitted = [each.seq for each in progress.submissions(cycle) if each.phase in BEFORE_RELEASE]
    if submitted and submitted[-1] > max(since, pinned(cycle)[0].seq):
        return True
    return Continuation.objects.filter(cycle=cycle, seq__gt=since).exists()


def may_go_past(cycle: Cycle, phase: Phase) -> bool:
    """Once the phase is complete. While the short path is on offer, the team must first choose to go on."""
    if not gates.gate(cycle, phase).is_complete:
        return False
    return bool(short_path.obstacle(cycle) or has_gone_on(cycle) or progress.in_service(cycle))


def _records(cycle: Cycle) -> list[Document]:
    return [each for each in selectors.versions(cycle, drafts.RECORD) if each.cycle_id == cycle.pk]


@per_cycle
def ending(cycle: Cycle) -> Ending | None:
    link = cycle.project.url("short-path")
    if not cycle.is_open:
        if not (short_path.is_prohibited(cycle) and signed(cycle)):
            return None
        told = _("The use is prohibited. It was stopped, and the project is closed.")
        return Ending("stopped", told, documents=_documents(cycle))
    if short_path.is_prohibited(cycle):
        told = _("The use is prohibited. If an answer is wrong, change it. If not, stop and sign the record.")
        return Ending("must_stop", told, link, _("Stop and close the project"))
    if progress.has_reached(cycle, Phase.DEPLOYMENT) or has_gone_on(cycle):
        return None
    obstacle, was_finished = standing.obstacle_to_finishing(cycle), bool(_records(cycle))
    reopened = _("The signed classification record no longer stands, because what it rests on has changed.")
    if obstacle:
        return Ending("reopened", f"{reopened} {obstacle}") if was_finished else None
    advice = [shown(why["says"]) for why in short_path.advice(cycle)]
    if signature := signed(cycle):
        return _finished(cycle, signature, advice)
    if was_finished:
        return Ending("reopened", reopened, link, _("Sign the record again"), advice=advice)
    told = _("Its class is “{label}”, so it needs no further phase. Sign its record to finish.")
    told = told.format(label=classification(cycle).label)
    return Ending("can_finish", told, link, _("Finish the project"), advice=advice)


def _finished(cycle: Cycle, signature: Signature, advice: list[str]) -> Ending:
    assert signature.review_on is not None
    is_due = signature.review_on <= cycle.today
    if is_due:
        told = _("Its class is “{label}”, as signed on {day}. It was to be looked at again by {review}.")
    else:
        told = _(
            "Its class is “{label}”, as signed on {day}. Look at it again by {review}, or if it changes."
        )
    return Ending(
        "review_due" if is_due else "finished",
        told.format(
            label=classification(cycle).label,
            day=formats.day(signature.created),
            review=formats.day(signature.review_on),
        ),
        cycle.project.url("short-path"),
        _("Look at it again"),
        signature.review_on,
        advice,
        _documents(cycle),
    )


def _documents(cycle: Cycle) -> list[tuple[str, str]]:
    issued = list(filter(None, (standing.current(cycle, kind) for kind in kinds(cycle))))
    whole = [(each.title, cycle.project.url("document", each.pk)) for each in issued]
    return [*whole, *(notice for each in issued for notice in handouts(each))]
