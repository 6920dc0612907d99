"""What the values in a table's columns mean."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter.core.observations import decisions, features
from experimenter.core.observations.group_options import LONGEST_NAME
from experimenter.core.observations.groups import MOST_NUMERIC_CODES, can_be_banded, is_code, needs_bands
from experimenter.core.observations.measurements import above_median
from experimenter.core.observations.notices import is_mark_or_blank
from experimenter.core.observations.roles import ROLES, Roles
from experimenter.core.reports.words import Words
from experimenter.core.tables import recognition, values
from experimenter.core.tables.values import Coded
from experimenter.forms import numbers, rare
from experimenter.forms.uploads import roles_of
from experimenter.models import DatasetVersion
from fbd_engine.core import typed
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import quoted
from fbd_engine.editing import EditForm
from fbd_engine.forms import radios, text_area, ticks
from fbd_engine.number_fields import NumberField, NumbersField

#: An outcome or decision with more values than this is not offered as a list to tick.
_MOST_TICKS = 60
#: More inputs than this are folded away.
_MOST_INPUTS_SHOWN = 20
#: The label that empty cells get where they are an answer.
_EMPTY = "(empty)"


class ValuesForm(EditForm):
    def __init__(
        self,
        frame: pd.DataFrame,
        chosen: Roles,
        earlier: DatasetVersion | None,
        joined: Sequence[str] = (),
        **kwargs: Any,
    ) -> None:
        """``joined`` are the frame's columns that come from a second table."""
        super().__init__(**kwargs)
        self.chosen, self.earlier = chosen, roles_of(earlier)
        rare.add_fields(self, frame, chosen, self.earlier)
        self.not_offered = {*joined, *chosen.probability}
        grouped = [name for name in (*chosen.sensitive, *chosen.given) if name not in chosen.probability]
        used = {
            name: values.coded(frame[name]) for name in (chosen.outcome, chosen.decision, *grouped) if name
        }
        accepted = values.setting(frame, "as_written") or []
        #: Columns that mark one answer, and leave the other empty.
        self.marked = [
            name
            for name in (chosen.outcome, chosen.decision)
            if name
            and name not in accepted
            and chosen.output == "decision"
            and is_mark_or_blank(used[name])
            and values.setting(frame, "version") != 1
        ]
        used |= {name: values.coded(frame[name], rename={"": _EMPTY}) for name in self.marked}
        for name in filter(None, [chosen.score, chosen.value, chosen.actual, chosen.rank]):
            # A number's markers show among its first rows, and coding millions of numbers would be slow.
            used[name] = values.coded(frame[name].head(features.SAMPLE))

        self._favourable_field(
            "favourable", "outcome", used, _("Which values of “{column}” are good for the person?")
        )
        self._favourable_field(
            "favourable_decision",
            "decision",
            used,
            _("Which values of “{column}” are a decision in the person's favour?"),
        )
        if chosen.score:
            self._score_fields()
        self._band_fields({name: used[name] for name in grouped})
        self._name_fields({name: used[name] for name in chosen.sensitive if name in used})
        self._marker_field(used.values())
        if chosen.value or chosen.rank:
            numbers.add_fields(self, chosen, {name: used[name] for name in chosen.sensitive}, self.earlier)
        self._further_fields({name: used[name] for name in grouped if name not in self.banded})
        if chosen.output == "decision":
            self._word_fields(earlier.own_words if earlier else {})
        if chosen.output == "decision" or chosen.actual:
            outcome = used[chosen.outcome] if chosen.outcome else None
            self._input_fields(frame, outcome, earlier.inputs if earlier else None)

    def ask_to_go_back(self, newer: DatasetVersion) -> None:
        label = _("Go back to this older file, in place of {newer}").format(newer=newer.title)
        self.fields["go_back"] = forms.BooleanField(label=label, required=False)

    def _favourable_field(self, key: str, role: str, used: Mapping[str, Coded], label: Any) -> None:
        column = getattr(self.chosen, role)
        if not column or not used[column].known:
            return
        self.fields[key] = ticks(label.format(column=column), _counted(used[column], column), required=True)
        if column in self.marked:
            self.fields[key].help_text = _("It has one value and empty cells, so those count as an answer.")
        # Never guessed: it is ticked only if the team chose it for this same column before.
        if getattr(self.earlier, role) == column:
            self.initial[key] = getattr(self.earlier, key)

    def _band_fields(self, groups: Mapping[str, Coded]) -> None:
        self.banded = {}
        for position, (name, labels) in enumerate(groups.items()):
            if name not in self.earlier.bands and not can_be_banded(labels):
                continue
            # With numbers, a factor that has no bands is allowed for as a straight line.
            can_be_a_line = self.chosen.output == "number" and name in self.chosen.given
            key = self.banded[name] = f"bands_{position}"
            self.fields[key] = NumbersField(
                label=_("Where should “{column}” be cut into groups?").format(column=name),
                help_text=_(
                    "For example 25, 60 makes three groups: under 25, 25 to under 60, and 60 and over."
                ),
                required=needs_bands(labels) and not can_be_a_line,
                error_messages={"invalid": _("Write numbers separated by commas, such as 25, 60.")},
            )
            if recognition.kind(labels) == "date":
                self.fields[key].label = _("At which ages should “{column}” be cut into groups?").format(
                    column=name
                )
            self.initial[key] = typed.shown_list(self.earlier.bands.get(name, []))

    def _name_fields(self, groups: Mapping[str, Coded]) -> None:
        """For each code of a column that has few, and for any group that was named before."""
        self.named: dict[str, tuple[str, str]] = {}
        for position, (column, labels) in enumerate(groups.items()):
            earlier, renamed = self.earlier.group_names.get(column, {}), self.earlier.rename.get(column, {})
            present = dict.fromkeys(renamed.get(label, label) for label in labels.known)
            is_coded = column not in self.banded and len(present) <= MOST_NUMERIC_CODES
            wanted = [
                label
                for label in (earlier if column in self.banded else filter(None, present))
                if label in earlier or (is_coded and is_code(label) and not _is_usual_marker(label))
            ]
            for number, label in enumerate(wanted):
                hint = _("A name for the results to use, in the plural, such as Women.")
                self.fields[f"name_{position}_{number}"] = forms.CharField(
                    label=_("Who is “{value}” in “{column}”?").format(value=label, column=column),
                    help_text="" if self.named else hint,
                    required=False,
                    max_length=LONGEST_NAME,
                    initial=earlier.get(label),
                )
                self.named[f"name_{position}_{number}"] = column, label

    def _marker_field(self, columns: Iterable[Coded]) -> None:
        labels = chain(self.earlier.missing, *(column.known for column in columns))
        if markers := sorted(set(filter(_is_usual_marker, labels))):
            self.fields["missing"] = ticks(
                _("Do any of these mean “not known”?"),
                [(marker, marker) for marker in markers],
                hint=_("Empty cells always do."),
            )
            self.initial["missing"] = list(self.earlier.missing)

    def _further_fields(self, groups: dict[str, Coded]) -> None:
        self.grouped, plain = list(groups), set(self.fields)
        for position, (name, labels) in enumerate(groups.items()):
            hint = _(
                "One on each line, as old = new. The same new name merges them. Its values are {values}."
            )
            self.fields[f"rename_{position}"] = text_area(
                _("Rename values of “{column}”").format(column=name),
                hint=hint.format(values=quoted(labels.known, most=20)),
                required=False,
            )
            renamed = self.earlier.rename.get(name, {})
            self.initial[f"rename_{position}"] = "\n".join(f"{old} = {new}" for old, new in renamed.items())
        for position, name in enumerate(self.chosen.sensitive):
            label = _("The group of “{column}” to compare the others with").format(column=name)
            self.fields[f"reference_{position}"] = forms.CharField(
                label=label, required=False, initial=self.earlier.reference.get(name)
            )
        self.fields["markers"] = text_area(
            _("Other values that mean “not known”"),
            hint=_("One on each line, such as 999."),
            required=False,
            rows=2,
        )
        self.initial["markers"] = "\n".join(
            marker for marker in self.earlier.missing if not _is_usual_marker(marker)
        )
        self.folded = [name for name in self.fields if name not in plain]

    def _score_fields(self) -> None:
        self.fields["direction"] = radios(
            _("Which scores are better for the person?"), [("higher", _("Higher")), ("lower", _("Lower"))]
        )
        if self.earlier.score:
            self.initial |= {
                "direction": "lower" if self.earlier.lower_is_favourable else "higher",
                "cutoff": self.earlier.cutoff,
            }
        if not self.chosen.decision:
            hint = _("A score at or above it is favourable or, if lower is better, a score below it.")
            self.fields["cutoff"] = NumberField(label=_("Cutoff"), help_text=hint)

    def _word_fields(self, earlier: Mapping[str, str]) -> None:
        for key, label, example in (
            ("good_decision", _("People given the favourable decision were …"), _("For example: approved")),
            (
                "bad_decision",
                _("People given the unfavourable decision were …"),
                _("For example: refused, or flagged"),
            ),
            (
                "good_outcome",
                _("The favourable outcome is that people …"),
                _("For example: repaid, or did not reoffend"),
            ),
            ("bad_outcome", _("The unfavourable outcome is that people …"), _("For example: did not repay")),
        ):
            if key.endswith("outcome") and not (self.chosen.outcome or key in earlier):
                continue
            self.fields[key] = forms.CharField(label=label, help_text=example, required=False, max_length=80)
            self.initial[key] = earlier.get(key)

    def _input_fields(self, frame: pd.DataFrame, outcome: Coded | None, earlier: list[str] | None) -> None:
        known = np.full(len(frame), decisions.UNKNOWN)
        if outcome is not None:
            known = np.where(outcome.codes < len(outcome.known), outcome.codes, known)
        if self.chosen.actual:
            # A cell that is no number is named once the form is sent.
            with suppress(InputError):
                known = above_median(features.numeric(frame[self.chosen.actual], self.earlier.missing))
        doubts = {
            **features.doubts(frame, self.chosen, known),
            **dict.fromkeys(self.chosen.sensitive, _("a protected ground: using it needs a waiver")),
        }
        doubts = {name: doubt for name, doubt in doubts.items() if name not in self.not_offered}
        choices = [(name, f"{name} ({doubt})" if doubt else name) for name, doubt in doubts.items()]
        if choices:
            hint = _(
                "A model trained here learns from these, and they are checked for proxies. "
                "Tick only what is known when the decision is made."
            )
            self.fields["inputs"] = ticks(_("Which columns are inputs to the decision?"), choices, hint=hint)
            if len(choices) > _MOST_INPUTS_SHOWN:
                self.folded.append("inputs")
            undoubted = [
                name for name, doubt in doubts.items() if not doubt and name not in self.chosen.where
            ]
            self.initial["inputs"] = undoubted if earlier is None else earlier

    def clean(self) -> None:
        for key in (f"rename_{position}" for position in range(len(self.grouped))):
            pairs = [
                line.partition(" = " if " = " in line else "=")
                for line in self.cleaned_data.get(key, "").splitlines()
                if line.strip()
            ]
            self.cleaned_data[key] = {old.strip(): new.strip() for old, _sign, new in pairs}
            if not all(sign and old.strip() for old, sign, _new in pairs):
                self.add_error(key, _("Write each line as old = new."))
        self.probability = rare.probability(self, self.chosen)
        self.population = numbers.population(self, self.chosen)

    def columns(self) -> dict[str, object]:
        """What `confirm_dataset` takes, but for the grounds and the layout."""
        given = self.cleaned_data
        renames = {name: given[f"rename_{position}"] for position, name in enumerate(self.grouped)}
        renames |= {name: {"": _EMPTY} for name in self.marked}
        references = {
            name: given[f"reference_{position}"] for position, name in enumerate(self.chosen.sensitive)
        }
        names: dict[str, dict[str, str]] = {}
        for key, (column, label) in self.named.items():
            if given[key]:
                names.setdefault(column, {})[label] = given[key]
        markers = filter(None, map(str.strip, given["markers"].splitlines()))
        # A field that is named after a role needs no more than this.
        roles = replace(self.chosen, **{name: given[name] for name in ROLES if name in given})
        roles = replace(
            roles,
            missing=[*roles.missing, *markers],
            rename={name: renamed for name, renamed in renames.items() if renamed},
            reference={name: group for name, group in references.items() if group},
            lower_is_favourable=given.get("direction") == "lower",
            bands={name: given[key] for name, key in self.banded.items() if given[key]},
            population=self.population,
            where=rare.where(self, self.chosen),
            probability=self.probability,
            group_names=names,
        )
        words = {key: given.get(key) for key in vars(Words())}
        return asdict(roles) | {"inputs": given.get("inputs", []), "words": words}


def _is_usual_marker(label: str) -> bool:
    return values.same(label) in values.USUAL_MARKERS


def _counted(labels: Coded, name: str) -> list[tuple[str, str]]:
    if len(labels.known) > _MOST_TICKS:
        refusal = _(
            "“{column}” has {count:,} different values, so it is not a set of labels. "
            "Go back and choose another column, or give it as the score."
        )
        raise InputError(refusal.format(column=name, count=len(labels.known)))
    counts = labels.counts()
    return [
        (label, _("{value} ({count:,} rows)").format(value=label, count=counts[label]))
        for label in sorted(labels.known, key=_words_then_numbers)
    ]


def _words_then_numbers(label: str) -> tuple[int, str]:
    """A longer number comes later, so that 10 follows 9."""
    return len(label) if values.looks_numeric(label) else 0, label
