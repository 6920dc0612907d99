"""scikit-learn's estimators. skops checks types and not their contents, so a crafted tree can crash."""

import base64
import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from types import ModuleType
from typing import Any, cast

from experimenter.core.models.formats import Facts, Inputs, Refused, module_of, of_object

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
    "builtins.bytearray",
    "collections.OrderedDict",
    "collections.defaultdict",
    "functools.partial",
    "lightgbm.basic.Booster",
    "lightgbm.sklearn.LGBMClassifier",
    "lightgbm.sklearn.LGBMRegressor",
    "numpy.dtype",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.tree._tree.Tree",
    "sklearn.utils.validation.check_array",
    "xgboost.core.Booster",
    "xgboost.sklearn.XGBClassifier",
    "xgboost.sklearn.XGBRegressor",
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
    here, schema = version("scikit-learn"), _schema(data)
    if str(schema.get("__module__")).startswith(("lightgbm.", "xgboost.")):
        return None
    for saved in _versions(schema):
        if saved.split(".")[:2] != here.split(".")[:2]:
            return {"saved": saved, "here": here}
    return None


def load(data: bytes) -> Any:
    import skops.io as sio
    from sklearn.utils import all_estimators

    used = set(_estimators(_schema(data)))
    others = (used & {name for name, _ in all_estimators()}) - ESTIMATORS
    if barred := sorted(others | set(sio.get_untrusted_types(data=data)) - set(TRUSTED)):
        raise Refused("barred_parts", parts=", ".join(barred[:5]))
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


def _booster(model: Any) -> tuple[ModuleType, Any] | None:
    """A booster with no step before it is run by its own format's module, which knows its traps."""
    first = _steps(model)[0]
    return None if of_object(first) == "skops" else (module_of(of_object(first)), first)


def _passed_as_categories(model: Any) -> dict[str, list[Any]]:
    """The columns that reach a booster at the pipeline's end as pandas' categories."""
    last = _steps(model)[-1]
    if of_object(last) == "skops":
        return {}
    facts = module_of(of_object(last)).describe(last)
    own = {str(name).replace(" ", "_"): str(name) for name in model.feature_names_in_}
    names = {name: own.get(name.replace(" ", "_").split("__", 1)[-1]) for name in facts.categories}
    if facts.unplaced or None in names.values() or (facts.reads_codes and len(names) < len(facts.labelled)):
        raise Refused("untraced_categories")
    return {str(names[name]): levels for name, levels in facts.categories.items()}


def describe(model: Any) -> Facts:
    from sklearn.base import is_regressor

    if booster := _booster(model):
        return cast(Facts, booster[0].describe(booster[1]))
    if hasattr(model, "n_features_in_") and hasattr(model, "__sklearn_tags__") and is_regressor(model):
        classes = []
    elif hasattr(model, "predict_proba") and hasattr(model, "classes_"):
        classes = [str(name) for name in model.classes_]
    else:
        raise Refused("not_an_estimator")
    steps = [type(step).__name__ for step in _steps(model)]
    if not hasattr(model, "feature_names_in_"):
        if not hasattr(model, "n_features_in_"):
            raise Refused("unnamed_inputs")
        places = [f"x{at}" for at in range(model.n_features_in_)]
        return Facts(columns=places, is_named=False, classes=classes, steps=steps, numeric=places)
    columns = [str(name) for name in model.feature_names_in_]
    first = _steps(model)[0]
    if getattr(first, "remainder", None) == "drop":
        # The rest need not be in the table, and a column that is dropped is no input.
        parts = [part for _, part, _ in first.transformers_]
        read = {name for part in parts for name in getattr(part, "feature_names_in_", [])}
        columns = [name for name in columns if name in read] or columns
    passed = _passed_as_categories(model)
    return Facts(
        columns=columns,
        categories=_categories(model, columns) | passed,
        labelled=list(passed),
        classes=classes,
        steps=steps,
        can_refit=bool(classes) and of_object(_steps(model)[-1]) == "skops",
    )


def _whole(model: Any, inputs: Inputs) -> Any:
    if not hasattr(model, "feature_names_in_"):
        return inputs.matrix()
    return inputs.frame(_passed_as_categories(model)).reindex(columns=model.feature_names_in_)


def predict(model: Any, inputs: Inputs) -> Any:
    if booster := _booster(model):
        return booster[0].predict(booster[1], inputs)
    frame = _whole(model, inputs)
    return model.predict_proba(frame) if hasattr(model, "predict_proba") else model.predict(frame)


def contributions(model: Any, inputs: Inputs) -> Any:
    booster = _booster(model)
    return booster[0].contributions(booster[1], inputs) if booster else None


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
