"""Scenarios: invented populations, declared in a few lines of YAML. docs/synthetic.md gives the format."""

from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from experimenter.core.observations.roles import Roles
from experimenter.core.tables import values
from fairbridge.core import loading
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import ngettext
from fbd_engine.core.messages import message
from fbd_engine.core.text import quoted
from synthetic.core.learning import MOST_HELD_OUT, people
from synthetic.core.samples import ranks_within
from synthetic.core.sources import Source

FOLDER = Path(__file__).with_name("scenarios")
SHIPPED = ("hiring", "credit", "triage", "education")
_REFERENCE_ROWS, _MOST_BATCHES = 20_000, 200
#: Distribution to the number of its parameters.
_DISTRIBUTIONS = {"normal": 2, "lognormal": 2, "integers": 2, "beta": 2, "gamma": 2, "poisson": 1}


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class Variable(_Part):
    """Labels with ``shares``, a number from a ``distribution``, or a choice between two ``labels``."""

    shares: dict[str, float] | None = None
    #: An earlier column, with other shares for some of its labels.
    by: str | None = None
    shares_for: dict[str, dict[str, float]] = {}
    distribution: Literal["normal", "lognormal", "integers", "beta", "gamma", "poisson"] | None = None
    parameters: list[float] = []
    between: tuple[float, float] | None = None
    decimals: int = Field(0, ge=-9, le=9)
    #: The first is given when the sum of effects and noise is above zero.
    labels: tuple[str, str] | None = None
    intercept: float = 0
    #: The scale of logistic noise, so that at 1 the effects are log-odds.
    noise: float = Field(1, ge=0)
    #: By earlier column: an amount for each unit of a number, or for each label.
    effects: dict[str, float | dict[str, float]] = {}
    #: The share of cells left empty.
    gaps: float = Field(0, ge=0, lt=1)

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if [self.shares, self.distribution, self.labels].count(None) != 2:
            raise ValueError(_("a column has exactly one of shares, distribution and labels"))
        if self.distribution and len(self.parameters) != _DISTRIBUTIONS[self.distribution]:
            count = _DISTRIBUTIONS[self.distribution]
            problem = ngettext(
                "{distribution} takes {count} parameter", "{distribution} takes {count} parameters", count
            )
            raise ValueError(problem.format(distribution=self.distribution, count=count))
        if self.between and self.between[0] > self.between[1]:
            raise ValueError(_("between takes the lowest value first"))
        if self.labels and values.same(self.labels[0]) == values.same(self.labels[1]):
            raise ValueError(_("the two labels must differ in more than case or spacing"))
        if bool(self.by) != bool(self.shares_for) or (self.by and self.shares is None):
            raise ValueError(_("by and shares_for go together, and with shares"))
        if self.shares is not None and self.effects:
            raise ValueError(_("a column with shares takes no effects; use by and shares_for"))
        for shares in [*([] if self.shares is None else [self.shares]), *self.shares_for.values()]:
            if abs(sum(shares.values()) - 1) > 0.011 or min(shares.values()) < 0:
                raise ValueError(_("shares must add up to 1, and none may be negative"))
        return self

    @property
    def possible(self) -> set[str]:
        return set(self.labels or self.shares or ()).union(*self.shares_for.values())

    def draw(self, earlier: dict[str, np.ndarray], rows: int, random: np.random.Generator) -> np.ndarray:
        if self.shares:
            cells = _choose(self.shares, rows, random)
            for label, shares in self.shares_for.items():
                cells = np.where(earlier[str(self.by)] == label, _choose(shares, rows, random), cells)
            return cells
        total = np.full(rows, float(self.intercept))
        for name, effect in self.effects.items():
            if isinstance(effect, dict):
                total += sum(amount * (earlier[name] == label) for label, amount in effect.items())
            else:
                total += effect * earlier[name]
        if self.labels:
            return np.where(total + self.noise * random.logistic(size=rows) > 0, *self.labels)
        more = {"endpoint": True} if self.distribution == "integers" else {}
        total += getattr(random, str(self.distribution))(*self.parameters, size=rows, **more)
        total = (total.clip(*self.between) if self.between else total).round(self.decimals)
        if not (np.abs(total) < 2**63).all():
            problem = _("they give numbers that are too large")
            if self.distribution == "lognormal":
                problem = _(
                    "they give numbers that are too large; "
                    "lognormal takes the mean and deviation of the logarithm"
                )
            raise ValueError(problem)
        return total if self.decimals > 0 else total.astype(np.int64)


def _choose(shares: dict[str, float], rows: int, random: np.random.Generator) -> np.ndarray:
    weights = np.array(list(shares.values()))
    return np.asarray(random.choice(list(shares), rows, p=weights / weights.sum()))


class Scenario(_Part):
    title: str
    description: str = ""
    identifier: str | None = None
    columns: dict[str, Variable]
    #: Protected ground, as FairBridge names it, to the column that records it.
    grounds: dict[str, str] = Field(min_length=1)
    bands: dict[str, list[float]] = {}
    outcome: str
    decision: str | None = None
    words: dict[str, str] = {}

    @model_validator(mode="after")
    def _refers_backwards(self) -> Self:
        seen: dict[str, Variable] = {}
        for name, column in self.columns.items():
            causes = column.effects | ({column.by: column.shares_for} if column.by else {})
            for other, effect in causes.items():
                if other not in seen:
                    raise ValueError(
                        _("“{name}” depends on “{other}”, which must be declared before it").format(
                            name=name, other=other
                        )
                    )
                if isinstance(effect, dict) == bool(seen[other].distribution):
                    raise ValueError(
                        _("in “{name}”, “{other}” takes an amount if a number, or else one by label").format(
                            name=name, other=other
                        )
                    )
                if isinstance(effect, dict) and (absent := sorted(effect.keys() - seen[other].possible)):
                    problem = _("in “{name}”, {labels} is not a label of “{other}”")
                    raise ValueError(problem.format(name=name, labels=quoted(absent), other=other))
            seen[name] = column
        for name in filter(None, [self.outcome, self.decision]):
            if name not in seen or not seen[name].labels:
                raise ValueError(
                    _("“{name}” must be a column with two labels, the favourable one first").format(name=name)
                )
        if self.identifier in seen:
            raise ValueError(_("the identifier is filled in, and must not be declared as a column"))
        return self

    def _favourable(self, name: str | None) -> list[str]:
        return list((self.columns[name].labels or ())[:1]) if name else []

    @property
    def roles(self) -> Roles:
        return Roles(
            sensitive=list(self.grounds.values()),
            outcome=self.outcome,
            favourable=self._favourable(self.outcome),
            decision=self.decision,
            favourable_decision=self._favourable(self.decision),
            bands=self.bands,
        )

    def draw(self, rows: int, random: np.random.Generator) -> pd.DataFrame:
        cells: dict[str, np.ndarray] = {}
        for name, column in self.columns.items():
            try:
                cells[name] = column.draw(cells, rows, random)
            except ValueError as error:
                raise InputError(
                    _("The parameters of “{name}” cannot be used: {error}.").format(name=name, error=error)
                ) from error
        frame = pd.DataFrame(cells)
        for name, column in self.columns.items():
            if column.gaps:
                frame[name] = frame[name].convert_dtypes().mask(random.random(rows) < column.gaps)
        return frame


@cache
def shipped(name: str) -> Scenario:
    if name not in SHIPPED:
        choices = quoted(list(SHIPPED), joiner="or")
        raise InputError(
            _("There is no scenario “{name}”. Choose {choices}.").format(name=name, choices=choices),
            field="scenario",
        )
    return _read(FOLDER / f"{name}.yaml")


def load(name: str | PathLike[str]) -> Scenario:
    """A shipped scenario by its name, or one's own from a YAML file."""
    return _read(Path(name)) if Path(name).suffix.lower() in (".yaml", ".yml") else shipped(str(name))


def _read(path: Path) -> Scenario:
    content: Any = loading.plain(loading.parse_yaml(path, loading.read_text(path)))
    try:
        return Scenario.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{step}: " for step in first["loc"])
        raise InputError(f"{path}: {where}{first['msg'].removeprefix('Value error, ')}.") from error


class Declared(Source):
    is_real = False

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self.roles = scenario, scenario.roles
        self.identifiers = {}
        frame = scenario.draw(_REFERENCE_ROWS + MOST_HELD_OUT, np.random.default_rng(0))
        if scenario.identifier:
            frame.insert(0, scenario.identifier, "")
            self.identifiers[scenario.identifier] = message("synthetic.declared_identifier")
        whole = people(frame, self.roles)
        self.sample = whole.take(np.arange(_REFERENCE_ROWS))
        self.held_out = whole.take(np.arange(_REFERENCE_ROWS, len(whole)))

    def _cells(self, frame: pd.DataFrame) -> np.ndarray:
        """Each row's group and outcome as one number, below zero for a group too rare to be known."""
        drawn, known = [], []
        for name, groups in self.sample.cases.attributes.items():
            own = (
                values.banded(values.numbers(frame[name]), self.roles.bands[name])
                if name in self.roles.bands
                else values.coded(frame[name])
            )
            codes = [groups.labels.index(label) if label in groups.labels else -1 for label in own.labels]
            drawn.append(np.array(codes)[own.codes])
            known.append(groups.codes[self.first_rows])
        group = pd.MultiIndex.from_arrays(known).get_indexer(pd.MultiIndex.from_arrays(drawn))
        outcome = frame[self.scenario.outcome]
        return np.asarray(group * 3 + np.where(outcome.isna(), 2, outcome.isin(self.roles.favourable)))

    def _rows(
        self, groups: np.ndarray, outcomes: np.ndarray, random: np.random.Generator, faithful: bool
    ) -> pd.DataFrame:
        """Draws people as declared, and keeps those of whom more are needed."""
        wanted = groups * 3 + outcomes % 3
        short, frames, cells = np.bincount(wanted, minlength=self.counts.size), [], []
        for _batch in range(_MOST_BATCHES):
            batch = self.scenario.draw(max(len(wanted), _REFERENCE_ROWS), random)
            own = self._cells(batch)
            batch, own = batch[own >= 0], own[own >= 0]
            kept = ranks_within(own, random) < short[own]
            frames.append(batch[kept])
            cells.append(own[kept])
            short -= np.bincount(own[kept], minlength=len(short))
            if not short.any():
                rows = np.empty(len(wanted), dtype=np.intp)
                rows[np.argsort(wanted, kind="stable")] = np.argsort(np.concatenate(cells), kind="stable")
                return pd.concat(frames).iloc[rows].reset_index(drop=True)
        raise InputError(
            _("A group almost never has an outcome that this needs. Weaken the scenario's effects.")
        )
