"""Monitoring and re-evaluation."""

from datetime import timedelta

import pytest
from django.utils import timezone

from compliance.documents import drafts
from fairbridge import selectors
from fbd_engine import integrity, progress
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.services import jobs, lifecycle
from tests.team import table


@pytest.fixture
def live(team):
    return team.to_monitoring()


def phase(team):
    return progress.phase_of(team.cycle)


def reevaluate(team):
    lifecycle.request_reevaluation(team.project, actor=team.owner, reason="The yearly review.")


def test_a_batch_within_the_limits_opens_nothing_and_one_beyond_them_opens_a_reevaluation(live):
    assert (live.batch(table(0.5, 0.52)).verdict, phase(live)) == ("pass", Phase.MONITORING)
    assert (live.batch(table(0.2, 0.6)).verdict, phase(live)) == ("fail", Phase.REEVALUATION)
    assert "40.0 points" in progress.open_reevaluation(live.cycle).reason


def test_a_batch_is_judged_by_the_released_plan_even_after_the_limit_is_loosened(live):
    live.adopt(limits={"demographic_parity": 0.9}, reason="Looser.")
    assert live.batch(table(0.2, 0.6)).verdict == "fail"


def test_a_batch_with_a_missing_column_is_refused_by_name(live):
    with pytest.raises(InputError, match="no column “approved”"):
        live.batch(b"sex,repaid,verdict\nFemale,yes,yes\nMale,no,no\n")


def test_continuing_returns_to_monitoring_and_a_later_breach_opens_a_fresh_reevaluation(live):
    live.batch(table(0.5, 0.52))
    reevaluate(live)
    live.decide("continue")
    live.approve(Phase.REEVALUATION)
    assert phase(live) == Phase.MONITORING
    live.batch(table(0.2, 0.6))
    assert [check.key for check in live.gate(Phase.REEVALUATION).blockers] == ["decision"]


def test_a_good_batch_does_not_bury_a_bad_one(live):
    live.batch(table(0.2, 0.6))
    live.batch(table(0.5, 0.52))
    live.decide("continue")
    with pytest.raises(Blocked, match="Batch 1: fail"):
        live.submit(Phase.REEVALUATION)
    live.waive(Phase.REEVALUATION, "batches")
    live.approve(Phase.REEVALUATION)
    assert phase(live) == Phase.MONITORING


def test_the_end_of_a_waiver_on_live_decisions_opens_a_reevaluation(live, monkeypatch):
    live.batch(table(0.2, 0.6))
    live.decide("continue")
    live.waive(Phase.REEVALUATION, "batches", days=10)
    live.approve(Phase.REEVALUATION)
    later = timezone.localdate() + timedelta(days=11)
    monkeypatch.setattr(timezone, "localdate", lambda: later)
    jobs.tick()
    assert phase(live) == Phase.REEVALUATION


def test_continuing_with_no_batch_checked_is_not_a_pass(live):
    reevaluate(live)
    live.decide("continue")
    assert live.check(Phase.REEVALUATION, "batches").status == "not_computable"


def test_lapsed_approvals_block_continuing_but_not_retiring(live):
    live.batch(table(0.5, 0.52))
    live.answer(purpose="Sets prices too.")
    reevaluate(live)
    live.decide("continue")
    with pytest.raises(Blocked, match="lapsed"):
        live.submit(Phase.REEVALUATION)
    live.decide("retire")
    live.approve(Phase.REEVALUATION)
    assert progress.release_in_service(live.project) is None
    for step in (lambda: live.answer(purpose="Again."), lambda: live.batch(table())):
        with pytest.raises(Blocked):
            step()
    assert integrity.check_project(live.project)[1] == []


def test_a_new_cycle_starts_from_the_last_ones_answers_while_the_release_is_still_monitored(live):
    before = selectors.evaluation(live.cycle).counted
    reevaluate(live)
    live.decide("new_cycle")
    live.approve(Phase.REEVALUATION)
    assert (live.cycle.number, phase(live)) == (2, Phase.SCOPING)
    assert selectors.evaluation(live.cycle).counted == before
    assert [risk.title for risk in selectors.risks(live.cycle)] == [live.risk.title]
    assert selectors.latest_plan(live.cycle) is None
    assert live.batch(table(0.2, 0.6)).verdict == "fail"

    live.approve(Phase.SCOPING)
    assert not live.adopt().after_results
    live.approve(Phase.RISK)
    live.develop().approve(Phase.DEVELOPMENT)
    live.document().approve(Phase.DEPLOYMENT)
    assert live.release().number == 2
    assert all(live.gate(each).is_approved for each in BEFORE_RELEASE)
    assert integrity.check_project(live.project)[1] == []


def test_the_due_date_opens_one_reevaluation(live, monkeypatch):
    jobs.tick()
    assert phase(live) == Phase.MONITORING
    later = timezone.localdate() + timedelta(days=367)
    monkeypatch.setattr(timezone, "localdate", lambda: later)
    jobs.tick()
    opened = progress.open_reevaluation(live.cycle)
    jobs.tick()
    assert (opened.trigger, progress.open_reevaluation(live.cycle)) == ("due", opened)


def test_the_same_evidence_is_released_once(live):
    with pytest.raises(Blocked, match="already released"):
        live.release()


def test_a_file_issued_again_after_a_breach_tells_of_it_and_the_breach_stays_in_view(live):
    live.batch(table(0.2, 0.6))
    live.document(hardware={"text": "A laptop."}).approve(Phase.DEPLOYMENT)
    assert "broken the plan's limits, in run 1" in " ".join(drafts.appendix(live.cycle)["notices"])
    live.release()
    assert live.check(Phase.MONITORING, "batch").status == "fail"


def test_a_breach_during_a_new_cycle_opens_a_reevaluation_that_can_retire_the_system(live):
    reevaluate(live)
    live.decide("new_cycle")
    live.approve(Phase.REEVALUATION)
    live.batch(table(0.2, 0.6))
    live.decide("continue")
    assert [check.key for check in live.gate(Phase.REEVALUATION).blockers] == ["batches"]
    live.decide("retire")
    live.approve(Phase.REEVALUATION)
    assert progress.release_in_service(live.project) is None


def test_a_prohibited_project_can_be_retired_and_its_pages_still_open(team, client):
    reevaluate(team.scope(scoring_effects=["unrelated"]))
    team.decide("retire")
    team.approve(Phase.REEVALUATION)
    client.force_login(team.owner)
    assert b"This system is retired" in client.get(team.project.url()).content
    assert {client.get(team.project.url("phase", each)).status_code for each in Phase} == {200}
