"""What turns encoded inputs into a score. Runs and downloaded models both use this code."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator
from scipy.special import expit, softmax

from experimenter.core.models.parts import ModelPart, product

#: From a scorer's sum to its result: a probability, the number itself, or a number that is never negative.
Link = Annotated[Literal["logit", "identity", "log"], Field(exclude_if=lambda link: link == "logit")]


def _linked(total: np.ndarray, link: str) -> np.ndarray:
    if link == "identity":
        return total
    # An input far beyond the training rows must not make a number infinite.
    return np.asarray(expit(total) if link == "logit" else np.exp(np.minimum(total, 100)))


class Linear(ModelPart):
    kind: Literal["linear"] = "linear"
    weights: list[float]
    bias: float
    link: Link = "logit"

    def __call__(self, encoded: np.ndarray) -> np.ndarray:
        return _linked(product(encoded, np.array(self.weights)) + self.bias, self.link)


class Tree(ModelPart):
    """One entry for each node. A row goes left if it is at most the threshold. A leaf points at itself."""

    feature: list[Annotated[int, Field(ge=0)]]
    threshold: list[float]
    left: list[int]
    right: list[int]
    value: list[float]

    @model_validator(mode="after")
    def _ends(self) -> Self:
        size = len(self.value)
        if not size or any(
            len(nodes) != size for nodes in (self.feature, self.threshold, self.left, self.right)
        ):
            raise ValueError("a tree's lists differ in length")
        children, own = np.array([self.left, self.right]), np.arange(size)
        if (children >= size).any() or not ((children > own).all(0) | (children == own).all(0)).all():
            raise ValueError("a tree's branches must lead to later nodes")
        return self

    def __call__(self, by_column: np.ndarray, rows: int) -> np.ndarray:
        starts, threshold = np.array(self.feature) * rows, np.array(self.threshold)
        children = np.array([self.left, self.right]).T.ravel()
        node, row = np.zeros(rows, dtype=np.intp), np.arange(rows)
        while True:
            reached = children.take(
                2 * node + (by_column.take(starts.take(node) + row) > threshold.take(node))
            )
            if np.array_equal(reached, node):
                return np.array(self.value).take(node)
            node = reached


class Trees(ModelPart):
    #: Boosted trees add up log-odds. A forest averages probabilities, and reads 32-bit numbers.
    kind: Literal["boosting", "forest"]
    trees: Annotated[list[Tree], Field(min_length=1)]
    bias: float = 0
    link: Link = "logit"

    def __call__(self, encoded: np.ndarray) -> np.ndarray:
        by_column = encoded.astype(np.float32 if self.kind == "forest" else float, copy=False).ravel("F")
        total = np.full(len(encoded), float(self.bias))
        for tree in self.trees:
            total += tree(by_column, len(encoded))
        return total / len(self.trees) if self.kind == "forest" else _linked(total, self.link)


class ScoreColumn(ModelPart):
    """A model that lives elsewhere, known only by the scores in the table."""

    kind: Literal["column"] = "column"
    column: str
    lower_is_favourable: bool


class GroupEffects(ModelPart):
    """Takes the linear effect of a person's groups out of the encoded inputs."""

    kind: Literal["group_effects"] = "group_effects"
    shares: list[float]
    effects: list[list[float]]

    def __call__(self, encoded: np.ndarray, indicators: np.ndarray) -> np.ndarray:
        return np.asarray(encoded - product(indicators - self.shares, np.array(self.effects)))


class Prototypes(ModelPart):
    """Replaces the inputs with how near the case is to each of a few learned points."""

    kind: Literal["prototypes"] = "prototypes"
    points: list[list[float]]

    def __call__(self, encoded: np.ndarray, _indicators: np.ndarray) -> np.ndarray:
        points = np.array(self.points)
        return np.asarray(softmax(2 * product(encoded, points.T) - (points**2).sum(axis=1), axis=1))


Step = Annotated[GroupEffects | Prototypes, Field(discriminator="kind")]
