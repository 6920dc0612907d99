"""What the data looked like when the system was tested: counts in fixed bins, and never a row."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from experimenter.core.monitoring import tails
from experimenter.core.observations.decisions import UNKNOWN, Decisions
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.observations.roles import Roles
from experimenter.core.stats.contingency import SCORE_BANDS
from experimenter.core.tables import values
from experimenter.core.tables.values import Coded
from fbd_engine.core.metrics import OutputKind
from fbd_engine.core.stored import Stored

#: Keys of the features that are not columns. No column's name has a line break.
SCORE, DECISION, SHARES = "\nscore", "\ndecision", "\nshares "
#: For a number, its value and whether that is beyond the caps. For a ranking, whether a place is in the top.
VALUE, BEYOND, TOP = "\nvalue", "\nbeyond", "\ntop"
#: A baseline has one of these, which counts every row that has a result.
COUNTED = (DECISION, BEYOND, TOP)
EVERYONE = ""
#: The scope that counts everyone again, by a feature's ``marks``. In `Baseline.binned` it ends the key.
TAILS = "\ntails"
_BINS, _MOST_LABELS = 10, 12
#: By feature and scope, the count in each bin.
Histograms = dict[str, dict[str, list[int]]]


class Feature(Stored):
    """Bins by ``cuts`` or by ``labels``. The last two bins are for any other value, and for none."""

    cuts: list[float] | None
    labels: list[values.Key]
    #: The numbers beyond which tails are watched. A baseline of version 0.1.0 has none.
    marks: list[float] = []

    @property
    def size(self) -> int:
        return (len(self.labels) if self.cuts is None else len(self.cuts) + 1) + 2

    def of_numbers(self, numbers: np.ndarray) -> np.ndarray:
        bins = np.searchsorted(self.cuts or [], numbers, side="right")
        return np.where(np.isnan(numbers), self.size - 1, bins)

    def of_labels(self, given: Coded) -> np.ndarray:
        known = {label: code for code, label in enumerate(self.labels)}
        codes = [known.get(values.same(label), self.size - 2) for label in given.known]
        return np.asarray(np.array([*codes, self.size - 1])[given.codes])

    def of_column(self, column: pd.Series, numbers: np.ndarray, missing: Sequence[str]) -> np.ndarray:
        bins, gaps = self.of_numbers(numbers), np.flatnonzero(np.isnan(numbers))
        # Text among an input's numbers is a change to report, and no reason to lose the decisions.
        texts = values.coded(column.iloc[gaps], missing)
        bins[gaps[texts.codes < len(texts.known)]] = self.size - 2
        return bins


class Scale(Stored):
    """What was fixed about a number before any live row was seen."""

    #: Sums are kept around this centre and in this unit, so that rounding cannot swamp them.
    centre: float
    unit: float
    #: The lowest and the highest that a value, and an actual value, count for. None if there was no range.
    caps: tuple[float, float] | None
    actual_caps: tuple[float, float] | None
    #: The values' standard deviation, and that over the capped values' own.
    deviation: float
    stretch: float
    #: A group's blanks are taken to average between these.
    blanks_between: tuple[float, float]
    #: The legitimate factors that enter as straight lines, each with its centre and unit.
    lines: dict[str, tuple[float, float]]

    def is_beyond(self, numbers: np.ndarray) -> np.ndarray:
        low, high = self.caps or (-np.inf, np.inf)
        return (numbers < low) | (numbers > high)


class Lists(Stored):
    """What was fixed about a ranking."""

    top_k: int
    #: Whether the tested lists had every place. If so, a live list that lacks some is not complete yet.
    are_whole: bool


class Baseline(Stored):
    rows: int
    #: By sensitive column, each group's label and size.
    groups: dict[str, list[tuple[str | None, int]]]
    features: dict[str, Feature]
    histograms: Histograms
    #: The lowest and highest score, and the cuts between its bands. None if there was no score.
    score_range: list[float] | None
    score_cuts: list[float] | None
    output: OutputKind = "decision"
    scale: Scale | None = None
    lists: Lists | None = None

    @property
    def counted(self) -> str:
        return next(name for name in COUNTED if name in self.features)

    @property
    def inputs(self) -> list[str]:
        return [name for name in self.features if not name.startswith("\n")]

    def binned(
        self,
        frame: pd.DataFrame,
        groups: Mapping[str, Coded],
        decision: np.ndarray,
        score: np.ndarray | None,
        missing: Sequence[str],
    ) -> dict[str, np.ndarray]:
        """Each row's bin, for the features that these rows have."""
        bins, numbers = {}, {}
        for name in (name for name in self.inputs if name in frame):
            feature, column = self.features[name], frame[name]
            if feature.cuts is None:
                bins[name] = feature.of_labels(values.coded(column, missing))
            else:
                numbers[name] = values.numbers(column, missing, lenient=True)
                bins[name] = feature.of_column(column, numbers[name], missing)
        for attribute, labels in groups.items():
            bins[SHARES + attribute] = self.features[SHARES + attribute].of_labels(labels)
        for name in (SCORE, VALUE):
            if score is not None and name in self.features:
                bins[name], numbers[name] = self.features[name].of_numbers(score), score
        if self.scale and score is not None:
            decision = self.scale.is_beyond(score)
        bins[self.counted] = self.features[self.counted].of_numbers(decision.astype(float))
        for name, own in numbers.items():
            if marks := self.features[name].marks:
                bins[name + TAILS] = tails.binned(marks, own)
        return bins

    def count(
        self, binned: Mapping[str, np.ndarray], groups: Mapping[str, Coded], weight: np.ndarray | None
    ) -> Histograms:
        """Histograms for everyone and, for inputs and scores, for each of the baseline's larger groups."""
        followed = {attribute: self._followed(attribute, labels) for attribute, labels in groups.items()}
        histograms = {}
        for name, bins in binned.items():
            if name.endswith(TAILS):
                continue
            size = self.features[name].size
            histograms[name] = {EVERYONE: np.bincount(bins, weight, size).round().astype(int).tolist()}
            if name + TAILS in binned:
                counts = np.bincount(binned[name + TAILS], weight, tails.size(self.features[name].marks))
                histograms[name][TAILS] = counts.round().astype(int).tolist()
            if name in (DECISION, TOP) or name.startswith(SHARES):
                continue
            for attribute, coded in groups.items():
                slots = coded.codes.astype(np.int64) * size + bins
                table = (
                    np.bincount(slots, weight, len(coded.labels) * size).round().astype(int).reshape(-1, size)
                )
                for scope, code in followed[attribute].items():
                    histograms[name][scope] = table[code].tolist()
        return histograms

    def _followed(self, attribute: str, given: Coded) -> dict[str, int]:
        codes = {values.same(label): code for code, label in enumerate(given.known)}
        large = set(self.features[SHARES + attribute].labels)
        return {
            f"{attribute}\n{label}": codes[values.same(label)]
            for label, _ in self.groups[attribute]
            if label and values.same(label) in large & codes.keys()
        }


def identity(group: Mapping[str, str | None]) -> str:
    """The same for a group in every period, however its labels were spelt."""
    return json.dumps([label and values.same(label) for label in group.values()])


def measure(
    frame: pd.DataFrame,
    cases: Decisions,
    roles: Roles,
    inputs: Sequence[str],
    *,
    scale: Scale | None = None,
    lists: Lists | None = None,
) -> Baseline:
    """``cases`` are the frame's rows, with the decisions and scores of the system to be monitored."""
    assert cases.decision is not None
    decided = np.flatnonzero(cases.decision != UNKNOWN)
    if repeats := cases.take(decided).repeats:
        decided = decided[repeats.first_rows]
    frame, cases = frame.iloc[decided], cases.take(decided)
    assert cases.decision is not None
    features = {name: _input_feature(frame[name], roles.missing, cases.weight) for name in inputs}
    for attribute, labels in cases.attributes.items():
        features[SHARES + attribute] = _by_label(labels, cases.weight)
    features[BEYOND if scale else TOP if lists else DECISION] = Feature(cuts=[1], labels=[])
    score, score_range, score_cuts = cases.raw_score, None, None
    if scale and score is not None:
        cuts = values.quantile_cuts(score, _BINS, cases.weight)
        features[VALUE] = Feature(cuts=cuts, labels=[], marks=tails.marks_of(score, cases.weight))
    elif score is not None and not np.isnan(score).all():
        low, high = float(np.nanmin(score)), float(np.nanmax(score))
        score_range = [0.0, 1.0] if low >= 0 and high <= 1 else [low, high]
        score_cuts = values.quantile_cuts(score, SCORE_BANDS, cases.weight)
        features[SCORE] = Feature(cuts=score_cuts, labels=[], marks=tails.marks_of(score, cases.weight))
    baseline = Baseline(
        rows=len(frame) if cases.weight is None else int(cases.weight.sum()),
        groups={attribute: list(sizes.items()) for attribute, sizes in cases.sizes().items()},
        features=features,
        histograms={},
        score_range=score_range,
        score_cuts=score_cuts,
        output=roles.output,
        scale=scale,
        lists=lists,
    )
    binned = baseline.binned(frame, cases.attributes, cases.decision, score, roles.missing)
    return baseline.model_copy(update={"histograms": baseline.count(binned, cases.attributes, cases.weight)})


def _input_feature(column: pd.Series, missing: Sequence[str], weight: np.ndarray | None) -> Feature:
    """A few cells of text do not make labels of a column of numbers, in which no drift would show."""
    numbers = values.numbers(column, missing, lenient=True)
    texts = values.coded(column[np.isnan(numbers)], [*missing, *values.USUAL_MARKERS])
    if texts.are_codes or np.sum(texts.codes < len(texts.known)) > np.sum(~np.isnan(numbers)):
        return _by_label(values.coded(column, missing), weight)
    cuts = values.quantile_cuts(numbers, _BINS, weight)
    return Feature(cuts=cuts, labels=[], marks=tails.marks_of(numbers, weight))


def _by_label(given: Coded, weight: np.ndarray | None) -> Feature:
    """A rare label could identify someone, so only common ones get a bin of their own."""
    common = sorted((-n, label) for label, n in given.counts(weight).items() if label and n >= MIN_GROUP)
    return Feature(cuts=None, labels=[values.same(label) for _, label in common[:_MOST_LABELS]])
