"""The example's data, runs and nomination."""

from compliance.example.cast import Cast
from experimenter.models import Upload
from experimenter.services import datasets, runs
from fairbridge.services import answers
from fbd_engine import gates
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.services import reviews
from synthetic.core.credit import credit_applications


class Development(Cast):
    def develop(self) -> None:
        self.say("3. Development and evaluation:")
        project, owner = self.project, self.owner
        upload = self._upload(
            credit_applications(40_000, seed=1), "generated-applications.csv", Upload.Purpose.DEVELOPMENT
        )
        dataset = datasets.confirm_dataset(project, upload, actor=owner, columns=self.story["columns"])
        self._finish(runs.start_run(project, dataset, actor=owner))
        plain = self._finish(runs.start_run(project, dataset, actor=owner, learner="logistic"))
        runs.nominate(project, plain, actor=owner, reason=self.story["nominations"]["plain"])
        answers.save_answers(project, actor=owner, answers=self.story["answers"]["development"])
        try:
            reviews.submit(project, Phase.DEVELOPMENT, actor=owner)
        except Blocked:
            blockers = gates.gate(project.current_cycle(), Phase.DEVELOPMENT).blockers
            self.say(
                "   The gate stays closed: "
                f"{', '.join(f'{each.label} ({each.status})' for each in blockers)}."
            )
        self.candidate = self._finish(
            runs.start_run(project, dataset, actor=owner, learner="logistic", method="reweighing")
        )
        runs.nominate(project, self.candidate, actor=owner, reason=self.story["nominations"]["reweighed"])
        self.approve(Phase.DEVELOPMENT)
