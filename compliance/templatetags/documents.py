from collections.abc import Mapping
from typing import Any

from django import template
from django.template.base import FilterExpression, Parser, Token
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.translation import gettext_lazy as _

from compliance.core.editions import notices_in
from compliance.models import Document
from fbd_engine.core import language
from fbd_engine.core.citing import cite

register = template.Library()
register.filter("cited", cite)

_STATES = {
    "evidenced": (_("Has evidence"), "good"),
    "stated": (_("Team's word"), "open"),
    "not_applicable": (_("Not applicable"), "quiet"),
    "missing": (_("Missing"), "warn"),
    "draft": (_("Draft"), "quiet"),
    "ready": (_("Ready to issue"), "open"),
    "issued": (_("Issued"), "good"),
    "superseded": (_("Superseded"), "warn"),
    "changed": (_("Changed"), "open"),
    "added": (_("Added"), "open"),
    "removed": (_("Removed"), "open"),
}


@register.filter
def state(key: str) -> str:
    words, tone = _STATES[key]
    return format_html('<span class="tag tag-{}">{}</span>', tone, words)


@register.filter
def sectioned(url: str) -> str:
    """A link to a statement, with its section. The API names it in the fragment, which no server sees."""
    page, mark, key = url.partition("#id_")
    return f"{page}&item={key}{mark}{key}" if mark and "/statements/?" in page else url


@register.filter
def at(mapping: Mapping[str, Any] | str, key: str) -> Any:
    return mapping.get(key, "") if isinstance(mapping, Mapping) else ""


@register.filter
def handouts(document: Document) -> list[tuple[str, str]]:
    """The title and address of each notice in it."""
    if document.kind != Document.Kind.NOTICES:
        return []
    address = document.cycle.project.url("document", document.pk)
    return [
        (title, f"{address}?notice={number}")
        for number, (title, _words) in notices_in(document.content).items()
    ]


class _InLanguage(template.Node):
    def __init__(self, edition: FilterExpression, inside: template.NodeList) -> None:
        self.edition, self.nodelist = edition, inside

    def render(self, context: template.Context) -> str:
        edition = self.edition.resolve(context)
        with language.speaking(edition.language):
            return mark_safe(edition.foreign.tagged(self.nodelist.render(context)))


@register.tag
def in_language_of(parser: Parser, token: Token) -> template.Node:
    """What it encloses is in a document's language, whatever the page's."""
    edition, inside = parser.compile_filter(token.split_contents()[1]), parser.parse(("endin_language_of",))
    parser.delete_first_token()
    return _InLanguage(edition, inside)
