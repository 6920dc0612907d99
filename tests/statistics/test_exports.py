"""Tables as organisations keep them: each is read rightly, or refused with the cause and the fix."""

import json
import re
from datetime import datetime
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from experimenter.core import audit, mitigate, profile, tables
from experimenter.core.observations import notices
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import dates, recognition, values
from fbd_engine.cli import main
from fbd_engine.core.errors import InputError
from tests.conftest import SHARED

LISTED = SHARED / "cases" / "exports.json"
CASES = json.loads(LISTED.read_text()) if LISTED.exists() else [{"args": ["", "absent"]}]
HIRED = {"sensitive": ["sex"], "decision": "hired", "favourable": ["yes"]}
COUNTED = HIRED | {"count": "n"}
TOTALS = {"sensitive": ["sex"], "count": "n", "selected": "hires"}


def parse(text, like=None, expected=(), **layout):
    data = text if isinstance(text, bytes) else text.encode()
    return tables.parse(BytesIO(data), tables.Layout(**layout), like=like, expected=expected)


def rates(frame, rate="selection_rate", **roles):
    return [
        group["rates"][rate]["value"] for group in audit(frame, **roles).to_dict()["groupings"][0]["groups"]
    ]


def found_at(result, path):
    found = [result]
    for step in re.findall(r"[^.\[\]]+", path):
        found = [
            each
            for at in found
            for each in (at if step == "*" else [at[int(step) if step.isdigit() else step]])
        ]
    return found


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["args"][1])
def test_each_export_gives_its_figure_or_names_what_is_wrong(case, shared, capsys, monkeypatch):
    monkeypatch.chdir(shared / "cases" / "exports")
    code, printed = main([*case["args"], "--json"]), capsys.readouterr()
    if code == 2:
        assert all(name in printed.err for name in case["or_names"])
    else:
        assert pytest.approx(case["value"]) in found_at(json.loads(printed.out), case["path"])


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1250", ["Kobieta", "Mężczyzna"]),
        ("cp1251", ["Жена", "Мъж"]),
        ("cp1253", ["Γυναίκα", "Άνδρας"]),
        ("cp1252", ["Féminin", "Männlich"]),
    ],
)
def test_a_code_page_is_guessed_aloud(encoding, labels):
    found = parse(("sex;n\n" + "".join(f"{label};1\n" for label in labels)).encode(encoding))
    assert found.frame["sex"].tolist() == labels
    assert "--encoding" in str(found.notes[0]) and labels[1] in str(found.notes[0])


def test_an_open_decimal_mark_is_settled_by_a_setting_or_by_the_rest_of_the_file():
    text, roles = "sex;pay;rate\nF;41.886;1\nM;49.770;1\n", {"sensitive": ["sex"], "value": "pay"}
    assert [note.key for note in parse(text).notes] == ["table.decimal_open"]
    assert rates(parse(text, decimal="comma").frame, "mean", **roles) == [41886, 49770]
    assert rates(parse(text).frame, "mean", **roles, decimal="point") == [41.886, 49.77]
    assert rates(parse(text.replace(";1", ";0,5")).frame, "mean", **roles) == [41886, 49770]
    # One column of points does not show that a file of semicolons has no dotted thousands.
    with pytest.raises(InputError, match="--decimal"):
        audit(parse(text.replace(";1", ";0.5")).frame, **roles)


def test_a_table_stored_by_release_one_is_read_by_its_rules():
    frame = parse("sex;pay;fee\n1;41.886;$5\n1.0;49.770;$7\n2;91.656;$9\n", version=1).frame
    assert rates(frame, "mean", sensitive=["sex"], value="pay") == [41.886, 49.77, 91.656]
    assert not values.is_numeric(values.coded(frame["fee"]))
    assert tables.Layout.stored({"encoding": "cp1252"}).version == 1


@pytest.mark.parametrize(
    ("cells", "order", "first"),
    [
        (["1/2/2026", "13/2/2026"], None, "2026-02-01"),
        (["1/2/26 3:30 PM", "2/13/26"], "day-first", "2026-01-02 15:30"),
        (["01/02/2026"], "month-first", "2026-01-02"),
        (["01.02.2026 08:00"], None, "2026-02-01 08:00"),
        (["2026/1/2", "13.02.2026"], None, "2026-01-02"),
        (["1 Feb 2026"], None, "2026-02-01"),
        (["2026-02-01T00:30:00+01:00"], None, "2026-01-31 23:30"),
    ],
)
def test_dates_are_read_in_the_order_that_their_column_shows(cells, order, first):
    frame = parse("day,n\n" + "".join(f"{cell},1\n" for cell in cells), dates=order, header=True).frame
    assert dates.moments(frame["day"])[0].item() == datetime.fromisoformat(first)


@pytest.mark.parametrize(("cells", "named"), [(["1/2/2026"], "--dates"), (["13/1/26", "1/13/26"], "alike")])
def test_the_order_of_a_date_is_never_guessed(cells, named):
    with pytest.raises(InputError, match=named):
        dates.moments(pd.Series(cells))


def test_dates_of_birth_are_banded_into_ages_on_a_day_or_by_a_column():
    frame = pd.DataFrame({"born": ["15.03.66", "16.03.1966", "01.01.2000"], "hired": ["yes", "no", "no"]})
    roles = HIRED | {"sensitive": ["born"], "bands": {"born": [60]}}
    assert rates(frame, **roles, age_on="2026-03-15") == [0, 1]
    assert rates(frame.assign(day="2026-03-16"), **roles, age_on="day") == [0, 0.5]
    with pytest.raises(InputError, match=r"“01\.01\.1900”"):
        audit(frame.replace("01.01.2000", "01.01.1900"), **roles, age_on="2026-03-15")


def test_percentages_are_shares_and_a_cutoff_or_limit_in_points_is_refused():
    frame = pd.DataFrame({"sex": ["F", "M"], "chance": ["7%", "6%"]})
    assert rates(frame, sensitive=["sex"], score="chance", cutoff=0.07) == [1, 0]
    for roles in ({"score": "chance", "cutoff": 5}, {"value": "chance", "limits": {"mean_difference": 5}}):
        with pytest.raises(InputError, match=r"as 0\.05"):
            audit(frame, sensitive=["sex"], **roles)


def test_headings_match_in_any_case_and_a_repeated_one_must_be_chosen():
    frame = parse("SEX,Hired,note,note\nF,yes,a,b\nM,no,c,d\n").frame
    assert rates(frame, **HIRED) == [1, 0]
    with pytest.raises(InputError, match=r"named “note”. Choose “note \(1\)” or “note \(2\)”"):
        audit(frame, **HIRED | {"sensitive": ["note"]})


PAY = [("FM"[n // 12], 1000 + 37 * n) for n in range(24)]
WOMEN, MEN = (sum(pay for _, pay in part) for part in (PAY[:12], PAY[12:]))


@pytest.mark.parametrize(
    "rows",
    [
        [*PAY, ("", WOMEN + MEN)],
        [("Összesen", WOMEN + MEN), *PAY],
        [*PAY, ("M", WOMEN + MEN + 1)],
        [*PAY[:12], ("F", WOMEN), *PAY[12:], ("M", MEN)],
        [*PAY[:12], ("F Σ", WOMEN), *PAY[12:], ("M Σ", MEN), ("Σ", WOMEN + MEN)],
        [*PAY, ("Σ", WOMEN + MEN), ("Ø", (WOMEN + MEN) / 24)],
        [("Σ", WOMEN + MEN), ("F", WOMEN), *PAY[:12], ("M", MEN), *PAY[12:]],
    ],
    ids=["closing", "opening", "rounded", "subtotals", "both", "before a mean", "both above"],
)
def test_totals_are_found_by_their_sums(rows):
    frame = pd.DataFrame(rows, columns=["sex", "pay"])
    with pytest.raises(InputError, match="seems to hold totals"):
        audit(frame, sensitive=["sex"], value="pay")
    assert audit(frame, sensitive=["sex"], value="pay", as_written="pay").to_dict()["rows"]["used"] == len(
        rows
    )


def test_ordinary_numbers_and_a_word_are_not_taken_for_totals():
    chance = np.random.default_rng(0)
    for size in [6, 12, 40, 200] * 25:
        frame = pd.DataFrame({"sex": ["F", "M"] * (size // 2), "pay": chance.integers(0, 6, size)})
        notices.check(frame, Roles(sensitive=["sex"], value="pay"))
    assert len(parse("employer,hired\nShell,yes\nShell,no\nTotal,no\n").frame) == 3
    assert rates(parse("sex,hired,n\nF,yes,100\nF,no,100\nM,yes,100\nM,no,300\n").frame, **COUNTED) == [
        0.5,
        0.25,
    ]


@pytest.mark.parametrize(
    ("text", "roles", "named"),
    [
        (
            "sex,hired,n\nF,yes,4\nF,no,6\nM,yes,7\nM,no,5\nAlle,yes,11\nAlle,no,11",
            COUNTED,
            "“sex” is “Alle”",
        ),
        ("sex,hired,n\nF,yes,4\nF,no,6\nF,alle,10\nM,yes,7\nM,no,5\nM,alle,12", COUNTED, "“hired” is “alle”"),
        ("sex,hired,n\nF,yes,4\nF,no,6\nM,yes,7\nM,no,5\n,,22", COUNTED, "Row 5"),
        ("sex,hired,n\nF,yes,4\n,no,6\nM,yes,7\n,no,5", COUNTED, "pivot table"),
        ("sex,hired,n\nF,yes,<5\nF,no,6\nM,yes,7\nM,no,5", COUNTED, "“<5”, which stands for a count"),
        ("sex,hired,n\nF,yes,\nF,,\nM,yes,\nM,,", HIRED, "only “yes” and empty cells"),
        (
            "sex,n,hires\nF,20,5\nM,30,5\nAlle,50,10",
            {"sensitive": ["sex"], "count": "n", "selected": "hires"},
            "Alle",
        ),
        ("sex,hired\nF,yes\nF,no\nM,no\nAlle,3", HIRED, "Row 4"),
        ("sex,hired\nF,yes\nF,TRUE\nM,no", HIRED, "“TRUE” and “yes”"),
        ("sex,hired\nF,Hired\nF,Hire\nM,Rejected", HIRED | {"favourable": ["Hired"]}, "two spellings"),
        *(
            (f"sex,hired\nF,{good}\nM,{other}\nM,-1", HIRED | {"favourable": [good]}, "two spellings")
            for good, other in [("przyjęta", "przyjęty"), ("Δεκτή", "Δεκτός"), ("WAHR", "TRUE")]
        ),
        ("sex,hired\nK,yes\nKobieta,no\nM,no", HIRED, "“K” and “Kobieta”"),
        ("at,sex,n,hires\nA,F,31,9\nA,M,42,8\nB,F,9,2\nRazem,F,40,10\nRazem,M,40,10", TOTALS, "is “Razem”"),
        ("at,sex,n,hires\nA,F,31,9\nA,M,42,8\nTotal,F,31,9\nTotal,M,42,8", TOTALS, "is “Total”"),
        ("sex,n,hires\nF,31,-\nM,42,8", TOTALS, "row 1 has none. If that means nobody, write 0"),
        (
            "at,sex,n,hires\nA,F,31,9\n,M,42,8\nB,F,9,2\n,M,7,3",
            TOTALS | {"where": {"at": "A"}},
            "pivot table",
        ),
        ("at,sex,hired\nKöln,F,yes\nKöln,M,no\nKoln,F,no", HIRED | {"where": {"at": "Köln"}}, "“Koln”"),
        ("age,hired\n1960,yes\n1990,no", HIRED | {"sensitive": ["age"], "bands": {"age": [40]}}, "one band"),
        ("sex,hired\nF,yes\nFemale,no\nM,no", HIRED, "“F” and “Female”"),
        ("sex,hired\nMännlich,yes\nMannlich,no\nF,no", HIRED, "two spellings"),
        *(
            (
                f"age,hired\n30,yes\n45,no\n70,no\n{code},no",
                HIRED | {"sensitive": ["age"], "bands": {"age": [60]}},
                f"--missing={code}",
            )
            for code in (-1, 0, 99, 999)
        ),
    ],
)
def test_what_would_be_miscounted_is_refused_by_name(text, roles, named):
    with pytest.raises(InputError, match=named):
        audit(parse(text, header=True).frame, **roles)


@pytest.mark.parametrize(
    ("text", "roles", "expected"),
    [
        ("sex,hired\nF,yes\nF,\nM,yes", HIRED | {"rename": {"hired": {"": "no"}}}, [0.5, 1]),
        ("sex,hired\nF,1\nF,0.0\nM,1.0", HIRED | {"favourable": ["1.0"]}, [0.5, 1]),
        ("sex,hired\nF,yes\nF,no\nM,N", HIRED, [0.5, 0]),
        ("sex,hired\nF,paid\nF,unpaid\nM,void", HIRED | {"favourable": ["paid"]}, [0.5, 0]),
        ("sex,hired\nF,A\nF,AB\nM,B", HIRED | {"favourable": ["A"]}, [0.5, 0]),
        ("sex,hired\nF,Stufe I\nF,Stufe II\nM,Stufe III", HIRED | {"favourable": ["Stufe I"]}, [0.5, 0]),
        ("firm,sex,n,hires\nTotal,F,10,5\nTotal,M,12,3\nBP,F,30,5\nBP,M,28,7", TOTALS, [0.25, 0.25]),
        ("sex,hired\nA+,yes\nA-,no", HIRED, [1, 0]),
        ("sex;hired;n\nF;yes;420\nF;no;3.780\nM;yes;1\nM;no;1", COUNTED, [0.1, 0.5]),
        ("sex,hired,n\nF,yes,1\nF,no,1\nM,yes,1\nM,no,3\n,yes,5\n,no,5", COUNTED, [0.5, 0.25, 0.5]),
        ("sex,hired,n\nF,yes,1\nM,yes,1\n,yes,5\nF,no,1\nM,no,3\n,no,5", COUNTED, [0.5, 0.25, 0.5]),
    ],
)
def test_what_only_looks_odd_is_read(text, roles, expected):
    assert rates(parse(text, header=True).frame, **roles) == expected


def test_numbers_that_are_codes_can_be_marked_as_categories():
    frame = pd.DataFrame({"branch": list(range(101, 121)) * 2, "hired": ["yes"] * 20 + ["no"] * 20})
    roles = HIRED | {"sensitive": ["branch"]}
    with pytest.raises(InputError, match="--category"):
        audit(frame, **roles)
    assert rates(frame, **roles, categories=["branch"]) == [0.5] * 20
    assert profile(frame, categories=["branch"]).to_dict()["columns"][0]["type"] == "category"


def test_a_later_file_is_scored_as_the_training_file_was_read(tmp_path, capsys):
    rows = "F;1.100,5;no\nM;1.100;no\nF;5.200;yes\nM;5.200;yes\n" * 300
    frame = parse(rows, names=["sex", "income", "repaid"]).frame
    roles = {"sensitive": ["sex"], "outcome": "repaid", "favourable": ["yes"], "inputs": ["income"]}
    trained = mitigate(
        frame, **roles, limits={"demographic_parity": 0.5}, learner="logistic", methods=["none"]
    )
    trained.model().save(model := tmp_path / "model.json")
    for later in ("F;1.200;no\nF;5.100;no\n", "Sex;INCOME\nF;1.200\nM;5.100\n"):
        (file := tmp_path / "later.csv").write_text(later)
        assert main(["score", str(model), str(file), "--out", str(tmp_path / "out.csv")]) == 0
        assert pd.read_csv(tmp_path / "out.csv")["decision"].tolist() == ["no", "yes"]


def test_a_column_named_for_a_ground_comes_before_one_whose_values_suggest_it():
    columns = {"vacancy": ["V1", "V2"], "partner": ["male", "female"], "partner_sex": [1, 2], "sex": [1, 2]}
    likely = recognition.likely_grounds(
        {name: values.coded(pd.Series(cells)) for name, cells in columns.items()}
    )
    assert list(likely) == ["sex", "partner_sex", "partner"]


@pytest.mark.parametrize("cells", [["1.200,- €", "-5,-"], ["1200.-", "5.00-"], ["CHF 1'200.–", "-5.--"]])
def test_a_dash_for_no_cents_is_no_minus_sign(cells):
    assert values.numbers(pd.Series(cells)).tolist() == [1200, -5]


@pytest.mark.parametrize("top", ["Stand:;31.12.2026\n\n", "Report;HR;\nBy:;Payroll;\n;;\n"])
def test_titles_of_two_cells_above_a_narrow_table_of_words_are_dropped(top):
    frame = parse(top + "sex;hired;office\n" + "F;yes;A\nM;no;B\n" * 10).frame
    assert (list(frame), len(frame)) == (["sex", "hired", "office"], 20)


def test_first_rows_with_an_empty_last_cell_are_not_titles():
    assert len(parse("F;yes;\nM;no;\nX;maybe;C\n" + "F;yes;A\nM;no;B\n" * 10, header=False).frame) == 23
