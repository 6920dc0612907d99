"""Tables with a planted bias, for the tests of models and mitigations."""

from dataclasses import replace

import numpy as np
import pandas as pd

from experimenter.core.observations.roles import Roles
from experimenter.core.training.catalogue import chain
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import Study

COLUMNS = {"sensitive": ["group"], "outcome": "repaid", "favourable": ["yes"]}
INPUTS = ["income", "debt", "district", "hobby"]


def planted(rows=8000, groups=2, seed=0):
    """The recorded outcome falls with the group, which ``district`` gives away nine times in ten."""
    random = np.random.default_rng(seed)
    group = random.integers(groups, size=rows)
    district = np.where(random.random(rows) < 0.9, group, random.integers(groups, size=rows))
    income, debt = random.normal(size=(2, rows)).round(2)
    odds = 1.6 * income - debt + 0.9 - 1.8 * group / (groups - 1)
    return pd.DataFrame(
        {
            "group": np.array(list("ABCDE"))[group],
            "income": np.where(random.random(rows) < 0.02, np.nan, income),
            "debt": debt,
            "district": np.array(["north", "south", "east", "west", "centre"])[district],
            "hobby": random.choice(["chess", "rowing", ""], rows),
            "repaid": np.where(odds + random.logistic(size=rows) > 0, "yes", "no"),
        }
    )


def fraud(rows=30_000, bias=1.5, seed=0):
    """Few do not repay. ``risk`` flags from 3, and is ``bias`` higher in the district where B lives."""
    random = np.random.default_rng(seed)
    group = random.random(rows) < 0.4
    south = np.where(random.random(rows) < 0.9, group, ~group)
    debt = random.normal(size=rows).round(3)
    risk = 1.5 * debt + bias * south
    return pd.DataFrame(
        {
            "group": np.where(group, "B", "A"),
            "debt": debt,
            "district": np.where(south, "south", "north"),
            "risk": risk,
            "repaid": np.where(2 * (risk - 3) + random.logistic(size=rows) > 0, "no", "yes"),
        }
    )


def study(frame, metric="demographic_parity", limit=0.05, **changes):
    experiment = Experiment(Roles(**COLUMNS), INPUTS, {metric: limit}, metric, "logistic")
    return Study(frame, replace(experiment, **changes))


def fitted(made, method):
    return made.fit(chain(method))


def spread(frame, figures, among=True):
    """The widest gap between the groups' means, worked out without the product's statistics."""
    means = pd.Series(figures, frame.index)[np.ones(len(frame), bool) & among].groupby(frame["group"]).mean()
    return means.max() - means.min()
