"""Takes a project to any stage through the real services, on small tables with exact rates."""

from datetime import timedelta

from django.core.files.base import ContentFile
from django.utils import timezone

from compliance.example.journey import story
from compliance.models import Document
from compliance.prompts import asked
from compliance.services import documents, statements
from experimenter import selectors
from experimenter.services import datasets, monitoring, runs
from fairbridge.models import Risk, Stakeholder
from fairbridge.selectors import latest_plan, suggested_risks
from fairbridge.services import answers, plans, registers
from fbd_engine import gates
from fbd_engine.core.phases import Phase
from fbd_engine.models import Role, User
from fbd_engine.services import accounts, jobs, lifecycle, projects, reviews

STORY = story()
PASSWORD = "correct horse battery"
COLUMNS = {"grounds": {"sex": "sex"}, "outcome": "repaid", "favourable": ["yes"], "decision": "approved"}


def table(women=0.5, men=0.5, size=1000):
    """A CSV in which exactly these shares of each group are approved."""
    rows = []
    for sex, rate in (("Female", women), ("Male", men)):
        for index in range(size):
            repaid, approved = ("yes" if each else "no" for each in (index % 3, index < rate * size))
            rows.append(f"{sex},{repaid},{approved},{index % 3 * 10 + index % 17},secret-{sex}-{index}")
    return "\n".join(["sex,repaid,approved,income,name", *rows]).encode()


class Team:
    def __init__(self, name="Loans"):
        self.admin = User.objects.filter(username="admin").first() or accounts.create_administrator(
            code=accounts.setup_code(), username="admin", name="Administrator", password=PASSWORD
        )
        for role in (*Role.values, "officer", "outsider"):
            user = User.objects.filter(username=role).first() or accounts.create_account(
                actor=self.admin,
                username=role,
                name=f"The {role}",
                password=PASSWORD,
                is_officer=role == "officer",
            )
            setattr(self, role, user)
        self.project = projects.create_project(actor=self.owner, name=name)
        for role in (Role.CONTRIBUTOR, Role.REVIEWER, Role.AUDITOR):
            projects.set_member(self.project, actor=self.owner, username=role, role=role)

    @property
    def cycle(self):
        return self.project.current_cycle()

    def gate(self, phase):
        return gates.gate(self.cycle, phase)

    def check(self, phase, key):
        return next(check for check in self.gate(phase).checks if check.key == key)

    def answer(self, **given):
        answers.save_answers(self.project, actor=self.owner, answers=given)

    def submit(self, phase, actor=None):
        return reviews.submit(self.project, phase, actor=actor or self.owner)

    def review(self, phase, actor=None, **options):
        options = {"digest": self.gate(phase).digest, "approve": True} | options
        return reviews.review(self.project, phase, actor=actor or self.reviewer, **options)

    def approve(self, *phases):
        for phase in phases:
            self.submit(phase)
            self.review(phase)

    def waive(self, phase, key, actor=None, days=30, reason="Accepted while a new model is built."):
        expires, digest = timezone.localdate() + timedelta(days=days), self.check(phase, key).digest
        return reviews.waive(
            self.project,
            phase,
            actor=actor or self.reviewer,
            check=key,
            digest=digest,
            reason=reason,
            expires=expires,
        )

    def scope(self, **changes):
        self.answer(**STORY["answers"]["scoping"] | changes)
        self.stakeholder = registers.save_line(
            self.project, Stakeholder, actor=self.owner, values=STORY["stakeholders"][0]
        )
        return self

    def assess(self, **changes):
        self.answer(**STORY["answers"]["risk"] | {"grounds_with_data": ["sex"]} | changes)
        values = suggested_risks(self.cycle)[0] | STORY["risks"]["hazard_labels"]
        self.risk = registers.save_line(self.project, Risk, actor=self.owner, values=values)
        return self

    def adopt(self, **options):
        return plans.adopt_plan(self.project, actor=self.owner, **options)

    def to_risk(self, **scoping):
        self.scope(**scoping).approve(Phase.SCOPING)
        return self

    def to_development(self, scoping=None, **risk):
        self.to_risk(**scoping or {}).assess(**risk).adopt()
        self.approve(Phase.RISK)
        return self

    def upload(self, data, name="cases.csv", **options):
        return datasets.upload_file(
            self.project, actor=self.owner, file=ContentFile(data, name=name), **options
        )

    def data(self, data=None, columns=COLUMNS, **options):
        self.dataset = datasets.confirm_dataset(
            self.project, self.upload(data or table(), **options), actor=self.owner, columns=columns
        )
        return self.dataset

    def finish(self, run):
        jobs.perform_now(run.job)
        return selectors.all_runs(self.project).get(pk=run.pk)

    def run(self, dataset=None, **options):
        return self.finish(runs.start_run(self.project, dataset or self.dataset, actor=self.owner, **options))

    def nominate(self, run):
        runs.nominate(self.project, run, actor=self.owner, reason="It is the system in use.", held_out=True)
        self.nominated = run

    def develop(self, data=None, **options):
        self.nominate(self.run(self.data(data), **options))
        self.answer(**STORY["answers"]["development"])
        return self

    def to_deployment(self, **options):
        self.to_development(**options).develop().approve(Phase.DEVELOPMENT)
        return self

    def document(self, **changes):
        tasks = {
            task["key"]: {"status": "done", "note": "In place."}
            for task in latest_plan(self.cycle).content["tasks"]
        }
        plans.update_tasks(self.project, actor=self.owner, updates=tasks)
        monitoring.plan_monitoring(self.project, actor=self.owner, **STORY["monitoring"])
        given = {
            key: STORY["statements"].get(key, {"text": "Kept by the legal team."})
            for key in asked(self.cycle)
        }
        statements.save_statements(self.project, actor=self.owner, statements=given | changes)
        return self

    def issue(self):
        jobs.perform_now(documents.issue(self.project, actor=self.owner))
        return Document.objects.filter(cycle__project=self.project).last()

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
