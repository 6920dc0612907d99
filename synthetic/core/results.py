"""What a generated table achieved, as it is stored."""

from typing import Literal

from experimenter.core.observations.groups import MIN_GROUP, GroupValues
from experimenter.core.stats.results import Index, Undefined
from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored


class StoredRecipe(Stored):
    """A `Recipe` whose groups are resolved."""

    mode: str
    rows: int
    seed: int
    against: dict[str, str] | None
    levels: dict[str, float]
    equal_groups: bool
    neutralise_proxies: bool
    rate: float | None
    inputs: list[str]
    only: dict[str, str] | None


class SummarisedRecipe(StoredRecipe):
    summary: Message


class Rows(Stored):
    generated: int
    #: These two are 0 for a scenario, which has no real rows.
    learned_from: int
    held_out: int


class Identifier(Stored):
    column: str
    why: Message


class DialLevel(Stored):
    kind: str
    requested: float
    achieved: float | None
    #: The input that was made a proxy.
    column: str | None = None


class GroupSize(Stored):
    n: int
    share: float
    #: The favourable rate, if any outcome is known.
    rate: float | None


class GroupChange(Stored):
    values: GroupValues
    source: GroupSize
    generated: GroupSize


class GapChange(Stored):
    """The largest gap in favourable rates, if two groups are large enough."""

    source: float | None
    generated: float | None


class GroupingChange(Stored):
    by: list[str]
    groups: list[GroupChange]
    gap: GapChange


class Bias(Stored):
    dials: list[DialLevel]
    groupings: list[GroupingChange]


class Distance(Stored):
    """The share of rows that would have to change for a column to match the source."""

    column: str
    distance: float
    held_out: float | None


class Association(Stored):
    """Cramér's V of two columns."""

    columns: list[str]
    source: float
    generated: float


class Associations(Stored):
    #: The mean change over all pairs.
    value: float | None
    reason: Message | None = None
    pairs: int
    largest: list[Association]


class Closeness(Stored):
    distributions: list[Distance]
    associations: Associations
    real_versus_synthetic_auc: Index | Undefined
    train_synthetic_test_real_auc: Index | Undefined
    train_real_test_real_auc: Index | Undefined


class Copies(Stored):
    """The share of rows that equal one that was learned from."""

    generated: float
    held_out: float | None


class Nearest(Stored):
    median: float
    closest_5_percent: float


class NearestRecords(Stored):
    generated: Nearest | None
    held_out: Nearest | None


class Privacy(Stored):
    statement: Message
    exact_copies: Copies
    nearest_record: NearestRecords
    columns_with_rare_labels: list[str]


class Measure(Stored):
    """How the report measures gaps. It changes no row."""

    min_group: int = MIN_GROUP
    #: By column, the group that the others are compared with.
    reference: dict[str, str] = {}

    def reference_for(self, by: list[str]) -> dict[str, str]:
        """Empty unless each of these columns has one."""
        return {name: self.reference[name] for name in by} if self.reference.keys() >= set(by) else {}


class Assessment(Stored):
    format: Literal[1]
    synthetic: Literal[True]
    recipe: SummarisedRecipe
    rows: Rows
    identifiers: list[Identifier]
    bias: Bias
    measure: Measure = Measure()
    closeness: Closeness
    #: None for a scenario.
    privacy: Privacy | None
    warnings: list[Message]
