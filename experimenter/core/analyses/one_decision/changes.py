"""The smallest realistic change that turns the decision on the first row of a table.

Realistic means that each new value is a usual one among the other rows, and that it does not make a pair
of values that those rows all but never have, such as a doctorate after nine years at school. Smallest
means the fewest inputs, and then the fewest people passed on the way.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from experimenter.core.analyses.one_decision.shapley import assembled
from experimenter.core.models.fitted import Model
from experimenter.core.observations import features
from experimenter.core.tables import values

MOST_INPUTS = 3
#: Where a number is tried, as shares of the other rows. The extremes are not realistic.
_QUANTILES = np.r_[0.01, 0.025, np.arange(0.05, 0.96, 0.05), 0.975, 0.99]
#: A category is tried if this share of the rows, and this many, have it.
_USUAL_SHARE, _USUAL_COUNT, _MOST_CATEGORIES = 0.01, 5, 20
#: Another category counts as much as passing this share of the people on a number.
_CATEGORY_COST = 0.25
#: A pair of values is unrealistic below this share of how often chance would give it, if that is often.
_RARE_PAIR, _OFTEN = 0.02, 5
_MOST_MOVES, _BEAM, _FINER, _MOST_ALTERNATIVES = 150, 25, 100, 2


@dataclass(frozen=True)
class Move:
    """One input takes the value that it has in the row ``donor``."""

    input: str
    donor: int
    cost: float


Change = tuple[Move, ...]


def _cost(change: Change) -> float:
    return sum(move.cost for move in change)


class Search:
    def __init__(self, model: Model, table: pd.DataFrame, to_favourable: bool, most_rows: int) -> None:
        """``table`` may have more columns than the model reads, such as a group, to judge realism by."""
        self.model, self.table, self.to_favourable, self.most_rows = model, table, to_favourable, most_rows
        missing = model.encoder.missing
        self.bands = {name: features.categories(table[name], missing).codes for name in table.columns}
        self._pairs: dict[tuple[str, int, str], np.ndarray] = {}

    def smallest(self, inputs: Sequence[str]) -> list[Change]:
        """The best change first, and then any as short that touch other inputs. ``inputs`` are by weight."""
        moves = self._with_the_trend([move for name in inputs for move in self._moves(name)][:_MOST_MOVES])
        tried: list[Change] = [(move,) for move in moves]
        for size in range(1, MOST_INPUTS + 1):
            tried = sorted(filter(self._is_realistic, tried), key=_cost)[: self.most_rows]
            turned, progress = self._outcomes(tried)
            if turned.any():
                return self._distinct([change for change, turns in zip(tried, turned, strict=True) if turns])
            if size == 1:
                # Two inputs that go together are realistic only when both change.
                longer: Iterable[Change] = combinations(moves, 2)
            else:
                nearest = [tried[at] for at in np.argsort(-progress, kind="stable")[:_BEAM]]
                longer = ((*change, move) for change in nearest for move in moves)
            tried = [change for change in longer if len({move.input for move in change}) > size]
        return []

    def _with_the_trend(self, moves: list[Move]) -> list[Move]:
        """Trees have small steps against their own trend, by which a lower income could turn a refusal."""
        if not moves:
            return moves
        start, *progress = self._outcomes([(), *((move,) for move in moves)])[1]
        numbers = {name: self._numbers(name) for name in {move.input for move in moves}}
        sides: list[tuple[str, bool] | None] = [
            None if (own := numbers[move.input]) is None else (move.input, bool(own[move.donor] > own[0]))
            for move in moves
        ]
        gains: dict[tuple[str, bool] | None, float] = defaultdict(float)
        for side, reached in zip(sides, progress, strict=True):
            gains[side] += reached - start
        return [move for move, side in zip(moves, sides, strict=True) if side is None or gains[side] > -1e-9]

    def _distinct(self, turning: list[Change]) -> list[Change]:
        chosen: list[Change] = []
        for change in turning:
            used = {move.input for earlier in chosen for move in earlier}
            if len(chosen) <= _MOST_ALTERNATIVES and used.isdisjoint(move.input for move in change):
                chosen.append(change)
        return sorted(map(self._narrowed, chosen), key=_cost)

    def _numbers(self, name: str) -> np.ndarray | None:
        column = self.table[name]
        if not pd.api.types.is_numeric_dtype(column) or pd.api.types.is_bool_dtype(column):
            return None
        return values.numbers(column, self.model.encoder.missing)

    def _moves(self, name: str) -> list[Move]:
        numbers = self._numbers(name)
        if numbers is None:
            labels = values.coded(self.table[name], [*self.model.encoder.missing, *values.USUAL_MARKERS])
            counts = np.bincount(labels.codes[1:], minlength=len(labels.labels))[:-1]
            usual = max(_USUAL_SHARE * len(self.table), _USUAL_COUNT)
            return [
                Move(name, int(np.argmax(labels.codes == code)), _CATEGORY_COST)
                for code in np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
                if counts[code] >= usual and code != labels.codes[0]
            ]
        known = numbers[1:][~np.isnan(numbers[1:])]
        tried = np.unique(np.quantile(known, _QUANTILES, method="nearest")) if len(known) else known
        return self._moves_to(name, numbers, tried[tried != numbers[0]])

    def _moves_to(self, name: str, numbers: np.ndarray, targets: np.ndarray) -> list[Move]:
        ordered = np.sort(numbers[~np.isnan(numbers)])

        def place(number: float) -> float:
            return (
                sum(np.searchsorted(ordered, number, side) for side in ("left", "right")) / 2 / len(ordered)
            )

        def cost(target: float) -> float:
            return _CATEGORY_COST if np.isnan(numbers[0]) else abs(place(target) - place(numbers[0]))

        return [Move(name, int(np.argmax(numbers == target)), cost(target)) for target in targets]

    def _narrowed(self, change: Change) -> Change:
        """Each number moves only as far as it must, among the values that occur."""
        for at, move in enumerate(change):
            numbers = self._numbers(move.input)
            if numbers is None or np.isnan(numbers[0]):
                continue
            low, high = sorted(numbers[[0, move.donor]])
            between = np.unique(numbers[(numbers > low) & (numbers < high)])
            nearer = self._moves_to(move.input, numbers, between[:: len(between) // _FINER + 1])
            tried = [*filter(self._is_realistic, ((*change[:at], one, *change[at + 1 :]) for one in nearer))]
            turning = [each for each, turns in zip(tried, self._outcomes(tried)[0], strict=True) if turns]
            change = min([change, *turning], key=_cost)
        return change

    def _is_realistic(self, change: Change) -> bool:
        donors = {move.input: move.donor for move in change}
        return all(
            self._goes_with(name, self.bands[name][donor], other)[bands[donors.get(other, 0)]]
            for name, donor in donors.items()
            for other, bands in self.bands.items()
            # A value that stays in its band makes no pair that the case did not have.
            if other != name and self.bands[name][donor] != self.bands[name][0]
        )

    def _goes_with(self, name: str, band: int, other: str) -> np.ndarray:
        """For each band of the other column, whether it occurs with this one."""
        if (name, band, other) not in self._pairs:
            has, bands = self.bands[name] == band, self.bands[other]
            expected = np.bincount(bands) * has.mean()
            seen = np.bincount(bands[has], minlength=len(expected))
            self._pairs[name, band, other] = (expected < _OFTEN) | (seen > _RARE_PAIR * expected)
        return self._pairs[name, band, other]

    def _outcomes(self, changes: list[Change]) -> tuple[np.ndarray, np.ndarray]:
        """Whether each surely turns the decision, and how far it moves the score in that direction."""
        if not changes:
            return np.zeros(0, dtype=bool), np.zeros(0)
        columns = self.model.columns
        places = np.zeros((len(changes), len(columns)), dtype=int)
        for row, change in enumerate(changes):
            for move in change:
                places[row, columns.index(move.input)] = move.donor
        decided = self.model.predict(assembled(self.table[columns], places))
        turned = np.isclose(decided.chances, float(self.to_favourable))
        return turned, decided.scores if self.to_favourable else -decided.scores
