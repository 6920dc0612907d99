"""The base of all forms, and of those that change something which a colleague may be changing too.

An edit form carries a fingerprint of each value that it showed. When it comes back, a field that was left
alone takes the value that is stored now, and a field that both people changed is shown as a conflict.
"""

import hashlib
import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, cast

from django import forms
from django.core.exceptions import PermissionDenied
from django.forms.widgets import ChoiceWidget
from django.http import QueryDict
from django.utils.html import format_html
from django.utils.translation import gettext as _

from fbd_engine.core.errors import InputError, Unavailable

SEEN = "_seen"


class Form(forms.Form):
    """Forms check the shape of what was typed. The services check everything else."""

    use_required_attribute = False
    #: The page's status, if the form has errors.
    refused_with = 400
    initial: dict[str, Any]

    @contextmanager
    def refusals(self) -> Iterator[None]:
        """Show a service's refusal on the form, which keeps what was typed."""
        try:
            yield
        except (InputError, PermissionDenied) as error:
            if isinstance(error, Unavailable):
                self.refused_with = 503
            field = getattr(error, "field", None)
            self.add_error(field if field in self.fields else None, str(error))


class EditForm(Form):
    """Give it what is stored now as ``initial``, also when it is bound, and save it under `saving`.

    A post without the fingerprints, such as a program's, is saved as it was sent.
    """

    #: Fields that make sense only together, such as a decision and its reason. Two edits are never mixed.
    together: Sequence[Sequence[str]] = ()
    #: Fields that belong to one act of saving, and are never merged.
    unshared: Collection[str] = ()
    #: False where saving replaces nobody's work, as when a line is added.
    is_shared = True
    #: The names of the fields that this person changed on the page.
    edited: frozenset[str] = frozenset()
    #: The labels of the fields that took a value which was saved after the page was opened.
    kept: Sequence[str] = ()

    def seen(self) -> str:
        """The hidden input. A page that is shown again has caught up, so saving it settles a conflict."""
        if not self.is_shared:
            return ""
        prints = {field.name: _fingerprint(field, field.initial) for field in self._stored()}
        text = json.dumps(prints, separators=(",", ":"))
        return format_html('<input type="hidden" name="{}" value="{}">', SEEN, text)

    def full_clean(self) -> None:
        seen = _read(self.data.get(SEEN, "")) if self.is_shared else {}
        conflicts = self._merge(seen) if seen else []
        super().full_clean()
        for field in conflicts:
            self.add_error(field.name, _conflict(field))
        for name in seen.keys() - self.fields.keys():
            sent = cast(QueryDict, self.data).getlist(name)
            if any(sent) and not seen[name].endswith(_digest(sent)):
                gone = _(
                    "Something that you filled in is no longer asked here. Copy it if you need it, "
                    "and save again for the rest: “{value}”"
                )
                self.add_error(None, gone.format(value=", ".join(sent)))

    def _stored(self) -> list[forms.BoundField]:
        return [
            field
            for field in self
            if field.name not in self.unshared
            and not isinstance(field.field.widget, forms.PasswordInput | forms.FileInput)
        ]

    def _merge(self, seen: dict[str, str]) -> list[forms.BoundField]:
        """Bring the colleague's changes into the data, and return the fields that are in conflict."""
        fields = {field.name: field for field in self._stored()}
        theirs = {name: _fingerprint(field, field.initial) for name, field in fields.items()}
        mine = {name: _fingerprint(field, field.data) for name, field in fields.items()}
        i_changed = {name for name in fields if name in seen and mine[name] != seen[name]}
        they_changed = {name for name in fields if name in seen and theirs[name] != seen[name]}
        self.edited = frozenset(i_changed)
        for group in self.together:
            for changed in (i_changed, they_changed):
                if changed.intersection(group):
                    changed.update(group)
        self.data = data = cast(QueryDict, self.data).copy()
        for name in fields.keys() - i_changed:
            data.setlist(name, _as_sent(fields[name], fields[name].initial))
        differing = [name for name in fields if name in they_changed and mine[name] != theirs[name]]
        kept = (self.name_of(fields[name]) for name in differing if name not in i_changed)
        self.kept = list(dict.fromkeys(kept))
        return [fields[name] for name in differing if name in i_changed]

    def name_of(self, field: forms.BoundField) -> str:
        """What a message away from the form calls this field."""
        return str(field.label)


def _read(text: str) -> dict[str, str]:
    try:
        seen = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return {name: str(value) for name, value in seen.items()} if isinstance(seen, dict) else {}


def _as_sent(field: forms.BoundField, value: Any) -> list[str]:
    """What a browser sends for a control that shows this value."""
    widget, value = field.field.widget, field.field.prepare_value(value)
    if isinstance(widget, forms.CheckboxInput):
        return ["on"] if value else []
    if isinstance(widget, ChoiceWidget):
        options = widget.subwidgets(field.name, value)
        return [str(option["value"]) for option in options if option["selected"] and option["value"] != ""]
    text = widget.format_value(value)
    return [text] if text else []


def _fingerprint(field: forms.BoundField, value: Any) -> str:
    """The label counts too, since a field that is named by its position may come to ask something else."""
    sent = _as_sent(field, value)
    if not isinstance(field.field.widget, forms.Textarea):
        # A browser drops line ends from a one-line box.
        sent = [text.replace("\n", "") for text in sent]
    if isinstance(field.field, forms.IntegerField):
        with suppress(forms.ValidationError, TypeError, OverflowError):
            numbers: list[Any] = [field.field.to_python(text) for text in sent]
            sent = [str(float(number)).removesuffix(".0") for number in numbers]
    return _digest([str(field.label)])[:4] + _digest(sent)


def _digest(sent: list[str]) -> str:
    texts = [text.replace("\r", "").strip() for text in sent]
    return hashlib.sha256(json.dumps([text for text in texts if text]).encode()).hexdigest()[:12]


def _conflict(field: forms.BoundField) -> str:
    widget, sent = field.field.widget, _as_sent(field, field.initial)
    if isinstance(widget, forms.CheckboxInput):
        now = _("It is now ticked.") if sent else _("It is now not ticked.")
    elif sent:
        if isinstance(widget, ChoiceWidget):
            options = widget.subwidgets(field.name, sent)
            sent = [str(option["label"]) for option in options if option["selected"]]
        now = _("It now says “{value}”.").format(value=", ".join(sent))
    else:
        now = _("It is now empty.")
    return _(
        "Another change was saved after you opened this page. {now} Yours is still in the form: "
        "adjust it, or save again to put it in place."
    ).format(now=now)
