"""A model from a file or an MLflow folder. It is only ever loaded in a child process, and never unpickled."""

import base64
import hashlib
import os
from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import field_validator, model_validator

from experimenter.core.models import formats, mlflow, sandbox
from experimenter.core.models.described import Described, fields_of
from experimenter.core.models.own import Cells, Details
from fbd_engine.core import model_files, unfolding
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message

_CONVERT = "python -c \"import joblib, skops.io; skops.io.dump(joblib.load('model.joblib'), 'model.skops')\""
_ROWS_AT_ONCE = 100_000


class ModelFile(Described):
    kind: Literal["file", "pipeline"] = "file"
    #: The file, in Base64. Of an MLflow folder, only the one that holds the model.
    data: str
    refits: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_first_release(cls, stored: Any) -> Any:
        if not isinstance(stored, dict) or not isinstance(stored.get("skops"), str):
            return stored
        digest = hashlib.sha256(base64.b64decode(stored["skops"])).hexdigest()
        kept = {name: value for name, value in stored.items() if name != "skops"}
        return kept | {"format": "skops", "data": stored["skops"], "digest": digest, "refits": True}

    @field_validator("format")
    @classmethod
    def _is_known(cls, format: str) -> str:
        if format not in formats.FORMATS:
            raise ValueError("unknown format")
        return format

    def _ask(self, action: str, cells: Cells, **more: Any) -> Any:
        return sandbox.ask(action, format=self.format, data=self.data, **vars(self.inputs(cells)), **more)

    def answers(self, cells: Cells) -> np.ndarray:
        answers = []
        with sandbox.session():
            for start in range(0, max(map(len, cells.values())), _ROWS_AT_ONCE):
                rows = {name: column[start : start + _ROWS_AT_ONCE] for name, column in cells.items()}
                answers += self._ask("predict", rows, favourable=self.favourable)
        return np.array(answers, dtype=float)

    def contributions(self, cells: Cells) -> np.ndarray | None:
        effects = self._ask("contributions", cells)
        return None if effects is None else np.array(effects)

    @property
    def can_refit(self) -> bool:
        return self.refits

    def refit(
        self, frame: pd.DataFrame, missing: Sequence[str], labels: np.ndarray, weights: np.ndarray | None
    ) -> Self:
        request = {"labels": labels.tolist(), "weights": None if weights is None else weights.tolist()}
        refitted = self._ask("fit", self.cells(frame, missing), **request)
        names = {own: name for name, own in self.known_as.items()}
        return self.model_copy(
            update={
                "data": refitted["data"],
                "digest": model_files.digest(base64.b64decode(refitted["data"])),
                "categories": {names.get(own, own): known for own, known in refitted["categories"].items()},
                "classes": ["0", "1"],
                "favourable": [1],
            }
        )

    def cautions(self) -> list[Message]:
        """A saved model can outlive the scikit-learn that it was fitted with."""
        versions = _other_version(self.format, self.data)
        return [message("training.other_scikit_learn", **versions)] if versions else []


def _other_version(format: str, data: str) -> dict[str, str] | None:
    if not hasattr(formats.module_of(format), "other_version"):
        return None
    return sandbox.ask("other_version", format=format, data=data) or None


def require_same_version(data: bytes) -> None:
    """scikit-learn does not support a model from another version, which can load and then score wrongly."""
    format, encoded, _signature = _unpacked(data)
    if versions := _other_version(format, encoded):
        raise InputError(
            _(
                "The pipeline was saved with scikit-learn {saved}, and {installed} is installed here, so its "
                "scores could be wrong. Fit it again with the version that is here, or upload a table of its "
                "scores. Only loading it and saving it again would hide the difference."
            ).format(saved=versions["saved"], installed=versions["here"])
        )


def _unpacked(data: bytes) -> tuple[str, str, list[str]]:
    """The model's format, its file in Base64, and the columns that an MLflow signature lists."""
    signature: list[str] = []
    if folder := model_files.mlflow_files(data):
        data, signature = mlflow.model_in(folder)
        model_files.checked_zip(data)
    for name in formats.FORMATS:
        if formats.module_of(name).recognises(data):
            if folder and name == "onnx":
                data = mlflow.with_weights(data, folder)
            return name, base64.b64encode(data).decode(), signature
    raise InputError(
        _(
            "This is not a model file of LightGBM, XGBoost, CatBoost, ONNX or skops, nor an MLflow folder. "
            "Pickle and joblib files are refused, since loading one can run any code. Save a booster with "
            "its own save_model. Convert any other that you trust, where it was fitted, with: {command}"
        ).format(command=_CONVERT),
        field="file",
    )


def read(data: bytes, details: Details | None = None, *, any_version: bool = False) -> ModelFile:
    """A file that is not safe to run is refused. ``any_version`` is for one that a stored run used."""
    format, encoded, signature = _unpacked(model_files.read(data))
    details = details or Details()
    with unfolding.READERS.turn(), sandbox.session():
        if not any_version:
            require_same_version(data)
        facts = formats.Facts(**sandbox.ask("describe", format=format, data=encoded))
    if not (facts.is_named or details.columns):
        details = details.model_copy(update={"columns": signature})
    return ModelFile(
        format=format,
        data=encoded,
        digest=model_files.digest(data),
        refits=facts.can_refit,
        **fields_of(facts, details),
    )


def accepts(source: object) -> bool:
    return isinstance(source, str | bytes | os.PathLike) and not model_files.is_url(source)


def opened(source: model_files.Source, details: Details, table: pd.DataFrame | None) -> ModelFile:
    return read(model_files.read(source), details)
