import json
import shutil
import sqlite3
import zipfile

import pytest

from fbd_engine import migrations
from fbd_engine.backups import reading
from fbd_engine.core.errors import InputError
from tests.installation import Installation, wait_for

WRITER = """
import django, itertools, time
django.setup()
from fbd_engine.models import Project, User
from tests.team import Team, table
team = Team.__new__(Team)
team.project, team.owner = Project.objects.get(slug="loans"), User.objects.get(username="owner")
for size in itertools.count(10):
    team.upload(table(size=size))
    print(size, flush=True)
    time.sleep(0.02)
"""
MIGRATION = """
from django.db import migrations, models
class Migration(migrations.Migration):
    dependencies = [("fbd_engine", "%s")]
    operations = [migrations.AddField("project", "later", models.TextField(null=True))]
"""
#: A later version, which has that migration too.
UPGRADE = """
import sys, fbd_engine.commands, fbd_engine.settings
sys.path.append(sys.argv[1])
fbd_engine.settings.MIGRATION_MODULES = {"fbd_engine": "later"}
fbd_engine.commands.open_installation()
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
@pytest.mark.slow
def test_a_backup_taken_while_files_are_being_added_restores_and_verifies(
    request, single, prepared, database
):
    backup, fresh = single.folder / "live.zip", Installation(single.folder / "fresh")
    if database == "postgresql":
        # It moves, and keeps its data folder. The backup then takes it back to SQLite.
        single.env["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
        assert single.fbd("restore", prepared[0] / "backup.zip").returncode == 0
        assert [path.parent.parent.name for path in single.data.rglob("fbd.sqlite3")] == ["backups"]
        assert "but no database" in Installation(single.folder).fbd("serve", "--port", "0").stderr
    writer = single.start("-c", WRITER)
    wait_for(writer.log.read_text)
    assert single.fbd("backup", backup).returncode == 0
    assert "in use" in single.fbd("restore", backup, "--replace").stderr
    assert writer.poll() is None, writer.log.read_text()
    writer.kill()
    restored = fresh.fbd("restore", backup)
    assert (restored.returncode, "Verified: 2 projects" in restored.stdout) == (0, True)
    trail = "SELECT hash FROM fbd_engine_auditevent ORDER BY id"
    kept, live = fresh.sql(trail), single.sql(trail)
    assert kept == live[: len(kept)] and len(kept) < len(live)
    assert backup.stat().st_mode & 0o077 == 0


@pytest.mark.slow
def test_nothing_is_overwritten_unasked_what_is_replaced_is_kept_and_a_lost_file_is_reported(single):
    backup, name = single.folder / "lacking.zip", "SELECT name FROM fbd_engine_user WHERE username = 'owner'"
    (lost := next(single.data.glob("files/*/*"))).unlink()
    saved = single.fbd("backup", backup)
    assert (saved.returncode, lost.name in saved.stderr) == (1, True)
    single.sql("UPDATE fbd_engine_user SET name = 'Since the backup'")
    for command in ("backup", "restore"):
        refused = single.fbd(command, backup)
        assert (refused.returncode, "--replace" in refused.stderr) == (2, True)
    assert single.sql(name) == [("Since the backup",)]
    own_copy = shutil.copy(single.data / "fbd.sqlite3", single.data / "fbd.sqlite3.old")
    restored = single.fbd("restore", backup, "--replace")
    assert (restored.returncode, f"{lost.name} is missing" in restored.stdout) == (1, True)
    assert (single.sql(name), own_copy.exists()) == ([("The owner",)], True)
    (kept,) = single.data.glob("backups/before-restore-*.zip")
    assert b"Since the backup" in zipfile.ZipFile(kept).read("tables/fbd_engine.user.jsonl")
    with pytest.raises(sqlite3.IntegrityError):
        single.sql("DELETE FROM fbd_engine_auditevent")


def test_a_store_without_the_installations_keys_is_refused_before_anything_is_signed(single):
    shutil.rmtree(single.data / "keys")
    assert "same bucket or data folder" in single.fbd("serve", "--port", "0").stderr
    assert not (single.data / "keys").exists()


CUT_SHORT = """
import sys, django
django.setup()
from fbd_engine import cli, files
files.save = lambda *_: sys.exit("Cut short")
cli.main(["restore", sys.argv[1], "--replace"])
"""


@pytest.mark.slow
def test_a_restore_over_another_installation_that_is_cut_short_can_be_repeated(
    tmp_path, postgresql, s3, prepared
):
    site = Installation(tmp_path, DATABASE_URL=postgresql.new_database(), **s3.new_bucket())
    site.script("from tests.team import Team; Team()")
    first = site.python("-c", CUT_SHORT, prepared[0] / "backup.zip")
    assert ("Cut short" in first.stderr, "is kept in" in first.stdout) == (True, True)
    assert "Verified: 2 projects" in site.fbd("restore", prepared[0] / "backup.zip").stdout


@pytest.mark.slow
def test_an_upgrade_backs_up_first_and_the_earlier_version_then_takes_only_that_backup(single):
    later = shutil.copytree(migrations.__path__[0], single.folder / "later")
    (later / "9999_later.py").write_text(MIGRATION % max(later.glob("0*.py")).stem)
    (single.data / "backups").touch()
    assert "Cannot write" in single.python("-c", UPGRADE, single.folder).stderr
    assert not single.sql("SELECT 1 FROM django_migrations WHERE name = '9999_later'")
    (single.data / "backups").unlink()
    single.env["FBD_BACKUP_PASSPHRASE"] = "a phrase of several words"
    assert "It was backed up to" in single.python("-c", UPGRADE, single.folder).stderr
    assert single.sql("SELECT count(later) FROM fbd_engine_project") == [(0,)]
    assert "from a later version" in single.fbd("serve", "--port", "0").stderr
    (backup,) = single.data.glob("backups/before-upgrade-*.zip.enc")
    assert not zipfile.is_zipfile(backup)
    assert single.fbd("restore", backup, "--replace").returncode == 0


def edited(manifest, members, change):
    if change == "a changed row":
        members["tables/fbd_engine.user.jsonl"] += b"[]\n"
    elif change == "a missing member":
        del members["keys/signing.key"]
    elif change == "a missing table":
        del manifest["members"]["tables/fbd_engine.review.jsonl"]
    elif change == "a path that leads outside":
        members["files/../key"] = members["keys/signing.key"]
        manifest["members"]["files/../key"] = manifest["members"]["keys/signing.key"]
    return {
        "a later format": manifest | {"format": 2},
        "a later migration": manifest | {"migrations": [["fbd_engine", "9999_later"]]},
        "no manifest": [],
    }.get(change, manifest)


@pytest.mark.parametrize(
    "change",
    [
        *("a changed row", "a missing member", "a missing table", "a path that leads outside"),
        *("a later format", "a later migration", "no manifest", "its end cut off"),
    ],
)
def test_a_backup_is_refused_before_anything_changes_if_it_has(prepared, tmp_path, change):
    with zipfile.ZipFile(prepared[0] / "backup.zip") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["backup.json"] = json.dumps(edited(json.loads(members["backup.json"]), members, change))
    with zipfile.ZipFile(path := tmp_path / "edited.zip", "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    if change == "its end cut off":
        path.write_bytes(path.read_bytes()[:-100])
    with (
        pytest.raises(InputError, match="later version" if "later" in change else "damaged"),
        reading.opened(path),
    ):
        pass
