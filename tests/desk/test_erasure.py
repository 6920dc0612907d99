"""What an erasure reaches: the fields that each record declares, and the messages inside them."""

import json
import shutil
from pathlib import Path

import pytest
from django.db import models

from compliance import selectors
from compliance.desk import redaction
from compliance.documents import standing
from fbd_engine import integrity, manifests
from fbd_engine.core.messages import message, say, verbatim
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import mentions
from fbd_engine.models import CanonicalJSONField, Release, Submission
from fbd_engine.models.erasing import blanked, erasable_messages, erasers, is_declared
from fbd_engine.services import lifecycle
from tests.desk.support import Outsider, exported, problems, words
from tests.desk.test_retention import tables_holding
from tests.documents.support import REPORT, approve_report
from tests.team import STORY, table

FIELDS = [(model, field) for model in integrity.record_models() for field in model._meta.fields]


def test_every_text_or_json_field_of_a_record_says_whether_it_can_be_erased():
    texts = [
        field
        for _, field in FIELDS
        if isinstance(field, models.CharField | models.JSONField) or field.get_internal_type() == "TextField"
    ]
    assert len(texts) > 150
    assert [str(field) for field in texts if not is_declared(field)] == []
    assert not is_declared(models.TextField()) and not is_declared(CanonicalJSONField())


def test_what_the_first_release_took_for_prose_can_still_be_erased():
    def was_prose(field):
        if isinstance(field, models.CharField):
            return field.name == "name" or field.max_length >= 150
        return isinstance(field, models.TextField)

    left = {
        f"{model.__name__}.{field.name}"
        for model, field in FIELDS
        if was_prose(field) and field.name not in ("key", *erasers(model)) and not field.choices
    }
    # No erasure could ever rewrite a signature's event. A method and the names of columns are keys.
    signature = {f"Signature.{name}" for name in ("name", "function", "place", "on_behalf_of")}
    assert left == signature | {"Run.method", "InputSpecification.name", "Join.on"}


def test_a_message_keeps_its_key_and_figures():
    dataset = message("evidence.dataset", name="Zoë Example.csv", version=2)
    said = message("evidence.dataset_rows", title=dataset, rows=1200)
    without = blanked(said.stored(), mentions("zoë example"))
    assert (without["key"], without["values"]["title"]["key"]) == (said.key, dataset.key)
    assert say(without) == "[erased].csv, version 2, 1,200 rows"
    assert blanked(said.stored(), mentions("evidence")) == said.stored()


@pytest.mark.parametrize(
    ("said", "words", "left"),
    [
        (message("evidence.stress_test_of", number=4711, run=2), "4711", "Stress test [erased] of run 2"),
        (message("evidence.named", name="Example", words="Zoë"), "Example: Zoë", "[erased]"),
        (message("evidence.learner", learner="forest"), "forest", "Random [erased]"),
    ],
    ids=["a figure", "across two values", "a value that is looked up"],
)
def test_a_message_becomes_its_english_where_blanking_values_is_not_enough(said, words, left):
    assert blanked(said.stored(), mentions(words)) == verbatim(left).stored()


def test_keys_and_labels_beside_messages_are_left_alone():
    erase = erasable_messages(CanonicalJSONField(), texts=["notes"]).eraser
    stored = {"column": "Zoë", "notes": ["Of Zoë."], "parts": [{"why": verbatim("For Zoë.").stored()}]}
    assert erase(stored, mentions("Zoë")) == {
        "column": "Zoë",
        "notes": ["Of [erased]."],
        "parts": [{"why": verbatim("For [erased].").stored()}],
    }


def test_a_name_leaves_manifests_and_alerts_and_the_bundle_verifies(team, tmp_path, capsys):
    team.to_monitoring().feed()
    team.batch(table(0.1, 0.9))
    owner = STORY["risks"]["hazard_labels"]["owner"]
    holding = {"fbd_engine_submission", "fbd_engine_release", "monitoring_alert"}
    assert holding <= tables_holding(owner) | tables_holding("Female")

    redaction.erase(team.project, actor=team.officer, words=owner, reason="Case 1.")
    outcome = redaction.erase(team.project, actor=team.officer, words="Female", reason="Case 2.")

    assert not holding & tables_holding(owner)
    risk = manifests.read(Release.objects.get().manifest)[f"risk.{team.risk.key}"]
    assert (risk.summary.key, risk.summary.values["owner"]) == ("evidence.risk_and_measure", "[erased]")
    assert "alert" in outcome.erased and "run result" in outcome.kept
    assert problems(team) == []
    assert "Verified: " in Outsider(tmp_path, capsys)(exported(team))
    for submission in Submission.objects.all():
        assert all(str(item.summary) for item in manifests.read(submission.manifest).values())


@pytest.mark.slow
def test_a_name_leaves_the_manifests_that_the_first_release_stored(uninstalled):
    shutil.unpack_archive(Path(__file__).parents[1] / "stored/0.1.0/data.zip", uninstalled.data)
    owner = STORY["risks"]["hazard_labels"]["owner"]
    printed = uninstalled.script(f"""
import json
from compliance.desk import redaction
from fbd_engine.models import Project, User
project, officer = Project.objects.get(slug="loans"), User.objects.get(username="officer")
print(json.dumps(redaction.erase(project, actor=officer, words={owner!r}, reason="Case 1.").erased))
""")
    assert {"risk", "submission", "release"} <= json.loads(printed).keys()
    manifests_left = (
        "SELECT manifest FROM fbd_engine_submission UNION SELECT manifest FROM fbd_engine_release"
    )
    assert owner not in str(uninstalled.sql(manifests_left))
    assert uninstalled.verifies()


def test_the_preview_names_the_report_and_the_submission_that_an_erasure_undoes(team, as_):
    team.to_deployment().document().approve(Phase.DEPLOYMENT)
    team.release()
    number = team.serious_incident(words="Zoë Example was refused.").number
    approve_report(team.state(number, **REPORT), number)
    report = team.issue(incident=number)
    lifecycle.propose_decision(team.project, actor=team.owner, outcome="retire", reason="Zoë Example asked.")
    team.submit(Phase.REEVALUATION)
    officer, typed = as_("officer"), {"words": "Zoë Example", "reason": "Case 3."}

    shown = words(officer.post(team.project.url("erase"), typed))
    assert "These approvals will lapse: Report of serious incident 1." in shown
    assert f"stay as they are: {report.title}." in shown
    assert "made again: The submission of Re-evaluation." in shown
    assert not standing.superseded(team.cycle, report)

    officer.post(team.project.url("erase"), typed | {"previewed": typed["words"]})
    cycle = team.cycle
    assert [each for each in selectors.issued(cycle) if standing.superseded(cycle, each)] == [report]
    assert team.gate(Phase.DEPLOYMENT).is_approved and not team.gate(Phase.REEVALUATION).pending


BEHIND_A_READER = """
import sqlite3
from django.conf import settings
from django.test import Client
from compliance.desk import redaction
from fbd_engine import scrubbing
from fbd_engine.services import jobs
from tests.team import Team

team, client, scrubbing.WAIT_MILLISECONDS = Team(), Client(SERVER_NAME="localhost"), 10
team.answer(purpose="Ask Zebedee.")
client.force_login(team.officer)

def state():
    held = any(b"Zebedee" in path.read_bytes() for path in settings.DATA_DIR.glob("fbd.sqlite3*"))
    return held, "still in the database" in client.get(team.project.url("retention")).text

reader = sqlite3.connect(settings.DATA_DIR / "fbd.sqlite3")
reader.execute("BEGIN").execute("SELECT * FROM fairbridge_answer").fetchall()
print(redaction.erase(team.project, actor=team.officer, words="Zebedee", reason="Case 4.").unscrubbed)
jobs.tick()
print(*state())
reader.rollback()
jobs.tick()
print(*state())
"""


def test_erased_text_that_a_reader_keeps_in_sqlite_is_reported_and_cleared_later(installation):
    assert installation.script(BEHIND_A_READER).splitlines() == ["True", "True True", "False False"]
