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
def test_a_frozen_model_is_tested_on_every_row_unless_a_mitigation_is_tuned_on_some(db):
    lightgbm = pytest.importorskip("lightgbm")
    team, past = Provider().plan(), loans(1, 500, gap=1)
    model = lightgbm.LGBMClassifier(n_estimators=10, verbose=-1).fit(past[["income", "debt"]], past["repaid"])
    file = model.booster_.model_to_string().encode()
    team.send_model(loans(2, 1000, gap=1), file, favourable_class=["1"], columns=ROLES)
    run = Run.objects.get()
    result = run.experiment
    assert (result.audit.rows.used, result.repeated, result.explanation.of_audited_rows) == (1000, None, True)
    assert run.origin.rows(result.split, 0).startswith("1,000 for the test, and none kept back.")
    assert "training.repeated_splits" not in [note.key for note in result.notes]
    tuned = team.run(run.dataset, pipeline=run.pipeline, method="shared_cutoff")
    assert tuned.audit.rows.used == pytest.approx(300, abs=4)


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
