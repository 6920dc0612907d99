"""Stores an installation of this version, which every later one must open: python -m tests.stored.make

Run it once for a release that changes what is stored. Never remake an earlier version's folder. The keys
and passwords in it protect nothing.
"""

import json
import shutil
import tempfile
from pathlib import Path

from fbd_engine import __version__
from tests.installation import Installation


def fill(folder):
    """A released project with something of every kind, after a purge, an erasure and a new key."""
    from django.test import Client

    from compliance.desk import redaction, retention
    from compliance.publishing import catalogue
    from compliance.services import bundles
    from fbd_engine import files, keys
    from fbd_engine.core.phases import Phase
    from fbd_engine.services import reviews, signing_keys, tokens
    from tests.team import Team, table
    from tests.test_access import addresses_in

    team, first_key = Team(), keys.fingerprint()
    team.to_deployment(scoping={"activities": ["use"], "changes_made": []}).document().approve(
        Phase.DEPLOYMENT
    )
    pdf = files.read(team.issue(laid_out=True))
    team.release()
    addresses = addresses_in(team)
    catalogue.turn_off(actor=team.admin)
    reviews.comment(team.project, Phase.SCOPING, actor=team.owner, text="About case 4711: “größer” than 5 €.")
    redaction.erase(team.project, actor=team.officer, words="case 4711", reason="On request.")
    retention.purge(team.project, [team.upload(table(size=50)).pk], actor=team.owner, reason="Not needed.")
    signing_keys.rotate(actor=team.admin, reason="Yearly rotation.")
    token = tokens.create_token(actor=team.auditor, project=team.project, name="Reader")
    (client := Client(SERVER_NAME="localhost")).force_login(team.auditor)
    pages = sorted(
        each for each in addresses.values() if "/loans/" in each and client.get(each).status_code == 200
    )
    (folder / "issued.pdf").write_bytes(pdf)
    (folder / "bundle.zip").write_bytes(bundles.export(team.project, actor=team.auditor))
    return {"first_key": first_key, "token": token, "pages": pages}


def main():
    (folder := Path(__file__).parent / __version__).mkdir()
    with tempfile.TemporaryDirectory() as scratch, Installation(Path(scratch)) as site:
        code = f"from tests.stored.make import *; print(json.dumps(fill(Path({str(folder)!r}))))"
        facts = json.loads(site.script(code)) | {"projects": site.verifies()}
        assert site.fbd("backup", folder / "backup.zip").returncode == 0
        site.sql("DELETE FROM django_session", "DELETE FROM django_tasks_database_dbtaskresult")
        site.sql("VACUUM")
        shutil.make_archive(folder / "data", "zip", site.data)
    (folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    main()
