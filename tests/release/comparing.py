"""Where a result departs from a release's. New fields are no departure, and nor is new wording.

With FBD_TEST_WORDING=same, sentences must also be the same to the letter.
"""

import math
import os
import re

SAME_WORDING = os.environ.get("FBD_TEST_WORDING") == "same"

#: The fields that are written for people. Other text is a key or the user's own, and must not change.
_WORDED = {
    *("detail", "disclaimer", "feature", "finding", "headline", "hint", "label", "limit_note", "means"),
    *("message", "notes", "objections", "options", "reason", "reasons", "says", "statement", "summary"),
    *("boundary", "method", "source", "text", "title", "warnings", "why", "words", "answer"),
}
#: These depend on the clock, or on the versions installed, so only their type is kept.
_PASSING = {"seconds", "time", "timestamp", "libraries", "pack", "packs"}
#: Rule packs may gain questions, metrics, tasks and rules, so these lists are matched by the field named.
_GROWING = {
    "questions": "key",
    "next_questions": "key",
    "not_chosen": "key",
    "tasks": "key",
    "trace": "rule",
    "answers": "question",
}
#: A message's key, or a sentence with a place left unfilled.
_UNWORDED = re.compile(r"^[a-z_]+(\.[a-z_]+)+$|\{\w+[^{} ]*\}|%\(\w+\)|Message\(")


def assert_kept(released, present, corrected=None):
    """``corrected`` is a pattern for the paths at which the release was wrong."""
    problems = [
        found for found in departures(released, present) if not (corrected and re.match(corrected, found))
    ]
    assert not problems, "\n".join([f"{len(problems)} departures from the release:", *problems[:40]])


def departures(released, present, path="", worded=False):
    if type(released) is int and type(present) is float and abs(released) <= 2:
        # A bound that was cut off at the end of its scale was printed without decimals.
        released = float(released)
    if type(released) is not type(present):
        yield f"{path} was {released!r:.200}, and is now {present!r:.200}"
    elif isinstance(released, dict):
        for name, value in released.items():
            if name not in present:
                yield f"{path}.{name} is gone"
            else:
                yield from _field(name, value, present[name], path)
    elif isinstance(released, list):
        if len(released) != len(present):
            yield f"{path} had {len(released)} entries, and now has {len(present)}: {present!r:.300}"
        for position, pair in enumerate(zip(released, present, strict=False)):
            yield from departures(*pair, f"{path}[{position}]", worded)
    elif not _same(released, present, worded):
        yield f"{path} was {released!r}, and is now {present!r}"


def _field(name, released, present, parent):
    if name in _PASSING and type(released) is type(present):
        return
    if name == "hint" and released == "" and not SAME_WORDING:
        # A question may gain help.
        return
    if name == "goals" and isinstance(present, list):
        # A method may come to aim at newer metrics too.
        present = [metric for metric in present if metric in released]
    if name == "checks" and ".groupings[" in parent:
        # Newer metrics follow those of the release.
        present = present[: len(released)]
    if name in _GROWING and isinstance(released, list) and isinstance(present, list):
        released, present = ({row[_GROWING[name]]: row for row in rows} for rows in (released, present))
    worded = name in _WORDED or parent.endswith(".options")
    yield from departures(released, present, f"{parent}.{name}", worded)


def _same(released, present, worded):
    if isinstance(released, float):
        # Fitted models differ in their last digits from one processor to another.
        return math.isclose(released, present, rel_tol=1e-7, abs_tol=1e-10)
    if worded and isinstance(released, str) and " " in released and not SAME_WORDING:
        return released == present or is_english(present)
    return released == present


def is_english(text):
    return bool(re.search("[A-Za-z]{2}", text)) and not _UNWORDED.search(text)
