import builtins
import json
import re
from io import BytesIO

import pytest
from pypdf import PdfReader

from compliance import pdf
from compliance.documents import annex_iv
from compliance.documents.drafts import draft
from compliance.services import statements
from fbd_engine import files, gates
from fbd_engine.core import canonical
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import projects
from tests.team import Team, table

MARKUP = '<b>x</b><img src="file:///no/such"> {{ 7|add:7 }} {0} =1+1 Żółć Ελλάδα България'


def text_of(data):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(BytesIO(data)).pages).split())


def test_every_item_of_annex_iv_has_its_section(team, shared):
    checklist = json.loads((shared / "reference/ai-act-checklist.json").read_text())
    sections = draft(team.to_deployment().cycle).content["sections"]
    assert [each["reference"] for each in sections if each["reference"]] == [
        item["ref"] for item in checklist if item["document"] == "annex_iv"
    ]


def test_a_draft_shows_its_gaps_and_cannot_be_submitted_until_none_is_left(team):
    def gaps():
        return [
            each["number"]
            for each in draft(team.cycle).content["sections"]
            if any(block["type"] == "gap" for block in each["blocks"])
        ]

    team.to_deployment().document(hardware={"text": ""})
    assert gaps() == ["1(e)"]
    with pytest.raises(Blocked, match="Still to write: Hardware"):
        team.submit(Phase.DEPLOYMENT)
    team.document()
    assert gaps() == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"hardware": {"text": "None.", "applies": False}}, "always applies"),
        ({"product": {"text": "", "applies": False}}, "Say why"),
    ],
)
def test_only_a_conditional_item_can_be_marked_not_applicable_and_only_with_a_reason(team, given, message):
    with pytest.raises(InputError, match=message):
        statements.save_statements(team.to_deployment().project, actor=team.owner, statements=given)


def test_the_pdf_carries_the_approved_content_its_checkpoint_and_every_run(team, client, monkeypatch):
    team.to_deployment().document().approve(Phase.DEPLOYMENT)
    approved = team.gate(Phase.DEPLOYMENT).approval.submission.manifest["document.annex_iv"]["digest"]
    team.run(team.data(table(0.1, 0.9), name="unflattering.csv"))
    document = team.issue()
    data = files.read(document)
    attached = canonical.loads(PdfReader(BytesIO(data)).attachments["evidence.json"][0])
    assert canonical.digest("content", attached["content"]) == approved
    text = text_of(data)
    assert document.appendix["checkpoint"]["head"] in text.replace(" ", "")
    assert re.search(r"unflattering\.csv.{0,60}Fail", text)
    assert "secret-" not in text
    assert "ingle-person" not in text
    assert not re.search(r"\b(compliant|is fair)\b", text)
    with pytest.raises(Blocked, match="already issued"):
        team.issue()

    # A later version of the product that words the document differently changes nothing that was issued.
    team.release()
    monkeypatch.setattr(annex_iv, "_METHOD", "New wording.")
    assert gates.is_released(team.cycle)
    client.force_login(team.auditor)
    assert client.get(team.project.url("document", document.pk)).getvalue() == data


def test_single_person_mode_is_printed_even_after_it_is_turned_off(team):
    projects.set_single_person(team.project, actor=team.owner, enabled=True, reason="I work alone.")
    team.reviewer = team.owner
    team.to_deployment().document().approve(Phase.DEPLOYMENT)
    projects.set_single_person(team.project, actor=team.owner, enabled=False, reason="")
    data = files.read(team.issue())
    assert "Single-person mode" in PdfReader(BytesIO(data)).pages[0].extract_text()
    assert text_of(data).count("(single-person mode)") == 4


def test_what_people_type_stays_text_in_pages_and_in_the_pdf(db, client):
    team = Team(MARKUP).to_development(scoping={"purpose": MARKUP})
    team.develop(table().replace(b"Female", b"<b>x</b>")).approve(Phase.DEVELOPMENT)
    team.document(hardware={"text": MARKUP}).approve(Phase.DEPLOYMENT)
    document = team.issue()
    assert text_of(files.read(document)).replace(" ", "").count(MARKUP.replace(" ", "")) >= 4
    client.force_login(team.owner)
    pages = [
        ("project",),
        ("trail",),
        ("draft",),
        ("review", "scoping"),
        ("answers", "classification"),
        ("run", team.nominated.pk),
        ("rows", team.dataset.pk),
    ]
    for page in pages:
        html = client.get(team.project.url(*page)).content.decode()
        assert "&lt;b&gt;x&lt;/b&gt;" in html
        assert "<b>x" not in html


def test_without_pango_only_the_pdf_fails_and_it_names_the_fix(team, monkeypatch):
    real = builtins.__import__

    def no_pango(name, *arguments, **options):
        if name == "weasyprint":
            raise OSError("cannot load library 'libpango-1.0-0'")
        return real(name, *arguments, **options)

    monkeypatch.setattr(builtins, "__import__", no_pango)
    team.to_deployment().document().approve(Phase.DEPLOYMENT)
    with pytest.raises(Blocked, match="apt-get install libpango"):
        team.issue()
    with pytest.raises(Blocked):
        pdf.require_renderer()
