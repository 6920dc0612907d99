from collections.abc import Iterator

from django.utils.translation import gettext as _

from compliance.retraining import selectors
from fbd_engine.checks import Check, Status
from fbd_engine.core.messages import message
from fbd_engine.manifests import Evidence, in_turn
from fbd_engine.models import Cycle


def retrain_compared(cycle: Cycle) -> Iterator[Check]:
    """Binds the approval to the comparison, and to the team's word that the retrain was foreseen."""
    if (retrain := selectors.foreseen(cycle)) is None:
        return
    number, label = retrain.predecessor.number, message("evidence.retrain")
    claim = message("evidence.retrain_of", name=retrain.name, number=number)
    if planned := selectors.planned_changes(retrain.predecessor):
        claim = in_turn(claim, message("evidence.retrain_foreseen", words=planned.text))
    compared = message("evidence.retrain_compared", number=number, run=retrain.run.number)
    title = message("evidence.retrain_comparison")
    evidence = [
        Evidence.of(retrain, selectors.KEY, label, claim),
        Evidence.of(retrain.comparison, "retrain_comparison", title, compared),
    ]
    yield Check(selectors.KEY, str(label), Status.DONE, str(claim), retrain.url, evidence=evidence)
    for position, (task, link) in enumerate(selectors.not_renewed(cycle, retrain)):
        name = _("Figures for the new model")
        yield Check(f"renewal.{position}", name, Status.MISSING, task, link, _("Give them"))
