from collections.abc import Iterator

from fbd_engine.checks import Check, Status
from fbd_engine.core.messages import message
from fbd_engine.manifests import Evidence
from fbd_engine.models import Cycle
from synthetic.probes import selectors
from synthetic.selectors import candidate


def prompt_pinned(cycle: Cycle) -> Iterator[Check]:
    """The approval, and so the release, is of this prompt and this model's name."""
    if (result := selectors.behind(candidate(cycle))) is None:
        return
    probe, label, summary = result.probe, message("probe.prompt_and_model"), selectors.pinned(result)
    evidence = [
        Evidence.of(probe, "probe", label, summary),
        Evidence.of(result, "probe_replies", message("probe.replies"), probe.stored_title),
    ]
    yield Check("probe", str(label), Status.DONE, str(summary), probe.url, evidence=evidence)
