"""What a person would notice in an export, and a program would miscount. Each is refused with its fix.

A whole table is checked once, when it is given its roles. Stored datasets and their splits are not.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import combinations

import numpy as np
import pandas as pd

from experimenter.core.observations import totals
from experimenter.core.observations.groups import MOST_VALUES, stem
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import dates, recognition, values
from experimenter.core.tables.layout import UNCALCULATED
from experimenter.core.tables.values import Coded
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import ngettext
from fbd_engine.core.text import quoted

#: Nobody is known to have lived longer.
_OLDEST = 122
#: Surveys use these for “not known” too. They are doubted only where no one else is nearly as old, or young.
_HIGH_CODES, _LOW_CODE, _AGE_GAP = (97, 98, 99), 0, 10
_FEW_LABELS = 8
#: How a word ends for a man and for a woman, as in “przyjęty” and “przyjęta”.
_GENDERED = re.compile(r"(?<=.{4})(?:[oya]|as|οσ|[ηα])$")
#: “Grade A” and “Stufe II” are steps of a scale.
_STEP = re.compile(r"(?<=\w)[ _.-]+(?:\w|[ivx]+)$")
_SYNONYMS = [
    set(words.split())
    for words in (
        "yes y true t 1 x ja j oui si sim tak ano igen ναι да wahr vrai prawda vero verdadero waar",
        "no n false 0 nein nee nej non nao nie ne nem οχι не falsch faux fałsz falso onwaar",
        "female f woman women w weiblich frau femme mujer donna vrouw feminin kobieta k γυναικα",
        "male m man men mannlich mann homme hombre uomo maennlich masculin mezczyzna ανδρασ",
    )
]


def check(frame: pd.DataFrame, roles: Roles) -> None:
    # Whatever else is wrong with the roles is told when they are applied.
    names = list(frame.columns)
    if values.setting(frame, "version") == 1 or not len(frame):
        return
    if any(names.count(name) != 1 for name in roles.columns):
        return
    accepted = values.setting(frame, "as_written") or []
    grouped = [name for name in (*roles.sensitive, *roles.given) if name not in roles.bands]
    results = [name for name in (roles.decision, roles.outcome) if name]
    labels = {
        name: values.coded(frame[name], roles.missing, roles.rename.get(name)) for name in grouped + results
    }
    for name in [name for name in labels if UNCALCULATED in labels[name].known]:
        raise values.uncalculated(name)
    _refuse_totals(frame, roles, labels, accepted)
    for name in [name for name in labels if name not in accepted]:
        # The innermost column of a pivot table has no blanks.
        if name in grouped or (roles.count and name != max(labels, key=names.index)):
            _refuse_blank_repeats(name, labels, roles)
        if name in results and roles.output != "reply":
            _refuse_marks_and_blanks(name, labels[name], frame[name])
        if len(labels[name].known) <= MOST_VALUES:
            good = (
                roles.favourable if name == roles.outcome else roles.favourable_decision or roles.favourable
            )
            commonest = sorted(labels[name].known, key=labels[name].counts().__getitem__, reverse=True)
            _refuse_two_spellings(name, commonest, good if name in results else None)
    for name in [name for name in roles.bands if name in names and name not in accepted]:
        if recognition.names_an_age(name) or dates.holds_dates(frame[name], roles.missing):
            _refuse_age_codes(frame, name, roles)


def check_kept(frame: pd.DataFrame, roles: Roles, own_columns: Sequence[str]) -> None:
    """Before ``where`` is applied, since it would drop the very rows that show what is wrong."""
    accepted = values.setting(frame, "as_written") or []
    shown = [*roles.where, *roles.sensitive, *roles.given]
    labels = {name: values.coded(frame[name]) for name in shown if list(own_columns).count(name) == 1}
    for name in [name for name in roles.where if name in labels and name not in accepted]:
        _refuse_blank_repeats(name, labels, replace(roles, count=roles.count or roles.not_selected))
        wanted = {values.same(value): value for value in roles.where[name]}
        bare = {_bare(value): value for value in wanted.values()}
        for label in labels[name].known:
            if values.same(label) not in wanted and _bare(label) in bare:
                raise _seems(
                    _(
                        "“{name}” has both “{first}” and “{label}”, which seem to be two spellings of one "
                        "value. Keep the rows of both (--where '{name}={label}')."
                    ).format(name=name, first=bare[_bare(label)], label=label),
                    name,
                )


def _seems(problem: str, name: str) -> InputError:
    return InputError(
        _(
            "{problem} If “{name}” is right as it is, say so with --as-written, or under “Columns that are "
            "right as written” in the preview."
        ).format(problem=problem, name=name)
    )


def refuse_totals(frame: pd.DataFrame, columns: Sequence[str]) -> None:
    """For a table whose columns have no roles, such as one to be scored."""
    accepted = values.setting(frame, "as_written") or []
    _refuse_sums(frame, [name for name in columns if name in frame and name not in accepted], [], ())


def _refuse_totals(frame: pd.DataFrame, roles: Roles, labels: dict[str, Coded], accepted: list[str]) -> None:
    if not roles.count:
        # A sum of ages is refused as an age.
        banded = [name for name in roles.bands if not recognition.names_an_age(name)]
        summed = [
            roles.value,
            roles.actual,
            roles.versus,
            roles.score,
            roles.decision,
            roles.outcome,
            *banded,
        ]
        kept = [name for name in summed if name and name in frame and name not in accepted]
        # Coding has shown which of these hold words, and a million of those need not be read as numbers.
        kept = [name for name in kept if name not in labels or _may_hold_sum(labels[name])]
        _refuse_sums(frame, kept, list(labels.values()), roles.missing)
        for name in [name for name in (roles.decision, roles.outcome) if name and name not in accepted]:
            _refuse_rows(frame, totals.tally(labels[name]), name)
        return
    if roles.count in accepted:
        return
    counts, keys = [roles.count], dict(labels)
    for name in frame.columns[~frame.columns.duplicated(keep=False)].difference([*labels, roles.count]):
        other = values.coded(frame[name])
        if name in (roles.selected, roles.not_selected):
            counts.append(name)
        # A number that differs from row to row, such as a share, does not say which rows belong together.
        elif name in roles.bands or not values.is_numeric(other) or 2 * len(other.known) <= len(frame):
            keys[name] = other
    people = [values.numbers(frame[name], whole=True, lenient=True) for name in counts]
    if found := totals.margin(people, keys):
        name, label = found
        raise _seems(
            _(
                "The rows in which “{name}” is “{label}” add up the other rows, so they seem to hold "
                "totals, and would count people twice. Remove them."
            ).format(name=name, label=label)
            if label
            else _(
                "The rows in which “{name}” is empty add up the other rows, so they seem to hold totals, "
                "and would count people twice. Remove them."
            ).format(name=name),
            roles.count,
        )
    _refuse_rows(frame, totals.among(people, list(keys.values())), roles.count)
    if called := totals.named(people[0], keys):
        raise _seems(
            _(
                "The rows in which “{column}” is “{value}” have about as many people as all the others, so "
                "they seem to hold totals, and would count people twice. Remove them."
            ).format(column=called[0], value=called[1]),
            roles.count,
        )


def _may_hold_sum(labels: Coded) -> bool:
    return len(labels.known) > 2 and any(map(values.looks_numeric, labels.known[:MOST_VALUES]))


def _refuse_sums(frame: pd.DataFrame, names: list[str], labels: list[Coded], missing: Sequence[str]) -> None:
    for name in names:
        numbers = values.numbers(frame[name], missing, lenient=True)
        _refuse_rows(frame, totals.among([numbers], labels), name)


def _refuse_rows(frame: pd.DataFrame, rows: np.ndarray, name: str) -> None:
    if len(rows):
        sentence = _("Row {row:,} (“{label}”) adds up other rows of “{column}”.")
        if others := len(rows) - 1:
            sentence = ngettext(
                "Row {row:,} (“{label}”) adds up other rows of “{column}”, and so does {count:,} more.",
                "Row {row:,} (“{label}”) adds up other rows of “{column}”, and so do {count:,} more.",
                others,
            )
        fault = sentence.format(
            row=values.row_numbers(frame)[rows[0]],
            label=totals.label_of(frame, rows[0]),
            column=name,
            count=others,
        )
        raise _seems(
            _("{fault} So the table seems to hold totals, which are not people. Remove them.").format(
                fault=fault
            ),
            name,
        )


def _refuse_blank_repeats(name: str, labels: dict[str, Coded], roles: Roles) -> None:
    """A pivot table names a group once, and leaves the cells below it empty."""
    codes, empty = labels[name].codes, len(labels[name].known)
    is_filled = codes != empty
    named = codes[is_filled]
    if not is_filled[0] or len(named) < 2 or len(codes) - len(named) < 2 or (named[1:] == named[:-1]).any():
        return
    if len(np.unique(named)) < len(named):
        # An inner column of a pivot table starts again under each outer label, and so has more labels.
        outer = [other.codes != len(other.known) for key, other in labels.items() if key != name]
        if not any(other.sum() < len(named) and other[0] and is_filled[other].all() for other in outer):
            return
    if roles.count or 2 * len(named) <= len(codes):
        raise _seems(
            _(
                "“{name}” names each group once and is empty in the rows below, as in a pivot table. Fill in "
                "every row, such as with Excel's “Repeat All Item Labels”."
            ).format(name=name),
            name,
        )


def is_mark_or_blank(labels: Coded) -> bool:
    return len(labels.known) == 1 and labels.counts()[None] > 0


def _refuse_marks_and_blanks(name: str, labels: Coded, cells: pd.Series) -> None:
    # Cells that were declared as not known are not in question.
    if is_mark_or_blank(labels) and (cells.isna() | (cells == "")).any():
        raise _seems(
            _(
                "“{name}” holds only “{value}” and empty cells. Empty cells count as not known, so everyone "
                "would seem to be treated alike. If they mean “no”, fill them in, or add --rename "
                "'{name}:=no'."
            ).format(name=name, value=labels.known[0]),
            name,
        )


def _refuse_two_spellings(name: str, labels: list[str], favourable: Sequence[str] | None) -> None:
    """Among results, it matters only if one spelling is favourable and the other is not."""
    good = set(map(values.same, favourable or ()))
    bare = {label: _bare(label) for label in labels}
    initials = [label for label in labels if len(bare[label]) == 1]
    for first, second in combinations(labels, 2):
        one, other = sorted((bare[first], bare[second]), key=len)
        # Two letters, or two of many labels, are codes. NO and NE are countries.
        may_be_words = favourable is not None or (len(labels) <= _FEW_LABELS and len(other) > 1)
        is_alike = one == other or (may_be_words and any({one, other} <= words for words in _SYNONYMS))
        if favourable is not None:
            if (values.same(first) in good) == (values.same(second) in good):
                continue
            # A favourable label and the only other one are opposites, however alike they look.
            are_steps = all(_STEP.search(values.same(label)) for label in (first, second))
            is_alike = len(labels) > 2 and (is_alike or (not are_steps and _is_slip(one, other, initials)))
        if is_alike and (favourable is None or stem(values.same(first)) != stem(values.same(second))):
            option = f"--rename '{name}:{second}={first}'"
            raise _seems(
                _(
                    "“{name}” has both “{first}” and “{second}”, which seem to be two spellings of one "
                    "value. Merge them ({option})."
                ).format(name=name, first=first, second=second, option=option)
                if favourable is None
                else _(
                    "“{name}” has both “{first}” and “{second}”, which seem to be two spellings of one "
                    "value. Mark both as favourable, or merge them ({option})."
                ).format(name=name, first=first, second=second, option=option),
                name,
            )


def _bare(label: str) -> str:
    """Without accents, or the marks between and after words. Signs and digits tell labels apart."""
    letters = unicodedata.normalize("NFD", stem(values.same(label)))
    return re.sub(r"[\u0300-\u036f]|(?<=[^\W\d])[ _.-]+(?=[^\W\d])", "", letters)


def _is_slip(short: str, long: str, initials: list[str]) -> bool:
    """An initial, another ending or a typing error, but not an opposite such as “unapproved”."""
    if not (short.isalpha() and long.isalpha() and short[0] == long[0]):
        return False
    if len(short) == 1:
        # A and AB are grades.
        return len(initials) <= 2 and (len(long) > 2 or any(long in words for words in _SYNONYMS))
    if _GENDERED.sub("", short) == _GENDERED.sub("", long):
        return True
    is_series = len(short) == len(long) and short[:-1] == long[:-1]
    return len(short) > 3 and not is_series and SequenceMatcher(None, short, long).ratio() >= 0.85


def _refuse_age_codes(frame: pd.DataFrame, name: str, roles: Roles) -> None:
    if not (is_dates := dates.holds_dates(frame[name], roles.missing)):
        frame = frame[[name]].drop_duplicates()
    ages = dates.to_band(frame, name, roles.missing)
    distinct = np.sort(pd.unique(ages[~np.isnan(ages)]))
    usual = distinct[(distinct > _LOW_CODE) & (distinct < _HIGH_CODES[0])]
    # Some tables count age in months or days, or have scaled it.
    if not len(usual) or not (is_dates or 10 <= np.nanmedian(ages) <= _HIGH_CODES[0]):
        return
    is_code = (distinct < 0) | (distinct > _OLDEST)
    if not is_dates and is_code.sum() > 10:
        return
    is_code |= np.isin(distinct, _HIGH_CODES) & (usual[-1] < _HIGH_CODES[0] - _AGE_GAP)
    is_code |= (distinct == _LOW_CODE) & (usual[0] > _LOW_CODE + _AGE_GAP)
    if is_code.any():
        written = values.coded(frame[name][np.isin(ages, distinct[is_code])]).known
        raise _seems(
            _(
                "“{name}” has {value}, which seems to be a code for “not known”, and would be banded as an "
                "age. Declare it as meaning “not known” (--missing={code})."
            ).format(name=name, value=quoted(written, most=5), code=written[0]),
            name,
        )
