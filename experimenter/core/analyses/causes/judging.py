"""The direct and unjustified parts against their limit, and the ways in which a pass could be unearned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from experimenter.core.analyses.causes.adjusting import Term, strength_to_move
from experimenter.core.analyses.causes.comparing import Split, size_of
from experimenter.core.stats.intervals import TAIL
from experimenter.core.stats.judging import Gap, Interval, check_of, is_within, judge
from experimenter.core.stats.results import Check, Doubt
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict

#: What a plan or ``--limit`` calls the direct and the unjustified part together.
METRIC = "unjustified_gap"


@dataclass(frozen=True)
class Compared:
    """One group's split, with what its verdict needs besides."""

    by: tuple[str, ...]
    group: str
    reference: str
    split: Split
    #: The inputs that the team has justified, be they paths or background.
    justified: Sequence[str]
    #: The inputs that track this group closely, and those that alone nearly fix a recorded decision.
    proxies: Sequence[str]
    copies: Sequence[str]
    #: The larger of the two sides' shares with no decision.
    undecided: float


@dataclass(frozen=True)
class Judged:
    check: Check
    #: The position of the group that sets the verdict.
    deciding: int
    #: For each group, and for the verdict as a whole.
    hidden_causes: list[float | None]
    hidden_cause: float | None


def judged(groups: Sequence[Compared], limit: float | None, doubts: Sequence[Doubt]) -> Judged:
    """``doubts`` are those about the table as a whole."""
    large = [at for at, each in enumerate(groups) if not each.split.is_small]
    tail = TAIL / max(len(large), 1)
    sizes = {at: size_of(groups[at].split.contrasts, tail) for at in large if groups[at].split.contrasts}
    strengths = [_hidden_cause(each.split, limit, tail) for each in groups]
    failing = [at for at, size in sizes.items() if _verdict(size, limit) == Verdict.FAIL]
    blocked = [at for at in large or [0] if groups[at].split.obstacle]
    if blocked and not failing and (limit is not None or not sizes):
        compared = groups[blocked[0]]
        why = message("causes.for_group", group=compared.group, reason=compared.split.obstacle)
        return Judged(check_of(METRIC, why, limit), blocked[0], strengths, None)

    if failing or limit is None:
        deciding = max(sizes, key=lambda at: (sizes[at].low, groups[at].split.pair.smaller))
    else:
        deciding = max(sizes, key=lambda at: sizes[at].high)
    widest = replace(sizes[deciding], between=[groups[deciding].group, groups[deciding].reference])
    gap = Gap(widest, widest, not_judged=[each.group for each in groups if each.split.is_small])
    if limit is not None and _verdict(widest, limit) == Verdict.PASS:
        judged_groups = [groups[at] for at in large]
        raised = [doubt for each in judged_groups for doubt in _doubts(each, limit)]
        raised += [*_opposite_sides(judged_groups, limit), *doubts]
        gap = replace(gap, doubts=list({doubt.key: doubt for doubt in reversed(raised)}.values())[::-1])
    check = check_of(METRIC, gap, limit)
    if deciding in blocked:
        # The sum of two parts is only a floor under their sizes.
        check = check.model_copy(update={"value": None, "high": None})
    known = [strength for at in failing or large if (strength := strengths[at]) is not None]
    # A pass falls with its weakest group, and a fail only with its strongest.
    overall = {Verdict.PASS: min, Verdict.FAIL: max}.get(check.verdict) if check.verdict else None
    strength = overall(known, default=None) if overall else None
    return Judged(check, deciding, strengths, strengths[deciding] if limit is None else strength)


def _verdict(size: Interval, limit: float | None) -> Verdict | None:
    return judge(Gap(size, size), limit).verdict


def _is_within(known: Term | Message, limit: float) -> bool:
    return isinstance(known, Term) and _verdict(size_of([known]), limit) == Verdict.PASS


def _hidden_cause(split: Split, limit: float | None, tail: float) -> float | None:
    """The weakest that could bring an interval to the limit or, with none, to zero."""
    terms = split.contrasts
    if not terms:
        return None
    if not split.obstacle and limit is not None and _verdict(size_of(terms, tail), limit) == Verdict.PASS:
        room = [(limit - abs(term.value) - term.margin(), term.exposure) for term in terms]
        return min((each for pair in room if (each := strength_to_move(*pair)) is not None), default=None)
    excess = [
        (abs(term.value) - term.margin(tail / len(terms)) - (limit or 0), term.exposure) for term in terms
    ]
    strengths = [strength_to_move(*pair) for pair in excess if pair[0] > 0]
    return max((each for each in strengths if each is not None), default=None)


def _doubts(compared: Compared, limit: float) -> Iterator[Doubt]:
    """For a group whose interval lies within the limit."""
    split, diagram, group = compared.split, compared.split.diagram, compared.group

    def rests_on(inputs: Sequence[str]) -> bool:
        kept = [name for name in diagram.excused if name not in inputs]
        return bool(inputs) and not _is_within(split.remaining(kept), limit)

    # They add up, so that two such inputs cannot each stand in for the other.
    set_aside = [name for name in diagram.background if name not in compared.justified]
    if rests_on(set_aside):
        yield _doubt("unjustified_background", group=group, inputs=set_aside)
    elif set(diagram.inputs) <= set(compared.justified) and rests_on(diagram.inputs):
        yield _doubt("all_justified", group=group)
    else:
        for key, suspects in (("justified_proxy", compared.proxies), ("copies_decision", compared.copies)):
            named = [name for name in diagram.excused if name in suspects and name not in set_aside]
            set_aside += named
            if named and rests_on(set_aside):
                yield _doubt(key, group=group, inputs=named)
                break

    pair, room = split.pair, limit - size_of(split.contrasts).high
    if diagram.excused:
        own_rate = pair.mean(split.results, pair.group)
        reverse = own_rate - pair.carried(split.results, diagram.excused, reverse=True)
        if not is_within(abs(reverse.value), limit, at_least=False):
            yield _doubt("other_reference", group=group, gap=abs(reverse.value))
    if (split.unmatched or 0) > room:
        yield _doubt("thin_overlap", group=group, share=split.unmatched)
    if compared.undecided > room:
        yield _doubt("undecided", group=group, share=compared.undecided)
    rates = [pair.mean(split.results, side).value for side in (pair.group, pair.reference)]
    if min(max(rates), 1 - min(rates)) <= limit:
        yield _doubt("too_rare", group=group)


def _opposite_sides(groups: Sequence[Compared], limit: float) -> Iterator[Doubt]:
    """A reference in the middle must not halve the gap between two other groups."""
    for by in dict.fromkeys(each.by for each in groups):
        gaps = sorted((each.split.contrasts[0].value, each.group) for each in groups if each.by == by)
        (lowest, group), (highest, other) = gaps[0], gaps[-1]
        if not is_within(highest - lowest, limit, at_least=False):
            yield _doubt("opposite_sides", group=group, other=other, gap=highest - lowest)


def _doubt(key: str, **values: object) -> Doubt:
    return Doubt(key=key, message=message(f"causes.{key}", **values))
