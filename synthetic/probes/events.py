from django.utils.translation import gettext_lazy as _

WORDING = {
    "probe.prepared": _("prepared “{title}”"),
    "probe.sent": _("sent the cases of “{title}” to the endpoint “{endpoint}”, in up to {calls} calls"),
    "probe.answered": _("uploaded the replies to “{title}”"),
    "probe.finished": _("finished “{title}”"),
}
