from typing import Any

from django import template
from django.utils.safestring import mark_safe

from synthetic.core.charts import draw

register = template.Library()


@register.filter
def sweep_svg(chart: dict[str, Any]) -> str:
    """Safe because the chart escapes every text that it draws."""
    return mark_safe(draw(chart))
