"""Which inputs nobody should be told to change."""

from collections.abc import Mapping, Sequence

import pandas as pd

from experimenter.core.tables import recognition, values

_ROWS = 5000


def unchangeable(
    frame: pd.DataFrame, inputs: Sequence[str], sensitive: Sequence[str], said: Mapping[str, bool]
) -> tuple[list[str], list[str]]:
    """The protected inputs, and the other fixed ones. ``said`` is the team's word on whether one is fixed."""
    labels = {name: values.coded(frame[name].head(_ROWS)) for name in inputs}
    grounds = recognition.likely_grounds(labels)
    protected = [name for name in inputs if name in sensitive or name in grounds]
    others = [name for name in inputs if name not in protected]
    return protected, [name for name in others if said.get(name, _seems_fixed(name, labels[name]))]


def _seems_fixed(name: str, labels: values.Coded) -> bool:
    if recognition.names_a_fixed_trait(name) or recognition.kind(labels) in ("date", "text"):
        return True
    return recognition.names_a_person(name) or recognition.names_a_weight(name)
