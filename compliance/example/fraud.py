"""A city's fraud score that fails its test, using the same services as the pages."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from compliance.example.journey import Journey
from compliance.example.words import read
from experimenter.services import runs
from fairbridge.services import answers
from fbd_engine.models import Project

_CLAIMS = 6000


def checked_claims() -> pd.DataFrame:
    """Fraud is equally common in every group, but the score counts a recent move against a claim."""
    random = np.random.default_rng(1)
    is_foreign, is_fraud = random.random(_CLAIMS) < 0.3, random.random(_CLAIMS) < 0.12
    has_moved = random.random(_CLAIMS) < np.where(is_foreign, 0.75, 0.15)
    mismatches = random.poisson(np.where(is_fraud, 2.5, 0.5))
    is_flagged = mismatches + 1.3 * has_moved + random.normal(0, 0.5, _CLAIMS) > 1.9
    return pd.DataFrame(
        {
            "claim": [f"C{number}" for number in range(100_001, 100_001 + _CLAIMS)],
            "nationality": np.where(is_foreign, "foreign", "national"),
            "moved_recently": np.where(has_moved, "yes", "no"),
            "mismatches": mismatches,
            "decision": np.where(is_flagged, "flagged", "cleared"),
            "finding": np.where(is_fraud, "fraud", "honest"),
        }
    )


def play(say: Callable[[str], None]) -> Project:
    """It stops at the Development gate, which the failed test keeps closed."""
    city = Journey("fraud", say=say, told=read(Path(__file__).with_suffix(".yaml")))
    project, owner, story = city.project, city.owner, city.story
    city.scope()
    city.assess_risks()
    dataset = city.add_data(checked_claims(), story["columns"])
    run = city.finish_run(runs.start_run(project, dataset, actor=owner))
    runs.nominate(project, run, actor=owner, reason=story["nomination"], held_out=True)
    answers.save_answers(project, actor=owner, answers=story["answers"]["development"])
    return project
