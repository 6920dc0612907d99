from django.utils.translation import gettext_lazy as _

WORDING = {
    "monitoring.planned": _("set the monitoring plan"),
    "batch.received": _("sent “{name}” as batch {number}"),
}
