"""A document's content as it stands, and the appendix that is added when it is issued."""

from dataclasses import dataclass
from typing import Any

from django.utils import translation

from compliance import prompts
from compliance.core import blocks
from compliance.documents import annex_iv
from compliance.models import Document
from experimenter import selectors as experiments
from experimenter.core.wording import VERDICT_NAMES
from experimenter.models import Analysis
from fairbridge import selectors
from fairbridge.models import Feedback, SignOff
from fbd_engine import gates, progress
from fbd_engine.core import canonical
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.core.text import listed
from fbd_engine.models import Cycle
from fbd_engine.models.projects import per_cycle


@dataclass(frozen=True)
class Draft:
    content: dict[str, Any]
    basis: str

    @property
    def digest(self) -> str:
        return canonical.digest("content", self.content)


@per_cycle
def draft(cycle: Cycle) -> Draft:
    nomination = experiments.nomination(cycle)
    if nomination is None or not progress.has_reached(cycle, Phase.DEPLOYMENT):
        raise Blocked(
            translation.gettext("The technical documentation is drafted once development is approved.")
        )
    own = [
        *prompts.statements(cycle).values(),
        *selectors.task_updates(cycle).values(),
        *filter(None, [experiments.monitoring_plan(cycle)]),
    ]
    earlier = [gates.gate(cycle, phase) for phase in BEFORE_RELEASE[:-1]]
    approvals = [gate.approval for gate in earlier if gate.approval]
    basis = canonical.digest(
        "content",
        [
            cycle.project.name,
            [gate.digest for gate in earlier],
            sorted(record.digest for record in own + approvals),
        ],
    )
    # Issued content is reused, so that new wording in a later version of the product lapses no approval.
    if issued := Document.objects.filter(cycle=cycle, basis=basis).last():
        return Draft(issued.content, basis)
    with translation.override("en"):
        content = annex_iv.build(cycle, nomination.run, up_to=max(record.seq for record in own + approvals))
    return Draft(canonical.loads(canonical.dumps(content)), basis)


def appendix(cycle: Cycle) -> dict[str, Any]:
    """What cannot be approved content: the approvals themselves, and what the team goes on exploring."""
    approved = [
        (gate, gate.approval)
        for gate in (gates.gate(cycle, phase) for phase in BEFORE_RELEASE)
        if gate.approval and gate.is_approved
    ]
    alone = any(not review.independent for _, review in approved) or any(
        check.waiver and not check.waiver.independent for gate, _ in approved for check in gate.checks
    )
    nomination = experiments.nomination(cycle)
    alone = alone or SignOff.objects.filter(cycle=cycle, independent=False).exists()
    monitored = [run for run in experiments.batches(cycle.project) if run.outcome]
    reevaluation = progress.open_reevaluation(cycle)
    with translation.override("en"):
        notices = [f"A re-evaluation is open. {reevaluation.reason}"] if reevaluation else []
        if failed := [str(run.number) for run in monitored if run.verdict == "fail"]:
            notices.append(
                f"Live decisions have broken the plan's limits, in run {listed(failed)}. "
                "The last part lists every batch."
            )
        batches = [
            (
                f"Run {run.number}, {run.created:%Y-%m-%d}",
                run.release and run.release.number,
                run.report()["finding"],
                VERDICT_NAMES[str(run.verdict)],
            )
            for run in monitored
        ]
        approvals = [
            (
                gate.name,
                review.submission.author,
                f"{review.author}" + ("" if review.independent else " (single-person mode)"),
                f"{review.created:%Y-%m-%d %H:%M} UTC",
                gate.digest[:16],
            )
            for gate, review in approved
        ]
        runs = [
            (
                run.title + " (nominated)" * bool(nomination and run == nomination.run),
                f"{run.dataset.title}; plan version {run.plan.version}; seed {run.seed}",
                VERDICT_NAMES.get(run.verdict or "", run.job.get_state_display()),
            )
            for run in experiments.runs(cycle)
        ]
        runs += [
            (
                each.title,
                "Outside the plan",
                VERDICT_NAMES.get(each.verdict or "", each.job.get_state_display()),
            )
            for each in Analysis.objects.filter(cycle=cycle, kind=Analysis.Kind.AUDIT)
        ]
        feedback = [
            (each.stakeholder.title, each.said, each.response)
            for each in Feedback.objects.filter(cycle=cycle)
        ]
    return {
        "single_person": alone or cycle.project.single_person,
        "notices": notices,
        "blocks": [
            *blocks.titled(
                "Approvals",
                blocks.table(["Phase", "Submitted by", "Approved by", "When", "Evidence digest"], approvals),
            ),
            *blocks.titled("Every run in this cycle", blocks.table(["Run", "On", "Verdict"], runs)),
            *blocks.titled(
                "Monitored batches", blocks.table(["Batch", "Release", "Finding", "Verdict"], batches)
            ),
            *blocks.titled(
                "Feedback from stakeholders", blocks.table(["From", "What they said", "Response"], feedback)
            ),
        ],
    }
