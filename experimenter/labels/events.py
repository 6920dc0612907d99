from django.utils.translation import gettext_lazy as _

WORDING = {
    "ratings.uploaded": _("uploaded the ratings “{name}”"),
    "ratings.started": _("started “{title}”"),
    "ratings.finished": _("finished “{title}”"),
    "ratings.unavailable": _("stated that there are no ratings to audit"),
    "curation.logged": _("logged a curation step for “{name}”: {kind}"),
    "curation.corrected": _("corrected the curation log of “{name}”"),
}
