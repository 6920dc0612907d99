"""How many attempts the nominated run was chosen from. The more there were, the more a pass may be luck."""

from experimenter import selectors
from experimenter.models import Run
from fbd_engine.models import Cycle


def tried(cycle: Cycle, run: Run) -> str:
    runs = selectors.runs(cycle)
    if len(runs) == 1:
        return f"Candidates tried in this cycle: 1, which is run {run.number}."
    return f"Candidates tried in this cycle: {len(runs)}. Run {run.number} was chosen from among them."
