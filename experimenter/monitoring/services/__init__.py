from experimenter.monitoring.services.plans import (
    check_batch,
    in_service,
    open_due_reevaluations,
    plan_monitoring,
)

__all__ = ["check_batch", "in_service", "open_due_reevaluations", "plan_monitoring"]
