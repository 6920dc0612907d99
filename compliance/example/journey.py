"""Takes the example through the six phases, using the same services as the pages."""

from collections.abc import Callable

from django.utils.translation import gettext as _

from compliance.example.deployment import Deployment
from compliance.example.development import Development
from fairbridge.core.wording import shown
from fairbridge.models import Risk, Stakeholder
from fairbridge.selectors import classification, suggested_risks
from fairbridge.services import answers, plans, registers
from fbd_engine.core.phases import Phase
from fbd_engine.models import Project


class Journey(Development, Deployment):
    def scope(self) -> None:
        answers.save_answers(self.project, actor=self.owner, answers=self.story["answers"]["scoping"])
        lines = [
            registers.save_line(self.project, Stakeholder, actor=self.owner, values=each)
            for each in self.story["stakeholders"]
        ]
        registers.record_feedback(self.project, lines[0].key, actor=self.owner, **self.story["feedback"])
        self.approve(Phase.SCOPING)
        found = classification(self.project.current_cycle())
        self.say(
            _("1. Scoping: {label}, {basis}.").format(
                label=found.label, basis=", ".join(map(shown, found.basis))
            )
        )

    def assess_risks(self) -> None:
        answers.save_answers(self.project, actor=self.owner, answers=self.story["answers"]["risk"])
        for suggestion in suggested_risks(self.project.current_cycle()):
            rated = self.story["risks"].get(suggestion["suggestion"]) or self.story["every_risk"]
            registers.save_line(self.project, Risk, actor=self.owner, values=suggestion | rated)
        plan = plans.adopt_plan(self.project, actor=self.owner)
        self.approve(Phase.RISK)
        self.say(_("2. Risk assessment: plan adopted. {summary}").format(summary=plan.summary))

    def travel(self, *, voluntary: bool) -> Project:
        """With ``voluntary``, the documents that no duty calls for are issued too."""
        self.scope()
        self.assess_risks()
        self.develop()
        self.prepare_deployment()
        self.release(voluntary=voluntary)
        self.monitor()
        self.reevaluate()
        return self.project


def play(say: Callable[[str], None], *, voluntary: bool = True) -> Project:
    return Journey("provider", say=say).travel(voluntary=voluntary)


def play_briefly(say: Callable[[str], None]) -> Project:
    return play(say, voluntary=False)
