"""Ending a project after its class."""

from datetime import timedelta
from io import BytesIO
from unittest import mock

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone
from pypdf import PdfReader

from compliance import endings, selectors
from compliance.desk import standing as portfolio
from compliance.desk.models import Standing
from compliance.documents import drafts, standing
from compliance.models import Document, Signature
from compliance.prompts import PROMPTS
from compliance.services import documents
from compliance.services import short_path as services
from experimenter.monitoring import shipping
from experimenter.monitoring.models import Notice
from fairbridge import short_path
from fbd_engine import files, integrity
from fbd_engine.core import blocks
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.team import Team, table
from tests.team.deployment import without_layout

SPAM = {
    "purpose": "Moves unwanted email to a spam folder.",
    "is_ai": True,
    "eu_link": True,
    "exclusions": [],
    "activities": ["use"],
    "affected_people": "Our staff, and the people who write to them.",
    "vulnerable_groups": [],
    "decides_about_people": False,
    "areas": [],
    "practices": [],
    "outputs": [],
    "open_source": False,
}
LITERACY = {
    "literacy_people": "The two people at the IT desk.",
    "literacy_measures": "The supplier's guide to releasing a message.",
    "literacy_date": "October 2026",
}
SIGNER = {"function": "Head of IT", "on_behalf_of": "Example Ltd", "place": "Ghent"}
CHATBOT = {"activities": ["build"], "outputs": ["converses"], "obviously_ai": False}
MORE_NOTICES = {"publishes": ["deep_fakes", "public_text"], "crime_fighting": "not_authorised"}
MORE_NOTICES |= {"intimate_material": [], "abuse_material": [], "on_market": False}
HIRING = {"areas": ["employment"], "employment_uses": ["recruitment"], "profiles_people": True}
HIRING |= {"changes_made": [], "deployer_kind": "private", "on_market": False}
BANNED = {"practices": ["manipulates"], "distorts_behaviour": True, "significant_harm": True}


def sign(team, statements=LITERACY, actor=None, **changes):
    values = SIGNER | {"digest": short_path.basis(team.cycle), "review_on": in_days(365)} | changes
    return services.finish(team.project, actor=actor or team.owner, statements=statements, **values)


def perform(job):
    with without_layout():
        jobs.perform_now(job)


def finish(team, *arguments, **changes):
    perform(sign(team, *arguments, **changes))


def in_days(count):
    return timezone.localdate() + timedelta(days=count)


def state(team):
    ending = endings.ending(team.cycle)
    return ending and ending.state


def line(team):
    portfolio.refresh(team.project)
    return Standing.objects.get(project=team.project)


def printed(kind="classification_record"):
    document = Document.objects.filter(kind=kind).last()
    parts = [block for section in document.content["sections"] for block in section["blocks"]]
    return " ".join(
        [*(words for block in parts for words in blocks.lines(block)), *document.appendix["notices"]]
    )


def test_a_spam_filter_is_finished_until_an_answer_changes(team, client):
    team.answer(**SPAM)
    assert state(team) == "can_finish"
    finish(team)
    assert [team.gate(phase).state for phase in Phase] == ["finished", *["exempt"] * 4, "none_open"]
    assert (line(team).state, line(team).verdict, line(team).legal_date) == ("finished", "", in_days(365))
    assert "October 2026" in printed() and "rests on no test" in printed()
    assert "has no release" in str(shipping.ask(team.project).reasons[0])
    client.force_login(team.owner)
    record = Document.objects.get()
    pages = [("project",), ("documents",), ("short-path",), ("draft", "classification-record"), ("trail",)]
    pages += [("issued", record.pk), ("document-copy", record.pk, "docx"), ("api-readiness",)]
    for page in [*pages, *(("phase", phase) for phase in Phase)]:
        assert client.get(team.project.url(*page)).status_code == 200, page

    team.answer(purpose="Also flags insults.")
    assert (state(team), line(team).state, team.gate(Phase.SCOPING).state) == (
        "reopened",
        "reopened",
        "in_progress",
    )
    team.answer(purpose=SPAM["purpose"])
    assert state(team) == "finished"
    team.answer(**HIRING)
    assert (state(team), line(team).state) == ("reopened", "reopened")
    assert standing.superseded(team.cycle, record)
    assert "A high-risk system goes through all six phases" in client.get(team.project.url()).text
    assert not integrity.check_project(team.project)[1]


REFUSED = {
    "high-risk": (HIRING, "A high-risk system goes through all six phases"),
    "a class that is not known": ({"areas": None}, "no answer yet"),
    "an open question": ({"decides_about_people": None}, "no answer yet"),
    "no role": ({"activities": []}, "No role is ticked"),
    "a derogation to register": (
        HIRING
        | {"activities": ["build"], "profiles_people": False, "minor_tasks": ["procedural"]}
        | {"shapes_decision": False},
        "Deployment asks for more",
    ),
}


@pytest.mark.parametrize(("answers", "reason"), REFUSED.values(), ids=REFUSED)
def test_a_system_that_owes_more_cannot_be_finished(team, answers, reason):
    team.answer(**SPAM | answers)
    assert state(team) is None
    with pytest.raises(Blocked, match=reason):
        sign(team)
    with pytest.raises(Blocked, match=reason):
        documents.issue(team.project, actor=team.owner, kinds=["classification_record"])


@pytest.mark.parametrize(
    ("rule", "answers"), [("then: {path: short}", HIRING), ("then: {require: [risks]}", {})]
)
def test_a_pack_can_close_the_short_path_but_not_open_it_to_high_risk(db, settings, tmp_path, rule, answers):
    settings.DATA_DIR = tmp_path
    (tmp_path / "packs").mkdir()
    pack = (
        f"{{format: 1, key: acme, version: a, title: T, rules: [{{key: a, says: So., source: S, {rule}}}]}}"
    )
    (tmp_path / "packs/acme.yaml").write_text(pack)
    team = Team()
    team.answer(**SPAM | answers)
    with pytest.raises(Blocked, match="cannot be finished"):
        sign(team)


def test_nothing_is_issued_for_answers_that_the_signer_did_not_see(team):
    team.answer(**SPAM)
    seen = short_path.basis(team.cycle)
    team.answer(purpose="Something else.")
    with pytest.raises(Blocked, match="answers have changed"):
        sign(team, digest=seen)
    with pytest.raises(Blocked, match="when an owner signs"):
        documents.issue(team.project, actor=team.contributor, kinds=["classification_record"])
    job = sign(team)
    team.answer(**HIRING)
    with pytest.raises(Blocked):
        perform(job)
    assert not Document.objects.exists()


def test_a_refusal_names_its_field_and_saves_nothing(team):
    team.answer(**SPAM)
    with pytest.raises(PermissionDenied):
        sign(team, actor=team.contributor)
    for changes, field in [
        ({"review_on": in_days(0)}, "review_on"),
        ({"review_on": in_days(800)}, "review_on"),
        ({"review_on": None}, "review_on"),
        ({"statements": LITERACY | {"literacy_date": " "}}, "literacy_date"),
        ({"statements": LITERACY | {"provider": "Us"}}, "statements"),
    ]:
        with pytest.raises(InputError) as refusal:
            sign(team, **changes)
        assert refusal.value.field == field
    assert not Signature.objects.exists() and not selectors.statements(team.cycle)


def test_the_record_tells_of_an_earlier_high_risk_class_and_of_advice_not_taken(team):
    team.answer(**SPAM | HIRING | {"decides_about_people": True})
    team.answer(areas=[])
    finish(team)
    assert "other answers gave the class “High risk (Annex III 4(a))”" in printed()
    assert "The signer chose to finish without that test." in printed()


def test_a_team_that_went_on_can_still_finish_but_cannot_hide_a_failed_run(team):
    team.to_development(scoping={"credit_uses": ["fraud"], "open_source": False}, intervention="assistive")
    assert state(team) is None
    team.nominate(team.run(team.data(table(women=0.2))))
    finish(team)
    assert (line(team).state, line(team).verdict) == ("finished", "fail")
    assert "1 failed" in Document.objects.get().appendix["candidates"]


def test_outside_the_act_no_literacy_record_is_needed(team):
    team.answer(**SPAM | {"is_ai": False})
    finish(team, {})
    assert state(team) == "finished" and "Training or guidance" not in printed()


def test_a_chatbot_needs_its_notice_and_a_changed_notice_needs_a_new_signature(team):
    team.answer(**SPAM | CHATBOT)
    said = LITERACY | {"notice_interaction": "I am an AI system."}
    with pytest.raises(InputError, match="where it appears"):
        sign(team, said)
    finish(team, said | {"notice_interaction_place": "The first message."})
    assert "“I am an AI system.” Where it appears: The first message." in printed("classification_record")
    assert "I am an AI system. Where it appears: The first message." in printed("notices")
    team.state(notice_interaction={"text": "I am a person."})
    assert state(team) == "reopened"
    with pytest.raises(Blocked, match="when an owner signs"):
        documents.issue(team.project, actor=team.owner, kinds=["notices"])


def test_the_record_keeps_to_two_pages_with_four_notices(team):
    generating = {
        "activities": ["build", "use"],
        "outputs": ["converses", "media", "text"],
        "only_edits": False,
    }
    team.answer(**SPAM | CHATBOT | generating | MORE_NOTICES)
    asked = drafts.asked(team.cycle, endings.kinds(team.cycle))
    assert sum(key.endswith("_place") for key in asked) == 4
    place = "At the top of each page on which it is used, in Dutch and in French, since October 2026."
    jobs.perform_now(sign(team, {key: PROMPTS[key].draft or place for key in asked} | LITERACY))
    record = Document.objects.get(kind="classification_record")
    assert len(PdfReader(BytesIO(files.read(record))).pages) == 2


def test_on_the_full_path_deployment_asks_for_the_notices(team):
    team.to_deployment(scoping={"outputs": ["converses"], "obviously_ai": False})
    assert "document.notices" in [check.key for check in team.gate(Phase.DEPLOYMENT).blockers]
    team.document().approve(Phase.DEPLOYMENT)
    assert team.issue("notices").approval == team.gate(Phase.DEPLOYMENT).approval
    assert "classification_record" not in drafts.offered(team.cycle)


def test_a_prohibited_use_is_closed_in_one_step_even_in_service(team, client):
    team.to_monitoring().answer(**BANNED)
    assert state(team) == "must_stop"
    finish(team, {"stopped": "Switched off today."}, review_on=None)
    assert (team.cycle.is_open, state(team), line(team).state) == (False, "stopped", "retired")
    assert "Switched off today." in printed() and "Art 5(1)(a)" in printed()
    assert not standing.superseded(team.cycle, Document.objects.last())
    assert not shipping.ask(team.project).ok and not integrity.check_project(team.project)[1]
    client.force_login(team.owner)
    assert "This use was stopped" in client.get(team.project.url()).text
    for name in ("documents", "short-path", "api-short-path"):
        assert client.get(team.project.url(name)).status_code == 200


def test_the_day_to_look_again_is_told_once_and_a_new_signature_moves_it(team):
    team.answer(**SPAM)
    finish(team, review_on=in_days(1))
    services.remind()
    assert not Notice.objects.exists()
    with mock.patch.object(timezone, "localdate", return_value=in_days(1)):
        assert (state(team), line(team).state) == ("review_due", "review_due")
        services.remind()
        services.remind()
        assert Notice.objects.count() == 1
        finish(team, {})
        assert (state(team), Document.objects.last().version) == ("finished", 2)


def test_the_api_finishes_a_project_and_goes_on_with_it(team, client):
    team.answer(**SPAM)
    client.force_login(team.owner)
    address = team.project.url("api-short-path")
    offer = client.get(address).json()
    assert (offer["state"], [each["key"] for each in offer["statements"]]) == ("can_finish", list(LITERACY))
    sent = SIGNER | {"digest": offer["digest"], "statements": LITERACY, "review_on": str(in_days(30))}
    assert client.post(address, sent, content_type="application/json").status_code == 202
    perform(team.project.jobs.get())
    assert client.get(address).json()["review_on"] == str(in_days(30))

    assert client.post(team.project.url("api-full-path")).status_code == 204
    assert (client.get(address).json()["state"], line(team).state) == (None, "in_progress")
    assert "Add stakeholders" in client.get(team.project.url()).text
    assert "Finish it after its class" in client.get(team.project.url("phase", Phase.SCOPING)).text
    assert not standing.superseded(team.cycle, Document.objects.get())
    assert client.post(team.project.url("api-full-path")).status_code == 409
