from django import template

from fairbridge.core import accuracy, advice, wording
from fairbridge.core.advice import CERTAINTY_NOTES, STANCES
from fairbridge.core.results import PlanContent, PlannedMetric, ProposedRisk
from fairbridge.models import Risk
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import listed

register = template.Library()


@register.filter
def certainty(mark: str) -> str:
    """The caveat on a source. Enacted law has none."""
    return CERTAINTY_NOTES.get(mark, "")


@register.filter
def stance(key: str) -> str:
    return STANCES[key]


@register.filter
def metric_label(key: str) -> str:
    """The name that results use, whatever an older pack called it."""
    return METRICS[key].label


@register.filter
def limit_in_words(metric: PlannedMetric) -> str:
    return advice.limit_in_words(metric["key"], metric["limit"] or 0)


@register.filter
def gap_in_words(limit: float) -> str:
    return advice.limit_in_words("demographic_parity", limit)


@register.filter
def grounds(plan: PlanContent, has_data: bool) -> str:
    labels = [each["label"] for each in plan["attributes"] if each["has_data"] is has_data]
    return listed([label[:1].lower() + label[1:] for label in labels], most=len(labels))


@register.filter
def rating(risk: ProposedRisk) -> str:
    return Risk(likelihood=risk["likelihood"], severity=risk["severity"]).rating


register.filter("shown", wording.shown)
register.filter("threshold_in_words", accuracy.in_words)
