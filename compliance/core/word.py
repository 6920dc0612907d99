"""A document as DOCX, for comments. It is a working copy: only the PDF can be verified."""

import re
from collections.abc import Mapping
from copy import deepcopy
from io import BytesIO
from typing import Any

import docx
from babel.core import get_global
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from PIL import Image

from compliance.core import attachments
from compliance.core.editions import LEGAL_NOTICE, Edition
from fbd_engine.core import blocks, language
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _

_WIDTH_MM = 170
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write(edition: Edition, files: Mapping[str, bytes]) -> bytes:
    with language.speaking(edition.language):
        document = _laid_out(edition, files)
    _set_languages(document, edition)
    written = BytesIO()
    document.save(written)
    return written.getvalue()


def _set_languages(document: Any, edition: Edition) -> None:
    """For spelling, hyphenation and reading aloud."""
    document.core_properties.language = edition.language
    for default in document.styles.element.xpath("w:docDefaults//w:lang"):
        default.set(qn("w:val"), _with_region(edition.language))
    if edition.language != language.ENGLISH:
        document.settings.element.find(qn("w:defaultTabStop")).addnext(OxmlElement("w:autoHyphenation"))
    for whole in document.element.xpath("//w:r[w:t]") if edition.foreign.texts else ():
        for words, is_foreign in edition.foreign.stretches(whole.text):
            run = deepcopy(whole)
            run.text = words
            if is_foreign:
                tag = OxmlElement("w:lang", {qn("w:val"): _with_region(edition.foreign.code)})
                run.get_or_add_rPr().append(tag)
            whole.addprevious(run)
        whole.getparent().remove(whole)


def _with_region(code: str) -> str:
    """Word finds its dictionaries by tags such as ``de-DE``."""
    spoken, _dash, region = code.partition("-")
    likely = get_global("likely_subtags").get(spoken, spoken).rpartition("_")[2]
    return "en-GB" if code == language.ENGLISH else f"{spoken}-{region.upper() or likely}"


def _laid_out(edition: Edition, files: Mapping[str, bytes]) -> Any:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = edition.title, "Fair-by-Design", ""
    normal = document.styles["Normal"]
    normal.font.name, normal.font.size, normal.paragraph_format.space_after = "Calibri", Pt(10), Pt(5)
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm((210 - _WIDTH_MM) / 2)
    page.header.paragraphs[0].text = _xml(f"{edition.project}: {edition.title}")
    footer = page.footer.paragraphs[0]
    footer.text = _("{label}. A copy for comments. Page").format(label=edition.label) + " "
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))

    def add(parts: list[Block]) -> None:
        for block in parts:
            _add(document, block, files)

    document.add_heading(_xml(edition.title), 0)
    document.add_paragraph(_xml(f"{edition.project}\n{edition.subtitle}"), "Subtitle")
    add([*edition.cover, *({"type": "gap", "text": each} for each in edition.warnings)])
    in_pdf = _("Charts and attached files are in the PDF, which alone can be verified.")
    add([blocks.note(words) for words in (f"{_(LEGAL_NOTICE)} {in_pdf}", *edition.caveats)])
    document.add_heading(_("Summary"), 1)
    add(edition.summary)
    for section in edition.sections:
        document.add_heading(f"{section['number']}  {section['title']}", 1)
        if section["reference"]:
            add([blocks.note(section.get("citation", section["reference"]))])
        add(section["blocks"])
    document.add_heading(_("Approvals and verification"), 1)
    add(edition.closing)
    return document


def _xml(words: str) -> str:
    return _NOT_XML.sub(" ", words)


def _add(document: Any, block: Block, files: Mapping[str, bytes]) -> None:
    match block["type"]:
        case "heading":
            document.add_heading(_xml(block["text"]), 2)
        case "bullets":
            for item in block["items"]:
                document.add_paragraph(_xml(item), "List Bullet")
        case "facts":
            _table(document, block["items"], [36, 64])
        case "table":
            if block["caption"]:
                document.add_paragraph(
                    _xml(block["caption"]), "Caption"
                ).paragraph_format.keep_with_next = True
            rows = [block["columns"], *block["items"]]
            _table(document, rows, blocks.widths(block), headed=True, numbers=block["numbers"])
        case kind:
            for position, line in enumerate(blocks.lines(block)):
                run = document.add_paragraph().add_run(_xml(line))
                run.bold = kind == "gap" or (kind == "verdict" and position == 0)
                run.italic = kind in ("note", "absent")
                if kind == "gap":
                    run.font.color.rgb = RGBColor(0x7A, 0x4B, 0x00)
            if kind == "file" and attachments.is_picture(block["name"]):
                picture = attachments.picture(files[block["sha256"]])
                width, height = Image.open(BytesIO(picture)).size
                document.add_picture(BytesIO(picture), Mm(min(_WIDTH_MM, width / 5, 110 * width / height)))


def _table(
    document: Any, rows: list[list[str]], widths: list[int], *, headed: bool = False, numbers: Any = ()
) -> None:
    table = document.add_table(0, len(widths), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Mm(_WIDTH_MM * width / 100)
    for position, values in enumerate(rows):
        row, is_head = table.add_row(), headed and position == 0
        if is_head:
            row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        for column, (cell, value) in enumerate(zip(row.cells, values, strict=True)):
            paragraph = cell.paragraphs[0]
            run = paragraph.add_run(_xml(value))
            run.bold, run.font.size = is_head, Pt(9)
            if column in numbers:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    document.add_paragraph()
