"""The kinds of bias that a plan can ask a model to withstand. At zero, a dial changes nothing."""

from dataclasses import dataclass

from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.core.metrics import OutputKind


@dataclass(frozen=True)
class Dial:
    label: str
    means: str
    #: A sweep goes this far, and a request as far as ``most``.
    swept_to: float
    most: float = 1
    #: How a level is written.
    unit: str = N_("{percent:.3g}%")
    needs_outcome: bool = False
    needs_inputs: bool = False
    outputs: tuple[OutputKind, ...] = ("decision",)
    ways: tuple[str, ...] = ("fixed", "retrained")
    #: Whether it is turned against one group. Otherwise it changes the test for everyone.
    is_aimed: bool = True
    #: The only metrics that it can move in the test data, if it cannot move all.
    moves: tuple[str, ...] = ()

    def amount(self, level: float) -> str:
        return _(self.unit).format(level=round(level, 3), percent=round(level * 100, 1))


_OF_INPUTS: tuple[OutputKind, ...] = ("decision", "number")
_OF_THE_TOP = ("top_k_ratio", "top_k_difference")
#: Those that a table can be generated with, in the order in which they are applied.
DIALS = {
    "outcome_gap": Dial(
        N_("Outcome gap"),
        N_("Puts the group's favourable rate this much further below the rest's."),
        0.4,
        unit=N_("{percent:.3g} points"),
        needs_outcome=True,
    ),
    "under_representation": Dial(
        N_("Under-representation"),
        N_("Cuts the group's share of the rows by this fraction."),
        0.95,
        most=0.99,
        outputs=("decision", "number", "ranking"),
    ),
    "covariate_shift": Dial(
        N_("Covariate shift"),
        N_("Makes the group's cases weaker by this many standard deviations. Like cases keep like outcomes."),
        1,
        unit=N_("{level:.3g} standard deviations"),
        needs_inputs=True,
        outputs=_OF_INPUTS,
    ),
    "proxy_strength": Dial(
        N_("Proxy strength"),
        N_("Makes one input give the group away, up to this value of Cramér's V."),
        0.8,
        unit="{level:.3g}",
        needs_inputs=True,
        outputs=_OF_INPUTS,
    ),
    "label_bias": Dial(
        N_("Label bias"),
        N_("Records this share of the group's favourable outcomes as unfavourable."),
        0.6,
        needs_outcome=True,
    ),
    "selective_labels": Dial(
        N_("Selective labels"),
        N_("Leaves the outcome unknown for this share of the group, weakest cases first."),
        0.8,
        most=0.99,
        needs_outcome=True,
        needs_inputs=True,
    ),
    "measurement_noise": Dial(
        N_("Measurement noise"),
        N_("Swaps this share of the group's input values for those of another member."),
        0.8,
        needs_inputs=True,
        outputs=_OF_INPUTS,
    ),
    "missing_values": Dial(
        N_("Missing values"),
        N_("Empties this share of the group's input values."),
        0.8,
        needs_inputs=True,
        outputs=_OF_INPUTS,
    ),
}
#: With those that only a stress test turns.
STRESS_DIALS = DIALS | {
    "value_shift": Dial(
        N_("Worse values"),
        N_("Makes each of the group's values worse by this share, such as a higher price."),
        0.3,
        outputs=("number",),
        ways=("fixed",),
    ),
    "actual_shift": Dial(
        N_("Better actual values"),
        N_("Makes what really happens to the group better by this share, such as lower claims."),
        0.4,
        most=0.99,
        outputs=("number",),
        ways=("fixed",),
        moves=("actual_ratio", "error_ratio"),
    ),
    "actual_bias": Dial(
        N_("Biased actual values"),
        N_("Records the group's actual values as worse by this share."),
        0.6,
        most=0.99,
        outputs=("number",),
        ways=("retrained",),
    ),
    "over_representation": Dial(
        N_("Over-representation"),
        N_("Cuts everyone else's share of the pools by this fraction."),
        0.95,
        most=0.99,
        outputs=("ranking",),
        ways=("fixed",),
    ),
    "shorter_shortlist": Dial(
        N_("Shorter shortlist"),
        N_("Takes this share of the top places away, and at least one."),
        0.8,
        most=0.99,
        outputs=("ranking",),
        ways=("fixed",),
        is_aimed=False,
        moves=_OF_THE_TOP,
    ),
    "longer_shortlist": Dial(
        N_("Longer shortlist"),
        N_("Adds this share to the top places, and at least one."),
        1,
        outputs=("ranking",),
        ways=("fixed",),
        is_aimed=False,
        moves=_OF_THE_TOP,
    ),
    "rewording": Dial(
        N_("Rewording"),
        N_("Asks about the same cases in this many other wordings of the prompt."),
        10,
        most=10,
        unit=N_("{level:g} wordings"),
        outputs=("reply",),
        ways=("fixed",),
        is_aimed=False,
    ),
}
REWORDING = "fixed_rewording"

#: The dials that change what a model reads. The others leave each row's decision as it was.
CHANGE_INPUTS = ("proxy_strength", "measurement_noise", "missing_values")
#: The two ways to stress a model.
IN_DATA = {"fixed": N_("{bias} in the test data"), "retrained": N_("{bias} in the training data")}
#: A scenario's key to its way and dial.
SCENARIOS = {f"{way}_{kind}": (way, kind) for kind, dial in STRESS_DIALS.items() for way in dial.ways}


def dial_of(key: str) -> Dial:
    return STRESS_DIALS[SCENARIOS[key][1]]


def scenarios_for(output: str) -> list[str]:
    """No ranker is trained here."""
    return [
        key
        for key, (way, _kind) in SCENARIOS.items()
        if output in dial_of(key).outputs and (way == "fixed" or output != "ranking")
    ]


def scenario_label(key: str) -> str:
    dial = dial_of(key)
    return _(IN_DATA[SCENARIOS[key][0]]).format(bias=_(dial.label)) if dial.is_aimed else _(dial.label)
