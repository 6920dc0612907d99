"""The rule engine. `advise` is its public name; nothing here needs Django."""

from fairbridge.core.advice import advise

__all__ = ["advise"]
