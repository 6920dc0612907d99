from unittest import mock

from compliance import pdf
from compliance.models import Document
from compliance.prompts import asked
from compliance.services import documents, statements
from fairbridge.selectors import latest_plan
from fairbridge.services import plans
from fbd_engine import gates
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.team.base import STORY


def without_layout():
    """Replaces the slow page layout, for tests in which the PDF's bytes do not matter."""
    return mock.patch.object(pdf, "render", lambda *parts, **_: b"%PDF-1.7\n" + repr(parts).encode())


class Deployment:
    def document(self, **changes):
        tasks = {
            task["key"]: {"status": "done", "note": "In place."}
            for task in latest_plan(self.cycle).content["tasks"]
        }
        plans.update_tasks(self.project, actor=self.owner, updates=tasks)
        self.plan_monitoring()
        given = {
            key: STORY["statements"].get(key, {"text": "Kept by the legal team."})
            for key in asked(self.cycle)
        }
        statements.save_statements(self.project, actor=self.owner, statements=given | changes)
        return self

    def issue(self):
        jobs.perform_now(documents.issue(self.project, actor=self.owner))
        return Document.objects.filter(cycle__project=self.project).last()

    def issue_due(self):
        """Whatever a release still waits for."""
        if self.gate(Phase.DEPLOYMENT).is_approved and not all(
            check.satisfied for check in gates.release_checks(self.cycle)
        ):
            self.issue()
