import re
from datetime import date
from html import unescape
from typing import Any

from django import template
from django.contrib.humanize.templatetags import humanize
from django.forms import BoundField
from django.template import defaultfilters
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext_lazy as _

from fbd_engine import glossary, unsaved
from fbd_engine.core import formats, language
from fbd_engine.core.blocks import Block
from fbd_engine.core.markup import Markup
from fbd_engine.core.messages import say
from fbd_engine.core.text import quote

register = template.Library()
register.simple_tag(static, name="static")
register.filter(say)
register.filter(quote)
register.filter("figure", formats.figure)
register.filter("typed_texts", unsaved.texts)

#: State to its words and its tone. The words carry the meaning, so colour is never the only signal.
_TAGS = {
    "done": (_("Done"), "good"),
    "missing": (_("To do"), "open"),
    "pass": (_("Pass"), "good"),
    "fail": (_("Fail"), "bad"),
    "inconclusive": (_("Inconclusive"), "warn"),
    "not_computable": (_("Not computable"), "warn"),
    "exempt": (_("Not required"), "quiet"),
    "untested": (_("Not tested here"), "warn"),
    "finished": (_("Done"), "good"),
    "review_due": (_("Review due"), "warn"),
    "reopened": (_("Reopened"), "bad"),
    "waived": (_("Waived"), "warn"),
    "not_started": (_("Not started"), "quiet"),
    "in_progress": (_("In progress"), "open"),
    "ready": (_("Ready to submit"), "open"),
    "in_review": (_("Awaiting review"), "open"),
    "changes_requested": (_("Changes requested"), "warn"),
    "approved": (_("Approved"), "good"),
    "stale": (_("Approval lapsed"), "bad"),
    "monitoring": (_("In service"), "open"),
    "closed": (_("Closed"), "quiet"),
    "retired": (_("Retired"), "quiet"),
    "queued": (_("Waiting"), "open"),
    "running": (_("Running"), "open"),
    "failed": (_("Did not finish"), "bad"),
    "cancelled": (_("Cancelled"), "quiet"),
    "nominated": (_("Nominated"), "open"),
    "current": (_("Current"), "good"),
    "superseded": (_("Superseded"), "quiet"),
    "outdated": (_("Out of date"), "warn"),
    "breach": (_("Limit broken in service"), "bad"),
    "none_open": (_("None open"), "quiet"),
    "tested": (_("To be tested"), "open"),
    "suspended": (_("Suspended"), "bad"),
    "raised": (_("Not acknowledged"), "bad"),
    "acknowledged": (_("Acknowledged"), "warn"),
    "resolved": (_("Resolved"), "quiet"),
    "unassessed": (_("To be assessed"), "open"),
    "report_due": (_("Report due"), "bad"),
    "overdue": (_("Report overdue"), "bad"),
    "investigating": (_("Open"), "open"),
    "delivered": (_("Delivered"), "good"),
    "undelivered": (_("Not delivered"), "bad"),
    "unread": (_("New"), "open"),
    "out_of_service": (_("Out of service"), "quiet"),
    "attention": (_("Needs attention"), "warn"),
    "unchecked": (_("Not checked"), "warn"),
    "purged": (_("Purged"), "quiet"),
    "archived": (_("Archived"), "quiet"),
    "rechecking": (_("Being rechecked"), "warn"),
    "unverified": (_("Trail does not verify"), "bad"),
    "unreadable": (_("Cannot be worked out"), "bad"),
    "unsent": (_("Not sent"), "quiet"),
    "unconfirmed": (_("Sent, with no answer"), "warn"),
    "draft": (_("Draft, not public"), "open"),
    "submitted": (_("Submitted, not public"), "open"),
    "published": (_("Published"), "good"),
    "rejected": (_("Rejected"), "bad"),
    "withdrawn": (_("Withdrawn"), "quiet"),
    "reply_due": (_("Reply due"), "open"),
    "reply_overdue": (_("Reply overdue"), "bad"),
    "explained": (_("Explained"), "good"),
    "explained_late": (_("Explained late"), "warn"),
    "unexplained": (_("Closed without a letter"), "quiet"),
    "unanswered": (_("Never answered"), "warn"),
    "gap": (_("No data: a gap"), "warn"),
}


#: Django's formats of dates for people to read. Any other, such as an input's ``Y-m-d``, is left to Django.
_DATES = {
    "j F Y": "%-d %B %Y",
    "j F Y, H:i": "%-d %B %Y, %H:%M",
    "j M Y": "%-d %b %Y",
    "j M Y, H:i": "%-d %b %Y, %H:%M",
}


@register.filter("date", expects_localtime=True)
def local_date(value: Any, form: str | None = None) -> str:
    """Takes the place of Django's, which would translate the month but keep the English order."""
    if formats.is_english() or form not in _DATES or not isinstance(value, date):
        return defaultfilters.date(value, form)
    return formats.figure(value, _DATES[form])


@register.filter
def intcomma(value: Any) -> str:
    """Takes the place of Django's, so that a page and its results write a count alike."""
    return formats.figure(value, ",") if isinstance(value, int) else humanize.intcomma(value)


def tag_words(state: str | None) -> str:
    return str(_TAGS[state][0]) if state else ""


@register.filter
def tag(state: str | None) -> str:
    if not state:
        return ""
    words, tone = _TAGS[state]
    return format_html('<span class="tag tag-{}">{}</span>', tone, words)


@register.simple_tag(takes_context=True)
def blocks(context: template.Context, parts: list[Block], level: int = 2) -> SafeString:
    """The context may hold ``slots`` and ``file_links``, as `Markup` describes them."""
    markup = Markup(
        on_screen=True,
        level=level,
        file_links=context.get("file_links") or {},
        run_link=lambda run: context["project"].url("figures", run),
        slots=context.get("slots") or {},
    )
    return mark_safe(f'<div class="blocks">{markup.render(parts)}</div>')


@register.simple_tag(takes_context=True)
def printed(context: template.Context, parts: list[Block]) -> SafeString:
    return mark_safe(Markup(pictures=context.get("pictures") or {}).render(parts))


@register.simple_block_tag
def explained(content: SafeString) -> SafeString:
    """A page's content, and then the meaning of each term of art in it."""
    if 'data-spellings="' in content:
        # The glossary's own page.
        return content
    terms = glossary.used_in(unescape(re.sub(r"<[^>]*>", " ", content)))
    return content + render_to_string("engine/_terms.html", {"terms": terms})


@register.filter
def control(field: BoundField) -> Any:
    """The field's widget with Bootstrap's class for its kind."""
    kind = {"select": "form-select", "checkbox": "form-check-input"}.get(field.widget_type, "form-control")
    return field.as_widget(attrs={"class": f"{kind} is-invalid" if field.errors else kind})


@register.filter
def is_optional(field: BoundField) -> bool:
    """``data-needed`` marks a field that may be saved empty, but that a gate will ask for."""
    return not field.field.required and "data-needed" not in field.field.widget.attrs


@register.simple_tag
def spoken_language() -> dict[str, str]:
    code = language.current()
    return {"code": code, "name": language.offered().get(code, code)}
