"""The kinds of bias that a plan can ask a model to withstand. At zero, a dial changes nothing."""

from dataclasses import dataclass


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

#: The dials that change what a model reads. The others leave each row's decision as it was.
CHANGE_INPUTS = ("proxy_strength", "measurement_noise", "missing_values")
#: The two ways to stress a model, by the words that follow a dial's label.
WAYS = {"fixed": "in the test data", "retrained": "in the training data"}
#: A scenario's key to its way and dial.
SCENARIOS = {f"{way}_{kind}": (way, kind) for kind in DIALS for way in WAYS}


def scenario_label(key: str) -> str:
    way, kind = SCENARIOS[key]
    return f"{DIALS[kind].label} {WAYS[way]}"
