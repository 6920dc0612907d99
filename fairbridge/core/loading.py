"""Reads pack files into a checked rulebook. Every problem is reported with its file and line."""

import json
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.constructor import RoundTripConstructor
from ruamel.yaml.scalarbool import ScalarBoolean

from fairbridge.core import checker
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.schema import Pack
from fbd_engine.core.errors import InputError

BUILT_IN = sorted((Path(__file__).parent.parent / "packs").glob("*.yaml"))


class PackError(InputError):
    def __init__(self, problems: list[str]) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


def load(extra: Sequence[Path] = ()) -> Rulebook:
    """The built-in packs, followed by an organisation's own."""
    return _load(tuple((path, read_text(path)) for path in [*BUILT_IN, *extra]))


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error


class _DatesAsText(RoundTripConstructor):
    """An impossible date is then reported by whatever reads it, with its key and line."""


_DatesAsText.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def parse_yaml(path: Path, text: str) -> Any:
    """YAML 1.2 or JSON, with line numbers kept. ``no`` stays text, and a repeated key is an error."""
    reader = YAML()
    reader.Constructor = _DatesAsText
    try:
        return reader.load(_untabbed(text))
    except (YAMLError, ValueError, TypeError, KeyError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or error
        raise PackError(
            [f"{path}:{mark.line + 1 if mark else 1}: not valid YAML or JSON: {problem}"]
        ) from error


def _untabbed(text: str) -> str:
    """JSON may be indented with tabs, which YAML forbids. Its strings cannot hold a raw one."""
    try:
        json.loads(text)
    except ValueError:
        return text
    return text.replace("\t", " ")


def plain(node: Any) -> Any:
    """Parsed YAML as JSON data."""
    if isinstance(node, dict):
        return {str(key): plain(value) for key, value in node.items()}
    if isinstance(node, list):
        return [plain(value) for value in node]
    if isinstance(node, date):
        return node.isoformat()
    if isinstance(node, ScalarBoolean):
        return bool(node)
    if isinstance(node, str):
        # JSON escapes a character beyond U+FFFF as two halves, which YAML leaves apart.
        return node.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return next((kind(node) for kind in (bool, int, float) if isinstance(node, kind)), node)


@lru_cache(maxsize=32)
def _document(path: Path, text: str) -> Any:
    return parse_yaml(path, text)


@lru_cache(maxsize=8)
def _load(files: tuple[tuple[Path, str], ...]) -> Rulebook:
    documents = [_document(path, text) for path, text in files]
    contents = [plain(document) for document in documents]
    problems = [problem for index, content in enumerate(contents) for problem in _malformed(index, content)]
    if not problems:
        book = Rulebook(contents)
        problems = checker.check(book)
    if problems:
        raise PackError(
            [
                f"{files[pack][0]}:{line_of(documents[pack], place)}: {message}"
                for (pack, *place), message in problems
            ]
        )
    return book


def _malformed(index: int, content: Any) -> list[checker.Problem]:
    try:
        Pack.model_validate(content)
    except ValidationError as error:
        return [((index, *each["loc"]), _explain(each)) for each in error.errors()]
    return []


def _explain(error: Any) -> str:
    name = error["loc"][-1] if error["loc"] else "pack"
    if error["type"] == "extra_forbidden":
        return f"unknown key “{name}”"
    if error["type"] == "missing":
        return f"“{name}” is missing"
    return f"{name}: {error['msg'].removeprefix('Value error, ')}"


def line_of(node: Any, place: Sequence[Any]) -> int:
    """The line of the deepest part of ``place`` that the document has."""
    line = 0
    for step in place:
        try:
            line, node = node.lc.data[step][0], node[step]
        except (AttributeError, KeyError, IndexError, TypeError):
            break
    return line + 1
