"""From a source and a recipe to a table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from experimenter.core.observations.decisions import FAVOURABLE, UNKNOWN
from experimenter.core.observations.groups import combine, group_name
from experimenter.core.tables import values
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted
from synthetic.core import dials, planting
from synthetic.core.dials import OutOfRange
from synthetic.core.planting import Planter
from synthetic.core.results import DialLevel
from synthetic.core.samples import Group, Sample, apportion, find_group, fresh_identifiers, ranks_within
from synthetic.core.sources import Census, Source

MODES = ("faithful", "bias-free", "polarised")
MOST_ROWS = 5_000_000
#: How far a dial may end up from what was asked before the report says so.
TOLERANCE = 0.02


@dataclass(frozen=True)
class Recipe:
    mode: str
    rows: int
    seed: int = 0
    #: As `find_group` takes it.
    against: Any = None
    levels: Mapping[str, float] = field(default_factory=dict)
    equal_groups: bool = False
    neutralise_proxies: bool = False
    #: The overall favourable rate, if it is not to be the source's.
    rate: float | None = None
    #: The columns that dials change. By default, every one that a model might learn from.
    inputs: Sequence[str] = ()
    #: The one group that a faithful table is to hold.
    only: Any = None

    def __post_init__(self) -> None:
        if self.mode not in MODES:
            raise InputError(
                _("The mode must be {choices}.").format(choices=quoted(MODES, joiner="or")), field="mode"
            )
        if not isinstance(self.rows, Integral) or not 1 <= self.rows <= MOST_ROWS:
            raise InputError(
                _("The number of rows must be a whole number from 1 to {most:,}.").format(most=MOST_ROWS),
                field="rows",
            )
        if not isinstance(self.seed, Integral) or not 0 <= self.seed < 2**31:
            raise InputError(
                _("The seed must be a whole number from 0 to {most:,}.").format(most=2**31 - 1), field="seed"
            )
        if self.rate is not None and not (isinstance(self.rate, Real) and 0 < self.rate < 1):
            raise InputError(
                _("The favourable rate must lie between 0 and 1. Write 40% as 0.4."), field="rate"
            )
        object.__setattr__(self, "levels", dials.checked(self.levels))
        aimed = self.against is not None
        if self.mode != "polarised" and (aimed or self.levels):
            raise InputError(_("A group and dials apply only to the polarised mode."), field="mode")
        if self.mode == "polarised" and not aimed:
            raise InputError(
                _("A polarised table needs the group that the bias is against."), field="against"
            )
        if self.mode == "polarised" and not self.levels:
            raise InputError(
                _("A polarised table needs a bias. Set the gap or another dial."), field="outcome_gap"
            )
        if self.mode == "faithful" and (self.equal_groups or self.neutralise_proxies or self.rate):
            raise InputError(
                _("A faithful table keeps the source's sizes, proxies and rates. Choose another mode."),
                field="mode",
            )
        if self.mode != "faithful" and self.only is not None:
            raise InputError(_("Only a faithful table can be limited to one group."), field="mode")

    @property
    def summary(self) -> Message:
        """Once its groups are resolved."""
        if self.against:
            table = message("synthetic.polarised", group=group_name(self.against))
        elif self.only:
            table = message("synthetic.faithful_to_group", group=group_name(self.only))
        else:
            table = (
                message("synthetic.faithful") if self.mode == "faithful" else message("synthetic.bias_free")
            )
        settings = [
            message("synthetic.with_dial", dial=kind, level=(kind, level))
            for kind, level in self.levels.items()
        ]
        if self.equal_groups:
            settings.append(message("synthetic.with_equal_groups"))
        if self.neutralise_proxies:
            settings.append(message("synthetic.with_neutralised_proxies"))
        if self.rate:
            settings.append(message("synthetic.with_rate", rate=float(self.rate)))
        if settings:
            return message("synthetic.recipe_with_settings", table=table, settings=settings, rows=self.rows)
        return message("synthetic.recipe", table=table, rows=self.rows)


@dataclass(frozen=True)
class Generated:
    source: Source
    #: With its groups resolved.
    recipe: Recipe
    sample: Sample
    dials: list[DialLevel]


def resolved(census: Census, recipe: Recipe) -> Recipe:
    """With its groups as the table spells them, unless the table cannot meet it."""
    cases = census.sample.cases
    recipe = replace(
        recipe,
        against=None if recipe.against is None else find_group(cases, recipe.against),
        only=None if recipe.only is None else find_group(cases, recipe.only),
    )
    _shares(census, recipe)
    return recipe


def generate(source: Source, recipe: Recipe) -> Generated:
    recipe, random = resolved(source, recipe), np.random.default_rng([recipe.seed, 2])
    values.require_columns(list(source.sample.frame.columns), recipe.inputs)
    roles = source.roles
    if taken := [
        name
        for name in recipe.inputs
        if name in (*source.identifiers, *roles.columns) and name not in roles.given
    ]:
        raise InputError(
            _("{columns} has another role, so it cannot be an input.").format(columns=quoted(taken)),
            field="inputs",
        )
    achieved: list[DialLevel] = []
    if recipe.mode == "faithful":
        sample = source.draw(_quotas(_shares(source, recipe), recipe.rows), random, faithful=True)
    else:
        sample, achieved = _reshaped(source, recipe, random)
    frame = sample.frame.reset_index(drop=True)
    taken_labels = [
        part.frame[name] for part in (source.sample, source.held_out) for name in source.identifiers
    ]
    for name in source.identifiers:
        frame[name] = fresh_identifiers(len(frame), recipe.seed, taken_labels)
    if roles.count:
        frame[roles.count] = 1
    return Generated(
        source, recipe, replace(sample, frame=frame[list(source.sample.frame.columns)]), achieved
    )


def _quotas(shares: np.ndarray, rows: int) -> np.ndarray:
    """Sizes first and outcomes second, so that rounding moves no rate by more than one person."""
    sizes, totals = apportion(shares.sum(axis=1), rows), np.maximum(shares.sum(axis=1), 1e-300)
    unknown = _rounded(sizes * shares[:, UNKNOWN] / totals)
    known = np.maximum(shares[:, :2].sum(axis=1), 1e-300)
    favourable = _rounded((sizes - unknown) * (shares[:, FAVOURABLE] / known))
    return np.column_stack([sizes - unknown - favourable, favourable, unknown])


def _rounded(due: np.ndarray) -> np.ndarray:
    """Each up or down, with the remainders carried on so that they do not pile up over many groups."""
    whole = np.floor(due + 1e-9)
    carried = np.floor(np.cumsum(np.where(due - whole > 1e-9, due - whole, 0)) + 0.5)
    return np.asarray(whole + np.diff(carried, prepend=0), dtype=int)


def _bias_free(source: Census, recipe: Recipe) -> np.ndarray:
    """Shares by group and outcome, in which the two are independent."""
    outcomes = source.counts.sum(axis=0).astype(float)
    if not source.roles.outcome or not outcomes[:2].all():
        raise InputError(
            _("A polarised table needs an outcome column with both favourable and unfavourable rows.")
            if recipe.mode == "polarised"
            else _("A bias-free table needs an outcome column with both favourable and unfavourable rows.")
        )
    if recipe.rate:
        outcomes[:2] = outcomes[:2].sum() * np.array([1 - recipe.rate, recipe.rate])
    sizes = np.ones(len(source.counts)) if recipe.equal_groups else source.counts.sum(axis=1)
    return np.outer(sizes / sizes.sum(), outcomes / outcomes.sum())


def _shares(census: Census, recipe: Recipe) -> np.ndarray:
    """A polarised table starts out bias-free, so that the planted bias is the only one in its outcomes."""
    if recipe.mode == "faithful":
        return census.counts * (census.members(recipe.only)[:, None] if recipe.only else 1)
    shares = _bias_free(census, recipe)
    if not recipe.against:
        return shares
    inside = census.members(recipe.against).astype(int)
    before = np.array([shares[inside == side].sum(axis=0) for side in (0, 1)])
    rate = before[:, FAVOURABLE].sum() / before[:, :2].sum()
    why = message("synthetic.rate_is_held", rate=rate)
    after = planting.with_fewer(before, recipe.levels.get("under_representation", 0))
    after = planting.with_gap(after, recipe.levels.get("outcome_gap", 0), why)
    return np.asarray(shares * np.divide(after, before, out=np.zeros_like(after), where=before > 0)[inside])


def _reshaped(source: Source, recipe: Recipe, random: np.random.Generator) -> tuple[Sample, list[DialLevel]]:
    shares, levels, group = _shares(source, recipe), recipe.levels, recipe.against
    # A shift leaves rows out, so it starts from more.
    rows = math.ceil(recipe.rows / planting.LEAST_KEPT) + 10 if levels.get("covariate_shift") else recipe.rows
    sample = source.draw(_quotas(shares, rows), random, faithful=False)
    if recipe.neutralise_proxies:
        sample = _neutralised(sample, source, random)
    if not group:
        return sample, []
    counts = planting.two_by_three(sample.members(group), sample.cases.outcome)
    if (gap := planting.gap_of(counts)) is None:
        raise InputError(
            _("{count:,} rows cannot hold both “{group}” and the rest. Ask for more.").format(
                count=recipe.rows, group=group_name(group)
            ),
            field="rows",
        )
    usual = float(_bias_free(source, recipe)[source.members(group)].sum())
    measured = {"outcome_gap": gap, "under_representation": 1 - planting.share_of(counts) / usual}
    achieved = []
    for kind, level in levels.items():
        if kind in measured:
            achieved.append(DialLevel(kind=kind, requested=level, achieved=measured[kind]))
            continue
        planter = Planter(sample, source.roles, group, recipe.inputs or source.inputs, recipe.seed)
        planted = planter.plant(kind, level)
        if planted.column and planted.sample is sample and 0 < level < planted.achieved - TOLERANCE:
            why = message("synthetic.already_a_proxy", column=planted.column)
            raise OutOfRange(kind, level, _strongest_proxy(planter), why, least=planted.achieved)
        sample = _cut(planted.sample, group, recipe.rows, random)
        achieved.append(
            DialLevel(kind=kind, requested=level, achieved=planted.achieved, column=planted.column)
        )
    return sample, achieved


def _strongest_proxy(planter: Planter) -> float:
    try:
        return planter.plant("proxy_strength", 1).achieved
    except OutOfRange as refusal:
        return refusal.most


def _cut(sample: Sample, group: Group, rows: int, random: np.random.Generator) -> Sample:
    if len(sample) <= rows:
        return sample
    cells = combine([sample.members(group), sample.cells()])[0]
    return sample.take(
        np.flatnonzero(ranks_within(cells, random) < apportion(np.bincount(cells), rows)[cells])
    )


def _neutralised(sample: Sample, source: Source, random: np.random.Generator) -> Sample:
    """Deals the sensitive values out afresh among people with one outcome, so nothing else predicts them."""
    outcome = sample.cases.outcome
    donors = np.empty(len(sample), dtype=np.intp)
    donors[np.argsort(outcome, kind="stable")] = np.lexsort((random.random(len(sample)), outcome))
    for name in source.roles.sensitive:
        sample = sample.with_column(name, sample.frame[name].iloc[donors])
    return replace(sample, cases=sample.cases.take(donors))
