"""Some rows, tables of totals, a second table, and people of unknown group."""

import json

import numpy as np
import pandas as pd
import pytest

from experimenter.core import audit, mitigate, monitor, profile
from experimenter.core.public.results import content_of
from experimenter.core.reports.audits import report_of
from synthetic.core import synthesize
from tests.sources.tables import FLAGS, HIRED, PARITY, applicants, check, doubts, rates

MONTHLY = {"time": "day", "every": "month"}
TOTALS = pd.DataFrame({"race": ["A", "B"], "all": [200, 300], "hires": [50, 45], "rest": [150, 255]})


def test_where_gives_the_result_of_those_rows_and_counts_the_rest():
    frame = pd.concat([applicants(women=0.2).assign(office="Paris"), applicants().assign(applicant="")])
    found = audit(frame, **HIRED, where={"office": ["lyon ", "Lille"]}, limits=PARITY).to_dict()
    assert found["groupings"] == audit(applicants(), **HIRED, limits=PARITY).to_dict()["groupings"]
    assert found["rows"] == {"read": 8000, "used": 4000, "with_outcome": 0, "excluded": {"not kept": 4000}}
    assert "4,000 of 8,000 rows where “office” is “lyon” or “Lille”" in found["warnings"][0]
    both = audit(frame, **HIRED, where={"office": "Lyon", "day": "2026-01-05"}).to_dict()
    assert both["rows"]["used"] == 1000


def test_every_function_keeps_the_same_rows():
    frame, where = applicants().assign(points=np.arange(4000) % 7), {"office": "Lyon"}
    assert monitor(frame, **HIRED, **MONTHLY, where=where).to_dict()["rows"]["excluded"] == {"not kept": 2000}
    assert profile(frame, where=where).to_dict()["rows"]["excluded"] == {"not kept": 2000}
    assert audit(frame, sensitive="sex", value="points", where=where).to_dict()["rows"]["used"] == 2000
    past = {"sensitive": "sex", "outcome": "hired", "favourable": "yes", "where": where}
    made = synthesize(frame, **past)
    assert set(made.frame["office"]) == {"Lyon"}
    assert "audit.where" in made.to_dict()["warning_keys"]
    trained = mitigate(frame, **past, limits=PARITY, learner="logistic", methods="none", test=frame).to_dict()
    assert trained["warning_keys"][:2] == ["audit.where", "audit.in_test_rows"]
    assert trained["rows"]["train"] <= 2000


def test_an_error_names_the_row_of_the_file_and_not_of_those_kept():
    frame = applicants().assign(n="1")
    frame.loc[204, ["n", "day"]] = "1.5", "soon"
    with pytest.raises(ValueError, match=r"row 205 .* name it as the weight"):
        audit(frame, **HIRED, where={"office": "Lille"}, count="n")
    with pytest.raises(ValueError, match="Row 205"):
        monitor(frame, **HIRED, **MONTHLY, where={"office": "Lille"})


@pytest.mark.parametrize(
    "columns",
    [
        {"count": "all", "selected": "hires"},
        {"selected": "hires", "not_selected": "rest"},
        {"count": "all", "not_selected": "rest"},
        {"count": "all", "selected": "hires", "not_selected": "rest"},
    ],
)
def test_any_two_columns_of_totals_give_the_result_of_the_people(columns):
    people = pd.DataFrame({"race": ["A"] * 200 + ["B"] * 300})
    people["hired"] = ["yes"] * 50 + ["no"] * 150 + ["yes"] * 45 + ["no"] * 255
    found = audit(TOTALS, sensitive="race", **columns).to_dict()
    assert found["groupings"] == audit(people, **HIRED | {"sensitive": "race"}).to_dict()["groupings"]
    assert (found["rows"]["read"], found["rows"]["used"], found["rows"]["people"]) == (2, 2, 500)
    log = monitor(TOTALS.assign(day="2026-01-05"), sensitive="race", **columns, **MONTHLY).to_dict()
    assert check(log["whole"])["value"] == pytest.approx(0.1)


def test_totals_that_are_listed_office_by_office_can_pass():
    offices = pd.DataFrame({"sex": ["F", "M"] * 20, "all": 200, "hires": 90 + np.arange(40) // 2})
    found = audit(offices, sensitive="sex", count="all", selected="hires", limits=PARITY)
    assert found.to_dict()["verdict"] == "pass"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"selected": "hires"}, "two of these columns"),
        ({"selected": "all", "count": "hires"}, "row 1, “all” is more than “hires”"),
        ({"selected": "hires", "not_selected": "all", "count": "rest"}, "do not add up to “rest”"),
        ({"selected": "hires", "count": "all", "favourable": "50"}, "“favourable” cannot be given"),
        ({"selected": "hires", "count": "all", "where": {"race": "C"}}, "“C” does not occur in “race”"),
        ({"selected": "hires", "count": "all", "where": {"race": "A", "all": 300}}, "no row where"),
        ({"selected": "hires", "count": "all", "unknown": "drop"}, "“group” or “apart”"),
        ({"selected": "hires", "count": "all", "on": "race"}, "needs both"),
    ],
)
def test_what_cannot_be_right_is_refused(options, words):
    with pytest.raises(ValueError, match=words):
        audit(TOTALS, sensitive="race", **options)


def test_a_join_gives_the_result_of_one_table_and_says_who_matched():
    frame = applicants(women=0.3)
    answered = (frame["hired"] == "yes") | (np.arange(4000) % 4 < 2)
    survey = frame.loc[answered, ["applicant", "sex"]].sample(frac=1, random_state=0)
    survey = pd.concat([survey, pd.DataFrame({"applicant": ["Z1", ""], "sex": "F"})])
    found = audit(frame.drop(columns="sex"), **HIRED, join=survey, on="applicant").to_dict()
    merged = frame.assign(sex=frame["sex"].where(answered, ""))
    assert found["groupings"] == audit(merged, **HIRED).to_dict()["groupings"]
    assert found["rows"]["matched"] == answered.sum() == 2800
    assert found["warnings"][:2] == [
        "A second table was joined by “applicant”, and matched 2,800 of 4,000 rows. Of its own rows, 2 "
        "matched none.",
        "By “hired”, it matched 50% of “no” and 100% of “yes”.",
    ]
    log = monitor(frame.drop(columns="sex"), **HIRED, **MONTHLY, join=survey, on="applicant").to_dict()
    assert check(log["whole"])["value"] == check(found)["value"]


@pytest.mark.parametrize(
    ("own", "theirs", "groups"),
    [
        (["007", "8", "9"], [8.0, 7.0, None], ["M", "F", None]),
        (["a1", "b2", ""], ["B2 ", "A1", ""], ["M", "F", None]),
        (["aB", "Ab", "ab"], ["Ab", "aB", "x"], ["M", "F", None]),
    ],
)
def test_keys_match_as_spreadsheets_save_them_unless_that_would_merge_two(own, theirs, groups):
    frame = pd.DataFrame({"key": own, "hired": ["yes", "no", "no"]})
    second = pd.DataFrame({"key": theirs, "sex": ["F", "M", "X"]})
    found = audit(frame, **HIRED, join=second, on="key").to_dict()["groupings"][0]["groups"]
    hired = {group["values"]["sex"]: group["rates"]["selection_rate"]["value"] for group in found}
    assert hired == dict(zip(groups, [1, 0, 0], strict=True))


@pytest.mark.parametrize(
    ("second", "words"),
    [
        ({"applicant": ["A1", "A2", "A1"], "sex": "F"}, "row 3 has the same “applicant”"),
        ({"applicant": ["1", "2"], "sex": "F"}, "No “applicant” of the second table occurs"),
        ({"person": ["A1"], "sex": "F"}, "In the second table: There is no column “applicant”"),
        ({"applicant": ["A1"], "sex": "F", "hired": "no"}, "Both tables have a column “hired”"),
    ],
)
def test_a_join_that_could_mislead_is_refused(second, words):
    with pytest.raises(ValueError, match=words):
        audit(applicants().drop(columns="sex"), **HIRED, join=pd.DataFrame(second), on="applicant")


def test_people_of_unknown_group_can_be_counted_and_not_compared():
    silent = applicants(200, 0.1, 0.1).assign(sex=["", "Prefer not to say"] * 100, applicant="")
    frame = pd.concat([applicants(20_000), silent]).assign(pay=lambda rows: (rows["hired"] == "yes") * 9)
    assert audit(frame, **HIRED, limits=PARITY).to_dict()["verdict"] == "fail"
    found = audit(frame, **HIRED | {"sensitive": ["sex", "office"]}, limits=PARITY, unknown="apart").to_dict()
    assert (found["verdict"], check(found)["value"], check(found)["not_judged"]) == ("pass", 0, [])
    assert [(rate["n"], rate["value"]) for rate in rates(found)] == [(10_000, 0.5), (10_000, 0.5), (200, 0.1)]
    assert monitor(frame, **HIRED, **MONTHLY, limits=PARITY, unknown="apart").to_dict()["verdict"] == "pass"
    paid = audit(frame, sensitive="sex", value="pay", unknown="apart").to_dict()
    assert (check(paid, "mean_difference")["value"], len(rates(paid, "mean"))) == (0, 3)


def test_counting_them_apart_earns_no_pass_that_they_could_overturn():
    frame = pd.concat([applicants(), applicants(2000, 0, 0).assign(sex="", applicant="")])
    found = audit(frame, **HIRED, limits=PARITY, unknown="apart").to_dict()
    assert (found["verdict"], doubts(found)) == ("inconclusive", ["unknown_groups"])


def test_the_flags_give_a_result_that_reproduces(fbd, tmp_path):
    frame, (file, survey, saved) = applicants(), (tmp_path / name for name in ("a.csv", "b.csv", "c.json"))
    frame.drop(columns="sex").to_csv(file, index=False)
    frame[["applicant", "sex"]].to_csv(survey, index=False, sep=";")
    joined = ["--join", survey, "--on", "applicant"]
    status, printed, _ = fbd("audit", file, *FLAGS, *joined, "--where", "office=Lyon", "--json")
    assert (status, json.loads(printed)["rows"]["matched"]) == (0, 2000)
    saved.write_text(printed)
    assert fbd("audit", file, *joined, "--reproduce", saved)[0] == 0
    assert "Give --join" in fbd("audit", file, "--reproduce", saved)[2]
    assert (
        "Not among the rows to keep: 2,000"
        in fbd("audit", file, *FLAGS, *joined, "--where", "office=Lyon")[1]
    )


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        ("profile", "--weight w"),
        ("profile", "--probability race:B=w"),
        ("mitigate --limit demographic_parity=0.1", "--weight w"),
        ("mitigate --limit demographic_parity=0.1", "--selected w"),
        ("synthesize --out never.csv", "--probability race:B=w"),
        ("synthesize --out never.csv", "--unknown apart"),
    ],
)
def test_a_command_refuses_by_name_what_it_cannot_honour(fbd, tmp_path, command, flag):
    applicants(200).assign(w=0.5).to_csv(file := tmp_path / "a.csv", index=False)
    past = ["--sensitive", "sex", "--outcome", "hired", "--favourable", "yes"]
    status, _, said = fbd(*command.split(), file, *past, *flag.split())
    assert (status, f"cannot use {flag.split()[0]}" in said) == (2, True)


def test_the_verdict_says_who_was_kept_and_who_matched_before_that():
    frame = applicants()
    survey, where = frame[["applicant", "sex"]][:3000], {"sex": ["F", "M"], "office": "Lyon"}
    found = audit(frame.drop(columns="sex"), **HIRED, join=survey, on="applicant", where=where, limits=PARITY)
    said = " ".join(report_of(content_of(found)).opening()[0]["details"])
    assert "Only the 1,600 of 4,000 rows" in said
    assert "matched 1,600 of 2,000 rows" in said and "80% of “yes”" in said


@pytest.mark.parametrize("label", ["k.A.", "Ne souhaite pas répondre", "Odmowa odpowiedzi", "Δεν απαντώ"])
def test_a_refusal_to_answer_is_counted_apart_in_other_languages(label):
    frame = applicants()
    frame.loc[:99, "sex"] = label
    groups = audit(frame, **HIRED, unknown="apart").to_dict()["groupings"][0]["groups"]
    assert [group["values"]["sex"] for group in groups] == ["F", "M", None]
