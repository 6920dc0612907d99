"""Hundreds of tests begin by taking a team to the same stage, which was a third of their time.

So each process goes through a stage once, with the real services, and notes the rows and files that it wrote.
A later test that starts the stage from exactly the same rows and files is given a copy.
"""

import hashlib
import shutil
from dataclasses import dataclass
from functools import wraps
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.cache import cache
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from tests.team import Team


@dataclass
class State:
    #: By table: the names of its columns, of which the key is the first, and its rows by key.
    tables: dict
    files: dict
    #: The team's attributes, each as a model and a key.
    held: dict


def _folders(team):
    folders = {kind: settings.DATA_DIR / kind for kind in ("keys", "packs")}
    if hasattr(team, "project"):
        folders["stored"] = Path(default_storage.path(str(team.project.pk)))
    return folders


def _state(team):
    tables = {}
    with connection.cursor() as cursor:
        for meta in (model._meta for model in apps.get_models()):
            fields = dict.fromkeys([meta.pk, *meta.local_concrete_fields])
            columns = [connection.ops.quote_name(field.column) for field in fields]
            cursor.execute(f'SELECT {",".join(columns)} FROM "{meta.db_table}" ORDER BY 1')
            tables[meta.db_table] = columns, {row[0]: row for row in cursor.fetchall()}
    files = {
        (kind, path.name): path.read_bytes()
        for kind, folder in _folders(team).items()
        for path in sorted(folder.glob("*"))
    }
    held = {name: (type(each), getattr(each, "pk", each)) for name, each in vars(team).items()}
    return State(tables, files, held)


def _advance(team, before, after):
    with connection.cursor() as cursor:
        for table, (columns, rows) in after.tables.items():
            old = before.tables[table][1]
            for key in old.keys() - rows.keys():
                cursor.execute(f'DELETE FROM "{table}" WHERE {columns[0]} = %s', [key])
            if added := [row for key, row in rows.items() if key not in old]:
                places = ",".join(["%s"] * len(columns))
                cursor.executemany(f'INSERT INTO "{table}" ({",".join(columns)}) VALUES ({places})', added)
            if changed := [(*row, key) for key, row in rows.items() if old.get(key, row) != row]:
                places = ",".join(f"{column} = %s" for column in columns)
                cursor.executemany(f'UPDATE "{table}" SET {places} WHERE {columns[0]} = %s', changed)
    for name, (model, key) in after.held.items():
        if before.held.get(name) != (model, key):
            setattr(team, name, model._base_manager.get(pk=key))
    for (kind, name), content in after.files.items() - before.files.items():
        _folders(team)[kind].mkdir(parents=True, exist_ok=True)
        (_folders(team)[kind] / name).write_bytes(content)


_REACHED = {}


def _remembered(stage):
    @wraps(stage)
    def reach(team, *arguments, **options):
        before = _state(team)
        start = repr((stage.__name__, arguments, options, timezone.localdate(), before))
        key = hashlib.sha256(start.encode()).digest()
        if key in _REACHED:
            _advance(team, before, _REACHED[key])
        else:
            stage(team, *arguments, **options)
            _REACHED[key] = _state(team)
        return team

    return reach


class RememberingTeam(Team):
    """Only for a test that patches nothing, since a copy would not show what a patch does to a stage."""

    _found = _remembered(Team.__init__)
    to_risk = _remembered(Team.to_risk)
    to_development = _remembered(Team.to_development)
    develop = _remembered(Team.develop)
    to_deployment = _remembered(Team.to_deployment)
    document = _remembered(Team.document)
    to_monitoring = _remembered(Team.to_monitoring)

    def __init__(self):
        self._found()

    def leave_nothing(self):
        """The next test's project has the same id."""
        cache.clear()
        shutil.rmtree(_folders(self)["stored"], ignore_errors=True)
