from django.utils.translation import gettext_lazy as _

WORDING = {
    "catalogue.turned_on": _("turned on publishing to the catalogue at {api_url}"),
    "catalogue.turned_off": _("turned off publishing to AI-on-Demand"),
    "account.catalogue_connected": _("connected {username} to AI-on-Demand"),
    "account.catalogue_disconnected": _("disconnected {username} from AI-on-Demand"),
    "entry.described": _("described “{name}” for AI-on-Demand"),
    "entry.sent": _("sent the metadata of “{name}” to AI-on-Demand"),
    "entry.created": _("created “{name}” in AI-on-Demand, as {identifier}"),
    "entry.updated": _("updated “{name}” in AI-on-Demand"),
    "entry.review_asked": _("asked AI-on-Demand to review “{name}”"),
    "entry.submitted": _("put “{name}” in AI-on-Demand's review queue"),
    "entry.retracted": _("took “{name}” back from AI-on-Demand's reviewers"),
    "entry.withdrawn": _("withdrew “{name}” from AI-on-Demand"),
    "entry.found": _("found that “{name}” is now in the state “{state}” in AI-on-Demand"),
}
