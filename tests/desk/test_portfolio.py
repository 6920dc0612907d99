from io import BytesIO

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from openpyxl import load_workbook

from compliance.desk import portfolio, standing
from compliance.desk.models import Standing
from fairbridge.models import Answer
from fbd_engine.core.phases import Phase
from fbd_engine.services import projects, reviews, tokens
from tests.desk.support import JSON, sheet, words
from tests.team import Team, table


def lines(client, query=""):
    return {each["slug"]: each for each in client.get(f"/api/v1/portfolio/?{query}").json()}


def test_the_portfolio_shows_filters_and_exports_what_needs_attention(team, as_):
    today = timezone.localdate()
    team.to_monitoring().incident(harms=["rights"], days_ago=20)
    Team("Hiring").to_risk().answer(purpose="Something else.")
    projects.create_project(actor=team.outsider, name="Archive search")
    officer = as_("officer")

    found = lines(officer)
    assert list(found) == ["loans", "hiring", "archive-search"]
    # The run passes, so anything worse comes from its stress test, which a waiver must not hide.
    verdict = team.check(Phase.DEVELOPMENT, "stress").status.replace("done", "pass")
    expected = {
        "risk": "high",
        "phase": "re-evaluation",
        "state": "in_progress",
        "verdict": verdict,
        "alerts": 0,
    }
    expected |= {
        "breach": False,
        "live": "unchecked",
        "incidents": 1,
        # A buyer reports at once. The fifteen days, which have passed, are its provider's.
        "legal_date": str(today),
    }
    assert {name: found["loans"][name] for name in expected} == expected
    assert (found["hiring"]["state"], found["hiring"]["lapsed"]) == ("stale", ["scoping"])
    assert found["hiring"]["legal_date"] == ("2027-12-02" if str(today) <= "2027-12-02" else None)
    assert (found["archive-search"]["risk"], found["archive-search"]["verdict"]) == ("undetermined", None)
    for query, expected in {
        "risk=high": ["loans", "hiring"],
        "phase=scoping": ["archive-search"],
        f"verdict={verdict}": ["loans"],
        "verdict=none&risk=high": ["hiring"],
        "concern=lapsed": ["hiring"],
        "concern=alerts": ["loans"],
        "concern=any": ["loans", "hiring"],
        "name=HIR": ["hiring"],
        "archived=yes": [],
    }.items():
        assert list(lines(officer, query)) == expected, query
        assert [each["slug"] for each in officer.get(f"/?{query}").context["lines"]] == expected
    assert "overdue" not in words(officer.get("/"))
    assert [officer.get(f"{path}?risk=hihg").status_code for path in ("/", "/portfolio/export/")] == [
        400,
        400,
    ]
    assert officer.get("/api/v1/portfolio/?rsik=high").status_code == 400

    (row,) = sheet(officer.get("/portfolio/export/?concern=lapsed"))
    assert (row["System"], row["State"], row["Lapsed approvals"]) == ("Hiring", "Approval lapsed", "Scoping")
    assert load_workbook(BytesIO(officer.get("/portfolio/export/?type=xlsx").getvalue())).active.max_row == 4
    assert "The officer exported the portfolio, listing 3 of its systems" in words(officer.get("/trail/"))

    team.batch(table(0.2, 0.6))
    live = lines(officer, "verdict=fail")["loans"]
    assert (live["verdict"], live["live"], live["breach"], live["alerts"] > 0) == (
        verdict,
        "fail",
        True,
        True,
    )

    assert list(lines(as_("outsider"))) == ["archive-search"]
    secret = tokens.create_token(actor=team.officer, project=team.project, name="Pipeline")
    reply = officer.get("/api/v1/portfolio/", headers={"Authorization": f"Bearer {secret}"})
    assert [each["slug"] for each in reply.json()] == ["loans"]


def test_a_remembered_line_never_shows_a_lapsed_approval_as_current(team, as_, wait, monkeypatch):
    team.to_development().develop(table(0.47, 0.56, size=200))
    for check in team.gate(Phase.DEVELOPMENT).blockers:
        team.waive(Phase.DEVELOPMENT, check.key, days=40)
    team.approve(Phase.DEVELOPMENT)

    def line(query=""):
        return lines(as_("officer"), query).get("loans")

    assert (line()["lapsed"], line()["verdict"], line("concern=waiver")) == ([], "inconclusive", None)
    wait(40)
    assert (line("concern=waiver")["waiver_ends"], line()["lapsed"]) == (str(timezone.localdate()), [])
    # No event marks the end of a waiver.
    wait(1)
    assert line()["lapsed"] == ["development"]

    team.adopt(limits={"demographic_parity": 0.05}, reason="Stricter.")
    assert line()["verdict"] == "outdated"

    # A line that cannot be worked out in time gives none of its old values, and no filter hides it.
    team.answer(purpose="Something else.")
    with monkeypatch.context() as busy:
        busy.setattr(standing, "catch_up", lambda *_, **__: None)
        assert (
            line("risk=minimal").items() >= {"state": "rechecking", "lapsed": None, "verdict": None}.items()
        )
        assert "1 system is being rechecked" in words(as_("officer").get("/"))
        standing.refresh_all()
        assert line()["lapsed"] == ["scoping", "risk-assessment", "development"]
        Standing.objects.update(version="0")
        assert line()["state"] == "rechecking"


def test_a_write_during_the_recheck_or_an_edit_in_the_database_is_not_missed(team, as_, wait, monkeypatch):
    team.to_risk()
    assess = standing._assess

    def overtaken(cycle):
        found = assess(cycle)
        team.answer(purpose="Something else.")
        return found

    with monkeypatch.context() as race:
        race.setattr(standing, "_assess", overtaken)
        assert lines(as_("officer"))["loans"]["state"] == "rechecking"
    team.approve(Phase.SCOPING)
    assert lines(as_("officer"))["loans"]["lapsed"] == []
    Answer.objects.filter(key="purpose").update(value="Edited.")
    standing.refresh_all()
    assert lines(as_("officer"))["loans"].items() >= {"unverified": True, "lapsed": ["scoping"]}.items()
    assert "Trail does not verify" in words(as_("officer").get("/?concern=any"))


def test_one_damaged_project_does_not_hide_the_others(team, as_):
    other = projects.create_project(actor=team.owner, name="Other")
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE fairbridge_packpin SET content = '7' WHERE cycle_id = %s", [other.current_cycle().pk.hex]
        )
    assert {slug: each["state"] for slug, each in lines(as_("officer")).items()} == {
        "other": "unreadable",
        "loans": "in_progress",
    }


def test_the_number_of_queries_does_not_grow_with_projects_or_events(team, as_):
    officer = as_("officer")

    def queries():
        standing.catch_up(type(team.project).objects.all(), most=portfolio.PER_EXPORT)
        counted = []
        for address in ("/", "/?concern=any", "/reviews/", team.project.url("trail")):
            officer.get(address)
            with CaptureQueriesContext(connection) as made:
                assert officer.get(address).status_code == 200
            counted.append(len(made))
        return counted

    team.scope().submit(Phase.SCOPING)
    before = queries()
    for number in range(3):
        Team(f"System {number}").scope().submit(Phase.SCOPING)
    for number in range(20):
        reviews.comment(team.project, Phase.SCOPING, actor=team.owner, text=f"Remark {number}")
    assert queries() == before


def test_the_team_is_told_when_a_change_takes_its_submission_out_of_the_queue(team, as_):
    team.to_risk().answer(purpose="Second purpose.")
    team.submit(Phase.SCOPING)
    address, said = team.project.url("phase", Phase.SCOPING), "changed after this phase was submitted"
    assert said not in words(as_("owner").get(address))
    team.answer(purpose="Third purpose.")
    assert said in words(as_("owner").get(address))


def test_a_review_is_queued_discussed_returned_and_compared(team, as_):
    def queue(role):
        return [
            (each["phase"], each["yours"])
            for each in as_(role).get("/api/v1/review-queue/").json()["waiting"]
        ]

    team.to_risk().answer(purpose="Second purpose.")
    assert queue("reviewer") == []
    team.submit(Phase.SCOPING)
    assert [queue(role) for role in ("reviewer", "officer", "outsider")] == [
        [("scoping", True)],
        [("scoping", False)],
        [],
    ]
    assert "Loans: Scoping Submitted by The owner" in words(as_("reviewer").get("/reviews/"))

    reviewer, address = as_("reviewer"), team.project.url("comment", Phase.SCOPING)
    assert reviewer.post(address, {"text": "Why the change?", "about": "answer.purpose"}).status_code == 302
    refused = reviewer.post(address, {"text": "Kept as typed.", "about": "nothing"})
    assert (refused.status_code, "Kept as typed." in words(refused)) == (400, True)
    comments = team.project.url("api-comments", Phase.SCOPING)
    assert as_("owner").post(comments, {"text": "Legal asked."}, **JSON).status_code == 201
    assert [each["author"] for each in reviewer.get(comments).json()] == ["The reviewer", "The owner"]
    assert queue("reviewer") == [("scoping", True)]

    team.review(Phase.SCOPING, approve=False, reason="Too vague.")
    assert queue("reviewer") == []
    team.answer(purpose="Third purpose.")
    team.submit(Phase.SCOPING)
    shown = reviewer.get(team.project.url("review", Phase.SCOPING))
    approved, returned = (changes for _, changes in shown.context["baselines"])
    assert [(each.before != "Second purpose.", each.after) for each in approved] == [(True, "Third purpose.")]
    assert [(each.before, each.after) for each in returned] == [("Second purpose.", "Third purpose.")]
    assert "the evidence has changed since Why the change?" in words(shown)

    # It leaves the queue when its evidence moves on, and is not for whoever wrote part of it.
    team.answer(purpose="Fourth purpose.")
    assert queue("reviewer") == []
    team.submit(Phase.SCOPING, actor=team.contributor)
    projects.set_member(team.project, actor=team.owner, username="contributor", role="reviewer")
    assert queue("contributor") == [("scoping", False)]
