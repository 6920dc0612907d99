"""Records a probe of other wordings as the stress test of its run."""

from collections.abc import Sequence

from experimenter.core.analyses.reproduction import library_versions
from experimenter.core.stats.results import AuditResult
from fairbridge.core.dials import REWORDING
from fbd_engine.core.messages import message
from fbd_engine.core.verdicts import worst
from fbd_engine.models import Cycle, Job
from synthetic.core.stress.rewording import findings_of
from synthetic.models import StressTest
from synthetic.probes.models import Probe, ProbeResult
from synthetic.services import stress


def worst_of(audits: Sequence[AuditResult]) -> int:
    verdicts = [audit.verdict for audit in audits]
    return verdicts.index(worst(verdicts))


def _subject(probe: Probe) -> list[object]:
    """What a probe of other wordings puts to the test, in whichever run."""
    assert probe.source is not None and probe.run is not None
    outline, roles = probe.outlined, probe.run.dataset.as_roles()
    system = [probe.endpoint_id, outline.asked, outline.system_sha256, probe.source.result.prompt]
    return [*system, roles.cutoff, outline.grounds, probe.run.plan.limits]


def record(cycle: Cycle, probe: Probe, job: Job) -> None:
    """With the earlier wordings of the same prompt, so that one which failed cannot be left behind."""
    run = probe.run
    assert run is not None
    tried = ProbeResult.objects.filter(cycle=cycle, probe__purpose=Probe.Purpose.STRESS)
    results = [result for result in tried if _subject(result.probe) == _subject(probe)]
    audits = [run.audit, *(audit for result in results for audit in result.found.audits)]
    notes = [
        message(
            "probe.wordings_from", numbers=[result.probe.number for result in results], count=len(results)
        )
    ]
    if probe.outlined.prompts[0].hides:
        notes.append(message("probe.hidden"))
    findings = findings_of(audits, run.plan.limits, run.plan.stress.get(REWORDING), notes)
    test = StressTest(run=run, every_dial=False, job=job, author=job.requested_by)
    stress.record_start(cycle, test, job.requested_by)
    stress.record_result(cycle, test, findings, library_versions())
