import numpy as np
import pandas as pd
import pytest

from experimenter.core.analyses.experiments import conduct
from experimenter.core.models import fitted, loading, served
from experimenter.core.models.opening import open_model
from experimenter.core.observations.roles import Roles
from experimenter.core.training.design import Experiment
from fbd_engine.core.errors import InputError
from tests.endpoints.double import Double, Reply
from tests.endpoints.scoring import INPUTS, chance, frame_in, mlflow, open_inference, rows_sent
from tests.learning import COLUMNS
from tests.own_models import TEXT

P = chance(TEXT)


def opened(url, favourable=("1",), table=TEXT, **details):
    return open_model(url, favourable, details={"columns": INPUTS} | details, table=table)


@pytest.mark.parametrize(
    ("written", "favourable", "details", "expected"),
    [
        (lambda p: p, "1", {}, P),
        (lambda p: [p], "0", {}, 1 - P),
        (lambda p: {"score": p}, "good", {"classes": ["bad", "good"]}, P),
        (lambda p: [(1 - p) / 2, p, (1 - p) / 2], "1", {}, P),
        (lambda p: {"yes": p, "no": 1 - p}, "yes", {}, P),
        (lambda p: {"label": "x", "all": [1 - p, p]}, "1", {}, P),
        (lambda p: {"label": "x", "chance": p}, "1", {"answer": "chance"}, P),
        (lambda p: "yes" if p > 0.5 else "no", "Yes", {}, P > 0.5),
        (lambda p: p > 0.5, "false", {}, P <= 0.5),
        (lambda p: int(p > 0.5), "1", {}, P > 0.5),
        (lambda p: 1 if p > 0.5 else 2, "1", {}, P > 0.5),
        (lambda p: 900 * p, None, {}, 900 * P),
        (lambda p: p, None, {"output": "number"}, P),
    ],
)
def test_each_form_of_answer_is_read(written, favourable, details, expected):
    with Double(mlflow(written)) as server:
        model = opened(server.url, favourable and [favourable], **details)
        assert model.predict(TEXT).values == pytest.approx(expected.astype(float))
    assert (model.gives_scores, model.output == "number") == (expected.dtype != bool, not favourable)
    assert {call.path for call in server.calls} == {"/invocations"}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda call: {"predictions": [0.5]}, "one answer for each"),
        (lambda call: {"result": "ok"}, "one answer for each"),
        (mlflow(lambda p: p if p < 0.9 else None), "no usable answer"),
        (mlflow(lambda p: p if p < 0.9 else float("nan")), "no usable answer"),
        (mlflow(lambda p: [p, 3 * p]), "adding up to 1"),
        (mlflow(lambda p: {"label": int(p > 0.5), "probability": max(p, 1 - p)}), "Name the one to read"),
        (mlflow(lambda p: f"I think {p}"), "neither a number nor"),
    ],
)
def test_an_answer_that_could_be_misread_is_refused(answer, words):
    with Double(answer) as server, pytest.raises(InputError, match=words):
        opened(server.url)


def test_a_class_that_the_first_answers_did_not_have_is_refused():
    with Double(mlflow(lambda p: "refer" if p == 1 else "yes" if p > 0.5 else "no")) as server:
        with pytest.raises(InputError, match="answered “refer”"):
            opened(server.url, ["yes"]).predict(TEXT.assign(income="99"))
        named = opened(server.url, ["yes"], classes=["no", "yes", "refer"])
        assert not named.predict(TEXT.assign(income="99")).values.any()


def test_rows_go_in_batches_each_only_once_and_a_failure_loses_no_answer(monkeypatch):
    monkeypatch.setattr(served.Line, "rows_per_call", 100)
    monkeypatch.setenv("FBD_MODEL_KEY", "sk-1")
    with Double(lambda call: Reply(status=400) if len(server.calls) == 4 else mlflow()(call)) as server:
        model, twice = opened(server.url, table=TEXT.head(50)), pd.concat([TEXT, TEXT])
        with pytest.raises(InputError, match="status 400"):
            model.predict(twice)
        assert model.predict(twice).values == pytest.approx(np.r_[P, P])
    del server.calls[3]
    assert len(rows_sent(server)) == len(TEXT[INPUTS].drop_duplicates())
    assert max(len(frame_in(call)) for call in server.calls) == 100
    assert {call.headers["Authorization"] for call in server.calls} == {"Bearer sk-1"}


def test_a_cell_is_sent_in_the_same_way_whatever_rows_go_with_it():
    table = pd.DataFrame(
        {
            "n": ["3", "2.5", ""],
            "zip": ["01234", "5", "6"],
            "grade": ["1", "A", ""],
            "owns": ["True", "false", ""],
        }
    )
    with Double(lambda call: {"predictions": [0.5] * len(frame_in(call))}) as server:
        model = opened(server.url, table=table, columns=list(table))
        model.predict(table.head(1).assign(zip="7"))
    first, second = (repr(call.body["dataframe_split"]["data"]) for call in server.calls)
    assert first == "[[3, '01234', '1', True], [2.5, '5', 'A', False], [None, '6', None, None]]"
    assert second == "[[3, '7', '1', True]]"


def test_labels_alone_are_not_audited_as_scores():
    limits = {"demographic_parity": 0.05, "balance_positive": 0.1}
    with Double(mlflow(lambda p: int(p > 0.5))) as server:
        model = opened(server.url)
        experiment = Experiment(
            Roles(**COLUMNS), [], limits, "demographic_parity", "pipeline", pipeline=model
        )
        result = conduct(TEXT, experiment, lambda *_: None)[0]
    assert result.audit.deciding("balance_positive")[1].verdict == "not_computable"
    assert not rows_sent(server).duplicated().any()


def test_a_saved_model_calls_its_address_only_when_the_user_names_it(monkeypatch):
    monkeypatch.setenv("FBD_MODEL_KEY", "sk-secret")
    with Double(mlflow()) as server:
        saved = fitted.Model.around(opened(server.url)).dumps()
        server.calls.clear()
        with pytest.raises(InputError, match="set FBD_MODEL_URL"):
            loading.loads(saved).predict(TEXT)
        assert not server.calls and b"sk-secret" not in saved
        monkeypatch.setenv("FBD_MODEL_URL", server.url)
        assert loading.loads(saved).predict(TEXT).scores == pytest.approx(P)


def both_outputs(call):
    p = chance(frame_in(call))
    return {"label": (p > 0.5).astype(int), "probabilities": np.c_[1 - p, p]}


def test_open_inference_gets_the_inputs_that_it_declares_and_no_other():
    types = {"income": "FP32", "debt": "FP32", "district": "BYTES"}
    declared = [{"name": name, "datatype": datatype, "shape": [-1, 1]} for name, datatype in types.items()]
    with Double(open_inference(both_outputs, declared)) as server:
        model = open_model(f"{server.url}/v2/models/loans/infer", ["1"], table=TEXT)
        assert model.predict(TEXT).values == pytest.approx(P)
        assert [call.path for call in server.calls] == ["/v2/models/loans", "/v2/models/loans/infer"]
        sent = server.calls[1].body["inputs"]
        assert {tensor["name"]: tensor["datatype"] for tensor in sent} == types and len(sent[0]["shape"]) == 2

        server.answer = open_inference(both_outputs, declared, version="4")
        with pytest.raises(InputError, match="no longer answers as it did"):
            model.predict(TEXT.assign(debt="7"))


def test_open_inference_without_metadata_gets_a_tensor_for_each_column():
    with Double(open_inference(both_outputs)) as server:
        model = opened(f"{server.url}/v2/models/loans/versions/3", answer="label")
        assert model.predict(TEXT).values.tolist() == (P > 0.5).tolist()
    assert server.calls[1].body["outputs"] == [{"name": "label"}]
    assert [tensor["datatype"] for tensor in server.calls[1].body["inputs"]] == ["FP64", "FP64", "BYTES"]


def test_a_matrix_needs_the_order_of_its_columns_and_their_codes():
    levels = ["south", "east", "north"]

    def predict(call):
        (tensor,) = call.body["inputs"]
        frame = pd.DataFrame(np.reshape(tensor["data"], tensor["shape"]), columns=INPUTS)
        return {"p": chance(frame.assign(district=[levels[code] for code in frame["district"]]))}

    with Double(open_inference(predict, [{"name": "x", "datatype": "FP32", "shape": [-1, 3]}])) as server:
        url = f"{server.url}/v2/models/loans"
        with pytest.raises(InputError, match="by position"):
            open_model(url, ["1"], table=TEXT[INPUTS])
        with pytest.raises(InputError, match="district"):
            opened(url)
        assert opened(url, levels={"district": levels}).predict(TEXT).values == pytest.approx(P)
