"""The language of a project's documents, and their translations into others."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from compliance import selectors
from compliance.documents import drafts, outlines, standing
from compliance.models import DocumentLanguage, ReportApproval, Signature, Translation, TranslationApproval
from compliance.services import documents
from fbd_engine import progress
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.language import ENGLISH, current, english, offered
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Project, Submission, User
from fbd_engine.services import ledger, reviews


def start(cycle: Cycle, previous: Cycle | None) -> None:
    """In `wiring.CYCLE_STARTERS`. A project's documents are in the language in which it was started."""
    if previous is None and current() != ENGLISH and current() in offered():
        ledger.log(cycle, None, "language.set", DocumentLanguage(code=current()), code=current())


def is_settled(cycle: Cycle) -> bool:
    """Once a text is before a reviewer, or is approved or signed, another language is a translation."""
    ours = {"cycle__project": cycle.project}
    submitted = Submission.objects.filter(phase=Phase.DEPLOYMENT, **ours).exclude(review__approved=False)
    return any(
        found.exists()
        for found in (submitted, Signature.objects.filter(**ours), ReportApproval.objects.filter(**ours))
    )


def choose(project: Project, *, actor: User, language: str) -> None:
    with ledger.writing(project, actor=actor, right=Right.MANAGE) as cycle:
        progress.require_open(cycle)
        if language not in offered():
            problem = _("Choose one of these languages: {codes}.")
            raise InputError(problem.format(codes=quoted(list(offered()), most=30)), field="language")
        if language == selectors.own_language(cycle):
            return
        if is_settled(cycle):
            raise Blocked(
                _(
                    "Documents in the present language have been submitted, approved or signed. "
                    "Add a translation on each document's page instead."
                )
            )
        ledger.log(cycle, actor, "language.set", DocumentLanguage(code=language), code=language)


def _further(cycle: Cycle, kind: str, incident: int | None, language: str) -> str:
    progress.require_open(cycle)
    if not documents.further_language(cycle, kind, incident, language):
        raise InputError(_("Choose another language than the project's own."), field="language")
    return language


def translate(
    project: Project,
    *,
    actor: User,
    kind: str,
    language: str,
    texts: Mapping[str, str],
    incident: int | None = None,
) -> None:
    """``texts`` maps what the team wrote in this document to its translation. An empty one removes it."""
    with ledger.writing(project, actor=actor) as cycle:
        kind = outlines.named(kind).kind
        into = _further(cycle, kind, incident, language)
        given = selectors.translations(cycle, into)
        known = {*drafts.own_texts(cycle, kind, incident), *given}
        changed = []
        for source, typed in texts.items():
            if source not in known:
                problem = _("The document has no text “{text}”. It may have changed since you read it.")
                raise InputError(problem.format(text=source[:80]), field="texts")
            text = clean_text(typed, "texts", required=False)
            if text != (given[source].text if source in given else ""):
                changed.append(Translation(code=into, source=source, text=text))
        if changed:
            ledger.log(cycle, actor, "translation.saved", *changed, subject=cycle.pk, code=into)


def approve(
    project: Project, *, actor: User, kind: str, language: str, digest: str, incident: int | None = None
) -> TranslationApproval:
    """``digest`` names the text that the reviewer saw."""
    with ledger.writing(project, actor=actor, right=Right.REVIEW) as cycle:
        outline = outlines.named(kind)
        into = _further(cycle, outline.kind, incident, language)
        documents.require_seen(drafts.draft(cycle, outline.kind, incident, into), digest)
        if reason := standing.unfit_for_approval(cycle, outline.kind, incident, into):
            raise Blocked(reason)
        if selectors.translation_approval(cycle, digest):
            raise Blocked(_("This text is already approved."))
        records = [
            *drafts.grounds(cycle, outline.kind, incident).records,
            *drafts.supplied_for(cycle, outline.kind, incident, into).values(),
        ]
        authors = {record.author_id for record in records if record.author_id}
        approval = TranslationApproval(
            content_digest=digest, independent=reviews.is_independent(actor, cycle, authors)
        )
        with english():
            title = f"{outline.label} {incident or ''}".strip()
        ledger.log(cycle, actor, "translation.approved", approval, title=title, code=into)
        ledger.checkpoint(project.pk)
    return approval
