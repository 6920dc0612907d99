"""Simulated people whose gap has known parts.

Age is background. The group affects skill, which is justified, and the district, which is not.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from experimenter.core import decompose

PARTS = ("total", "direct", "indirect", "background", "justified", "unjustified")
ROLES = {"sensitive": "group", "reference": {"group": "ref"}, "decision": "hired", "favourable": "yes"}
DIAGRAM = {"background": "age", "through": ["skill", "district"], "justified": "skill"}


@dataclass(frozen=True)
class World:
    direct: float = -0.4
    #: How far the group lies from the reference in age and skill, and its log-odds of living in the north.
    older: float = 0.5
    skill: float = -0.5
    north: float = 0.8
    #: What living in the north does to the log-odds of being hired.
    penalty: float = -0.7
    shape: str = "linear"
    share: float = 0.4

    def _chance(self, age, skill, north, in_group):
        score = 0.2 - 0.4 * age + 0.8 * skill + self.penalty * north + self.direct * in_group
        if self.shape == "curved":
            score += 0.5 * np.sin(2 * age) - 0.3 * skill**2 + 0.5 * skill * north + 0.3 * skill * in_group
        return (score > 0).astype(float) if self.shape == "cutoff" else expit(score)

    def _people(self, random, size, for_age, for_skill, for_district):
        """Each of the three says whose world that input is drawn from: 1 for the group's."""
        age = random.normal(size=size) + self.older * for_age
        bend = 0.3 * age**2 * for_skill if self.shape == "curved" else 0
        skill = random.normal(size=size) + 0.3 * age + self.skill * for_skill + bend
        north = random.random(size) < expit(-0.5 + 0.3 * age + self.north * for_district)
        return age, skill, north

    def table(self, rows, seed=0):
        random = np.random.default_rng(seed)
        in_group = random.random(rows) < self.share
        age, skill, north = self._people(random, rows, in_group, in_group, in_group)
        hired = random.random(rows) < self._chance(age, skill, north, in_group)
        return pd.DataFrame(
            {
                "group": np.where(in_group, "own", "ref"),
                "age": age.round(2),
                "skill": skill.round(2),
                "district": np.where(north, "north", "south"),
                "hired": np.where(hired, "yes", "no"),
            }
        )

    def truth(self):
        """From the model itself, by changing one thing after another from the group's to the reference's."""

        def rate(*worlds):
            people = self._people(np.random.default_rng(0), 400_000, *worlds[:3])
            return self._chance(*people, worlds[3]).mean()

        own, aged, skilled, placed, reference = (rate(*[0] * done, *[1] * (4 - done)) for done in range(5))
        return {
            "total": own - reference,
            "direct": placed - reference,
            "indirect": aged - placed,
            "background": own - aged,
            "justified": aged - skilled,
            "unjustified": skilled - placed,
        }


def split(frame, limit=None, **changes):
    limits = {} if limit is None else {"unjustified_gap": limit}
    return decompose(frame, **ROLES | DIAGRAM | changes, limits=limits).to_dict()


def coverage(world, rows, repeats):
    """By part, the share of its intervals that hold the truth, among the tables in which it is computable."""
    truth, held = world.truth(), {part: [] for part in PARTS}
    for seed in range(repeats):
        (effect,) = split(world.table(rows, seed + 1))["effects"]
        for part in PARTS:
            if effect[part]["value"] is not None:
                held[part].append(effect[part]["low"] <= truth[part] <= effect[part]["high"])
    return {part: (np.mean(hits), len(hits)) for part, hits in held.items()}
