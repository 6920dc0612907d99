"""A team goes on while its reviews are pending, and a reviewer approves several phases in one sitting."""

import re

import pytest
from django.core.exceptions import PermissionDenied

from compliance.documents import drafts, standing
from experimenter.monitoring.models import Notice
from experimenter.monitoring.services import schedule
from fairbridge.services.answers import save_answers
from fbd_engine import gates, integrity
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.models import Review
from fbd_engine.services import projects, reviews
from tests.team import table
from tests.words import visible


def states(team):
    cycle = team.cycle
    return [gates.gate(cycle, phase).state for phase in BEFORE_RELEASE]


def submit_through(team, phase):
    reviews.submit(team.project, phase, actor=team.owner, with_earlier=True)


def digests(team, *phases):
    return {phase: team.gate(phase).digest for phase in phases}


@pytest.fixture
def planned(team):
    """Two phases are complete, and neither is submitted."""
    team.scope().assess().adopt()
    return team


@pytest.mark.slow
def test_four_phases_are_submitted_on_one_page_and_approved_on_another(planned, client):
    team, url = planned, planned.project.url
    team.develop().document()
    assert states(team) == ["ready"] * 4
    client.force_login(team.owner)
    assert url("submit", "deployment") in client.get(url()).text
    assert client.post(url("submit", "deployment")).status_code == 302
    assert states(team) == ["in_review"] * 4
    for too_early in (team.sign, team.issue, team.release):
        with pytest.raises(Blocked):
            too_early()

    read = drafts.draft(team.cycle).digest
    client.force_login(team.reviewer)
    page = client.get(url("review", "scoping")).text
    assert len(visible.words(page)) <= visible.MOST_WORDS
    later = re.findall(r'name="later" value="(.*?)"', page)
    decision = {"digest": team.gate(Phase.SCOPING).digest, "decision": "approve"}
    skipping = client.post(url("review", "scoping"), decision | {"later": later[1:]})
    assert "Risk assessment must be approved before" in skipping.text
    assert not Review.objects.exists()
    assert client.post(url("review", "scoping"), decision | {"later": later}).status_code == 302
    assert states(team) == ["approved"] * 4
    assert [each.submission.phase for each in Review.objects.all()] == list(BEFORE_RELEASE)

    document = team.issue()
    assert document.appendix["content_digest"] == read
    team.release()
    assert not integrity.check_project(team.project)[1]
    team.answer(purpose="Something else entirely.")
    assert states(team) == ["stale"] * 4
    assert standing.superseded(team.cycle, document)


def test_a_phase_opens_only_while_the_one_before_it_is_complete(team):
    team.scope().assess()
    with pytest.raises(Blocked, match="still in Risk assessment"):
        team.upload(table())
    team.adopt()
    team.run(team.data())
    with pytest.raises(InputError, match="Results already exist"):
        team.adopt(limits={"demographic_parity": 0.2})
    team.answer(scoring_effects=["unrelated"])
    assert states(team) == ["in_progress", "not_started", "not_started", "not_started"]


@pytest.mark.parametrize(
    "setback",
    [
        lambda team: team.review(Phase.SCOPING, approve=False, reason="Say who is affected."),
        lambda team: team.answer(purpose="Something else entirely."),
    ],
)
def test_an_earlier_phase_that_is_returned_or_changed_stops_the_later_one(planned, setback):
    team = planned
    submit_through(team, Phase.RISK)
    seen = team.gate(Phase.RISK).digest
    setback(team)
    assert not team.gate(Phase.RISK).pending
    with pytest.raises(Blocked, match="cannot be submitted yet"):
        team.submit(Phase.RISK)
    team.approve(Phase.SCOPING)
    with pytest.raises(Blocked, match="has changed"):
        team.review(Phase.RISK, digest=seen)
    with pytest.raises(Blocked, match="not awaiting review"):
        team.review(Phase.RISK)


def test_a_reviewer_who_wrote_part_of_a_later_phase_cannot_approve_it_along_with_another(planned):
    team = planned
    reviews.submit(team.project, Phase.SCOPING, actor=team.owner)
    save_answers(team.project, actor=team.contributor, answers={"complaints_process": "Reworded."})
    team.submit(Phase.RISK)
    projects.set_member(team.project, actor=team.owner, username="contributor", role="reviewer")
    with pytest.raises(PermissionDenied, match="someone else must review"):
        team.review(Phase.SCOPING, actor=team.contributor, later=digests(team, Phase.RISK))
    assert states(team)[:2] == ["in_review"] * 2


def test_a_program_submits_and_approves_several_phases_in_order(planned, client):
    team = planned

    def post(name, phase, **body):
        return client.post(team.project.url(name, phase), body, content_type="application/json").status_code

    client.force_login(team.owner)
    assert post("api-submissions", Phase.RISK) == 409
    assert post("api-submissions", Phase.RISK, with_earlier=True) == 201
    schedule.remind()
    assert Notice.objects.filter(event="review.requested").count() == 1
    client.force_login(team.reviewer)
    first, later = team.gate(Phase.SCOPING).digest, digests(team, Phase.RISK)
    assert post("api-reviews", Phase.RISK, digest=later[Phase.RISK], approve=True) == 409
    assert post("api-reviews", Phase.SCOPING, digest=first, approve=False, reason="No.", later=later) == 400
    assert post("api-reviews", Phase.SCOPING, digest=first, approve=True, later={"scoping": first}) == 400
    assert post("api-reviews", Phase.SCOPING, digest=first, approve=True, later={Phase.RISK: first}) == 409
    assert post("api-reviews", Phase.SCOPING, digest=first, approve=True, later=later) == 201
    assert states(team)[:2] == ["approved"] * 2


def test_the_overview_leads_on_and_follows_the_work(team, client):
    client.force_login(team.owner)
    team.scope().submit(Phase.SCOPING)
    assert "Go on to Risk assessment" in client.get(team.project.url()).text
    team.assess()
    assert "Review the plan" in client.get(team.project.url()).text
    client.force_login(team.reviewer)
    assert team.project.url("review", "scoping") in client.get(team.project.url()).text
