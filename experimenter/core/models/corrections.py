"""A correction on top of any model's score. It reads no sensitive column, but infers the group."""

from typing import Annotated, Self

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from experimenter.core.models.encoding import Encoder
from experimenter.core.models.parts import ModelPart, product
from experimenter.core.models.scorers import Linear, Trees

#: The nearest that a cutoff on probabilities comes to 0 or 1.
_EDGE = 1e-6
_ROWS_AT_ONCE = 50_000
MOST_GUESSERS = 16


class Correction(ModelPart):
    """Gives each case a cutoff, and restates its score so that the model's own cutoff decides the same.

    A case's cutoff is ``base``, plus each guesser's probability times its shift.
    """

    encoder: Encoder
    #: Each gives the probability that a case belongs to one group.
    guessers: Annotated[
        list[Annotated[Linear | Trees, Field(discriminator="kind")]], Field(max_length=MOST_GUESSERS)
    ]
    shifts: list[float]
    base: float
    #: The model's own cutoff.
    own: float
    #: Whether the scores are probabilities. Their odds are then multiplied, which keeps them from 0 to 1.
    on_odds: bool

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if not (self.encoder.columns and self.guessers) or len(self.shifts) != len(self.guessers):
            raise ValueError("a correction needs inputs, guessers, and a shift for each guesser")
        if self.on_odds and not 0 < self.own < 1:
            raise ValueError("a cutoff on probabilities lies between 0 and 1")
        return self

    def cutoffs(self, frame: pd.DataFrame) -> np.ndarray:
        # Numbers are read once, since how a column writes them shows only in the whole of it.
        frame, cutoffs = self.encoder.with_numbers(frame), np.full(len(frame), float(self.base))
        for start in range(0, len(frame), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            encoded = self.encoder(frame.iloc[rows])
            guesses = np.array([guesser(encoded) for guesser in self.guessers]).T
            cutoffs[rows] += product(guesses, np.array(self.shifts))
        return cutoffs

    def __call__(self, scores: np.ndarray, frame: pd.DataFrame) -> np.ndarray:
        return restated(scores, self.cutoffs(frame), self.own, on_odds=self.on_odds)


def restated(scores: np.ndarray, cutoffs: np.ndarray, own: float, *, on_odds: bool) -> np.ndarray:
    """Scores that reach ``own`` where ``scores`` reach their ``cutoffs``."""
    if not on_odds:
        return np.asarray(scores - cutoffs + own)
    scores, cutoffs = scores.clip(0, 1), cutoffs.clip(_EDGE, 1 - _EDGE)
    raised = scores * own * (1 - cutoffs)
    return np.asarray(raised / (raised + (1 - scores) * (1 - own) * cutoffs))
