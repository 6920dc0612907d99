from django.utils.translation import gettext_lazy as _

WORDING = {
    "file.uploaded": _("uploaded “{name}”"),
    "dataset.confirmed": _("confirmed the columns of “{name}” as version {version}"),
    "run.started": _("started “{title}”"),
    "run.finished": _("finished “{title}” with the verdict “{verdict}”"),
    "analysis.finished": _("finished “{title}”"),
    "pipeline.uploaded": _("uploaded the model “{name}”"),
    "run.nominated": _("nominated “{title}”"),
}
