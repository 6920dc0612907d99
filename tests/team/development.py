from io import BytesIO

import pandas as pd
from django.core.files.base import ContentFile

from experimenter.services import datasets
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from synthetic import selectors
from synthetic.models import StressTest
from synthetic.services import stress
from tests.team.base import STORY


def as_before(rows, decisions=None, scores=None, values=None):
    """The answers of a model that no change of input moves. A row id starts with its row's number."""
    ids = pd.read_csv(BytesIO(rows), usecols=["row_id"])
    positions = ids["row_id"].str.extract(r"(\d+)")[0].astype(int) - 1
    given = {"decision": decisions, "score": scores, "value": values}
    answers = {name: each.to_numpy()[positions] for name, each in given.items() if each is not None}
    return ids.assign(**answers).to_csv(index=False).encode()


class Development:
    def scenario_rows(self, **scope):
        return b"".join(stress.scenario_rows(self.project, actor=self.owner, **scope).streaming_content)

    def stress(self, answer=None, **scope):
        """``answer`` turns the scenario rows into an outside model's answers."""
        run, file = stress.nominated_run(self.cycle), None
        if stress.needs_answers(StressTest(run=run, every_dial=any(scope.values()))):
            rows = self.scenario_rows(**scope)
            file = ContentFile(
                answer(rows) if answer else self._as_before(rows, run.dataset), name="answers.csv"
            )
        test = stress.start_test(self.project, actor=self.owner, file=file, **scope)
        jobs.perform_now(test.job)
        return selectors.all_tests(self.project).get(pk=test.pk)

    def _as_before(self, rows, dataset):
        frame = datasets.shaped(dataset).frame
        return as_before(
            rows, *(frame.get(dataset.roles.get(each)) for each in ("decision", "score", "value"))
        )

    def withstand(self):
        """Settle the stress check, by a waiver if need be, for tests that are about something else."""
        if self.nominated.plan.stress and self.stress().verdict not in ("pass", None):
            self.waive(Phase.DEVELOPMENT, "stress", days=365, reason="Accepted under stress.")
        return self

    def develop(self, data=None, **options):
        self.nominate(self.run(self.data(data), **options))
        self.answer(**STORY["answers"]["development"])
        return self.withstand()

    def to_deployment(self, **options):
        self.to_development(**options).develop().approve(Phase.DEVELOPMENT)
        return self
