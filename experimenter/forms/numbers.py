"""The part of confirming a dataset that is about numbers or ranks, not decisions."""

from collections.abc import Mapping

from django.utils.translation import gettext_lazy as _

from experimenter.core.observations.roles import Roles
from experimenter.core.tables.values import Coded
from fbd_engine.core import typed
from fbd_engine.forms import Form, radios, text_area
from fbd_engine.number_fields import WholeNumberField


def add_fields(form: Form, chosen: Roles, groups: Mapping[str, Coded], earlier: Roles) -> None:
    if chosen.rank:
        form.fields["top_k"] = WholeNumberField(
            label=_("How many places count as selected?"), min_value=1, max_value=10**9, initial=earlier.top_k
        )
        return
    compared = chosen.value or chosen.actual
    form.fields["direction"] = radios(
        _("Which values of “{column}” are better for the person?").format(column=compared),
        [("higher", _("Higher")), ("lower", _("Lower"))],
    )
    if (earlier.value or earlier.actual) == compared:
        form.initial["direction"] = "lower" if earlier.lower_is_favourable else "higher"
    for position, (name, labels) in enumerate(groups.items()):
        hint = _(
            "One on each line, as a percentage, such as “{group} = 40”. Include groups that the table lacks."
        )
        form.fields[f"users_{position}"] = text_area(
            _("Who will use the system, by “{column}”?").format(column=name),
            hint=hint.format(group=next(iter(labels.known), "")),
            required=False,
        )
        form.initial[f"users_{position}"] = "\n".join(
            f"{group} = {typed.shown(share * 100, '.6g')}"
            for group, share in earlier.population.get(name, {}).items()
        )


def population(form: Form, chosen: Roles) -> dict[str, dict[str, float]]:
    by_column = {}
    for position, name in enumerate(chosen.sensitive):
        key = f"users_{position}"
        try:
            if shares := _shares(form.cleaned_data.get(key, "")):
                by_column[name] = shares
        except ValueError:
            form.add_error(key, _("Write each line as group = percentage. They can add up to at most 100."))
    return by_column


def _shares(text: str) -> dict[str, float]:
    shares = {}
    for line in filter(str.strip, text.splitlines()):
        group, _sign, percentage = line.rpartition("=")
        shares[group.strip()] = float(percentage.strip().strip("%").replace(",", ".")) / 100
    if "" in shares or not all(0 < share <= 1 for share in shares.values()) or sum(shares.values()) > 1.011:
        raise ValueError(text)
    return shares
