"""An HR department with a bought-in system and no data, using the same services as the pages."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.utils import timezone
from django.utils.translation import gettext as _

from compliance import notices
from compliance.documents import drafts
from compliance.example.cast import finish
from compliance.example.journey import Journey
from compliance.example.words import read
from compliance.explanations import services as explanations
from compliance.prompts import PROMPTS
from compliance.services import documents, statements
from compliance.suppliers import letter
from compliance.suppliers import services as suppliers
from experimenter.candidate import put_forward
from experimenter.monitoring import review
from experimenter.monitoring.services import changes
from fairbridge.selectors import evaluation
from fairbridge.services import answers, plans
from fbd_engine.core.phases import Phase
from fbd_engine.core.printing import NoRenderer
from fbd_engine.models import Decision, Project
from fbd_engine.services import lifecycle, reviews


class Buyer(Journey):
    def check_papers(self) -> None:
        """The supplier's test results come only after a letter has asked for them."""
        papers, sender = self.story["papers"], self.story["statements"]["deployer"]["text"]
        at_first = {name: value for name, value in papers.items() if not name.startswith("test")}
        suppliers.save_papers(self.project, actor=self.owner, **at_first, tests="ask")
        # Without Pango there is no letter, and the story goes on.
        with suppress(NoRenderer):
            letter.download(self.project.current_cycle(), actor=self.owner, sender=sender)
            self.tell(_("A letter asks the supplier for its test results, and they come."))
        suppliers.save_papers(self.project, actor=self.owner, **papers)
        answers.save_answers(self.project, actor=self.owner, answers=self.story["answers"]["development"])
        self.approve(Phase.DEVELOPMENT)
        candidate = put_forward(self.project.current_cycle())
        assert candidate is not None
        self.say(_("3. Evaluation: {untested}").format(untested=candidate.untested))

    def prepare_use(self) -> None:
        """The notices are issued as the product drafts them."""
        project, owner = self.project, self.owner
        plans.update_tasks(project, actor=owner, updates=self.story["tasks"])
        self.record_duties(self.story["duties"])
        self.plan_monitoring()
        cycle = project.current_cycle()
        kinds, given = list(drafts.due(cycle)), evaluation(cycle).counted
        drafted = {
            key: {"text": notices.filled(PROMPTS[key].draft, given)}
            for key in drafts.asked(cycle, kinds)
            if PROMPTS[key].draft
        }
        statements.save_statements(project, actor=owner, statements=drafted | self.story["statements"])

    def deploy(self) -> None:
        project, owner = self.project, self.owner
        self.approve(Phase.DEPLOYMENT)
        finish(documents.issue(project, actor=owner, kinds=list(drafts.due(project.current_cycle()))))
        release = lifecycle.record_release(project, actor=owner, name=self.story["release"])
        self.say(
            _("4. Deployment: each duty has its owner and evidence. Release {number} is recorded.").format(
                number=release.number
            )
        )

    def review_use(self) -> None:
        project, owner, words = self.project, self.owner, self.story["reevaluation"]
        self.handle_incident()
        today = timezone.localdate()
        days = {"decided_on": today, "received": today, "closed": today}
        explanations.record(project, actor=owner, **self.story["explanation"], **days)
        self.say(_("5. Monitoring: no decisions are sent here. A complaint and a request are answered."))
        lifecycle.request_reevaluation(project, actor=owner, reason=words["opened"])
        digest = review.answers_digest(project.current_cycle())
        changes.confirm_answers(project, actor=owner, digest=digest, note=words["found"])
        lifecycle.propose_decision(
            project, actor=owner, outcome=Decision.Outcome.CONTINUE, reason=words["decided"]
        )
        self.approve(Phase.REEVALUATION)
        self.say(_("6. Re-evaluation: the periodic review keeps it in use."))


def _ready_for_review(say: Callable[[str], None]) -> Buyer:
    buyer = Buyer("deployer", say=say, told=read(Path(__file__).with_suffix(".yaml")))
    buyer.scope()
    buyer.assess_risks()
    buyer.check_papers()
    buyer.prepare_use()
    return buyer


def play_until_review(say: Callable[[str], None]) -> Project:
    """The last approval before use is left to the visitor."""
    buyer = _ready_for_review(say)
    reviews.submit(buyer.project, Phase.DEPLOYMENT, actor=buyer.owner)
    return buyer.project


def play(say: Callable[[str], None]) -> Project:
    buyer = _ready_for_review(say)
    buyer.deploy()
    buyer.review_use()
    return buyer.project
