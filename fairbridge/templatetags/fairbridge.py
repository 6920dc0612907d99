from datetime import date

from django import template

from fairbridge import selectors
from fairbridge.core import accuracy, advice, wording
from fairbridge.core.advice import CERTAINTY_NOTES, STANCES
from fairbridge.core.results import PlanContent, PlannedMetric, ProposedRisk, RuleChange
from fairbridge.models import Risk
from fbd_engine.core.formats import figure
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import pgettext
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import listed
from fbd_engine.models import Cycle

register = template.Library()


@register.filter
def certainty(mark: str) -> str:
    """The caveat on a source. Enacted law has none."""
    return _(CERTAINTY_NOTES.get(mark, ""))


@register.filter
def stance(key: str) -> str:
    return _(STANCES[key])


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
    return listed([wording.in_sentence(wording.shown(label)) for label in labels], most=len(labels))


@register.filter
def rating(risk: ProposedRisk) -> str:
    return Risk(likelihood=risk["likelihood"], severity=risk["severity"]).rating


@register.filter
def shown(text: str | list[str] | None) -> str | list[str]:
    """A pack's text, or several, in the reader's language."""
    return [wording.shown(each) for each in text] if isinstance(text, list) else wording.shown(text or "")


@register.filter
def entry(text: str, cycle: Cycle) -> str:
    return selectors.shown_entry(cycle, text)


@register.filter
def day(written: str) -> str:
    return figure(date.fromisoformat(written), "%Y-%m-%d") if written else ""


@register.filter
def difference(change: RuleChange) -> str:
    kinds = {
        "pack": _("Pack"),
        "page": _("Page"),
        "rule": _("Rule"),
        "ground": pgettext("of discrimination", "Ground"),
        "metric": _("Metric"),
    }
    changes = {
        "added": _("{kind} {key}: added"),
        "removed": _("{kind} {key}: removed"),
        "changed": _("{kind} {key}: changed"),
    }
    return changes[change["change"]].format(kind=kinds[change["kind"]], key=change["key"])


register.filter("in_sentence", wording.in_sentence)
register.filter("threshold_in_words", accuracy.in_words)
