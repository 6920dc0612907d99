"""What holds for a team's own model, whatever its kind."""

import numpy as np
import pytest

from experimenter.core.analyses.experiments import conduct
from experimenter.core.models import fitted, loading
from experimenter.core.observations.roles import Roles
from experimenter.core.training.design import Experiment
from fbd_engine.core import model_files
from fbd_engine.core.errors import InputError
from tests.learning import COLUMNS
from tests.own_models import EXAMPLES, INPUTS, TEXT


@pytest.fixture(scope="module", params=EXAMPLES)
def example(request):
    return EXAMPLES[request.param]()


@pytest.fixture(scope="module")
def model(example):
    return example.open()


def test_it_scores_a_table_of_text_as_its_own_library_does(example, model):
    assert sorted(model.columns) == sorted(INPUTS) and model.output == "score" and model.name
    assert model.predict(TEXT).values == pytest.approx(example.expected, abs=1e-6)
    assert model.predict(TEXT.iloc[[5]]).values == pytest.approx(example.expected[[5]], abs=1e-6)
    assert model.predict(TEXT.head(0)).values.shape == (0,)


def test_either_class_can_be_the_favourable_one_and_none_is_guessed(example, model):
    other = model.favouring([model.classes[1 - model.favourable[0]]])
    assert other.predict(TEXT).values == pytest.approx(1 - example.expected, abs=1e-6)
    with pytest.raises(InputError, match="Say which of them is favourable"):
        model.favouring(["maybe"])


def test_it_follows_the_tables_spelling_and_names_a_missing_input(example, model):
    table = TEXT.rename(columns={"district": "District", "debt": "DEBT"})
    named = model.named_as(list(table.columns))
    assert {"District", "DEBT"} < set(named.columns)
    assert named.predict(table).values == pytest.approx(example.expected, abs=1e-6)
    with pytest.raises(InputError, match="no column “debt”"):
        model.predict(TEXT.drop(columns="debt"))


def test_it_is_checked_against_recorded_scores(example, model):
    table = TEXT.assign(same=example.expected.round(3), other_class=1 - example.expected)
    table["stale"] = np.where(np.arange(len(table)) == 9, example.expected + 0.002, example.expected)
    assert model.require_agreement(table, [], "same") == model.require_agreement(table, [], "other_class")
    with pytest.raises(InputError, match=r"1 of 600 differ\. In row 10"):
        model.require_agreement(table, [], "stale")


def test_a_run_audits_it_finds_its_drivers_and_swaps_the_group(example, model):
    limits = {"demographic_parity": 0.05}
    experiment = Experiment(Roles(**COLUMNS), [], limits, "demographic_parity", "pipeline", pipeline=model)
    result, decider = conduct(TEXT, experiment, lambda *_: None)
    assert np.array_equal(decider.predict(TEXT).decisions, example.expected >= 0.5)
    assert result.explanation.drivers[0].column == "income"
    assert result.needs_sensitive_attribute and result.explanation.counterfactual[0].changed.value > 0


def test_it_is_saved_whole_with_its_digest_or_says_why_not(example, model, monkeypatch):
    monkeypatch.setenv("FBD_MODEL_URL", getattr(model, "url", ""))
    decider = fitted.Model.around(model)
    if model.digest is None:
        with pytest.raises(InputError, match="cannot be saved"):
            decider.dumps()
    else:
        assert model.digest == model_files.digest(example.source)
        assert loading.loads(decider.dumps()).table(TEXT).equals(decider.table(TEXT))


@pytest.mark.parametrize("kind", EXAMPLES)
def test_a_regressor_gives_its_number(kind):
    example = EXAMPLES[kind](number=True)
    model = example.open()
    assert model.output == "number"
    assert model.predict(TEXT).values == pytest.approx(example.expected, rel=1e-6)
