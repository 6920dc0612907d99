"""Tables that would give a wrong verdict, or a traceback, if they were read in the obvious way."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from experimenter.core import audit, profile, read_table, tables
from fbd_engine.core.errors import InputError

PARITY = {"demographic_parity": 0.1}
DECIDED = {"sensitive": "g", "decision": "d", "favourable": "yes"}


def selection(result):
    groups = result.to_dict()["groupings"][0]["groups"]
    return [group["rates"]["selection_rate"]["value"] for group in groups]


def workbook(path, rows, merge=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if merge:
        book.active.merge_cells(merge)
    book.save(path)
    return path


@pytest.mark.parametrize("dtype", ["str", "category", object])
def test_a_dot_that_may_separate_thousands_is_refused(dtype):
    frame = pd.DataFrame({"g": list("mmff"), "s": ["1.050", "1.200", "800", "650"]}, dtype=dtype)
    with pytest.raises(InputError, match="thousands separator"):
        audit(frame, sensitive="g", score="s", cutoff=700)
    frame = pd.DataFrame({"g": list("mf"), "d": ["yes", "no"], "n": ["2.000", "9.000"]}, dtype=dtype)
    with pytest.raises(InputError, match="thousands separator"):
        audit(frame, count="n", **DECIDED)


@pytest.mark.parametrize(("third", "decimal"), [("0.800", None), ("1.800", "point")])
def test_three_decimals_are_decimals_where_a_cell_or_the_user_says_so(third, decimal):
    scores = ["1.050", "3.200", third, "1.650"]
    frame = pd.DataFrame({"g": list("aabb"), "s": scores})
    assert selection(audit(frame, sensitive="g", score="s", cutoff=2, decimal=decimal)) == [0.5, 0]


@pytest.mark.parametrize("dtype", ["float32", "Float32", "float32[pyarrow]", "float16"])
def test_a_narrow_float_at_the_cutoff_reaches_it(dtype):
    frame = pd.DataFrame({"g": list("aabb"), "s": pd.Series([0.7, 0.8, 0.2, 0.8]).astype(dtype)})
    assert selection(audit(frame, sensitive="g", score="s", cutoff=0.7)) == [1, 0.5]


def test_a_combined_group_with_no_decisions_blocks_a_pass():
    rows = [
        (g, r, None if (g, r) == ("f", "B") else d) for g in "mf" for r in "ABC" for d in ["yes", "no"] * 1500
    ]
    frame = pd.DataFrame(rows, columns=["g", "r", "d"])
    result = audit(frame, **DECIDED | {"sensitive": ["g", "r"]}, limits=PARITY).to_dict()
    assert [each["checks"][0]["verdict"] for each in result["groupings"]] == ["inconclusive"] * 3
    assert {doubt["key"] for doubt in result["doubts"]} == {"blank_decisions"}
    assert "(3,000 of 3,000)" in result["warnings"][-1]


def test_a_numeric_marker_matches_by_value_and_spares_counts():
    frame = pd.DataFrame({"g": list("aabb"), "d": ["1.0", "-1.0", "1.0", "0.0"], "n": [99, 5, 99, 99]})
    result = audit(frame, **DECIDED | {"favourable": "1.0"}, missing=["-1", "99"], count="n")
    assert selection(result) == [1, 0.5]


def test_a_value_renamed_to_none_is_not_known():
    frame = pd.DataFrame({"g": list("aabb"), "d": ["yes", "9", "yes", "no"]})
    assert selection(audit(frame, **DECIDED, rename={"d": {9: None}})) == [1, 0.5]


def test_doubtful_columns_are_warned_of():
    frame = pd.DataFrame({"g": list("aabb"), "d": ["yes", "?"] * 2, "dept": ["A", None, None, None]})
    warnings = " ".join(audit(frame, **DECIDED, given="dept").to_dict()["warnings"])
    assert "“?” in “d” counts as unfavourable" in warnings
    assert "“dept” is empty in 3 of 4 rows" in warnings


def test_columns_may_be_named_by_numbers():
    frame = pd.DataFrame({0: [1, 1, 0, 0], 1: list("aabb"), "y": [0, 1] * 2})
    result = audit(frame, sensitive=[1], decision=0, outcome="y", favourable=[1])
    assert selection(result) == [1, 0]
    assert "100" in str(result)
    assert list(frame.columns) == [0, 1, "y"]


def test_rows_that_stand_for_nobody_are_no_evidence():
    frame = pd.DataFrame(
        {"g": list("abab"), "d": ["yes", "no", None, None], "s": [0.9, 0.1, None, None], "n": [0, 0, 5, 5]}
    )
    with pytest.raises(InputError, match="nothing to audit"):
        audit(frame, count="n", **DECIDED)
    with pytest.raises(InputError, match="“s” is empty"):
        audit(frame, sensitive="g", score="s", cutoff=0.5, count="n")


def test_what_pandas_and_numpy_hand_over_is_accepted():
    frame = pd.DataFrame({"g": list("ab") * 50, "d": ["yes", "yes", "no", "no"] * 25, "age": range(100)})
    frame["tags"], frame["raw"] = [[1], {"a": 2}] * 50, [b"\xff", b"a"] * 50
    for inputs in ("age", frame.columns[-3:]):
        result = audit(frame, **DECIDED, inputs=inputs, min_group=np.int64(5))
        assert selection(result) == [0.5, 0.5]
        json.dumps(result.to_dict(), allow_nan=False)
    shares = frame["g"].value_counts(normalize=True)
    found = profile(frame, sensitive=["g", "age"], bands={"age": 30}, population={"g": shares}).to_dict()
    assert [each["distinct"] for each in found["columns"]] == [2, 2, 100, 2, 2]
    with pytest.raises(InputError, match="read_table"):
        profile("people.csv")


def test_a_cutoff_in_points_is_refused_for_percentages():
    with pytest.raises(InputError, match=r"Write 50% as 0\.5"):
        audit(pd.DataFrame({"g": list("ab"), "s": ["45%", "60%"]}), sensitive="g", score="s", cutoff=50)


def test_cells_merged_down_a_column_are_refused_but_a_merged_title_is_not(tmp_path):
    rows = [["Report"], [], ["dept", "g", "d"], *[["A", "m", "yes"], ["A", "f", "no"]] * 3]
    with pytest.raises(InputError, match="A4:A9 are merged"):
        read_table(workbook(tmp_path / "a.xlsx", rows, "A4:A9"))
    assert read_table(workbook(tmp_path / "b.xlsx", rows, "A1:C2")).shape == (6, 3)


def test_a_formula_that_was_never_calculated_is_noted(tmp_path):
    path = workbook(tmp_path / "a.xlsx", [["g", "d", "y"], *[["m", "yes", "=1+1"], ["f", "no", "=1+1"]] * 3])
    with path.open("rb") as file:
        assert "as in C2, were never calculated" in str(tables.parse(file, tables.Layout()).notes[0])
