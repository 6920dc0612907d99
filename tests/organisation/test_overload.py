"""A real server, under a cap on memory and time, meets small inputs that unfold hugely and a full disk."""

import json
import re
import resource
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests import unfolding
from tests.organisation.test_faults import COMMENTS, ask, events
from tests.team import PASSWORD, table


class Visitor(requests.Session):
    def __init__(self, site):
        super().__init__()
        self.address = site.address
        assert self.send_form("/sign-in/", {"username": "owner", "password": PASSWORD}).history

    def send_form(self, path, fields=None, **options):
        shown = self.get(self.address + path, timeout=120).text
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', shown)[1]
        fields = {"csrfmiddlewaretoken": token, **(fields or {})}
        return self.post(self.address + path, fields, timeout=120, **options)


def unfolding_inputs(site, visitor):
    tables = unfolding.tables()
    data, words = tables["row.xlsx"]
    with ThreadPoolExecutor(8) as pool:
        uploads = [pool.submit(ask, site, "uploads/", files={"file": ("a.xlsx", data)}) for _ in range(8)]
        assert requests.get(f"{site.address}/healthz", timeout=120).ok
    # On a slow machine, those who wait for a turn are asked to come back.
    answers = [each.result() for each in uploads if "busy reading" not in each.result().text]
    assert len(answers) >= 4 and all(each.status_code == 400 and words in each.text for each in answers)

    for name in ("dictionary.parquet", "deep.jsonl"):
        file, words = {"file": (name, tables[name][0])}, tables[name][1]
        for refused in (ask(site, "uploads/", files=file), visitor.send_form("/quick-audit/", files=file)):
            assert (refused.status_code, words in refused.text) == (400, True)

    for path, body, words in (
        ("answers/", unfolding.DEEP, unfolding.NESTED),
        ("answers/", '{"answers": {"is_ai": ' + "[" * 500 + "]" * 500 + "}}", unfolding.NESTED),
        ("batches/", unfolding.DEEP, unfolding.NESTED),
        (COMMENTS, json.dumps({"text": "x" * 3 * 2**20}), "at most 2.5 MiB"),
    ):
        headers = {
            "Authorization": f"Bearer {site.tokens['owner loans']}",
            "Content-Type": "application/json",
        }
        refused = requests.post(
            f"{site.address}/api/v1/projects/loans/{path}", body, headers=headers, timeout=120
        )
        assert (refused.status_code, words in refused.json()["detail"]) == (400, True)
    refused = ask(site, "batches/", files={"rows": (None, unfolding.DEEP)})
    assert (refused.status_code, refused.json()["field"]) == (400, "rows")


def full_disk(site, visitor):
    """A limit on the size of files fails each write as a full disk does, and needs no rights to mount one."""
    before, large = events(site, "file.uploaded"), {"file": ("large.csv", table(size=50_000))}
    resource.prlimit(site.server.pid, resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))
    unready = requests.get(f"{site.address}/readyz", timeout=120)
    assert (unready.status_code, unready.json()) == (503, {"database": False, "files": False})
    assert requests.get(f"{site.address}/healthz", timeout=120).ok
    for refused, words in (
        (ask(site, "uploads/", files=large), "disk is full"),
        (ask(site, "uploads/", files={"file": ("small.csv", table(women=0.3))}), "The file store failed"),
        (ask(site, COMMENTS, {"text": "Lost?"}), "database cannot be used"),
    ):
        assert (refused.status_code, words in refused.json()["detail"]) == (503, True)
    refused = visitor.send_form("/quick-audit/", files=large)
    assert (refused.status_code, "disk is full" in refused.text) == (503, True)
    refused = visitor.send_form(
        "/projects/loans/upload/", {"replaces": "separate"}, files={"file": ("small.csv", table(women=0.3))}
    )
    assert (refused.status_code, "The file store failed" in refused.text) == (503, True)
    assert events(site, "file.uploaded") == before

    resource.prlimit(site.server.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert requests.get(f"{site.address}/readyz", timeout=120).ok
    assert ask(site, "uploads/", files=large).ok
    assert not list((site.data / "files").glob(".*"))


@pytest.mark.slow
def test_the_server_refuses_with_the_cause_and_carries_on(single):
    single.serve("--no-worker")
    unfolding.cap(single.server.pid)
    visitor = Visitor(single)
    unfolding_inputs(single, visitor)
    full_disk(single, visitor)
    single.verifies()
