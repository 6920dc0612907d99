"""Runs the checks that a phase requires of this cycle, and cites the rule for each one that it does not."""

from collections import defaultdict

from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from fbd_engine import wiring
from fbd_engine.checks import Check, Status
from fbd_engine.core import canonical
from fbd_engine.core.messages import Message, message
from fbd_engine.core.phases import Phase
from fbd_engine.core.requirements import Requirement, Ruling, Rulings
from fbd_engine.manifests import Evidence
from fbd_engine.models import Cycle


def checks_of(cycle: Cycle, phase: Phase) -> list[Check]:
    checks: list[Check] = []
    exempt: dict[Ruling, list[Requirement]] = defaultdict(list)
    for requirement in wiring.GATES[phase]:
        if ruling := exemption(cycle, requirement):
            exempt[ruling].append(requirement)
        elif requirement.applies != "if_required" or requirement.key in _rulings(cycle).required:
            checks += import_string(requirement.check)(cycle)
    return checks + [_exempted(cycle, ruling, lifted) for ruling, lifted in exempt.items()]


def exemption(cycle: Cycle, requirement: Requirement) -> Ruling | None:
    if requirement.applies != "unless_exempt":
        return None
    ruling = _rulings(cycle).exempt.get(requirement.key)
    if ruling and requirement.volunteered and import_string(requirement.volunteered)(cycle):
        return None
    return ruling


def undecided(cycle: Cycle, phase: Phase) -> list[Check]:
    """Holds a gate whose own questions do not ask for the answer that a requirement waits for."""
    return [
        Check(
            f"undecided.{requirement.key}",
            str(_name(requirement)),
            Status.MISSING,
            _("Whether this is required depends on a missing answer. {rule}").format(rule=_cited(ruling)),
            cycle.project.url("rules"),
            _("See the rules"),
        )
        for requirement in wiring.GATES[phase]
        if requirement.applies == "if_required" and (ruling := _rulings(cycle).undecided.get(requirement.key))
    ]


def _rulings(cycle: Cycle) -> Rulings:
    rulings: Rulings = import_string(wiring.RULINGS)(cycle)
    return rulings


def _name(requirement: Requirement) -> Message:
    return message("evidence.requirement", requirement=requirement.key)


def _cited(ruling: Ruling) -> Message:
    says, source = (message("evidence.pack", words=words) for words in (ruling.says, ruling.source))
    return message("evidence.cited", says=says, source=source)


def _exempted(cycle: Cycle, ruling: Ruling, lifted: list[Requirement]) -> Check:
    """One line for each rule, and one piece of evidence for each requirement that it lifts."""
    evidence = [
        Evidence(
            f"exempt.{requirement.key}",
            canonical.digest("content", [requirement.key, ruling.rule, ruling.says, ruling.source]),
            message("evidence.exempt", requirement=requirement.key),
            _cited(ruling),
        )
        for requirement in lifted
    ]
    label, link = "; ".join(str(_name(requirement)) for requirement in lifted), cycle.project.url("rules")
    return Check(f"exempt.{ruling.rule}", label, Status.EXEMPT, str(_cited(ruling)), link, evidence=evidence)
