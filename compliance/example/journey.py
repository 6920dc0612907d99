"""Takes the example through the six phases, using the same services as the pages."""

from compliance.example.development import Development
from compliance.example.operation import Operation
from compliance.models import Document
from compliance.services import documents, statements
from fairbridge.models import Risk, Stakeholder
from fairbridge.selectors import classification, suggested_risks
from fairbridge.services import answers, plans, registers
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs, lifecycle


class Journey(Development, Operation):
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

    def prepare_deployment(self) -> None:
        plans.update_tasks(self.project, actor=self.owner, updates=self.story["tasks"])
        self.plan_monitoring()
        statements.save_statements(self.project, actor=self.owner, statements=self.story["statements"])
        self.approve(Phase.DEPLOYMENT)

    def release(self) -> Document:
        jobs.perform_now(documents.issue(self.project, actor=self.owner))
        release = lifecycle.record_release(self.project, actor=self.owner, name=self.story["release"])
        self.say(f"4. Deployment: Annex IV issued, and release {release.number} recorded.")
        return Document.objects.get(pk=release.manifest["issued.annex_iv"]["record"])
