from collections.abc import Iterator

from django.utils.translation import gettext as _

from compliance import backing, selectors
from compliance.documents import drafts, standing
from compliance.documents.outlines import OUTLINES
from compliance.models import Document
from compliance.prompts import PROMPTS
from compliance.provider.gates import file_complete
from experimenter.monitoring.gates import monitoring_planned
from fairbridge.gates import tasks_addressed
from fbd_engine import gates, integrity, progress
from fbd_engine.checks import Check, Status
from fbd_engine.core import canonical, chain, messages
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import listed
from fbd_engine.manifests import Evidence, choice
from fbd_engine.models import AuditEvent, Cycle


def statements_written(cycle: Cycle) -> Iterator[Check]:
    if not drafts.can_draft(cycle):
        advice = _("They are drafted once Development has something to put forward again.")
        link = cycle.project.url("phase", Phase.DEVELOPMENT)
        yield Check("statements", _("Documents"), Status.MISSING, advice, link, _("Go to Development"))
        return
    yield _statements(cycle)


def documents_ready(cycle: Cycle) -> Iterator[Check]:
    """The reviewer approves the content of each document that is due, and the evidence behind the others."""
    if not drafts.can_draft(cycle):
        return
    reworded = _reworded(cycle)
    for kind in drafts.due(cycle):
        outline, draft = OUTLINES[kind], drafts.draft(cycle, kind)
        digest = reworded.get(kind, draft.digest)
        summary = messages.message("evidence.content", digest=digest[:12])
        if draft.gaps:
            message = _("Still missing: {items}.").format(items=listed(draft.gaps, most=3))
        elif kind in reworded:
            message = _("The draft has no gaps. A later version of the product reworded it after approval.")
        else:
            message = _("The draft has no gaps.")
        yield Check(
            f"document.{kind}",
            outline.label,
            Status.MISSING if draft.gaps else Status.DONE,
            message,
            cycle.project.url("draft", outline.slug),
            _("See the gaps"),
            [Evidence(f"document.{kind}", digest, choice(Document(kind=kind), "kind"), summary)],
        )


def _reworded(cycle: Cycle) -> dict[str, str]:
    """The approved digest of each document that differs from the approved one only in the product's wording.

    That can be told only while all else is as approved. Otherwise the approval lapses, and the next one
    names the present content.
    """
    approvals = progress.approvals(cycle, Phase.DEPLOYMENT)
    if not approvals:
        return {}
    submission = approvals[-1].submission
    approved = {key: item["digest"] for key, item in submission.manifest.items()}
    documents = {kind: approved.pop(f"document.{kind}", "") for kind in drafts.due(cycle)}
    reworded = {
        kind: digest for kind, digest in documents.items() if digest != drafts.draft(cycle, kind).digest
    }
    if not reworded or not all(documents.values()):
        return {}
    earlier = gates.approval_check(cycle, Phase.DEVELOPMENT)
    own = [*tasks_addressed(cycle), *monitoring_planned(cycle), _statements(cycle), *file_complete(cycle)]
    others = [earlier, *gates.as_submitted(cycle, Phase.DEPLOYMENT, own)]
    if approved != {item.key: item.digest for check in others for item in check.evidence}:
        return {}
    if all(_is_issued_in_place_of(cycle, kind, digest) for kind, digest in reworded.items()):
        return reworded
    return reworded if _is_unaltered(cycle, since=submission.seq) else {}


def _is_issued_in_place_of(cycle: Cycle, kind: str, approved_digest: str) -> bool:
    document = standing.current(cycle, kind)
    return (
        document is not None
        and document.appendix.get("approved_digest") == approved_digest
        and document.appendix["content_digest"] == drafts.draft(cycle, kind).digest
    )


def _is_unaltered(cycle: Cycle, *, since: int) -> bool:
    """Documents also print records that no gate names, such as earlier plans. Those can be altered too."""
    if AuditEvent.objects.filter(chain=cycle.project_id, action=chain.ERASURE, seq__gt=since).exists():
        return False
    # A view of the past lacks the later records, so its trail cannot be checked.
    return bool(cycle.rewound_to) or not integrity.check_project(cycle.project, with_files=False)[1]


def _statements(cycle: Cycle) -> Check:
    given, name = selectors.statements(cycle, None), cycle.project.name
    evidence = [
        *(
            Evidence.of(given[key], f"statement.{key}", *selectors.stored_statement(given[key]))
            for key in PROMPTS
            if key in given
        ),
        *map(backing.evidence, selectors.attachments(cycle, None)),
        Evidence(
            "name",
            canonical.digest("content", name),
            messages.message("evidence.system_name"),
            messages.verbatim(name),
        ),
    ]
    asked = drafts.asked(cycle, list(drafts.due(cycle)))
    missing = [str(PROMPTS[key].label) for key in asked if key not in given]
    if missing:
        message = _("Still to write: {items}.").format(items=listed(missing, most=3))
    else:
        message = _("All are written.") if asked else _("No document is due for this role and class.")
    return Check(
        "statements",
        _("Statements for the documents"),
        Status.MISSING if missing else Status.DONE,
        message,
        cycle.project.url("statements" if asked else "documents"),
        _("Complete the documentation"),
        evidence,
    )


def documents_issued(cycle: Cycle) -> Iterator[Check]:
    if not gates.gate(cycle, Phase.DEPLOYMENT).is_approved:
        return
    if standing.awaits_signature(cycle):
        message = _("It stays a draft until an owner signs it for the provider.")
        link = cycle.project.url("sign-declaration")
        yield Check(
            "signed", _("Declaration of conformity"), Status.MISSING, message, link, _("Sign the declaration")
        )
    issued = {kind: standing.current(cycle, kind) for kind in drafts.offered(cycle)}
    waiting = [OUTLINES[kind].label for kind in drafts.due(cycle) if not issued[kind]]
    yield Check(
        "issued",
        _("Issued documents"),
        Status.MISSING if waiting else Status.DONE,
        _("Issue the approved documents: {names}.").format(names=listed(waiting))
        if waiting
        else _("All that are due are issued."),
        cycle.project.url("documents"),
        _("Issue the documents"),
        [
            Evidence.of(
                document,
                f"issued.{kind}",
                choice(document, "kind"),
                messages.message(
                    "evidence.document", kind=choice(document, "kind"), version=document.version
                ),
            )
            for kind, document in issued.items()
            if document
        ],
    )
