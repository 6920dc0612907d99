import numpy as np
import pandas as pd
from django.core.files.base import ContentFile

from compliance.retraining import intake, standing, steps
from experimenter.monitoring import shipping
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.team import STORY, Team
from tests.team.deployment import without_layout

ROLES = {"sensitive": ["sex"], "outcome": "repaid", "favourable": ["yes"]}
PLANNED = {
    "text": "We retrain it each quarter on the same inputs, and release it only if it passes the plan."
}


def loans(seed, rows=8000, gap=0.0):
    """Incomes decide who repays. With a ``gap``, women's are lower by that many standard deviations."""
    random = np.random.default_rng(seed)
    sex = random.choice(["Female", "Male"], rows)
    income, debt = random.normal(-gap * (sex == "Female")), random.normal(size=rows)
    repaid = 2 * income - debt + random.normal(size=rows) > 0
    return pd.DataFrame(
        {
            "sex": sex,
            "income": (40_000 + 9000 * income).round().astype(int),
            "debt": (9000 + 2000 * debt).round().astype(int),
            "loan": random.choice(["car", "home", "study"], rows),
            "repaid": np.where(repaid, "yes", "no"),
        }
    )


class Provider(Team):
    """Of a high-risk system, whose accuracy the product measures."""

    def plan(self, **answers):
        given = {"accuracy_measure": "accuracy"} | answers
        self.to_risk().assess(**given).adopt()
        self.approve(Phase.RISK)
        return self

    def first_release(self, planned=PLANNED):
        """For a team that has submitted a model."""
        self.answer(**STORY["answers"]["development"])
        self.approve(Phase.DEVELOPMENT)
        self.document(planned_changes=planned).approve(Phase.DEPLOYMENT)
        self.release()
        return self

    def work(self):
        with without_layout():
            while job := self.project.jobs.filter(state="queued").first():
                jobs.perform_now(job)

    def send_model(self, frame, model=None, actor=None, **options):
        data = ContentFile(frame.to_csv(index=False).encode(), "loans.csv")
        file = model and ContentFile(model, "model.txt")
        self.sent = intake.submit(
            self.project, actor=actor or self.contributor, data=data, model=file, **options
        )
        self.work()
        return self.stands()

    def stands(self):
        fresh = type(self.sent).objects.get(pk=self.sent.pk)
        return standing.of(self.cycle, fresh, sees_rows=True)

    def review_retrain(self, actor=None, **options):
        options = {"digest": self.gate(Phase.DEPLOYMENT).digest, "approve": True} | options
        steps.review(self.project, self.sent, actor=actor or self.reviewer, **options)
        self.work()
        return self.stands()

    def refusal(self, model=None):
        return " ".join(shipping.ask(self.project, model=model).public()["reasons"])
