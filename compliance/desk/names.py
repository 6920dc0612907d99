"""What kinds of record, and their fields, are called where a model gives no translated name."""

from django.db.models import Model

from fbd_engine.core.language import gettext
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.text import capital

#: Django derives these from the code, so they are marked here. To mark them in the models takes migrations.
KINDS = (
    *(_("Alert"), _("Alert action"), _("Analysis"), _("Analysis result"), _("Answer"), _("Answers")),
    *(_("Assessment"), _("Attachment"), _("Batch"), _("Batch correction"), _("Batch upload")),
    *(_("Comment"), _("Comparison"), _("Comparison result"), _("Confirmation"), _("Continuation")),
    *(_("Corrective action"), _("Curated copy"), _("Dataset version"), _("Decision"), _("Diagram")),
    *(_("Document"), _("Endpoint's answers"), _("Feed"), _("Feedback"), _("Generation")),
    *(_("Generation result"), _("Incident"), _("Incident correction"), _("Incident update")),
    *(_("Input notes"), _("Input specification"), _("Judgement"), _("Kept detail"), _("Listing")),
    *(_("Model submission"), _("Modification"), _("Monitoring plan"), _("No ratings"), _("Nomination")),
    *(_("Pack pin"), _("Plan"), _("Probe"), _("Purge"), _("Rater audit"), _("Rater result")),
    *(_("Ratings file"), _("Reading"), _("Received pack"), _("Reevaluation"), _("Release")),
    *(_("Release baseline"), _("Release change"), _("Remedy"), _("Replies"), _("Report approval")),
    *(_("Request for explanation"), _("Retrain comparison"), _("Review"), _("Risk"), _("Ruling")),
    *(_("Run"), _("Run result"), _("Second table"), _("Shadow"), _("Sign off"), _("Signature")),
    *(_("Stakeholder"), _("Statement"), _("Step"), _("Step table"), _("Stress result"), _("Stress test")),
    *(_("Submission"), _("Supplier's papers"), _("Task update"), _("Team's own model")),
    *(_("Trained model"), _("Upload"), _("Waiver")),
)
FIELDS = (
    *(_("Status"), _("Owner"), _("Day"), _("Note"), _("Text"), _("Applies"), _("Every"), _("Response")),
    *(_("Outcome"), _("Widespread"), _("Review months"), _("Quiet days")),
)


def of_kind(record: Model) -> str:
    return gettext(capital(str(record._meta.verbose_name)))


def of_field(record: Model, field: str) -> str:
    name = record._meta.get_field(field).verbose_name  # type: ignore[union-attr]
    return gettext(capital(name)) if isinstance(name, str) else capital(str(name))
