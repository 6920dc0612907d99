"""What a table holds, before any decision is judged. The result names columns and groups, never rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from experimenter.core.observations import features
from experimenter.core.observations.decisions import UNKNOWN, Decisions, prepare_groups
from experimenter.core.observations.group_options import check_population
from experimenter.core.observations.groups import MOST_VALUES, Population, needs_bands
from experimenter.core.observations.role_checks import MOST_SENSITIVE
from experimenter.core.observations.roles import Roles
from experimenter.core.observations.shaping import Shaped
from experimenter.core.observations.weights import refuse_unless_recorded
from experimenter.core.stats.intervals import Estimates
from experimenter.core.stats.results import Estimate, Figure, undefined
from experimenter.core.tables import recognition, values
from experimenter.core.tables.values import Coded
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.stored import Stored
from fbd_engine.core.text import quoted

_MODEL_ROWS, _MODEL_GROUPS, _FEWEST = 20_000, 8, 20


class Rows(Stored):
    read: int
    duplicates: int
    excluded: dict[str, int] = {}
    matched: int | None = None


class Column(Stored):
    column: str
    type: recognition.Kind
    distinct: int
    missing: int
    #: How often each spelling occurs that usually means “not known”, and was not declared to.
    possible_markers: dict[str, int]


class LikelyGround(Stored):
    column: str
    ground: str
    by: list[recognition.Sign]


class Identifier(Stored):
    column: str
    why: Message


class GroupShare(Stored):
    value: str | None
    n: int
    share: Estimate
    # Only for a group whose share of the population was given.
    population: float | None = None
    ratio: float | None = None
    standing: Literal["under", "over", "consistent"] | None = None


class Representation(Stored):
    column: str
    groups: list[GroupShare]


class Leak(Stored):
    column: str
    #: The share of the errors of guessing the commonest outcome that this column alone removes.
    strength: float


class Predictability(Stored):
    attribute: str
    auc: Figure


class ProfileResult(Stored):
    format: Literal[1]
    rows: Rows
    columns: list[Column]
    sensitive: list[LikelyGround]
    identifiers: list[Identifier]
    representation: list[Representation]
    leaks: list[Leak]
    #: False if no outcome was named, so that no leak could be found.
    leaks_sought: bool = True
    proxies: list[features.Association]
    associations: list[features.Association]
    predictability: list[Predictability]
    warnings: list[Message]


def profile_table(shaped: Shaped, *, population: Population, seed: int) -> ProfileResult:
    """With no sensitive columns named, those that seem sensitive are used."""
    frame, roles = shaped.frame, shaped.roles
    refuse_unless_recorded(roles, "profile")
    values.require_columns(list(frame.columns), [*roles.columns, *frame.columns])
    if frame.empty:
        raise InputError(_("The table has no rows."))
    thinned = frame.iloc[:: len(frame) // features.SAMPLE + 1]
    labels = {name: values.coded(thinned[name], roles.missing) for name in frame.columns}
    kinds = {name: recognition.kind(labels[name]) for name in labels}
    identifiers = {name: why for name in labels if (why := recognition.identifier(str(name), labels[name]))}
    likely = _likely_sensitive(
        {name: labels[name] for name in labels if name not in (*identifiers, roles.count)}
    )
    if not roles.sensitive:
        roles = _with_guesses(roles, [guess.column for guess in likely], thinned, labels)
    cases = prepare_groups(frame, roles)
    taken = {*roles.columns, *identifiers} - set(roles.given)
    if cases.repeats:
        taken.add(cases.repeats.column)
    others = [name for name in frame.columns if name not in taken and kinds[name] not in ("text", "empty")]
    associations = features.associations(frame, cases, others, roles.missing)
    duplicates = int(pd.util.hash_pandas_object(frame, index=False).duplicated().sum())
    check_population(population, list(cases.attributes))
    each_once = cases.take(cases.repeats.first_rows) if cases.repeats else cases
    return ProfileResult(
        format=1,
        rows=Rows(read=shaped.read, duplicates=duplicates, excluded=shaped.excluded, matched=shaped.matched),
        columns=[_column(frame[name], kinds[name], roles.missing) for name in frame.columns],
        sensitive=likely,
        identifiers=[Identifier(column=name, why=why) for name, why in identifiers.items()],
        representation=[
            _representation(column, sizes, population.get(column, {}))
            for column, sizes in each_once.sizes().items()
        ],
        leaks=_leaks(frame.iloc[cases.sample(features.SAMPLE, seed)], roles, others),
        leaks_sought=bool(roles.outcome),
        proxies=[pair for pair in associations if pair.strength >= features.PROXY_FROM],
        associations=associations,
        predictability=_predictability(frame, cases, others, roles.missing, seed),
        warnings=[*shaped.notes, *cases.warnings],
    )


def _column(column: pd.Series, kind: recognition.Kind, missing: Sequence[str]) -> Column:
    counts = column.value_counts(dropna=False)
    counts = counts[counts > 0]
    texts = counts.index.astype("str").fillna("").str.strip().str.lower()
    absent = texts.isin(["", *map(values.same, missing)])
    doubtful = texts.isin(values.USUAL_MARKERS) & ~absent
    return Column(
        column=str(column.name),
        type=kind,
        distinct=int(texts[~absent].nunique()),
        missing=int(counts[absent].sum()),
        possible_markers={text: int(counts[texts == text].sum()) for text in texts[doubtful]},
    )


def _likely_sensitive(labels: Mapping[str, Coded]) -> list[LikelyGround]:
    grounds = recognition.likely_grounds(labels)
    guesses = [LikelyGround(column=name, ground=ground, by=by) for name, (ground, by) in grounds.items()]
    return sorted(guesses, key=lambda guess: -len(guess.by))


def _with_guesses(
    roles: Roles, columns: list[str], frame: pd.DataFrame, labels: Mapping[str, Coded]
) -> Roles:
    bands, usable = dict(roles.bands), []
    for name in columns:
        if name not in bands and needs_bands(labels[name]):
            bands[name] = values.quantile_cuts(features.numeric(frame[name], roles.missing), 4)
        free = name not in (roles.outcome, roles.decision, roles.score, *roles.given)
        if free and (name in bands or 1 < len(labels[name].known) <= MOST_VALUES):
            usable.append(name)
    return replace(roles, sensitive=usable[:MOST_SENSITIVE], bands=bands)


def _representation(
    column: str, sizes: dict[str | None, int], population: Mapping[str, float]
) -> Representation:
    spellings = {values.same(label): values.as_text(label) for label in population}
    expected = {values.same(label): share for label, share in population.items()}
    present = {values.same(label) for label in sizes if label}
    if expected and not expected.keys() & present:
        names = quoted([label for label in sizes if label])
        raise InputError(
            _("No group given a population share occurs in “{column}”. Its groups are {names}.").format(
                column=column, names=names
            )
        )
    # A group of the population that the data lacks is the worst under-representation of all.
    sizes = sizes | {label: 0 for key, label in spellings.items() if key not in present}
    counts = np.array(list(sizes.values()))
    shares = Estimates(counts, np.full_like(counts, counts.sum())).known().values()
    groups = [
        _group_share(label, n, share, expected.get(values.same(label)) if label else None)
        for (label, n), share in zip(sizes.items(), shares, strict=True)
    ]
    return Representation(column=column, groups=groups)


def _group_share(label: str | None, n: int, share: Estimate, expected: float | None) -> GroupShare:
    if not expected:
        return GroupShare(value=label, n=n, share=share)
    standing: Literal["under", "over", "consistent"] = "consistent"
    if share.high < expected:
        standing = "under"
    elif share.low > expected:
        standing = "over"
    return GroupShare(
        value=label, n=n, share=share, population=expected, ratio=share.value / expected, standing=standing
    )


def _leaks(frame: pd.DataFrame, roles: Roles, columns: list[str]) -> list[Leak]:
    if not roles.outcome:
        return []
    labels = values.coded(frame[roles.outcome], roles.missing, roles.rename.get(roles.outcome))
    if len(labels.known) > MOST_VALUES:
        labels = features.categories(frame[roles.outcome], roles.missing, bands=2)
    classes = list(range(len(labels.known)))
    if favourable := {values.same(label) for label in roles.favourable}:
        classes = [int(values.same(label) in favourable) for label in labels.known]
        if not any(classes):
            raise InputError(
                _("{value} does not occur in “{column}”. Its values are {values}.").format(
                    value=quoted([values.as_text(label) for label in roles.favourable]),
                    column=roles.outcome,
                    values=quoted(labels.known),
                )
            )
    outcome = np.array([*classes, UNKNOWN], dtype=int)[labels.codes]
    strengths = [(round(features.leakage(frame[name], outcome, roles.missing), 3), name) for name in columns]
    return [
        Leak(column=name, strength=strength)
        for strength, name in sorted(strengths, reverse=True)
        if strength >= features.LEAK_FROM
    ]


def _predictability(
    frame: pd.DataFrame, cases: Decisions, columns: list[str], missing: Sequence[str], seed: int
) -> list[Predictability]:
    rows = cases.sample(_MODEL_ROWS, seed)
    # Trees need only each column's order or categories, and take at most 255 of either.
    inputs = [features.categories(frame[name].iloc[rows], missing, bands=200) for name in columns]
    return [
        Predictability(
            attribute=attribute, auc=_auc(inputs, _commonest(groups.codes[rows], _MODEL_GROUPS), seed)
        )
        for attribute, groups in cases.attributes.items()
    ]


def _auc(columns: list[Coded], target: np.ndarray, seed: int) -> Figure:
    """How well the columns together tell each group from the rest, on held-out rows."""
    usable = np.flatnonzero(np.bincount(target)[target] >= _FEWEST)
    if not columns or len(np.unique(target[usable])) < 2:
        return undefined(message("table.too_little_to_predict", fewest=_FEWEST))

    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.metrics import roc_auc_score

    inputs = np.column_stack(
        [column.codes if _is_ordered(column) else _commonest(column.codes) for column in columns]
    )
    order = usable[np.argsort(target[usable], kind="stable")]
    train, test = order[::2], order[1::2]
    model = HistGradientBoostingClassifier(
        max_iter=40,
        max_depth=4,
        learning_rate=0.15,
        early_stopping=False,
        random_state=seed,
        categorical_features=[not _is_ordered(column) for column in columns],
    ).fit(inputs[train], target[train])
    scores, sizes = model.predict_proba(inputs[test]), np.bincount(target[test])[model.classes_]
    aucs = [
        roc_auc_score(target[test] == group, scores[:, position])
        for position, group in enumerate(model.classes_)
    ]
    n = np.array([len(test) - sizes.max()])
    return Estimates(np.average(aucs, weights=sizes) * n, n).known()[0]


def _is_ordered(column: Coded) -> bool:
    """Whether its labels are bands of a number, the lowest of which is named “under” its cut."""
    return not column.known or column.known[0].startswith("under ")


def _commonest(codes: np.ndarray, most: int = 250) -> np.ndarray:
    """Codes by falling frequency, with all past the commonest few as one."""
    ranks = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
    return np.minimum(ranks[codes], most - 1)
