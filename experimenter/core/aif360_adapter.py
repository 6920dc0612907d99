"""The only module that touches AIF360. Importing it is slow and has side effects, so that happens on use."""

import logging

import numpy as np
import pandas as pd


def reweighing_weights(groups: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Kamiran and Calders' weights, under which group and label are independent.

    AIF360's scikit-learn-style class is used, since its classic one handles two groups only.
    """
    # On import it warns, through the root logger, of optional packages that we do not use.
    disabled, handlers = logging.root.manager.disable, list(logging.root.handlers)
    logging.disable(logging.WARNING)
    try:
        from aif360.sklearn.preprocessing import Reweighing
    finally:
        logging.disable(disabled)
        logging.root.handlers[:] = handlers

    index = pd.Index(groups, name="group")
    _, weights = Reweighing(prot_attr="group").fit_transform(
        pd.DataFrame({"unused": 0}, index=index), pd.Series(labels, index=index)
    )
    return np.asarray(weights, dtype=float)
