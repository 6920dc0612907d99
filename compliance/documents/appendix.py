"""What cannot be approved content: approvals and signatures, and what the team goes on exploring."""

from collections.abc import Mapping

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_
from django.utils.translation import pgettext

from compliance import selectors
from compliance.core.editions import Appendix
from compliance.documents import drafts, history, languages, modelling, retraining, standing, stress
from compliance.documents.approvals import phase_approvals, report_approval, translation_approval
from compliance.documents.days import dated
from compliance.models import Attachment, Document, InputSpecification, Statement
from compliance.prompts import PROMPTS
from compliance.provider import selectors as provider
from experimenter import selectors as experiments
from experimenter.causes import whole_verdict
from experimenter.models import Analysis, Run
from experimenter.monitoring import selectors as monitoring
from experimenter.monitoring.history import withdrawal
from experimenter.services import rechecks
from fairbridge.models import Feedback
from fairbridge.selectors import shown_entry
from fbd_engine import gates, progress
from fbd_engine.core import blocks, canonical, language
from fbd_engine.core.blocks import Block
from fbd_engine.core.messages import without_advice
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import listed, quoted
from fbd_engine.core.verdicts import Verdict, verdict_name
from fbd_engine.models import Cycle
from synthetic.selectors import other_tests

_NEWS = ("single_person", "notices", "candidates", "history", "blocks")
#: The kinds that list each of these one by one. Every summary tells of those that matter.
_DETAILED = {
    "runs": ("annex_iv", "model_card"),
    "stress": ("annex_iv", "model_card"),
    "alerts": ("annex_iv", "post_market_plan", "incident_report"),
    "feedback": ("annex_iv", "fria"),
}
REWORDED = N_(
    "The wording of this document is from a later version of Fair-by-Design than the one in which it "
    "was approved. The evidence, and the team's own words, are as approved."
)
RETRANSLATED = N_(
    "The standard wording of this document was changed after it was approved, by an upgrade or a corrected "
    "translation. The evidence, and the team's own words, are as approved."
)


def appendix(
    cycle: Cycle,
    kind: str = "annex_iv",
    subject: int | None = None,
    into: str = "",
    *,
    fresh: Mapping[str, Document] | None = None,
) -> Appendix:
    """``fresh`` holds the documents that are being issued together with this one."""
    with language.speaking(selectors.own_language(cycle)):
        original = _added(cycle, kind, subject, "", {} if into else fresh or {})
    if not into:
        return original
    with language.speaking(into):
        added = _added(cycle, kind, subject, into, fresh or {})
        approval, alone = translation_approval(cycle, kind, subject, into)
    # The phases' approvals are of no use to those who get a notice.
    added["blocks"] = [*approval, *([] if kind == drafts.NOTICES else added["blocks"])]
    added["single_person"] |= alone
    return languages.marked(cycle, added, original)


def _added(
    cycle: Cycle, kind: str, subject: int | None, into: str, fresh: Mapping[str, Document]
) -> Appendix:
    sources = drafts.grounds(cycle, kind, subject).sources
    run, is_short = sources.candidate.run, drafts.is_short(cycle, kind)
    if subject:
        approvals, alone = report_approval(cycle, kind, subject)
    else:
        approvals, alone = ([], False) if is_short else phase_approvals(cycle)
    tables = {"runs": _runs, "stress": stress.others, "alerts": _alerts, "feedback": _feedback}
    versions = [
        (earlier.version, dated(earlier.created), earlier.cycle.number, earlier.sha256[:16])
        for earlier in selectors.versions(cycle, kind, subject, into)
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
            _("Earlier versions"),
            blocks.table([_("Version"), _("Issued"), _("Cycle"), _("SHA-256 of the PDF")], versions),
        ),
        "late": {} if subject else late_blocks(cycle, kind, fresh, into),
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
    if not into and (approved_digest := _approved_otherwise(cycle, kind)):
        added["approved_digest"] = approved_digest
        added["notices"].insert(0, _(REWORDED if language.current() == language.ENGLISH else RETRANSLATED))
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
    items = {
        record.name if isinstance(record, InputSpecification) else str(PROMPTS[record.key].label)
        for kind in kinds
        for record in drafts.grounds(cycle, kind, None).records
        if isinstance(record, Statement | Attachment | InputSpecification) and record.seq > assessed.seq
    }
    words = _("Changed after the conformity assessment examined this file: {items}.").format(
        items=quoted(sorted(items))
    )
    return [words] if items else []


def has_news(cycle: Cycle, document: Document) -> bool:
    """Whether issuing the same content again would tell of later runs, alerts or approvals."""
    now = appendix(cycle, document.kind, document.subject, document.into)
    return any(now.get(key) != document.appendix.get(key) for key in _NEWS)


@without_advice()
def _withheld_today(run: Run) -> list[str]:
    doubts = " ".join(rechecks.of(run).doubts)
    return (
        [
            _("Version 0.1.0 recorded this pass, and today's rules would withhold it. {doubts}").format(
                doubts=doubts
            )
        ]
        if doubts
        else []
    )


def _notices(cycle: Cycle) -> list[str]:
    reevaluation = progress.open_reevaluation(cycle)
    notices = (
        [_("A re-evaluation is open. {reason}").format(reason=reevaluation.said)] if reevaluation else []
    )
    founded = monitoring.founded_alerts().filter(cycle__project=cycle.project)
    if breaches := [str(alert.number) for alert in founded if alert.kind == "fairness"]:
        notices.append(
            _("Live results have broken the plan's limits: alert {numbers}.").format(numbers=listed(breaches))
        )
    reviewed = monitoring.withdrawals(cycle.project).exclude(independent=None)
    notices += [str(withdrawal(ruling)) for ruling in reviewed]
    if monitoring.counted_batches(cycle.project).filter(generated=True).exists():
        notices.append(_("Some live batches were generated, and describe no real people."))
    if failed := [test.title for test in other_tests(cycle) if test.verdict == Verdict.FAIL]:
        notices.append(_("Other stress tests in this cycle failed: {tests}.").format(tests=listed(failed)))
    release = progress.release_in_service(cycle.project)
    if release and (suspension := progress.suspension(release)):
        notices.append(
            _("Release {number} is suspended. {reason}").format(
                number=release.number, reason=suspension.reason
            )
        )
    notices += [
        _("Kept in service under a waiver until {day:%Y-%m-%d}. {finding} Reason: {reason}").format(
            day=waiver.expires, finding=gates.waived_finding(waiver), reason=waiver.reason
        )
        for waiver in (monitoring.continuing_waivers(release) if release else ())
    ]
    if serious := [
        str(incident.number) for incident in monitoring.incidents(cycle.project) if incident.serious
    ]:
        notices.append(
            _("A serious incident is on record: number {numbers}.").format(numbers=listed(serious))
        )
    return notices


def _outcome(work: Run | Analysis) -> str:
    verdict = whole_verdict(work) if isinstance(work, Run) else work.verdict
    return verdict_name(verdict) if verdict else work.job.get_state_display()


def _runs(cycle: Cycle) -> list[Block]:
    nomination = experiments.nomination(cycle)
    rows = [
        (
            _("{title} (nominated)").format(title=run.title)
            if nomination and run == nomination.run
            else run.title,
            _("{title}; plan version {version}; seed {seed}").format(
                title=run.dataset.title, version=run.plan.version, seed=run.seed
            ),
            f"{run.author}, {dated(run.created)}",
            _outcome(run),
        )
        for run in history.runs(cycle)
    ]
    rows += [
        (
            comparison.title,
            comparison.headline or comparison.job.get_state_display(),
            f"{comparison.author}, {dated(comparison.created)}",
            verdict_name(None),
        )
        for comparison in experiments.comparisons(cycle.project)
    ]
    rows += [
        (
            analysis.title,
            _("Outside the plan"),
            f"{analysis.author}, {dated(analysis.created)}",
            _outcome(analysis),
        )
        for analysis in Analysis.objects.filter(cycle__project=cycle.project, kind=Analysis.Kind.AUDIT)
    ]
    return blocks.titled(
        _("Every run in this cycle") if cycle.number == 1 else _("Every run, in every cycle"),
        blocks.table(
            [_("Run"), pgettext("data that a run used", "On"), _("Started by"), _("Verdict")],
            rows,
            verdicts=[3],
        ),
    )


def _alerts(cycle: Cycle) -> list[Block]:
    states = {
        "raised": pgettext("alert", "Raised"),
        "acknowledged": pgettext("alert", "Acknowledged"),
        "resolved": pgettext("alert", "Resolved"),
    }
    rows = [
        (alert.title, alert.release.number, alert.said, states[alert.state])
        for alert in monitoring.alerts(cycle.project)
    ]
    return blocks.titled(
        _("Alerts in service"), blocks.table([_("Alert"), _("Release"), _("Finding"), _("State")], rows)
    )


def _feedback(cycle: Cycle) -> list[Block]:
    rows = [
        (shown_entry(cycle, feedback.stakeholder.title), feedback.said, feedback.response)
        for feedback in Feedback.objects.filter(cycle=cycle)
    ]
    return blocks.titled(
        _("Feedback from stakeholders"),
        blocks.table([pgettext("who gave feedback", "From"), _("What they said"), _("Response")], rows),
    )


def late_blocks(
    cycle: Cycle, kind: str, fresh: Mapping[str, Document], into: str = ""
) -> dict[str, list[Block]]:
    """The blocks that fill the places which the content leaves for them."""
    enclosed, fillings = drafts.enclosures(cycle, kind), {}
    for other in enclosed:
        document = fresh.get(other) or standing.current(cycle, other, None, into)
        fillings[f"enclosure.{other}"] = [
            blocks.file(f"{document.stem}.pdf", document.title, document.sha256)
            if document
            else blocks.text(
                _("The “{label}” will be issued with this document, and embedded in its PDF.").format(
                    label=Document.Kind(other).label
                )
            )
        ]
    if standing.DECLARATION in (kind, *enclosed):
        fillings["signature"] = _signature(cycle, standing.DECLARATION)
    if kind == drafts.RECORD:
        fillings["signature"] = _signature(cycle, kind)
    if into and "signature" in fillings:
        fillings["signature"].append(blocks.note(_("The signature was given under the original text.")))
    if kind == Document.Kind.POST_MARKET_PLAN:
        fillings["annex_iv"] = [blocks.text(_belonging(cycle, into))]
    return fillings


def _signature(cycle: Cycle, kind: str) -> list[Block]:
    signature = selectors.signature(cycle, drafts.draft(cycle, kind).digest)
    if signature is None:
        if kind == drafts.RECORD:
            return [blocks.gap(_("a signature, without which the record is a draft"))]
        return [blocks.gap(_("a signature, without which the declaration is a draft"))]
    return [
        blocks.facts(
            [
                (_("Signed by"), f"{signature.name}, {signature.function}"),
                (_("On behalf of"), signature.on_behalf_of),
                (_("Place and date"), f"{signature.place}, {dated(signature.created)}"),
                (_("To be looked at again by"), dated(signature.review_on)),
                (
                    _("Signature"),
                    _(
                        "Given electronically from the signer's own account, as event {seq} of the "
                        "audit trail"
                    ).format(seq=signature.seq),
                ),
                (_("Digest of the signed text"), signature.content_digest),
            ]
        )
    ]


def _belonging(cycle: Cycle, into: str) -> str:
    if "annex_iv" not in drafts.due(cycle):
        return _("This role and class call for no technical documentation, so the plan stands alone.")
    version = len(selectors.versions(cycle, "annex_iv", None, into))
    if standing.current(cycle, "annex_iv", None, into) is None:
        version += 1
    return _(
        "This plan is section 9 of the technical documentation for cycle {number}, from version "
        "{version} of that file. Each version embeds the plan that belongs to it."
    ).format(number=cycle.number, version=version)
