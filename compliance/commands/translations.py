"""Lists what needs translating. It stands here because it gathers sentences from every package."""

from collections import Counter
from pathlib import Path

from compliance import translating
from fbd_engine.core import arguments, catalogues, language
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop as N_
from fbd_engine.translating import files
from fbd_engine.translating.extracting import Sentence

_KINDS = {
    "missing": N_("Not translated: {sentence}"),
    "fuzzy": N_("Marked fuzzy, so not used: {sentence}"),
    "stale": N_("No longer in the product: {sentence}"),
    "mismatched": N_("Placeholders differ ({faults}): {sentence}"),
}


def main(argv: list[str]) -> int:
    parser = arguments.Parser(
        prog="fbd translations",
        description=_("List what needs translating. It exits with 1 if anything does."),
    )
    parser.add_argument("codes", nargs="*", metavar="CODE", help=_("only these languages, such as de"))
    parser.add_argument(
        "--own", action="store_true", help=_("the organisation's files in the data folder, not the product's")
    )
    parser.add_argument(
        "--update", action="store_true", help=_("first add new sentences to the .po files, and drop old ones")
    )
    options = parser.parse_args(argv)
    if options.update and not (options.own or catalogues.IS_CHECKOUT):
        raise InputError(_("An upgrade would undo a change to the product's own files. Add --own."))
    codes = _codes([catalogues.code_of(code) for code in options.codes], own=options.own)
    sentences = translating.sentences()
    return max(
        [_examine(code, sentences, own=options.own, update=options.update) for code in codes], default=0
    )


def _codes(asked: list[str], *, own: bool) -> list[str]:
    for code in asked:
        if not catalogues.own_name(code):
            raise InputError(
                _("“{code}” is not the code of a language, such as pl or pt-br.").format(code=code)
            )
        if not own and code not in translating.BUILT_IN:
            raise InputError(_("The product has no catalogue for “{code}”. Add --own.").format(code=code))
    if codes := asked or (catalogues.own_codes() if own else translating.BUILT_IN):
        return codes
    raise InputError(
        _("{folder} holds no catalogue. To start one, give its language's code and --update.").format(
            folder=catalogues.own_folder()
        )
    )


def _examine(code: str, sentences: list[Sentence], *, own: bool, update: bool) -> int:
    path = catalogues.path_in(catalogues.own_folder() if own else catalogues.BUILT_IN, code)
    source = (own and catalogues.own_file(code)) or path
    needed = sentences if own else translating.needed(code, sentences)
    if update:
        _update(source, path, needed)
    found = list(files.problems(files.opened(path if update else source), needed))
    if own and code.partition("-")[0] in (language.ENGLISH, *translating.BUILT_IN):
        # What the organisation leaves empty keeps the product's words.
        found = [problem for problem in found if problem.kind != "missing"]
    for kind, sentence, faults in found:
        told = _(_KINDS[kind]).format(sentence=repr(sentence.forms[0]), faults="; ".join(faults))
        print(f"{code}: {' '.join(sentence.files[:1])}: {told}")
    counts: Counter[str] = Counter(problem.kind for problem in found)
    summary = _("{path}: {missing:,} missing, {fuzzy:,} fuzzy, {stale:,} stale, {mismatched:,} mismatched.")
    print(summary.format(path=path, **{kind: counts[kind] for kind in _KINDS}))
    return 1 if found else 0


def _update(source: Path, path: Path, needed: list[Sentence]) -> None:
    try:
        files.write(path, files.opened(source), needed)
    except OSError as error:
        raise InputError(
            _("Cannot write {path}: {cause}.").format(path=path, cause=error.strerror)
        ) from error
