from django.utils.translation import gettext_lazy as _

WORDING = {
    "rules.pinned": _("fixed this cycle's rules as of {as_of}"),
    "rules.adopted": _("adopted newer rules as of {as_of} (differences: {count})"),
    "answer.given": _("answered “{question}” with “{answer}”"),
    "answer.changed": _("changed the answer to “{question}” from “{before}” to “{answer}”"),
    "answer.from_case": _("confirmed “{answer}” to “{question}”, as the case “{title}” proposed"),
    "answer.from_copy": _("confirmed “{answer}” to “{question}”, as copied from the project “{title}”"),
    "answer.from_organisation": _("confirmed “{answer}” to “{question}”, from the organisation's details"),
    "answers.carried": _("carried the answers and registers over from cycle {number}"),
    "case.confirmed": _("checked and confirmed what the case “{title}” proposed"),
    "case.copied": _("checked and confirmed what was copied from the project “{title}”"),
    "risk.saved": _("recorded the risk “{title}”"),
    "risk.withdrawn": _("withdrew the risk “{title}”"),
    "stakeholder.saved": _("recorded the stakeholder “{title}”"),
    "stakeholder.withdrawn": _("withdrew the stakeholder “{title}”"),
    "feedback.recorded": _("recorded feedback from “{title}”"),
    "plan.adopted": _("adopted version {version} of the plan"),
    "plan.adopted_after_results": _("adopted version {version} of the plan, after results existed"),
    "diagram.saved": _(
        "said how the groups may affect these inputs, and whether they are justified: {columns}"
    ),
    "task.updated": _("marked the measure “{title}” as “{status}”"),
    "mitigation.signed_off": _("recorded {adviser}'s legal sign-off for “{title}”"),
}
