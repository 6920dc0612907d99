"""A document has one language, and another language is a translation that is approved on its own."""

import zipfile
from functools import cache
from gettext import NullTranslations
from io import BytesIO

import lxml.html
import pytest
from django.core.exceptions import PermissionDenied
from django.utils.translation import trans_real
from pypdf import PdfReader

from compliance import downloads, translating
from compliance.core import bundle, own_text
from compliance.documents import drafts, standing
from compliance.documents.appendix import RETRANSLATED
from compliance.downloads import Copy
from compliance.explanations import letter
from compliance.models import Document
from compliance.services import bundles, documents, languages
from fbd_engine import files, gates
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs, projects, tokens
from tests.documents.support import DEPLOYER, text_of, words
from tests.documents.test_files import archival
from tests.editing.tabs import Tab, signed_in
from tests.team import Team
from tests.team.deployment import without_layout
from tests.test_access import bearer
from tests.test_explanations import LETTER, record
from tests.test_short_path import CHATBOT, LITERACY, SPAM, finish

PROCESS = "Die Sachbearbeitung prüft <jeden> Antrag.\nDanach entscheidet ein Mensch."
LACKING = "‹lacking›"


@cache
def for_outsiders():
    return {form for each in translating.needed("es", translating.sentences()) for form in each.forms}


class Suffixed(NullTranslations):
    """Ends each sentence with its language's mark, or says that a catalogue for outsiders would lack it."""

    def __init__(self, code, mark):
        super().__init__()
        self.code, self.mark = code, mark

    def gettext(self, sentence):
        if "\x04" in sentence or (" " not in sentence and "%" in sentence):
            return sentence
        return sentence + (LACKING if self.code == "es" and sentence not in for_outsiders() else self.mark)

    def ngettext(self, singular, plural, number):
        return self.gettext(singular if number == 1 else plural)

    def to_language(self):
        return self.code


@pytest.fixture(autouse=True)
def catalogues(monkeypatch):
    made = {code: Suffixed(code, mark) for code, mark in (("de", "ß"), ("fr", "ç"), ("es", "ñ"))}
    for code, catalogue in made.items():
        monkeypatch.setitem(trans_real._translations, code, catalogue)
    # The real catalogues would otherwise be merged into these.
    monkeypatch.setattr("fbd_engine.languages._load", lambda code: None)
    return made


def approve(team, kind, code, actor=None):
    digest = drafts.draft(team.cycle, kind, None, code).digest
    languages.approve(team.project, actor=actor or team.reviewer, kind=kind, language=code, digest=digest)


def issue(team, code, *kinds):
    with without_layout():
        jobs.perform_now(documents.issue(team.project, actor=team.owner, kinds=kinds, language=code))
    return Document.objects.filter(translation=code).last()


def shown(team, kind, code):
    page = downloads.write(team.project, Copy.of_draft(team.cycle, kind, None, code), "html")
    return lxml.html.fromstring(page).body.text_content()


@pytest.mark.slow
def test_a_german_project_issues_in_german_and_adds_french_without_lapsing_anything(db, catalogues, tmp_path):
    with language.speaking("de"):
        team = Team()
    team.to_deployment(scoping=DEPLOYER).document(processes={"text": PROCESS})
    digests = set()
    for reader in (None, "de", "fr"):
        with language.speaking(reader):
            cycle = team.cycle
            gate = gates.gate(cycle, Phase.DEPLOYMENT).digest
            digests.add((gate, str(Copy.of_draft(cycle, "fria").edition)))
    assert len(digests) == 1
    with language.speaking("fr"):
        team.approve(Phase.DEPLOYMENT)
    with pytest.raises(Blocked, match="Add a translation"):
        languages.choose(team.project, actor=team.owner, language="en")
    with pytest.raises(Blocked, match="once its original is issued"):
        approve(team, "fria", "fr")

    catalogues["de"].mark = "ẞ"
    assert team.gate(Phase.DEPLOYMENT).is_approved
    with language.speaking("fr"):
        original = team.issue("fria", laid_out=True)
    printed = text_of(files.read(original))
    assert "ç" not in printed and "No lawyer has checked it.ẞ" in printed
    assert original.appendix["notices"][0] == f"{RETRANSLATED}ẞ"
    catalogues["de"].mark = "ß"
    assert standing.current(team.cycle, "fria") == original

    owner, address = signed_in(team.owner), team.project.url("draft", "fria") + "?language=fr"
    marked = [each.text for each in Tab(owner, address).page.xpath("//article[@lang='fr']//span[@lang='de']")]
    assert {f"[de] {line}" for line in PROCESS.split("\n")} <= set(marked)
    copy = zipfile.ZipFile(
        BytesIO(downloads.write(team.project, Copy.of_draft(team.cycle, "fria", None, "fr"), "docx"))
    )
    assert b'w:val="fr-FR"' in copy.read("word/styles.xml") and b"autoHyph" in copy.read("word/settings.xml")
    assert b'w:val="de-DE"/></w:rPr><w:t>[de] Danach' in copy.read("word/document.xml")

    tab = Tab(owner, team.project.url("statements") + "?document=fria&language=fr")
    [box] = tab.page.xpath("//label[contains(., 'Sachbearbeitung')]/@for")
    assert tab.save(**{box.removeprefix("id_"): "Une personne décide."}) == 302
    assert "Une personne décide." in shown(team, "fria", "fr") and "Sachb" not in shown(team, "fria", "fr")
    with pytest.raises(Blocked, match="once a reviewer approves"):
        issue(team, "fr", "fria")
    approve(team, "fria", "fr")
    catalogues["fr"].mark = "Ç"
    with pytest.raises(Blocked, match="once a reviewer approves"):
        issue(team, "fr", "fria")
    tab = Tab(signed_in(team.reviewer), address)
    assert tab.save(to=tab.forms[-1].action) == 302
    jobs.perform_now(documents.issue(team.project, actor=team.owner, kinds=["fria"], language="fr"))
    french = Document.objects.get(translation="fr")
    assert (french.stem, french.content["translates"]["digest"]) == (
        "fria-fr-v1",
        original.appendix["content_digest"],
    )
    assert team.gate(Phase.DEPLOYMENT).is_approved and not standing.superseded(team.cycle, original)

    (path := tmp_path / "bundle.zip").write_bytes(bundles.export(team.project, actor=team.auditor))
    findings = bundle.verify(path)
    assert findings.problems == []
    for code, document in (("de", original), ("fr", french)):
        (tmp_path / f"{code}.pdf").write_bytes(data := files.read(document))
        assert PdfReader(BytesIO(data)).trailer["/Root"]["/Lang"] == code
        assert bundle.issued_as(findings, data)["superseded"] is False

    languages.translate(team.project, actor=team.owner, kind="fria", language="fr", texts={PROCESS: "Autre."})
    assert standing.superseded(team.cycle, french) and not standing.superseded(team.cycle, original)
    assert archival(sorted(tmp_path.glob("*.pdf"))) == {"de": True, "fr": True}


@pytest.mark.slow
def test_the_declaration_is_translated_under_its_signature_and_embedded_in_its_language(team):
    team.to_deployment().document().approve(Phase.DEPLOYMENT)
    team.issue()
    spanish = shown(team, standing.DECLARATION, "es")
    assert LACKING not in spanish and "given under the original text.ñ" in spanish
    with pytest.raises(InputError, match="not offered in the language “es”"):
        documents.issue(team.project, actor=team.owner, kinds=["annex_iv"], language="es")
    approve(team, "annex_iv", "fr")
    with pytest.raises(Blocked, match="that it embeds"):
        issue(team, "fr", "annex_iv")
    embedded = drafts.enclosures(team.cycle, "annex_iv")
    for kind in embedded:
        approve(team, kind, "fr")
    issue(team, "fr", "annex_iv")
    french = Copy.of_issued(team.cycle, standing.current(team.cycle, "annex_iv", None, "fr")).edition
    assert sum(file["name"].endswith("-fr-v1.pdf") for file in french.files) == len(embedded) > 0


@pytest.mark.slow
def test_a_notice_needs_its_wording_and_a_second_person_in_each_language(team):
    team.answer(**SPAM | CHATBOT)
    notice = "You are dealing with an AI system, not a person."
    finish(team, LITERACY | {"notice_interaction": notice, "notice_interaction_place": "The first message."})
    with pytest.raises(Blocked, match="wording in this language"):
        approve(team, "notices", "es")
    assert (
        f"{notice}ñ"
        in Tab(signed_in(team.owner), team.project.url("statements") + "?document=notices&language=es").text
    )
    api = bearer(tokens.create_token(actor=team.owner, project=team.project, name="Pipeline"))
    draft = api.get(team.project.url("api-draft", "notices"), {"language": "es"}).json()
    assert draft["content"]["untranslated"] == [notice, "The first message."]
    for texts, status in (({"No such text": "No."}, 400), ({notice: "Soy una IA."}, 204)):
        sent = {"kind": "notices", "language": "es", "texts": texts}
        assert api.post(team.project.url("api-translations"), sent, "application/json").status_code == status
    projects.set_member(team.project, actor=team.owner, username="contributor", role="reviewer")
    projects.set_member(team.project, actor=team.owner, username="reviewer", role="contributor")
    languages.translate(
        team.project, actor=team.reviewer, kind="notices", language="es", texts={notice: "Es una IA."}
    )
    projects.set_member(team.project, actor=team.owner, username="reviewer", role="reviewer")
    with pytest.raises(PermissionDenied, match="someone else"):
        approve(team, "notices", "es")
    approve(team, "notices", "es", team.contributor)
    assert LACKING not in shown(team, "notices", "es")
    issued = issue(team, "es", "notices")
    assert [each["language"] for each in api.get(team.project.url("api-documents")).json()] == [
        "en",
        "en",
        "es",
    ]
    handout = api.get(team.project.url("api-document", issued.pk, "pdf"), {"notice": "1"}).getvalue()
    assert "Es una IA." in text_of(handout) and "No lawyer has checked it.ñ" in text_of(handout)


@pytest.mark.slow
def test_a_letter_is_in_its_own_language_whoever_reads_it(team):
    with pytest.raises(InputError, match="one of these languages"):
        record(team, language="xx")
    request = record(team, language="es", **LETTER)
    with language.speaking("de"):
        data, parts = letter.render(request, actor=team.owner), letter.parts(request)
    said = words(parts)
    assert PdfReader(BytesIO(data)).trailer["/Root"]["/Lang"] == "es"
    assert "20 de enero de 2026" in said and "ß" not in said
    assert "No lawyer has checked it.ñ" in text_of(data) and LACKING not in text_of(data)


def test_an_owner_chooses_the_language_until_a_text_is_approved(team):
    tab = Tab(signed_in(team.owner), team.project.url("documents"))
    assert tab.save(to=team.project.url("document-language"), language="fr") == 302
    assert "Language of the documents: French" in Tab(tab.client, tab.address).text


def test_a_short_text_is_replaced_only_where_it_stands_alone():
    content = {
        "type": "None.",
        "items": ["None.", "None. That is all.", "Reason: None.", "It is a longer text!"],
    }
    assert own_text.replaced(content, {"None.": "Keine.", "a longer text": "X"}) == {
        "type": "None.",
        "items": ["Keine.", "None. That is all.", "Reason: Keine.", "It is X!"],
    }
