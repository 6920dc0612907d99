"""JSON from clients, within the limits that docs/limits.md states."""

from collections.abc import Mapping
from typing import IO, Any

from rest_framework import parsers, serializers

from fbd_engine.core import unfolding
from fbd_engine.core.errors import InputError


def _too_deep(field: str | None = None) -> InputError:
    return InputError(
        f"The JSON has lists or objects nested more than {unfolding.MOST_DEPTH} deep. "
        "Send it as /api/v1/docs/ describes.",
        field=field,
    )


class JSONParser(parsers.JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            data = super().parse(stream, media_type, parser_context)
            unfolding.check_depth(data)
        except (RecursionError, unfolding.TooDeep):
            raise _too_deep() from None
        return data


class JSONField(serializers.JSONField):
    """In a multipart request its value comes as text, which no parser has seen."""

    def to_internal_value(self, data: Any) -> Any:
        try:
            value = super().to_internal_value(data)
            unfolding.check_depth(value)
        except (RecursionError, unfolding.TooDeep):
            raise _too_deep(self.field_name) from None
        return value
