"""What a provider and a buyer are each told and asked when an incident is serious."""

from compliance.documents import drafts, readiness, standing
from fbd_engine.core.phases import Phase
from tests.documents.support import REPORT, approve_report, sections, words
from tests.monitoring.test_incident_steps import add, ago, state, withdraw
from tests.team.base import BUYER
from tests.test_deployers import NOT_FOR_BUYERS, to_duties

KIND = "incident_report"


def printed(team):
    return " ".join(words(each["blocks"]) for each in sections(team, KIND, 1).values())


def test_a_provider_is_overdue_again_and_its_report_drops_a_withdrawn_finding(team, client):
    team.to_deployment().document().approve(Phase.DEPLOYMENT)
    team.release()
    team.incident(days_ago=20, harms=["rights"])
    withdraw(team, add(team, "reported"))
    assert (state(team), readiness.of(team.cycle, KIND, 1).deadline) == ("overdue", ago(5))
    client.force_login(team.owner)
    page = client.get(team.project.url("incident", 1)).text
    assert "Report overdue" in page and "Art 73 allows 15 days" in page
    assert f"{ago(5).day} {ago(5):%b %Y}, overdue" in client.get("/").text
    finding = add(team, "finding", text="Postcode did it.")
    team.state(1, **REPORT)
    approve_report(team, 1)
    issued = team.issue(incident=1)
    withdraw(team, finding)
    assert standing.superseded(team.cycle, issued)
    assert "Postcode did it." not in printed(team) and f"withdrawn on {ago(0)}. A slip." in printed(team)


def test_a_buyer_is_told_its_own_duty_and_asked_for_nothing_that_is_recorded(team, client):
    to_duties(team).document().approve(Phase.DEPLOYMENT)
    team.release()
    team.incident(days_ago=20, harms=["rights"])
    client.force_login(team.owner)
    for page in (("incident", 1), ("incidents",), ("phase", Phase.MONITORING), ("documents",)):
        shown = client.get(team.project.url(*page)).text
        assert [each for each in ("overdue", "report due by", "at the latest") if each in shown] == [], page
    for page in (("decision",), ("since-release",), ("phase", Phase.REEVALUATION)):
        shown = client.get(team.project.url(*page)).text
        assert "Incident 1 was recorded." in shown and "recorded. Incident 1" not in shown, page

    assert list(drafts.asked(team.cycle, [KIND], 1)) == ["authority", "causation"]
    team.state(1, authority=REPORT["authority"], causation=REPORT["causation"])
    assert drafts.draft(team.cycle, KIND, 1).gaps == [
        "when you told the supplier, or how you tried to reach it"
    ]
    add(team, "supplier", text="Rang their desk.")
    wrong = add(team, "reported", 3, "Rang the authority.")
    for expected in (BUYER["papers"]["supplier"], "Rang their desk.", "Rang the authority."):
        assert expected in printed(team)
    approve_report(team, 1)
    issued = team.issue(incident=1)
    content = str(issued.content)
    assert (content.count(" 73"), "AI Office" in content, NOT_FOR_BUYERS.findall(content)) == (1, False, [])
    add(team, "reported", text="Sent the PDF.")
    assert not standing.superseded(team.cycle, issued)
    withdraw(team, wrong)
    assert standing.superseded(team.cycle, issued)
    assert "Rang the authority." not in printed(team) and "Sent the PDF." in printed(team)
