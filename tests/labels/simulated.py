"""Ratings and datasets in which what was planted is known."""

import numpy as np
import pandas as pd

COLUMNS = {"item": "item", "rater": "rater", "label": "label", "favourable": ["good"], "sensitive": ["sex"]}


def ratings(items=600, *, seed=0, against_women=0.0, harsher=0.0, model_against_women=None, noise=0.25):
    """Six people, of whom three are from an agency and carry whatever is planted. Each rates most items."""
    random = np.random.default_rng(seed)
    woman, merit = np.arange(items) % 2 == 0, random.normal(size=items)
    raters = [(f"secret-rater-{each}", "agency" if each < 3 else "staff") for each in range(6)]
    parts = []
    for name, team in raters + [("judge-1", "model")] * (model_against_women is not None):
        shift = {
            "agency": against_women * woman + harsher,
            "staff": 0,
            "model": (model_against_women or 0) * woman,
        }
        seen = merit - shift[team] + random.normal(0, noise, items)
        part = pd.DataFrame(
            {
                "item": [f"secret-item-{each}" for each in range(items)],
                "rater": name,
                "team": team,
                "sex": np.where(woman, "Female", "Male"),
                "label": np.where(seen > 0, "good", "poor"),
                "grade": np.digitize(seen, [-1, -0.3, 0.3, 1]) + 1,
                "approved": np.where(merit > 0, "good", "poor"),
            }
        )
        parts.append(part[random.random(items) < 0.85])
    return pd.concat(parts, ignore_index=True)


def applicants(rows=3000, seed=0):
    """No gap. Women who repaid often have a career break, and "batch" is unrelated to anything."""
    random = np.random.default_rng(seed)
    woman, income = np.arange(rows) % 2 == 0, random.normal(size=rows)
    repaid = income + random.normal(0, 0.7, rows) > 0
    return pd.DataFrame(
        {
            "item": [f"secret-item-{each}" for each in range(rows)],
            "sex": np.where(woman, "Female", "Male"),
            "income": income.round(4),
            "career_break": np.where(random.random(rows) < np.where(woman & repaid, 0.5, 0.05), "yes", "no"),
            "batch": random.choice(list("abcd"), rows),
            "repaid": np.where(repaid, "yes", "no"),
            "approved": np.where(income > 0, "yes", "no"),
        }
    ).astype(str)
