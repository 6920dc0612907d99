"""Keeps personal data and secrets out of the log.

The text of an error or a warning can quote a table's cell, an email address or a password. So the log has
only its kind and the lines of code that led to it.
"""

import logging
import re
import traceback
from copy import copy
from typing import Any

_WARNING = re.compile(r".*?:\d+: \w+(?=:)")


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy(record)
        record.exc_text = None
        if isinstance(record.args, tuple):
            record.args = tuple(map(_kind, record.args))
        record.msg = _kind(record.msg)
        text = record.getMessage()
        if record.name == "py.warnings":
            text = found[0] if (found := _WARNING.match(text)) else "A warning"
        # Some libraries put a whole traceback in their message.
        record.msg, record.args = text.partition("\n")[0], None
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        lines, error, seen = ["Traceback, without the errors' texts:\n"], ei[1], set()
        while error is not None and id(error) not in seen:
            seen.add(id(error))
            lines += [*traceback.format_tb(error.__traceback__), f"{_kind(error)}\n"]
            error = error.__cause__ or error.__context__
        return "".join(lines).rstrip()


def _kind(value: object) -> object:
    return type(value).__name__ if isinstance(value, BaseException) else value
