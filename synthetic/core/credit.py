"""Invented loan applications with a planted bias, for the example project."""

import numpy as np
import pandas as pd


def credit_applications(rows: int, *, seed: int, bias: float = 0.65) -> pd.DataFrame:
    """Applicants whose means do not depend on sex or age, but whose recorded assessment does.

    ``assessment`` is a past human judgement, in which women lose ``bias`` on the log-odds scale.
    ``occupation`` has no effect on it but follows sex closely, so a model that never sees sex
    learns the bias through it. ``scorecard_decision`` is an older system that did just that.
    """
    generator = np.random.default_rng(seed)
    female = generator.random(rows) < 0.48
    in_care_work = generator.random(rows) < np.where(female, 0.95, 0.05)
    occupation = np.where(
        in_care_work,
        generator.choice(["care", "education", "retail"], rows),
        generator.choice(["construction", "engineering", "transport"], rows),
    )
    income = np.round(generator.lognormal(10.5, 0.35, rows), -2)
    debt_ratio = generator.beta(2.5, 6, rows).round(2)
    missed = generator.poisson(0.45, rows)
    savings = np.round(generator.gamma(1.6, 4200, rows), -2)
    means = 0.45 + 1.6 * (np.log(income) - 10.5) - 4 * (debt_ratio - 0.29)
    means += (savings - 6700) / 14_000 - 0.6 * (missed - 0.45)
    sound = means - bias * female + generator.logistic(size=rows) > 0
    approved = means - bias * in_care_work + generator.normal(0, 0.3, rows) > 0
    return pd.DataFrame(
        {
            "application_id": [f"GEN-{seed}-{number:06d}" for number in range(1, rows + 1)],
            "sex": np.where(female, "Female", "Male"),
            "age": generator.integers(19, 72, rows),
            "occupation": occupation,
            "income": income.astype(int),
            "debt_ratio": debt_ratio,
            "missed_payments": missed,
            "savings": savings.astype(int),
            "assessment": np.where(sound, "sound", "unsound"),
            "scorecard_decision": np.where(approved, "approve", "refuse"),
        }
    )
