import numpy as np
import pandas as pd

DECIDED = {"sensitive": ["SEX"], "decision": "approved", "favourable": ["yes"]}
PARITY = {"demographic_parity": 0.1}
NAMES = {"SEX": {"1": "Men", "2": "Women"}}


def decided(*groups):
    """From each group's label, the number approved, and its size."""
    rows = [(label, "yes" if at < approved else "no") for label, approved, n in groups for at in range(n)]
    return pd.DataFrame(rows, columns=["SEX", "approved"])


def crowded(columns=4, rows=6000):
    """Many groups with long names, many of them tiny, and blanks that raise a doubt for every column."""
    random = np.random.default_rng(0)
    labels = ["", *(f"People of the kind called {letter}" for letter in "ABCDEFGHIJKLMN")]
    chances = np.array([600, 1500, 1500, *[2] * 12])
    frame = pd.DataFrame(
        {f"ground {at}": random.choice(labels, rows, p=chances / chances.sum()) for at in range(columns)}
    )
    approved = random.choice(["yes", "no", ""], rows, p=[0.45, 0.4, 0.15])
    return frame.assign(approved=approved), DECIDED | {"sensitive": list(frame.columns)}
