"""The parts of confirming a dataset that few tables need: some rows only, and probabilities of groups."""

from collections.abc import Mapping

import pandas as pd
from django import forms
from django.utils.translation import gettext_lazy as _

from experimenter.core.observations.roles import Roles
from experimenter.core.tables import values
from fbd_engine.forms import Form, text_area, ticks

#: A column with more values than this is not offered as a list to tick.
_MOST_TICKS = 60


def add_fields(form: Form, frame: pd.DataFrame, chosen: Roles, earlier: Roles) -> None:
    for position, name in enumerate(chosen.where):
        key, labels, before = f"where_{position}", values.coded(frame[name]), earlier.where.get(name, [])
        question = _("Which rows are kept, by “{column}”?").format(column=name)
        if len(labels.known) > _MOST_TICKS:
            form.fields[key], form.initial[key] = (
                text_area(question, hint=_("One value on each line.")),
                "\n".join(before),
            )
            continue
        choices = [
            (label or "", _("{value} ({count:,} rows)").format(value=label or _("Empty"), count=count))
            for label, count in labels.counts().items()
            if count
        ]
        form.fields[key], form.initial[key] = ticks(question, choices, required=True), list(before)
    named = {column: group for sources in earlier.probability.values() for group, column in sources.items()}
    for position, name in enumerate(chosen.sources):
        form.fields[f"probable_{position}"] = forms.CharField(
            label=_("“{column}” is the probability of being in which group?").format(column=name),
            max_length=80,
        )
        form.initial[f"probable_{position}"] = named.get(name)


def where(form: Form, chosen: Roles) -> dict[str, list[str]]:
    kept = {}
    for position, name in enumerate(chosen.where):
        given = form.cleaned_data.get(f"where_{position}", [])
        kept[name] = (
            list(filter(None, map(str.strip, given.splitlines()))) if isinstance(given, str) else given
        )
    return kept


def probability(form: Form, chosen: Roles) -> Mapping[str, Mapping[str, str]]:
    """The pages take the probabilities of one ground."""
    sources: dict[str, str] = {}
    for position, column in enumerate(chosen.sources):
        key = f"probable_{position}"
        group = form.cleaned_data.get(key, "")
        if group and values.same(group) in map(values.same, sources):
            form.add_error(key, _("Give each column a group of its own."))
        sources[group] = column
    return dict.fromkeys(chosen.probability, sources)
