"""The letter to the person. All that it says of the case is in the request's saved fields."""

import re

from django.utils import timezone
from django.utils.translation import gettext as _

from compliance import pdf
from compliance.explanations import services
from compliance.explanations.models import ExplanationRequest
from fbd_engine import access, examples
from fbd_engine.access import Right
from fbd_engine.core import blocks, formats, language
from fbd_engine.core.blocks import Block
from fbd_engine.models import User
from fbd_engine.services import ledger

FILE_NAME = "explanation.pdf"


def parts(request: ExplanationRequest) -> list[Block]:
    services.require_present(request)
    services.require_complete(request)
    with language.speaking(request.written_in):
        return _letter(request)


def _letter(request: ExplanationRequest) -> list[Block]:
    assert request.decided_on is not None
    head = [
        (_("From"), request.sender),
        (_("To"), blocks.cell(request.person, request.address)),
        (_("Date"), formats.day(request.closed or timezone.localdate())),
    ]
    opening = _(
        "We received your request on {received}. You asked us to explain a decision that we made about you "
        "on {decided}, in which we used an AI system."
    ).format(received=formats.day(request.received), decided=formats.day(request.decided_on))
    factors = [re.sub(r"^\s*[-*•]\s+", "", line).strip() for line in request.factors.splitlines()]
    complaint = _(
        "If you think that we have broken the rules on AI, you can also complain to your country's market "
        "surveillance authority for AI. If your concern is how we used your personal data, you can complain "
        "to a data protection authority, such as the one where you live or work."
    )
    return [
        blocks.facts(head),
        blocks.text(_("Dear {person},").format(person=request.person)),
        blocks.text(opening),
        blocks.heading(_("What we decided")),
        blocks.text(request.decision),
        blocks.heading(_("What the AI system did")),
        blocks.text(
            _("We used {system}.").format(system=request.system.rstrip(".")) + f" {request.system_role}"
        ),
        blocks.heading(_("What part a person played")),
        blocks.text(request.human_part),
        blocks.heading(_("What counted most")),
        blocks.bullets(filter(None, factors)),
        blocks.heading(_("If you disagree")),
        blocks.text(request.appeal),
        blocks.text(complaint),
        blocks.text(blocks.cell(_("Yours sincerely,"), request.sender.splitlines()[0])),
        blocks.note(
            _(
                "Your right to an explanation is in Article 86 of the EU AI Act (Regulation (EU) 2024/1689) "
                "and Article 15 of the General Data Protection Regulation. Your right to complain is in "
                "Article 85 of the first, and Article 77 of the second."
            )
        ),
    ]


def render(request: ExplanationRequest, *, actor: User) -> bytes:
    """The PDF is never stored, and the trail does not get its digest."""
    access.require(actor, request.project, Right.ROWS)
    letter = parts(request)
    with language.speaking(request.written_in):
        reference = _("Our reference: request {number}").format(number=request.number)
        data = pdf.render_blocks(
            _("Explanation of our decision"), reference, [*examples.mark(request.project), *letter]
        )
    with ledger.writing(request.project, actor=actor, right=Right.ROWS) as cycle:
        ledger.log(cycle, actor, "explanation.downloaded", number=request.number)
    return data
