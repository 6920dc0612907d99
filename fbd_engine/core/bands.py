"""Bands of numbers, such as ``25 to under 60``. Results are keyed by their English labels."""

import re

from fbd_engine.core.formats import is_english, localised
from fbd_engine.core.language import gettext, pgettext

#: The context in which a result is read as a copy to show.
SHOWN = "shown"

_CUT = r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?"
#: It ends a group's name, or one part of it. A stratum may follow in brackets.
_BAND = re.compile(
    rf"(?<!\S)(?:(?:(?P<low>{_CUT}) to )?under (?P<high>{_CUT})|(?P<least>{_CUT}) and over)(?=$| / | \(|\))"
)
_UNRECORDED = re.compile(r"(?:^|(?<= / ))(?:(?P<column>(?:(?! / ).)+?) )??not recorded(?=$| / | \()")


def _unrecorded(found: re.Match[str]) -> str:
    if not found["column"]:
        return gettext("not recorded")
    return pgettext("name of a group", "{column} not recorded").format(column=found["column"])


def _band(found: re.Match[str]) -> str:
    cuts = {name: localised(cut) for name, cut in found.groupdict().items() if cut}
    if "least" in cuts:
        return pgettext("band of numbers", "{least} and over").format(**cuts)
    if "low" in cuts:
        return pgettext("band of numbers", "{low} to under {high}").format(**cuts)
    return pgettext("band of numbers", "under {high}").format(**cuts)


def with_bands_shown(group: str) -> str:
    """A group's name in the reader's language, also where it says “not recorded”. Never store it."""
    if is_english():
        return group
    shown = _BAND.sub(_band, group)
    return _UNRECORDED.sub(_unrecorded, shown) if "not recorded" in shown else shown
