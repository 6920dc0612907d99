"""Reads pack files into a checked rulebook. Every problem is reported with its file and line."""

import json
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.composer import Composer
from ruamel.yaml.constructor import RoundTripConstructor
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.events import AliasEvent
from ruamel.yaml.scalarbool import ScalarBoolean

from fairbridge.core import checker
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.schema import Pack
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.unfolding import MIB, MOST_DEPTH

BUILT_IN = sorted((Path(__file__).parent.parent / "packs").glob("*.yaml"))
_MOST_VALUES, _MOST_CHARACTERS = 100_000, 4 * MIB


class PackError(InputError):
    def __init__(self, problems: list[str]) -> None:
        super().__init__("\n".join(problems))
        self.problems = problems


def load(extra: Sequence[Path] = ()) -> Rulebook:
    """The built-in packs, followed by an organisation's own."""
    return _load(tuple((path, read_text(path)) for path in [*BUILT_IN, *extra]))


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MIB + 1)
        if len(data) > MIB:
            raise InputError(
                _("{path} is larger than the limit of 1 MiB. Shorten it, or split it.").format(path=path)
            )
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except OSError as error:
        raise InputError(_("Cannot read {path}: {cause}.").format(path=path, cause=error.strerror)) from error
    except UnicodeError as error:
        raise InputError(_("{path} is not UTF-8 text. Save it again as UTF-8.").format(path=path)) from error


class _DatesAsText(RoundTripConstructor):
    """An impossible date is then reported by whatever reads it, with its key and line."""


_DatesAsText.add_constructor("tag:yaml.org,2002:timestamp", lambda _loader, node: node.value)


class _Unfolds(MarkedYAMLError):
    """The file is valid, but past a limit."""


class _Measuring(Composer):
    """Counts each alias as all that it stands for, since whatever reads the document will copy that."""

    def __init__(self, loader: Any = None) -> None:
        super().__init__(loader)
        self.values = self.characters = self.level = self.deepest = 0
        #: For each finished node: its values, its characters and its depth.
        self.sizes: dict[Any, tuple[int, int, int]] = {}

    def compose_node(self, parent: Any, index: Any) -> Any:
        event = self.parser.peek_event()
        if isinstance(event, AliasEvent):
            node = super().compose_node(parent, index)
            if node not in self.sizes:
                problem = _("the alias *{anchor} stands inside what it names. Write its value out.").format(
                    anchor=event.anchor
                )
                raise _Unfolds(problem=problem, problem_mark=event.start_mark)
            self._count(event, *self.sizes[node])
            return node
        values, characters, deepest = self.values, self.characters, self.deepest
        self.deepest = 0
        self._count(event, 1, len(getattr(event, "value", "")), 0)
        self.level += 1
        node = super().compose_node(parent, index)
        self.level -= 1
        self.sizes[node] = (self.values - values, self.characters - characters, self.deepest - self.level)
        self.deepest = max(self.deepest, deepest)
        return node

    def _count(self, event: Any, values: int, characters: int, depth: int) -> None:
        self.values += values
        self.characters += characters
        self.deepest = max(self.deepest, self.level + depth)
        if self.deepest > MOST_DEPTH:
            problem = _("the file has lists or objects nested more than {most} deep. Flatten them.")
            raise _Unfolds(problem=problem.format(most=MOST_DEPTH), problem_mark=event.start_mark)
        if self.values > _MOST_VALUES or self.characters > _MOST_CHARACTERS:
            problem = _(
                "with its aliases (*name) written out, the file passes the limit of {most:,} "
                "values or 4 MiB of text. Use fewer aliases, or split it."
            ).format(most=_MOST_VALUES)
            raise _Unfolds(problem=problem, problem_mark=event.start_mark)


def parse_yaml(path: Path, text: str) -> Any:
    """YAML 1.2 or JSON, with line numbers kept. ``no`` stays text, and a repeated key is an error."""
    reader = YAML()
    reader.Constructor, reader.Composer = _DatesAsText, _Measuring
    try:
        return reader.load(_untabbed(text))
    except _Unfolds as error:
        raise PackError([f"{path}:{error.problem_mark.line + 1}: {error.problem}"]) from error
    except (YAMLError, ValueError, TypeError, KeyError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or error
        words = _("not valid YAML or JSON: {problem}").format(problem=problem)
        raise PackError([f"{path}:{mark.line + 1 if mark else 1}: {words}"]) from error


def _untabbed(text: str) -> str:
    """JSON may be indented with tabs, which YAML forbids. Its strings cannot hold a raw one."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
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
        try:
            problems = checker.check(book)
        except RecursionError:
            raise PackError([_("Hundreds of rules replace one and the same rule. Combine them.")]) from None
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
        return _("unknown key “{name}”").format(name=name)
    if error["type"] == "missing":
        return _("“{name}” is missing").format(name=name)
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
