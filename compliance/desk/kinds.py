"""Sorts audit actions into the kinds and phases by which the trail is filtered."""

from django.utils.translation import gettext_lazy as _

from fbd_engine import events
from fbd_engine.core.phases import Phase

KINDS = {
    "answers": _("Answers and rules"),
    "registers": _("Risks and stakeholders"),
    "plans": _("Plans and measures"),
    "data": _("Data and models"),
    "runs": _("Runs and tests"),
    "reviews": _("Reviews and waivers"),
    "documents": _("Documents"),
    "service": _("Releases and monitoring"),
    "access": _("Downloads and exports"),
    "publishing": _("Publishing"),
    "people": _("Roles and accounts"),
    "retention": _("Purges, erasures and archiving"),
    "other": _("Everything else"),
}

#: An action, or the word before its dot, to its kind and the phase that such work belongs to.
#: An event that names a phase in its data belongs to that one instead.
_ACTIONS: dict[str, tuple[str, Phase | None]] = {
    name: (kind, phase)
    for kind, phase, names in [
        ("answers", Phase.SCOPING, "answer answers rules"),
        ("registers", Phase.SCOPING, "stakeholder feedback"),
        ("registers", Phase.RISK, "risk"),
        ("plans", Phase.RISK, "plan"),
        ("plans", Phase.DEVELOPMENT, "mitigation diagram"),
        ("plans", Phase.DEPLOYMENT, "task monitoring.planned"),
        ("data", Phase.DEVELOPMENT, "file.uploaded query join dataset pipeline generation curation ratings"),
        ("documents", Phase.DEVELOPMENT, "supplier"),
        ("runs", Phase.DEVELOPMENT, "run analysis stress correction model.submitted retrain"),
        ("runs", None, "job"),
        ("reviews", None, "gate waiver retrain.approved"),
        ("documents", Phase.DEPLOYMENT, "statement statements document evidence input judgement declaration"),
        ("documents", Phase.SCOPING, "classification"),
        ("documents", Phase.MONITORING, "report"),
        ("documents", None, "organisation"),
        ("service", Phase.DEPLOYMENT, "release.recorded baseline"),
        ("service", Phase.MONITORING, "release feed shadow batch reading alert incident modification"),
        ("service", Phase.MONITORING, "explanation"),
        ("service", Phase.REEVALUATION, "reevaluation project.retired cycle.closed"),
        ("access", None, "rows file.exported bundle portfolio pack explanation.downloaded"),
        ("publishing", None, "entry catalogue"),
        ("people", None, "member account token endpoint project.single_person_on project.single_person_off"),
        (
            "retention",
            None,
            "explanation.erased file.purged details project.archived project.restored project.deleted",
        ),
    ]
    for name in names.split()
}


def sort(action: str) -> tuple[str, Phase | None]:
    return _ACTIONS.get(action) or _ACTIONS.get(action.partition(".")[0], ("other", None))


def of_kind(kind: str) -> list[str]:
    return [action for action in events.wording() if sort(action)[0] == kind]


def of_phase(phase: str) -> list[str]:
    return [action for action in events.wording() if sort(action)[1] == phase]
