"""Finds the model in an MLflow folder. The folder's code, loader and list of trusted types are ignored."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ruamel.yaml import YAML, YAMLError

from experimenter.core.models.formats import onnx
from fbd_engine.core import model_files
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop

#: By flavour: the key that names its file, and how to save one that needs no pickle.
_FLAVOURS = {
    "lightgbm": ("data", gettext_noop('Save it with model.booster_.save_model("model.txt").')),
    "xgboost": ("data", gettext_noop('Save it with model.save_model("model.ubj").')),
    "catboost": ("data", gettext_noop('Save it with model.save_model("model.cbm").')),
    "onnx": ("data", gettext_noop('Save it with onnx.save(model, "model.onnx").')),
    "sklearn": ("pickled_model", gettext_noop('Log it again with serialization_format="skops".')),
}
_LONGEST_MANIFEST = 2**20


def _refusal(words: str) -> InputError:
    return InputError(words, field="file")


def model_in(files: Mapping[str, bytes]) -> tuple[bytes, list[str]]:
    """The model's own file, and the columns that its signature lists."""
    manifest = _manifest(files[model_files.MANIFEST])
    flavour = next((name for name in _FLAVOURS if isinstance(manifest["flavors"].get(name), dict)), None)
    if flavour is None:
        raise _refusal(
            _(
                "This MLflow model is not one of LightGBM, XGBoost, CatBoost, ONNX or scikit-learn. Loading "
                "any other would run its code. Serve it with “mlflow models serve”, and give its URL."
            )
        )
    key, fix = _FLAVOURS[flavour]
    name = manifest["flavors"][flavour].get(key)
    if not isinstance(name, str) or name not in files:
        raise _refusal(_("The MLflow folder lacks the file that its MLmodel names. Copy the whole folder."))
    data = files[name]
    if name.endswith((".pkl", ".pickle", ".joblib")) or data.startswith(b"\x80"):
        raise _refusal(
            _("This MLflow model is a pickle, and loading one can run any code. {fix}").format(fix=_(fix))
        )
    return data, _signature(manifest)


def with_weights(graph: bytes, files: Mapping[str, bytes]) -> bytes:
    """MLflow saves an ONNX model's larger tensors in files beside it."""
    return model_files.zipped(
        {name: data for name, data in files.items() if data is not graph} | {onnx.GRAPH: graph}
    )


def _manifest(text: bytes) -> dict[str, Any]:
    manifest = None
    if len(text) <= _LONGEST_MANIFEST:
        with suppress(YAMLError, ValueError, TypeError, RecursionError):
            manifest = YAML(typ="safe", pure=True).load(text)
    if not isinstance(manifest, dict) or not isinstance(manifest.get("flavors"), dict):
        raise _refusal(_("The MLflow folder's MLmodel is cut short or damaged. Copy the folder again."))
    return manifest


def _signature(manifest: dict[str, Any]) -> list[str]:
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        inputs = json.loads(manifest["signature"]["inputs"])
        return [str(column["name"]) for column in inputs if column["type"] != "tensor"]
    return []
