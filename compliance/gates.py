from collections.abc import Iterator

from django.utils.translation import gettext as _

from compliance import prompts
from compliance.documents.drafts import draft
from compliance.models import Document
from fairbridge.selectors import classification
from fbd_engine import gates
from fbd_engine.checks import Check, Evidence, Status
from fbd_engine.core import canonical
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import listed
from fbd_engine.models import Cycle


def documents_ready(cycle: Cycle) -> Iterator[Check]:
    """The duties of this role and class decide what is asked for."""
    due, given, link = (
        classification(cycle).documents,
        prompts.statements(cycle),
        cycle.project.url("statements"),
    )
    evidence = [
        Evidence.of(given[key], f"statement.{key}", prompt.label, prompts.in_words(given[key]))
        for key, prompt in prompts.asked(cycle).items()
        if key in given
    ]
    name = cycle.project.name
    evidence.append(Evidence("name", canonical.digest("content", name), _("Name of the system"), name))
    label, current = str(Document.Kind.ANNEX_IV.label), draft(cycle)
    if "annex_iv" not in due:
        # It may never be issued, so nothing would freeze its wording. Its basis stands in for it.
        evidence.append(
            Evidence("document.annex_iv", current.basis, label, _("Voluntary, drawn from this evidence"))
        )
        message = _("Not due for this role and class. You can still issue it.")
        yield Check("annex_iv", label, Status.DONE, message, cycle.project.url("draft"), evidence=evidence)
    else:
        evidence.append(
            Evidence(
                "document.annex_iv",
                current.digest,
                label,
                _("Content {digest}…").format(digest=current.digest[:12]),
            )
        )
        if missing := [str(prompt.label) for key, prompt in prompts.ANNEX_IV.items() if key not in given]:
            message = _("Still to write: {items}.").format(items=listed(missing, most=3))
            yield Check(
                "annex_iv", label, Status.MISSING, message, link, _("Complete the documentation"), evidence
            )
        else:
            yield Check(
                "annex_iv",
                label,
                Status.DONE,
                _("The draft has no gaps."),
                cycle.project.url("draft"),
                evidence=evidence,
            )
    for key, prompt in prompts.KEPT_ELSEWHERE.items():
        if key in due:
            message = (
                given[key].text
                if key in given
                else _("Due under {source}. Record where it is kept.").format(
                    source=due[key]["why"]["source"]
                )
            )
            status = Status.DONE if key in given else Status.MISSING
            yield Check(
                f"document.{key}",
                str(prompt.label),
                status,
                message,
                f"{link}#id_{key}",
                _("Record the document"),
            )


def issued(cycle: Cycle) -> Document | None:
    """The document that was issued under the current deployment approval."""
    gate = gates.gate(cycle, Phase.DEPLOYMENT)
    return Document.objects.filter(approval=gate.approval).last() if gate.is_approved else None


def documents_issued(cycle: Cycle) -> Iterator[Check]:
    label, link = _("Issued documentation"), cycle.project.url("draft")
    if document := issued(cycle):
        evidence = [Evidence.of(document, "issued.annex_iv", label, document.title)]
        yield Check("issued", label, Status.DONE, document.title, link, evidence=evidence)
    elif "annex_iv" in classification(cycle).documents:
        yield Check(
            "issued",
            label,
            Status.MISSING,
            _("Issue the approved Annex IV file as a PDF."),
            link,
            _("Issue the PDF"),
        )
