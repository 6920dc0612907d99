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
            name='Answer',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('key', models.CharField(max_length=80)),
                ('value', fbd_engine.models.records.CanonicalJSONField(null=True)),
                ('rationale', models.TextField(blank=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='PackPin',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('content', fbd_engine.models.records.CanonicalJSONField()),
                ('as_of', models.DateField()),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Plan',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('version', models.PositiveIntegerField()),
                ('content', fbd_engine.models.records.CanonicalJSONField()),
                ('basis', models.CharField(max_length=64)),
                ('reason', models.TextField(blank=True)),
                ('after_results', models.BooleanField()),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Risk',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('key', models.UUIDField(default=uuid.uuid4)),
                ('withdrawn', models.TextField(blank=True)),
                ('title', models.CharField(max_length=300, verbose_name='What could go wrong?')),
                ('bias_source', models.CharField(choices=[('data', 'The data'), ('labels', 'The recorded outcomes'), ('model', 'The model'), ('use', 'How it is used')], max_length=10, verbose_name='Where does it arise?')),
                ('right', models.CharField(max_length=300, verbose_name='Which right or interest is affected?')),
                ('likelihood', models.PositiveSmallIntegerField(choices=[(1, 'Rare'), (2, 'Unlikely'), (3, 'Possible'), (4, 'Likely')], verbose_name='Likelihood without the measure')),
                ('severity', models.PositiveSmallIntegerField(choices=[(1, 'Minor'), (2, 'Moderate'), (3, 'Serious'), (4, 'Critical')], verbose_name='Severity without the measure')),
                ('owner', models.CharField(max_length=150, verbose_name='Who owns this risk?')),
                ('measure', models.TextField(max_length=10000, verbose_name='What will be done about it?')),
                ('residual_likelihood', models.PositiveSmallIntegerField(choices=[(1, 'Rare'), (2, 'Unlikely'), (3, 'Possible'), (4, 'Likely')], verbose_name='Likelihood with the measure')),
                ('residual_severity', models.PositiveSmallIntegerField(choices=[(1, 'Minor'), (2, 'Moderate'), (3, 'Serious'), (4, 'Critical')], verbose_name='Severity with the measure')),
                ('suggestion', models.CharField(blank=True, max_length=80)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='SignOff',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('method', models.CharField(max_length=40)),
                ('adviser', models.CharField(max_length=150)),
                ('opinion', models.TextField()),
                ('independent', models.BooleanField()),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
                ('plan', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='sign_offs', to='fairbridge.plan')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Stakeholder',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('key', models.UUIDField(default=uuid.uuid4)),
                ('withdrawn', models.TextField(blank=True)),
                ('title', models.CharField(max_length=300, verbose_name='Group or organisation')),
                ('kind', models.CharField(choices=[('affected', 'Affected by it, or speaks for those who are'), ('user', 'Uses it'), ('expert', 'Knows the field'), ('decider', 'Builds, manages or decides on it'), ('supervisor', 'Audits or supervises it')], max_length=20, verbose_name='What is their part?')),
                ('involvement', models.CharField(choices=[('throughout', 'In every phase'), ('before_release', 'From scoping to release'), ('evaluation', 'At evaluation'), ('in_service', 'In monitoring and re-evaluation')], max_length=20, verbose_name='When will they be involved?')),
                ('engagement', models.TextField(max_length=10000, verbose_name='How, and how often, will you hear from them?')),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Feedback',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('phase', models.CharField(max_length=20)),
                ('said', models.TextField()),
                ('response', models.TextField()),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
                ('stakeholder', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fairbridge.stakeholder')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='TaskUpdate',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('key', models.CharField(max_length=80)),
                ('status', models.CharField(choices=[('done', 'In place'), ('planned', 'Planned'), ('not_applicable', 'Does not apply')], max_length=20)),
                ('note', models.TextField()),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
    ]
