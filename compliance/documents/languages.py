"""What a translation does with the team's own text, which the product never translates."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django.apps import apps
from django.db import models
from django.utils.translation import gettext as _

from compliance import selectors
from compliance.core import editions, own_text
from compliance.core.editions import Content
from compliance.documents.sources import Draft
from compliance.models import Statement, Translation
from fairbridge.models import Answer
from fbd_engine.core import blocks
from fbd_engine.core.messages import VERBATIM, is_message
from fbd_engine.models import Cycle, Record
from fbd_engine.models.erasing import blanked, erasers
from fbd_engine.models.projects import per_cycle

#: Fields and statements that hold names and addresses, which are the same in every language.
_NAMES = ("name", "judged_by", "supplier", "system", "contact")
_PARTIES = ("provider", "deployer", "representative", "incident_provider", "incident_deployer")


def _strings(value: Any) -> Iterator[str]:
    if is_message(value):
        yield from _strings(value["values"]) if value["key"] == VERBATIM else ()
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
    elif isinstance(value, str) and any(map(str.isalpha, value)):
        yield value.strip()


def _typed_in(model: type[Record]) -> list[str]:
    """The fields that hold prose. Those that can be erased are those that people type into."""
    return [
        name
        for name, eraser in erasers(model).items()
        if name not in _NAMES
        and eraser is blanked
        and (model is Answer or isinstance(model._meta.get_field(name), models.CharField | models.TextField))
    ]


@per_cycle
def written(cycle: Cycle, before: int | None) -> set[str]:
    """Every text that people typed into the project, or only those from before that event."""
    texts: set[str] = set()
    for model in apps.get_models():
        if issubclass(model, Record) and model is not Translation and (names := _typed_in(model)):
            rows: Any = model._default_manager.filter(cycle__project=cycle.project)
            rows = rows.filter(seq__lt=before) if before else rows
            rows = rows.exclude(key__in=_PARTIES) if model is Statement else rows
            texts.update(text for row in rows.values_list(*names) for text in _strings(list(row)))
    return texts


def translated(
    content: Content, original: Draft, texts: Collection[str], supplied: Mapping[str, Translation]
) -> Content:
    """``content`` has the product's words in the new language, and the team's ``texts`` as they wrote them.

    A pack's proposal that the team took unchanged is already translated, and so is not found in it.
    """
    code = editions.language_of(original.content)
    found = own_text.printed_in(content, {*texts, *supplied})
    words = {text: supplied[text].text if text in supplied else own_text.marked(text, code) for text in found}
    result: Content = own_text.replaced(content, words)
    result["translates"] = {"language": code, "digest": original.digest}
    result["untranslated"] = [text for text in found if text not in supplied]
    for section in result["sections"]:
        # A notice is of no use to people who cannot read it.
        if any(block["type"] == "quote" and f"[{code}] " in block["text"] for block in section["blocks"]):
            section["blocks"].append(blocks.gap(_("the notice's wording in this language")))
            section["status"] = "missing"
    return result


def marked(cycle: Cycle, added: editions.Appendix, original: editions.Appendix) -> editions.Appendix:
    """Nobody approves what is added on issuing, so the team's text in it stays as they wrote it."""
    found = own_text.printed_in(added, own_text.printed_in(original, written(cycle, None)))
    code = selectors.own_language(cycle)
    result: editions.Appendix = own_text.replaced(
        added, {text: own_text.marked(text, code) for text in found}
    )
    result["untranslated"] = found
    return result
