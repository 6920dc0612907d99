"""The nominated run's accuracy against the plan's threshold, for the gate and for documents."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from experimenter import selectors
from experimenter.core.reports.accuracy import position
from experimenter.core.stats.accuracy import against
from experimenter.core.stats.judging import Interval
from experimenter.gates import result_evidence
from experimenter.models import Run
from experimenter.services import runs
from fairbridge import selectors as rules
from fairbridge.core.accuracy import OWN_MEASURE, in_words
from fairbridge.core.results import AccuracyThreshold
from fbd_engine.checks import Check, Status
from fbd_engine.core.verdicts import Verdict
from fbd_engine.manifests import Evidence
from fbd_engine.models import Cycle

#: The questions that give the result of a measure which the team tests itself.
_REPORTED = ("accuracy_low", "accuracy_value", "accuracy_high")


@dataclass(frozen=True)
class Finding:
    status: Status
    words: str


def finding(cycle: Cycle, run: Run) -> Finding | None:
    """None if the run's plan sets no threshold."""
    if (threshold := run.plan.accuracy) is None:
        return None
    if run.accuracy:
        return Finding(Status(run.accuracy.verdict), run.accuracy_in_words)
    return _reported(cycle, threshold)


def _reported(cycle: Cycle, threshold: AccuracyThreshold) -> Finding:
    """The team's own figures can fail, but the product has measured nothing that it could call a pass."""
    answers = rules.evaluation(cycle).counted
    if any(key not in answers for key in _REPORTED):
        return Finding(Status.MISSING, _("Give the result that you measured, with its interval."))
    low, value, high = (answers[key] for key in _REPORTED)
    if low == high or not low <= value <= high:
        words = _("Give an interval whose lower end is below its upper end, with the result between them.")
        return Finding(Status.MISSING, words)
    verdict = against(Interval(value, low, high), threshold["limit"], at_least=threshold["at_least"])
    stated = _(
        "The team reports {value:g} (95% interval {low:g} to {high:g}) from its own test, against a "
        "threshold of {threshold}."
    ).format(value=value, low=low, high=high, threshold=in_words(threshold))
    status = Status.UNTESTED if verdict == Verdict.PASS else Status(verdict)
    return Finding(status, f"{stated} {position(verdict)}")


def threshold_met(cycle: Cycle) -> Iterator[Check]:
    nomination, url = selectors.nomination(cycle), cycle.project.url
    if nomination is None or runs.obstacle_to_nominating(cycle, nomination.run):
        return
    run, label = nomination.run, _("Accuracy")
    threshold, found = run.plan.accuracy, finding(cycle, run)
    if threshold is None or found is None:
        words = _("The plan sets no threshold. The rules ask for one only from a high-risk provider.")
        yield Check("accuracy", label, Status.NOT_COMPUTABLE, words, url("plan"), waivable=True)
        return
    evidence, link, action = [result_evidence(run)], url("run", run.pk), _("See the result")
    if threshold["measure"] == OWN_MEASURE:
        if not rules.evaluation(cycle).counted.keys() >= set(_REPORTED):
            # The model questionnaire holds the gate until they are given.
            return
        link, action = url("questions", "model", "accuracy_result"), _("See the reported accuracy")
        # A waiver is for these figures, and no others.
        evidence += [
            Evidence.of(rules.answers(cycle)[key], f"answer.{key}", *rules.stored_answer(cycle, key))
            for key in _REPORTED
        ]
    yield Check("accuracy", label, found.status, found.words, link, action, evidence, waivable=True)
