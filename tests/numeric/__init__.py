"""Results of an invented speech system, in which faults can be planted."""

import numpy as np
import pandas as pd

LANGUAGES = ["English", "Greek", "Polish"]


def utterances(seed=0, speakers=40, each=8, gap=0.0, regression=0.0, uneven=False):
    """``gap`` raises Polish errors in both versions, and ``regression`` Greek ones in the new one."""
    random = np.random.default_rng(seed)
    sizes = random.geometric(1 / each, 3 * speakers) if uneven else np.full(3 * speakers, each)
    speaker = np.repeat(np.arange(3 * speakers), sizes)
    language, rows = np.array(LANGUAGES)[speaker % 3], len(speaker)
    noise = random.choice(["quiet", "street"], rows)
    old = 0.1 + random.gamma(4, 0.015, 3 * speakers)[speaker] + random.gamma(2, 0.03, rows)
    old += 0.05 * (noise == "street") + gap * (language == "Polish")
    new = old - 0.02 + random.normal(0, 0.01, rows) + regression * (language == "Greek")
    columns = {
        "speaker": speaker,
        "language": language,
        "noise": noise,
        "seconds": random.uniform(2, 20, rows),
    }
    return pd.DataFrame(columns | {"old": old, "errors": new})


def check(result, metric, grouping=0):
    return next(each for each in result["groupings"][grouping]["checks"] if each["metric"] == metric)
