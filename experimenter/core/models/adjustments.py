"""What a mitigation does to a model's numbers, or to the places of a ranking. Each is plain data."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from experimenter.core.models.encoding import Encoder
from experimenter.core.models.parts import ModelPart
from experimenter.core.models.scorers import Linear
from experimenter.core.tables import values

#: No adjustment takes more than nine tenths off a number.
_LEAST_FACTOR = 0.1


class Adjustment(ModelPart):
    @property
    def columns(self) -> list[str]:
        """Those that it reads, apart from the groups."""
        return []

    def require_fitting(self, attributes: int) -> None:
        """Raises `ValueError` unless each group that it names has one value of each attribute."""

    def __call__(self, numbers: np.ndarray, frame: pd.DataFrame, keys: Sequence[np.ndarray]) -> np.ndarray:
        """``keys`` has each row's group, for each of the model's attributes."""
        raise NotImplementedError


class Curve(Adjustment):
    """One rising curve for everybody. Beyond its ends, a number moves as far as the nearer end does."""

    kind: Literal["curve"] = "curve"
    before: Annotated[list[float], Field(min_length=1)]
    after: list[float]
    #: No result is lower.
    least: float | None = None

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if len(self.before) != len(self.after) or self.before != sorted(self.before):
            raise ValueError("a curve needs rising points, each with its result")
        return self

    def __call__(self, numbers: np.ndarray, frame: pd.DataFrame, keys: Sequence[np.ndarray]) -> np.ndarray:
        beyond = numbers - numbers.clip(self.before[0], self.before[-1])
        return np.asarray((np.interp(numbers, self.before, self.after) + beyond).clip(self.least, np.inf))


class GroupShift(ModelPart):
    #: One group of each attribute.
    group: list[values.Key]
    amount: float


class ByGroup(Adjustment):
    kind: Literal["by_group"] = "by_group"
    shifts: list[GroupShift]
    #: Whether an amount is a share of the number.
    multiplies: bool

    def require_fitting(self, attributes: int) -> None:
        _require_whole([shift.group for shift in self.shifts], attributes)

    def __call__(self, numbers: np.ndarray, frame: pd.DataFrame, keys: Sequence[np.ndarray]) -> np.ndarray:
        amounts = np.zeros(len(numbers))
        for shift in self.shifts:
            amounts[_members(keys, shift.group)] = shift.amount
        return _shifted(numbers, amounts, multiplies=self.multiplies)


class ByInputs(Adjustment):
    """The amount is worked out from the inputs, by how they go with the groups."""

    kind: Literal["by_inputs"] = "by_inputs"
    encoder: Encoder
    amount: Linear
    multiplies: bool

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if len(self.amount.weights) != sum(feature.width for feature in self.encoder.columns):
            raise ValueError("an adjustment needs a weight for each encoded input")
        return self

    @property
    def columns(self) -> list[str]:
        return self.encoder.inputs

    def __call__(self, numbers: np.ndarray, frame: pd.DataFrame, keys: Sequence[np.ndarray]) -> np.ndarray:
        return _shifted(numbers, self.amount(self.encoder(frame)), multiplies=self.multiplies)


class GroupCurve(ModelPart):
    group: list[values.Key]
    curve: Curve


class Reranking(Adjustment):
    """Sorts each list again, by how far down it a person is among their own group. Its places stay."""

    kind: Literal["reranking"] = "reranking"
    #: The column of the list, if there are several.
    ranking: str | None
    curves: list[GroupCurve]

    @property
    def columns(self) -> list[str]:
        return [self.ranking] if self.ranking else []

    def require_fitting(self, attributes: int) -> None:
        _require_whole([each.group for each in self.curves], attributes)

    def __call__(self, numbers: np.ndarray, frame: pd.DataFrame, keys: Sequence[np.ndarray]) -> np.ndarray:
        lists = lists_of(frame, self.ranking)
        depth = depths(numbers, lists)
        for each in self.curves:
            members = _members(keys, each.group)
            depth[members] = each.curve(depth[members], frame, keys)
        # Those with no place sort last both times, and so stay without one.
        places = np.empty(len(numbers))
        places[np.lexsort((numbers, depth, lists))] = numbers[np.lexsort((numbers, lists))]
        return places


def lists_of(frame: pd.DataFrame, column: str | None) -> np.ndarray:
    return values.coded(frame[column]).codes if column else np.zeros(len(frame), int)


def depths(places: np.ndarray, lists: np.ndarray) -> np.ndarray:
    """How far down its list each place is, from 0 to 1."""
    by_list = pd.Series(places).groupby(lists)
    return np.array((by_list.rank() - 0.5) / by_list.transform("count"))


def _require_whole(groups: Sequence[Sequence[str]], attributes: int) -> None:
    if any(not group or len(group) != attributes for group in groups):
        raise ValueError("a group needs one value of each attribute")


def _members(keys: Sequence[np.ndarray], group: Sequence[str]) -> np.ndarray:
    return np.flatnonzero(np.all([own == key for own, key in zip(keys, group, strict=True)], 0))


def _shifted(numbers: np.ndarray, amounts: np.ndarray, *, multiplies: bool) -> np.ndarray:
    return np.asarray(numbers * np.maximum(1 + amounts, _LEAST_FACTOR) if multiplies else numbers + amounts)


AnyAdjustment = Annotated[Curve | ByGroup | ByInputs | Reranking, Field(discriminator="kind")]
