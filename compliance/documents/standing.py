"""Whether an issued document still stands, and whether a draft may be issued. Neither is ever stored."""

from uuid import UUID

from django.utils.translation import gettext as _

from compliance import selectors
from compliance.documents import drafts
from compliance.models import Document
from experimenter.monitoring import succession
from fairbridge import short_path
from fbd_engine import gates, past, progress
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import listed
from fbd_engine.models import Cycle, Release
from fbd_engine.models.projects import per_cycle

DECLARATION = Document.Kind.DECLARATION.value


def superseded(cycle: Cycle, document: Document) -> str:
    """Why the document no longer stands, or nothing while it does. ``cycle`` is the project's current one."""
    latest = selectors.versions(cycle, document.kind, document.subject, document.into)[-1]
    if latest.version > document.version:
        return _("Version {version} replaced it on {day:%Y-%m-%d}.").format(
            version=latest.version, day=latest.created
        )
    if document.subject is None and document.cycle_id != cycle.pk:
        if document.approval_id is None:
            return _("A later cycle has been opened.")
        later = {"cycle__project": cycle.project, "cycle__number__gt": document.cycle.number}
        if Release.objects.filter(**later).exists():
            return _("A later cycle has been released.")
        cycle = document.cycle
    why = _changed(cycle, document)
    return "" if why and document.pk in _of_the_release_in_service(cycle) else why


@per_cycle
def _of_the_release_in_service(cycle: Cycle) -> set[UUID]:
    """The drafts describe a successor once it is begun. These documents stand as long as their release."""
    release, project = progress.in_service(cycle), cycle.project
    if release is None or release.cycle_id != cycle.pk:
        return set()
    begun = succession.begun_at(cycle, release)
    if begun is None or succession.against_predecessor(cycle, release, begun):
        return set()
    with past.rewound(project, past.state_after(project, begun - 1), begun - 1, cycle.today) as then:
        own = [each for each in selectors.issued(then) if each.subject is None and each.cycle_id == cycle.pk]
        return {each.pk for each in own if not _changed(then, each)}


def _changed(cycle: Cycle, document: Document) -> str:
    try:
        basis = drafts.basis(cycle, document.kind, document.subject, document.into)
    except Blocked:
        return _("The role and class no longer call for it.")
    return "" if basis == document.basis else _("Its evidence has changed since it was issued.")


def current(cycle: Cycle, kind: str, subject: int | None = None, into: str = "") -> Document | None:
    """The issued document whose content is the present draft's."""
    versions = selectors.versions(cycle, kind, subject, into)
    return (
        versions[-1] if versions and versions[-1].basis == drafts.basis(cycle, kind, subject, into) else None
    )


def obstacle_to_finishing(cycle: Cycle) -> str:
    """Why no classification record can be signed, or nothing. A prohibited use can always be stopped."""
    if short_path.is_prohibited(cycle):
        return ""
    if obstacle := short_path.obstacle(cycle):
        return obstacle
    if progress.has_reached(cycle, Phase.DEPLOYMENT) or progress.in_service(cycle):
        return _("It has come as far as Deployment, so it ends with a release or a re-evaluation.")
    return ""


def _unsigned(cycle: Cycle) -> str:
    if obstacle := obstacle_to_finishing(cycle):
        return obstacle
    signature = selectors.signature(cycle, drafts.draft(cycle, drafts.RECORD).digest)
    return "" if signature else _("It is issued when an owner signs the classification record.")


def unfit_for_approval(cycle: Cycle, kind: str, subject: int | None, into: str) -> str:
    """Why a translation cannot be approved yet, or nothing."""
    if current(cycle, kind, subject) is None:
        return _("A translation can be approved once its original is issued.")
    if reason := unapproved(cycle, kind, subject):
        return reason
    if gaps := drafts.draft(cycle, kind, subject, into).gaps:
        return _("It cannot be issued while it has gaps: {items}.").format(items=listed(gaps, most=3))
    return ""


def _unapproved_translation(cycle: Cycle, kind: str, subject: int | None, into: str) -> str:
    if reason := unfit_for_approval(cycle, kind, subject, into):
        return reason
    if selectors.translation_approval(cycle, drafts.draft(cycle, kind, subject, into).digest):
        return ""
    return _("It can be issued once a reviewer approves this text.")


def unapproved(cycle: Cycle, kind: str, subject: int | None = None, into: str = "") -> str:
    """Why the content cannot be signed or issued, or nothing if it is complete and approved."""
    if into:
        return _unapproved_translation(cycle, kind, subject, into)
    if drafts.is_short(cycle, kind):
        return _unsigned(cycle)
    draft, gate = drafts.draft(cycle, kind, subject), gates.gate(cycle, Phase.DEPLOYMENT)
    if subject is None and gate.is_stale:
        return _("It cannot be issued, because its approval has lapsed.")
    if draft.gaps:
        return _("It cannot be issued while it has gaps: {items}.").format(items=listed(draft.gaps, most=3))
    if subject is not None:
        approved = selectors.report_approval(cycle, draft.digest)
        return "" if approved else _("It can be issued once a reviewer approves this text.")
    return "" if gate.is_approved else _("It can be issued once Deployment is approved.")


def awaits_signature(cycle: Cycle) -> bool:
    if DECLARATION not in drafts.due(cycle):
        return False
    return selectors.signature(cycle, drafts.draft(cycle, DECLARATION).digest) is None


def obstacle(cycle: Cycle, kind: str, subject: int | None = None, into: str = "") -> str:
    """Why the draft cannot be issued now, or nothing."""
    if reason := unapproved(cycle, kind, subject, into):
        return reason
    embedded = drafts.enclosures(cycle, kind) if into else []
    if waiting := [
        str(Document.Kind(other).label) for other in embedded if unapproved(cycle, other, None, into)
    ]:
        return _("First have the translations that it embeds approved: {names}.").format(
            names=listed(waiting)
        )
    if DECLARATION in (kind, *drafts.enclosures(cycle, kind)) and awaits_signature(cycle):
        return _("It stays a draft until an owner signs the declaration of conformity.")
    return ""
