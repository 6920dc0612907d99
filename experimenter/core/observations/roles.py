"""What each column of a table means. Flags, form fields and API fields are all made from `Roles`."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from typing import Annotated, Any, get_args

import numpy as np

from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.metrics import OutputKind


class Takes(Enum):
    """What a role is given, which decides how a flag, a keyword and an API field are read."""

    COLUMN = auto()
    COLUMNS = auto()
    #: Values that cells can hold.
    LABELS = auto()
    NUMBER = auto()
    PLACES = auto()
    SWITCH = auto()
    CHOICE = auto()
    # Each of these is given by column.
    CUTS = auto()
    RENAMES = auto()
    GROUP = auto()
    SHARES = auto()
    SOURCES = auto()
    #: Values by column, for any column.
    CONDITIONS = auto()


_BY_COLUMN = (Takes.CUTS, Takes.RENAMES, Takes.GROUP, Takes.SHARES, Takes.SOURCES)
#: What becomes of people whose group is not recorded.
UNKNOWN_CHOICES = ("group", "apart")


@dataclass(frozen=True)
class Role:
    takes: Takes
    #: For ``--help`` and the API's reference.
    help: str
    #: The kinds of output that have a use for it. None are named if all have.
    outputs: tuple[OutputKind, ...] = ()
    #: For the pages. A role that takes one column is asked for with these words.
    label: str = ""
    hint: str = ""
    if_empty: str = _("Not in this table")
    #: Whether its column can also have another such role, as a pair can be the cluster.
    shares_column: bool = False

    @property
    def suits_decisions(self) -> bool:
        return not self.outputs or "decision" in self.outputs


def as_list(given: Any) -> list[Any]:
    return [given] if np.isscalar(given) else list(given)


@dataclass(frozen=True)
class Roles:
    """Datasets store these fields by name, so none is ever renamed, and a new one needs a default."""

    sensitive: Annotated[
        Sequence[str], Role(Takes.COLUMNS, _("a column of groups; intersections are included"))
    ]
    outcome: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("what really happened"),
            outputs=("decision",),
            label=_("What really happened"),
            hint=_("Such as whether the loan was repaid. Needed for error rates, and to train a model."),
        ),
    ] = None
    favourable: Annotated[Sequence[str], Role(Takes.LABELS, _("an outcome that is good for the person"))] = ()
    decision: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("what the system decided"),
            outputs=("decision", "reply"),
            label=_("What your system decided"),
            hint=_("Needed to audit your own system, unless you give its score."),
        ),
    ] = None
    favourable_decision: Annotated[
        Sequence[str],
        Role(Takes.LABELS, _("a decision in the person's favour; default: the favourable outcomes")),
    ] = ()
    score: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("the number that the decision rests on"),
            outputs=("decision", "reply"),
            label=_("Your system's score"),
            hint=_("A number that the decision rests on."),
        ),
    ] = None
    cutoff: Annotated[float | None, Role(Takes.NUMBER, _("a score at or above it is favourable"))] = None
    lower_is_favourable: Annotated[
        bool, Role(Takes.SWITCH, _("a score below the cutoff, or a lower value, is favourable"))
    ] = False
    bands: Annotated[Mapping[str, Sequence[float]], Role(Takes.CUTS, _("the cuts that group a number"))] = (
        field(default_factory=dict)
    )
    given: Annotated[
        Sequence[str],
        Role(Takes.COLUMNS, _("a legitimate factor to condition on"), label=_("Legitimate factors")),
    ] = ()
    missing: Annotated[
        Sequence[str],
        Role(Takes.LABELS, _("a marker that means “not known”"), label=_("Read as “not known”")),
    ] = ()
    count: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("each row stands for this many people"),
            label=_("People in each row"),
            hint=_("Only if the table holds counts, not one row for each person."),
            if_empty=_("Each row is one person"),
        ),
    ] = None
    rename: Annotated[
        Mapping[str, Mapping[str, str]],
        Role(Takes.RENAMES, _("rename a value, or merge it into another"), label=_("Renamed")),
    ] = field(default_factory=dict)
    reference: Annotated[Mapping[str, str], Role(Takes.GROUP, _("the group to compare with"))] = field(
        default_factory=dict
    )
    value: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("a number for each row, to compare in place of a decision"),
            outputs=("number",),
            label=_("The number to compare"),
            hint=_("Such as a price, an error rate, a judge's score or a delay."),
        ),
    ] = None
    versus: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("the value from another system or version, on the same item"),
            outputs=("number",),
            label=_("The same number from another version"),
            hint=_("To find a group that got worse."),
        ),
    ] = None
    rank: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("each row's place, 1 being first"),
            outputs=("ranking",),
            label=_("Place in the ranking"),
            hint=_("1 is first. Empty means not ranked."),
        ),
    ] = None
    top_k: Annotated[
        int | None, Role(Takes.PLACES, _("how many places count as selected"), outputs=("ranking",))
    ] = None
    ranking: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("the list that a place is in, if there are several"),
            outputs=("ranking",),
            label=_("Which list the place is in"),
            hint=_("If the table holds several, such as one for each vacancy."),
            shares_column=True,
        ),
    ] = None
    cluster: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("rows that share it, such as one speaker's, are not independent"),
            outputs=("number", "ranking"),
            label=_("Speaker, user or other source"),
            hint=_("Rows that share it are not independent. Without it, intervals can be far too narrow."),
            shares_column=True,
        ),
    ] = None
    pair: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("rows that share it differ only in their group; an empty decision is then a refusal"),
            outputs=("number", "reply"),
            label=_("Counterfactual pair"),
            hint=_("Rows that share it are the same but for the group."),
            shares_column=True,
        ),
    ] = None
    template: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("the prompt's template"),
            outputs=("number",),
            label=_("Prompt template"),
            hint=_("To see how much the result depends on the wording."),
            shares_column=True,
        ),
    ] = None
    population: Annotated[
        Mapping[str, Mapping[str, float]],
        Role(Takes.SHARES, _("a group's share of the people that the system is for"), outputs=("number",)),
    ] = field(default_factory=dict)
    id: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("names the case or person, so that repeats count once; default: a column that looks like one"),
            label=_("Case or person"),
            hint=_("Its id, so that rows about the same one count once."),
            if_empty=_("Look for an id"),
            shares_column=True,
        ),
    ] = None
    where: Annotated[
        Mapping[str, Sequence[str]],
        Role(Takes.CONDITIONS, _("keep only the rows with this value"), label=_("Only the rows where")),
    ] = field(default_factory=dict)
    selected: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("in a table of totals, how many of a row's people got the favourable decision"),
            outputs=("decision",),
            label=_("People selected"),
            hint=_("In a table of totals, how many got the favourable decision, such as hires."),
        ),
    ] = None
    not_selected: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("in a table of totals, how many of a row's people did not get it"),
            outputs=("decision",),
            label=_("People not selected"),
            hint=_("How many were refused or flagged. Any two of these three columns will do."),
        ),
    ] = None
    weight: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("a sampling weight; unlike a count, it never adds certainty"),
            label=_("Sampling weight"),
            hint=_("If the rows are a sample, how many people each stands for. It never adds certainty."),
        ),
    ] = None
    unknown: Annotated[
        str | None,
        Role(
            Takes.CHOICE,
            _("people with no recorded group are one more group (the default), or counted but not compared"),
            label=_("People of unknown group"),
        ),
    ] = None
    probability: Annotated[
        Mapping[str, Mapping[str, str]],
        Role(
            Takes.SOURCES,
            _("the column of each row's probability of being in a group, where no column records it"),
            label=_("Group probabilities"),
        ),
    ] = field(default_factory=dict)
    group_names: Annotated[
        Mapping[str, Mapping[str, str]],
        Role(
            Takes.RENAMES, _("what to call a coded group in sentences and charts"), label=_("Groups' names")
        ),
    ] = field(default_factory=dict)
    actual: Annotated[
        str | None,
        Role(
            Takes.COLUMN,
            _("the number that the value predicts or should cover, such as the cost of claims"),
            outputs=("number",),
            label=_("What that number turned out to be"),
            hint=_("Such as the cost of claims. Write 0 for none: an empty cell is not known yet."),
        ),
    ] = None

    @property
    def has_totals(self) -> bool:
        return bool(self.selected or self.not_selected)

    @property
    def sources(self) -> list[str]:
        """The columns of probabilities."""
        return [column for by_group in self.probability.values() for column in by_group.values()]

    @property
    def result(self) -> str | None:
        """The column of what the system put out."""
        return self.value or self.rank or self.decision or self.score

    @property
    def output(self) -> OutputKind:
        if self.value or (self.actual and not self.rank):
            return "number"
        if self.rank:
            return "ranking"
        return "reply" if self.pair and (self.decision or self.score) else "decision"

    def for_limits(self, limits: Collection[str]) -> "Roles":
        """A value in pairs is read as a score, where its cutoff is what a limit is about."""
        if self.value and self.pair and not self.score and "paired_parity" in limits:
            return replace(self, value=None, score=self.value)
        return self

    @classmethod
    def of(cls, given: Mapping[str, object]) -> "Roles":
        """From keyword arguments, among which a single value may stand for a list of one."""
        named = [name for name in ROLES if given.get(name) is not None]
        roles = {name: _read(ROLES[name].takes, given[name]) for name in named}
        sensitive = roles.pop("sensitive", [])
        probable = [ground for ground in roles.get("probability", {}) if ground not in sensitive]
        return cls([*sensitive, *probable], **roles)

    def only(self, sensitive: Sequence[str]) -> "Roles":
        """Without the other sensitive columns, or anything that was said about them."""
        dropped = set(self.sensitive) - set(sensitive)

        def kept(name: str) -> Any:
            return {column: said for column, said in getattr(self, name).items() if column not in dropped}

        return replace(self, sensitive=sensitive, **{name: kept(name) for name in taking(*_BY_COLUMN)})

    @property
    def columns(self) -> list[str]:
        """A column that was wrongly given two roles is listed twice."""
        several = [column for name in taking(Takes.COLUMNS) for column in getattr(self, name)]
        several = [column for column in several if column not in self.probability] + self.sources
        single = [name for name in taking(Takes.COLUMN) if getattr(self, name)]
        own = [getattr(self, name) for name in single if not ROLES[name].shares_column]
        shared = [getattr(self, name) for name in single if ROLES[name].shares_column]
        named = [*several, *own, *dict.fromkeys(shared)]
        return named + [column for column in self.where if column not in named]


ROLES: dict[str, Role] = {declared.name: get_args(declared.type)[1] for declared in fields(Roles)}
#: The roles that only a number or a rank can use.
ON_NUMBERS = [name for name, role in ROLES.items() if not role.suits_decisions]


def taking(*kinds: Takes) -> list[str]:
    return [name for name, role in ROLES.items() if role.takes in kinds]


def _read(takes: Takes, given: Any) -> Any:
    # A DataFrame's columns can be named by numbers, 0 among them.
    match takes:
        case Takes.COLUMN:
            return str(given)
        case Takes.COLUMNS:
            return [str(column) for column in as_list(given)]
        case Takes.LABELS:
            return as_list(given)
        case Takes.CHOICE if given not in UNKNOWN_CHOICES:
            raise InputError(gettext("“unknown” must be “group” or “apart”."), field="unknown")
        case Takes.CHOICE:
            return None if given == "group" else given
        case Takes.SOURCES:
            return {
                str(ground): {str(group): str(column) for group, column in by_group.items()}
                for ground, by_group in given.items()
            }
        case Takes.CUTS | Takes.CONDITIONS:
            return {str(column): as_list(cuts) for column, cuts in given.items()}
        case Takes.RENAMES | Takes.SHARES:
            return {str(column): dict(by_label) for column, by_label in given.items()}
        case Takes.GROUP:
            return {str(column): group for column, group in given.items()}
    return given
