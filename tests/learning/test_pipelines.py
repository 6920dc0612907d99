import pickle
import sys

import numpy as np
import pytest
import sklearn
import skops.io
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from experimenter.core import load_model, mitigate
from experimenter.core.models import files, sandbox
from experimenter.core.models.encoding import Encoder
from experimenter.core.models.fitted import Model
from experimenter.core.models.opening import open_model
from fbd_engine.core.errors import InputError
from tests.learning import COLUMNS, planted

OLD, NEW = (
    planted(rows, seed=seed).assign(owner=lambda frame: frame["debt"] > 0)
    for rows, seed in ((1500, 7), (6000, 8))
)


def pipeline(classifier, numbers=None):
    columns = make_column_transformer(
        (numbers or SimpleImputer(), ["income", "debt"]),
        (
            make_pipeline(SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore")),
            ["district"],
        ),
        (OneHotEncoder(handle_unknown="ignore"), ["owner"]),
    )
    return make_pipeline(columns, classifier).fit(OLD.drop(columns="repaid"), OLD["repaid"] == "yes")


@pytest.fixture(scope="module")
def child():
    with sandbox.session():
        yield


@pytest.mark.parametrize(
    "classifier",
    [
        LogisticRegression(),
        RandomForestClassifier(5, max_depth=4),
        HistGradientBoostingClassifier(max_iter=5),
    ],
)
def test_a_pipeline_scores_a_table_of_text_as_it_scores_its_own_frame(child, classifier):
    own = pipeline(
        classifier, "passthrough" if isinstance(classifier, HistGradientBoostingClassifier) else None
    )
    read = open_model(skops.io.dumps(own), ["True"])
    assert read.columns == ["income", "debt", "district", "owner"]
    text = NEW[read.columns].astype("str").fillna("").assign(district=NEW["district"].str.upper())
    assert read.predict(text).values == pytest.approx(own.predict_proba(NEW.drop(columns="repaid"))[:, 1])


def test_a_pipeline_is_retrained_recommended_and_saved(child, tmp_path):
    skops.io.dump(pipeline(LogisticRegression()), tmp_path / "own.skops")
    options = COLUMNS | {"limits": {"demographic_parity": 0.15}, "pipeline": tmp_path / "own.skops"}
    with pytest.raises(InputError, match="classes are “False” and “True”"):
        mitigate(NEW, **options)
    options |= {"favourable_class": ["True"], "methods": ["constrained", "drop_proxies", "group_cutoffs"]}
    result = mitigate(NEW, **options)
    found = result.to_dict()
    assert [each["status"] for each in found["candidates"]] == ["done", "done", "skipped", "done"]
    assert (found["recommended"], found["candidates"][0]["verdict"]) == ("constrained", "fail")
    result.model().save(tmp_path / "model.json")
    assert load_model(tmp_path / "model.json").predict(NEW).equals(result.model().predict(NEW))
    with pytest.raises(InputError, match="Most values of “district”, such as “N”, are new"):
        mitigate(NEW.assign(district="N"), **options)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (
            lambda: pickle.dumps(pipeline(LogisticRegression())),
            r"Pickle and joblib .* skops.io.dump\(joblib.load",
        ),
        (lambda: b"", "not a model file"),
        (lambda: skops.io.dumps(pipeline(KNeighborsClassifier())), "KNeighborsClassifier"),
        (
            lambda: skops.io.dumps(make_pipeline(FunctionTransformer(print), LogisticRegression())),
            "builtins.print",
        ),
        (lambda: skops.io.dumps(LogisticRegression()), "fitted classifier"),
        (lambda: skops.io.dumps(LogisticRegression().fit(np.eye(2), [0, 1])), "Fit it on a pandas DataFrame"),
    ],
)
def test_anything_but_an_allowed_fitted_pipeline_is_refused(child, data, cause):
    with pytest.raises(InputError, match=cause):
        open_model(data())


def test_a_pipeline_from_another_scikit_learn_is_refused_and_a_saved_one_warns(child, monkeypatch):
    def saved_by(version):
        monkeypatch.setattr("sklearn.base.__version__", version)
        return skops.io.dumps(pipeline(LogisticRegression()))

    patched = open_model(saved_by(sklearn.__version__.rpartition(".")[0] + ".99"), ["True"])
    assert patched.cautions() == []
    for version in ("1.3.2", "1.90.0"):
        with pytest.raises(
            InputError, match=f"scikit-learn {version}, and {sklearn.__version__} is installed"
        ):
            open_model(saved_by(version), ["True"])
    old = saved_by("1.3.2")
    stored = files.read(old, any_version=True).favouring(["True"])
    model = Model(encoder=Encoder(columns=[], missing=[]), scorers=[stored])
    assert "saved with scikit-learn 1.3.2" in str(model.cautions(NEW.astype("str"))[0])


@pytest.mark.parametrize(
    ("variable", "limit", "cause"),
    [("FBD_MODEL_SECONDS", "0.05", "more than 0.05 seconds"), ("FBD_MODEL_MEMORY_MIB", "40", "40 MiB")],
)
def test_a_pipeline_past_its_limit_is_stopped(monkeypatch, variable, limit, cause):
    if "MEMORY" in variable and sys.platform != "linux":
        pytest.skip("Only Linux enforces the memory limit.")
    monkeypatch.setenv(variable, limit)
    token = sandbox._session.set(None)
    try:
        with pytest.raises(InputError, match=cause):
            open_model(skops.io.dumps(pipeline(LogisticRegression())))
    finally:
        sandbox._session.reset(token)
