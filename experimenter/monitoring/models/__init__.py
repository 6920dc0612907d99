from experimenter.monitoring.models.alerts import Alert, AlertAction
from experimenter.monitoring.models.changes import Confirmation, Modification
from experimenter.monitoring.models.incidents import Assessment, Incident, IncidentUpdate
from experimenter.monitoring.models.plans import Batch, MonitoringPlan

__all__ = [
    "Alert",
    "AlertAction",
    "Assessment",
    "Batch",
    "Confirmation",
    "Incident",
    "IncidentUpdate",
    "Modification",
    "MonitoringPlan",
]
