import socket
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import urlopen

import pytest
from django.core.management import call_command
from pypdf import PdfReader

ROOT = Path(__file__).resolve().parent.parent


def test_the_demo_fails_a_gate_puts_it_right_and_says_that_it_is_made_up(demo):
    told = demo.result.stderr
    steps = [
        "no mitigation: fail",
        "The gate stays closed",
        "Comparison 1",
        "reweighing: pass",
        "release 1",
        "Monitored batch",
        "Incident 1",
        "6. Re-evaluation",
    ]
    assert [told.index(step) for step in steps] == sorted(told.index(step) for step in steps)
    assert "made-up example" in PdfReader(demo.folder / "out/annex-iv.pdf").pages[0].extract_text()


def test_the_chatbot_example_ends_with_a_two_page_record_and_notices_that_verify(installation):
    out = installation.folder / "out"
    assert installation.fbd("demo", "--example", "chatbot", "--out", out).returncode == 0
    assert len(PdfReader(out / "classification-record.pdf").pages) == 2
    assert "not a person" in PdfReader(out / "notices.pdf").pages[0].extract_text()
    assert installation.fbd("verify", out / "bundle.zip", "--pdf", out / "notices.pdf").returncode == 0


def test_serve_answers_healthz_and_prints_a_set_up_link_but_no_password(installation):
    printed = installation.serve()
    assert "/setup/?code=" in printed
    assert "Password" not in printed
    assert urlopen(f"{installation.address}/healthz").status == 200
    assert installation.sql("SELECT count(*) FROM fbd_engine_user") == [(0,)]
    assert installation.verifies() == []
    assert (installation.data / "secret-key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["nonsense"], "no command “nonsense”"),
        (["verify"], "no installation"),
        (["verify", "absent.zip"], "no file absent.zip"),
        (["verify", __file__], "is not a bundle"),
        (["verify", "--key", "abc"], "whole fingerprint"),
        (["serve", "--demo", "--host", "example.invalid"], "this machine only"),
        (["serve", "--port", "99999"], "not a port"),
        (["demo", "--out", __file__], "Choose another --out"),
    ],
)
def test_bad_usage_exits_2_with_the_cause_and_no_traceback(uninstalled, arguments, named):
    result = uninstalled.fbd(*arguments)
    assert (result.returncode, named in result.stderr, "Traceback" in result.stderr) == (2, True, False)


def test_a_command_still_prints_in_an_ascii_locale(uninstalled):
    uninstalled.env["PYTHONIOENCODING"] = "ascii"
    assert "fbd COMMAND --help" in uninstalled.fbd("--help").stdout


def test_a_port_in_use_is_reported_with_the_fix(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = installation.fbd("serve", "--port", taken.getsockname()[1])
    assert (result.returncode, "Choose another --port" in result.stderr) == (2, True)


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)


def test_the_wheel_holds_every_template_static_file_and_pack(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT],
        check=True,
        capture_output=True,
    )
    packed = set(zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist())
    wanted = {
        f"fbd_engine/_{path.relative_to(ROOT).as_posix()}" for path in (ROOT / "templates").rglob("*.html")
    }
    for package in ("fbd_engine", "fairbridge", "experimenter", "synthetic", "compliance"):
        wanted |= {
            path.relative_to(ROOT).as_posix()
            for path in (ROOT / package).rglob("*.*")
            if path.suffix != ".pyc"
        }
    assert wanted - packed == set()
