"""Projects about prices and about shortlists, taken as far as a release through the services."""

from fbd_engine.core.phases import Phase
from tests.monitoring.measured import prices, shortlists
from tests.team import STORY

AS_DEPLOYER = {"activities": ["use"], "changes_made": []}
HELD_TO = {"error_measure": "other"}
PRICE_COLUMNS = {
    "grounds": {"sex": "sex"},
    "value": "premium",
    "actual": "claims",
    "lower_is_favourable": True,
    "inputs": ["power", "area"],
}
PLACE_COLUMNS = {
    "grounds": {"sex": "sex"},
    "rank": "place",
    "top_k": 5,
    "ranking": "vacancy",
}


def as_file(frame):
    return frame.to_csv(index=False).encode()


def planned(team, output, scoping=AS_DEPLOYER, **answers):
    """A deployer has few documents to write, and need not stress the system."""
    return team.to_development(scoping=scoping, system_output=output, **answers)


def pricing(team, scoping=AS_DEPLOYER, **run):
    planned(team, "number", scoping, evaluation_has=["actuals"], **({} if scoping else HELD_TO))
    book = prices(weeks=12 if run else 8, seed=100)
    team.nominate(team.run(team.data(as_file(book), PRICE_COLUMNS), **run))
    return team


def ranking(team):
    planned(team, "ranking")
    team.nominate(team.run(team.data(as_file(shortlists(lists=50, seed=100)), PLACE_COLUMNS)))
    return team


def released(team, **feed):
    team.answer(**STORY["answers"]["development"])
    if any(check.key == "stress" for check in team.gate(Phase.DEVELOPMENT).checks):
        team.withstand()
    team.approve(Phase.DEVELOPMENT)
    team.document().approve(Phase.DEPLOYMENT)
    team.release()
    team.feed(time="day", **feed)
    return team
