"""scikit-learn's estimators. skops checks types and not their contents, so a crafted tree can crash."""

import base64
import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from experimenter.core.models.formats import Facts, Inputs, Refused

NAME = "scikit-learn"

#: None of these keeps training rows, as neighbours and support vectors do.
ESTIMATORS = frozenset(
    """
    Pipeline FeatureUnion ColumnTransformer FunctionTransformer SimpleImputer MissingIndicator
    OneHotEncoder OrdinalEncoder TargetEncoder LabelEncoder StandardScaler MinMaxScaler MaxAbsScaler
    RobustScaler Normalizer Binarizer PowerTransformer KBinsDiscretizer PolynomialFeatures
    VarianceThreshold PCA LogisticRegression SGDClassifier LinearDiscriminantAnalysis GaussianNB BernoulliNB
    DecisionTreeClassifier DecisionTreeRegressor ExtraTreeClassifier RandomForestClassifier
    ExtraTreesClassifier GradientBoostingClassifier HistGradientBoostingClassifier DummyClassifier
    LinearRegression Ridge Lasso ElasticNet HuberRegressor SGDRegressor PoissonRegressor GammaRegressor
    TweedieRegressor ExtraTreeRegressor RandomForestRegressor ExtraTreesRegressor GradientBoostingRegressor
    HistGradientBoostingRegressor DummyRegressor TransformedTargetRegressor
    """.split()  # noqa: SIM905
)
#: What those are made of, beyond the types that skops itself trusts.
TRUSTED = [
    "functools.partial",
    "numpy.dtype",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.tree._tree.Tree",
    "sklearn.utils.validation.check_array",
]


def recognises(data: bytes) -> bool:
    if not data.startswith(b"PK"):
        return False
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return "schema.json" in archive.namelist()
    return False


def _estimators(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        name, module = node.get("__class__"), node.get("__module__")
        if isinstance(name, str) and isinstance(module, str) and module.startswith("sklearn."):
            yield name
        node = list(node.values())
    for child in node if isinstance(node, list) else []:
        yield from _estimators(child)


def _versions(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if isinstance(stamp := node.get("_sklearn_version"), dict) and isinstance(stamp.get("content"), str):
            yield stamp["content"].strip('"')[:20]
        node = list(node.values())
    for child in node if isinstance(node, list) else []:
        yield from _versions(child)


def _schema(data: bytes) -> Any:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return json.loads(archive.read("schema.json"))


def other_version(data: bytes) -> dict[str, str] | None:
    """The scikit-learn that saved a part of it and the one here, unless they differ only by a patch.

    The file is not loaded, since one from another version may fail to load for a reason that says nothing.
    """
    here = version("scikit-learn")
    for saved in _versions(_schema(data)):
        if saved.split(".")[:2] != here.split(".")[:2]:
            return {"saved": saved, "here": here}
    return None


def load(data: bytes) -> Any:
    import skops.io as sio
    from sklearn.utils import all_estimators

    used = set(_estimators(_schema(data)))
    others = (used & {name for name, _ in all_estimators()}) - ESTIMATORS
    if barred := sorted(others | set(sio.get_untrusted_types(data=data)) - set(TRUSTED)):
        raise Refused(
            f"The pipeline uses {', '.join(barred[:5])}, which is not on the list of allowed parts. "
            "Rebuild it from those that the manual lists, or upload a table of its scores."
        )
    return sio.loads(data, trusted=TRUSTED)


def _steps(estimator: Any) -> list[Any]:
    if hasattr(estimator, "steps"):
        return [inner for _, step in estimator.steps for inner in _steps(step)]
    return [estimator]


def _categories(estimator: Any, columns: list[str]) -> dict[str, list[Any]]:
    """By column, the values known to an encoder that reads it directly or after an imputer."""
    categories: dict[str, list[Any]] = {}
    for step in _steps(estimator):
        for _, part, _ in getattr(step, "transformers_", []):
            categories |= _categories(part, list(getattr(part, "feature_names_in_", [])))
        if len(getattr(step, "categories_", [])) == len(columns) > 0:
            known = (
                [None if value != value else value for value in column.tolist()]
                for column in step.categories_
            )
            categories |= dict(zip(columns, known, strict=True))
        if type(step).__name__ != "SimpleImputer":
            break
    return categories


def describe(model: Any) -> Facts:
    from sklearn.base import is_regressor

    if is_regressor(model) and hasattr(model, "n_features_in_"):
        classes = []
    elif hasattr(model, "predict_proba") and hasattr(model, "classes_"):
        classes = [str(name) for name in model.classes_]
    else:
        raise Refused(
            "The model must be a fitted classifier with predict_proba, a fitted regressor, "
            "or a pipeline that ends in one."
        )
    if not hasattr(model, "feature_names_in_"):
        raise Refused("The pipeline does not know its columns' names. Fit it on a pandas DataFrame.")
    columns = [str(name) for name in model.feature_names_in_]
    first = _steps(model)[0]
    if getattr(first, "remainder", None) == "drop":
        # The rest need not be in the table, and a column that is dropped is no input.
        parts = [part for _, part, _ in first.transformers_]
        read = {name for part in parts for name in getattr(part, "feature_names_in_", [])}
        columns = [name for name in columns if name in read] or columns
    return Facts(
        columns=columns,
        categories=_categories(model, columns),
        classes=classes,
        steps=[type(step).__name__ for step in _steps(model)],
        can_refit=bool(classes),
    )


def _whole(model: Any, inputs: Inputs) -> Any:
    return inputs.frame().reindex(columns=model.feature_names_in_)


def predict(model: Any, inputs: Inputs) -> Any:
    frame = _whole(model, inputs)
    return model.predict_proba(frame) if hasattr(model, "predict_proba") else model.predict(frame)


def fit(original: Any, inputs: Inputs, labels: list[int], weights: list[float] | None) -> dict[str, Any]:
    import skops.io as sio
    from sklearn.base import clone

    model, path, last = clone(original), "", original
    model.set_params(
        **{
            name: 0
            for name, given in model.get_params().items()
            if name.endswith("random_state") and given is None
        }
    )
    while hasattr(last, "steps"):
        path, last = f"{path}{last.steps[-1][0]}__", last.steps[-1][1]
    model.fit(_whole(original, inputs), labels, **({f"{path}sample_weight": weights} if weights else {}))
    saved = base64.b64encode(sio.dumps(model)).decode()
    return {"data": saved, "categories": _categories(model, list(inputs.cells))}
