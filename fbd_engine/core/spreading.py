"""How a computation offers its independent parts, so that several workers can share them."""

from collections.abc import Callable
from typing import Any

#: Takes the name of a stage, its number of parts, and the function that computes the part with an index.
#: Returns the results in order. Each must be JSON, and must not depend on which were computed before it.
Spread = Callable[[str, int, Callable[[int], Any]], list[Any]]


def in_turn(_stage: str, count: int, compute: Callable[[int], Any]) -> list[Any]:
    return [compute(index) for index in range(count)]
