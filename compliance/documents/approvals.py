"""Who approved the phases, a report or a translation, and when."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from compliance import selectors
from compliance.documents import drafts
from compliance.documents.days import dated
from compliance.retraining.selectors import foreseen
from fairbridge.models import SignOff
from fbd_engine import gates
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.formats import figure
from fbd_engine.core.phases import BEFORE_RELEASE
from fbd_engine.models import Cycle, Record


def translation_approval(cycle: Cycle, kind: str, subject: int | None, into: str) -> tuple[list[Block], bool]:
    draft = drafts.draft(cycle, kind, subject, into)
    approval = selectors.translation_approval(cycle, draft.digest)
    by = f"{_by(approval, approval.independent)}, {_when(approval)}" if approval else _("Not yet approved")
    rows = [
        (_("Translation approved by"), by),
        (_("Digest of the original"), draft.content["translates"]["digest"]),
    ]
    return [blocks.facts(rows)], approval is not None and not approval.independent


def _when(record: Record) -> str:
    return f"{figure(record.created, '%Y-%m-%d %H:%M')} UTC"


def _by(record: Record, independent: bool) -> str:
    return (
        str(record.author) if independent else _("{author} (single-person mode)").format(author=record.author)
    )


def phase_approvals(cycle: Cycle) -> tuple[list[Block], bool]:
    phases = [gates.gate(cycle, phase) for phase in BEFORE_RELEASE]
    approved = [(gate, gate.approval) for gate in phases if gate.approval and gate.is_approved]
    retrain = foreseen(cycle)

    def named(gate: gates.Gate, review: Record) -> str:
        if retrain is None:
            return gate.name
        if review.seq < retrain.seq:
            return _("{name} (carried over from release {number})").format(
                name=gate.name, number=retrain.predecessor.number
            )
        return _("{name} (given anew)").format(name=gate.name)

    rows = [
        (
            named(gate, review),
            str(review.submission.author),
            _by(review, review.independent),
            _when(review),
            gate.digest[:16],
        )
        for gate, review in approved
    ]
    rows += [
        (gate.name, "", _("Lapsed") if gate.is_stale else _("Not yet approved"), "", "")
        for gate in phases
        if not gate.is_approved
    ]
    waivers = [(check.label, check.waiver) for gate in phases for check in gate.checks if check.waiver]
    granted = [
        (label, _by(waiver, waiver.independent), _when(waiver), dated(waiver.expires))
        for label, waiver in waivers
    ]
    alone = (
        any(not review.independent for _gate, review in approved)
        or any(not waiver.independent for _label, waiver in waivers)
        or SignOff.objects.filter(cycle=cycle, independent=False).exists()
    )
    return [
        blocks.heading(_("Approvals")),
        blocks.table(
            [_("Phase"), _("Submitted by"), _("Approved by"), _("When"), _("Evidence digest")], rows
        ),
        *blocks.titled(
            _("Waivers"),
            blocks.table(
                [pgettext("point of an assessment", "Check"), _("Waived by"), _("When"), _("Until")], granted
            ),
        ),
    ], alone


def report_approval(cycle: Cycle, kind: str, subject: int) -> tuple[list[Block], bool]:
    approval = selectors.report_approval(cycle, drafts.draft(cycle, kind, subject).digest)
    if approval is None:
        return [blocks.heading(_("Approval")), blocks.text(_("No reviewer has approved this text."))], False
    rows = [(_("Approved by"), _by(approval, approval.independent)), (_("When"), _when(approval))]
    return [blocks.heading(_("Approval")), blocks.facts(rows)], not approval.independent
