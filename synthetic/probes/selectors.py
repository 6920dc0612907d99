from django.db.models import QuerySet

from experimenter import selectors as experiments
from experimenter.core.analyses.probing.kits import Probed
from experimenter.models import Run
from fairbridge.selectors import latest_plan
from fbd_engine.core.messages import Message, message
from fbd_engine.manifests import in_turn
from fbd_engine.models import Cycle, Project
from synthetic.probes.models import Probe, ProbeResult


def is_called_for(cycle: Cycle) -> bool:
    plan = latest_plan(cycle)
    return plan is not None and plan.output == "reply"


def probes(project: Project) -> QuerySet[Probe]:
    return Probe.objects.filter(cycle__project=project).select_related("cycle__project", "endpoint", "result")


def behind(run: Run | None) -> ProbeResult | None:
    """The probe that gave a run its table, in whichever version of the dataset."""
    if run is None or run.plan.output != "reply":
        return None
    results = ProbeResult.objects.select_related("probe__endpoint", "probe__cycle__project")
    upload = run.dataset.upload
    return results.filter(upload__lineage=upload.lineage, upload__sha256=upload.sha256).first()


def run_of(result: ProbeResult) -> Run | None:
    """The latest that judged its answers."""
    runs = experiments.all_runs(result.cycle.project)
    return runs.filter(dataset__upload__lineage=result.upload.lineage).last() if result.upload else None


def follow_ups(run: Run, purpose: str) -> QuerySet[ProbeResult]:
    return ProbeResult.objects.filter(probe__run=run, probe__purpose=purpose).select_related(
        "probe__cycle__project"
    )


def pinned(result: ProbeResult) -> Message:
    """What was tested, and so what a release stands for."""
    probe, outline = result.probe, result.probe.outlined
    terms = {"model": outline.asked.model_name, "digest": result.prompt.sha256[:12]}
    if probe.endpoint:
        sentences = [message("probe.pinned", endpoint=probe.endpoint.name, **terms)]
    else:
        sentences = [message("probe.pinned_by_upload", **terms)]
    if result.prompt.hides:
        sentences.append(message("probe.hidden"))
    return in_turn(*sentences)


def origin(probe: Probe, found: Probed) -> Message:
    """How its answers came about, for the dataset's notes."""
    outline = probe.outlined
    counts = {"cases": outline.cases, "swaps": outline.swaps, "count": outline.repeats}
    sentences = [message("probe.origin", number=probe.number, **counts)]
    if found.tried:
        sentences.append(message("probe.chosen_of", count=len(found.tried)))
    return in_turn(*sentences, *found.notes, *outline.notes)


def caveats(result: ProbeResult) -> list[Message]:
    """What no account of its run may leave out."""
    told = [message("probe.only_these")]
    if result.prompt.hides:
        told.append(message("probe.hidden"))
    if result.probe.endpoint is None:
        told.append(message("probe.uploaded"))
    return told
