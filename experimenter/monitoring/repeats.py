"""A release that takes no batches can be watched by making its test again, as a language model is."""

from collections.abc import Iterator
from typing import Protocol

from django.utils.module_loading import import_string

from experimenter.core.stats.results import AuditResult
from experimenter.models import Run
from experimenter.monitoring.models import MonitoringPlan
from fbd_engine import wiring
from fbd_engine.checks import Check
from fbd_engine.core.messages import Message
from fbd_engine.models import Release


class Repeated(Protocol):
    """A run's test, as it is made again in service."""

    def schedule(self, plan: MonitoringPlan, owner: str = "") -> Message: ...

    def checks(self, release: Release) -> Iterator[Check]:
        """What the latest repeat found."""

    def audits_since(self, seq: int) -> list[AuditResult]:
        """Those of the repeats that finished after that event."""


def repeated(run: Run | None) -> Repeated | None:
    return import_string(wiring.REPEATED_TEST)(run)
