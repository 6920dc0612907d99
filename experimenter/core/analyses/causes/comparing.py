"""One group's gap from its reference, taken apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from experimenter.core.analyses.causes.adjusting import FOLDS, MOST_UNMATCHED, Pair, Term
from experimenter.core.analyses.causes.results import Factor, Parts
from experimenter.core.stats.intervals import TAIL
from experimenter.core.stats.judging import Interval
from experimenter.core.stats.results import Figure, undefined
from fbd_engine.core.messages import Message, message

#: In place of a term, a message says why there is none.
Known = Term | Message


@dataclass(frozen=True)
class Diagram:
    """The inputs as they stand to one grouping."""

    background: list[str]
    justified: list[str]
    unjustified: list[str]

    @classmethod
    def of(cls, factors: Sequence[Factor], by: Sequence[str]) -> "Diagram":
        inputs = [factor for factor in factors if factor.column not in by]
        paths = [factor for factor in inputs if not factor.is_background(by)]
        return cls(
            background=[factor.column for factor in inputs if factor.is_background(by)],
            justified=[factor.column for factor in paths if factor.justified],
            unjustified=[factor.column for factor in paths if not factor.justified],
        )

    @property
    def paths(self) -> list[str]:
        return [*self.justified, *self.unjustified]

    @property
    def excused(self) -> list[str]:
        """The inputs whose part the limit leaves out."""
        return [*self.background, *self.justified]

    @property
    def inputs(self) -> list[str]:
        return [*self.background, *self.paths]


def less(first: Known, second: Known) -> Known:
    if isinstance(first, Message):
        return first
    return second if isinstance(second, Message) else first - second


def figure(known: Known) -> Figure:
    return undefined(known) if isinstance(known, Message) else known.estimate()


def size_of(terms: Sequence[Term], tail: float = TAIL) -> Interval:
    """The largest of the terms, whatever its sign. ``tail`` is for the bound that can fail a limit."""
    return Interval(
        value=max(abs(term.value) for term in terms),
        low=max(0, *(abs(term.value) - term.margin(tail / len(terms)) for term in terms)),
        high=max(abs(term.value) + term.margin() for term in terms),
    )


class Split:
    """The group is given the reference's background, then its justified paths, and then its other paths.

    ``swapped`` is for a model that can be asked: how each reference row's chance of a favourable decision
    changes if only its group does. The direct part is then measured, and not estimated.
    """

    def __init__(
        self,
        pair: Pair,
        results: np.ndarray,
        diagram: Diagram,
        min_group: int,
        swapped: np.ndarray | None = None,
    ) -> None:
        self.pair, self.results, self.diagram, self._swapped = pair, results.astype(float), diagram, swapped
        self._fewest = max(min_group, 2 * FOLDS)
        self.is_small = pair.smaller < self._fewest
        self._carried: dict[tuple[str, ...], Known] = {}

    @cached_property
    def _reference(self) -> Known:
        return self.pair.mean(self.results, self.pair.reference) if self.pair.smaller else self._too_few

    @property
    def _too_few(self) -> Message:
        return message("causes.too_few", size=self._fewest)

    def carried(self, columns: Sequence[str]) -> Known:
        key = tuple(sorted(columns))
        if key not in self._carried:
            is_measured = self._swapped is not None and len(key) == len(self.diagram.inputs)
            self._carried[key] = self._obstacle(key) or (
                self._measured() if is_measured else self.pair.carried(self.results, key)
            )
        return self._carried[key]

    def _measured(self) -> Term:
        """The rate that the model gives to people with the reference's inputs, if they are in the group."""
        assert self._swapped is not None
        return self.pair.mean(self.results + self._swapped, self.pair.reference)

    def _obstacle(self, columns: Sequence[str]) -> Message | None:
        if self.is_small:
            return self._too_few
        share = self.pair.unmatched(columns)
        if share <= MOST_UNMATCHED:
            return None
        alone = [name for name in columns if self.pair.unmatched([name]) > MOST_UNMATCHED]
        if alone:
            return message("causes.no_overlap_in", share=share, inputs=alone)
        return message("causes.no_overlap", share=share)

    def remaining(self, columns: Sequence[str]) -> Known:
        """The gap between people who are alike in those inputs."""
        return less(self.carried(columns), self._reference)

    @cached_property
    def parts(self) -> dict[str, Known]:
        """By the fields of `Parts`."""
        pair, diagram = self.pair, self.diagram
        own = pair.mean(self.results, pair.group) if pair.smaller else self._too_few
        with_background, excused = self.carried(diagram.background), self.carried(diagram.excused)
        # A model can be asked about anyone, so its unjustified paths need no overlap.
        is_asked = self._swapped is not None and diagram.unjustified and not self.is_small
        with_all = self._measured() if is_asked else self.carried(diagram.inputs)
        return {
            "total": less(own, self._reference),
            "direct": less(with_all, self._reference),
            "indirect": less(with_background, with_all),
            "background": less(own, with_background),
            "justified": less(with_background, excused),
            "unjustified": less(excused, with_all),
        }

    @cached_property
    def contrasts(self) -> list[Term]:
        """The sum of the direct and the unjustified part, and their difference, as far as they are known.

        The larger of the two is the sum of the parts' sizes.
        """
        known = [self.remaining(self.diagram.excused)]
        direct = self.parts["direct"]
        # A model that never goes by the group has no direct part to add.
        if self.diagram.unjustified and isinstance(direct, Term) and (direct.value or direct.margin()):
            known.append(less(direct, self.parts["unjustified"]))
        return [term for term in known if isinstance(term, Term)]

    @property
    def obstacle(self) -> Message | None:
        """Why the direct or the unjustified part is not known."""
        parts = (self.parts["unjustified"], self.parts["direct"])
        return next((part for part in parts if isinstance(part, Message)), None)

    @property
    def unmatched(self) -> float | None:
        """In the inputs on which the estimates match people."""
        if self.is_small:
            return None
        return self.pair.unmatched(self.diagram.inputs if self._swapped is None else self.diagram.excused)

    def stored(self) -> Parts:
        return Parts(**{name: figure(part) for name, part in self.parts.items()})

    def beyond(self, other: "Split") -> Parts:
        return Parts(**{name: figure(less(part, other.parts[name])) for name, part in self.parts.items()})
