"""The menu and the six states that every page of a project shows, remembered until its next event.

They only guide people. Nothing that submits, approves, issues or releases may read them.
"""

from dataclasses import dataclass
from datetime import date

from django.core.cache import cache
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from fbd_engine import __version__, gates, progress, wiring
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.models import Cycle, Release
from fbd_engine.progress import PHASE_NAMES

#: The menu's routes and their names, above the phases and below them.
_WORK = {
    "project": gettext_noop("Overview"),
    "risks": gettext_noop("Risks"),
    "plan": gettext_noop("Plan"),
    "data": gettext_noop("Data"),
    "runs": gettext_noop("Runs"),
    "documents": gettext_noop("Documents"),
}
_UPKEEP = {
    "alerts": gettext_noop("Alerts"),
    "incidents": gettext_noop("Incidents"),
    "trail": gettext_noop("Audit trail"),
    "team": gettext_noop("Team"),
    "retention": gettext_noop("Retention"),
    "rules": gettext_noop("Rules"),
}


@dataclass(frozen=True)
class Entry:
    name: str
    link: str


@dataclass(frozen=True)
class Menu:
    work: list[Entry]
    upkeep: list[Entry]

    @property
    def links(self) -> list[str]:
        return [entry.link for entry in self.work + self.upkeep]


@dataclass(frozen=True)
class Marker:
    phase: Phase
    state: str

    @property
    def name(self) -> str:
        return str(PHASE_NAMES[self.phase])


def cache_key(head: str, day: date) -> str:
    """A gate depends only on logged records, the date and the product's code."""
    return f"navigation:{head}:{day}:{__version__}"


@dataclass(frozen=True)
class Navigation:
    cycle: Cycle
    #: Taken before anything else of the project was read. With None, nothing is remembered or recalled.
    key: str | None

    def markers(self) -> list[Marker]:
        return [Marker(phase, state) for phase, state in self._states().items()]

    def menu(self) -> Menu:
        unused = cache.get_or_set(f"{self.key}:unused", self._unused) if self.key else self._unused()

        def entries(names: dict[str, str]) -> list[Entry]:
            used = (route for route in names if route not in (unused or ()))
            return [Entry(_(names[route]), self.cycle.project.url(route)) for route in used]

        return Menu(entries(_WORK), entries(_UPKEEP))

    def _unused(self) -> set[str]:
        """The routes of work that this project has not come to, or need not do."""
        cycle, rulings, unused = self.cycle, import_string(wiring.RULINGS)(self.cycle), set()
        if not self._is_under_way(Phase.RISK):
            unused |= {"risks", "plan"}
        elif "risks" in rulings.exempt and "harms" not in rulings.required:
            unused.add("risks")
        if not self._is_under_way(Phase.DEVELOPMENT) or (
            "run" in rulings.exempt and not import_string(wiring.DATASETS)(cycle)
        ):
            unused |= {"data", "runs"}
        if not Release.objects.filter(cycle__project=cycle.project).exists():
            unused |= {"alerts", "incidents"}
        return unused

    def _is_under_way(self, phase: Phase) -> bool:
        return self._states()[phase] != "exempt" and progress.has_reached(self.cycle, phase)

    def is_approved(self, phase: Phase) -> bool:
        return self._states()[phase] == "approved"

    def approved_from(self, phase: Phase) -> list[str]:
        """The names of the approvals that a change in ``phase`` would make lapse, for a form's warning."""
        later = [each for each in BEFORE_RELEASE if each.number >= phase.number]
        names = [str(PHASE_NAMES[each]) for each in later if self.is_approved(each)]
        # The record prints the name and the statements, which belong to Deployment.
        if phase == Phase.DEPLOYMENT and self._states()[Phase.SCOPING] in ("finished", "review_due"):
            names.append(_("The signed classification record"))
        return names

    def _states(self) -> dict[Phase, str]:
        remembered: dict[Phase, str] | None = cache.get(self.key) if self.key else None
        # A row that was edited in the database logs no event, but a gate that this page worked out sees it.
        if remembered and all(remembered[gate.phase] == gate.state for gate in gates.worked_out(self.cycle)):
            return remembered
        states = {phase: gates.gate(self.cycle, phase).state for phase in Phase}
        if self.key:
            cache.set(self.key, states)
        return states
