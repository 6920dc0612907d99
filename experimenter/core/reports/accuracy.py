"""A run's accuracy against the plan's threshold, in words."""

from functools import partial

from experimenter.core.reports.phrases import share_in_full, span, with_interval
from experimenter.core.reports.rounding import beside, number, share
from experimenter.core.stats.accuracy import Accuracy
from experimenter.core.stats.results import AuditResult, Undefined
from fairbridge.core.accuracy import in_words
from fairbridge.core.results import AccuracyThreshold
from fbd_engine.core.language import gettext as _
from fbd_engine.core.verdicts import Verdict


def measured(audit: AuditResult, judged: Accuracy, threshold: AccuracyThreshold) -> str:
    label, least = threshold["label"], threshold["limit"] / 100
    if judged.estimate is None:
        figure = audit.overall.get(threshold["measure"])
        reason = figure.reason if isinstance(figure, Undefined) else _("the data holds no decisions")
        words = _(
            "{measure}: not known, because {reason}. The threshold is {threshold}. Test on a table that "
            "holds the decisions, and what really happened after both kinds."
        )
        return words.format(measure=label, reason=reason, threshold=in_words(threshold))
    stated = _("{measure}: {result}, against a threshold of {threshold}.").format(
        measure=label, result=share_in_full(judged.estimate, at_least=least), threshold=in_words(threshold)
    )
    return f"{stated} {_doubt(judged, least) or position(judged.verdict)}"


def measured_error(judged: Accuracy, threshold: AccuracyThreshold) -> str:
    terms = {"measure": threshold["label"], "threshold": in_words(threshold)}
    if (estimate := judged.estimate) is None:
        return _(
            "{measure}: not known. The threshold is {threshold}. Test on a table that holds the values, and "
            "what really happened."
        ).format(**terms)
    value, low, high = (
        beside(threshold["limit"], each, partial(number, each), at_least=False)
        for each in (estimate.value, estimate.low, estimate.high)
    )
    doubts = {
        "blind": _(
            "One number for everybody would have an error of {figure}, so that threshold shows nothing."
        ),
        "blanks": _("Some cases have no value or no actual one. With them it could be as high as {figure}."),
        "never_wrong": _("No value was wrong, which suggests that one column was copied from the other."),
        "rows": _("The doubt about this run's rows applies to its accuracy too."),
    }
    stated = _("{measure}: {result}, against a threshold of {threshold}.").format(
        result=with_interval(value, span(low, high)), **terms
    )
    said = (
        doubts[judged.doubt].format(figure=number(judged.figure))
        if judged.doubt
        else position(judged.verdict)
    )
    return f"{stated} {said}"


def _doubt(judged: Accuracy, threshold: float) -> str:
    sentences = {
        "blind": _("A system that ignores its inputs would score {figure}, so that threshold shows nothing."),
        "blanks": _("Some cases have no outcome or no decision. With them it could be as low as {figure}."),
        "never_wrong": _(
            "No decision was wrong, which suggests that the outcomes follow from the decisions."
        ),
        "rows": _("The doubt about this run's rows applies to its accuracy too."),
    }
    return (
        sentences[judged.doubt].format(figure=share(judged.figure or 0, at_least=threshold))
        if judged.doubt
        else ""
    )


def position(verdict: Verdict) -> str:
    if verdict == Verdict.PASS:
        return _("The whole interval meets it.")
    if verdict == Verdict.FAIL:
        return _("The whole interval misses it.")
    return _("The interval lies on both sides of it, so the test cannot tell.")
