"""The sentences of the declaration, the notices and the letter. A language for outsiders needs no others."""

import ast
from collections.abc import Iterator

from compliance import notices
from compliance.documents.outlines import OUTLINES
from compliance.models import Document
from compliance.prompts import PROMPTS
from fairbridge.core import loading
from fbd_engine.core import language
from fbd_engine.core.catalogues import ROOT
from fbd_engine.translating import extracting
from fbd_engine.translating.extracting import Sentence

_FILES = {
    "compliance/core/editions.py",
    "compliance/core/word.py",
    "compliance/documents/languages.py",
    "compliance/documents/outline.py",
    "compliance/documents/outlines/declaration.py",
    "compliance/documents/outlines/notices.py",
    "compliance/explanations/letter.py",
    "compliance/notices.py",
    "compliance/pdf.py",
    "fbd_engine/core/blocks.py",
    "fbd_engine/core/citing.py",
    "fbd_engine/core/text.py",
    "templates/compliance/pdf.html",
}
#: Of these files, only the named functions and tables.
_PARTS = {
    "compliance/documents/appendix.py": ("_translation_approval", "_by", "late_blocks", "_signature"),
    "compliance/documents/evidence.py": ("_identity",),
    "compliance/documents/outlines/exemptions.py": ("established_in_eu", "internal_control"),
    "compliance/documents/provider.py": ("procedure",),
    "compliance/documents/retraining.py": ("on_the_declaration",),
    "compliance/documents/standing.py": ("superseded",),
    "compliance/explanations/decisions.py": ("fill_in", "_decision", "_role", "_factors", "_factor"),
    "compliance/explanations/views.py": ("_known",),
    "compliance/templatetags/documents.py": ("_STATES",),
    "experimenter/core/reports/one_decision.py": ("shown", "change_in_words"),
    "fairbridge/core/classification.py": ("LABELS",),
}


def _in_parts() -> Iterator[str]:
    for file, names in _PARTS.items():
        source = (ROOT / file).read_text("utf-8")
        found = {
            ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else getattr(node, "name", ""): node
            for node in ast.parse(source).body
        }
        # The extractor skips a source that does not mention gettext.
        part = "\n".join(["import gettext", *(ast.unparse(found[name]) for name in names)])
        yield from (sentence.forms[0] for sentence in extracting.in_python(part, file))


def _labels() -> Iterator[str]:
    """The names of the two documents and of their statements, and the provisions that give a class."""
    kinds = (Document.Kind.DECLARATION, Document.Kind.NOTICES)
    yield from (str(kind.label) for kind in kinds)
    parts = (part for kind in kinds for item in OUTLINES[kind].items for part in item.parts)
    yield from (str(PROMPTS[key].label) for part in parts for key in part.asks)
    rules = (rule for pack in loading.load().packs for rule in pack.rules)
    yield from (rule.then.basis for rule in rules if rule.then and rule.then.basis)


def needed(every: list[Sentence]) -> list[Sentence]:
    with language.english():
        wanted = {*_in_parts(), *_labels()}
        hints = {str(notice.where_hint) for notice in notices.NOTICES}
    return [
        sentence
        for sentence in every
        if (sentence.forms[0] in wanted or _FILES.intersection(sentence.files))
        and sentence.forms[0] not in hints
    ]
