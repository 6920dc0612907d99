"""What cannot be approved content: approvals and signatures, and what the team goes on exploring."""

from collections.abc import Mapping

from django.utils import translation

from compliance import selectors
from compliance.core.editions import Appendix
from compliance.documents import drafts, history, modelling, retraining, standing, stress
from compliance.models import Attachment, Document, InputSpecification, Statement
from compliance.prompts import PROMPTS
from compliance.provider import selectors as provider
from compliance.retraining.selectors import foreseen
from experimenter import selectors as experiments
from experimenter.causes import whole_verdict
from experimenter.models import Analysis, Run
from experimenter.monitoring import selectors as monitoring
from experimenter.monitoring.history import withdrawal
from experimenter.services import rechecks
from fairbridge.models import Feedback, SignOff
from fbd_engine import gates, progress
from fbd_engine.core import blocks, canonical
from fbd_engine.core.blocks import Block
from fbd_engine.core.messages import without_advice
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.core.text import listed, quoted
from fbd_engine.core.verdicts import Verdict, verdict_name
from fbd_engine.models import Cycle, Record
from synthetic.selectors import other_tests

_NEWS = ("single_person", "notices", "candidates", "history", "blocks")
#: The kinds that list each of these one by one. Every summary tells of those that matter.
_DETAILED = {
    "runs": ("annex_iv", "model_card"),
    "stress": ("annex_iv", "model_card"),
    "alerts": ("annex_iv", "post_market_plan", "incident_report"),
    "feedback": ("annex_iv", "fria"),
}
REWORDED = (
    "The wording of this document is from a later version of Fair-by-Design than the one in which it was "
    "approved. The evidence, and the team's own words, are as approved."
)


def appendix(
    cycle: Cycle,
    kind: str = "annex_iv",
    subject: int | None = None,
    *,
    fresh: Mapping[str, Document] | None = None,
) -> Appendix:
    """``fresh`` holds the documents that are being issued together with this one."""
    sources = drafts.grounds(cycle, kind, subject).sources
    run, is_short = sources.candidate.run, drafts.is_short(cycle, kind)
    with translation.override("en"):
        if subject:
            approvals, alone = _report_approval(cycle, kind, subject)
        else:
            approvals, alone = ([], False) if is_short else _approvals(cycle)
        tables = {"runs": _runs, "stress": stress.others, "alerts": _alerts, "feedback": _feedback}
        versions = [
            (earlier.version, f"{earlier.created:%Y-%m-%d}", earlier.cycle.number, earlier.sha256[:16])
            for earlier in selectors.versions(cycle, kind, subject)
        ]
        added: Appendix = {
            "notices": [
                *([*_withheld_today(run), *stress.lowered(run.plan)] if run else []),
                *_notices(cycle),
            ],
            "single_person": alone or (cycle.project.single_person and not is_short),
            "candidates": modelling.tried(run) if run else history.passed_over(sources.cycle),
            "blocks": approvals
            + [block for name, kinds in _DETAILED.items() if kind in kinds for block in tables[name](cycle)],
            "versions": blocks.titled(
                "Earlier versions",
                blocks.table(["Version", "Issued", "Cycle", "SHA-256 of the PDF"], versions),
            ),
            "late": {} if subject else late_blocks(cycle, kind, fresh or {}),
        }
        if kind == drafts.RECORD:
            added["notices"] = history.stricter_classes(cycle)
        if kind == Document.Kind.ANNEX_IV:
            added["notices"] += _written_since_assessment(cycle)
        if kind == standing.DECLARATION and provider.is_required(cycle):
            # Annex V fixes its content. The technical documentation, which embeds it, tells the rest.
            added["candidates"], added["blocks"] = "", []
            added["notices"] = retraining.on_the_declaration(sources)
        elif kind == drafts.NOTICES:
            # They are handed out, and make no claim that a test could qualify.
            added["notices"], added["candidates"] = [], ""
        elif run and (told := history.told(sources.cycle, run)):
            added["history"] = told
    if approved_digest := _approved_otherwise(cycle, kind):
        added["approved_digest"] = approved_digest
        added["notices"].insert(0, REWORDED)
    return canonical.loads(canonical.dumps(added))


def _approved_otherwise(cycle: Cycle, kind: str) -> str | None:
    """The digest that a current approval names, if the document has since been reworded."""
    gate = gates.gate(cycle, Phase.DEPLOYMENT)
    named = next((item.digest for item in gate.evidence if item.key == f"document.{kind}"), None)
    return named if named and named != drafts.draft(cycle, kind).digest else None


def _written_since_assessment(cycle: Cycle) -> list[str]:
    points = provider.points(cycle) if provider.is_required(cycle) else []
    assessed = next((point.judgement for point in points if point.key == "documentation"), None)
    if assessed is None:
        return []
    kinds = ["annex_iv", *drafts.enclosures(cycle, "annex_iv")]
    later = {
        record.name if isinstance(record, InputSpecification) else str(PROMPTS[record.key].label)
        for kind in kinds
        for record in drafts.grounds(cycle, kind, None).records
        if isinstance(record, Statement | Attachment | InputSpecification) and record.seq > assessed.seq
    }
    words = f"Changed after the conformity assessment examined this file: {quoted(sorted(later))}."
    return [words] if later else []


def has_news(cycle: Cycle, document: Document) -> bool:
    """Whether issuing the same content again would tell of later runs, alerts or approvals."""
    now = appendix(cycle, document.kind, document.subject)
    return any(now.get(key) != document.appendix.get(key) for key in _NEWS)


def _when(record: Record) -> str:
    return f"{record.created:%Y-%m-%d %H:%M} UTC"


def _by(record: Record, independent: bool) -> str:
    return str(record.author) if independent else f"{record.author} (single-person mode)"


def _approvals(cycle: Cycle) -> tuple[list[Block], bool]:
    phases = [gates.gate(cycle, phase) for phase in BEFORE_RELEASE]
    approved = [(gate, gate.approval) for gate in phases if gate.approval and gate.is_approved]
    retrain = foreseen(cycle)

    def named(gate: gates.Gate, review: Record) -> str:
        if retrain is None:
            return gate.name
        if review.seq < retrain.seq:
            return f"{gate.name} (carried over from release {retrain.predecessor.number})"
        return f"{gate.name} (given anew)"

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
        (gate.name, "", "Lapsed" if gate.is_stale else "Not yet approved", "", "")
        for gate in phases
        if not gate.is_approved
    ]
    waivers = [(check.label, check.waiver) for gate in phases for check in gate.checks if check.waiver]
    granted = [
        (label, _by(waiver, waiver.independent), _when(waiver), waiver.expires) for label, waiver in waivers
    ]
    alone = (
        any(not review.independent for _, review in approved)
        or any(not waiver.independent for _, waiver in waivers)
        or SignOff.objects.filter(cycle=cycle, independent=False).exists()
    )
    return [
        blocks.heading("Approvals"),
        blocks.table(["Phase", "Submitted by", "Approved by", "When", "Evidence digest"], rows),
        *blocks.titled("Waivers", blocks.table(["Check", "Waived by", "When", "Until"], granted)),
    ], alone


def _report_approval(cycle: Cycle, kind: str, subject: int) -> tuple[list[Block], bool]:
    approval = selectors.report_approval(cycle, drafts.draft(cycle, kind, subject).digest)
    if approval is None:
        return [blocks.heading("Approval"), blocks.text("No reviewer has approved this text.")], False
    rows = [("Approved by", _by(approval, approval.independent)), ("When", _when(approval))]
    return [blocks.heading("Approval"), blocks.facts(rows)], not approval.independent


@without_advice()
def _withheld_today(run: Run) -> list[str]:
    doubts = " ".join(rechecks.of(run).doubts)
    return (
        [f"Version 0.1.0 recorded this pass, and today's rules would withhold it. {doubts}"] if doubts else []
    )


def _notices(cycle: Cycle) -> list[str]:
    reevaluation = progress.open_reevaluation(cycle)
    notices = [f"A re-evaluation is open. {reevaluation.said}"] if reevaluation else []
    founded = monitoring.founded_alerts().filter(cycle__project=cycle.project)
    if breaches := [str(alert.number) for alert in founded if alert.kind == "fairness"]:
        notices.append(f"Live results have broken the plan's limits: alert {listed(breaches)}.")
    reviewed = monitoring.withdrawals(cycle.project).exclude(independent=None)
    notices += [str(withdrawal(ruling)) for ruling in reviewed]
    if monitoring.counted_batches(cycle.project).filter(generated=True).exists():
        notices.append("Some live batches were generated, and describe no real people.")
    if failed := [test.title for test in other_tests(cycle) if test.verdict == Verdict.FAIL]:
        notices.append(f"Other stress tests in this cycle failed: {listed(failed)}.")
    release = progress.release_in_service(cycle.project)
    if release and (suspension := progress.suspension(release)):
        notices.append(f"Release {release.number} is suspended. {suspension.reason}")
    notices += [
        f"Kept in service under a waiver until {waiver.expires}. {waiver.finding} Reason: {waiver.reason}"
        for waiver in (monitoring.continuing_waivers(release) if release else ())
    ]
    if serious := [
        str(incident.number) for incident in monitoring.incidents(cycle.project) if incident.serious
    ]:
        notices.append(f"A serious incident is on record: number {listed(serious)}.")
    return notices


def _outcome(work: Run | Analysis) -> str:
    verdict = whole_verdict(work) if isinstance(work, Run) else work.verdict
    return verdict_name(verdict) if verdict else work.job.get_state_display()


def _runs(cycle: Cycle) -> list[Block]:
    nomination = experiments.nomination(cycle)
    rows = [
        (
            f"{run.title} (nominated)" if nomination and run == nomination.run else run.title,
            f"{run.dataset.title}; plan version {run.plan.version}; seed {run.seed}",
            f"{run.author}, {run.created:%Y-%m-%d}",
            _outcome(run),
        )
        for run in history.runs(cycle)
    ]
    rows += [
        (
            comparison.title,
            comparison.headline or comparison.job.get_state_display(),
            f"{comparison.author}, {comparison.created:%Y-%m-%d}",
            verdict_name(None),
        )
        for comparison in experiments.comparisons(cycle.project)
    ]
    rows += [
        (
            analysis.title,
            "Outside the plan",
            f"{analysis.author}, {analysis.created:%Y-%m-%d}",
            _outcome(analysis),
        )
        for analysis in Analysis.objects.filter(cycle__project=cycle.project, kind=Analysis.Kind.AUDIT)
    ]
    return blocks.titled(
        "Every run in this cycle" if cycle.number == 1 else "Every run, in every cycle",
        blocks.table(["Run", "On", "Started by", "Verdict"], rows, verdicts=[3]),
    )


def _alerts(cycle: Cycle) -> list[Block]:
    rows = [
        (alert.title, alert.release.number, alert.said, alert.state.capitalize())
        for alert in monitoring.alerts(cycle.project)
    ]
    return blocks.titled("Alerts in service", blocks.table(["Alert", "Release", "Finding", "State"], rows))


def _feedback(cycle: Cycle) -> list[Block]:
    rows = [
        (feedback.stakeholder.title, feedback.said, feedback.response)
        for feedback in Feedback.objects.filter(cycle=cycle)
    ]
    return blocks.titled(
        "Feedback from stakeholders", blocks.table(["From", "What they said", "Response"], rows)
    )


def late_blocks(cycle: Cycle, kind: str, fresh: Mapping[str, Document]) -> dict[str, list[Block]]:
    """The blocks that fill the places which the content leaves for them."""
    enclosed, fillings = drafts.enclosures(cycle, kind), {}
    for other in enclosed:
        document = fresh.get(other) or standing.current(cycle, other)
        fillings[f"enclosure.{other}"] = [
            blocks.file(f"{document.stem}.pdf", document.title, document.sha256)
            if document
            else blocks.text(
                f"The “{Document.Kind(other).label}” will be issued with this document, and embedded in its "
                "PDF."
            )
        ]
    if standing.DECLARATION in (kind, *enclosed):
        fillings["signature"] = _signature(cycle, standing.DECLARATION)
    if kind == drafts.RECORD:
        fillings["signature"] = _signature(cycle, kind)
    if kind == Document.Kind.POST_MARKET_PLAN:
        fillings["annex_iv"] = [blocks.text(_belonging(cycle))]
    return fillings


def _signature(cycle: Cycle, kind: str) -> list[Block]:
    signature = selectors.signature(cycle, drafts.draft(cycle, kind).digest)
    if signature is None:
        noun = "record" if kind == drafts.RECORD else "declaration"
        return [blocks.gap(f"a signature, without which the {noun} is a draft")]
    return [
        blocks.facts(
            [
                ("Signed by", f"{signature.name}, {signature.function}"),
                ("On behalf of", signature.on_behalf_of),
                ("Place and date", f"{signature.place}, {signature.created:%Y-%m-%d}"),
                ("To be looked at again by", str(signature.review_on or "")),
                (
                    "Signature",
                    f"Given electronically from the signer's own account, as event {signature.seq} of the "
                    "audit trail",
                ),
                ("Digest of the signed text", signature.content_digest),
            ]
        )
    ]


def _belonging(cycle: Cycle) -> str:
    if "annex_iv" not in drafts.due(cycle):
        return "This role and class call for no technical documentation, so the plan stands alone."
    version = len(selectors.versions(cycle, "annex_iv"))
    if standing.current(cycle, "annex_iv") is None:
        version += 1
    return (
        f"This plan is section 9 of the technical documentation for cycle {cycle.number}, from version "
        f"{version} of that file. Each version embeds the plan that belongs to it."
    )
