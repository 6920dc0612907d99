import django.db.models.deletion
import fbd_engine.models.records
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('fbd_engine', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Standing',
            fields=[
                ('head', models.CharField(max_length=64)),
                ('day', models.DateField()),
                ('version', models.CharField(max_length=40)),
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='standing', serialize=False, to='fbd_engine.project')),
                ('cycle', models.PositiveIntegerField(null=True)),
                ('phase', models.CharField(blank=True, max_length=20)),
                ('state', models.CharField(max_length=20)),
                ('risk', models.CharField(blank=True, max_length=20)),
                ('verdict', models.CharField(blank=True, max_length=20)),
                ('live', models.CharField(blank=True, max_length=20)),
                ('lapsed', fbd_engine.models.records.JSONTextField(default=list)),
                ('waivers', models.PositiveIntegerField(default=0)),
                ('waiver_ends', models.DateField(null=True)),
                ('alerts', models.PositiveIntegerField(default=0)),
                ('breach', models.BooleanField(default=False)),
                ('incidents', models.PositiveIntegerField(default=0)),
                ('legal_date', models.DateField(null=True)),
                ('legal_reason', models.TextField(blank=True)),
                ('waiting', fbd_engine.models.records.JSONTextField(default=list)),
                ('in_review', models.BooleanField(default=False)),
                ('urgency', models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Verification',
            fields=[
                ('chain', models.UUIDField(primary_key=True, serialize=False)),
                ('time', models.DateTimeField()),
                ('length', models.PositiveIntegerField()),
                ('problems', fbd_engine.models.records.JSONTextField(default=list)),
                ('files_time', models.DateTimeField(null=True)),
                ('file_problems', fbd_engine.models.records.JSONTextField(default=list)),
                ('sound', models.BooleanField()),
            ],
        ),
    ]
