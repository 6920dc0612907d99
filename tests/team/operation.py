from experimenter.services import monitoring
from fbd_engine.core.phases import Phase
from fbd_engine.services import lifecycle
from tests.team.base import STORY


class Operation:
    def plan_monitoring(self):
        monitoring.plan_monitoring(self.project, actor=self.owner, **STORY["monitoring"])

    def release(self):
        return lifecycle.record_release(self.project, actor=self.owner, name="1.0")

    def to_monitoring(self):
        """As a deployer, for whom no PDF is due, which keeps this quick."""
        self.to_deployment(scoping={"activities": ["use"], "changes_made": []}).document().approve(
            Phase.DEPLOYMENT
        )
        self.release()
        return self

    def batch(self, data, **changes):
        upload = self.upload(data, "batch.csv", purpose="monitoring")
        return self.finish(
            monitoring.check_batch(
                self.project,
                upload,
                actor=self.owner,
                columns=monitoring.released_columns(self.project) | changes,
            )
        )

    def decide(self, outcome):
        lifecycle.propose_decision(
            self.project, actor=self.owner, outcome=outcome, reason="Agreed by the board."
        )
