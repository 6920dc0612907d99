from django.utils.translation import gettext_lazy as _

WORDING = {
    "generation.started": _("started “{title}”"),
    "generation.finished": _("finished “{title}”"),
    "stress.started": _("started “{title}”"),
    "stress.finished": _("finished “{title}” with the verdict “{verdict}”"),
    "correction.opened": _("opened a corrective action after “{title}”"),
    "correction.assigned": _("said who will put right what “{title}” found, and how"),
}
