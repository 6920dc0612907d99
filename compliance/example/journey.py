"""Takes the example through the six phases, using the same services as the pages."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from django.core.files.base import ContentFile

from compliance.models import Document
from compliance.services import documents, statements
from experimenter import selectors
from experimenter.core import experiments
from experimenter.core.cases import prepare
from experimenter.models import Run, Upload
from experimenter.services import datasets, monitoring, runs
from fairbridge.core import loading
from fairbridge.models import Risk, Stakeholder
from fairbridge.selectors import classification, suggested_risks
from fairbridge.services import answers, plans, registers
from fbd_engine import gates
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.models import Decision, Role, User
from fbd_engine.services import accounts, jobs, lifecycle, projects, reviews
from synthetic.core.credit import credit_applications

ACCOUNTS = {
    "owner": "Demo owner",
    "reviewer": "Demo reviewer",
    "auditor": "Demo auditor",
    "officer": "Demo compliance officer",
}
_STORY = Path(__file__).with_name("credit.yaml")


def story() -> dict[str, Any]:
    """What the example's team types. Every figure is computed."""
    return dict(loading.plain(loading.parse_yaml(_STORY, loading.read_text(_STORY))))


def account(role: str, password: str | None = None) -> User:
    return accounts.demo_account(
        f"demo-{role}", ACCOUNTS[role], password=password, is_officer=role == "officer"
    )


class Journey:
    def __init__(self, *, say: Callable[[str], None]) -> None:
        self.say, self.story = say, story()
        self.owner, self.reviewer = account("owner"), account("reviewer")
        self.project = projects.create_project(actor=self.owner, **self.story["project"])
        for role in (Role.REVIEWER, Role.AUDITOR):
            projects.set_member(self.project, actor=self.owner, username=account(role).username, role=role)

    def up_to_documents(self) -> None:
        self.scope()
        self.assess_risks()
        self.develop()
        self.prepare_deployment()

    def from_documents_on(self) -> Document:
        document = self.release()
        self.monitor()
        self.reevaluate()
        return document

    def approve(self, phase: Phase) -> None:
        submission = reviews.submit(self.project, phase, actor=self.owner)
        reviews.review(
            self.project, phase, actor=self.reviewer, digest=submission.manifest_digest, approve=True
        )

    def scope(self) -> None:
        answers.save_answers(self.project, actor=self.owner, answers=self.story["answers"]["scoping"])
        lines = [
            registers.save_line(self.project, Stakeholder, actor=self.owner, values=each)
            for each in self.story["stakeholders"]
        ]
        registers.record_feedback(self.project, lines[0].key, actor=self.owner, **self.story["feedback"])
        self.approve(Phase.SCOPING)
        found = classification(self.project.current_cycle())
        self.say(f"1. Scoping: {found.label}, {', '.join(found.basis)}.")

    def assess_risks(self) -> None:
        answers.save_answers(self.project, actor=self.owner, answers=self.story["answers"]["risk"])
        for suggestion in suggested_risks(self.project.current_cycle()):
            registers.save_line(
                self.project,
                Risk,
                actor=self.owner,
                values=suggestion | self.story["risks"][suggestion["suggestion"]],
            )
        plan = plans.adopt_plan(self.project, actor=self.owner)
        self.approve(Phase.RISK)
        self.say(f"2. Risk assessment: plan adopted. {plan.summary}")

    def _upload(self, frame: pd.DataFrame, name: str, purpose: str) -> Upload:
        file = ContentFile(frame.to_csv(index=False).encode(), name=name)
        return datasets.upload_file(
            self.project, actor=self.owner, file=file, purpose=purpose, generated=True
        )

    def _finish(self, run: Run) -> Run:
        jobs.perform_now(run.job)
        run = selectors.all_runs(self.project).get(pk=run.pk)
        self.say(f"   {run.title}: {run.verdict}. {run.report()['finding']}")
        return run

    def develop(self) -> None:
        self.say("3. Development and evaluation:")
        project, owner = self.project, self.owner
        upload = self._upload(
            credit_applications(40_000, seed=1), "generated-applications.csv", Upload.Purpose.DEVELOPMENT
        )
        dataset = datasets.confirm_dataset(project, upload, actor=owner, columns=self.story["columns"])
        self._finish(runs.start_run(project, dataset, actor=owner))
        plain = self._finish(runs.start_run(project, dataset, actor=owner, learner="logistic"))
        runs.nominate(project, plain, actor=owner, reason=self.story["nominations"]["plain"])
        answers.save_answers(project, actor=owner, answers=self.story["answers"]["development"])
        try:
            reviews.submit(project, Phase.DEVELOPMENT, actor=owner)
        except Blocked:
            blockers = gates.gate(project.current_cycle(), Phase.DEVELOPMENT).blockers
            self.say(
                "   The gate stays closed: "
                f"{', '.join(f'{each.label} ({each.status})' for each in blockers)}."
            )
        self.candidate = self._finish(
            runs.start_run(project, dataset, actor=owner, learner="logistic", method="reweighing")
        )
        runs.nominate(project, self.candidate, actor=owner, reason=self.story["nominations"]["reweighed"])
        self.approve(Phase.DEVELOPMENT)

    def prepare_deployment(self) -> None:
        plans.update_tasks(self.project, actor=self.owner, updates=self.story["tasks"])
        monitoring.plan_monitoring(self.project, actor=self.owner, **self.story["monitoring"])
        statements.save_statements(self.project, actor=self.owner, statements=self.story["statements"])
        self.approve(Phase.DEPLOYMENT)

    def release(self) -> Document:
        jobs.perform_now(documents.issue(self.project, actor=self.owner))
        release = lifecycle.record_release(self.project, actor=self.owner, name=self.story["release"])
        self.say(f"4. Deployment: Annex IV issued, and release {release.number} recorded.")
        return Document.objects.get(pk=release.manifest["issued.annex_iv"]["record"])

    def monitor(self) -> None:
        """New applicants, decided by the released model. Their outcomes are not known yet."""
        self.say("5. Monitoring:")
        data, experiment = self.candidate.dataset, runs.experiment_of(self.candidate)
        model = experiments.fit(datasets.read(data.upload, data.as_layout()).frame, experiment)
        batch = credit_applications(12_000, seed=2)
        cases = prepare(batch, experiment.roles)
        batch["decision"] = np.where(model.decide(model.scores(batch, cases), cases), "approve", "refuse")
        upload = self._upload(
            batch[["application_id", "sex", "age", "decision"]],
            "generated-first-quarter.csv",
            Upload.Purpose.MONITORING,
        )
        columns = monitoring.released_columns(self.project) | {"outcome": None, "decision": "decision"}
        self._finish(monitoring.check_batch(self.project, upload, actor=self.owner, columns=columns))

    def reevaluate(self) -> None:
        words = self.story["reevaluation"]
        lifecycle.request_reevaluation(self.project, actor=self.owner, reason=words["opened"])
        lifecycle.propose_decision(
            self.project, actor=self.owner, outcome=Decision.Outcome.CONTINUE, reason=words["decided"]
        )
        self.approve(Phase.REEVALUATION)
        self.say("6. Re-evaluation: the release continues.")
