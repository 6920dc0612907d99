"""Judges live decisions period by period. docs/monitoring.md gives the reasoning."""

from experimenter.core.monitoring.replay import monitor
from experimenter.core.monitoring.watch import METHOD

__all__ = ["METHOD", "monitor"]
