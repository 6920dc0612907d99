"""Compares a .po file with the sentences that it should hold, and rewrites it."""

import difflib
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from babel.messages import Catalog, Message
from babel.messages.pofile import write_po

from fbd_engine.core import catalogues
from fbd_engine.core.catalogues import forms
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.translating.extracting import Sentence

Key = tuple[str | None, tuple[str, ...]]
#: French grammar gives zero the singular. But a singular may say “one row”, which must not stand for none.
_PLURALS = {"fr": "nplurals=2; plural=(n != 1);"}
_HEADER = """\
msgid ""
msgstr ""
"Project-Id-Version: fair-by-design\\n"
"Language: {language}\\n"
"MIME-Version: 1.0\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Content-Transfer-Encoding: 8bit\\n"
"Plural-Forms: {plurals}\\n"

"""
_MODEL_MADE = "# These translations are model-made. No lawyer has checked them.\n"


class Problem(NamedTuple):
    kind: Literal["missing", "fuzzy", "stale", "mismatched"]
    sentence: Sentence
    faults: Sequence[str] = ()


def opened(path: Path) -> Catalog:
    """An empty one, with its language's plural forms, if there is no file."""
    if path.exists():
        try:
            return catalogues.read(path)
        except catalogues.Unreadable as error:
            sentence = _("{path} cannot be read as a gettext file ({cause}).")
            raise InputError(sentence.format(path=path, cause=error)) from error
    empty = Catalog(locale=path.parents[1].name)
    if plurals := _PLURALS.get(str(empty.locale).partition("_")[0]):
        empty.mime_headers = [("Plural-Forms", plurals)]
    return empty


def _entries(catalogue: Catalog) -> dict[Key, Message]:
    def context(entry: Message) -> str | None:
        # A compiled file gives it as bytes.
        return entry.context.decode() if isinstance(entry.context, bytes) else entry.context

    return {(context(entry), forms(entry.id)): entry for entry in catalogue if entry.id}


def problems(catalogue: Catalog, needed: Sequence[Sentence]) -> Iterator[Problem]:
    entries = _entries(catalogue)
    for sentence in needed:
        entry = entries.pop((sentence.context, sentence.forms), None)
        if entry is None or not any(forms(entry.string)):
            yield Problem("missing", sentence)
        elif entry.fuzzy:
            yield Problem("fuzzy", sentence)
        elif found := catalogues.faults_of(entry):
            yield Problem("mismatched", sentence, found)
    for (context, english), entry in entries.items():
        yield Problem("stale", Sentence(english, context, [file for file, _line in entry.locations]))


def write(path: Path, old: Catalog, needed: Sequence[Sentence]) -> None:
    """Translations are kept. That of a sentence which was reworded a little goes to it, marked fuzzy."""
    entries, new = _entries(old), Catalog(locale=old.locale)
    new.mime_headers = [("Plural-Forms", old.plural_forms)]
    wanted = {(sentence.context, sentence.forms) for sentence in needed}
    gone = {
        key[1][0]: entry for key, entry in entries.items() if key not in wanted and any(forms(entry.string))
    }
    for sentence in needed:
        is_plural = len(sentence.forms) > 1
        entry = new.add(
            sentence.forms if is_plural else sentence.forms[0],
            context=sentence.context,
            locations=[(file, 0) for file in sentence.files],
            auto_comments=sentence.notes,
        )
        # Babel guesses at formats, and takes “80% of” for one.
        entry.flags.clear()
        earlier = entries.get((sentence.context, sentence.forms))
        if earlier is None:
            near = difflib.get_close_matches(sentence.forms[0], gone, n=1, cutoff=0.8)
            if not near or gone[near[0]].pluralizable != is_plural:
                continue
            earlier = gone[near[0]]
            entry.flags.add("fuzzy")
        entry.string, entry.user_comments = earlier.string, earlier.user_comments
        entry.flags |= earlier.flags & {"fuzzy"}
    # With no line numbers, dates or wrapping, an edit changes only the lines of its own sentence.
    write_po(body := io.BytesIO(), new, width=10**6, omit_header=True, include_lineno=False)
    header = _HEADER.format(language=path.parents[1].name, plurals=old.plural_forms)
    credit = _MODEL_MADE if path.is_relative_to(catalogues.BUILT_IN) else ""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((credit + header).encode() + body.getvalue().rstrip() + b"\n")
