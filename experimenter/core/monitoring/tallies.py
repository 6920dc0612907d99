"""What monitoring asks of each kind of output: to read its rows, sum them, and find the gaps in the sums."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import ClassVar, NamedTuple, Protocol, cast

import numpy as np
import pandas as pd

from experimenter.core.monitoring.baseline import Baseline
from experimenter.core.monitoring.counts import Counts
from experimenter.core.monitoring.results import LiveGroup
from experimenter.core.monitoring.rows import Columns, Faults, Shadowing
from experimenter.core.monitoring.terms import Terms
from experimenter.core.observations.decisions import Decisions
from experimenter.core.observations.roles import Roles
from experimenter.core.outputs import Gaps, Limits
from experimenter.core.stats.judging import Gap
from experimenter.core.stats.results import Figure
from experimenter.core.stats.sequential import Staked
from experimenter.core.tables.values import Coded
from fbd_engine.core.messages import Message

#: By output, a module whose ``tally`` is a `Tally`. They are imported on use, as the outputs are.
TALLIES = {
    "decision": "experimenter.core.monitoring.decisions",
    "number": "experimenter.core.monitoring.numbers",
    "ranking": "experimenter.core.monitoring.rankings",
}


@dataclass(frozen=True)
class Given:
    """What the system put out for each row. `Rows` describes the fields."""

    decision: np.ndarray
    score: np.ndarray
    band: np.ndarray
    #: The number that is watched for drift, as written.
    raw: np.ndarray | None = None
    factors: list[Coded] = field(default_factory=list)
    extras: np.ndarray | None = None
    sources: dict[str, np.ndarray] = field(default_factory=dict)


class Entries(NamedTuple):
    """All that a cell's sums need to know of its rows."""

    score: np.ndarray
    outcome: np.ndarray
    extras: np.ndarray | None


@dataclass(frozen=True)
class Watched:
    """A claim that a limit holds, with what an alert would say of it."""

    claim: Staked
    metric: str
    by: tuple[str, ...]
    #: For each group of the claim.
    names: Sequence[str]
    figures: np.ndarray
    sizes: np.ndarray
    #: What the figures are, and the key of the sentence that gives them.
    name: Message
    sentence: str


class Tallied(Gaps, Protocol):
    """One set of counts, made ready for judging."""

    @property
    def with_outcome(self) -> int: ...

    @property
    def n(self) -> int: ...

    @property
    def is_incomplete(self) -> bool:
        """Whether so many rows are still to come that the rest would seem to have drifted."""

    def gap_among_large(self, metric: str, by: tuple[str, ...], tail: float) -> Gap | Message | None:
        """None where no group is small."""

    def size(self, by: tuple[str, ...]) -> int:
        """How many groups there are."""

    def groups(self, by: tuple[str, ...], limits: Limits) -> list[LiveGroup]: ...

    def overall(self) -> dict[str, Figure]: ...

    def watched(self, terms: Terms) -> Iterable[Watched]: ...

    def notes(self) -> list[Message]: ...


class Tally(ABC):
    #: Those that live rows can show. The others need a test set.
    metrics: ClassVar[Collection[str]]
    #: Reported where no limit is given.
    plainest_metric: ClassVar[str]
    #: A cell has a row of sums for each kind of outcome, the last for none. Each begins with its people.
    states: ClassVar[int]

    def __init__(self, baseline: Baseline) -> None:
        self.baseline = baseline

    @staticmethod
    @abstractmethod
    def cases(frame: pd.DataFrame, roles: Roles) -> Decisions:
        """A whole table, checked as an audit would check it. A row with no result has no decision."""

    @classmethod
    @abstractmethod
    def measure(cls, frame: pd.DataFrame, cases: Decisions, roles: Roles, inputs: Sequence[str]) -> Baseline:
        """``cases`` are the frame's rows, with the results of the system to be monitored."""

    def for_whole_log(self, frame: pd.DataFrame, cases: Decisions, roles: Roles) -> Baseline:
        """The baseline of a log's first periods, with whatever only all its rows can tell."""
        return self.baseline

    @abstractmethod
    def read(self, frame: pd.DataFrame, columns: Columns, faults: Faults) -> Given: ...

    def outcomes(self, frame: pd.DataFrame, columns: Columns, faults: Faults) -> np.ndarray:
        """NaN where it is not known."""
        return np.full(len(frame), np.nan)

    @abstractmethod
    def candidate(self, column: pd.Series, columns: Columns, faults: Faults) -> Shadowing: ...

    @abstractmethod
    def sums(self, entries: Entries) -> tuple[np.ndarray, Iterable[np.ndarray]]:
        """Each row's state, and what it adds to each of that state's sums."""

    @abstractmethod
    def sides(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A shadowed cell's sums, for the live system and for the candidate."""

    def agreeing(self, sums: np.ndarray) -> float:
        """The people on whom they agree, in a cell in which they made the same decision."""
        return float(sums[:, 0].sum())

    def settled(self, counts: Counts, waiting: Counts) -> tuple[Counts, Counts]:
        """What can add evidence in this period, and what must wait for rows of a later one."""
        return counts, waiting

    @abstractmethod
    def tallied(self, counts: Counts, terms: Terms) -> Tallied | None:
        """None if nobody has a result."""

    def nothing_overall(self) -> Mapping[str, Figure]:
        return {}


def tally_for(output: str) -> type[Tally]:
    return cast(type[Tally], import_module(TALLIES[output]).tally)


def tally_of(baseline: Baseline) -> Tally:
    return tally_for(baseline.output)(baseline)
