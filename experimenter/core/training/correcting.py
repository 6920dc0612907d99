"""Corrects a frozen model's score without reading a person's group, by inferring it from the inputs.

The most accurate rule that meets a limit on selection without the group moves each case's cutoff by the
probability of its belonging to each group (Menon and Williamson, 2018). The same form serves for error rates.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from experimenter.core.models.corrections import MOST_GUESSERS, Correction, restated
from experimenter.core.models.encoding import Encoder
from experimenter.core.models.fitted import Model
from experimenter.core.models.scorers import Linear, Trees
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.training import learners
from experimenter.core.training.aiming import Aim
from experimenter.core.training.goals import PRICE
from experimenter.core.training.tasks import Inapplicable, Task, finest_groups
from fbd_engine.core.messages import message

#: How gradually a decision turns at its cutoff in each round of the search, in standard deviations.
_SOFTNESS = (0.2, 0.05, 0.015)
_GUESSER_ROWS = 50_000


def score_correction(task: Task, model: Model) -> Model:
    if not task.permitted:
        raise Inapplicable(message("training.nothing_to_infer_from"))
    model = model.changed(draws_scorer=False)
    aim, own = Aim(task, model), model.rule.cutoffs[0]
    inferred = _infer(task, aim)
    on_odds = bool(0 < own < 1 and np.nanmin(aim.scores) >= 0 and np.nanmax(aim.scores) <= 1)
    search = _Search(aim, inferred.chances, own, on_odds)
    best = min([search.unmoved, *search.attempts()], key=search.loss)
    if best is search.unmoved:
        return model.changed(message("training.uncorrected_kept"))
    base, shifts = search.as_cutoffs(best)
    correction = Correction(
        encoder=inferred.encoder,
        guessers=inferred.guessers,
        shifts=np.tile(shifts / 2, 2).tolist(),
        base=base,
        own=own,
        on_odds=on_odds,
    )
    note = message(
        "training.corrected",
        attributes=list(task.seen.cases.attributes),
        inputs=inferred.encoder.inputs,
        right=inferred.right,
        commonest=inferred.commonest,
    )
    return model.changed(note, correction=correction)


@dataclass(frozen=True)
class _Inferred:
    encoder: Encoder
    #: One for each group but the largest from half of the rows, and then the same from the other half.
    guessers: list[Linear | Trees]
    #: For each row and each of those groups, from guessers that did not learn from that row.
    chances: np.ndarray
    #: The shares of rows whose likeliest group is their own, and that are in the largest group.
    right: float
    commonest: float


def _infer(task: Task, aim: Aim) -> _Inferred:
    encoder, seen = Encoder.learn(task.seen.frame, task.permitted, task.roles.missing), len(task.seen)
    encoded, groups = aim.over(encoder), finest_groups(task.seen.cases)[0]
    sizes = np.bincount(groups)
    largest, *others = np.argsort(-sizes, kind="stable")[: 1 + MOST_GUESSERS // 2]
    others = [group for group in others if sizes[group] >= MIN_GROUP]
    if not others:
        raise Inapplicable(message("training.too_few_to_tune", size=MIN_GROUP))
    if not encoded.shape[1]:
        raise Inapplicable(message("training.nothing_to_infer_from"))
    order = np.random.default_rng(task.seed).permutation(seen)
    guessers, chances = [], np.zeros((len(encoded), len(others)))
    for learned, other in ((order[::2], order[1::2]), (order[1::2], order[::2])):
        learned, guessed = learned[:_GUESSER_ROWS], np.r_[other, seen : len(encoded)]
        for position, group in enumerate(others):
            guesser = learners.new_guesser(task.seed, len(learned))
            guesser.fit(encoded[learned], groups[learned] == group)
            guessers.append(learners.scorer_of(guesser, encoded.shape[1]))
            chances[guessed, position] += guessers[-1](encoded[guessed])
    chances[seen:] /= 2
    likeliest = np.array([largest, *others])[
        np.column_stack([1 - chances.sum(axis=1), chances]).argmax(axis=1)
    ]
    right, commonest = (float(np.mean(groups == guess)) for guess in (likeliest[:seen], largest))
    return _Inferred(encoder, guessers, chances, right, commonest)


class _Search:
    """Seeks the moves of the cutoff: one for everyone, and one for each inferred group.

    Decisions are softened, so that the search has slopes to follow and cannot chase single rows.
    """

    def __init__(self, aim: Aim, chances: np.ndarray, own: float, on_odds: bool) -> None:
        scores = aim.scores
        self.aim, self.scores, self.own, self.on_odds = aim, scores, own, on_odds
        self.unit = float(np.nanstd(scores)) or 1
        self.centre, self.scale = chances.mean(axis=0), np.maximum(chances.std(axis=0), 0.01)
        self.terms = np.column_stack([np.ones(len(scores)), (chances - self.centre) / self.scale])
        self.unmoved = np.zeros(self.terms.shape[1])
        # Where a harm is rare, the scores crowd at one end, and only their odds tell them apart.
        self.stretched = self._stretched(scores)
        self.width = float(np.nanstd(self.stretched)) or 1

    def _stretched(self, scores: np.ndarray) -> np.ndarray:
        return np.asarray(logit(scores.clip(1e-4, 1 - 1e-4))) if self.on_odds else scores

    def _cutoffs(self, moves: np.ndarray) -> np.ndarray:
        return np.asarray(self.own + self.terms @ moves * self.unit)

    def as_cutoffs(self, moves: np.ndarray) -> tuple[float, np.ndarray]:
        shifts = moves[1:] * self.unit / self.scale
        return float(self.own + moves[0] * self.unit - shifts @ self.centre), shifts

    def loss(self, moves: np.ndarray) -> float:
        scores = restated(self.scores, self._cutoffs(moves), self.own, on_odds=self.on_odds)
        return self.aim.loss(scores >= self.own)

    def attempts(self) -> Iterator[np.ndarray]:
        moves = self.unmoved
        for softness in _SOFTNESS:
            moves = self._improved(moves, softness * self.width)
            yield moves

    def _improved(self, moves: np.ndarray, softness: float) -> np.ndarray:
        """The last variable is the excess that is left, at its price, so that there is always a solution."""
        known: dict[bytes, tuple[float, np.ndarray]] = {}

        def measured(point: np.ndarray) -> tuple[float, np.ndarray]:
            if (key := point[:-1].tobytes()) not in known:
                margins = self.stretched - self._stretched(self._cutoffs(point[:-1]))
                known[key] = self.aim.measured(expit(margins / softness))
            return known[key]

        start = np.r_[moves, 0]
        start[-1] = measured(start)[1].max(initial=0)
        solution = minimize(
            lambda point: 10 * (measured(point)[0] + PRICE * point[-1]),
            start,
            method="SLSQP",
            bounds=[*((move - 2, move + 2) for move in moves), (0, None)],
            constraints={"type": "ineq", "fun": lambda point: 10 * (point[-1] - measured(point)[1])},
            options={"maxiter": 30, "ftol": 1e-5, "eps": 1e-5},
        )
        return np.asarray(solution.x[:-1])
