"""The kinds of bias, and the words for each. At zero, a dial changes nothing."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real

from fbd_engine.core.errors import InputError
from fbd_engine.core.text import quoted


@dataclass(frozen=True)
class Dial:
    label: str
    means: str
    #: The state that a level brings about. It completes "holds until …".
    state: str
    #: A sweep goes this far, and a request as far as ``most``.
    swept_to: float
    most: float = 1
    #: How a level is written.
    unit: str = "{percent:.3g}%"
    needs_outcome: bool = False
    needs_inputs: bool = False

    def amount(self, level: float) -> str:
        return self.unit.format(level=round(level, 3), percent=round(level * 100, 1))


#: In the order in which they are applied.
DIALS = {
    "outcome_gap": Dial(
        "Outcome gap",
        "Puts the group's favourable rate this much further below the rest's.",
        "the favourable rate of “{group}” in the {data} falls {amount} further behind the rest",
        0.4,
        unit="{percent:.3g} points",
        needs_outcome=True,
    ),
    "under_representation": Dial(
        "Under-representation",
        "Cuts the group's share of the rows by this fraction.",
        "“{group}” is down to {share} of the {data}",
        0.95,
        most=0.99,
    ),
    "covariate_shift": Dial(
        "Covariate shift",
        "Makes the group's cases weaker by this many standard deviations. Like cases keep like outcomes.",
        "the cases of “{group}” in the {data} are {amount} weaker",
        1,
        unit="{level:.3g} standard deviations",
        needs_inputs=True,
    ),
    "proxy_strength": Dial(
        "Proxy strength",
        "Makes one input give the group away, up to this value of Cramér's V.",
        "“{column}” tracks “{group}” in the {data} with a strength of {amount}",
        0.8,
        unit="{level:.3g}",
        needs_inputs=True,
    ),
    "label_bias": Dial(
        "Label bias",
        "Records this share of the group's favourable outcomes as unfavourable.",
        "{amount} of the favourable outcomes of “{group}” in the {data} are recorded as unfavourable",
        0.6,
        needs_outcome=True,
    ),
    "selective_labels": Dial(
        "Selective labels",
        "Leaves the outcome unknown for this share of the group, weakest cases first.",
        "the weakest {amount} of “{group}” in the {data} have no known outcome",
        0.8,
        most=0.99,
        needs_outcome=True,
        needs_inputs=True,
    ),
    "measurement_noise": Dial(
        "Measurement noise",
        "Swaps this share of the group's input values for those of another member.",
        "{amount} of the input values of “{group}” in the {data} are noise",
        0.8,
        needs_inputs=True,
    ),
    "missing_values": Dial(
        "Missing values",
        "Empties this share of the group's input values.",
        "{amount} of the input values of “{group}” in the {data} are missing",
        0.8,
        needs_inputs=True,
    ),
}


class OutOfRange(InputError):
    """A level that these rows cannot be brought to."""

    def __init__(self, kind: str, level: float, most: float, why: str = "", least: float = 0) -> None:
        # Rounded inwards, so that both ends can really be asked for.
        self.most = max(math.floor(most * 1000 + 1e-6) / 1000, 0)
        span = f"{math.ceil(least * 1000) / 1000:g} to {self.most:g}"
        message = f"{DIALS[kind].label} of {level:g} is not possible. The possible range is {span}. {why}"
        super().__init__(message.strip(), field=kind)


def checked(levels: Mapping[str, float]) -> dict[str, float]:
    if unknown := [str(kind) for kind in levels if kind not in DIALS]:
        raise InputError(f"There is no dial {quoted(unknown)}. Choose {quoted(list(DIALS), joiner='or')}.")
    for kind, level in levels.items():
        if isinstance(level, bool) or not isinstance(level, Real):
            raise InputError(f"{DIALS[kind].label} must be a number, such as 0.2.", field=kind)
        # What the outcome gap can be depends on the table, and is said when that is known.
        if kind != "outcome_gap" and not 0 <= level <= DIALS[kind].most:
            raise OutOfRange(kind, level, DIALS[kind].most, "Write 20% as 0.2.")
    return {kind: float(levels[kind]) for kind in DIALS if kind in levels}
