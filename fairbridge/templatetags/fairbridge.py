from django import template

from fairbridge.core.advice import CERTAINTY_NOTES, STANCES

register = template.Library()


@register.filter
def certainty(mark: str) -> str:
    """The caveat on a source. Enacted law has none."""
    return CERTAINTY_NOTES.get(mark, "")


@register.filter
def stance(key: str) -> str:
    return STANCES[key]
