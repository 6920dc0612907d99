from datetime import timedelta
from functools import partial

import pytest
from django.core.exceptions import PermissionDenied

from compliance.desk import portfolio
from compliance.documents import drafts, readiness, standing
from experimenter.monitoring.services import incidents, notices
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.models import Project
from fbd_engine.services import projects
from tests.documents.support import REPORT, approve_report, checklist, sections, words

KIND = "incident_report"


@pytest.fixture
def live(team):
    team.to_deployment().document().approve(Phase.DEPLOYMENT)
    team.release()
    return team


def queued(team):
    waiting, _ = portfolio.queue(Project.objects.all(), team.reviewer)
    return [(each["incident"], each["yours"], each["approved_before"]) for each in waiting]


def test_a_report_has_its_own_approval_so_that_a_lapsed_gate_cannot_make_it_late(live, shared, client):
    team, incident = live, live.serious_incident()
    number, follow_up = incident.number, partial(incidents.update, incident, actor=team.owner)
    assert list(sections(team, KIND, number)) == [
        each["ref"] for each in checklist(shared) if each["document"] == KIND
    ]
    # The provider's name is already known, and nobody died.
    assert drafts.asked(team.cycle, [KIND], number).keys() == REPORT.keys()
    with pytest.raises(Blocked, match="still lacks"):
        approve_report(team, number)
    assert queued(team) == []
    assert notices.inbox(team.reviewer).first().notice.event == "incident.serious"
    team.state(number, **REPORT)
    assert team.gate(Phase.DEPLOYMENT).is_approved
    team.answer(model_limits="Put right after the incident.")
    assert team.gate(Phase.DEPLOYMENT).is_stale

    with pytest.raises(Blocked, match="once a reviewer approves"):
        team.issue(incident=number)
    assert queued(team) == [(number, True, False)]
    client.force_login(team.reviewer)
    assert f'href="{team.project.url("incident-report", number)}"' in client.get("/reviews/").text
    approve_report(team, number)
    assert queued(team) == []
    first = team.issue(incident=number)
    told = {each["reference"]: words(each["blocks"]) for each in first.content["sections"]}
    assert "Example Bank" in told["Art 73(1)"]
    assert f"{incident.aware_on + timedelta(15)}, which is 15 days later" in told["Art 73(2) awareness"]
    assert "initial, incomplete" in told["Art 73(5)"]
    assert first.file_name == "incident-report-1-v1.pdf"

    team.state(number, outstanding={"text": "It is complete.", "applies": False})
    assert standing.superseded(team.cycle, first)
    with pytest.raises(Blocked, match="a finding of the investigation, which a complete report needs"):
        team.issue(incident=number)
    follow_up(step="finding", text="Postcode stood in for origin.")
    follow_up(step="action", text="Postcode was removed.")
    assert queued(team) == [(number, True, True)]
    approve_report(team, number)
    second = team.issue(incident=number)
    assert second.version == 2
    assert "Postcode was removed." in str(second.content)
    follow_up(step="reported", text="Sent to the authority.")
    assert not standing.superseded(team.cycle, second)


def test_each_incident_has_its_own_report_and_deadline_and_its_writer_cannot_approve_it(live):
    team = live
    death, outage = (
        team.serious_incident(["death"]).number,
        team.serious_incident(["death", "infrastructure"]).number,
    )
    minor = team.serious_incident([]).number
    assert [each.subject for each in readiness.of_all(team.cycle) if each.subject] == [death, outage]
    assert "a decision that this incident is serious" in drafts.draft(team.cycle, KIND, minor).gaps
    for number, days in ((death, 10), (outage, 2)):
        assert f"which is {days} days later" in words(
            sections(team, KIND, number)["Art 73(2) awareness"]["blocks"]
        )
    team.state(death, **REPORT)
    assert drafts.draft(team.cycle, KIND, death).gaps == ["the death"]
    assert "link to the system" in drafts.draft(team.cycle, KIND, outage).gaps
    for kinds, number in (([KIND], None), (["fria"], death), ([], 9)):
        with pytest.raises(InputError, match="incident"):
            team.issue(*kinds, incident=number)

    team.owner, owner = team.contributor, team.owner
    team.state(death, death={"text": "Suspected on 1 March."})
    projects.set_member(team.project, actor=owner, username="contributor", role="reviewer")
    with pytest.raises(PermissionDenied, match="someone else must review"):
        approve_report(team, death, team.contributor)
