from django.utils.translation import gettext_lazy as _

WORDING = {
    "bundle.exported": _("exported the bundle"),
    "portfolio.exported": _("exported the portfolio, listing {count} of its systems"),
}
