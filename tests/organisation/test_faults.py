"""Real processes are killed and real servers stopped. Each test ends with ``fbd verify``.

One test meets several faults in turn, since starting the processes takes longer than any fault.
"""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from threading import Barrier

import psutil
import pytest
import requests

from tests.installation import wait_for
from tests.team import table

COMMENTS = "gates/scoping/comments/"


def ask(site, path, body=None, who="owner loans", **options):
    return requests.request(
        "GET" if body is None and not options else "POST",
        f"{site.address}/api/v1/projects/{who.split()[1]}/{path}",
        json=body,
        headers={"Authorization": f"Bearer {site.tokens[who]}"},
        timeout=120,
        **options,
    )


def at_once(site, path, *calls):
    together = Barrier(len(calls))

    def send(call):
        together.wait()
        return ask(site, path, *call)

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(send, calls))


def events(site, action):
    return site.sql(f"SELECT count(*) FROM fbd_engine_auditevent WHERE action = '{action}'")[0][0]


def finished(site, path):
    def ended():
        time.sleep(0.4)
        found = ask(site, path).json()
        return found["job"]["state"] not in ("queued", "running") and found

    found = wait_for(ended, 240)
    assert found["job"]["state"] == "done", found["job"]
    return found


def audit(site, seed):
    return {"dataset": ask(site, "runs/").json()[0]["dataset"], "seed": seed}


def double_clicks_and_two_reviewers(site):
    before = {name: events(site, name) for name in ("gate.submitted", "gate.approved", "gate.returned")}
    submitted = at_once(site, "gates/scoping/submissions/", *[({}, "owner waiting")] * 4)
    assert all(each.ok for each in submitted)
    digest = ask(site, "gates/scoping/", who="owner waiting").json()["digest"]
    reviews = [
        ({"digest": digest, "approve": approve, "reason": "Read."}, f"{name} waiting")
        for name, approve in (("reviewer", True), ("outsider", False), ("reviewer", True))
    ]
    assert (
        sorted(each.status_code for each in at_once(site, "gates/scoping/reviews/", *reviews))[1:]
        == [409] * 2
    )
    new = {name: events(site, name) - number for name, number in before.items()}
    assert new["gate.submitted"] == new["gate.approved"] + new["gate.returned"] == 1


def killed_web_process(site):
    """Mid-job, and while four people write. The job was asked for by a double click."""
    (run,) = {each.json()["id"] for each in at_once(site, "runs/", *[(audit(site, 1),)] * 3)}
    wait_for(lambda: site.sql("SELECT 1 FROM fbd_engine_job WHERE state = 'running'"))
    acknowledged = []

    def write(writer):
        with suppress(requests.RequestException):
            for turn in count():
                text = f"{writer} {turn}"
                assert ask(site, COMMENTS, {"text": text}).ok
                acknowledged.append(text)

    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(write, number) for number in range(4)]
        wait_for(lambda: len(acknowledged) >= 8 or any(each.done() for each in writers))
        site.server.kill()
    assert [each.result() for each in writers] and len(acknowledged) >= 8
    site.serve()
    stored = Counter(each["text"] for each in ask(site, COMMENTS).json())
    assert set(acknowledged) <= set(stored) and set(stored.values()) == {1}
    finished(site, f"runs/{run}/")


def failing_file_write(site, broken):
    file, before = {"file": ("more.csv", table(women=0.4))}, events(site, "file.uploaded")
    with broken:
        refused = ask(site, "uploads/", files=file)
    assert (refused.status_code, "The file store failed" in refused.text) == (503, True)
    assert events(site, "file.uploaded") == before
    assert ask(site, "uploads/", files=file).ok


@pytest.mark.slow
def test_one_machine_on_sqlite(single):
    """tests/test_jobs.py kills its worker."""

    @contextmanager
    def no_folder():
        folder = (single.data / "files").rename(single.data / "elsewhere")
        (single.data / "files").touch()
        yield
        (single.data / "files").unlink()
        folder.rename(single.data / "files")

    single.env["FBD_JOB_LEASE_SECONDS"] = "4"
    single.serve()
    double_clicks_and_two_reviewers(single)
    killed_web_process(single)
    failing_file_write(single, no_folder())
    assert single.sql("SELECT count(*) FROM experimenter_runresult") == [(2,)]
    single.verifies()


def test_three_machines_on_postgresql_redis_and_a_bucket(cluster, redis, s3):
    cluster.serve()
    double_clicks_and_two_reviewers(cluster)
    killed_web_process(cluster)

    redis.kill()
    unready = requests.get(f"{cluster.address}/readyz", timeout=60)
    assert (unready.status_code, unready.json()) == (503, {"database": True, "files": True, "queue": False})
    run = ask(cluster, "runs/", audit(cluster, 2)).json()["id"]
    redis.start()
    finished(cluster, f"runs/{run}/")
    assert requests.get(f"{cluster.address}/readyz", timeout=60).ok

    # Both workers are back, and share a stress test. The one that leads it is killed.
    test = ask(cluster, "stress-tests/", {"every_dial": True}).json()["id"]
    wait_for(lambda: cluster.sql("SELECT count(DISTINCT hand) FROM fbd_engine_jobpart") == [(2,)])
    (leader,) = [
        each.worker
        for each in cluster.machines
        if any("lead" in child.cmdline() for child in psutil.Process(each.worker.pid).children())
    ]
    leader.kill()
    finished(cluster, f"stress-tests/{test}/")
    assert cluster.sql("SELECT count(*) FROM synthetic_stressresult") == [(1,)]
    assert cluster.sql("SELECT count(*) FROM experimenter_runresult") == [(3,)]

    failing_file_write(cluster, s3.stopped())
    cluster.verifies()
    assert cluster.files_on_disk() == []
    logs = "".join(each.log.read_text() for site in (cluster, *cluster.machines) for each in site.processes)
    assert not [each for each in ("secret", "Female", *cluster.tokens.values()) if each in logs]
