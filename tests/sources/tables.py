import numpy as np
import pandas as pd

HIRED = {"sensitive": ["sex"], "decision": "hired", "favourable": ["yes"]}
FLAGS = ["--sensitive", "sex", "--decision", "hired", "--favourable", "yes"]
PARITY = {"demographic_parity": 0.1}


def labels(is_yes):
    return np.where(is_yes, "yes", "no")


def applicants(size=4000, women=0.5, men=0.5):
    """Exactly these shares are hired, in each office and month."""
    place = np.arange(size)
    sex = np.where(place % 2, "M", "F")
    return pd.DataFrame(
        {
            "applicant": [f"A{number}" for number in place],
            "day": np.where(place // 400 % 2, "2026-02-02", "2026-01-05"),
            "office": np.where(place // 200 % 2, "Lille", "Lyon"),
            "sex": sex,
            "hired": labels(place // 2 % 100 < 100 * np.where(sex == "F", women, men)),
        }
    )


def check(result, metric="demographic_parity", grouping=0):
    return next(each for each in result["groupings"][grouping]["checks"] if each["metric"] == metric)


def rates(result, rate="selection_rate"):
    return [group["rates"][rate] for group in result["groupings"][0]["groups"]]


def doubts(result):
    return [doubt["key"] for doubt in result["doubts"]]
