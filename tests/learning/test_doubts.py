"""No model passes, or is recommended, on rows that cannot support it. Each has a harmless twin."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from experimenter.core import mitigate
from experimenter.core.analyses.experiments import conduct
from experimenter.core.observations.decisions import FAVOURABLE
from experimenter.core.observations.roles import Roles
from experimenter.core.public.results import content_of
from experimenter.core.reports.comparisons import ComparisonReport
from experimenter.core.reports.words import Words
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import Study
from fbd_engine.cli import main
from fbd_engine.core.errors import InputError
from tests.doubts.tables import blanked, pasted
from tests.learning import COLUMNS, fraud

PARITY, OPPORTUNITY = {"demographic_parity": 0.15}, {"equal_opportunity": 0.15}
OWN = {"score": "score", "cutoff": 0, "learner": None}
RECORDED = {"decision": "approved", "exclude": ["score"]}


def applicants(rows=6000, seed=0):
    """The groups are alike. An earlier system approved by a noisy score."""
    random = np.random.default_rng(seed)
    income, debt = random.normal(size=(2, rows)).round(3)
    score = (income - debt + random.normal(size=rows)).round(3)
    return pd.DataFrame(
        {
            "group": random.choice(["A", "B"], rows),
            "income": income,
            "debt": debt,
            "score": score,
            "approved": np.where(score >= 0, "yes", "no"),
            "repaid": np.where(2 * (income - debt) + random.logistic(size=rows) > 0, "yes", "no"),
        }
    )


FRAME = applicants()
APPROVED_ONLY = FRAME.assign(repaid=FRAME["repaid"].where(FRAME["approved"] == "yes", ""))


def mitigated(frame, limits=PARITY, **options):
    return mitigate(frame, **COLUMNS | {"learner": "logistic", "methods": ["none"]} | options, limits=limits)


def compared(frame, limits=PARITY, **options):
    return mitigated(frame, limits, **options).to_dict()


def keys(result):
    return {doubt["key"] for doubt in result["doubts"]}


def assert_withheld(result, key):
    assert key in keys(result) and result["recommended"] is None and result["verdict"] != "pass"
    assert not any(each["verdict"] == "pass" or each["within_limits"] for each in result["candidates"])


def assert_passes(result):
    assert (result["verdict"], result["doubts"]) == ("pass", [])


def experiment(limits=PARITY, learner="logistic", inputs=("income", "debt"), **roles):
    return Experiment(Roles(**COLUMNS | roles), inputs, limits, next(iter(limits)), learner)


def ran(frame, *arguments, **options):
    return conduct(frame, experiment(*arguments, **options), lambda *_: None)[0]


@pytest.mark.parametrize("options", [RECORDED, OWN, {"inputs": ["income", "debt"]}])
def test_outcomes_known_only_for_the_approved_support_no_limit_on_mistakes(options):
    options = options | {"methods": ["shared_cutoff", "group_cutoffs"]}
    result = compared(APPROVED_ONLY, OPPORTUNITY, **options)
    assert_withheld(result, "selective_outcomes")
    assert "random sample" in result["doubts"][0]["message"]
    lightly = blanked(FRAME, "repaid", 0.02, np.random.default_rng(1))
    assert_passes(compared(lightly, OPPORTUNITY, **options))


def test_they_still_support_a_limit_on_selection_but_no_claim_of_accuracy():
    result = mitigated(APPROVED_ONLY, **RECORDED)
    assert_passes(result.to_dict())
    assert result.to_dict()["test"]["overall"]["accuracy"]["value"] is None
    printed = " ".join(str(result).split())
    assert (
        "Accuracy is not known" in printed and "Accuracy where the outcome is known" in result._repr_html_()
    )


def test_precision_is_known_only_for_a_model_that_approves_nobody_whom_the_earlier_system_refused():
    limits = {"predictive_parity": 0.4}
    assert_passes(compared(APPROVED_ONLY, limits, **OWN))
    assert_withheld(compared(APPROVED_ONLY, limits, **RECORDED), "selective_outcomes")


def test_outcomes_stay_hidden_when_a_model_decides_quite_otherwise():
    frame = APPROVED_ONLY.assign(score=np.random.default_rng(1).normal(size=len(FRAME)))
    study = Study(frame, experiment(OPPORTUNITY, "scores", decision="approved", score="score", cutoff=0))
    cases = study.decided(study.test, study.task.baseline.predict(study.test.frame))
    assert cases.known_for == FAVOURABLE and [column for column, _ in cases.favourable] == ["repaid"]


def test_a_test_table_is_judged_by_its_own_outcomes():
    new = applicants(3000, seed=1)
    assert_passes(compared(FRAME, OPPORTUNITY, test=new, **RECORDED))
    hidden = new.assign(repaid=new["repaid"].where(new["approved"] == "yes", ""))
    for test in (hidden, new[new["approved"] == "yes"]):
        result = compared(FRAME, OPPORTUNITY, test=test, **RECORDED)
        assert result["verdict"] != "pass" and "selective_outcomes" in keys(result)


def test_a_table_from_which_the_refused_were_dropped_supports_no_pass():
    assert_withheld(compared(FRAME[FRAME["approved"] == "yes"], **RECORDED), "selective_outcomes")
    assert_passes(compared(FRAME, **RECORDED))


@pytest.mark.parametrize(
    ("column", "key", "options"), [("score", "blank_decisions", OWN), ("group", "unknown_groups", RECORDED)]
)
def test_many_blanks_withhold_the_recommendation_and_a_few_do_not(column, key, options):
    random, frame = np.random.default_rng(2), FRAME.astype("str")
    assert_withheld(compared(blanked(frame, column, 0.5, random), **options), key)
    assert_passes(compared(blanked(frame, column, 0.01, random), **options))


def test_a_model_that_gives_everyone_one_answer_does_not_pass_even_if_that_is_allowed():
    frame = FRAME.assign(score=FRAME["score"].abs())
    assert_withheld(compared(frame, **OWN, decision="approved", allow=["constant"]), "could_not_fail")


def test_a_rare_harm_needs_a_limit_on_its_ratio():
    own = {"score": "risk", "cutoff": 4, "lower_is_favourable": True, "learner": None}
    assert_withheld(compared(fraud(), **own), "could_not_fail")
    assert compared(fraud(), {"adverse_ratio": 1.25}, **own)["verdict"] == "fail"
    assert_passes(compared(fraud(bias=0), {"adverse_ratio": 4}, **own))


def test_a_run_lists_its_doubts_and_passes_no_check():
    audit = ran(APPROVED_ONLY, {"predictive_parity": 0.4}, decision="approved").audit
    assert audit.verdict == "inconclusive" and [doubt.key for doubt in audit.doubts] == ["selective_outcomes"]
    assert audit.deciding("predictive_parity")[1].doubts == audit.doubts
    assert audit.subgroups.measure == "refusal_rate"
    assert ran(FRAME, {"predictive_parity": 0.4}, decision="approved").audit.verdict == "pass"


def test_the_page_leads_with_the_doubts_and_the_command_prints_them(tmp_path, capsys):
    board = content_of(mitigated(APPROVED_ONLY, OPPORTUNITY, **RECORDED))
    first = ComparisonReport(board, Words(), "Equal opportunity").opening([])[0]
    assert first["text"] == "These rows cannot support a pass."
    assert first["details"][0].startswith("Outcomes are missing for")
    APPROVED_ONLY.to_csv(path := tmp_path / "loans.csv", index=False)
    flags = "--sensitive=group --outcome=repaid --favourable=yes --decision=approved --exclude=score --json"
    flags += " --learner=logistic --method=none --limit=equal_opportunity=0.15"
    assert main(["mitigate", str(path), *flags.split()]) == 1
    shown = capsys.readouterr()
    assert json.loads(shown.out)["doubts"][0]["message"] == first["details"][0]
    assert first["details"][0] in shown.err


# Repeats of a case.


def noise(rows):
    frame = applicants(rows)[["group", "income", "debt", "repaid"]]
    return frame.assign(repaid=np.random.default_rng(5).permutation(frame["repaid"]))


@pytest.mark.parametrize(("column", "options"), [("applicant_id", {}), ("applicant", {}), ("k", {"id": "k"})])
def test_pasting_people_adds_neither_accuracy_nor_certainty(column, options):
    frame = pasted(noise(80), 50).rename(columns={"applicant_id": column})
    result = compared(frame, {"demographic_parity": 0.9}, learner="forest", min_group=10, **options)
    baseline = result["candidates"][0]
    assert baseline["accuracy"]["value"] < 0.7 and baseline["accuracy"]["n"] + result["rows"]["test"] == 80
    assert result["inputs"] == ["income", "debt"]


def test_a_run_on_pasted_people_is_in_doubt_and_as_many_distinct_people_pass():
    result = ran(pasted(FRAME.head(80), 50), inputs=["income", "debt", "applicant_id"])
    assert result.audit.verdict == "inconclusive" and result.inputs == ["income", "debt"]
    assert "leaves 80 cases" in str(result.audit.doubts[0].message)
    assert ran(pasted(FRAME.head(4000), 1)).audit.verdict == "pass"
    assert ran(pasted(FRAME.head(4000), 2)).audit.verdict == "pass"


@pytest.mark.parametrize("people", [300, 3000])
@pytest.mark.parametrize(("by", "column"), [("stratified", None), ("time", "day"), ("person", "office")])
def test_no_case_straddles_a_split_or_counts_twice(people, by, column):
    random = np.random.default_rng(0)
    frame = pasted(FRAME.head(people), 3).sample(frac=0.6, random_state=0, ignore_index=True)
    frame = frame.assign(day=frame.index, office=random.integers(people, size=len(frame)))
    study = Study(frame, replace(experiment(), split=by, split_column=column))
    split, ids = study.split, frame["applicant_id"].to_numpy()
    for train, validation in split.repeats or [(split.train, split.validation)]:
        judged = [*ids[validation], *ids[split.test]]
        assert len(validation) and len(split.test) and len(set(judged)) == len(judged)
        assert set(judged).isdisjoint(ids[train])
    assert by == "person" or study.task.tuning.frame["applicant_id"].is_unique


def test_a_split_by_time_that_leaves_no_new_case_says_so():
    frame = pasted(FRAME.head(300), 10).rename_axis("day").reset_index()
    with pytest.raises(InputError, match="every held-out row repeats a “applicant_id”"):
        compared(frame, split="time", split_column="day", **RECORDED)


def test_ids_that_never_repeat_change_no_figure_and_are_no_input():
    plain = compared(FRAME, **RECORDED)
    for options in ({}, {"id": "case"}):
        numbered = compared(FRAME.assign(case=FRAME.index), **RECORDED, **options)
        assert (numbered["test"], numbered["inputs"]) == (plain["test"], plain["inputs"])


@pytest.mark.parametrize("options", [{}, {"id": "case"}])
def test_a_test_table_counts_only_its_new_cases(options):
    frame, new = FRAME.assign(case=FRAME.index), applicants(100, seed=1).assign(case=range(9000, 9100))
    seen = frame.head(2000).assign(income=frame["income"] + 0.01)
    result = compared(frame, test=pd.concat([seen, *[new] * 20]), **RECORDED, **options)
    assert (result["test"]["rows"]["used"], result["verdict"]) == (100, "inconclusive")
    assert "leave out 2,000 test rows" in " ".join(result["warnings"]) and "repeats" in keys(result)
    assert compared(frame, test=seen, **RECORDED, **options)["verdict"] == "not_computable"


def test_two_tables_that_each_number_their_rows_share_no_case():
    frame, test = (table.assign(id=table.index) for table in (FRAME, applicants(2000, seed=1)))
    result = compared(frame, test=test, **RECORDED)
    assert_passes(result)
    assert result["test"]["rows"]["used"] == 2000
