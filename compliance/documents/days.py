"""Dates that stand outside a sentence."""

from datetime import date

from fbd_engine.core.formats import figure


def dated(day: date | str | None) -> str:
    """In the document's language. Rules give their dates as ISO text. It is empty for no date."""
    if not day:
        return ""
    return figure(date.fromisoformat(day) if isinstance(day, str) else day, "%Y-%m-%d")
