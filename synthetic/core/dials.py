"""Which levels a dial can be set to."""

import math
from collections.abc import Mapping
from numbers import Real

from fairbridge.core.dials import DIALS
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import quoted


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
