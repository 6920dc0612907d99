"""Bands of numbers, such as ``25 to under 60``. Results are keyed by their English labels."""

import re

from fbd_engine.core.formats import is_english, localised
from fbd_engine.core.language import pgettext

_CUT = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
#: It ends a group's name, or one part of it. A stratum may follow in brackets.
_BAND = re.compile(
    rf"(?<!\S)(?:(?:(?P<low>{_CUT}) to )?under (?P<high>{_CUT})|(?P<least>{_CUT}) and over)(?=$| / | \(|\))"
)


def _band(found: re.Match[str]) -> str:
    cuts = {name: localised(cut) for name, cut in found.groupdict().items() if cut}
    if "least" in cuts:
        return pgettext("band of numbers", "{least} and over").format(**cuts)
    if "low" in cuts:
        return pgettext("band of numbers", "{low} to under {high}").format(**cuts)
    return pgettext("band of numbers", "under {high}").format(**cuts)


def with_bands_shown(group: str) -> str:
    """A group's name in the reader's language. Never store it."""
    return group if is_english() else _BAND.sub(_band, group)
