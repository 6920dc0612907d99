import fbd_engine.models.records
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('monitoring', '0007_withdrawn_steps'),
    ]

    operations = [
        migrations.AddField(
            model_name='alertaction',
            name='addition',
            field=fbd_engine.models.records.CanonicalJSONField(null=True),
        ),
        migrations.AlterField(
            model_name='alertaction',
            name='step',
            field=models.CharField(choices=[('assigned', 'Handed over'), ('acknowledged', 'Acknowledged'), ('resolved', 'Resolved'), ('widened', 'More was found')], max_length=20),
        ),
    ]
