"""The client, against canned answers, and the files that it makes of a notebook's objects."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from experimenter.core import tables
from experimenter.core.models.opening import open_model
from fbd_engine import cli
from fbd_engine.client import Client
from fbd_engine.core import sending
from fbd_engine.core.errors import InputError
from tests.monitoring import receivers
from tests.retraining.support import loans

YES = {"ok": True, "release": None, "reasons": [], "warnings": [], "checkpoint": {"length": 1}}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("FBD_TOKEN", "fbd_secret")
    with receivers.web() as found:
        yield found


def answer(server, *bodies, status=200):
    server.answers.extend((status, json.dumps(body).encode()) for body in bodies)


def test_a_yes_from_a_server_that_did_not_compare_the_model_is_no_pass(server, tmp_path):
    (model := tmp_path / "model.txt").write_text("tree")
    answer(server, YES, YES)
    client = Client(server.url, "loans")
    assert client.gate() and "did not compare" in client.gate(model).reasons[0]
    # An empty variable in a pipeline must not switch the check off.
    for path in ("", str(tmp_path / "absent")):
        assert cli.main(["gate", "loans", "--url", server.url, "--model", path]) == 2


@pytest.mark.parametrize(
    "stage, verdict, status",
    [
        ("in_review", "pass", 0),
        ("full_path", "fail", 1),
        ("tested", "not_computable", 1),
        ("stopped", "pass", 2),
    ],
)
def test_the_command_exits_by_the_plan_and_the_stress_test_together(server, tmp_path, stage, verdict, status):
    (data := tmp_path / "loans.csv").write_text("a\n1\n")
    standing = {"stage": stage, "verdict": verdict, "message": "", "reasons": [], "tasks": []}
    detail = {
        "submission": {"link": "/x/"},
        "standing": standing,
        "audit": {"verdict": "pass", "warnings": []},
    }
    answer(server, {"id": "1"}, detail | {"model_digest": None, "comparison": None, "text": ""})
    assert cli.main(["submit", "loans", "--url", server.url, "--data", str(data), "--cutoff", "0"]) == status
    assert b'{"cutoff": 0.0}' in server.received[0][2]


def test_a_refusal_names_its_cause(server):
    answer(server, {"detail": "Wrong.", "errors": {"columns": {"outcom": ["Unknown field."]}}}, status=400)
    with pytest.raises(InputError, match="outcom: Unknown field"):
        Client(server.url, "loans").submit(loans(1, 5), outcom="repaid")
    with pytest.raises(InputError, match="without pickle"):
        Client(server.url, "loans").submit(loans(1, 5), lambda frame: frame)


def test_a_frame_arrives_with_its_numbers_and_labels():
    frame = pd.DataFrame({0: [1.05, 2.125], "mixed": ["NA", 3], "kind": pd.Categorical(["a", None])})
    read = tables.parse(io.BytesIO(sending.table(frame)[1]), tables.Layout()).frame
    assert read.astype(str).to_dict("list") == {
        "0": ["1.05", "2.125"],
        "mixed": ["NA", "3"],
        "kind": ["a", ""],
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    "path, options",
    [
        ("lightgbm.LGBMClassifier", {"n_estimators": 5, "verbose": -1}),
        ("xgboost.XGBClassifier", {"n_estimators": 5}),
        ("catboost.CatBoostClassifier", {"iterations": 5, "verbose": 0, "allow_writing_files": False}),
        ("sklearn.linear_model.LogisticRegression", {}),
    ],
)
def test_a_fitted_model_is_sent_as_a_file_that_scores_as_it_does(path, options, tmp_path):
    module, _, name = path.rpartition(".")
    frame, unfitted = loans(1, 200), getattr(pytest.importorskip(module), name)(**options)
    inputs = frame[["income", "debt"]]
    fitted = unfitted.fit(inputs, (frame["repaid"] == "yes").astype(int))
    (_, data), details = sending.model(fitted, None, tmp_path / "kept")
    scores = open_model(data, ["1"], details=details).predict(inputs.astype(str), []).values
    assert np.allclose(scores, fitted.predict_proba(inputs)[:, 1], atol=1e-6)
    assert (tmp_path / "kept").read_bytes() == data
