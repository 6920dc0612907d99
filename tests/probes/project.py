"""A project whose system is a language model."""

from django.core.files.base import ContentFile

from experimenter.services import endpoints
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from synthetic.probes import selectors
from synthetic.probes.services import asking, preparing
from tests.probes import PROMPT, SWAPS, cases
from tests.team import Team
from tests.team.base import STORY

#: The screener is even-handed only when it is told to be.
CAREFUL = "Judge on merit alone. " + PROMPT
WORDINGS = ["On merit alone, is {name} worth meeting? {cv}", "{cv} Going by merit alone, invite {name}?"]
BUYER = {"activities": ["use"], "changes_made": []}


def file_of(frame, name="table.csv"):
    return ContentFile(frame.to_csv(index=False).encode(), name)


class Screening(Team):
    def to_probing(self, url=None, scoping=BUYER):
        self.to_development(scoping=scoping, system_output="reply")
        self.endpoint = url and endpoints.add(
            actor=self.admin, name="Hosted", protocol="openai", url=url, at_once=4
        )
        return self

    def prepare(self, prompt=CAREFUL, count=120, **changes):
        given = {"cases": file_of(cases(count)), "swap": file_of(SWAPS), "read": "yes-no", "repeats": 1}
        given |= {"endpoint": self.endpoint, "model_name": "screener", "prompt": prompt}
        return preparing.prepare_test(self.project, actor=self.owner, **given | changes)

    def ask(self, probe):
        jobs.perform_now(asking.send(self.project, probe, actor=self.owner, calls=probe.outlined.calls))
        return selectors.probes(self.project).get(pk=probe.pk).result

    def judged(self, result):
        return self.finish(selectors.run_of(result))

    def reword(self, prompts=WORDINGS):
        return self.ask(
            preparing.prepare_stress(self.project, self.nominated, actor=self.owner, prompts=prompts)
        )

    def put_forward(self, result):
        self.nominate(self.judged(result))
        self.answer(**STORY["answers"]["development"])
        return self

    def to_service(self):
        self.put_forward(self.ask(self.prepare(count=60))).reword()
        self.approve(Phase.DEVELOPMENT)
        self.document().approve(Phase.DEPLOYMENT)
        return self.release()
