"""The threshold for accuracy, which the plan takes from the answers so that it is fixed with the limits."""

from fairbridge.core.answers import in_words as answer_in_words
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.results import AccuracyThreshold
from fbd_engine.core import canonical, formats
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_

QUESTIONS = (
    "accuracy_measure",
    "error_measure",
    "accuracy_metric",
    "accuracy_direction",
    "accuracy_threshold",
)
#: A measure that the team tests outside the product.
OWN_MEASURE = "other"


def threshold(evaluation: Evaluation) -> AccuracyThreshold | None:
    answers = evaluation.counted
    if "accuracy_threshold" not in answers or any(each.key in QUESTIONS for each in evaluation.needed):
        return None
    question = "error_measure" if "error_measure" in answers else "accuracy_measure"
    measure, limit = answers.get(question, OWN_MEASURE), float(answers["accuracy_threshold"])
    if measure != OWN_MEASURE:
        label = answer_in_words(evaluation.book, question, measure)
        return {"measure": measure, "label": label, "limit": limit, "at_least": question != "error_measure"}
    return {
        "measure": measure,
        "label": N_("The team's own measure"),
        "limit": limit,
        "at_least": answers.get("accuracy_direction") != "lower",
        "definition": canonical.digest("content", answers.get("accuracy_metric")),
    }


def is_share(threshold: AccuracyThreshold) -> bool:
    """Otherwise it is in the unit of an error, or of the team's own measure."""
    return threshold["at_least"] and threshold["measure"] != OWN_MEASURE


def in_words(threshold: AccuracyThreshold) -> str:
    limit = threshold["limit"]
    figure = _("{percent:g}%").format(percent=limit) if is_share(threshold) else formats.figure(limit, "g")
    words = _("at least {figure}") if threshold["at_least"] else _("at most {figure}")
    return words.format(figure=figure)
