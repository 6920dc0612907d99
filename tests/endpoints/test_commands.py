"""A URL as the MODEL of a command."""

import json

import pandas as pd
import pytest

from experimenter.core import audit
from fbd_engine.cli import main
from tests.endpoints.double import Double, Reply
from tests.endpoints.scoring import chance, mlflow, rows_sent
from tests.learning import COLUMNS
from tests.own_models import NEW

FLAGS = ["--sensitive=group", "--outcome=repaid", "--favourable=yes", "--limit=demographic_parity=0.05"]


@pytest.fixture
def rows(tmp_path):
    NEW.assign(score=chance(NEW)).to_csv(tmp_path / "rows.csv", index=False, na_rep="n.k.")
    return str(tmp_path / "rows.csv")


def test_an_audit_of_an_endpoint_is_that_of_its_scores_and_never_sends_the_outcome(rows, capsys):
    with Double(mlflow()) as server:
        model = ["--model", server.url, "--favourable-class=1", "--score=score", "--missing=n.k."]
        main(["audit", rows, *FLAGS, *model, "--json"])
    limits = {"demographic_parity": 0.05}
    plain = audit(NEW.assign(score=chance(NEW)), **COLUMNS, score="score", cutoff=0.5, limits=limits)
    printed = capsys.readouterr()
    assert "it is sent “group”, “income”" in printed.err
    assert json.loads(printed.out)["groupings"] == plain.to_dict()["groupings"]
    sent = rows_sent(server)
    assert list(sent) == ["group", "income", "debt", "district", "hobby"] and not sent.duplicated().any()


def test_labels_give_no_figure_that_needs_a_score_and_the_wrong_class_no_pass():
    with Double(mlflow(lambda p: "yes" if p > 0.5 else "no")) as server:
        right, wrong = (
            audit(
                NEW, **COLUMNS, model=server.url, favourable_class=[name], limits={"demographic_parity": 0.6}
            )
            for name in ("yes", "no")
        )
    assert "auc" not in right.to_dict()["groupings"][0]["groups"][0]["rates"]
    assert [right.to_dict()["verdict"], wrong.to_dict()["verdict"]] == ["pass", "inconclusive"]


def test_a_table_is_scored_with_the_key_from_the_environment(rows, tmp_path, monkeypatch, capsys):
    def answer(call):
        return mlflow()(call) if call.headers.get("Authorization") == "Bearer sk-1" else Reply(status=401)

    with Double(answer) as server:
        command = ["score", server.url, rows, "--missing=n.k.", "--out", str(tmp_path / "out.csv")]
        assert main(command) == 2 and "FBD_MODEL_KEY" in capsys.readouterr().err
        monkeypatch.setenv("FBD_MODEL_KEY", "sk-1")
        assert main(command) == 0
    assert pd.read_csv(tmp_path / "out.csv")["score"].to_numpy() == pytest.approx(chance(NEW))
