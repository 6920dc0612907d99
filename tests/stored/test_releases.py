"""What each released version stored opens, whole, in this one."""

import json
import shutil
from pathlib import Path

import pytest
import requests

from fbd_engine import __version__
from tests.team import PASSWORD

FOLDERS = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def stored(request):
    return request.param, json.loads((request.param / "facts.json").read_text())


def test_there_is_one_for_this_series_of_versions():
    assert __version__.split(".")[:2] in [folder.name.split(".")[:2] for folder in FOLDERS]


def test_its_data_folder_verifies_and_its_pages_password_and_token_still_work(stored, uninstalled):
    folder, facts = stored
    shutil.unpack_archive(folder / "data.zip", uninstalled.data)
    assert uninstalled.fbd("migrate").returncode == 0
    assert uninstalled.verifies() == facts["projects"]
    uninstalled.serve("--no-worker")
    with requests.Session() as browser:
        browser.get(address := f"{uninstalled.address}/sign-in/")
        form = {
            "username": "auditor",
            "password": PASSWORD,
            "csrfmiddlewaretoken": browser.cookies["csrftoken"],
        }
        browser.post(address, form)
        token = {"Authorization": f"Bearer {facts['token']}"}
        statuses = {
            page: browser.get(
                uninstalled.address + page,
                headers=token if page.startswith("/api/") else {},
                allow_redirects=False,
            ).status_code
            for page in facts["pages"]
        }
    assert statuses == dict.fromkeys(facts["pages"], 200) and len(statuses) > 50


def test_its_backup_restores_with_the_same_chains(stored, uninstalled):
    folder, facts = stored
    assert uninstalled.fbd("restore", folder / "backup.zip").returncode == 0
    assert uninstalled.verifies() == facts["projects"]


def test_its_bundle_and_pdf_verify_under_the_key_that_was_first_published(stored, uninstalled):
    folder, facts = stored
    result = uninstalled.fbd(
        "verify", folder / "bundle.zip", "--pdf", folder / "issued.pdf", "--key", facts["first_key"]
    )
    assert (result.returncode, "as issued" in result.stdout) == (0, True), result.stdout
