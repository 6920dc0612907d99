"""Renders a document as HTML or as a PDF."""

from collections.abc import Mapping

from django.template.loader import render_to_string

from compliance.core import attachments
from compliance.core.editions import LEGAL_NOTICE, Edition, paragraphs_of
from fbd_engine.core import blocks, canonical, language, printing
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import MADE_UP


def html(edition: Edition, files: Mapping[str, bytes], *, styled: bool = True) -> str:
    """One page that needs nothing else. ``files`` has the bytes of each attached file, by its SHA-256."""
    pictures = {
        file["sha256"]: printing.inline("image/jpeg", attachments.picture(files[file["sha256"]]))
        for file in edition.files
        if attachments.is_picture(file["name"])
    }
    context = {
        "edition": edition,
        "pictures": pictures,
        "styles": styled and printing.styles(),
    }
    with language.speaking(edition.language):
        words = {
            "notice": _(LEGAL_NOTICE),
            "mark": edition.is_example and _(MADE_UP),
            "caveat": blocks.caveat(),
        }
        return edition.foreign.tagged(render_to_string("compliance/pdf.html", context | words))


def render(edition: Edition, data: object, files: Mapping[str, bytes]) -> bytes:
    """A PDF/A-3a file that carries ``data`` as JSON, and the attached files."""
    embedded = [(file["name"], file["text"], files[file["sha256"]]) for file in edition.files]
    with language.speaking(edition.language):
        return _write(html(edition, files, styled=False), data, embedded)


def render_blocks(title: str, project: str, parts: list[Block]) -> bytes:
    """A plain PDF/A-3a report with no cover, from `fbd_engine.core.blocks` in the language being spoken."""
    data = {"title": title, "project": project, "blocks": [*parts, *blocks.caveat()]}
    return _write(
        render_to_string("compliance/plain.html", data | {"language": language.current()}), data, []
    )


def render_notice(title: str, words: str, edition: Edition) -> bytes:
    """Nothing but the words that people get."""
    context = {"title": title, "paragraphs": paragraphs_of(words), "language": edition.language}
    with language.speaking(edition.language):
        marks = {"mark": edition.is_example and _(MADE_UP), "caveat": blocks.caveat()}
        return printing.write(render_to_string("compliance/notice.html", context | marks)).data


def _write(page: str, data: object, embedded: list[tuple[str, str, bytes]]) -> bytes:
    carried = [
        ("evidence.json", _("The document's content, as data"), canonical.dumps(data).encode(), "Data"),
        *((*file, "Supplement") for file in embedded),
    ]
    return printing.write(page, carried).data
