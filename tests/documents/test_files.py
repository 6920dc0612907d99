"""The files themselves. Laying out pages is slow, so these tests share the example's PDFs."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from datetime import UTC, datetime, timedelta
from html import escape
from io import BytesIO
from pathlib import Path

import docx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import pkcs12
from pyhanko.keys import load_certs_from_pemder_data
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.validation import validate_pdf_signature
from pyhanko_certvalidator import ValidationContext
from pypdf import PdfReader

from compliance import pdf, seal
from compliance.documents import drafts
from compliance.documents.outlines import OUTLINES
from compliance.models import Document
from fbd_engine import files
from fbd_engine.core import canonical
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from tests.conftest import need
from tests.documents.support import REPORT, approve_report, attach, picture, text_of
from tests.team import STORY, Team, table

LANGUAGES = "Zażółć gęślą jaźń Ελληνική Δημοκρατία Република България"
MARKUP = '<b>x</b><img src="file:///no/such"></style> {{ 7|add:7 }} {% debug %} {0} =1+1'
NAMED = [
    "annex-iv",
    "fria",
    "dpia",
    "instructions-for-use",
    "declaration-of-conformity",
    "post-market-plan",
    "model-card",
    "datasheet",
    "fairness-report",
    "registration",
    "deployer-record",
    "notices",
]


def squeezed(text):
    return re.sub(r"\s", "", text)


def certificate(folder, settings, key=None, days=30):
    """Sets the organisation's certificate to a new, self-signed one."""
    key, now = key or rsa.generate_private_key(65537, 2048), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.ORGANIZATION_NAME, "Example Bank")])
    issued = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(60), now + timedelta(days))
        .add_extension(x509.KeyUsage(True, True, *[False] * 7), critical=True)
        .sign(key, hashes.SHA256())
    )
    locked = serialization.BestAvailableEncryption(b"a password")
    (folder / "bank.p12").write_bytes(
        pkcs12.serialize_key_and_certificates(b"bank", key, issued, None, locked)
    )
    settings.PDF_CERTIFICATE, settings.PDF_CERTIFICATE_PASSWORD = str(folder / "bank.p12"), "a password"
    return issued.public_bytes(serialization.Encoding.PEM)


def archival(paths):
    """Each file's name, and whether veraPDF passes it as PDF/A-3a. Starting Java is slow, so ask once."""
    beside = Path(sys.prefix, "verapdf", "bin")
    search = os.pathsep.join([str(beside), str(beside.parent / "lib/jvm/bin"), os.environ["PATH"]])
    program = shutil.which("verapdf", path=search)
    need(program, "veraPDF: put it on PATH, or run sh .ci/conda-programs .venv")
    # Without the optimising compiler, a short run takes less processor time.
    env = os.environ | {"PATH": search, "JAVA_OPTS": "-XX:TieredStopAtLevel=1"}
    told = subprocess.run(
        [program, "--flavour", "3a", "--format", "text", *paths],
        env=env,
        capture_output=True,
        text=True,
        timeout=600,
    )
    return {
        Path(path).stem: verdict == "PASS"
        for verdict, path in re.findall(r"^(\w+) (.*) 3a$", told.stdout, re.M)
    }


def test_the_example_s_documents_are_complete_reports_that_carry_their_evidence(demo):
    out = demo.folder / "out"
    assert sorted(each.stem for each in out.glob("*.pdf")) == sorted(NAMED)
    with zipfile.ZipFile(out / "bundle.zip") as bundle:
        bundled = {canonical.sha256(bundle.read(name)) for name in bundle.namelist()}
    for name in NAMED:
        reader = PdfReader(out / f"{name}.pdf")
        pages = [" ".join(page.extract_text().split()) for page in reader.pages]
        data, text = canonical.loads(reader.attachments["evidence.json"][0]), " ".join(pages)
        content, appendix = data["content"], data["appendix"]
        assert canonical.digest("content", content) == appendix["content_digest"]
        assert canonical.sha256((out / f"{name}.pdf").read_bytes()) in bundled
        assert not re.search(r"Not provided|DRAFT|\b(compliant|is fair)\b", text), name
        assert all("made-up example" in page.lower() for page in pages), name
        if name == "notices":
            continue
        assert not re.search(r"Nominate a|Rule [a-z]+_|\bCovered\b|not chosen", text), name
        if name == "declaration-of-conformity":
            assert len(pages) <= 2
            continue
        if name == "dpia":
            assert "Lawful basis" in pages[0] and "Result against the plan" not in text
            continue
        assert "The team made" in pages[1], "The summary keeps to one page"
        assert squeezed(appendix["checkpoint"]["signature"]) in squeezed(text)
        for number, page in enumerate(pages[1:], 2):
            assert all(
                each in page
                for each in (content["title"], content["project"], f"Page {number} of {len(pages)}")
            )
        # Each bookmark, and the page number in the contents, leads to the page that has the section.
        marks = {squeezed(each.title): reader.get_destination_page_number(each) for each in reader.outline[1]}
        for section in content["sections"]:
            heading = squeezed(section["number"] + section["title"])
            assert heading in squeezed(pages[marks[heading]])
            assert re.search(rf"{re.escape(heading)}\.*{marks[heading] + 1}", squeezed(pages[1] + pages[2]))
    technical = PdfReader(out / "annex-iv.pdf")
    for name in ("declaration-of-conformity", "instructions-for-use", "post-market-plan"):
        assert technical.attachments[f"{name}-v1.pdf"] == [(out / f"{name}.pdf").read_bytes()]
    assert canonical.sha256(technical.attachments["architecture.png"][0]) in bundled
    # The attached diagram is the only picture, so the charts are vectors.
    assert (
        sum(len(page.images) for page in technical.pages if "How an application" in page.extract_text()) == 1
    )
    assert not any(page.images for page in PdfReader(out / "fairness-report.pdf").pages)


@pytest.mark.slow
def test_typed_text_stays_text_in_every_format_and_every_kind_of_pdf_is_archival(
    db, demo, client, settings, tmp_path
):
    def typed(answers):
        return {key: MARKUP for key, value in answers.items() if isinstance(value, str) and " " in value}

    team = Team(MARKUP).to_development(
        scoping=typed(STORY["answers"]["scoping"]), **typed(STORY["answers"]["risk"])
    )
    team.develop(table().replace(b"Female", b"<b>x</b>")).answer(**typed(STORY["answers"]["development"]))
    team.approve(Phase.DEVELOPMENT)
    team.document(**{key: {"text": MARKUP} for key in STORY["statements"] if key != "product"})
    attach(team, "interface", name="<b>x.pdf", description=MARKUP)
    team.approve(Phase.DEPLOYMENT)
    team.sign(function=MARKUP, place=MARKUP, on_behalf_of=MARKUP)
    team.release()
    # No font has the last of these, and XML cannot hold the one before it.
    number = team.serious_incident(words=f"{MARKUP} {LANGUAGES} \uffff \U0010fffd").number
    team.state(number, **{key: {"text": MARKUP} for key in REPORT})
    attach(team, "causation", picture("CMYK", "JPEG"), "Żółć (1).jpg", description=MARKUP, incident=number)
    client.force_login(team.auditor)

    def get(*route):
        reply = client.get(team.project.url(*route))
        assert reply.status_code == 200, route
        return reply.getvalue()

    technical = Document.objects.get(kind="annex_iv")
    slugs = [OUTLINES[kind].slug for kind in drafts.offered(team.cycle)]
    for route in (
        *((name,) for name in ("documents", "statements", "attachments", "sign-declaration")),
        *(("draft", slug) for slug in slugs),
        *(("draft-file", slug, "html") for slug in slugs),
        ("incident-report", number),
        ("issued", technical.pk),
        ("document-changes", technical.pk),
        ("figures", team.nominated.pk),
    ):
        page = get(*route).decode()
        assert escape(MARKUP) in page, route
        assert not any(each in page for each in ("<b>x", '<img src="file')), route
    for route in (("document-copy", technical.pk), ("incident-report-file", number)):
        written = get(*route, "docx")
        cells = [
            cell.text
            for each in docx.Document(BytesIO(written)).tables
            for row in each.rows
            for cell in row.cells
        ]
        assert MARKUP in cells
        with zipfile.ZipFile(BytesIO(written)) as parts:
            assert not any(b'TargetMode="External"' in parts.read(name) for name in parts.namelist())
        assert json.loads(get(*route, "json"))["content"]["project"] == MARKUP

    (tmp_path / "draft.pdf").write_bytes(get("draft-file", "datasheet", "pdf"))
    assert all("DRAFT" in page.extract_text() for page in PdfReader(tmp_path / "draft.pdf").pages)
    assert squeezed(text_of((tmp_path / "draft.pdf").read_bytes())).count(squeezed(MARKUP)) >= 6
    trusted = certificate(tmp_path, settings)
    approve_report(team, number)
    report = files.read(team.issue(incident=number, laid_out=True))
    (tmp_path / "incident-report.pdf").write_bytes(report)
    assert squeezed(f"{MARKUP} {LANGUAGES}") in squeezed(text_of(report))
    assert "[U+10FFFD]" in text_of(report)
    reader = PdfReader(BytesIO(report))
    assert reader.attachments["Żółć (1).jpg"] == [picture("CMYK", "JPEG")]
    assert len(list(reader.attachment_list)) == 2
    assert not any("/A" in link.get_object() for page in reader.pages for link in page.annotations or [])

    context = ValidationContext(trust_roots=list(load_certs_from_pemder_data(trusted)), allow_fetching=False)
    status = validate_pdf_signature(PdfFileReader(BytesIO(report)).embedded_signatures[0], context)
    assert (status.bottom_line, status.coverage.name) == (True, "ENTIRE_FILE")

    # The last one shows that veraPDF can fail a file.
    (tmp_path / "spoilt.pdf").write_bytes(report.replace(b"%PDF-1.7", b"%PDF-2.0", 1))
    verdicts = archival([*(demo.folder / "out").glob("*.pdf"), *tmp_path.glob("*.pdf")])
    assert verdicts == dict.fromkeys([*NAMED, "incident-report", "draft"], True) | {"spoilt": False}


def test_the_renderer_reads_no_file_even_if_markup_should_reach_it(tmp_path):
    (tmp_path / "note.txt").write_text("A local file")
    (tmp_path / "dot.png").write_bytes(picture())
    folder = tmp_path.as_uri()
    page = f'<link rel="attachment" href="{folder}/note.txt"><img src="{folder}/dot.png" alt="A dot">'
    reader = PdfReader(BytesIO(pdf._write(page, {}, [])))
    assert (list(reader.attachments), len(reader.pages[0].images)) == (["evidence.json"], 0)


def test_a_certificate_that_cannot_be_used_stops_the_issuing_and_names_the_fix(
    settings, tmp_path, monkeypatch
):
    def refused(message):
        with pytest.raises(Blocked, match=message):
            seal.sealer()

    certificate(tmp_path, settings, ec.generate_private_key(ec.SECP256R1()))
    refused("must hold an RSA key")
    certificate(tmp_path, settings, days=-1)
    refused("valid only from")
    settings.PDF_CERTIFICATE_PASSWORD = "another"
    refused("PASSWORD is wrong")
    settings.PDF_CERTIFICATE = str(tmp_path / "absent.p12")
    refused("cannot be read")
    monkeypatch.setitem(sys.modules, "pyhanko.sign", None)
    refused('pip install "pyhanko')
