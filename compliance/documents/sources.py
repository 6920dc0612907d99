"""Everything that one document may be filled from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from compliance import selectors
from compliance.core.editions import Content
from compliance.models import Attachment, ModelSubmission, Statement
from compliance.retraining.selectors import foreseen
from experimenter.candidate import Candidate
from experimenter.core.reports.audits import AuditReport
from experimenter.models import Run
from experimenter.monitoring.models import Incident
from fairbridge import selectors as rules
from fairbridge.core.classification import Classification
from fairbridge.models import Plan
from fbd_engine import progress
from fbd_engine.core import canonical
from fbd_engine.core.phases import Phase
from fbd_engine.models import Cycle
from fbd_engine.models.projects import per_cycle


@per_cycle
def _report(cycle: Cycle, run: Run) -> AuditReport:
    return run.report()


@per_cycle
def _result_digest(cycle: Cycle, run: Run) -> str:
    return run.result.digest


@dataclass(frozen=True)
class Draft:
    content: Content
    basis: str

    @cached_property
    def digest(self) -> str:
        return canonical.digest("content", self.content)

    @property
    def gaps(self) -> list[str]:
        printed = (block for section in self.content["sections"] for block in section["blocks"])
        return list(dict.fromkeys(block["what"] for block in printed if block["type"] == "gap"))


@dataclass(frozen=True)
class Sources:
    cycle: Cycle
    candidate: Candidate
    #: The last event that the content may tell of, so that releasing or exploring changes nothing in it.
    up_to: int = 0
    reported: Incident | None = None
    #: By kind, the documents that this one embeds. They are drafted before it.
    enclosed: Mapping[str, Draft] = field(default_factory=dict)

    @property
    def is_tested(self) -> bool:
        return self.candidate.run is not None

    @property
    def run(self) -> Run:
        """Only for a part that has ``needs_run``, or that has asked `is_tested`."""
        assert self.candidate.run is not None
        return self.candidate.run

    @property
    def retrain(self) -> ModelSubmission | None:
        """The run's submission, if it is a retrain that keeps earlier approvals."""
        retrain = foreseen(self.cycle) if self.is_tested and not self.reported else None
        return retrain if retrain and retrain.run_id == self.run.pk else None

    @property
    def plan(self) -> Plan:
        plan = self.run.plan if self.is_tested else rules.latest_plan(self.cycle)
        assert plan is not None
        return plan

    @property
    def subject(self) -> int | None:
        return self.reported.number if self.reported else None

    @cached_property
    def submitted_at(self) -> int | None:
        """The event that put this content before a reviewer, unless they sent it back.

        A later note lapses no approval, so it must not get into the content unread.
        """
        for submission in progress.submissions(self.cycle):
            if submission.phase == Phase.DEPLOYMENT and submission.seq > self.up_to:
                review = getattr(submission, "review", None)
                if review is None or review.approved:
                    return submission.seq
        return None

    @property
    def incident(self) -> Incident:
        assert self.reported is not None
        return self.reported

    @property
    def report(self) -> AuditReport:
        return _report(self.cycle, self.run)

    @property
    def is_numeric(self) -> bool:
        """The run compares numbers or ranks, not decisions."""
        return self.is_tested and self.report.audit.output != "decision"

    @property
    def result_digest(self) -> str:
        return _result_digest(self.cycle, self.run)

    @property
    def classification(self) -> Classification:
        return rules.classification(self.cycle)

    @property
    def answers(self) -> dict[str, Any]:
        return rules.evaluation(self.cycle).counted

    @property
    def statements(self) -> dict[str, Statement]:
        return selectors.statements(self.cycle, self.subject)

    @property
    def attachments(self) -> list[Attachment]:
        return selectors.attachments(self.cycle, self.subject)

    def holds(self, *keys: str) -> bool:
        """Whether any of these rules is known to hold."""
        evaluation = rules.evaluation(self.cycle)
        return any(key in evaluation.book.rules and evaluation.truth(key).value for key in keys)

    def said(self, key: str) -> str:
        statement = selectors.statements(self.cycle, None).get(key)
        return statement.text if statement and statement.applies else ""
