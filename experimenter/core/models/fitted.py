"""A model with everything needed to decide a new case. It is saved as JSON, and holds no rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, Self, cast

import numpy as np
import pandas as pd
from pydantic import Field, field_serializer, model_validator

from experimenter.core.models.adjustments import AnyAdjustment
from experimenter.core.models.corrections import Correction
from experimenter.core.models.encoding import (
    Attribute,
    Category,
    Encoder,
    Input,
    Number,
    indicators,
)
from experimenter.core.models.files import ModelFile
from experimenter.core.models.in_python import InPython
from experimenter.core.models.own import OwnModel
from experimenter.core.models.parts import ModelPart
from experimenter.core.models.scorers import Linear, ScoreColumn, Step, Trees
from experimenter.core.models.served import Served
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.tables import values
from fbd_engine.core import language
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import OutputKind

FORMAT = 1
_ROWS_AT_ONCE = 50_000

Scorer = Annotated[Linear | Trees | ScoreColumn | ModelFile | InPython | Served, Field(discriminator="kind")]
Share = Annotated[float, Field(ge=0, le=1)]


class Rule(ModelPart):
    """The chance of a favourable decision: ``chances[k]`` for a score that reaches ``k`` of the cutoffs."""

    cutoffs: list[float] = [0.5]
    chances: list[Share] = [0, 1]
    #: With the chance ``withheld``, the score is first replaced by ``instead``.
    withheld: Share = 0
    instead: float = 0

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if len(self.chances) != len(self.cutoffs) + 1 or self.cutoffs != sorted(self.cutoffs):
            raise ValueError("a rule needs rising cutoffs, and one more chance than cutoffs")
        return self

    def chance(self, scores: np.ndarray) -> np.ndarray:
        return np.asarray(np.array(self.chances, dtype=float)[np.searchsorted(self.cutoffs, scores, "right")])


class GroupRule(ModelPart):
    #: One group of each attribute.
    group: list[values.Key]
    rule: Rule


@dataclass(frozen=True)
class Decided:
    #: Higher is more favourable, so a table's score in which lower is favourable has its sign turned.
    scores: np.ndarray
    #: 1 is favourable, 0 unfavourable, and -1 undecided for want of a score.
    decisions: np.ndarray
    #: Of a favourable decision. It is 0 or 1 unless the model is randomised.
    chances: np.ndarray
    #: Whether the case is close enough to the cutoff to go to a person.
    review: np.ndarray

    @classmethod
    def of_numbers(cls, numbers: np.ndarray) -> "Decided":
        size = len(numbers)
        return cls(numbers, np.full(size, UNKNOWN, np.int8), np.full(size, np.nan), np.zeros(size, bool))


@dataclass(frozen=True)
class Ranked(Decided):
    """Its scores are places, and a favourable decision is a place on the shortlist."""

    #: The length of each row's shortlist.
    top_k: np.ndarray

    @classmethod
    def of_places(cls, places: np.ndarray, top_k: int) -> "Ranked":
        selected, size = places <= top_k, len(places)
        return cls(
            places, selected.astype(np.int8), 1.0 * selected, np.zeros(size, bool), np.full(size, top_k)
        )


class Model(ModelPart):
    format: Literal[1] = 1
    #: For a number or a ranking, the score is the result, and nothing is decided.
    output: OutputKind = Field(default="decision", exclude_if=lambda output: output == "decision")
    encoder: Encoder
    #: Empty unless a step or a rule goes by group.
    attributes: list[Attribute] = []
    steps: list[Step] = []
    scorers: Annotated[list[Scorer], Field(min_length=1)]
    #: Each scorer's weight in the score.
    weights: list[Share] = [1]
    #: Whether one scorer, drawn by weight, decides each case.
    draws_scorer: bool = False
    #: It comes between the scorers and the rule.
    correction: Correction | None = Field(default=None, exclude_if=lambda correction: correction is None)
    #: What a mitigation does to the numbers or the places.
    adjustment: AnyAdjustment | None = Field(default=None, exclude_if=lambda adjustment: adjustment is None)
    #: For a ranking, how many places are selected.
    top_k: Annotated[int, Field(ge=1, le=10**9)] | None = Field(
        default=None, exclude_if=lambda top_k: top_k is None
    )
    rule: Rule = Rule()
    #: A combination of known groups that has no rule of its own follows ``rule``.
    group_rules: list[GroupRule] = []
    review: tuple[float, float] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    #: How an unfavourable and a favourable decision are written.
    labels: tuple[str, str] = ("unfavourable", "favourable")
    notes: list[Message] = []

    @field_serializer("notes")
    def _in_english(self, notes: list[Message]) -> list[str]:
        """The file travels alone, and is the same whoever downloads it."""
        with language.english():
            return [str(note) for note in notes]

    @classmethod
    def around(cls, own: OwnModel, missing: Sequence[str] = ()) -> "Model":
        """A team's model as it stands. A classifier's decisions are written as its classes are."""
        good = [name for at, name in enumerate(own.classes) if at in own.favourable]
        bad = [name for name in own.classes if name not in good]
        return cls(
            output="number" if own.output == "number" else "decision",
            encoder=Encoder(columns=[], missing=[values.as_text(marker) for marker in missing]),
            scorers=[cast(Scorer, own)],
            rule=Rule(cutoffs=[own.cutoff]),
            labels=(" or ".join(bad) or "unfavourable", " or ".join(good) or "favourable"),
        )

    def changed(self, *notes: Message, **changes: object) -> "Model":
        return self.model_copy(update=changes | {"notes": [*self.notes, *notes]})

    @property
    def inputs(self) -> list[str]:
        first = self.scorers[0]
        if isinstance(first, ScoreColumn):
            return [first.column]
        return first.columns if isinstance(first, OwnModel) else self.encoder.inputs

    @property
    def columns(self) -> list[str]:
        """Every column that it reads."""
        grouped = [attribute.column for attribute in self.attributes]
        if self.adjustment:
            return list(dict.fromkeys([*self.inputs, *self.adjustment.columns, *grouped]))
        return list(dict.fromkeys([*self.inputs, *(feature.column for feature in self._further), *grouped]))

    @property
    def _further(self) -> list[Input]:
        """What only its correction reads."""
        read = self.correction.encoder.columns if self.correction else []
        return [feature for feature in read if feature.column not in self.inputs]

    @property
    def gives_scores(self) -> bool:
        return all(scorer.gives_scores for scorer in self.scorers if isinstance(scorer, OwnModel))

    @property
    def is_remote(self) -> bool:
        return any(scorer.is_remote for scorer in self.scorers if isinstance(scorer, OwnModel))

    @property
    def numeric_inputs(self) -> list[str]:
        labelled = {feature.column for feature in self.encoder.columns if isinstance(feature, Category)}
        return [name for name in self.inputs if name not in labelled]

    def predict(self, frame: pd.DataFrame) -> Decided:
        values.require_columns(list(frame.columns), self.columns)
        keys = [attribute.keys(frame, self.encoder.missing) for attribute in self.attributes]
        return self._decided(self.member_scores(frame, keys), keys, frame)

    def with_each_shuffled(
        self, frame: pd.DataFrame, columns: Sequence[str], donors: np.ndarray
    ) -> Iterator[Decided]:
        """For each column, the decisions if every row had its donor's cell there. The table is read once."""
        if self.correction or self.adjustment or not isinstance(self.scorers[0], Linear | Trees):
            for column in columns:
                yield self.predict(frame.assign(**{column: frame[column].take(donors).set_axis(frame.index)}))
            return
        encoded, sources = self.encoder(self.encoder.with_numbers(frame)), self.encoder.sources
        own = {attribute.column: attribute.keys(frame, self.encoder.missing) for attribute in self.attributes}
        for column in columns:
            shuffled, its = encoded.copy("F"), np.flatnonzero(sources == column)
            shuffled[:, its] = encoded[:, its][donors]
            keys = [key[donors] if name == column else key for name, key in own.items()]
            yield self._decided(self._scored(shuffled, keys), keys, frame)

    def _decided(self, members: np.ndarray, keys: list[np.ndarray], frame: pd.DataFrame) -> Decided:
        scores = sum(weight * member for weight, member in zip(self.weights, members, strict=True))
        assert isinstance(scores, np.ndarray)
        if self.correction:
            scores = self.correction(scores, frame)
        if self.adjustment:
            scores = self.adjustment(scores, frame, keys)
        if self.output != "decision":
            return Ranked.of_places(scores, self.top_k) if self.top_k else Decided.of_numbers(scores)
        chances = self.rule.chance(scores)
        if self.draws_scorer:
            chances = np.sum(
                [w * self.rule.chance(member) for w, member in zip(self.weights, members, strict=True)], 0
            )
        rules = [self.rule, *(by_group.rule for by_group in self.group_rules)]
        by_chance = self.draws_scorer or any(rule.withheld or set(rule.chances) - {0, 1} for rule in rules)
        draws = _draws(scores, keys, self.seed) if by_chance else np.full(len(scores), 0.5)
        decisions = draws < chances
        for by_group in self.group_rules:
            rows = np.flatnonzero(
                np.all([own == key for own, key in zip(keys, by_group.group, strict=True)], 0)
            )
            rule, own = by_group.rule, scores[rows]
            chances[rows] = (1 - rule.withheld) * rule.chance(own)
            chances[rows] += rule.withheld * rule.chance(np.array(rule.instead))
            if rule.withheld:
                scores[rows] = np.where((draws[rows] < rule.withheld) & ~np.isnan(own), rule.instead, own)
                decisions[rows] = rule.chance(scores[rows]) > 0.5
            else:
                decisions[rows] = draws[rows] < chances[rows]
        low, high, unscored = *(self.review or (np.inf, np.inf)), np.isnan(scores)
        return Decided(
            scores,
            np.where(unscored, UNKNOWN, decisions).astype(np.int8),
            np.where(unscored, np.nan, chances),
            (scores >= low) & (scores <= high),
        )

    def member_scores(self, frame: pd.DataFrame, keys: list[np.ndarray]) -> np.ndarray:
        """Each scorer's scores."""
        first, missing = self.scorers[0], self.encoder.missing
        if isinstance(first, ScoreColumn):
            return values.numbers(frame[first.column], missing)[None] * (
                -1 if first.lower_is_favourable else 1
            )
        if isinstance(first, OwnModel):
            return first.predict(frame, missing).values[None]
        # Numbers are read once, since how a column writes them shows only in the whole of it.
        frame, members = self.encoder.with_numbers(frame), np.empty((len(self.scorers), len(frame)))
        for start in range(0, len(frame), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            members[:, rows] = self._scored(self.encoder(frame.iloc[rows]), [key[rows] for key in keys])
        return members

    def _scored(self, encoded: np.ndarray, keys: list[np.ndarray]) -> np.ndarray:
        for step in self.steps:
            encoded = step(encoded, indicators(self.attributes, keys))
        return np.array([scorer(encoded) for scorer in self.scorers if isinstance(scorer, Linear | Trees)])

    def unlearned(self, frame: pd.DataFrame) -> dict[str, float]:
        """By input, the share of rows whose value is new to the model, which decides as if it were absent."""
        first, missing = self.scorers[0], self.encoder.missing
        if not len(frame):
            return {}
        shares = (
            first.unlearned(frame, missing)
            if isinstance(first, OwnModel)
            else {
                feature.column: float(np.mean(feature.places(frame[feature.column], missing) < 0))
                for feature in [*self.encoder.columns, *self._further]
                if isinstance(feature, Category)
            }
        )
        return {name: share for name, share in shares.items() if share}

    def cautions(self, frame: pd.DataFrame) -> list[Message]:
        """Signs that the table is not written as the training rows were, or will not be scored alike."""
        cautions = [
            message("training.values_not_learned", share=share, column=column)
            for column, share in self.unlearned(frame).items()
            if share >= 0.05
        ]
        if isinstance(self.scorers[0], OwnModel):
            cautions += self.scorers[0].cautions()
        for encoded in [*self.encoder.columns, *self._further]:
            if isinstance(encoded, Number) and len(frame):
                cautions += encoded.cautions(frame[encoded.column], self.encoder.missing)
        if len(blank := self._without_inputs(frame)):
            cautions.append(message("training.rows_without_inputs", count=len(blank), first=blank[0] + 1))
        return cautions

    def _without_inputs(self, frame: pd.DataFrame) -> np.ndarray:
        # A row that lacks the table's own score gets no decision.
        rows = np.arange(0 if isinstance(self.scorers[0], ScoreColumn) else len(frame))
        missing = self.encoder.missing
        # Reading numbers as labels would take fifty times as long as deciding.
        numeric = {feature.column: feature for feature in self.encoder.columns if isinstance(feature, Number)}
        for name in self.inputs:
            if name in numeric:
                rows = rows[np.isnan(numeric[name].read(frame[name], missing)[rows])]
            else:
                cells = values.coded(frame[name].iloc[rows], [*missing, *values.USUAL_MARKERS])
                rows = rows[cells.codes == len(cells.known)]
        return rows

    def table(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The decision for each row, in the outcome's own labels, with what it rests on."""
        decided, first = self.predict(frame), self.scorers[0]
        if isinstance(decided, Ranked):
            ranked = {"place": pd.array(decided.scores).astype("Int64"), "selected": decided.decisions == 1}
            return pd.DataFrame(ranked, index=frame.index)
        if self.output == "number":
            return pd.DataFrame({"value": decided.scores}, index=frame.index)
        sign = -1 if isinstance(first, ScoreColumn) and first.lower_is_favourable else 1
        columns = {
            "decision": np.array([*self.labels, None], dtype=object)[decided.decisions],
            "score": decided.scores * sign,
        }
        return pd.DataFrame(columns | ({"review": decided.review} if self.review else {}), index=frame.index)

    def dumps(self) -> bytes:
        for scorer in self.scorers:
            if isinstance(scorer, OwnModel):
                scorer.require_saveable()
        return self.model_dump_json().encode()


def _draws(scores: np.ndarray, keys: list[np.ndarray], seed: int) -> np.ndarray:
    """A uniform number for each case, from its score and not its row, so that row order hardly matters.

    Cases with the same score and groups are told apart by their order. The mixing is SplitMix64's.
    """
    bits = np.nan_to_num(scores).round(9).view(np.uint64)
    alike = pd.Series(bits).groupby([bits, *keys]).cumcount().to_numpy().astype(np.uint64)
    for part in (np.uint64(seed), alike):
        bits = bits + (part + np.ones_like(bits)) * np.uint64(0x9E3779B97F4A7C15)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray((bits >> np.uint64(11)) / 2.0**53)
