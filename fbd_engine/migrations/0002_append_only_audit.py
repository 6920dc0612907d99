"""Triggers that make the audit tables append-only, except inside a transaction that holds a permit.

SQLite drops a table's triggers when a migration rebuilds it. A later migration that alters one of these
tables, or the permit's, must drop and create them again. A test checks that they work.
"""

from django.db import migrations

TABLES = ("fbd_engine_auditevent", "fbd_engine_auditpayload", "fbd_engine_checkpoint")
REFUSAL = "The audit trail is append-only."
PERMITTED = "EXISTS (SELECT 1 FROM fbd_engine_permit)"


def can_be_permitted(table, action):
    return action == "DELETE" or (action == "UPDATE" and table.endswith("payload"))


def on_sqlite():
    for table in TABLES:
        for action in ("UPDATE", "DELETE"):
            unless = f"WHEN NOT {PERMITTED}" if can_be_permitted(table, action) else ""
            yield (
                f"CREATE TRIGGER {table}_no_{action.lower()} BEFORE {action} ON {table} {unless} "
                f"BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
            )


def on_postgresql():
    yield (
        "CREATE OR REPLACE FUNCTION fbd_append_only() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"IF TG_ARGV[0] = 'permitted' AND {PERMITTED} THEN RETURN NULL; END IF; "
        f"RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}'; END $$"
    )
    for table in TABLES:
        for action in ("UPDATE", "DELETE"):
            argument = "permitted" if can_be_permitted(table, action) else "never"
            yield (
                f"CREATE TRIGGER {table}_no_{action.lower()} AFTER {action} ON {table} "
                f"FOR EACH ROW EXECUTE FUNCTION fbd_append_only('{argument}')"
            )


def protect(apps, schema_editor):
    for statement in on_sqlite() if schema_editor.connection.vendor == "sqlite" else on_postgresql():
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("fbd_engine", "0001_initial")]
    operations = [migrations.RunPython(protect)]
