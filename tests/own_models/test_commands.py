"""``--model`` on the commands, and ``model=`` in Python."""

import json

import pandas as pd
import pytest

from experimenter.core import audit, load_model, mitigate
from fbd_engine.cli import main
from fbd_engine.core import model_files
from fbd_engine.core.errors import InputError
from tests.learning import COLUMNS, planted
from tests.own_models import EXAMPLES, INPUTS, NEW, categorical

ROLES = ["--sensitive=group", "--outcome=repaid", "--favourable=yes"]
LIMIT = {"demographic_parity": 0.9}


@pytest.fixture
def files(tmp_path):
    example = EXAMPLES["lightgbm"]()
    (tmp_path / "model.txt").write_bytes(example.source)
    NEW.assign(risk=1 - example.expected).to_csv(tmp_path / "rows.csv", index=False)
    return str(tmp_path / "model.txt"), str(tmp_path / "rows.csv")


def test_an_audit_of_a_model_is_that_of_its_scores_with_its_drivers(files, capsys, tmp_path):
    model, rows = files
    flags = [rows, *ROLES, "--model", model, "--limit=demographic_parity=0.05"]
    assert main(["audit", *flags]) == 2
    assert "classes are “0” and “1”" in capsys.readouterr().err
    assert main(["audit", *flags, "--favourable-class=1", "--json"]) == 1
    (saved := tmp_path / "audit.json").write_text(capsys.readouterr().out)
    result = json.loads(saved.read_text())
    scored = NEW.assign(score=EXAMPLES["lightgbm"]().expected)
    plain = audit(scored, **COLUMNS, score="score", cutoff=0.5, limits={"demographic_parity": 0.05})
    assert result["groupings"] == plain.to_dict()["groupings"]
    assert (result["model"]["digest"], result["model"]["inputs"]) == (model_files.digest(model), INPUTS)
    assert result["explanation"]["counterfactual"][0]["changed"]["value"] > 0.1
    assert main(["audit", rows, "--reproduce", str(saved), "--model", model]) == 0
    main(["audit", *flags, "--favourable-class=1"])
    assert "Changing only “group” changes" in capsys.readouterr().out


def test_recorded_scores_settle_the_direction_of_the_cutoff(files):
    model, rows = files
    frame, recorded = pd.read_csv(rows), COLUMNS | {"score": "risk", "cutoff": 0.3}
    with pytest.raises(InputError, match="other class"):
        audit(frame, **recorded, model=model, favourable_class=[1])
    own = audit(frame, **recorded, lower_is_favourable=True, model=model, favourable_class=[1]).to_dict()
    assert own["overall"]["selection_rate"]["value"] == pytest.approx((frame["risk"] < 0.3).mean())
    with pytest.raises(InputError, match="does not give the scores in “risk”"):
        audit(frame.assign(debt=frame["debt"] * 10), **recorded, model=model, favourable_class=[1])


def test_swapped_classes_withhold_a_pass(files):
    right, swapped = (
        audit(NEW, **COLUMNS, model=files[0], favourable_class=[n], limits=LIMIT) for n in (1, 0)
    )
    assert (right.to_dict()["verdict"], swapped.to_dict()["verdict"]) == ("pass", "inconclusive")
    assert swapped.to_dict()["doubts"][0]["key"] == "wrong_class"


def test_a_function_gets_the_callers_own_types_and_only_the_columns_that_it_needs():
    booster, frame = EXAMPLES["lightgbm object"]().source, NEW.assign(**categorical(NEW))
    result = audit(frame, **COLUMNS, model=lambda rows: booster.predict_proba(rows[INPUTS])[:, 1]).to_dict()
    assert sorted(result["model"]["inputs"]) == sorted(INPUTS)
    assert (
        result["groupings"]
        == audit(frame, **COLUMNS, model=booster, favourable_class=1).to_dict()["groupings"]
    )
    labels = audit(frame, **COLUMNS, model=lambda rows: rows["debt"].lt(0).map({True: "yes", False: "no"}))
    assert labels.to_dict()["overall"]["selection_rate"]["value"] == pytest.approx(NEW["debt"].lt(0).mean())
    assert not labels.to_dict()["explanation"]["counterfactual"][0]["reads_it"]
    with pytest.raises(InputError, match="reads the outcome"):
        audit(frame, **COLUMNS, model=lambda rows: rows["repaid"])


def test_a_regressor_is_audited_and_scored_as_a_number(files, tmp_path):
    example = EXAMPLES["xgboost"](number=True)
    (model := tmp_path / "price.ubj").write_bytes(example.source)
    result = audit(NEW, sensitive=["group"], model=model).to_dict()
    assert result["overall"]["mean"]["value"] == pytest.approx(example.expected.mean(), rel=1e-6)
    assert main(["score", str(model), files[1], f"--out={tmp_path}/out.csv"]) == 0
    assert pd.read_csv(tmp_path / "out.csv")["score"].to_numpy() == pytest.approx(example.expected)


def test_score_takes_any_model_and_its_details(files, tmp_path, capsys):
    expected, out = EXAMPLES["lightgbm"]().expected, tmp_path / "out.csv"
    assert main(["score", *files, f"--out={out}", "--score=risk"]) == 0
    assert "probability of the class “1”" in capsys.readouterr().err
    assert pd.read_csv(out)["score"].to_numpy() == pytest.approx(expected)
    (details := tmp_path / "details.yaml").write_text("classes: [no, yes]")
    flags = [f"--model-details={details}", "--favourable-class=no", "--cutoff=0.7"]
    assert main(["score", *files, f"--out={out}", *flags]) == 0
    assert (pd.read_csv(out)["decision"] == "no").tolist() == (1 - expected >= 0.7).tolist()
    details.write_text("level: 3")
    assert main(["score", *files, f"--out={out}", *flags]) == 2
    assert "cannot be read at “level”" in capsys.readouterr().err


def test_a_frozen_model_is_mitigated_after_its_score_and_saved(files, tmp_path):
    frame = planted(5000, groups=3, seed=3)
    options = {"limits": {"demographic_parity": 0.15}, "allow": ["attribute", "levelling-down"]}
    result = mitigate(
        frame,
        **COLUMNS,
        **options,
        model=files[0],
        favourable_class=[1],
        methods=["reweighing", "group_cutoffs"],
    )
    statuses = {each["method"]: each["status"] for each in result.to_dict()["candidates"]}
    assert statuses == {"none": "done", "reweighing": "skipped", "group_cutoffs": "done"}
    result.model("group_cutoffs").save(saved := tmp_path / "mitigated.json")
    decided = load_model(saved).predict(NEW)["decision"]
    rate = audit(NEW, **COLUMNS, model=saved).to_dict()["overall"]["selection_rate"]["value"]
    assert rate == pytest.approx(decided.eq("yes").mean())
