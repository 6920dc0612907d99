"""Reads the operator's variables. A value that cannot be read stops the command, and is never guessed at."""

import math
import os

from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

_FLAGS = dict.fromkeys(["1", "on", "true", "yes"], True) | dict.fromkeys(["0", "off", "false", "no"], False)


def text(name: str, default: str = "") -> str:
    return os.environ.get(name) or default


def flag(name: str, default: bool) -> bool:
    if (value := _FLAGS.get(text(name, str(default)).strip().lower())) is None:
        raise InputError(_("{name} must be true or false.").format(name=name))
    return value


def number(name: str, default: float) -> float:
    try:
        value = float(text(name, str(default)))
    except ValueError:
        value = 0
    if not 0 < value < math.inf:
        raise InputError(
            _("{name} must be a number above 0, with no unit, such as {default:g}.").format(
                name=name, default=default
            )
        )
    return value
