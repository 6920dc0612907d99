
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('fbd_engine', '0005_filing_comments_archive'),
    ]

    operations = [
        migrations.AddIndex(
            model_name='auditevent',
            index=models.Index(fields=['chain', 'seq', 'action', 'phase'], name='events_in_order'),
        ),
    ]
