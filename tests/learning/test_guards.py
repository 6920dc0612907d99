"""Tables on which a comparison could reassure wrongly."""

import json

import numpy as np
import pandas as pd
import pytest

from experimenter.core import mitigate
from experimenter.core.models.encoding import Encoder
from experimenter.core.models.files import ModelFile
from experimenter.core.models.fitted import Model
from fbd_engine.cli import main
from fbd_engine.core.errors import InputError
from tests.learning import COLUMNS, fitted, planted, spread, study

FRAME, TEST = planted(4000), planted(2000, seed=3)
LOOSE = {"learner": "logistic", "limits": {"demographic_parity": 0.5}, "methods": ["none"]}


def compared(frame=FRAME, **options):
    return mitigate(frame, **COLUMNS | LOOSE | options).to_dict()


def told(result):
    return " ".join(result["warnings"])


def test_an_ordinary_test_table_passes_with_no_warning():
    result = compared(test=TEST)
    assert (result["verdict"], result["warnings"]) == ("pass", [])


@pytest.mark.parametrize(
    ("test", "cause"),
    [
        (TEST.assign(income=TEST["income"] * 1000 + 40_000), "the same answer"),
        (
            TEST.assign(group=TEST["group"].mask(TEST["group"].eq("B") & (TEST.index > 20), "")),
            "too few of “B”",
        ),
        (FRAME, "100% of the test rows have the same groups and inputs"),
    ],
)
def test_a_pass_that_means_nothing_is_inconclusive(test, cause):
    result = compared(test=test)
    assert result["verdict"] == "inconclusive" and cause in result["test"]["reason"]
    assert any(cause in doubt["message"] for doubt in result["doubts"])


def test_test_outcomes_in_other_labels_are_not_taken_for_unfavourable():
    test = TEST.assign(repaid=TEST["repaid"].mask(TEST["repaid"].eq("yes") & TEST["group"].eq("B"), "Y"))
    result = compared(test=test, limits={"equalized_odds": 0.5})
    assert result["verdict"] == "not_computable" and "has “Y”" in told(result)


def test_a_test_table_with_no_outcomes_is_still_judged_within_strata():
    result = compared(test=TEST.drop(columns="repaid"), limits={"conditional_parity": 0.7}, given=["hobby"])
    assert result["verdict"] == "pass" and "only their selection rates" in told(result)


def test_a_person_counts_once_in_a_test_table_and_not_at_all_if_learned_from():
    test = pd.concat([TEST.head(80).assign(person=range(3980, 4060))] * 20)
    result = compared(FRAME.assign(person=FRAME.index), test=test, split="person", split_column="person")
    assert result["test"]["rows"]["used"] == 60 and "leave out 400 test rows" in told(result)


@pytest.mark.parametrize("rows", [4000, 1500])
def test_rows_with_no_outcome_count_in_the_validation_gap_and_in_tuning(rows):
    frame = FRAME.head(rows)
    frame = frame.assign(repaid=frame["repaid"].where(frame["group"].eq("A") | (frame["income"] > -0.3)))
    made = study(frame)
    judged = made.validation.frame
    assert judged["repaid"].isna().mean() == pytest.approx(frame["repaid"].isna().mean(), abs=0.01)
    assert not set(made.task.tuning.frame.index) & set(made.test.frame.index)
    assert all(not {*task.tuning.frame.index} & {*rows.frame.index} for task, rows in made._repeats)
    assert spread(TEST, fitted(made, "group_cutoffs").predict(TEST).decisions) < 0.1
    assert fitted(made, "equalized_odds").group_rules


def test_a_split_by_time_needs_outcomes_to_validate_on():
    frame = FRAME.assign(day=FRAME.index, repaid=FRAME["repaid"].where(FRAME.index < 2000))
    with pytest.raises(InputError, match="none of the validation rows has an outcome"):
        compared(frame, split="time", split_column="day")


def test_a_cutoff_that_closes_the_gap_by_hardly_deciding_is_not_recommended():
    result = compared(limits={"conditional_parity": 0.2}, given=["hobby"], methods=["shared_cutoff"])
    shared = result["candidates"][1]
    assert shared["gap"]["high"] < 0.2 and 0.05 < shared["selection_rate"]["value"] < 0.95
    assert result["recommended"] is None and "same answer" in result["reason"]


def test_scores_the_wrong_way_round_are_not_recommended():
    frame = FRAME.assign(risk=FRAME["debt"] - 1.6 * FRAME["income"])
    result = compared(frame, learner=None, score="risk", cutoff=0, methods=["shared_cutoff"])
    assert result["recommended"] is None and "which end of the score" in told(result)
    assert "9 validation rows with no score" in told(result)


def test_a_small_group_that_fails_a_candidate_is_named():
    frame = FRAME.copy()
    frame.loc[:150, "group"], frame.loc[:150, "income"] = "C", -3
    result = mitigate(
        frame, **COLUMNS | LOOSE | {"limits": {"demographic_parity": 0.15}, "methods": ["constrained"]}
    )
    candidate = result.to_dict()["candidates"][1]
    assert candidate["verdict"] == "fail" and candidate["gap"]["value"] < 0.15
    assert "constrained: Demographic parity does not pass" in str(result)
    assert "validation rows: “C”" in result._repr_html_()


def test_a_limit_that_cannot_be_judged_is_not_blamed_on_the_methods():
    assert "cannot be judged" in compared(limits={"conditional_parity": 0.1})["reason"]


def test_a_leak_is_left_out_of_a_table_of_counts():
    counts = FRAME.assign(copy=FRAME["repaid"])[["group", "district", "repaid", "copy"]].value_counts()
    assert compared(counts.reset_index(), count="count")["inputs"] == ["district"]


def test_a_marker_that_is_renamed_is_a_group_to_the_model_too():
    frame = FRAME.assign(group=FRAME["group"].mask(FRAME.index < 400, "?"))
    options = {"missing": ["?"], "rename": {"group": {"?": "other"}}, "methods": ["group_cutoffs"]}
    assert "“other”" in compared(frame, **options)["candidates"][1]["notes"][0]


def test_scoring_warns_of_a_single_row_with_no_input_such_as_a_line_of_units():
    model, frame = study(FRAME).task.baseline, TEST.astype("str")
    frame.loc[frame.index[4], model.inputs[1:]] = ""
    assert model.cautions(frame) == []
    frame.loc[frame.index[4], model.inputs[0]] = "-"
    assert str(model.cautions(frame)[0]).startswith("Every input is empty in 1 row, first in row 5.")


def test_scoring_warns_of_lost_numbers_other_units_and_values_new_to_a_pipeline():
    model = study(FRAME).task.baseline
    empty, far = map(str, model.cautions(TEST.assign(income=np.nan, debt=TEST["debt"] * 100)))
    assert "“income” is empty, against 2%" in empty and "“debt” is far" in far
    assert model.cautions(TEST.head(0)) == []
    pipeline = ModelFile(
        format="skops", data="", columns=["district"], categories={"district": ["north"]}, favourable=[1]
    )
    own = Model(encoder=Encoder(columns=[], missing=[]), scorers=[pipeline])
    assert own.unlearned(TEST) == {"district": TEST["district"].eq("south").mean()}


def test_the_command_refuses_two_limits_and_keeps_the_comparison_if_it_cannot_decide(tmp_path, capsys):
    train, test, out = (str(tmp_path / name) for name in ("a.csv", "b.csv", "c.csv"))
    FRAME.to_csv(train, index=False)
    TEST.assign(group="Q").to_csv(test, index=False)
    flags = "--sensitive=group --outcome=repaid --favourable=yes --learner=logistic --method=group_cutoffs"
    arguments = ["mitigate", train, *flags.split(), "--allow=attribute", "--limit=demographic_parity=0.15"]
    assert main([*arguments, "--limit=demographic_parity=0.9"]) == 2
    assert "two different limits" in capsys.readouterr().err
    assert main([*arguments, "--test", test, "--predictions", out, "--json"]) == 2
    shown = capsys.readouterr()
    assert json.loads(shown.out)["verdict"] == "not_computable" and "the group “Q”" in shown.err
