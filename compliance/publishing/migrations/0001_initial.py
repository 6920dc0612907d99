import django.db.models.deletion
import django.utils.timezone
import fbd_engine.models.records
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('fbd_engine', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Catalogue',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('enabled', models.BooleanField(default=False)),
                ('api_url', models.TextField()),
                ('api_version', models.TextField()),
                ('keycloak_url', models.TextField()),
                ('realm', models.TextField()),
                ('client_id', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Connection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('connected', 'Connected'), ('ended', 'Ended')], max_length=20)),
                ('secrets', models.TextField()),
                ('problem', models.TextField(blank=True)),
                ('interval', models.PositiveIntegerField(default=5)),
                ('not_before', models.DateTimeField(default=django.utils.timezone.now)),
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='catalogue_connection', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('kind', models.CharField(choices=[('dataset', 'Dataset'), ('experiment', 'Experiment'), ('model', 'Model'), ('learning_resource', 'Learning resource')], max_length=20)),
                ('source', models.UUIDField(null=True)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('state', models.CharField(choices=[('unsent', 'Unsent'), ('unconfirmed', 'Unconfirmed'), ('draft', 'Draft'), ('submitted', 'Submitted'), ('published', 'Published'), ('rejected', 'Rejected'), ('withdrawn', 'Withdrawn')], default='unsent', max_length=20)),
                ('api_url', models.TextField(blank=True)),
                ('identifier', models.TextField(blank=True)),
                ('account', models.CharField(blank=True, max_length=64)),
                ('asked', models.DateTimeField(null=True)),
                ('sent', models.CharField(blank=True, max_length=64)),
                ('submission', models.PositiveBigIntegerField(null=True)),
                ('comment', models.TextField(blank=True)),
                ('checked', models.DateTimeField(null=True)),
                ('next_check', models.DateTimeField(default=django.utils.timezone.now)),
                ('busy_until', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='fbd_engine.project')),
                ('publisher', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['created'],
            },
        ),
        migrations.CreateModel(
            name='Listing',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('name', models.CharField(max_length=256)),
                ('description', models.TextField()),
                ('keywords', models.TextField(blank=True)),
                ('licence', models.CharField(blank=True, max_length=100)),
                ('address', models.CharField(blank=True, max_length=256)),
                ('about', fbd_engine.models.records.CanonicalJSONField()),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
                ('entry', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='publishing.entry')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
    ]
