"""How live results are judged, as documents state it."""

from experimenter.core.monitoring import drift
from experimenter.core.stats import sequential
from fbd_engine.core.language import gettext
from fbd_engine.core.language import gettext_noop as _

_SEQUENTIAL = _(
    "Each limit is tested by a sequential method (e-values) that adds up evidence from period to period."
)
_LATE = _(
    "Rows or outcomes that arrive late cause further looks at a period, which that bound does not cover."
)
_DRIFT = _(
    "Drift raises an alert when at least {size:.0%} of cases have moved, overall or within a "
    "group, and chance cannot explain it."
)
_SHARED = [
    [_("A group that the test did not include raises an alert, and so does a halt in the data.")],
    [
        _(
            "The absence of an alert does not show that a limit is met. A period passes only if the "
            "whole interval of each gap is within its limit."
        )
    ],
]
_GATHERED = {
    "decision": _(
        "Live decisions are gathered with their dates, each person's groups and, once known, the outcome."
    ),
    "number": _(
        "Live values are gathered with their dates and each person's groups. If the release was "
        "tested against actual values, those are added once they are known."
    ),
    "ranking": _(
        "Live rankings are gathered with their dates, and with each person's list, place and groups."
    ),
}
#: By output, paragraphs of sentences.
_METHOD = {
    "decision": [
        [
            _SEQUENTIAL,
            _(
                "While every limit holds and cases are independent, the chance of ever raising a fairness "
                "alert is at most {bound:.0%}, over all metrics, groups and periods together."
            ),
            _LATE,
        ],
        [
            _(
                "Inputs, scores, decisions and the mix of groups are compared with the data that the "
                "release was tested on."
            ),
            _DRIFT,
        ],
        *_SHARED,
    ],
    "number": [
        [
            _SEQUENTIAL,
            _(
                "While every limit holds and cases are independent, the chance of ever raising a fairness "
                "alert is designed to be at most {bound:.0%}, over all metrics, groups and periods "
                "together. For numbers this is an approximation, which was checked by simulation."
            ),
            _LATE,
        ],
        [
            _(
                "For alerts, extreme values count only up to caps that the release fixes from its tested "
                "rows. The reported figures are not capped, and a pass needs the limit to be met with the "
                "caps and without."
            )
        ],
        [
            _(
                "The values, each group's share of them beyond the caps, the mix of groups and any named "
                "inputs are compared with the data that the release was tested on."
            ),
            _DRIFT,
            _("For the share beyond the caps, a smaller change is enough."),
        ],
        *_SHARED,
    ],
    "ranking": [
        [
            _SEQUENTIAL,
            _(
                "Each list counts as one case. While every limit holds and lists are independent, the "
                "chance of ever raising a fairness alert is designed to be at most {bound:.0%}, over all "
                "metrics, groups and periods together. For rankings this is an approximation, which was "
                "checked by simulation."
            ),
            _LATE,
        ],
        [
            _(
                "A list is left out while it lacks places, unless the tested lists did too. No pass is "
                "given while many do, or while the lists are far shorter than those that were tested."
            )
        ],
        [
            _(
                "The share of people in the top places and the mix of groups are compared with the data "
                "that the release was tested on."
            ),
            _DRIFT,
        ],
        *_SHARED,
    ],
}


def gathered(output: str) -> str:
    """What is gathered of each case."""
    return gettext(_GATHERED[output])


def method(output: str) -> list[str]:
    figures = {"bound": sequential.ENDED + sequential.RUNNING, "size": drift.SIZE}
    return [" ".join(gettext(each).format(**figures) for each in paragraph) for paragraph in _METHOD[output]]
