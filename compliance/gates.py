from collections.abc import Iterator

from django.utils.translation import gettext as _

from compliance import selectors
from compliance.documents import drafts, standing
from compliance.documents.outlines import OUTLINES
from compliance.prompts import PROMPTS
from fbd_engine import gates
from fbd_engine.checks import Check, Evidence, Status
from fbd_engine.core import canonical
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import listed
from fbd_engine.models import Cycle


def documents_ready(cycle: Cycle) -> Iterator[Check]:
    """The reviewer approves the content of each document that is due, and the evidence behind the others."""
    yield _statements(cycle)
    for kind in drafts.due(cycle):
        outline, draft = OUTLINES[kind], drafts.draft(cycle, kind)
        summary = _("Content {digest}…").format(digest=draft.digest[:12])
        gaps = _("Still missing: {items}.").format(items=listed(draft.gaps, most=3))
        yield Check(
            f"document.{kind}",
            outline.label,
            Status.MISSING if draft.gaps else Status.DONE,
            gaps if draft.gaps else _("The draft has no gaps."),
            cycle.project.url("draft", outline.slug),
            _("See the gaps"),
            [Evidence(f"document.{kind}", draft.digest, outline.label, summary)],
        )


def _statements(cycle: Cycle) -> Check:
    given, name = selectors.statements(cycle, None), cycle.project.name
    evidence = [
        *(
            Evidence.of(given[key], f"statement.{key}", prompt.label, selectors.in_words(given[key]))
            for key, prompt in PROMPTS.items()
            if key in given
        ),
        *(
            Evidence.of(
                each,
                f"attachment.{each.key}.{each.sha256}",
                _("Attached: {name}").format(name=each.name),
                each.description,
            )
            for each in selectors.attachments(cycle, None)
        ),
        Evidence("name", canonical.digest("content", name), _("Name of the system"), name),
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
    found = {kind: standing.current(cycle, kind) for kind in drafts.offered(cycle)}
    waiting = [OUTLINES[kind].label for kind in drafts.due(cycle) if not found[kind]]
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
            Evidence.of(each, f"issued.{kind}", OUTLINES[kind].label, each.title)
            for kind, each in found.items()
            if each
        ],
    )
