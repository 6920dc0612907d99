import sys
from pathlib import Path

import pytest

from experimenter.core.models.opening import open_model
from fbd_engine.core.errors import InputError
from tests.own_models import INPUTS, NEW, TEXT, scikit_learn
from tests.servers import Server

pytestmark = pytest.mark.slow


class Mlflow(Server):
    def command(self):
        root = Path(__file__).parents[2]
        return ["env", f"PYTHONPATH={root}", sys.executable, "-m", "tests.endpoints.mlflow_server", self.port]


def test_mlflows_own_server_gives_the_labels_probabilities_and_numbers_of_its_models():
    def opened(name, favourable, columns=INPUTS):
        url = f"http://127.0.0.1:{server.port}/{name}/invocations"
        return open_model(url, favourable, details={"columns": columns}, table=TEXT)

    classifier, rows = scikit_learn(), NEW[INPUTS]
    lone = TEXT[TEXT["income"] == ""].head(1).assign(debt="2")
    with Mlflow() as server:
        labels, scores = opened("labels", ["yes"]), opened("probabilities", ["1"])
        assert labels.predict(TEXT).values.tolist() == (classifier.predict(rows) == "yes").tolist()
        assert scores.predict(TEXT).values == pytest.approx(classifier.predict_proba(rows)[:, 1], abs=1e-9)
        numbers = opened("numbers", None).predict(TEXT).values
        assert numbers == pytest.approx(scikit_learn(number=True).predict(rows), abs=1e-9)
        # Alone, a row has a column of nothing but gaps, and one of whole numbers.
        expected = classifier.predict_proba(rows.loc[lone.index].assign(debt=2.0))[:, 1]
        assert scores.predict(lone).values == pytest.approx(expected, abs=1e-9)
        assert labels.predict(lone).values == (expected > 0.5)
        with pytest.raises(InputError, match=r"missing inputs \['group'\]"):
            opened("labels", ["yes"], INPUTS[:-1])
