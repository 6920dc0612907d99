"""The example in service."""

import numpy as np
from django.core.files.base import ContentFile

from compliance.example.cast import Cast
from experimenter.core import experiments
from experimenter.core.cases import prepare
from experimenter.monitoring import services as monitoring
from experimenter.services import datasets, runs
from fbd_engine.core.phases import Phase
from fbd_engine.models import Decision
from fbd_engine.services import lifecycle
from synthetic.core.credit import credit_applications


class Operation(Cast):
    def plan_monitoring(self) -> None:
        monitoring.plan_monitoring(self.project, actor=self.owner, **self.story["monitoring"])

    def monitor(self) -> None:
        """New applicants, decided by the released model. Their outcomes are not known yet."""
        self.say("5. Monitoring:")
        data, experiment = self.candidate.dataset, runs.experiment_of(self.candidate)
        model = experiments.fit(datasets.read(data.upload, data.as_layout()).frame, experiment)
        batch = credit_applications(12_000, seed=2)
        cases = prepare(batch, experiment.roles)
        batch["decision"] = np.where(model.decide(model.scores(batch, cases), cases), "approve", "refuse")
        file = ContentFile(
            batch[["application_id", "sex", "age", "decision"]].to_csv(index=False).encode(),
            name="generated-first-quarter.csv",
        )
        checked = monitoring.check_batch(
            self.project, actor=self.owner, file=file, outcome=None, decision="decision"
        )
        self.say(f"   Monitored batch: {checked.verdict}. {checked.report()['finding']}")

    def reevaluate(self) -> None:
        words = self.story["reevaluation"]
        lifecycle.request_reevaluation(self.project, actor=self.owner, reason=words["opened"])
        lifecycle.propose_decision(
            self.project, actor=self.owner, outcome=Decision.Outcome.CONTINUE, reason=words["decided"]
        )
        self.approve(Phase.REEVALUATION)
        self.say("6. Re-evaluation: the release continues.")
