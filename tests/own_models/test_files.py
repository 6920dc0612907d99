"""Files that are damaged, hostile or packed by MLflow."""

import io
import pickle
import re
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from experimenter.core.models import sandbox
from experimenter.core.models.opening import open_model
from fbd_engine import extras
from fbd_engine.core import model_files
from fbd_engine.core.errors import InputError
from tests.own_models import EXAMPLES, OLD, TEXT, categorical, saved

MANIFEST = b"flavors:\n  lightgbm:\n    data: model.lgb\n"


@pytest.mark.parametrize("kind", ["lightgbm", "xgboost", "catboost", "onnx", "skops", "mlflow"])
def test_a_cut_file_is_a_clear_error(kind):
    data = EXAMPLES[kind]().source
    for length in (len(data) // 10, len(data) // 2, len(data) - 12):
        with pytest.raises(InputError, match="cut short"):
            open_model(data[:length])


@pytest.mark.slow
@pytest.mark.parametrize("flavour", ["lightgbm", "xgboost", "catboost", "onnx", "sklearn"])
def test_a_folder_that_mlflow_saved_opens_and_has_the_digest_of_its_zip(flavour, tmp_path):
    import mlflow
    import onnx

    example = EXAMPLES[{"onnx": "onnx", "sklearn": "estimator"}.get(flavour, f"{flavour} object")]()
    model = onnx.load_from_string(example.source) if flavour == "onnx" else example.source
    trusted = {"skops_trusted_types": ["numpy.dtype"]} if flavour == "sklearn" else {}
    example.source = folder = tmp_path / "model"
    getattr(mlflow, flavour).save_model(model, folder, pip_requirements=[], **trusted)
    opened = example.open()
    assert opened.predict(TEXT).values == pytest.approx(example.expected, abs=1e-6)
    (folder / "registered_model_meta").write_text("model_version: 3")
    assert model_files.digest(shutil.make_archive(folder, "zip", tmp_path, "model")) == opened.digest
    (folder / "MLmodel").write_text((folder / "MLmodel").read_text() + "metadata: {}\n")
    assert model_files.digest(folder) != opened.digest


def deflated(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"MLmodel": MANIFEST, "model.lgb": bytes(2**25)}, "unpacks to 32 MiB"),
        ({"MLmodel": MANIFEST, "../model.lgb": b""}, "outside its own folder"),
        ({"MLmodel": MANIFEST.replace(b"model.lgb", b"../model.lgb")}, "lacks the file"),
        ({"a/MLmodel": MANIFEST, "b/MLmodel": MANIFEST}, "more than one model"),
        ({"MLmodel": MANIFEST, "model.lgb": pickle.dumps(1)}, "pickle.*booster_.save_model"),
        ({"MLmodel": b"flavors:\n  python_function: {loader_module: os}"}, "would run its code"),
        ({"MLmodel": b"flavors: !!python/object/apply:print []"}, "damaged"),
        ({"MLmodel": MANIFEST} | {str(n): b"" for n in range(1000)}, "at most 1,000 files"),
    ],
)
def test_a_folder_that_is_not_safe_is_refused(members, cause):
    with pytest.raises(InputError, match=cause):
        open_model(deflated(members))


def test_a_folders_link_to_another_place_is_refused(tmp_path):
    (folder := tmp_path / "model").mkdir()
    (folder / "MLmodel").write_bytes(MANIFEST)
    (tmp_path / "other").write_bytes(EXAMPLES["lightgbm"]().source)
    (folder / "model.lgb").symlink_to(tmp_path / "other")
    with pytest.raises(InputError, match="outside the model's folder"):
        open_model(folder)


def test_a_network_says_what_it_gives_and_reads_its_weights_only_from_its_own_folder(tmp_path):
    import onnx
    from onnx import helper

    weights = onnx.numpy_helper.from_array(np.array([[1], [-2]], dtype="float32"), "w")
    nodes = [helper.make_node("MatMul", ["x", "w"], ["z"]), helper.make_node("Sigmoid", ["z"], ["p"])]
    ends = [[helper.make_tensor_value_info(name, 1, [1, width])] for name, width in (("x", 2), ("p", 1))]
    graph = helper.make_graph(nodes, "net", *ends, [weights])
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 17)])
    onnx.save(model, tmp_path / "model.onnx", save_as_external_data=True, location="w.data", size_threshold=0)
    (tmp_path / "MLmodel").write_text("flavors: {onnx: {data: model.onnx}}")
    details, rows = {"columns": ["debt", "income"]}, OLD.dropna().head(5)
    with pytest.raises(InputError, match="weights in another file"):
        open_model(tmp_path / "model.onnx", details=details)
    with pytest.raises(InputError, match="set “output”"):
        open_model(tmp_path, details=details)
    opened = open_model(tmp_path, ["1"], details=details | {"output": "score"})
    assert opened.predict(rows).values == pytest.approx(
        1 / (1 + np.exp(2 * rows["income"] - rows["debt"])), abs=1e-6
    )


def test_the_favourable_classes_of_several_are_added_up():
    from lightgbm import LGBMClassifier

    rows = categorical(OLD).drop(columns="group")
    model = LGBMClassifier(n_estimators=5, verbose=-1).fit(rows, OLD["group"])
    opened = open_model(
        model.booster_.model_to_string().encode(), ["A", "C"], details={"classes": list("ABC")}
    )
    assert opened.predict(OLD).values == pytest.approx(1 - model.predict_proba(rows)[:, 1])


def test_levels_that_differ_only_in_case_stay_apart():
    from lightgbm import LGBMRegressor

    rows = OLD[["district"]].replace({"north": "a", "south": "A"}).astype("category")
    model = LGBMRegressor(n_estimators=5, verbose=-1).fit(rows, rows["district"].cat.codes)
    assert open_model(model).predict(rows.astype("str")).values == pytest.approx(model.predict(rows))


def test_xgboost_garbles_levels_with_accents_so_they_are_asked_for():
    from xgboost import XGBRegressor

    rows = OLD[["district"]].replace({"north": "Köln", "south": "Malmö"}).astype("category")
    model = XGBRegressor(n_estimators=3, enable_categorical=True).fit(rows, rows["district"].cat.codes)
    with pytest.raises(InputError, match="only by their codes"):
        open_model(saved(model, "model.json"))
    details = {"levels": {"district": rows["district"].cat.categories.tolist()}}
    opened = open_model(saved(model, "model.json"), details=details)
    assert opened.predict(rows.astype("str")).values == pytest.approx(model.predict(rows))


def test_a_missing_library_gives_the_line_that_installs_it(tmp_path, monkeypatch):
    (tmp_path / "lightgbm.py").write_text("raise ModuleNotFoundError(name='lightgbm')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(sandbox, "_KEPT_VARIABLES", ("PYTHONPATH",))
    token = sandbox._session.set(None)
    try:
        with pytest.raises(InputError, match=re.escape(extras.install_line("lightgbm"))):
            open_model(EXAMPLES["lightgbm"]().source)
    finally:
        sandbox._session.reset(token)


def test_a_digest_needs_only_the_standard_library():
    code = "from fbd_engine.core import model_files; print(model_files.digest(b'tree'))"
    done = subprocess.run([sys.executable, "-S", "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == model_files.digest(b"tree")
