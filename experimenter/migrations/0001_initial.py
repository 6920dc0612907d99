import django.utils.timezone
import fbd_engine.models.records
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Analysis',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('kind', models.CharField(choices=[('audit', 'Audit'), ('profile', 'Profile'), ('reproduction', 'Reproduction')], max_length=20)),
                ('settings', fbd_engine.models.records.CanonicalJSONField()),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='AnalysisResult',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('content', fbd_engine.models.records.CanonicalJSONField()),
                ('libraries', fbd_engine.models.records.CanonicalJSONField()),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Comparison',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('number', models.PositiveIntegerField()),
                ('learner', models.CharField(blank=True, max_length=20)),
                ('split', models.CharField(default='stratified', max_length=20)),
                ('split_column', models.TextField(blank=True)),
                ('review_share', models.FloatField(default=0.1)),
                ('seed', models.PositiveIntegerField()),
                ('methods', fbd_engine.models.records.CanonicalJSONField()),
                ('signed_off', fbd_engine.models.records.CanonicalJSONField()),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='ComparisonResult',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('content', fbd_engine.models.records.CanonicalJSONField()),
                ('libraries', fbd_engine.models.records.CanonicalJSONField()),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='DatasetVersion',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('version', models.PositiveIntegerField()),
                ('layout', fbd_engine.models.records.CanonicalJSONField()),
                ('roles', fbd_engine.models.records.CanonicalJSONField()),
                ('grounds', fbd_engine.models.records.CanonicalJSONField()),
                ('inputs', fbd_engine.models.records.CanonicalJSONField()),
                ('words', fbd_engine.models.records.CanonicalJSONField()),
                ('summary', fbd_engine.models.records.CanonicalJSONField()),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Nomination',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('reason', models.TextField()),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='PipelineUpload',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('sha256', models.CharField(max_length=64)),
                ('size', models.PositiveBigIntegerField()),
                ('name', models.CharField(max_length=255)),
                ('columns', fbd_engine.models.records.CanonicalJSONField()),
                ('steps', fbd_engine.models.records.CanonicalJSONField()),
                ('favourable_class', fbd_engine.models.records.CanonicalJSONField()),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('number', models.PositiveIntegerField()),
                ('learner', models.CharField(blank=True, max_length=20)),
                ('split', models.CharField(default='stratified', max_length=20)),
                ('split_column', models.TextField(blank=True)),
                ('review_share', models.FloatField(default=0.1)),
                ('seed', models.PositiveIntegerField()),
                ('method', models.CharField(blank=True, max_length=200)),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='RunResult',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('content', fbd_engine.models.records.CanonicalJSONField()),
                ('libraries', fbd_engine.models.records.CanonicalJSONField()),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='TrainedModel',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('sha256', models.CharField(max_length=64)),
                ('size', models.PositiveBigIntegerField()),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('sha256', models.CharField(max_length=64)),
                ('size', models.PositiveBigIntegerField()),
                ('name', models.CharField(max_length=255)),
                ('purpose', models.CharField(choices=[('development', 'Development'), ('quick', 'Quick')], max_length=20)),
                ('lineage', models.UUIDField(default=uuid.uuid4)),
                ('generated', models.BooleanField()),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
    ]
