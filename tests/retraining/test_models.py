"""Which file may ship, and what a retrain cannot take over from the earlier model."""

import pytest
from django.db import transaction

from experimenter import candidate
from experimenter.models import PipelineUpload, Run, TrainedModel
from experimenter.monitoring import shipping
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.models import Release
from tests.retraining.support import ROLES, Provider, loans

BROUGHT, DOWNLOADED = "b" * 64, "d" * 64


@pytest.mark.parametrize(
    "learner, method, own, refusals",
    [
        ("logistic", "", None, ("not the released model", "")),
        ("pipeline", "", {"file_digest": BROUGHT}, ("", "")),
        ("pipeline", "score_correction", {"file_digest": BROUGHT}, ("the model without it", "")),
        ("pipeline", "", {"endpoint_id": 1}, ("an address cannot show",) * 2),
        ("pipeline", "score_correction", {"endpoint_id": 1}, ("an address cannot show",) * 2),
        ("scores", "", None, ("no model to compare",) * 2),
    ],
)
def test_only_the_file_whose_decisions_were_tested_may_ship(monkeypatch, learner, method, own, refusals):
    run = Run(number=1, learner=learner, method=method, pipeline=own and PipelineUpload(sha256="z", **own))
    run.model = TrainedModel(sha256=DOWNLOADED)
    monkeypatch.setattr(shipping, "released", lambda _: candidate.Candidate(run))
    # A release of version 0.1.0 recorded no digest.
    for release in (Release(model_digest=candidate.model_digest(run)), Release()):
        for digest, refusal in zip((BROUGHT, DOWNLOADED), refusals, strict=True):
            said = " ".join(map(str, shipping._against_model(release, digest)))
            assert refusal in said and bool(said) == bool(refusal)


@pytest.mark.slow
def test_reported_accuracy_is_given_again_and_an_unplanned_retrain_takes_the_full_path(db):
    team = Provider().plan(accuracy_measure="other")
    with pytest.raises(InputError, match="no earlier dataset"):
        team.send_model(loans(1))
    team.send_model(loans(1), learner="logistic", columns=ROLES)
    with transaction.atomic():
        team.first_release({"text": "It is never retrained.", "applies": False})
        found = team.send_model(loans(2))
        assert (found.stage, "was not foreseen" in found.reasons[0]) == ("full_path", True)
        transaction.set_rollback(True)
    team.first_release()
    found = team.send_model(loans(2))
    assert (found.stage, "the earlier model's" in found.tasks[0].message) == ("incomplete", True)
    team.answer(accuracy_value=81, accuracy_report="The spring's report.")
    team.submit(Phase.DEVELOPMENT), team.submit(Phase.DEPLOYMENT)
    assert team.stands().stage == "in_review"
