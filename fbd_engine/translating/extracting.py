"""The marked sentences of the Python code and the templates."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from django.utils.translation.template import templatize

from fbd_engine.core.catalogues import IS_CHECKOUT, ROOT

PACKAGES = ("compliance", "experimenter", "fairbridge", "fbd_engine", "synthetic")
_TEMPLATES = ROOT / "templates" if IS_CHECKOUT else ROOT / "fbd_engine" / "_templates"
_MARKER = re.compile(r"(n?)(p?)gettext(?:_lazy|_noop)?")
_LITERAL = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_TEMPLATE_CALL = re.compile(rf"\b(n?p?gettext|_)\(((?:{_LITERAL}(?:, ?)?)+)")
_NOTE = "# Translators:"


@dataclass
class Sentence:
    #: One form, or the singular and the plural.
    forms: tuple[str, ...]
    context: str | None
    #: From the project's root.
    files: list[str]
    notes: list[str] = field(default_factory=list)


def _sentence(marker: str, texts: list[object], file: str) -> Iterator[Sentence]:
    """Nothing for a call on a variable, whose sentence is marked where it is written."""
    kind = _MARKER.fullmatch(marker)
    if kind is None:
        return
    wanted = 1 + len(kind[1]) + len(kind[2])
    literals = [text for text in texts[:wanted] if isinstance(text, str) and text]
    if len(literals) == wanted:
        context = literals.pop(0) if kind[2] else None
        yield Sentence(tuple(literals), context, [file])


def in_python(source: str, file: str) -> Iterator[Sentence]:
    if "gettext" not in source:
        return
    aliases, calls = {"_": "gettext", "N_": "gettext"}, []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call):
            calls.append(node)
        elif isinstance(node, ast.alias) and node.asname and _MARKER.fullmatch(node.name):
            aliases[node.asname] = node.name
    lines = source.split("\n")
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        name = str(getattr(call.func, "id", None) or getattr(call.func, "attr", ""))
        texts: list[object] = [each.value if isinstance(each, ast.Constant) else None for each in call.args]
        for sentence in _sentence(aliases.get(name, name), texts, file):
            if (above := lines[call.lineno - 2].strip()).startswith(_NOTE):
                sentence.notes.append(above.removeprefix(_NOTE).strip())
            yield sentence


def in_template(source: str, file: str) -> Iterator[Sentence]:
    for marker, arguments in _TEMPLATE_CALL.findall(templatize(source, origin=file)):
        texts = [ast.literal_eval(literal) for literal in re.findall(_LITERAL, arguments)]
        yield from _sentence("gettext" if marker == "_" else marker, texts, file)


def in_source() -> Iterator[Sentence]:
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*.py")):
            yield from in_python(path.read_text("utf-8"), path.relative_to(ROOT).as_posix())
    for path in sorted(_TEMPLATES.rglob("*.html")):
        yield from in_template(
            path.read_text("utf-8"), f"templates/{path.relative_to(_TEMPLATES).as_posix()}"
        )


def merged(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Each once, where it first stands. A .po file knows an entry by its context and its first form."""
    found: dict[tuple[str | None, str], Sentence] = {}
    for sentence in sentences:
        first = found.setdefault((sentence.context, sentence.forms[0]), sentence)
        if len(first.forms) == len(sentence.forms) and first.forms != sentence.forms:
            raise ValueError(
                f"{first.files[0]} and {sentence.files[0]} give two plurals to {first.forms[0]!r}"
            )
        first.forms = max(first.forms, sentence.forms, key=len)
        first.files = list(dict.fromkeys([*first.files, *sentence.files]))
        first.notes = list(dict.fromkeys([*first.notes, *sentence.notes]))
    return list(found.values())
