"""What the source says, found as a tool for translators would find it."""

import ast
import re
from functools import cache
from pathlib import Path

from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[2]
PACKAGES = ("compliance", "experimenter", "fairbridge", "fbd_engine", "synthetic")
_LITERAL = re.compile(r"""(?:\bu|_\()('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")


@cache
def modules():
    paths = (path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    return {path.relative_to(ROOT): ast.parse(path.read_text()) for path in paths}


def calls():
    """Each call, with its file and the name of what it calls."""
    for path, tree in modules().items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Call):
                yield path, getattr(node.func, "id", None) or getattr(node.func, "attr", ""), node


def texts_in(node):
    return [
        part.value
        for part in ast.walk(node)
        if isinstance(part, ast.Constant) and isinstance(part.value, str)
    ]


@cache
def marked():
    """Every sentence that would be extracted into a catalogue."""
    sentences = set()
    for _, name, call in calls():
        if name in ("_", "N_") or "gettext" in name:
            sentences |= {argument.value for argument in call.args if isinstance(argument, ast.Constant)}
    for path in (ROOT / "templates").rglob("*.html"):
        sentences |= {ast.literal_eval(literal) for literal in _LITERAL.findall(templatize(path.read_text()))}
    return sentences


def unmarked_words(node):
    """The English in an expression that no gettext call, and no stored message, covers."""
    if isinstance(node, ast.Call):
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        if name in ("_", "N_", "message") or "gettext" in name:
            return []
    if isinstance(node, ast.JoinedStr):
        words = "".join(
            getattr(part, "value", "") if isinstance(part, ast.Constant) else "{}" for part in node.values
        )
    elif isinstance(node, ast.Constant):
        words = node.value if isinstance(node.value, str) else ""
    else:
        return [words for child in ast.iter_child_nodes(node) for words in unmarked_words(child)]
    return [words] if re.search(r"[a-z]{2} | [a-z]{2}", words) else []
