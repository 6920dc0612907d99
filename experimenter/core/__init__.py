"""Table reading, fairness statistics, training and charts. Nothing here needs Django."""

from experimenter.core.auditing import audit
from experimenter.core.tables import read_table

__all__ = ["audit", "read_table"]
