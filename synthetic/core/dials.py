"""Which levels a dial can be set to."""

import math
from collections.abc import Mapping
from numbers import Real

from fairbridge.core.dials import DIALS, dial_of
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import quoted


class Unreachable(InputError):
    """A level that these rows cannot be brought to. A sweep stops there, and stores the reason."""

    #: The highest level that can be reached.
    most: float = 0

    def __init__(self, reason: Message, *, field: str | None = None) -> None:
        super().__init__(reason, field=field)
        self.reason = reason


class OutOfRange(Unreachable):
    def __init__(
        self, kind: str, level: float, most: float, why: Message | None = None, least: float = 0
    ) -> None:
        # Rounded inwards, so that both ends can really be asked for.
        self.most = max(math.floor(most * 1000 + 1e-6) / 1000, 0)
        least = math.ceil(least * 1000) / 1000
        figures = {"dial": kind, "level": level, "least": least, "most": self.most}
        if why:
            reason = message("synthetic.out_of_range_because", **figures, why=why)
        else:
            reason = message("synthetic.out_of_range", **figures)
        super().__init__(reason, field=kind)


def is_blind(key: str, limits: Mapping[str, float | None]) -> bool:
    """Whether a scenario changes only what none of the limits reads, such as outcomes."""
    judged = [metric for metric, limit in limits.items() if limit is not None]
    if moves := dial_of(key).moves:
        return set(moves).isdisjoint(judged)
    changes_only_outcomes = key in ("fixed_label_bias", "fixed_selective_labels")
    return changes_only_outcomes and not any(METRICS[metric].needs_outcome for metric in judged)


def shortlist_at(top_k: int, kind: str, level: float) -> int:
    """Its places. Any level above zero changes it by at least one."""
    change = math.ceil(level * top_k - 1e-9)
    return top_k - change if kind == "shorter_shortlist" else top_k + change


def checked(levels: Mapping[str, float]) -> dict[str, float]:
    if unknown := [str(kind) for kind in levels if kind not in DIALS]:
        raise InputError(
            _("There is no dial {unknown}. Choose {choices}.").format(
                unknown=quoted(unknown), choices=quoted(list(DIALS), joiner="or")
            )
        )
    for kind, level in levels.items():
        if isinstance(level, bool) or not isinstance(level, Real):
            raise InputError(
                _("{dial} must be a number, such as 0.2.").format(dial=_(DIALS[kind].label)), field=kind
            )
        # What the outcome gap can be depends on the table, and is said when that is known.
        if kind != "outcome_gap" and not 0 <= level <= DIALS[kind].most:
            raise OutOfRange(kind, level, DIALS[kind].most, message("synthetic.write_as_fraction"))
    return {kind: float(levels[kind]) for kind in DIALS if kind in levels}
