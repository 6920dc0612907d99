"""The credit scenario's applicants as they come, for the example's live decisions."""

import numpy as np
import pandas as pd

from synthetic.core.declared import shipped
from synthetic.core.samples import fresh_identifiers


def credit_applications(rows: int, *, seed: int, bias: float | None = None) -> pd.DataFrame:
    """``bias`` replaces what women lose on the log-odds scale, in the assessment and on the scorecard."""
    scenario = shipped("credit").model_copy(deep=True)
    if bias is not None:
        for name, cause in ((scenario.outcome, "sex"), (str(scenario.decision), "occupation")):
            effects = scenario.columns[name].effects
            if isinstance(labels := effects[cause], dict):
                effects[cause] = dict.fromkeys(labels, -bias)
    frame = scenario.draw(rows, np.random.default_rng(seed))
    frame.insert(0, scenario.identifier, fresh_identifiers(rows, seed))
    return frame
