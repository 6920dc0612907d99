"""Whether a monitored batch shows the same thing as the test that was released."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from experimenter.core import values
from experimenter.core.auditing import MIN_GROUP
from experimenter.core.cases import Roles
from fbd_engine.core.text import quoted


@dataclass(frozen=True)
class Sample:
    roles: Roles
    #: Protected ground to the number of rows in each of its groups.
    groups: Mapping[str, Mapping[str | None, int]]


def compare(released: Sample, batch: Sample, *, trained: bool) -> dict[str, Any]:
    """``differences`` are all told to the reader. ``comparable`` is false if one of them rules out a pass.

    ``trained`` says that the released model was trained here, so its data's decisions were not its own.
    """
    found = [*_absences(released, batch), *_redefinitions(released.roles, batch.roles, trained)]
    return {"differences": [words for words, _ in found], "comparable": not any(grave for _, grave in found)}


def _absences(released: Sample, batch: Sample) -> Iterator[tuple[str, bool]]:
    for ground in sorted(released.groups.keys() & batch.groups.keys()):
        before, now = released.groups[ground], batch.groups[ground]
        present = {values.same(label) for label in now if label}
        if absent := [label for label in before if label and values.same(label) not in present]:
            expected = max(before[label] for label in absent) * sum(now.values()) / sum(before.values())
            words = f"Tested before release, but absent from this batch and so not judged: {quoted(absent)}."
            yield words, expected >= MIN_GROUP


def _redefinitions(released: Roles, batch: Roles, trained: bool) -> Iterator[tuple[str, bool]]:
    def differ(what: str, before: Sequence[str], now: Sequence[str]) -> Iterator[tuple[str, bool]]:
        if set(map(values.same, before)) != set(map(values.same, now)):
            was, became = (quoted(list(each)) or "none" for each in (before, now))
            yield f"The {what} changed since the release, from {was} to {became}.", True

    if released.outcome and batch.outcome and batch.favourable:
        yield from differ("favourable outcome", released.favourable, batch.favourable)
    yield from differ("legitimate factors", released.given, batch.given)
    if len(batch.rename.get(batch.decision or "", {})) and batch.rename != released.rename:
        yield "Values of the decision were renamed for this batch.", False
    if trained:
        if not batch.decision:
            yield f"Decisions were not recorded, but worked out as {_rule(batch)[0]}.", False
    elif not batch.decision or released.decision:
        yield from differ("favourable decision", _rule(released), _rule(batch))


def _rule(roles: Roles) -> Sequence[str]:
    if roles.decision:
        return roles.favourable_decision or roles.favourable
    return [f"a score {'below' if roles.lower_is_favourable else 'of at least'} {roles.cutoff:g}"]
