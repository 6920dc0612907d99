"""The navigation is remembered between requests. Nothing that lets evidence through may rely on it."""

from datetime import timedelta

import lxml.html
import pytest
from django.core.cache import cache
from django.utils import timezone

from compliance.models import Document
from fairbridge.models import Answer
from fbd_engine import gates, navigation
from fbd_engine.core.phases import Phase
from fbd_engine.models import Project, Release, Review, Submission
from fbd_engine.services import ledger, projects
from tests.team import table

DEPLOYER = {"activities": ["use"], "changes_made": []}


@pytest.fixture
def owner(team, client):
    client.force_login(team.owner)
    return client


def shown(client, project, *page):
    """The states in the sidebar, by default of a page that needs no gate of its own."""
    return [marker.state for marker in client.get(project.url(*page or ["team"])).context["markers"]][:4]


def key_of(project):
    return navigation.cache_key(ledger.tip(project.pk)[1], timezone.localdate())


def poison(project, state="approved"):
    cache.set(key_of(project), dict.fromkeys(Phase, state))


def edit_an_answer_in_the_database():
    Answer.objects.filter(key="purpose").update(value="Quietly changed.")


def test_a_second_page_works_out_no_gate(team, owner, monkeypatch):
    first = shown(owner, team.to_risk().project)
    monkeypatch.delattr(gates, "gate")
    assert shown(owner, team.project) == first == ["approved", "in_progress", "not_started", "not_started"]


def offered(client, project):
    menu = lxml.html.fromstring(client.get(project.url()).content).get_element_by_id("project-menu")
    for link in menu.xpath("ul[1]//a/@href"):
        assert client.get(link, follow=True).status_code == 200
    return menu.xpath("ul[1]//a/text()")[1:-1]


def test_the_menu_leads_to_the_work_that_the_project_has_come_to(team, owner):
    assert offered(owner, team.project) == []
    assert offered(owner, team.to_development().project) == ["Risks", "Plan", "Data", "Runs"]
    run = team.run(team.data())
    assert team.project.url("dataset", run.dataset.pk) in owner.get(team.project.url("data")).text
    assert team.project.url("run", run.pk) in owner.get(team.project.url("runs")).text


def test_a_buyer_is_offered_data_and_runs_once_it_tests(team, owner):
    assert "Data" not in offered(owner, team.to_development(scoping=DEPLOYER).project)
    team.data()
    assert offered(owner, team.project)[-2:] == ["Data", "Runs"]


def test_each_write_shows_at_once(team, owner):
    assert shown(owner, team.project)[0] == "in_progress"
    team.scope()
    assert shown(owner, team.project)[0] == "ready"
    team.submit(Phase.SCOPING)
    assert shown(owner, team.project)[0] == "in_review"
    team.review(Phase.SCOPING)
    assert shown(owner, team.project)[0] == "approved"
    assert owner.get(team.project.url("new-stakeholder")).context["lapsing"] == ["Scoping"]
    team.answer(purpose="Something else.")
    assert shown(owner, team.project)[0] == "stale"
    assert owner.get(team.project.url("new-stakeholder")).context["lapsing"] == []


def test_a_waiver_that_ends_overnight_shows_without_a_write(team, owner, monkeypatch):
    team.to_development().develop(table(0.3, 0.6))
    for check in team.gate(Phase.DEVELOPMENT).blockers:
        team.waive(Phase.DEVELOPMENT, check.key, days=1)
    team.approve(Phase.DEVELOPMENT)
    assert shown(owner, team.project)[2] == "approved"
    later = timezone.localdate() + timedelta(days=2)
    monkeypatch.setattr(timezone, "localdate", lambda *_: later)
    assert shown(owner, team.project)[2] == "stale"


def test_another_versions_states_are_not_used(team, owner, monkeypatch):
    poison(team.project)
    assert shown(owner, team.project)[0] == "approved"
    monkeypatch.setattr(navigation, "__version__", "99")
    assert shown(owner, team.project)[0] == "in_progress"


def test_a_write_during_a_request_leaves_no_old_state_behind(team, owner, monkeypatch):
    team.to_deployment(scoping=DEPLOYER).document().approve(Phase.DEPLOYMENT)
    current_cycle = Project.current_cycle

    def renamed_meanwhile(project):
        monkeypatch.undo()
        projects.rename_project(team.project, actor=team.owner, name="Other", description="")
        return current_cycle(project)

    monkeypatch.setattr(Project, "current_cycle", renamed_meanwhile)
    assert shown(owner, team.project)[3] == "approved"
    assert shown(owner, team.project)[3] == "stale"


@pytest.mark.parametrize("page", [["project"], ["phase", Phase.RISK], ["review", Phase.SCOPING]])
def test_a_page_that_shows_a_gate_sees_an_edited_row_and_corrects_the_navigation(team, owner, page):
    assert shown(owner, team.to_development().project)[:2] == ["approved"] * 2
    edit_an_answer_in_the_database()
    assert owner.get(team.project.url(*page)).context["gate"].state == "stale"
    assert shown(owner, team.project)[:2] == ["stale"] * 2


def test_a_system_in_service_opens_on_monitoring_until_a_phase_page_finds_an_edited_row(team, owner):
    def opens_on():
        return owner.get(team.project.url()).context["gate"].phase

    team.to_monitoring()
    assert opens_on() == Phase.MONITORING
    edit_an_answer_in_the_database()
    assert opens_on() == Phase.MONITORING
    assert owner.get(team.project.url("phase", Phase.DEPLOYMENT)).context["gate"].state == "stale"
    assert opens_on() == Phase.SCOPING


def test_a_poisoned_navigation_lets_nothing_be_submitted(team, owner):
    poison(team.project, "ready")
    assert shown(owner, team.project)[0] == "ready"
    assert "cannot be submitted yet" in owner.post(team.project.url("submit", Phase.SCOPING)).text
    assert not Submission.objects.exists()


def test_a_stale_navigation_lets_nothing_be_approved(team, client):
    digest = team.scope().submit(Phase.SCOPING).manifest_digest
    client.force_login(team.reviewer)
    shown(client, team.project)
    edit_an_answer_in_the_database()
    assert shown(client, team.project)[0] == "in_review"
    reply = client.post(team.project.url("review", Phase.SCOPING), {"decision": "approve", "digest": digest})
    assert "The evidence has changed" in reply.text
    assert not Review.objects.exists()


def test_a_stale_navigation_lets_nothing_be_issued_or_released(team, owner):
    team.to_deployment(scoping=DEPLOYER).document().approve(Phase.DEPLOYMENT)
    team.issue()
    issued, jobs = Document.objects.count(), team.project.jobs.count()
    shown(owner, team.project)
    edit_an_answer_in_the_database()
    assert shown(owner, team.project) == ["approved"] * 4
    assert "approval has lapsed" in owner.post(team.project.url("draft", "model-card")).text
    assert "cannot be recorded yet" in owner.post(team.project.url("release"), {"name": "1.0"}).text
    assert (Document.objects.count(), team.project.jobs.count(), Release.objects.count()) == (issued, jobs, 0)


def test_a_stale_navigation_lets_nothing_ship(team, owner):
    asked = team.to_monitoring().project.url("api-release-gate")
    assert owner.get(asked).json()["ok"] is True
    shown(owner, team.project)
    edit_an_answer_in_the_database()
    assert shown(owner, team.project) == ["approved"] * 4
    assert owner.get(asked).json()["ok"] is False


def test_the_past_neither_reads_nor_poisons_the_navigation(team, owner, monkeypatch):
    today, now = timezone.localdate(), timezone.now
    monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(days=1))
    owner.force_login(team.to_risk().owner)

    def state_on(day):
        reply = owner.get(team.project.url("past"), {"day": day})
        return reply.context["then"]["gates"][0]["state"]

    assert state_on(today) == "in_progress"
    assert cache.get(key_of(team.project))[Phase.SCOPING] == "approved"
    poison(team.project, "stale")
    assert (state_on(today), state_on(timezone.localdate())) == ("in_progress", "approved")
