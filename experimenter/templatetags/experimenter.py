from typing import Any

from django import template
from django.utils.safestring import mark_safe

from experimenter.core.report import draw

register = template.Library()


@register.filter
def svg(chart: dict[str, Any], shape: str = "") -> str:
    """Safe because the chart escapes every text that it draws."""
    return mark_safe(draw(chart, compact=shape == "compact"))
