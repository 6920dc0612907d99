from django.utils.translation import gettext_lazy as _

WORDING = {
    "bundle.exported": _("exported the bundle"),
}
