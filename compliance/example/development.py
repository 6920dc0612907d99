"""The lender's data, runs, comparison of mitigations, nomination and stress test."""

from dataclasses import asdict

from django.utils.translation import gettext as _

from compliance.example.cast import Cast, finish, numbered
from experimenter.models import DatasetVersion
from experimenter.services import comparisons, runs
from fairbridge.core.wording import in_sentence
from fairbridge.services import answers
from fbd_engine import gates
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.services import reviews
from fbd_engine.templatetags.fbd import tag_words
from synthetic.core import declared
from synthetic.core.generating import Recipe, generate
from synthetic.services import stress


class Development(Cast):
    def develop(self) -> None:
        self.say(_("3. Development and evaluation:"))
        project, owner = self.project, self.owner
        scenario = declared.shipped("credit")
        rows = generate(declared.Declared(scenario), Recipe("faithful", 40_000, seed=3)).sample.frame
        columns = asdict(scenario.roles) | {"grounds": scenario.grounds, "words": self.story["words"]}
        columns["group_names"] = self.story["group_names"]
        dataset = self.add_data(numbered(rows, first=100_001), columns)
        self.finish_run(runs.start_run(project, dataset, actor=owner))
        plain = self.finish_run(runs.start_run(project, dataset, actor=owner, learner="logistic"))
        runs.nominate(project, plain, actor=owner, reason=self.story["nominations"]["plain"])
        answers.save_answers(project, actor=owner, answers=self.story["answers"]["development"])
        self.meet_closed_gate()
        reason = self.story["nominations"]["reweighed"]
        self.put_forward(dataset, learner="logistic", method="reweighing", reason=reason)

    def meet_closed_gate(self) -> None:
        try:
            reviews.submit(self.project, Phase.DEVELOPMENT, actor=self.owner)
        except Blocked:
            blockers = gates.gate(self.project.current_cycle(), Phase.DEVELOPMENT).blockers
            checks = ", ".join(f"{each.label} ({in_sentence(tag_words(each.status))})" for each in blockers)
            self.tell(_("The gate stays closed: {checks}.").format(checks=checks))

    def put_forward(self, dataset: DatasetVersion, *, learner: str, method: str, reason: str) -> None:
        """Compare the mitigations, and take one of them through its test, its stress test and the gate."""
        project, owner = self.project, self.owner
        comparison = comparisons.start_comparison(
            project, dataset, actor=owner, learner=learner, methods=self.story["mitigations"]
        )
        finish(comparison.job)
        self.tell(f"{comparison.title}.")
        self.candidate = self.finish_run(runs.test_candidate(project, comparison, actor=owner, method=method))
        runs.nominate(project, self.candidate, actor=owner, reason=reason)
        test = stress.start_test(project, actor=owner)
        finish(test.job)
        self.tell_result(test.title, test.verdict, test.summary)
        self.approve(Phase.DEVELOPMENT)
