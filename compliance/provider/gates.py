from collections.abc import Iterator

from django.utils.translation import gettext as _

from compliance.documents import drafts
from compliance.provider import selectors
from compliance.provider.selectors import Point
from fairbridge.selectors import stored_entry
from fbd_engine.checks import Check, Status
from fbd_engine.core.messages import message
from fbd_engine.core.text import quoted
from fbd_engine.manifests import Evidence
from fbd_engine.models import Cycle


def file_complete(cycle: Cycle) -> Iterator[Check]:
    """None of these can be waived, since the declaration states that they hold."""
    if not selectors.is_required(cycle) or not drafts.can_draft(cycle):
        return
    if selectors.inputs(cycle):
        yield _inputs(cycle)
    points = selectors.points(cycle)
    risks = [point for point in points if point.is_about_risk]
    yield _judged(cycle, "residual_risks", _("Residual risks"), risks, _("Judge the residual risks"))
    others = [point for point in points if not point.is_about_risk]
    yield _judged(cycle, "conformity", _("Conformity assessment"), others, _("Assess conformity"))


def _inputs(cycle: Cycle) -> Check:
    inputs = selectors.inputs(cycle)
    evidence = [
        Evidence.of(
            given,
            f"input.{name}",
            message("evidence.input", name=name),
            message("evidence.input_rules", unit=given.unit, allowed=given.allowed, blank=given.if_missing),
        )
        for name, given in inputs.items()
        if given
    ]
    missing = [name for name, given in inputs.items() if given is None]
    words = _("Each has its unit, its range and a rule for gaps.")
    if missing:
        words = _("Give the unit, the range and the rule for gaps of {names}.").format(
            names=quoted(missing, most=3)
        )
    status, link = Status.MISSING if missing else Status.DONE, cycle.project.url("inputs")
    return Check("inputs", _("The system's inputs"), status, words, link, _("Specify the inputs"), evidence)


def _judged(cycle: Cycle, key: str, label: str, points: list[Point], action: str) -> Check:
    evidence = [
        Evidence.of(
            judgement,
            f"judgement.{point.key}",
            message("evidence.residual_risk", title=stored_entry(cycle, point.risk.title))
            if point.risk
            else message(f"evidence.judged_{point.key}"),
            message(
                "evidence.upheld" if judgement.holds else "evidence.not_upheld",
                name=judgement.judged_by,
                reason=judgement.reason,
            ),
        )
        for point in points
        if (judgement := point.judgement)
    ]
    refused = [str(point.title) for point in points if point.judgement and not point.judgement.holds]
    waiting = [point for point in points if point.judgement is None]
    status, titles = Status.MISSING, [str(point.title) for point in waiting]
    if refused:
        status, titles = Status.FAIL, refused
        words = _("Not accepted: {points}. Put that right, and then judge it again.")
    elif any(point.latest for point in waiting):
        words = _("The run or the risks have changed. Judge again: {points}.")
    elif waiting:
        words = _("Still to judge: {points}.")
    else:
        status, words = Status.DONE, _("Each point is accepted, by a named person and with a reason.")
    words = words.format(points=quoted(titles, most=2))
    return Check(key, label, status, words, cycle.project.url("assessment"), action, evidence)
