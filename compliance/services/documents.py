from io import BytesIO

from django.utils import timezone
from django.utils.translation import gettext as _

from compliance import pdf
from compliance.documents import drafts
from compliance.gates import issued
from compliance.models import Document
from fbd_engine import access, files, gates, progress
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.models import Cycle, Job, Project, Review, User
from fbd_engine.services import jobs, ledger


def _approval_to_issue_under(cycle: Cycle) -> Review:
    progress.require_reached(cycle, Phase.DEPLOYMENT)
    gate = gates.gate(cycle, Phase.DEPLOYMENT)
    if gate.approval is None:
        raise Blocked(_("The document cannot be issued until Deployment is approved."))
    if not gate.is_approved:
        raise Blocked(
            _(
                "The document cannot be issued: its approval has lapsed, because what was approved "
                "has changed."
            )
        )
    if document := issued(cycle):
        raise Blocked(
            _("This content is already issued, as version {version}.").format(version=document.version)
        )
    return gate.approval


def issue(project: Project, *, actor: User) -> Job:
    with ledger.writing(project, actor=actor) as cycle:
        arguments = {"approval": str(_approval_to_issue_under(cycle).pk)}
        if running := project.jobs.filter(kind="document", arguments=arguments, state__in=Job.ACTIVE).first():
            return running
        title = _("Issuing the Annex IV PDF")
        job = jobs.start(
            cycle, actor=actor, kind="document", title=title, link=project.url("draft"), arguments=arguments
        )
        ledger.log(cycle, actor, "job.started", subject=job.pk, title=title)
    return job


def perform(job: Job, report: jobs.Report) -> jobs.Commit:
    def still_approved(cycle: Cycle) -> Review:
        access.require(job.requested_by, cycle.project, access.Right.EDIT)
        approval = _approval_to_issue_under(cycle)
        if str(approval.pk) != job.arguments["approval"]:
            raise Blocked(
                _("A newer approval has replaced the one that this was started under. Issue it again.")
            )
        return approval

    report(10, _("Gathering the evidence"))
    with ledger.locked(job.project) as cycle:
        approval, draft = still_approved(cycle), drafts.draft(cycle)
        version = Document.objects.filter(cycle__project=job.project, kind=Document.Kind.ANNEX_IV).count() + 1
        appendix = drafts.appendix(cycle) | {
            "version": version,
            "issued": str(timezone.localdate()),
            "issued_by": str(job.requested_by),
            "content_digest": draft.digest,
            "checkpoint": ledger.checkpoint(job.project_id),
        }
    report(30, _("Laying out the pages"))
    data = pdf.render(draft.content, appendix)

    def commit(cycle: Cycle) -> None:
        # The evidence may have changed while the pages were being laid out.
        still_approved(cycle)
        document = Document(
            cycle=cycle,
            kind=Document.Kind.ANNEX_IV,
            version=version,
            content=draft.content,
            basis=draft.basis,
            approval=approval,
            appendix=appendix,
        )
        with files.storing(document, BytesIO(data)):
            ledger.log(cycle, job.requested_by, "document.issued", document, title=document.title)
            ledger.checkpoint(job.project_id)

    return commit
