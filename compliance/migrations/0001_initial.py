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
            name='Document',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('sha256', models.CharField(max_length=64)),
                ('size', models.PositiveBigIntegerField()),
                ('kind', models.CharField(choices=[('annex_iv', 'Technical documentation (Annex IV)')], max_length=40)),
                ('version', models.PositiveIntegerField()),
                ('content', fbd_engine.models.records.CanonicalJSONField()),
                ('basis', models.CharField(max_length=64)),
                ('appendix', fbd_engine.models.records.CanonicalJSONField()),
                ('approval', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.review')),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Statement',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created', models.DateTimeField(default=django.utils.timezone.now)),
                ('seq', models.PositiveIntegerField()),
                ('salt', models.CharField(default=fbd_engine.models.records.new_salt, max_length=32)),
                ('key', models.CharField(max_length=80)),
                ('text', models.TextField(blank=True)),
                ('applies', models.BooleanField(default=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cycle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='fbd_engine.cycle')),
            ],
            options={
                'ordering': ['seq'],
                'abstract': False,
            },
        ),
    ]
