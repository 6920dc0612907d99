from collections.abc import Iterator

from django.utils.translation import gettext as _

from experimenter.core import verdicts
from experimenter.monitoring import selectors
from fbd_engine import progress
from fbd_engine.checks import Check, Evidence, Status
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import listed
from fbd_engine.models import Cycle, Decision


def monitoring_planned(cycle: Cycle) -> Iterator[Check]:
    plan, label, link = (
        selectors.monitoring_plan(cycle),
        _("Monitoring plan"),
        cycle.project.url("monitoring-plan"),
    )
    if plan is None:
        message = _("Say how often live decisions will be checked, and what happens if they break a limit.")
        yield Check("monitoring_plan", label, Status.MISSING, message, link, _("Plan the monitoring"))
    else:
        evidence = [Evidence.of(plan, "monitoring_plan", label, f"{plan.summary} {plan.response}")]
        yield Check("monitoring_plan", label, Status.DONE, plan.summary, link, evidence=evidence)


def latest_batch(cycle: Cycle) -> Iterator[Check]:
    release, label = progress.release_in_service(cycle.project), _("Latest batch")
    if release is None:
        return
    # Releasing again within a cycle must not wipe the slate clean.
    run = selectors.batches(cycle.project).filter(release__cycle=release.cycle).last()
    if run is None:
        message = _("No live decisions of release {number} have been checked yet.").format(
            number=release.number
        )
        yield Check(
            "batch", label, Status.MISSING, message, cycle.project.url("upload-batch"), _("Upload a batch")
        )
    else:
        message = f"{run.name}. {run.report()['finding']}"
        yield Check(
            "batch", label, Status(str(run.verdict)), message, cycle.project.url("phase", Phase.MONITORING)
        )


def monitoring_supports_continuing(cycle: Cycle) -> Iterator[Check]:
    """Every batch since the last re-evaluation counts, so that a good one cannot bury a bad one."""
    decision = progress.proposed_decision(cycle)
    release = progress.release_in_service(cycle.project)
    if decision is None or decision.outcome != Decision.Outcome.CONTINUE or release is None:
        return
    last = progress.last_reevaluated(cycle.project)
    monitored = selectors.batches(cycle.project).filter(release__cycle=release.cycle)
    found = list(monitored.filter(seq__gt=last.seq if last else 0))
    evidence = [
        Evidence.of(run, f"batch.{run.number}", _("Result"), f"Batch {run.number}: {run.verdict}")
        for run in found
    ]
    evidence.append(
        Evidence.of(
            decision.reevaluation,
            "reevaluation",
            _("Why it was opened"),
            decision.reevaluation.reason,
            by_team=False,
        )
    )
    status = Status(verdicts.worst([run.verdict for run in found]) or "not_computable")
    message = listed([item.summary for item in evidence[:-1]], most=12) or _(
        "No batch has been checked since the last approval"
    )
    link = cycle.project.url("phase", Phase.MONITORING)
    yield Check(
        "batches",
        _("Live decisions meet the plan"),
        status,
        f"{message}.",
        link,
        _("Go to Monitoring"),
        evidence,
        waivable=True,
    )
