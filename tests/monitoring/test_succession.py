"""The release in service, while its successor is prepared."""

import pytest

from experimenter.monitoring import selectors, shipping
from experimenter.monitoring.services import alerts
from experimenter.services import runs
from fbd_engine.core.phases import Phase
from tests.monitoring.test_lifecycle import BREACH, reevaluate, refusal
from tests.team import COLUMNS, table


def open_cycle(team):
    team.decide("new_cycle")
    team.approve(Phase.REEVALUATION)


def nominate_another(team):
    team.nominate(team.run(team.data(table(0.5, 0.51))))


def test_it_ships_through_new_data_another_run_and_a_new_cycle(live):
    live.data(table(size=900), replaces=live.dataset)
    assert (live.gate(Phase.DEVELOPMENT).is_stale, refusal(live)) == (True, "")
    live.nominate(live.run())
    live.answer(reading_guidance="For the successor.")
    assert refusal(live) == ""
    reevaluate(live)
    open_cycle(live)
    live.answer(purpose="The successor sets prices too.")
    assert (refusal(live), "successor is being" in str(shipping.ask(live.project).warnings[-1])) == ("", True)
    live.answer(scoring_effects=["unrelated"])
    assert "prohibited" in refusal(live)


@pytest.mark.parametrize(
    "lapse",
    [
        lambda team: team.answer(reading_guidance="Something else."),
        lambda team: team.answer(purpose="It sets prices too."),
        lambda team: runs.withdraw_nomination(team.project, actor=team.owner, reason="It was wrong."),
    ],
)
def test_a_successor_does_not_mend_an_approval_that_had_lapsed(live, lapse):
    lapse(live)
    nominate_another(live)
    assert "has lapsed" in refusal(live)


def test_nor_is_the_same_file_with_other_roles_a_successor(live):
    live.data(table(), COLUMNS | {"favourable": ["no"]}, replaces=live.dataset)
    assert "has lapsed" in refusal(live)


def test_it_does_not_ship_under_a_plan_that_was_approved_for_its_successor(live):
    nominate_another(live)
    live.adopt(limits={"demographic_parity": 0.3}, reason="Looser.")
    live.approve(Phase.RISK)
    assert "were changed after this release" in refusal(live)


def test_a_new_cycle_does_not_excuse_its_breach(live):
    live.batch(BREACH, weeks=1)
    alerts.act(selectors.alerts(live.project).get(), "resolved", actor=live.owner, reason="We will retrain.")
    open_cycle(live)
    assert "was not waived" in refusal(live)


def test_nor_prolong_the_waiver_that_kept_it_in_service(live, later):
    live.batch(BREACH, weeks=1)
    alerts.act(selectors.alerts(live.project).get(), "resolved", actor=live.owner, reason="It has passed.")
    live.decide("continue")
    live.waive(Phase.REEVALUATION, "batches", days=10)
    live.approve(Phase.REEVALUATION)
    reevaluate(live)
    open_cycle(live)
    assert refusal(live) == ""
    later(days=11)
    assert "its waiver ended" in refusal(live)


def test_a_release_with_no_model_matches_none(live):
    assert "no model to compare" in str(shipping.ask(live.project, model="0" * 64).reasons[0])
