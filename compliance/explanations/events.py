from django.utils.translation import gettext_lazy as _

WORDING = {
    "explanation.requested": _("recorded request {number} for an explanation, due on {due}"),
    "explanation.changed": _("worked on request {number} for an explanation, due on {due}"),
    "explanation.closed": _("recorded that request {number} for an explanation was replied to on {day}"),
    "explanation.reopened": _("reopened request {number} for an explanation"),
    "explanation.downloaded": _("downloaded the letter for request {number} for an explanation"),
    "explanation.inputs": _("said which inputs are fixed, and what they are called, for explanations"),
    "explanation.erased": _("erased the personal data of request {number} for an explanation"),
}
