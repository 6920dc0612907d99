from datetime import timedelta
from pathlib import Path

from django.core.files.base import ContentFile
from django.utils import timezone

from compliance.example import cast
from compliance.example.cast import story
from compliance.example.words import read
from compliance.suppliers import services as suppliers
from experimenter import selectors
from experimenter.services import datasets, runs
from fairbridge.models import Risk, Stakeholder
from fairbridge.selectors import rulings, suggested_risks
from fairbridge.services import answers, plans, registers
from fbd_engine import gates
from fbd_engine.core.phases import Phase
from fbd_engine.models import Role, User
from fbd_engine.services import accounts, jobs, projects, reviews

STORY = story()
# The decisions in `table` ignore its outcomes, so the team reports an accuracy that it measured elsewhere.
STORY["answers"]["risk"] |= {
    "accuracy_measure": "other",
    "accuracy_metric": "Agreement with a panel, in per cent",
    "accuracy_direction": "higher",
}
STORY["answers"]["development"] |= {
    "accuracy_value": 80,
    "accuracy_low": 78,
    "accuracy_high": 82,
    "accuracy_report": "The validation team's report.",
}
BUYER = read(Path(cast.__file__).with_name("deployer.yaml"))
PAPERS = BUYER["papers"]
ESSENTIAL_HARMS = ("hazard_unequal_outcomes", "buyer_unequal_outcomes", "fria_privacy", "fria_remedy")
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


class Base:
    #: A buyer reaches Development with the supplier's papers in hand.
    has_papers = True

    def __init__(self, name="Loans"):
        self.admin = User.objects.filter(username="admin").first() or accounts.create_administrator(
            code=accounts.setup_code(), username="admin", name="Administrator", password=PASSWORD
        )
        for role in (*Role.values, "officer", "outsider"):
            user = User.objects.filter(username=role).first() or accounts.create_account(
                actor=self.admin,
                username=role,
                name=f"The {role}",
                is_officer=role == "officer",
            )
            # Hashing is slow by design, so they all share the administrator's.
            user.password = self.admin.password
            user.save(update_fields=["password"])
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
        if "harms" in rulings(self.cycle).required:
            for harm in suggested_risks(self.cycle):
                if harm["suggestion"] in ESSENTIAL_HARMS:
                    values = harm | STORY["risks"]["hazard_labels"]
                    registers.save_line(self.project, Risk, actor=self.owner, values=values)
        return self

    def hand_in_papers(self, **changes):
        return suppliers.save_papers(self.project, actor=self.owner, **PAPERS | changes)

    def adopt(self, **options):
        return plans.adopt_plan(self.project, actor=self.owner, **options)

    def to_risk(self, **scoping):
        self.scope(**scoping).approve(Phase.SCOPING)
        return self

    def to_development(self, scoping=None, **risk):
        self.to_risk(**scoping or {}).assess(**risk).adopt()
        self.approve(Phase.RISK)
        if self.has_papers and "supplier" in rulings(self.cycle).required:
            self.hand_in_papers()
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
