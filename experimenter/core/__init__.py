"""Table reading, fairness statistics, training and charts. Nothing here needs Django."""

from experimenter.core.mitigating import load_model, mitigate
from experimenter.core.monitoring import monitor
from experimenter.core.public import audit, profile
from experimenter.core.raters import agreement
from experimenter.core.tables import read_table

__all__ = ["agreement", "audit", "load_model", "mitigate", "monitor", "profile", "read_table"]
