"""The mark of a made-up example. The portfolio itself is played in tests/browser/test_changes.py."""

import io
import zipfile
from unittest import mock

import pytest
from pypdf import PdfReader

from compliance.desk import trail
from compliance.example import portfolio
from compliance.services import bundles
from fbd_engine import access, integrity
from fbd_engine.checks import Status
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.core.printing import NoRenderer
from fbd_engine.core.text import MADE_UP
from fbd_engine.models import Project
from fbd_engine.services import projects
from tests.team import Team

BANNER = "This is a made-up example."


@pytest.fixture
def example(db):
    create = projects.create_project
    with mock.patch.object(projects, "create_project", lambda **given: create(**given, example="fraud")):
        team = Team()
    portfolio.show("fraud")
    team.project.refresh_from_db()
    return team


def test_an_example_says_so_once_on_a_page_and_on_what_it_gives_out_whatever_its_name(example, client):
    project, owner = example.project, example.owner
    projects.rename_project(project, actor=owner, name="Our real system")
    client.force_login(owner)
    assert client.get(project.url()).text.count(BANNER) == 1
    assert "Made-up example" in client.get("/").text
    assert client.get(project.url("api-project")).json()["is_example"] is True
    report = trail.export(project, {}, "pdf", actor=owner)
    assert report.filename.startswith("made-up-")
    assert "made-up example" in PdfReader(io.BytesIO(report.getvalue())).pages[0].extract_text()
    with zipfile.ZipFile(io.BytesIO(bundles.export(project, actor=owner))) as archive:
        assert archive.read("README.txt").decode().startswith(MADE_UP)


def test_a_real_project_has_no_mark_and_cannot_be_given_one_through_the_api(team, client):
    client.force_login(team.owner)
    assert BANNER not in client.get(team.project.url()).text
    client.post("/api/v1/projects/", {"name": "Mine", "example": "fraud"}, content_type="application/json")
    assert not Project.objects.exclude(example="").exists()


def test_taking_the_mark_off_in_the_database_fails_verification(example):
    Project.objects.update(example="")
    assert "mark as an example" in integrity.check_project(example.project)[1][0]
    with pytest.raises(Blocked, match="does not verify"):
        bundles.export(example.project, actor=example.owner)


def test_the_mark_lifts_no_check(example):
    def checks(team):
        return [(check.key, check.status) for phase in Phase for check in team.gate(phase).checks]

    assert checks(example) == checks(Team("Real"))
    assert ("class", Status.MISSING) in checks(example)


def test_an_example_that_fails_stays_hidden_until_the_next_start_clears_it_away(team, monkeypatch):
    def story(path):
        def play(_say):
            projects.create_project(actor=portfolio.account("owner"), name=path, example=path)
            raise NoRenderer("No Pango.") if path == "chatbot" else RuntimeError

        return play

    monkeypatch.setattr(portfolio, "STORIES", {"fraud": "fraud", "chatbot": "chatbot"})
    monkeypatch.setattr(portfolio, "import_string", story)
    told = []
    assert not portfolio.complete(told.append)
    assert "stops before its PDFs" in told[0] and told[1].endswith("try again: fraud.")
    assert {each.name for each in access.visible_projects(team.officer)} == {"Loans", "chatbot"}
    portfolio.prepare_for_visitors()
    assert sorted(Project.objects.values_list("name", flat=True)) == ["Loans", "chatbot"]
