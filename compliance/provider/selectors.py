"""The points that must be judged and the inputs that must be specified, each with what is on record."""

from dataclasses import dataclass

from django.utils.functional import Promise, lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from compliance.models import InputSpecification, Judgement
from compliance.retraining.selectors import assessed_run
from experimenter.selectors import nomination
from fairbridge import selectors as rules
from fairbridge.models import Risk
from fbd_engine.core import canonical
from fbd_engine.models import Cycle, Record
from fbd_engine.models.projects import per_cycle
from fbd_engine.selectors import records

REQUIREMENT = "provider_file"
OVERALL = "overall"
#: Points 2 to 4 of Annex VI.
CONFORMITY = {
    "quality": gettext_lazy("The quality management system meets Art 17"),
    "documentation": gettext_lazy("The technical documentation shows that Art 8 to 15 are met"),
    "process": gettext_lazy("Design, development and post-market monitoring match the documentation"),
}
#: More inputs than this are described in one statement, with an attached file.
MOST_INPUTS = 100


@dataclass(frozen=True)
class Point:
    """One thing that a person must judge."""

    key: str
    title: str | Promise
    #: The digest of what is judged.
    basis: str
    #: The latest judgement, even if it was made of something that has since changed.
    latest: Judgement | None
    risk: Risk | None = None

    @property
    def judgement(self) -> Judgement | None:
        return self.latest if self.latest and self.latest.basis == self.basis else None

    @property
    def is_about_risk(self) -> bool:
        return self.key not in CONFORMITY


def is_required(cycle: Cycle) -> bool:
    return REQUIREMENT in rules.rulings(cycle).required


@per_cycle
def points(cycle: Cycle) -> list[Point]:
    """Each risk, their sum and the points of Annex VI. A changed risk reopens them.

    So does another run, unless it is a retrain that the technical file foresaw.
    """
    assessed = assessed_run(cycle)
    tested = str(assessed.pk) if assessed else None
    latest = {judgement.key: judgement for judgement in records(cycle, Judgement)}
    found = []
    for risk in rules.risks(cycle):
        key, judged = f"risk_{risk.key.hex}", [risk.title, risk.right, risk.measure]
        basis = canonical.digest(
            "content", [tested, judged, risk.residual_likelihood, risk.residual_severity]
        )
        found.append(
            Point(key, lazy(rules.shown_entry, str)(cycle, risk.title), basis, latest.get(key), risk)
        )
    whole = canonical.digest("content", [tested, [point.basis for point in found]])
    others: dict[str, str | Promise] = {OVERALL: _("All the residual risks, taken together"), **CONFORMITY}
    return found + [Point(key, title, whole, latest.get(key)) for key, title in others.items()]


def digest(cycle: Cycle) -> str:
    """Names the run and the risks that a judge is shown."""
    return points(cycle)[-1].basis


@per_cycle
def inputs(cycle: Cycle) -> dict[str, InputSpecification | None]:
    """By name. Empty if the run names no input, or too many to take one by one."""
    chosen = nomination(cycle)
    names = (chosen.run.declared_inputs or chosen.run.experiment.inputs or []) if chosen else []
    if not 0 < len(names) <= MOST_INPUTS:
        return {}
    latest = {each.name: each for each in records(cycle, InputSpecification)}
    return {name: latest.get(name) for name in names}


def judgements(cycle: Cycle) -> list[Record]:
    return [point.judgement for point in points(cycle) if point.judgement]


def printed_in(cycle: Cycle, kind: str) -> list[Record]:
    """The records that this kind of document prints."""
    if not is_required(cycle):
        return []
    if kind == "instructions_for_use":
        return [each for each in inputs(cycle).values() if each]
    return judgements(cycle) if kind == "annex_iv" else []
