import django.db.models.deletion
import django.utils.timezone
import fbd_engine.models.records
import json
import uuid
from contextlib import suppress
from datetime import datetime
from django.conf import settings
from django.db import migrations, models

TABLES = ("fbd_engine_auditevent", "fbd_engine_auditpayload", "fbd_engine_checkpoint")


def unprotect(apps, schema_editor):
    for table in TABLES:
        for action in ("update", "delete"):
            schema_editor.execute(f"DROP TRIGGER IF EXISTS {table}_no_{action}")


def file_events(apps, schema_editor):
    for row in apps.get_model("fbd_engine", "AuditEvent").objects.select_related("payload"):
        # A damaged event must not stop the upgrade. Verification reports it.
        with suppress(AttributeError, KeyError, TypeError, ValueError):
            event, data = json.loads(row.text), json.loads(row.payload.text)["data"]
            row.time, row.action, row.phase = datetime.fromisoformat(event["time"]), event["action"], data.get("phase", "")
            row.actor = event["actor"] and uuid.UUID(event["actor"])
            row.save()


def protect(apps, schema_editor):
    """A later migration that rebuilds one of the tables, or the permit's, must drop and create these again."""
    permitted = "WHEN NOT EXISTS (SELECT 1 FROM fbd_engine_permit)"
    for table in TABLES:
        for action in ("UPDATE", "DELETE"):
            unless = permitted if action == "DELETE" or table.endswith("payload") else ""
            schema_editor.execute(
                f"CREATE TRIGGER {table}_no_{action.lower()} BEFORE {action} ON {table} {unless} "
                "BEGIN SELECT RAISE(ABORT, 'The audit trail is append-only.'); END"
            )


class Migration(migrations.Migration):

    dependencies = [
        ('fbd_engine', '0004_releases_in_service'),
    ]

    operations = [
        migrations.RunPython(unprotect),
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('phase', models.CharField(max_length=20)),
                ('about', models.TextField(blank=True)),
                ('text', models.TextField()),
                ('manifest_digest', models.CharField(max_length=64)),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Permit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
            ],
        ),
        migrations.AddField(
            model_name='auditevent',
            name='action',
            field=models.CharField(default='', max_length=60),
        ),
        migrations.AddField(
            model_name='auditevent',
            name='actor',
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name='auditevent',
            name='phase',
            field=models.CharField(default='', max_length=20),
        ),
        migrations.AddField(
            model_name='auditevent',
            name='time',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='project',
            name='archived',
            field=models.DateField(null=True),
        ),
        migrations.AddIndex(
            model_name='auditevent',
            index=models.Index(fields=['chain', 'time', 'seq'], name='events_by_time'),
        ),
        migrations.AddIndex(
            model_name='auditevent',
            index=models.Index(fields=['chain', 'action', 'seq'], name='events_by_action'),
        ),
        migrations.AddIndex(
            model_name='auditevent',
            index=models.Index(fields=['chain', 'actor', 'seq'], name='events_by_actor'),
        ),
        migrations.AddField(
            model_name='comment',
            name='author',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='comment',
            name='cycle',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle'),
        ),
        migrations.RunPython(file_events),
        migrations.RunPython(protect),
    ]
