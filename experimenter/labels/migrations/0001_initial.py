import django.db.models.deletion
import django.utils.timezone
import fbd_engine.models.records
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('experimenter', '0001_initial'),
        ('fairbridge', '0001_initial'),
        ('fbd_engine', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='NoRatings',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('reason', models.TextField()),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='RaterAudit',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('number', models.PositiveIntegerField()),
                ('layout', fbd_engine.models.records.CanonicalJSONField()),
                ('columns', fbd_engine.models.records.CanonicalJSONField()),
                ('grounds', fbd_engine.models.records.CanonicalJSONField()),
                ('limits', fbd_engine.models.records.CanonicalJSONField()),
                ('put_forward', models.BooleanField()),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.job')),
                ('plan', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fairbridge.plan')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='RaterResult',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('content', fbd_engine.models.records.CanonicalJSONField()),
                ('libraries', fbd_engine.models.records.CanonicalJSONField()),
                ('audit', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='result', to='labels.rateraudit')),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='RatingsFile',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('sha256', models.CharField(max_length=64)),
                ('size', models.PositiveBigIntegerField()),
                ('name', models.CharField(max_length=255)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='rateraudit',
            name='file',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='audits', to='labels.ratingsfile'),
        ),
        migrations.CreateModel(
            name='Step',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('kind', models.CharField(choices=[('collected', 'As collected'), ('filter', 'Filter'), ('join', 'Join'), ('balance', 'Balancing'), ('relabel', 'Relabelling'), ('machine_label', 'Machine labelling')], max_length=20)),
                ('made_here', models.BooleanField()),
                ('description', models.TextField()),
                ('decided_by', models.CharField(max_length=200)),
                ('reason', models.TextField()),
                ('model', models.CharField(blank=True, max_length=200)),
                ('prompt', models.TextField(blank=True)),
                ('effect', fbd_engine.models.records.CanonicalJSONField()),
                ('audit', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='labels.rateraudit')),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
                ('result', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='experimenter.datasetversion')),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='experimenter.datasetversion')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='CuratedCopy',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('sha256', models.CharField(max_length=64)),
                ('size', models.PositiveBigIntegerField()),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
                ('step', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='labels.step')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='StepTable',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('sha256', models.CharField(max_length=64)),
                ('size', models.PositiveBigIntegerField()),
                ('name', models.CharField(max_length=255)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='step',
            name='table',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='labels.steptable'),
        ),
    ]
