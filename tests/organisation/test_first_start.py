"""A new database is made from the models, and an old one by migrations. They must come out the same."""

import json

import pytest

from tests.installation import Installation

#: Names that the database or Django chose for a constraint depend on its history, so they are left out.
DESCRIBE = """
import json
from django.apps import apps
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

SQL = {
    "sqlite": "SELECT sql FROM sqlite_master WHERE type = 'trigger' OR sql LIKE 'CREATE %INDEX%'",
    "postgresql": '''
        SELECT pg_get_triggerdef(oid) FROM pg_trigger WHERE NOT tgisinternal
        UNION ALL SELECT prosrc FROM pg_proc WHERE pronamespace = 'public'::regnamespace
        UNION ALL SELECT regexp_replace(indexdef, 'INDEX [^ ]+', '') FROM pg_indexes
            WHERE schemaname = 'public'
        UNION ALL SELECT conrelid::regclass || pg_get_constraintdef(oid) FROM pg_constraint
            WHERE connamespace = 'public'::regnamespace
    ''',
}
named = {each.name for model in apps.get_models() for each in model._meta.indexes + model._meta.constraints}
look, tables = connection.introspection, {}
with connection.cursor() as cursor:
    for table in look.table_names():
        rules = look.get_constraints(cursor, table)
        tables[table] = {
            "columns": sorted(map(repr, look.get_table_description(cursor, table))),
            "rules": sorted(repr(rule) + (name if name in named else "") for name, rule in rules.items()),
        }
        # Django fills these two after migrating. The product uses neither.
        if table not in ("auth_permission", "django_content_type"):
            tables[table]["rows"] = cursor.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
    definitions = sorted(row[0] for row in cursor.execute(SQL[connection.vendor]).fetchall())
migrations = sorted(MigrationRecorder(connection).applied_migrations())
print(json.dumps({"tables": tables, "definitions": definitions, "migrations": migrations}))
"""


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
@pytest.mark.slow
def test_a_new_database_equals_a_migrated_one(request, tmp_path, database):
    new, migrated = Installation(tmp_path / "new"), Installation(tmp_path / "migrated")
    if database == "postgresql":
        for site in (new, migrated):
            site.env["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
    assert "Applying fbd_engine.0002_append_only_audit" in migrated.fbd("migrate").stdout

    made, expected = (json.loads(site.script(DESCRIBE)) for site in (new, migrated))
    # Django's own model and migration disagree on the width of this unused table's id.
    for schema in (made, expected):
        del schema["tables"]["auth_group_permissions"]["columns"]
    for name, table in expected["tables"].items():
        assert made["tables"][name] == table, name
    assert made == expected
    assert sum(each.startswith("CREATE TRIGGER") for each in made["definitions"]) >= 6
    assert new.sql("SELECT count(*) FROM auth_permission") == [(0,)], "The new one was migrated after all."
