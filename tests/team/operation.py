from django.core.files.base import ContentFile

from experimenter.monitoring import services as monitoring
from fbd_engine.core.phases import Phase
from fbd_engine.services import lifecycle
from tests.team.base import STORY


class Operation:
    def plan_monitoring(self):
        monitoring.plan_monitoring(self.project, actor=self.owner, **STORY["monitoring"])

    def release(self):
        self.issue_due()
        return lifecycle.record_release(self.project, actor=self.owner, name="1.0")

    def to_monitoring(self):
        """As a deployer, for whom no PDF is due, which keeps this quick."""
        self.to_deployment(scoping={"activities": ["use"], "changes_made": []}).document().approve(
            Phase.DEPLOYMENT
        )
        self.release()
        return self

    def batch(self, data):
        return monitoring.check_batch(
            self.project, actor=self.owner, file=ContentFile(data, name="batch.csv")
        )

    def decide(self, outcome):
        lifecycle.propose_decision(
            self.project, actor=self.owner, outcome=outcome, reason="Agreed by the board."
        )
