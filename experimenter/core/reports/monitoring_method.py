"""How live results are judged, as documents state it."""

from experimenter.core.monitoring import drift
from experimenter.core.stats import sequential

_BOUND = f"{sequential.ENDED + sequential.RUNNING:.0%}"
_SEQUENTIAL = (
    "Each limit is tested by a sequential method (e-values) that adds up evidence from period to period."
)
_LATE = "Rows or outcomes that arrive late cause further looks at a period, which that bound does not cover."
_DRIFT = (
    f"Drift raises an alert when at least {drift.SIZE:.0%} of cases have moved, overall or within a group, "
    "and chance cannot explain it."
)
_SHARED = [
    "A group that the test did not include raises an alert, and so does a halt in the data.",
    "The absence of an alert does not show that a limit is met. A period passes only if the whole interval "
    "of each gap is within its limit.",
]
#: By output, what is gathered of each case.
GATHERED = {
    "decision": "Live decisions are gathered with their dates, each person's groups and, once known, "
    "the outcome.",
    "number": "Live values are gathered with their dates and each person's groups. If the release was tested "
    "against actual values, those are added once they are known.",
    "ranking": "Live rankings are gathered with their dates, and with each person's list, place and groups.",
}
METHOD = {
    "decision": [
        f"{_SEQUENTIAL} While every limit holds and cases are independent, the chance of ever raising a "
        f"fairness alert is at most {_BOUND}, over all metrics, groups and periods together. {_LATE}",
        "Inputs, scores, decisions and the mix of groups are compared with the data that the release was "
        f"tested on. {_DRIFT}",
        *_SHARED,
    ],
    "number": [
        f"{_SEQUENTIAL} While every limit holds and cases are independent, the chance of ever raising a "
        f"fairness alert is designed to be at most {_BOUND}, over all metrics, groups and periods together. "
        f"For numbers this is an approximation, which was checked by simulation. {_LATE}",
        "For alerts, extreme values count only up to caps that the release fixes from its tested rows. The "
        "reported figures are not capped, and a pass needs the limit to be met with the caps and without.",
        "The values, each group's share of them beyond the caps, the mix of groups and any named inputs are "
        f"compared with the data that the release was tested on. {_DRIFT} "
        "Less will do beyond the caps.",
        *_SHARED,
    ],
    "ranking": [
        f"{_SEQUENTIAL} Each list counts as one case. While every limit holds and lists are independent, the "
        f"chance of ever raising a fairness alert is designed to be at most {_BOUND}, over all metrics, "
        "groups and periods together. For rankings this is an approximation, which was checked by "
        f"simulation. {_LATE}",
        "A list is left out while it lacks places, unless the tested lists did too. No pass is given while "
        "many do, or while the lists are far shorter than those that were tested.",
        "The share of people in the top places and the mix of groups are compared with the data that "
        f"the release was tested on. {_DRIFT}",
        *_SHARED,
    ],
}
