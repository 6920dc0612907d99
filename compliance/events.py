from django.utils.translation import gettext_lazy as _

WORDING = {
    "statement.saved": _("wrote “{label}” for the documents"),
    "statements.carried": _("carried {count} statements over from cycle {number}"),
    "document.issued": _("issued “{title}”"),
}
