"""The sentences of the declaration, the notices and the letter. A language for outsiders needs no others."""

import ast
from collections.abc import Iterator

from fairbridge.core import loading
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
    "compliance/documents/appendix.py": ("late_blocks", "_signature"),
    "compliance/documents/approvals.py": ("translation_approval", "_by"),
    "compliance/documents/evidence.py": ("_identity",),
    "compliance/documents/outlines/exemptions.py": ("established_in_eu", "internal_control"),
    "compliance/documents/provider.py": ("procedure",),
    "compliance/documents/retraining.py": ("on_the_declaration",),
    "compliance/documents/standing.py": ("superseded",),
    "compliance/explanations/decisions.py": ("fill_in", "_decision", "_role", "_factors", "_factor"),
    "compliance/explanations/views.py": ("_known",),
    "compliance/prompts.py": ("_for_notice",),
    "compliance/templatetags/documents.py": ("_STATES",),
    "experimenter/core/reports/one_decision.py": ("shown", "change_in_words"),
    "fairbridge/core/classification.py": ("LABELS",),
}
_STATEMENTS = (
    *("version", "provider", "deployer", "representative", "other_laws", "personal_data"),
    *("standard_en_18286", "standards_harmonised", "standards", "notified_body"),
)


def _marked_in(node: ast.AST) -> Iterator[str]:
    # The extractor skips a source that does not mention gettext.
    source = f"import gettext\n{ast.unparse(node)}"
    return (sentence.forms[0] for sentence in extracting.in_python(source, ""))


def _in_parts() -> Iterator[str]:
    for file, names in _PARTS.items():
        source = (ROOT / file).read_text("utf-8")
        found = {
            ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else getattr(node, "name", ""): node
            for node in ast.parse(source).body
        }
        yield from (sentence for name in names for sentence in _marked_in(found[name]))


def _labels() -> Iterator[str]:
    """The names of the two documents and of their statements, and the provisions that give a class."""
    yield from ("EU declaration of conformity", "Notices")
    for node in ast.walk(ast.parse((ROOT / "compliance/prompts.py").read_text("utf-8"))):
        for key, prompt in zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ():
            if isinstance(key, ast.Constant) and key.value in _STATEMENTS:
                yield next(_marked_in(prompt))
    rules = (rule for pack in loading.load().packs for rule in pack.rules)
    yield from (rule.then.basis for rule in rules if rule.then and rule.then.basis)


def needed(every: list[Sentence]) -> list[Sentence]:
    """It reads the source, since the command that asks has no database."""
    wanted = {*_in_parts(), *_labels()}
    return [each for each in every if each.forms[0] in wanted or _FILES.intersection(each.files)]
