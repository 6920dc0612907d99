"""A counterfactual test that changes a person's group, and with it whatever the group may affect.

A person keeps their rank in a number, as in Plečko and Meinshausen's quantile preservation, and as few
people as possible change a category. Both are done among people of like background.
"""

import numpy as np
import pandas as pd

from experimenter.core.analyses.causes.adjusting import Pair
from experimenter.core.analyses.causes.comparing import Diagram
from experimenter.core.analyses.causes.results import Counterfactual, Move, MovedInput
from experimenter.core.models.fitted import Model
from experimenter.core.observations import features
from experimenter.core.stats.intervals import Estimates
from experimenter.core.tables import values

#: The most members of a group that the model is asked about.
MOST_PEOPLE = 2000
#: A layer of like background holds at least this many of the smaller side, and there are at most so many.
_LAYER, _MOST_LAYERS = 100, 10
#: A path is moved only if a difference as large as the groups' would arise by chance less often than this.
_BY_CHANCE = 0.01


def with_cells(frame: pd.DataFrame, rows: np.ndarray, donors: dict[str, np.ndarray]) -> pd.DataFrame:
    """Those rows, with their donors' cells in some columns."""
    own = frame.iloc[rows].reset_index(drop=True)
    return own.assign(
        **{name: frame[name].iloc[taken].reset_index(drop=True) for name, taken in donors.items()}
    )


def group_swapped(model: Model, frame: pd.DataFrame, pair: Pair, by: list[str]) -> np.ndarray:
    """How each reference row's chance of a favourable decision changes if only its group does."""
    changes, read = np.zeros(len(frame)), [name for name in by if name in model.columns]
    if read:
        rows = np.flatnonzero(pair.reference)
        # Members' own cells, so that a banded number gets a value from the band.
        donors = dict.fromkeys(read, np.resize(np.flatnonzero(pair.group), len(rows)))
        before, after = (model.predict(with_cells(frame, rows, each)).chances for each in ({}, donors))
        changes[rows] = np.nan_to_num(after - before)
    return changes


def counterfactual(
    model: Model, frame: pd.DataFrame, pair: Pair, by: list[str], diagram: Diagram, seed: int
) -> Counterfactual:
    random, missing = np.random.default_rng(seed), model.encoder.missing
    people = np.sort(random.permutation(np.flatnonzero(pair.group))[:MOST_PEOPLE])
    before = model.predict(with_cells(frame, people, {})).chances
    layers = _layers(pair, diagram.background)
    paths = {
        name: _donors(frame[name], missing, layers, random)[people]
        for name in diagram.paths
        if name in model.columns and _differ(features.categories(frame[name], missing).codes, layers)
    }
    references = np.resize(np.flatnonzero(pair.reference), len(people))
    group = {name: references for name in by if name in model.columns}

    def move(donors: dict[str, np.ndarray]) -> Move:
        after = model.predict(with_cells(frame, people, donors)).chances if donors else before
        change = np.nan_to_num(after - before)
        changed = Estimates(np.abs(change).sum(keepdims=True), np.array([len(people)])).known()[0]
        return Move(changed=changed, gained=change.clip(min=0).mean(), lost=(-change).clip(min=0).mean())

    inputs = [MovedInput(column=name, **dict(move({name: donors}))) for name, donors in paths.items()]
    return Counterfactual(
        group_alone=move(group),
        with_paths=move(group | paths),
        with_unjustified_paths=move(
            group | {name: paths[name] for name in diagram.unjustified if name in paths}
        ),
        inputs=sorted(inputs, key=lambda moved: -moved.changed.value),
    )


def _layers(pair: Pair, background: list[str]) -> list[tuple[np.ndarray, np.ndarray]]:
    """The rows of the group and of the reference, in layers of like background."""
    layer, count = np.zeros(len(pair.group), dtype=int), min(pair.smaller // _LAYER, _MOST_LAYERS)
    if background and count > 1:
        odds = pair.odds(background)
        layer = np.searchsorted(np.quantile(odds[pair.group], np.arange(1, count) / count), odds)
    sides = [
        (np.flatnonzero(pair.group & (layer == each)), np.flatnonzero(pair.reference & (layer == each)))
        for each in np.unique(layer)
    ]
    return [(group, reference) for group, reference in sides if len(group) and len(reference)]


def _differ(codes: np.ndarray, layers: list[tuple[np.ndarray, np.ndarray]]) -> bool:
    """Otherwise, chance alone would move some people across a cutoff."""
    from scipy import stats

    tests = []
    for sides in layers:
        table = np.array([np.bincount(codes[rows], minlength=codes.max() + 1) for rows in sides])
        tests.append(stats.chi2_contingency(table[:, table.any(axis=0)], correction=False))
    freedom = sum(test.dof for test in tests)
    return bool(freedom) and stats.chi2.sf(sum(test.statistic for test in tests), freedom) < _BY_CHANCE


def _donors(
    cells: pd.Series,
    missing: list[str],
    layers: list[tuple[np.ndarray, np.ndarray]],
    random: np.random.Generator,
) -> np.ndarray:
    """For each row of the group, the row whose cell it would have as a member of the reference."""
    labels, donors = values.coded(cells, missing), np.arange(len(cells))
    numbers = features.numeric(cells, missing) if values.is_numeric(labels) else None
    for group, reference in layers:
        group, reference = random.permutation(group), random.permutation(reference)
        # As many of the reference as of the group, spread evenly over its values.
        order = labels.codes if numbers is None else numbers
        ranks = ((np.arange(len(group)) + 0.5) * len(reference) / len(group)).astype(int)
        reference = reference[np.argsort(order[reference], kind="stable")][ranks]
        if numbers is None:
            leaving = _surplus(group, reference, labels.codes)
            donors[leaving] = _surplus(reference, group, labels.codes)
        else:
            donors[group[np.argsort(numbers[group], kind="stable")]] = reference
    return donors


def _surplus(rows: np.ndarray, others: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The rows that are left once each has been paired with one of the others in its category."""
    room = np.bincount(codes[others], minlength=codes.max() + 1)
    return np.asarray(rows[pd.Series(rows).groupby(codes[rows]).cumcount().to_numpy() >= room[codes[rows]]])
