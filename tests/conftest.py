import fcntl
import os
import pickle
import shutil
from pathlib import Path

import pytest

from tests.installation import Installation
from tests.team import Team

SHARED = Path(__file__).resolve().parents[2] / "shared"


def need(present, what):
    """Skip a test whose prerequisite is absent, except in CI, where that must fail."""
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"This test needs {what}.")


@pytest.fixture(scope="session")
def shared():
    need(SHARED.is_dir(), "the public data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def chromium():
    path = os.environ.get("FBD_TEST_BROWSER") or shutil.which("chromium") or shutil.which("chromium-browser")
    need(path, "Chromium on PATH, or a browser named in FBD_TEST_BROWSER")
    return path


@pytest.fixture
def team(db):
    """A new project with one person in each role."""
    return Team()


@pytest.fixture
def installation(tmp_path):
    """An empty data folder, for tests that run real processes."""
    with Installation(tmp_path) as fresh:
        yield fresh


@pytest.fixture(scope="session")
def demo(tmp_path_factory, worker_id):
    """An installation in which ``fbd demo`` has run. Tests that damage it work on a copy."""
    base = tmp_path_factory.getbasetemp()
    first = (base if worker_id == "master" else base.parent) / "first-demo"
    first.mkdir(exist_ok=True)
    # It is slow, so one worker runs it, and each then works on its own copy.
    with (first / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (first / "result").exists():
            (first / "result").write_bytes(
                pickle.dumps(Installation(first).fbd("demo", "--out", first / "out"))
            )
    with Installation(shutil.copytree(first, base / "demo")) as done:
        done.result = pickle.loads((first / "result").read_bytes())
        assert done.result.returncode == 0, done.result.stderr
        yield done
