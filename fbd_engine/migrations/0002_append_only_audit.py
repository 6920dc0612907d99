"""Triggers that make the audit tables append-only.

SQLite drops a table's triggers when a migration rebuilds it. Any later migration that alters one
of these tables must call `protect` again; a test checks that the triggers exist.
"""

from django.db import migrations

TABLES = ("fbd_engine_auditevent", "fbd_engine_auditpayload", "fbd_engine_checkpoint")


def protect(apps, schema_editor):
    for table in TABLES:
        for action in ("UPDATE", "DELETE"):
            schema_editor.execute(
                f"CREATE TRIGGER IF NOT EXISTS {table}_no_{action.lower()} BEFORE {action} ON {table} "
                "BEGIN SELECT RAISE(ABORT, 'The audit trail is append-only.'); END"
            )


class Migration(migrations.Migration):
    dependencies = [("fbd_engine", "0001_initial")]
    operations = [migrations.RunPython(protect)]
