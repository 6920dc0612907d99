"""A project about a speech system, whose results are word error rates."""

from fbd_engine.core.phases import Phase
from tests.numeric import utterances
from tests.team import STORY

ANSWERS = {
    "system_output": "content",
    "grounds_with_data": ["language"],
    "evaluation_has": ["users", "earlier_version"],
}
COLUMNS = {
    "grounds": {"language": "language"},
    "value": "errors",
    "lower_is_favourable": True,
    "cluster": "speaker",
    "versus": "old",
    "population": {"language": {"English": 0.5, "Greek": 0.2, "Polish": 0.3}},
}


def results(**planted):
    return utterances(speakers=600, each=2, **planted).round(4).to_csv(index=False).encode()


def developing(team):
    return team.to_development(scoping={"activities": ["use"], "changes_made": []}, **ANSWERS)


def released(team):
    team.nominate(developing(team).run(team.data(results(), COLUMNS)))
    team.answer(**STORY["answers"]["development"])
    team.approve(Phase.DEVELOPMENT)
    team.document().approve(Phase.DEPLOYMENT)
    team.issue()
    team.release()
    return team
