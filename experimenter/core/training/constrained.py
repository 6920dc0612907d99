"""A deterministic constrained learner that needs no attribute to predict.

Each limit gets a Lagrange multiplier, which changes the cost of deciding each training row
favourably, and the learner is refitted on those costs (Agarwal and others, 2018). Refits are slow,
so the multipliers are sought on a cheap stand-in for the learner, which each refit then corrects.
The stand-in is no part of the model.

`constrained` tunes on the validation rows. `constrained_refined` tunes on the training rows as well, and
steadies the costs with the unmitigated model's scores.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from experimenter.core.models.fitted import Model
from experimenter.core.training.aiming import Aim
from experimenter.core.training.goals import Goal
from experimenter.core.training.tasks import Task
from fbd_engine.core.messages import message

_MOST_REFITS, _STAND_IN_ROWS = 8, 8000
#: A gap this near its aim ends the search.
_NEAR = 0.004
_SOFTNESS, _LARGEST = 0.08, 5.0
_GAINS = np.geomspace(0.3, 3, 21)

#: A model's loss, its rate in each term, and how far its worst pair is beyond its bound.
_Assess = Callable[[Model], tuple[float, np.ndarray, float]]


def constrained(task: Task) -> Model:
    goal = task.goal(linear=True)

    def assess(model: Model) -> tuple[float, np.ndarray, float]:
        counts = goal.counts(model.predict(task.tuning.frame).decisions)
        rates = goal.rates(counts)
        return float(goal.loss(counts)), rates, float(goal.excess(rates))

    return _best(task, _search(task, goal, assess, task.train.cases.outcome.astype(float)))


def constrained_refined(task: Task) -> Model:
    aim = Aim(task, task.baseline, linear=True)

    def assess(model: Model) -> tuple[float, np.ndarray, float]:
        decisions = aim.over(lambda frame: model.predict(frame).decisions)
        return aim.loss(decisions), aim.rates(decisions), float(aim.measured(decisions)[1].max())

    # Outcomes alone are noisy, and scores alone would hand on the unmitigated model's mistakes.
    good = (task.train.cases.outcome + task.baseline.predict(task.train.frame).scores) / 2
    return _best(task, _search(task, aim, assess, good))


def _best(task: Task, attempts: Iterator[tuple[float, Model]]) -> Model:
    _, model = min(attempts, key=lambda attempt: attempt[0])
    if model is task.baseline:
        return model.changed(message("training.unconstrained_kept"))
    return model.changed(message("training.not_probabilities"))


def _search(task: Task, goal: Goal | Aim, assess: _Assess, good: np.ndarray) -> Iterator[tuple[float, Model]]:
    """``good`` is each training row's chance of the favourable outcome."""
    kinds, slopes = goal.slopes(task.train.cases)
    stand_in = _StandIn(task, goal, kinds, slopes)
    model, prices, unpriced = task.baseline, np.zeros(len(goal.names)), None
    gain, offset = 1.0, np.zeros(len(goal.names))
    for refit in range(_MOST_REFITS + 1):
        loss, rates, excess = assess(model)
        yield loss, model
        if refit == _MOST_REFITS or (excess <= _NEAR / 4 and (excess >= -_NEAR or not refit)):
            return
        if unpriced is None:
            unpriced = rates - stand_in.rates(prices)
        elif refit <= 2:
            # The real learner may answer to a price more or less strongly than the stand-in does.
            gain = min(
                _GAINS, key=lambda factor: np.square(stand_in.rates(factor * prices) + unpriced - rates).sum()
            )
        # Later refits differ mostly by noise, so their corrections are averaged.
        offset += (rates - stand_in.rates(gain * prices) - offset) * (1 if refit <= 2 else 0.6)
        prices = stand_in.prices(offset) / gain
        if_bad, if_good = (slopes @ prices).reshape(-1, 2)[kinds // 2].T
        worth = task.row_weights * (2 * good - 1) - (good * if_good + (1 - good) * if_bad)
        if len(np.unique(worth[worth != 0] > 0)) < 2:
            return
        model = task.fit((worth > 0).astype(int), np.abs(worth) / np.abs(worth).mean())


class _StandIn:
    """Decides by the baseline's score less the price that a linear fit expects for the row."""

    def __init__(self, task: Task, goal: Goal | Aim, kinds: np.ndarray, slopes: np.ndarray) -> None:
        rows, self.goal = task.sample(_STAND_IN_ROWS), goal
        scores, inputs = task.baseline.predict(task.train.frame.iloc[rows]).scores, task.encoded[rows]
        # Error rates count one outcome only, so their expected price scales with the score.
        terms = np.column_stack([np.ones(len(rows)), scores, inputs, inputs * scores[:, None]])
        ridge = terms.T @ terms + np.eye(terms.shape[1])
        self.expected = terms @ np.linalg.solve(ridge, terms.T @ slopes[kinds[rows]])
        self.worth = 2 * scores - 1

    def rates(self, prices: np.ndarray) -> np.ndarray:
        """Each term's rate, but for a constant."""
        chosen = expit((self.worth - self.expected @ prices) / _SOFTNESS)
        return np.asarray(chosen @ self.expected / len(chosen))

    def prices(self, offset: np.ndarray) -> np.ndarray:
        """Minimises the Lagrangian's dual, which is convex. ``offset`` is real less expected rates."""
        goal, size = self.goal, len(offset)

        def priced(multipliers: np.ndarray) -> np.ndarray:
            raised = np.bincount(goal.first, multipliers * goal.factor, size)
            return np.asarray(raised - np.bincount(goal.second, multipliers, size))

        def dual(multipliers: np.ndarray) -> tuple[float, np.ndarray]:
            prices = priced(multipliers)
            gained = np.logaddexp(0, (self.worth - self.expected @ prices) / _SOFTNESS).mean() * _SOFTNESS
            rates = self.rates(prices) + offset
            slack = goal.bound - goal.factor * rates[goal.first] + rates[goal.second]
            return gained - prices @ offset + multipliers @ goal.bound, slack

        start = np.zeros(len(goal.bound))
        solution = minimize(
            dual,
            start,
            jac=True,
            method="L-BFGS-B",
            bounds=[(0, _LARGEST)] * len(start),
            options={"maxiter": 100},
        )
        return priced(solution.x)
