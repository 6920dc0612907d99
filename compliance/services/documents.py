"""Signing, approving and issuing."""

from collections.abc import Sequence
from contextlib import ExitStack
from io import BytesIO

from django.utils import timezone
from django.utils.translation import gettext as _

from compliance import downloads, pdf, seal, selectors
from compliance.core import editions
from compliance.documents import drafts, outlines, readiness, standing
from compliance.documents.appendix import appendix, has_news
from compliance.documents.outlines import OUTLINES
from compliance.documents.sources import Draft
from compliance.models import Document, ReportApproval, Signature
from experimenter.monitoring.services import notices
from fairbridge import short_path
from fbd_engine import access, files, gates, progress, titles
from fbd_engine.access import Right
from fbd_engine.core import canonical
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.language import english
from fbd_engine.core.messages import message
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, listed, quoted
from fbd_engine.models import Cycle, Job, Project, Review, User
from fbd_engine.services import jobs, ledger, lifecycle, reviews


def require_seen(draft: Draft, digest: str) -> None:
    if digest != draft.digest:
        raise Blocked(_("The text has changed since you opened it. Read the current version first."))


def sign_declaration(
    project: Project, *, actor: User, digest: str, function: str, place: str, on_behalf_of: str
) -> Signature:
    """People sign only for themselves. ``digest`` names the text that the signer saw."""
    with ledger.writing(project, actor=actor, right=Right.MANAGE) as cycle:
        progress.require_open(cycle)
        if reason := standing.unapproved(cycle, standing.DECLARATION):
            raise Blocked(_("The declaration cannot be signed yet. {reason}").format(reason=reason))
        require_seen(drafts.draft(cycle, standing.DECLARATION), digest)
        if standing.current(cycle, standing.DECLARATION):
            raise Blocked(_("This text is already signed and issued."))
        signature = Signature(
            content_digest=digest,
            name=str(actor),
            function=clean_text(function, "function", limit=150),
            place=clean_text(place, "place", limit=150),
            on_behalf_of=clean_text(on_behalf_of, "on_behalf_of", limit=300),
        )
        ledger.log(cycle, actor, "declaration.signed", signature)
        ledger.checkpoint(project.pk)
    return signature


def approve_report(project: Project, *, actor: User, incident: int, digest: str) -> ReportApproval:
    """``digest`` names the text that the reviewer saw."""
    with ledger.writing(project, actor=actor, right=Right.REVIEW) as cycle:
        progress.require_open(cycle)
        draft = drafts.draft(cycle, drafts.INCIDENT_REPORT, incident)
        require_seen(draft, digest)
        if draft.gaps:
            raise Blocked(_("The report still lacks {items}.").format(items=listed(draft.gaps, most=3)))
        if selectors.report_approval(cycle, digest):
            raise Blocked(_("This text is already approved."))
        records = drafts.grounds(cycle, drafts.INCIDENT_REPORT, incident).records
        authors = {record.author_id for record in records if record.author_id}
        approval = ReportApproval(
            subject=incident, content_digest=digest, independent=reviews.is_independent(actor, cycle, authors)
        )
        ledger.log(cycle, actor, "report.approved", approval, number=incident)
        people = notices.members(project, *notices.TEAM).exclude(pk=actor.pk)
        title, link = (
            message("monitoring.report_approved", number=incident),
            project.url("incident-report", incident),
        )
        notices.tell(project, "report.approved", approval, people, title, link)
        ledger.checkpoint(project.pk)
    return approval


def further_language(cycle: Cycle, kind: str, subject: int | None, code: str) -> str:
    """``code``, if the document can be translated into it. Nothing for the project's own language."""
    if code in ("", selectors.own_language(cycle)):
        return ""
    if code not in (offer := drafts.further_languages(cycle, kind, subject)):
        problem = _(
            "“{document}” is not offered in the language “{code}”. It can be translated into {codes}."
        )
        raise InputError(
            problem.format(document=OUTLINES[kind].label, code=code[:20], codes=quoted(list(offer), most=30)),
            field="language",
        )
    return code


def _chosen(cycle: Cycle, names: Sequence[str], subject: int | None, into: str) -> list[str]:
    """What to issue, with each document after those that it embeds."""
    kinds = [outlines.named(name).kind for name in names]
    if subject is None and not into and not (kinds and all(drafts.is_short(cycle, kind) for kind in kinds)):
        progress.require_reached(cycle, Phase.DEPLOYMENT)
    if subject is not None and not kinds:
        kinds = [drafts.INCIDENT_REPORT]
    for kind in kinds or drafts.due(cycle):
        further_language(cycle, kind, subject, into)
    for kind in kinds:
        _require_issuable(cycle, kind, subject, into)
        if (document := standing.current(cycle, kind, subject, into)) and not has_news(cycle, document):
            raise Blocked(_("This content is already issued, as “{title}”.").format(title=document.title))
    if not kinds:
        if not drafts.due(cycle):
            raise InputError(
                _("No document is due for this role and class. Name the ones to issue."), field="kinds"
            )
        kinds = [kind for kind in drafts.due(cycle) if not standing.current(cycle, kind, None, into)]
        for kind in kinds or drafts.due(cycle):
            _require_issuable(cycle, kind, None, into)
        if not kinds:
            raise Blocked(_("Every document that is due is already issued."))
    needed = [
        other
        for kind in kinds
        for other in drafts.enclosures(cycle, kind)
        if not standing.current(cycle, other, None, into)
    ]
    return sorted(dict.fromkeys(needed + kinds), key=lambda kind: bool(drafts.enclosures(cycle, kind)))


def _require_issuable(cycle: Cycle, kind: str, subject: int | None, into: str) -> None:
    progress.require_open(cycle)
    if reason := standing.obstacle(cycle, kind, subject, into):
        raise Blocked(f"{OUTLINES[kind].label}: {reason}")


def issue(
    project: Project,
    *,
    actor: User,
    kinds: Sequence[str] = (),
    incident: int | None = None,
    language: str = "",
) -> Job:
    """Issue these kinds, or an incident's report, or else all that are due and not yet issued.

    They are in the project's own language, unless ``language`` names another.
    """
    with ledger.writing(project, actor=actor) as cycle:
        into = "" if language == selectors.own_language(cycle) else language
        chosen = _chosen(cycle, kinds, incident, into)
        if incident:
            link = readiness.draft_address(project, drafts.INCIDENT_REPORT, incident, into)
        elif len(kinds) == 1:
            link = readiness.draft_address(project, outlines.named(kinds[0]).kind, None, into)
        else:
            link = project.url("documents")
        return start_issuing(cycle, actor, chosen, incident, link=link, into=into)


def start_issuing(
    cycle: Cycle, actor: User, chosen: list[str], incident: int | None, *, link: str, into: str = ""
) -> Job:
    """The caller holds the lock. The job checks again that each may be issued."""
    project, orders = cycle.project, [_order(cycle, kind, incident, into) for kind in chosen]
    arguments = {"incident": incident, "documents": orders, **({"into": into} if into else {})}
    if running := project.jobs.filter(kind="document", arguments=arguments, state__in=Job.ACTIVE).first():
        return running
    with english():
        title = titles.ISSUING_SEVERAL.format(count=len(chosen))
        if len(chosen) == 1:
            title = titles.ISSUING_ONE.format(document=OUTLINES[chosen[0]].label)
    job = jobs.start(cycle, actor=actor, kind="document", title=title, link=link, arguments=arguments)
    ledger.log(cycle, actor, "job.started", subject=job.pk, title=title)
    return job


def _order(cycle: Cycle, kind: str, subject: int | None, into: str) -> dict[str, str | int]:
    """Names one version of one content."""
    version = len(selectors.versions(cycle, kind, subject, into)) + 1
    return {"kind": kind, "version": version, "digest": drafts.draft(cycle, kind, subject, into).digest}


def _require_as_ordered(cycle: Cycle, job: Job) -> None:
    access.require(job.requested_by, cycle.project, Right.EDIT)
    subject, into = job.arguments["incident"], job.arguments.get("into", "")
    for order in job.arguments["documents"]:
        _require_issuable(cycle, order["kind"], subject, into)
        if _order(cycle, order["kind"], subject, into) != order:
            raise Blocked(_("A document was changed or issued after this was started. Start it again."))


def _approval(cycle: Cycle, kind: str, subject: int | None) -> Review | None:
    return None if subject or drafts.is_short(cycle, kind) else gates.gate(cycle, Phase.DEPLOYMENT).approval


def perform(job: Job, report: jobs.Report) -> jobs.Commit:
    """Either every document of the job is issued, or none."""
    orders, subject, sign = job.arguments["documents"], job.arguments["incident"], seal.sealer()
    into = job.arguments.get("into", "")
    with ledger.locked(job.project) as cycle:
        _require_as_ordered(cycle, job)
        today, checkpoint = timezone.localdate(), ledger.checkpoint(job.project_id)
    fresh: dict[str, Document] = {}
    written: dict[str, bytes] = {}
    for position, order in enumerate(orders):
        kind = order["kind"]
        report(
            5 + 90 * position // len(orders),
            _("Laying out “{document}”").format(document=OUTLINES[kind].label),
        )
        draft = drafts.draft(cycle, kind, subject, into)
        added = appendix(cycle, kind, subject, into, fresh=fresh)
        added |= {"issued": str(today), "issued_by": str(job.requested_by), "checkpoint": checkpoint}
        added |= {"version": order["version"], "content_digest": draft.digest}
        edition = editions.arrange(draft.content, added)
        attached = downloads.files_of(job.project, edition, written)
        data = sign(pdf.render(edition, {"content": draft.content, "appendix": added}, attached))
        fresh[kind] = Document(
            kind=kind,
            subject=subject,
            translation=into or None,
            version=order["version"],
            content=draft.content,
            basis=draft.basis,
            approval=_approval(cycle, kind, subject),
            appendix=added,
            sha256=canonical.sha256(data),
        )
        written[fresh[kind].sha256] = data

    def commit(cycle: Cycle) -> None:
        # The evidence may have changed while the pages were being laid out.
        _require_as_ordered(cycle, job)
        if any(document.approval != _approval(cycle, kind, subject) for kind, document in fresh.items()):
            raise Blocked(
                _("A newer approval has replaced the one that this was started under. Start it again.")
            )
        with ExitStack() as stored:
            for document in fresh.values():
                document.cycle = cycle
                stored.enter_context(files.storing(document, BytesIO(written[document.sha256])))
                with english():
                    ledger.log(cycle, job.requested_by, "document.issued", document, title=document.title)
            if drafts.RECORD in fresh and short_path.is_prohibited(cycle):
                lifecycle.retire(cycle, job.requested_by, selectors.statements(cycle, None)["stopped"].text)
            ledger.checkpoint(job.project_id)

    return commit
