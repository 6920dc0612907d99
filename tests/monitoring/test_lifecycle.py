"""Releases, the pipeline's gate, and re-evaluation."""

import json
import shutil
import socket

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from compliance.desk import portfolio
from compliance.documents import drafts
from compliance.documents.appendix import appendix
from experimenter.monitoring import history, selectors, shipping
from experimenter.monitoring.services import alerts
from fairbridge import selectors as rules
from fbd_engine import cli, integrity, keys, progress
from fbd_engine.core import signing
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.models import Project
from fbd_engine.services import jobs, lifecycle
from tests.monitoring import receivers
from tests.team import Team, table

BREACH = table(0.3, 0.7)
OWN_PACK = """
format: 1
key: own
version: "1"
title: Our policy
certainty: derived
rules:
  - {key: own_council, when: is_ai, says: We tell the council., source: Policy 1,
     then: {task: Tell the works council}}
"""


def phase(team):
    return progress.phase_of(team.cycle)


def reevaluate(team):
    lifecycle.request_reevaluation(team.project, actor=team.owner, reason="The yearly review.")


def refusal(team, name=None):
    answer = shipping.ask(team.project, name).public()
    assert answer["ok"] == (not answer["reasons"])
    return " ".join(answer["reasons"])


def blockers(team):
    return [check.key for check in team.gate(Phase.REEVALUATION).blockers]


def test_a_breach_of_the_released_plan_opens_a_reevaluation_even_after_the_limit_is_loosened(live):
    live.batch(table(0.5, 0.52), weeks=2)
    assert (live.check(Phase.MONITORING, "limit.demographic_parity").status, phase(live)) == (
        "pass",
        "monitoring",
    )
    live.adopt(limits={"demographic_parity": 0.9}, reason="Looser.")
    live.batch(BREACH, weeks=1)
    assert "70.0% for “Male” and 30.0% for “Female”" in str(progress.open_reevaluation(live.cycle).said)


def test_continuing_needs_confirmed_answers_and_live_results_and_a_later_breach_opens_afresh(live, api):
    reevaluate(live)
    lifecycle.propose_decision(live.project, actor=live.owner, outcome="continue", reason="All is well.")
    assert blockers(live) == ["confirmation"]
    assert api("since-release/", digest="other")[0] == 409
    assert api("since-release/", digest=api("since-release/")[1]["digest"])[0] == 201
    assert live.check(Phase.REEVALUATION, "batches").status == "not_computable"
    # No week is large enough to pass alone.
    for weeks in range(1, 6):
        live.batch(table(size=100), weeks)
    assert live.check(Phase.MONITORING, "limit.demographic_parity").status == "inconclusive"
    live.confirm()
    live.approve(Phase.REEVALUATION)
    assert phase(live) == Phase.MONITORING
    live.batch(BREACH)
    assert blockers(live) == ["confirmation", "decision"]


def test_a_batch_that_says_it_is_generated_needs_no_tick(live):
    live.send(table(), day=timezone.localdate())
    header, *rows = table().decode().splitlines()
    marked = "\n".join([f"{header},generated_data", *(f"{row},yes" for row in rows)])
    live.send(marked.encode(), day=timezone.localdate())
    assert [batch.generated for batch in selectors.batches(live.project)] == [False, True]


def test_generated_rows_cannot_support_continuing(live):
    live.send(table(), day=timezone.localdate(), generated=True)
    assert live.check(Phase.MONITORING, "limit.demographic_parity").status == "pass"
    assert portfolio.systems(Project.objects.all()).get().standing.live == "not_computable"
    assert "were generated" in " ".join(appendix(live.cycle, "fria")["notices"])
    reevaluate(live)
    live.decide("continue")
    assert live.check(Phase.REEVALUATION, "batches").status == "not_computable"


def test_neither_good_weeks_nor_resolving_bury_a_breach_and_its_waiver_ends(live, later):
    live.batch(BREACH, weeks=2)
    live.batch(table(0.55, 0.45, size=4000), weeks=1)
    assert "Alert 1: Limit broken is open" in refusal(live)
    alerts.act(selectors.alerts(live.project).get(), "resolved", actor=live.owner, reason="It has passed.")
    assert "awaits a re-evaluation" in refusal(live)
    live.decide("continue")
    [together] = live.confirm().live.public()["findings"]
    assert (together["verdict"], "largest gap is 0.0 points" in together["finding"]) == ("fail", True)
    with pytest.raises(Blocked, match="Alert 1"):
        live.submit(Phase.REEVALUATION)
    live.waive(Phase.REEVALUATION, "batches", days=10)
    live.approve(Phase.REEVALUATION)
    assert (refusal(live), phase(live)) == ("", Phase.MONITORING)
    assert "Kept in service under a waiver" in " ".join(appendix(live.cycle, "fria")["notices"])
    later(days=11)
    assert "its waiver ended on" in refusal(live)
    jobs.tick()
    assert progress.open_reevaluation(live.cycle).trigger == "due"


def test_lapsed_approvals_block_shipping_and_continuing_but_not_retiring(live, api):
    assert (refusal(live, "1.0"), "not “2.0”" in refusal(live, "2.0")) == ("", True)
    with pytest.raises(Blocked, match="already released"):
        live.release()
    reevaluate(live)
    live.decide("continue")
    live.answer(purpose="Sets prices too.")
    assert "The approval of Scoping has lapsed" in refusal(live)
    assert blockers(live) == ["confirmation", "approval.deployment"]
    assert [each["answer"] for each in api("since-release/")[1]["answers"] if each["changed"]] == [
        "Sets prices too."
    ]
    live.decide("retire")
    live.approve(Phase.REEVALUATION)
    assert (progress.release_in_service(live.project), refusal(live)) == (None, "The system is retired.")
    for step in (lambda: live.answer(purpose="Again."), lambda: live.batch(table())):
        with pytest.raises(Blocked):
            step()
    assert integrity.check_project(live.project)[1] == []


def test_monitoring_goes_on_in_a_new_cycle_whose_release_is_compared_and_listed_in_the_history(live, api):
    before = rules.evaluation(live.cycle).counted
    live.feed(id="name")
    reevaluate(live)
    live.decide("new_cycle")
    live.approve(Phase.REEVALUATION)
    assert (live.cycle.number, phase(live), rules.latest_plan(live.cycle)) == (2, Phase.SCOPING, None)
    assert rules.evaluation(live.cycle).counted == before
    assert rules.risks(live.cycle)[0].title == live.risk.title
    assert refusal(live) == ""
    live.batch(BREACH, weeks=1)
    live.decide("continue")
    assert blockers(live) == ["batches"]
    live.waive(Phase.REEVALUATION, "batches")
    live.approve(Phase.REEVALUATION, Phase.SCOPING)
    assert not live.adopt().after_results
    live.approve(Phase.RISK)
    live.develop(table(0.5, 0.51)).approve(Phase.DEVELOPMENT)
    live.document().approve(Phase.DEPLOYMENT)
    assert live.release("2.0").number == 2
    assert all(live.gate(each).is_approved for each in BEFORE_RELEASE)
    assert "Alert 1: Limit broken is open" in refusal(live)

    assert live.send(b"name,repaid\nsecret-Male-0,yes\n", kind="outcomes").batch.receipt["corrected"] == 1
    compared = api("releases/1/compare/2/")[1]
    assert [compared[side]["state"] for side in ("before", "after")] == ["superseded", "monitoring"]
    assert (compared["before"]["live"]["findings"][0]["verdict"], compared["after"]["live"]) == ("fail", None)
    assert "1.0 points" in compared["after"]["tested"]["findings"][0]["finding"]
    changed = {each["key"] for each in compared["changes"]}
    assert ("file" in changed, "monitoring_plan" in changed) == (True, False)
    assert [each.title for each in history.change_history(live.project)] == [
        "Release 1, “1.0”",
        "Re-evaluation: open a new cycle",
        "Re-evaluation: continue as we are",
        "Release 2, “2.0”",
    ]
    assert "Opened because: The yearly review." in json.dumps(drafts.draft(live.cycle, "annex_iv").content)
    assert integrity.check_project(live.project)[1] == []


def test_releasing_the_same_run_again_wipes_neither_a_breach_nor_the_evidence(live):
    live.batch(BREACH, weeks=1)
    live.redevelop(live.nominated, reason="Still the system in use.")
    assert "broken the plan's limits: alert 1" in " ".join(appendix(live.cycle, "fria")["notices"])
    assert live.check(Phase.MONITORING, "limit.demographic_parity").status == "fail"


def test_a_release_is_suspended_by_the_team_resumed_by_a_reviewer_and_retired_for_good(live, api):
    assert api("releases/1/suspend/", "contributor", reason="Complaints.")[1] == {"state": "suspended"}
    assert refusal(live) == "The release is suspended: Complaints."
    with pytest.raises(PermissionDenied):
        lifecycle.change_release(
            selectors.in_service(live.project), "resumed", actor=live.owner, reason="Fine."
        )
    assert api("releases/1/resume/", "reviewer", reason="Checked.")[1] == {"state": "monitoring"}
    assert refusal(live) == ""
    assert api("releases/1/retire/", reason="Withdrawn.")[1] == {"state": "retired"}
    assert (refusal(live), api("releases/1/resume/", "reviewer", reason="Back.")[0]) == (
        "The release is retired.",
        409,
    )
    live.decide("continue")
    assert blockers(live) == ["release"]


def test_only_a_substantial_modification_opens_a_reevaluation_and_it_cannot_simply_continue(live, api):
    api("modifications/", description="A new logo.", substantial=False)
    assert (phase(live), refusal(live)) == (Phase.MONITORING, "")
    api("modifications/", description="It now sets prices.", substantial=True)
    assert progress.open_reevaluation(live.cycle).trigger == "modification"
    assert "substantially modified" in refusal(live)
    live.decide("continue")
    assert "modification" in blockers(live)
    assert [each["kind"] for each in api("change-history/")[1]] == ["release", "modification", "modification"]


def test_an_incident_opens_a_reevaluation_that_cannot_continue_until_it_is_assessed(live):
    live.batch(table())
    live.incident()
    live.decide("continue")
    assert (blockers(live), refusal(live)) == (["incident.1"], "")
    live.incident(harms=["rights"])
    assert "Incident 2: Refused is serious" in refusal(live)


def test_the_due_date_opens_one_reevaluation(live, later):
    jobs.tick()
    assert phase(live) == Phase.MONITORING
    later(days=367)
    jobs.tick()
    opened = progress.open_reevaluation(live.cycle)
    jobs.tick()
    assert (opened.trigger, progress.open_reevaluation(live.cycle)) == ("due", opened)


def test_a_newer_pack_opens_one_reevaluation_that_shows_what_it_changes(live, api, settings, tmp_path):
    live.batch(table())
    shutil.copytree(settings.DATA_DIR / "keys", tmp_path / "keys")
    settings.DATA_DIR = tmp_path
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs/own.yaml").write_text(OWN_PACK)
    jobs.tick()
    assert progress.open_reevaluation(live.cycle).trigger == "rules"
    effects = api("since-release/")[1]["law"]["effects"]
    assert effects == [{"topic": "Tasks", "removed": [], "added": ["Tell the works council"]}]
    live.decide("continue")
    live.approve(Phase.REEVALUATION)
    jobs.tick()
    assert phase(live) == Phase.MONITORING


def test_a_prohibited_project_can_be_retired_and_its_pages_still_open(live, client):
    team = Team("Social scoring").scope(scoring_effects=["unrelated"])
    assert "Scoping is not approved" in refusal(team)
    reevaluate(team)
    team.decide("retire")
    team.approve(Phase.REEVALUATION)
    client.force_login(team.owner)
    assert b"This system is retired" in client.get(team.project.url()).content
    assert {client.get(team.project.url("phase", each)).status_code for each in Phase} == {200}


def test_the_gate_command_passes_only_on_a_clear_yes(live, monkeypatch, capsys):
    def gate(url, *more):
        status = cli.main(["gate", "loans", "--url", url, *more])
        return status, "".join(capsys.readouterr())

    yes = json.dumps(shipping.ask(live.project).public()).encode()
    live.batch(BREACH)
    no = json.dumps(shipping.ask(live.project).public()).encode()
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("FBD_TOKEN", "")
    with receivers.web() as server:
        assert gate(server.url)[0] == 2
        monkeypatch.setenv("FBD_TOKEN", "fbd_secret")
        for answer, status, words in (
            ((200, yes), 0, "“1.0”: may ship.\n"),
            ((200, no), 1, "Alert 1: Limit broken is open"),
            ((200, b"<html>Sign in</html>"), 1, "did not come from"),
            ((200, b'{"ok": true}'), 1, "did not come from"),
            ((401, b""), 1, "does not accept the token"),
            ((302, b""), 1, "status 302"),
        ):
            server.answers.append(answer)
            found, printed = gate(server.url)
            assert (found, words in printed) == (status, True), printed
        assert {path for path, _, _ in server.received} == {"/api/v1/projects/loans/release-gate/"}
        server.answers.append((200, yes))
        checkpoint = json.loads(gate(server.url, "--json")[1])["checkpoint"]
        assert signing.is_signed(checkpoint, "checkpoint", keys.public_keys())
    # Bound and not listening, so that nothing else can have this port.
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        found, printed = gate(f"http://127.0.0.1:{closed.getsockname()[1]}")
    assert (found, "could not be reached" in printed) == (1, True)
