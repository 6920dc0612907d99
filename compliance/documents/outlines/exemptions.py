"""Why an item does not apply, where the answers already settle it. An unknown answer settles nothing."""

from django.utils.translation import gettext as _

from compliance.documents.sources import Sources


def established_in_eu(sources: Sources) -> str:
    settled = sources.answers.get("established_in_eu") is True
    return (
        _("The provider is established in the EU, so it needs no authorised representative.")
        if settled
        else ""
    )


def internal_control(sources: Sources) -> str:
    words = _("Conformity is assessed by internal control (Annex VI), with no notified body.")
    return words if sources.holds("duty_conformity_internal") else ""


def _policing(sources: Sources) -> bool:
    return any(sources.answers.get(key) for key in ("for_law_enforcement", "for_migration_authority"))


def closed_section(sources: Sources) -> str:
    """Art 49(4): points 1, 6 and 7 of Annex III, when they serve policing or migration."""
    points = ("Annex III 1", "Annex III 6", "Annex III 7")
    closed = _policing(sources) and any(point.startswith(points) for point in sources.classification.basis)
    return (
        _("The entry goes in the database's closed section, which omits this (Art 49(4)).") if closed else ""
    )


def not_for_police(sources: Sources) -> str:
    said = sources.answers
    unrelated = "areas" in said and "law_enforcement" not in said["areas"]
    settled = said.get("for_law_enforcement") is False or (unrelated and not said.get("for_law_enforcement"))
    return _("The system is not used by or for law enforcement.") if settled else ""


def does_not_learn(sources: Sources) -> str:
    settled = sources.answers.get("keeps_learning") is False
    return _("The system does not keep learning in service.") if settled else ""
