"""Renders a document as HTML or as a PDF."""

from collections.abc import Mapping

from django.template.loader import render_to_string
from django.utils import translation

from compliance.core import attachments
from compliance.core.editions import LEGAL_NOTICE, Edition, paragraphs_of
from fbd_engine.core import canonical, printing
from fbd_engine.core.blocks import Block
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
        "notice": LEGAL_NOTICE,
        "mark": edition.is_example and MADE_UP,
        "styles": styled and printing.styles(),
    }
    with translation.override("en"):
        return render_to_string("compliance/pdf.html", context)


def render(edition: Edition, data: object, files: Mapping[str, bytes]) -> bytes:
    """A PDF/A-3a file that carries ``data`` as JSON, and the attached files."""
    embedded = [(file["name"], file["text"], files[file["sha256"]]) for file in edition.files]
    return _write(html(edition, files, styled=False), data, embedded)


def render_blocks(title: str, project: str, parts: list[Block]) -> bytes:
    """A plain PDF/A-3a report with no cover, from `fbd_engine.core.blocks`."""
    data = {"title": title, "project": project, "blocks": parts}
    with translation.override("en"):
        return _write(render_to_string("compliance/plain.html", data), data, [])


def render_notice(title: str, words: str, *, is_example: bool) -> bytes:
    """Nothing but the words that people get."""
    context = {"title": title, "paragraphs": paragraphs_of(words), "mark": is_example and MADE_UP}
    return printing.write(render_to_string("compliance/notice.html", context)).data


def _write(page: str, data: object, embedded: list[tuple[str, str, bytes]]) -> bytes:
    carried = [
        ("evidence.json", "The document's content, as data", canonical.dumps(data).encode(), "Data"),
        *((*file, "Supplement") for file in embedded),
    ]
    return printing.write(page, carried).data
