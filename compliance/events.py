from django.utils.translation import gettext_lazy as _

WORDING = {
    "statement.saved": _("wrote “{label}” for the documents"),
    "statement.reused": _("took “{label}” from version {version} of the organisation's details"),
    "organisation.changed": _("saved version {version} of the organisation's details"),
    "organisation.kept": _("kept the project's own “{label}”, and not the organisation's newer one"),
    "statements.carried": _("carried the statements and files over from cycle {number}"),
    "evidence.attached": _("attached “{name}” to “{label}”"),
    "evidence.withdrawn": _("withdrew the attached file “{name}”"),
    "input.specified": _("specified the input “{name}”"),
    "judgement.accepted": _("recorded as accepted: “{title}”"),
    "judgement.refused": _("recorded as not accepted: “{title}”"),
    "model.submitted": _("submitted “{name}” for testing"),
    "retrain.submitted": _("submitted “{name}” as a retrain of release {number}"),
    "retrain.compared": _("compared the retrain “{name}” with release {number}"),
    "retrain.approved": _(
        "approved the retrain “{name}”. Scoping and Risk assessment keep their approvals from release "
        "{number}, and Development and Deployment were approved anew"
    ),
    "declaration.signed": _("signed the declaration of conformity"),
    "classification.signed": _("signed the classification record"),
    "classification.continued": _("chose to go on through all six phases"),
    "report.approved": _("approved the report of incident {number}"),
    "language.set": _("set the language of the documents to “{code}”"),
    "translation.saved": _("translated the team's own text into the language “{code}”"),
    "translation.approved": _("approved “{title}” in the language “{code}”"),
    "document.issued": _("issued “{title}”"),
}
