"""Projects about prices and about shortlists, taken as far as a release through the services."""

from fbd_engine.core.phases import Phase
from tests.monitoring.measured import prices, shortlists
from tests.team import STORY

AS_DEPLOYER = {"activities": ["use"], "changes_made": []}
PRICE_COLUMNS = {
    "grounds": {"sex": "sex"},
    "value": "premium",
    "actual": "claims",
    "lower_is_favourable": True,
}
PLACE_COLUMNS = {
    "grounds": {"sex": "sex"},
    "rank": "place",
    "top_k": 5,
    "ranking": "vacancy",
}


def as_file(frame):
    return frame.to_csv(index=False).encode()


def planned(team, output, answers=None, **plan):
    team.to_risk(**AS_DEPLOYER).assess(system_output=output, **answers or {}).adopt(**plan)
    team.approve(Phase.RISK)
    team.hand_in_papers()
    return team


def pricing(team):
    planned(team, "number", {"evaluation_has": []}, limits={"actual_ratio": 0.8})
    team.nominate(team.run(team.data(as_file(prices(seed=100)), PRICE_COLUMNS)))
    return team


def ranking(team):
    planned(team, "ranking")
    team.nominate(team.run(team.data(as_file(shortlists(lists=50, seed=100)), PLACE_COLUMNS)))
    return team


def released(team, **feed):
    team.answer(**STORY["answers"]["development"])
    team.withstand().approve(Phase.DEVELOPMENT)
    team.document().approve(Phase.DEPLOYMENT)
    team.release()
    team.feed(time="day", **feed)
    return team
