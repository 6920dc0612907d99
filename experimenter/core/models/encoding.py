"""From a table's cells to what a model reads: a matrix of numbers, and each person's groups."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from experimenter.core.models.parts import ModelPart
from experimenter.core.observations import features
from experimenter.core.observations.decisions import Decisions
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import dates, numerals, values
from experimenter.core.tables.values import Key
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.text import quoted

MOST_CATEGORIES = 50
#: A rarer value is not learned, so that a model cannot carry one person's name or number.
FEWEST_IN_CATEGORY = 5
#: At most 1% of the training rows lie this many standard deviations from their mean, whatever their shape.
_FAR = 10
#: The share of a new table's rows from which far or absent numbers are pointed out.
_UNUSUAL = 0.2


class Number(ModelPart):
    kind: Literal["number"] = "number"
    column: str
    median: float
    mean: float
    scale: Annotated[float, Field(gt=0)]
    #: Whether a further column says that the number was missing.
    marks_gaps: bool
    #: The share of training rows in which it was.
    gap_share: Annotated[float, Field(ge=0, le=1)] = 0
    #: How the training rows wrote decimals, for a table that leaves it open. None if they did not show.
    decimal: Literal["point", "comma"] | None = Field("point", exclude_if=lambda mark: mark == "point")

    def read(self, cells: pd.Series, missing: Sequence[str]) -> np.ndarray:
        return features.numeric(cells, missing, self.decimal)

    @property
    def width(self) -> int:
        return 1 + self.marks_gaps

    def encode(self, cells: pd.Series, missing: Sequence[str]) -> np.ndarray:
        numbers = self.read(cells, missing)
        gaps = np.isnan(numbers)
        return np.array([(np.where(gaps, self.median, numbers) - self.mean) / self.scale, gaps][: self.width])

    def cautions(self, cells: pd.Series, missing: Sequence[str]) -> list[Message]:
        """A lost column or a change of units gives plausible scores, and often no gap between groups."""
        numbers, cautions = self.read(cells, missing), []
        if (empty := np.mean(np.isnan(numbers))) >= self.gap_share + _UNUSUAL:
            cautions.append(
                message("training.often_empty", share=empty, column=self.column, usual=self.gap_share)
            )
        if (far := np.mean(np.abs(numbers - self.mean) > _FAR * self.scale)) >= _UNUSUAL:
            cautions.append(
                message("training.far_numbers", share=far, column=self.column, median=self.median)
            )
        return cautions


class Category(ModelPart):
    kind: Literal["category"] = "category"
    column: str
    #: As `values.same` spells them, and "" for a gap. Any other value is none of these.
    values: list[Key]

    @property
    def width(self) -> int:
        return len(self.values)

    def places(self, cells: pd.Series, missing: Sequence[str]) -> np.ndarray:
        labels, place = values.coded(cells, missing), {value: at for at, value in enumerate(self.values)}
        return np.array([place.get(values.same(label or ""), -1) for label in labels.labels])[labels.codes]

    def encode(self, cells: pd.Series, missing: Sequence[str]) -> np.ndarray:
        return np.asarray(np.arange(self.width)[:, None] == self.places(cells, missing))


Input = Annotated[Number | Category, Field(discriminator="kind")]


class Encoder(ModelPart):
    """It learns gaps, scales and categories from the training rows only."""

    columns: list[Input]
    missing: list[str]
    #: The names that the training table's columns were given, for a later table that has no header.
    names: list[str] | None = Field(default=None, exclude_if=lambda names: names is None)

    @classmethod
    def learn(cls, training: pd.DataFrame, inputs: Sequence[str], missing: Sequence[str]) -> "Encoder":
        columns = [_learn(name, training[name], missing) for name in inputs]
        return cls(
            columns=columns,
            missing=[values.as_text(marker) for marker in missing],
            names=values.setting(training, "names"),
        )

    @property
    def inputs(self) -> list[str]:
        return [feature.column for feature in self.columns]

    @property
    def sources(self) -> np.ndarray:
        """The input behind each column of the matrix."""
        return np.repeat(self.inputs, [feature.width for feature in self.columns])

    def with_numbers(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Only the inputs, with the numeric ones read."""
        return pd.DataFrame(
            {
                feature.column: feature.read(frame[feature.column], self.missing)
                if isinstance(feature, Number)
                else frame[feature.column].array
                for feature in self.columns
            }
        )

    def __call__(self, frame: pd.DataFrame) -> np.ndarray:
        blocks = [feature.encode(frame[feature.column], self.missing) for feature in self.columns]
        return np.concatenate([np.empty((0, len(frame))), *blocks], dtype=float).T


def _learn(name: str, cells: pd.Series, missing: Sequence[str]) -> Number | Category:
    labels = values.coded(cells.head(features.SAMPLE), missing)
    if values.is_numeric(labels):
        numbers = features.numeric(cells, missing)
        gaps, median = np.isnan(numbers), float(np.nanmedian(numbers))
        filled = np.where(gaps, median, numbers)
        return Number(
            column=name,
            median=median,
            mean=filled.mean(),
            scale=filled.std() or 1,
            marks_gaps=gaps.any(),
            gap_share=gaps.mean(),
            decimal=_decimal(cells, labels),
        )
    counts = values.coded(cells, missing).counts()
    common = sorted(counts, key=lambda label: -counts[label])[:MOST_CATEGORIES]
    return Category(
        column=name,
        values=sorted(values.same(label or "") for label in common if counts[label] >= FEWEST_IN_CATEGORY),
    )


def _decimal(cells: pd.Series, labels: values.Coded) -> Any:
    shown = numerals.shown_by([label for label in labels.known[:1000] if values.looks_numeric(label)])
    if len(shown) == 1:
        return shown.pop()
    is_typed = pd.api.types.is_float_dtype(cells) or values.setting(cells, "version") == 1
    return "point" if is_typed else values.setting(cells, "decimal")


class Attribute(ModelPart):
    """A sensitive column, for a model that needs a person's group in order to decide."""

    column: str
    bands: list[float]
    rename: dict[Key, Key]
    #: The groups that the model was fitted on, as `values.same` spells them. "" is not recorded.
    groups: list[Key]

    def keys(self, frame: pd.DataFrame, missing: Sequence[str]) -> np.ndarray:
        cells = frame[self.column]
        labels = (
            values.banded(dates.to_band(frame, self.column, missing), self.bands)
            if self.bands
            else values.coded(cells)
        )
        keys = [self.rename.get(key, key) for key in (values.same(label or "") for label in labels.labels)]
        # As in the audit, renaming comes first, so a marker can be made a group.
        known = values.coded(pd.Series(keys), missing)
        keys = [known.labels[code] or "" for code in known.codes]
        if unseen := [
            labels.labels[code] for code in np.unique(labels.codes) if keys[code] not in self.groups
        ]:
            groups = quoted([label or _("not recorded") for label in unseen])
            raise InputError(
                _(
                    "This model decides by “{column}”, and was not fitted on the group {groups}. Correct "
                    "those rows, or fit it again on data that has the group."
                ).format(column=self.column, groups=groups)
            )
        return np.array(keys, dtype=object)[labels.codes]


def attributes_of(roles: Roles, samples: Sequence[Decisions]) -> list[Attribute]:
    return [
        Attribute(
            column=name,
            bands=list(roles.bands.get(name, [])),
            rename={
                values.same(old): values.same(new or "") for old, new in roles.rename.get(name, {}).items()
            },
            groups=sorted({values.same(label or "") for sample in samples for label in sample.sizes()[name]}),
        )
        for name in roles.sensitive
    ]


def indicators(attributes: Sequence[Attribute], keys: Sequence[np.ndarray]) -> np.ndarray:
    """One column for each group of each attribute."""
    return np.array(
        [own == group for attribute, own in zip(attributes, keys, strict=True) for group in attribute.groups],
        dtype=float,
    ).T
