"""Figures, gaps and limits in words."""

from collections.abc import Iterable

from experimenter.core.reports import advice, rounding
from experimenter.core.stats.results import AuditResult, Check, Estimate, Figure
from fbd_engine.core import formats
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import ngettext
from fbd_engine.core.messages import Message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import listed, quoted
from fbd_engine.core.verdicts import Verdict

_MOST_ROWS_ASKED = 100_000
_SCOPE = ("audit.where", "audit.joined", "audit.who_matched")


def percent(value: float | None) -> str:
    """For a table, in which a figure can be checked. A sentence takes its figures from `rounding`."""
    return _("undefined") if value is None else formats.figure(value, ".2%")


def span(low: str, high: str) -> str:
    return _("{low} to {high}").format(low=low, high=high)


def bounds(share: Figure) -> str:
    """Its interval in per cent, without the sign. Empty if it is undefined."""
    return (
        "–".join(formats.figure(end * 100, ".1f") for end in (share.low, share.high))
        if isinstance(share, Estimate)
        else ""
    )


def with_interval(value: str, interval: str) -> str:
    return _("{value} (95% interval {interval})").format(value=value, interval=interval)


def share_in_full(share: Estimate, *, at_least: float | None = None) -> str:
    value, low, high = (
        rounding.share(each, at_least=at_least) for each in (share.value, share.low, share.high)
    )
    return with_interval(value, span(low, high))


def _digits(metric: str, value: float, limit: float | None) -> str:
    declared = METRICS[metric]
    is_share = not (declared.is_ratio or declared.is_unbounded)

    def write(more: int) -> str:
        if declared.is_ratio:
            return f"{value:.{3 + more}f}"
        if is_share:
            return f"{value:.{1 + more}%}"
        return rounding.digits(value, more) if declared.unit == "own" else f"{value:.{2 + more}f}"

    written = rounding.beside(limit, value, write, at_least=declared.is_ratio)
    return formats.localised(written.removesuffix("%") if declared.unit == "points" else written)


def _in_unit(metric: str, digits: str) -> str:
    if METRICS[metric].comparison == "multiple":
        return _("{amount} times").format(amount=digits)
    if METRICS[metric].unit == "deviations":
        return _("{amount} SD").format(amount=digits)
    if METRICS[metric].unit == "points" and not METRICS[metric].is_ratio:
        return _("{amount} points").format(amount=digits)
    return digits


def amount(metric: str, value: float | None, limit: float | None = None, *, infinite: bool = False) -> str:
    """A gap in its unit, or a ratio as it is. With ``infinite``, that is what None stands for."""
    if value is None:
        return _("any number of times") if infinite else _("undefined")
    return _in_unit(metric, _digits(metric, value, limit))


def bare_amount(metric: str, value: float | None, limit: float | None = None) -> str:
    """For the first of two amounts, which share the second's unit."""
    return _("undefined") if value is None else _digits(metric, value, limit)


def interval(metric: str, low: float | None, high: float | None, limit: float | None = None) -> str:
    """Empty for a gap that is undefined, and for a declared share, which is exact."""
    if low is None or METRICS[metric].unit == "percent":
        return ""
    if high is None:
        return _("{low} or more").format(low=amount(metric, low, limit))
    return span(_digits(metric, low, limit), amount(metric, high, limit))


def times_as_often(ratio: float, limit: float | None = None) -> str:
    """In words where a whole number is within a twentieth of it."""
    words = {
        2: _("twice as often"),
        3: _("three times as often"),
        4: _("four times as often"),
        5: _("five times as often"),
        6: _("six times as often"),
        7: _("seven times as often"),
        8: _("eight times as often"),
        9: _("nine times as often"),
        10: _("ten times as often"),
    }
    whole = round(ratio)
    if (
        whole in words
        and abs(ratio - whole) <= ratio / 20
        and (not limit or (whole > limit) == (ratio > limit))
    ):
        return _("about {how_often}").format(how_often=words[whole])
    places = 2 if ratio < 2 else 1
    digits = rounding.beside(limit, ratio, lambda more: f"{ratio:.{places + more}f}", at_least=False)
    return _("{ratio} times as often").format(ratio=formats.localised(digits))


def _limit_amount(metric: str, limit: float) -> str:
    if METRICS[metric].is_ratio or METRICS[metric].is_unbounded:
        return _in_unit(metric, formats.figure(limit, "g"))
    return _in_unit(
        metric,
        formats.localised(f"{limit * 100:g}%")
        if METRICS[metric].unit == "percent"
        else formats.figure(limit * 100, "g"),
    )


def limit_text(metric: str, limit: float | None) -> str:
    if limit is None:
        return _("reported only")
    form = _("at least {limit}") if METRICS[metric].is_ratio else _("at most {limit}")
    return form.format(limit=_limit_amount(metric, limit))


def _subject(check: Check) -> str:
    if check.metric == "uncovered_share":
        return _("The share of users left untested")
    if check.metric == "group_regression":
        plain, named = _("The largest worsening"), _("The largest worsening, for {groups},")
    elif METRICS[check.metric].comparison == "multiple":
        plain, named = _("The highest ratio"), _("The highest ratio, between {groups},")
    elif METRICS[check.metric].is_ratio:
        plain, named = _("The lowest ratio"), _("The lowest ratio, between {groups},")
    else:
        plain, named = _("The largest gap"), _("The largest gap, between {groups},")
    return named.format(groups=quoted(check.between)) if check.between else plain


def is_at_limit(check: Check) -> bool:
    """So near it that the estimate of the rows that would settle it is of no use."""
    return (check.more_in_table or check.more_rows or 0) > _MOST_ROWS_ASKED


def scope(notes: Iterable[Message]) -> list[str]:
    """The notes that say whom a result speaks of. They belong beside its verdict."""
    return list(dict.fromkeys(str(note) for note in notes if note.key in _SCOPE))


def finding(check: Check) -> str:
    """The gap, its interval and its limit, and what keeps an inconclusive one open."""
    if check.low is None:
        # Translators: {reason} is a main clause with no capital or full stop, so write “Reason: {reason}.”
        sentence = _("It cannot be computed, because {reason}. {remedy}")
        return sentence.format(reason=check.reason, remedy=advice.remedy(check.reason)).rstrip()
    metric, limit = check.metric, check.limit
    figure = _("infinite") if check.value is None else amount(metric, check.value, limit)
    if limit is None:
        # Translators: here and in the next two, {gap} is the subject, such as “The largest gap”.
        opening = _("{gap} is {figure}.")
    elif METRICS[metric].is_ratio:
        opening = _("{gap} is {figure}, and it must be at least {limit}.")
    else:
        opening = _("{gap} is {figure}, and the limit is {limit}.")
    sentences = [opening.format(gap=_subject(check), figure=figure, limit=_limit_amount(metric, limit or 0))]
    if ends := interval(metric, check.low, check.high, limit):
        sentences.append(_("Allowing for chance, it could be {range} (95% interval).").format(range=ends))
    if check.verdict == Verdict.INCONCLUSIVE:
        # Translators: {reason} is a main clause with no capital or full stop, so write “Reason: {reason}.”
        sentences.append(_("This is inconclusive, because {reason}.").format(reason=check.reason))
    if is_at_limit(check):
        sentence = _("If the gap stayed as it is, even {count:,} more rows would not settle it.")
        sentences.append(sentence.format(count=_MOST_ROWS_ASKED))
    elif check.more_in_table:
        sentence = _(
            "About {count:,} more rows in the table would probably settle it, "
            "since {judged:,} of them would be held out to judge on."
        )
        sentences.append(sentence.format(count=check.more_in_table, judged=check.more_rows))
    elif check.more_rows:
        sentences.append(
            _("About {count:,} more rows would probably settle it.").format(count=check.more_rows)
        )
    if check.with_small_groups is not None:
        sentence = _("With the groups that were not judged, it is {figure}.")
        sentences.append(sentence.format(figure=amount(metric, check.with_small_groups, limit)))
    if not isinstance(check.without_small_groups, str):
        sentence = _("A group too small to judge sets it. Without such groups, it is {figure}.")
        sentences.append(sentence.format(figure=amount(metric, check.without_small_groups, limit)))
    if check.assumes:
        sentences.append(str(check.assumes))
    return " ".join(sentences)


def finding_with_doubts(check: Check) -> str:
    """For where one check stands alone, as at a gate."""
    return " ".join([*(str(doubt.message) for doubt in check.doubts), finding(check)])


def not_judged(audit: AuditResult, most: int = 12) -> list[str]:
    """Whom a pass does not speak for."""
    sentences = []
    if small := audit.too_small:
        sentences.append(_("Too small to judge: {groups}.").format(groups=listed(small, most=most)))
    for column, count in audit.unknown_apart.items():
        sentence = ngettext(
            "The {count:,} person with no recorded “{column}” was not judged as a group.",
            "The {count:,} people with no recorded “{column}” were not judged as a group.",
            count,
        )
        sentences.append(sentence.format(count=count, column=column))
    return sentences
