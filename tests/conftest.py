import fcntl
import gc
import inspect
import os
import pickle
import shutil
from pathlib import Path
from unittest import mock

import pytest
from django.core.management.commands import migrate
from django.db import connection

from fbd_engine.backups import schema
from tests import servers
from tests.installation import Installation
from tests.team import Team
from tests.team.remembering import RememberingTeam

SHARED = Path(__file__).resolve().parents[2] / "shared"
#: The headless shell takes a fraction of the time, since it draws no window.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser")
#: Every test that uses one of these fixtures is slow.
_SLOW = {"browser", "cluster"}
_DATABASE = {"db", "transactional_db", "django_db_setup"}


def pytest_itemcollected(item):
    if _SLOW & set(item.fixturenames):
        item.add_marker(pytest.mark.slow)
    if _DATABASE & set(item.fixturenames):
        item.add_marker(pytest.mark.database)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The longest tests go first: left to the end, they would keep one worker busy alone."""
    items.sort(key=lambda item: not _SLOW & set(item.fixturenames))


def pytest_collection_finish():
    """Otherwise each full collection of garbage walks through every imported library."""
    gc.freeze()
    gc.set_threshold(50_000)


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
    path = os.environ.get("FBD_TEST_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    need(path, "Chromium on PATH, or a browser named in FBD_TEST_BROWSER")
    return path


@pytest.fixture(scope="session")
def postgresql():
    need(servers.program(servers.PostgreSQL.PROGRAM), "PostgreSQL's server programs")
    with servers.PostgreSQL() as server:
        yield server


@pytest.fixture
def redis():
    need(servers.program(servers.Redis.PROGRAM), "redis-server")
    with servers.Redis() as server:
        yield server


@pytest.fixture(scope="session")
def s3():
    need(servers.program(servers.S3.PROGRAM), "SeaweedFS's weed")
    with servers.S3() as server:
        yield server


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request, django_db_modify_db_settings_parallel_suffix):
    """The PostgreSQL server that tests/settings.py has named."""
    if connection.vendor == "postgresql":
        server = request.getfixturevalue("postgresql")
        connection.settings_dict["PORT"] = server.port


@pytest.fixture(scope="session")
def instead_of_migrating():
    """The database is made as a new installation's is. tests/organisation compares it with a migrated one."""
    replaced = mock.patch.object(migrate.Command, "handle", lambda *_, **__: schema.create_if_empty())
    replaced.start()
    return replaced


@pytest.fixture(scope="session")
def django_db_setup(instead_of_migrating, django_db_setup):
    instead_of_migrating.stop()


@pytest.fixture
def team(db, request):
    """A new project with one person in each role."""
    if {"monkeypatch", "settings"} & inspect.signature(request.function).parameters.keys():
        return Team()
    found = RememberingTeam()
    request.addfinalizer(found.leave_nothing)
    return found


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """Fills a folder in whichever worker asks first, for things that are slow to make."""
    base = tmp_path_factory.getbasetemp()

    def made(name, make):
        folder = (base if worker_id == "master" else base.parent) / f"once-{name}"
        folder.mkdir(exist_ok=True)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (folder / "result").exists():
                (folder / "result").write_bytes(pickle.dumps(make(Installation(folder))))
        return folder, pickle.loads((folder / "result").read_bytes())

    return made


@pytest.fixture
def uninstalled(tmp_path):
    """For real processes that should find no data folder."""
    with Installation(tmp_path) as fresh:
        yield fresh


@pytest.fixture(scope="session")
def migrated(once):
    """Gives an installation an empty database, without the seconds that migrating takes."""
    folder, _ = once("empty", lambda first: first.script(""))

    def give(site):
        site.data.mkdir(mode=0o700)
        shutil.copy(folder / "data/fbd.sqlite3", site.data)
        return site

    return give


@pytest.fixture
def installation(uninstalled, migrated):
    """A data folder with an empty database, for tests that run real processes."""
    return migrated(uninstalled)


@pytest.fixture(scope="session")
def demo(tmp_path_factory, once, migrated):
    """An installation in which ``fbd demo`` has run. Tests that damage it work on a copy."""
    folder, result = once("demo", lambda first: migrated(first).fbd("demo", "--out", first.folder / "out"))
    assert result.returncode == 0, result.stderr
    with Installation(shutil.copytree(folder, tmp_path_factory.getbasetemp() / "demo")) as done:
        done.result = result
        yield done
