"""The API's fields for column roles."""

from collections.abc import Iterable
from functools import partial

from rest_framework import serializers as s

from experimenter.core.observations.roles import ROLES, UNKNOWN_CHOICES, Role, Takes
from fbd_engine.core.text import capital


def role_fields(names: Iterable[str]) -> dict[str, s.Field]:
    """For a serializer's ``get_fields``."""
    return {name: _field(ROLES[name]) for name in names}


def _field(role: Role) -> s.Field:
    help_text = f"{capital(role.help)}."
    by_column = partial(s.DictField, required=False, help_text=f"By column: {role.help}.")
    match role.takes:
        case Takes.COLUMN:
            return s.CharField(required=False, allow_null=True, help_text=help_text)
        case Takes.COLUMNS | Takes.LABELS:
            return s.ListField(child=s.CharField(), required=False, help_text=f"Each is {role.help}.")
        case Takes.NUMBER:
            return s.FloatField(required=False, allow_null=True, help_text=help_text)
        case Takes.PLACES:
            return s.IntegerField(
                required=False, allow_null=True, min_value=1, max_value=10**9, help_text=help_text
            )
        case Takes.SWITCH:
            return s.BooleanField(required=False, help_text=help_text)
        case Takes.CUTS:
            return by_column(child=s.ListField(child=s.FloatField()))
        case Takes.RENAMES:
            return by_column(child=s.DictField(child=s.CharField(allow_blank=True)))
        case Takes.CHOICE:
            return s.ChoiceField(UNKNOWN_CHOICES, required=False, allow_null=True, help_text=help_text)
        case Takes.CONDITIONS:
            return by_column(child=s.ListField(child=s.CharField(allow_blank=True)))
        case Takes.SOURCES:
            return by_column(child=s.DictField(child=s.CharField()))
        case Takes.GROUP:
            return by_column(child=s.CharField())
        case Takes.SHARES:
            return by_column(child=s.DictField(child=s.FloatField()))
