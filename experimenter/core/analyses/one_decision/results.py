"""An explanation of one decision. It holds a person's data, so it is shown and never stored."""

from typing import Literal

from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored

#: What the effects are measured in: the score's own unit, or the log-odds of a probability.
Scale = Literal["score", "log_odds"]


class Contribution(Stored):
    input: str
    #: None if the cell is empty.
    value: str | None
    #: Its Shapley value. Above zero, it raised the score.
    effect: float


class InputChange(Stored):
    input: str
    value: str | None
    to: str


class OneDecision(Stored):
    format: Literal[1]
    output: Literal["decision", "number"]
    score: float
    #: The model gives only its decision, so the score is 1 or 0.
    labels_only: bool
    #: As the model writes it. None for a number, and for a decision by lot whose result is not recorded.
    decision: str | None
    #: Also None if nobody said which class is favourable.
    favourable: bool | None
    #: The score at which this case's decision turns, if there is just one.
    cutoff: float | None
    #: Whether it was checked against a decision or a score that was recorded.
    reproduced: bool
    #: Largest first. With ``base``, they add up to the score on the ``scale``.
    contributions: list[Contribution]
    base: float
    scale: Scale
    #: The library that worked them out.
    method: str
    approximate: bool
    #: Together, these would have turned the decision. Empty if no such change was found.
    changes: list[InputChange]
    #: Other sets that would have, each of other inputs.
    alternatives: list[list[InputChange]]
    #: The inputs that record a protected trait, and the others that no change may touch.
    protected: list[str]
    fixed: list[str]
    #: What else decided the case, beside its score.
    beyond_score: list[Message]
    warnings: list[Message]
