"""What a cycle puts forward, and so what its documents and its release rest on."""

from collections.abc import Mapping
from dataclasses import dataclass

from experimenter import selectors
from experimenter.models import Run
from fbd_engine import gates, manifests
from fbd_engine.core.messages import Message, message
from fbd_engine.core.phases import Phase
from fbd_engine.manifests import Evidence
from fbd_engine.models import Cycle, Release
from fbd_engine.models.projects import per_cycle

#: The keys of the Development gate's evidence that can stand in for a run, the strongest first.
STAND_INS = ("supplier", "exempt.run")


@dataclass(frozen=True)
class Candidate:
    """A run or, for a system that was not tested here, a supplier's evidence or a cited exemption."""

    run: Run | None = None
    stand_in: Evidence | None = None

    @property
    def untested(self) -> Message | None:
        """What must be said wherever a result would be shown."""
        return message("evidence.untested", reason=self.stand_in.summary) if self.stand_in else None


@per_cycle
def put_forward(cycle: Cycle) -> Candidate | None:
    if nomination := selectors.nomination(cycle):
        return Candidate(run=nomination.run)
    stand_in = _stand_in({item.key: item for item in gates.gate(cycle, Phase.DEVELOPMENT).evidence})
    return Candidate(stand_in=stand_in) if stand_in else None


def released(release: Release) -> Candidate:
    if "run" in release.manifest:
        runs = Run.objects.select_related("plan", "dataset")
        return Candidate(run=runs.get(pk=release.manifest["run"]["record"]))
    return Candidate(stand_in=_stand_in(manifests.read(release.manifest)))


def model_digest(run: Run | None) -> str | None:
    """Of the file whose decisions were tested. Recorded results and endpoints have none."""
    if run is None or run.learner in ("", "scores") or not hasattr(run, "model"):
        return None
    if run.pipeline and not (run.method and run.pipeline.model_digest):
        return run.pipeline.model_digest
    return run.model.sha256


def digest_put_forward(cycle: Cycle) -> str | None:
    chosen = put_forward(cycle)
    return model_digest(chosen.run) if chosen else None


def identity(release: Release) -> str:
    """The same for releases of one system. An exemption names no system, so there the cycle does."""
    key = next(key for key in ("run", *STAND_INS) if key in release.manifest)
    return release.manifest[key]["record"] or str(release.cycle_id)


def described(release: Release) -> str:
    """What the release rests on, in whole sentences."""
    if "run" in release.manifest:
        return f"{manifests.read(release.manifest)['run'].summary}."
    return str(released(release).untested)


def _stand_in(evidence: Mapping[str, Evidence]) -> Evidence | None:
    return next((evidence[key] for key in STAND_INS if key in evidence), None)
