"""A notebook's table and fitted model, as the files that a server takes. Nothing is pickled."""

import io
import json
import os
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fbd_engine.core import model_files
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

#: A file's name and its bytes.
Sent = tuple[str, bytes]

#: By library, the name of the file in which its own ``save_model`` writes.
_FILES = {"lightgbm": "model.txt", "xgboost": "model.ubj", "catboost": "model.cbm"}
#: The roles that take a list, for which a notebook often gives one value.
_LISTS = ("sensitive", "favourable", "favourable_decision", "given", "missing", "inputs")


def table(data: Any) -> Sent:
    """A DataFrame goes as Parquet, in which no number is rounded or ambiguous."""
    if isinstance(data, str | os.PathLike):
        try:
            return Path(data).name, Path(data).read_bytes()
        except OSError as error:
            raise InputError(
                _("Cannot read {data}: {cause}.").format(data=data, cause=error.strerror)
            ) from error
    if not hasattr(data, "to_parquet"):
        raise InputError(_("The data must be a pandas DataFrame, or the path of a file."))
    frame, written = data.rename(columns=str), io.BytesIO()
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise InputError(
            _("Two columns are named “{repeated}”. Rename one of them.").format(repeated=repeated)
        )
    mixed = [name for name, kind in frame.dtypes.items() if str(kind) == "object"]
    frame = frame.astype(dict.fromkeys(mixed, "string"))
    frame.attrs = {}
    frame.to_parquet(written, index=False)
    return "data.parquet", written.getvalue()


def model(
    source: Any, details: Mapping[str, Any] | None, save: str | os.PathLike[str] | None
) -> tuple[Sent, Mapping[str, Any] | None]:
    """Its file, and the details with whatever that file loses."""
    if isinstance(source, str | os.PathLike):
        if save:
            raise InputError(_("The model is a file already, so there is nothing to save. Ship that file."))
        path = Path(source).resolve()
        return (f"{path.name}.zip" if path.is_dir() else path.name, model_files.read(source)), details
    libraries = [kind.__module__.partition(".")[0] for kind in type(source).__mro__]
    library = next((name for name in libraries if name in (*_FILES, "sklearn")), None)
    if library is None:
        raise InputError(
            _(
                "A {kind} cannot be sent without pickle. Give a fitted LightGBM, XGBoost, CatBoost or "
                "scikit-learn model, or the path of an ONNX file or an MLflow folder."
            ).format(kind=type(source).__name__)
        )
    try:
        sent = _saved(source, library)
    except Exception as error:
        # Each library has errors of its own.
        raise InputError(
            _("The model cannot be saved ({error}). Check that it is fitted.").format(error=error)
        ) from error
    if library == "lightgbm" and hasattr(source, "classes_"):
        # Its file only numbers the classes.
        details = {"classes": source.classes_.tolist(), **(details or {})}
    if save:
        try:
            Path(save).write_bytes(sent[1])
        except OSError as error:
            raise InputError(
                _("Cannot write {save}: {cause}.").format(save=save, cause=error.strerror)
            ) from error
    return (Path(save).name if save else sent[0], sent[1]), details


def _saved(fitted: Any, library: str) -> Sent:
    if library == "sklearn":
        import skops.io

        return "model.skops", skops.io.dumps(fitted)
    if library == "lightgbm" and hasattr(fitted, "fit"):
        fitted = fitted.booster_
    with TemporaryDirectory() as folder:
        path = Path(folder, _FILES[library])
        fitted.save_model(str(path))
        return path.name, path.read_bytes()


def labels(given: object) -> list[str]:
    return [str(label) for label in (given if isinstance(given, list | tuple | set) else [given])]


def columns(given: Mapping[str, Any]) -> str:
    named = {name: value for name, value in given.items() if value is not None}
    return as_json(named | {name: labels(named[name]) for name in _LISTS if name in named}) if named else ""


def as_json(value: Mapping[str, Any]) -> str:
    """NumPy's and pandas' values are taken as Python's."""
    try:
        return json.dumps(dict(value), default=lambda each: each.tolist(), allow_nan=False)
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(
            _("Give roles and details as text, numbers, lists and mappings ({error}).").format(error=error)
        ) from error
