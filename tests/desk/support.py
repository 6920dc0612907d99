import csv
import io
import zipfile
from html import unescape

from django.db import connection
from django.utils.html import strip_tags

from compliance.commands import verify
from compliance.services import bundles
from fbd_engine import integrity, keys

JSON = {"content_type": "application/json"}


def words(response):
    return " ".join(unescape(strip_tags(response.content.decode())).split())


def sheet(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"), newline="")))


def problems(team):
    team.project.refresh_from_db()
    return integrity.check_project(team.project)[1] + integrity.check_system(keys.public_keys())


def exported(team):
    """The bundle's members, by name."""
    with zipfile.ZipFile(io.BytesIO(bundles.export(team.project, actor=team.auditor))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


class Outsider:
    """Runs ``fbd verify`` on a bundle's members."""

    def __init__(self, folder, capsys):
        self.folder, self.capsys = folder, capsys

    def __call__(self, members, *, key=None, pdf=None):
        path = self.folder / "bundle.zip"
        with zipfile.ZipFile(path, "w") as archive:
            for name, data in members.items():
                archive.writestr(name, data)
        (self.folder / "given.pdf").write_bytes(pdf or b"")
        options = ["--key", key] * bool(key) + ["--pdf", str(self.folder / "given.pdf")] * bool(pdf)
        self.capsys.readouterr()
        code, printed = verify.main([str(path), *options]), self.capsys.readouterr().out
        assert code == printed.startswith("NOT VERIFIED")
        assert code != ("Verified: " in printed)
        return printed


def let_events_change():
    """As someone with the database's password could."""
    table = " ON fbd_engine_auditevent" * (connection.vendor == "postgresql")
    connection.cursor().execute(f"DROP TRIGGER fbd_engine_auditevent_no_update{table}")
