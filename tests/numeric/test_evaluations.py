import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from experimenter.core import audit, read_table
from fbd_engine.cli import main
from fbd_engine.core.errors import InputError
from tests.numeric import check, utterances

ERRORS = {"sensitive": ["language"], "value": "errors", "lower_is_favourable": True, "cluster": "speaker"}


def audited(frame, **options):
    return audit(frame, **ERRORS | options).to_dict()


def test_a_regression_in_one_language_is_flagged_although_the_average_improved():
    result = audit(utterances(regression=0.045), **ERRORS, versus="old", limits={"group_regression": 0.2})
    found = result.to_dict()
    assert (found["got_worse"], found["verdict"]) == (["Greek"], "fail")
    assert found["overall"]["change"]["high"] < 0
    assert "“Greek” got worse since “old”, although the average improved" in str(result)
    clean = audited(utterances(), versus="old", limits={"group_regression": 0.2})
    assert (clean["got_worse"], clean["verdict"]) == ([], "pass")


def test_versions_that_differ_only_by_noise_are_rarely_flagged():
    flagged = [
        bool(audited(utterances(seed, 10, 3).eval("old = old - 0.02"), versus="old")["got_worse"])
        for seed in range(100)
    ]
    assert sum(flagged) <= 6


def test_the_result_is_reweighted_to_the_users_and_untested_users_are_counted():
    frame, users = utterances(gap=0.1), {"english": 0.1, "Polish": 0.7, "Maltese": 0.15}
    found = audited(frame, population={"language": users}, limits={"uncovered_share": 0.05})
    coverage, mean = found["groupings"][0]["coverage"], frame.groupby("language")["errors"].mean()
    assert coverage["reweighted_mean"]["value"] == pytest.approx(
        (0.1 * mean["English"] + 0.7 * mean["Polish"]) / 0.8
    )
    assert [each["standing"] for each in coverage["groups"]] == ["covered", "absent", "covered"]
    assert (check(found, "uncovered_share")["value"], found["verdict"]) == (0.2, "fail")
    assert (
        audited(frame, population={"language": {"Greek": 0.95}}, limits={"uncovered_share": 0.05})["verdict"]
        == "pass"
    )


def prompts(shift=0.0, reversed_by_template=False):
    random, rows = np.random.default_rng(0), []
    for pair in range(120):
        base, template = random.normal(0, 1), pair % 3
        for sign, group in ((1, "woman"), (0, "man")):
            effect = shift * sign * (-1 if reversed_by_template and template == 2 else 1)
            rows.append(
                (
                    pair,
                    group,
                    f"form {template}",
                    base + 2 * (template == 1) + effect + random.normal(0, 0.05),
                )
            )
    return pd.DataFrame(rows, columns=["pair", "group", "template", "score"])


def test_pairs_show_a_shift_that_unpaired_groups_cannot():
    options = {"sensitive": ["group"], "value": "score", "limits": {"counterfactual_difference": 0.1}}
    frame = prompts(0.2)
    found, wide = (
        audit(frame, **options, pair="pair").to_dict(),
        frame.pivot(index="pair", columns="group", values="score"),
    )
    ours, peer = (
        found["groupings"][0]["counterfactual"]["differences"][0],
        stats.ttest_rel(wide["woman"], wide["man"]),
    )
    assert (ours["low"], ours["high"]) == pytest.approx(tuple(peer.confidence_interval()))
    assert (ours["groups"], found["verdict"]) == (["woman", "man"], "fail")
    unpaired = audit(frame, **options).to_dict()
    assert (check(unpaired, "mean_difference")["low"], unpaired["verdict"]) == (0, "not_computable")
    assert audit(prompts(), **options, pair="pair").to_dict()["verdict"] == "pass"
    assert (
        audit(frame.assign(pair=frame.index), **options, pair="pair").to_dict()["verdict"] == "not_computable"
    )


PAIRED = {"sensitive": ["group"], "value": "score", "pair": "pair"}


def test_pairs_cannot_pass_for_a_group_that_mostly_has_no_value():
    frame = prompts()
    frame.loc[frame["group"].eq("woman") & (frame["pair"] >= 40), "score"] = np.nan
    limits = {"counterfactual_difference": 0.2, "template_dependence": 9, "uncovered_share": 0.05}
    users = {"group": {"woman": 0.5, "man": 0.5}}
    found = audit(frame, **PAIRED, template="template", population=users, limits=limits).to_dict()
    assert {check(found, name)["verdict"] for name in limits} == {"inconclusive"}


def test_pairs_are_compared_at_intersections_and_an_attribute_with_too_many_groups_is_not_skipped():
    options = PAIRED | {"sensitive": ["group", "other"], "limits": {"counterfactual_difference": 0.2}}
    frame = pd.concat([prompts().assign(other=each) for each in "xy"], ignore_index=True)
    frame["score"] -= 0.4 * (frame["group"].eq("woman") & frame["other"].eq("y"))
    frame["score"] += np.random.default_rng(0).normal(0, 0.02, len(frame))
    result = audit(frame, **options)
    verdicts = [check(result.to_dict(), "counterfactual_difference", at)["verdict"] for at in range(3)]
    assert verdicts == ["pass", "pass", "fail"] and "Verdict: fail" in str(result)
    many = prompts().assign(other=[f"land {each % 41}" for each in range(240)])
    assert "at most 40" in check(audit(many, **options).to_dict(), "counterfactual_difference", 1)["reason"]


def test_no_change_in_a_few_items_is_no_proof_of_none():
    frame = prompts().head(60).assign(score=lambda table: table["pair"] % 2, old=lambda table: table["score"])
    limits = {"counterfactual_difference": 0.05, "group_regression": 0.05}
    found = audit(frame, **PAIRED, versus="old", limits=limits).to_dict()
    assert {(check(found, name)["value"], check(found, name)["verdict"]) for name in limits} == {
        (0, "inconclusive")
    }


@pytest.mark.parametrize("constant", [1, 0.1, 0.7])
def test_a_value_that_never_varies_is_shown_but_not_judged(constant):
    frame = utterances().assign(errors=constant)
    assert "every item has the same value" in str(audit(frame, **ERRORS))
    assert audited(frame, limits={"mean_difference": 0.1})["verdict"] == "not_computable"


def test_settings_and_rows_that_cannot_be_used_are_named():
    assert "“cutoff” was not used" in audited(utterances(), cutoff=0)["warnings"][0]
    frame = pd.DataFrame({"language": list("abab"), "errors": [1, 2, None, None], "n": [0, 0, 5, 5]})
    with pytest.raises(InputError, match="has a count of 0"):
        audited(frame, cluster=None, count="n")


def test_a_gap_that_turns_with_the_template_is_shown():
    found = audit(
        prompts(0.5, True), sensitive=["group"], value="score", pair="pair", template="template"
    ).to_dict()
    templates = found["groupings"][0]["templates"]
    assert [each["gap"]["value"] for each in templates["each"]] == pytest.approx([0.5, 0.5, -0.5], abs=0.03)
    assert check(found, "template_dependence")["low"] > 1 and 0.4 < templates["explained"] < 0.65


def test_a_shortlist_is_judged_by_its_top_places_and_by_exposure():
    frame = pd.DataFrame(
        {"list": np.repeat(range(40), 4), "place": [1, 2, 3, None] * 40, "sex": list("MFMF") * 40}
    )
    found = audit(
        frame, sensitive=["sex"], rank="place", top_k=2, ranking="list", limits={"exposure_ratio": 0.8}
    ).to_dict()
    women, men = (each["rates"] for each in found["groupings"][0]["groups"])
    assert (women["top_k_rate"]["value"], men["top_k_rate"]["value"]) == (0.5, 0.5)
    assert (women["exposure"]["value"], men["exposure"]["value"]) == pytest.approx((0.5 / np.log2(3), 0.75))
    assert found["verdict"] == "fail" and "40 rows have no rank" in found["warnings"][0]


def test_a_group_whose_values_are_mostly_missing_holds_back_a_pass():
    frame = utterances(speakers=200, each=4)
    assert audited(frame, limits={"mean_difference": 0.05})["verdict"] == "pass"
    frame.loc[frame["language"].eq("Greek") & (frame.index % 4 > 0), "errors"] = np.nan
    found = audited(frame, limits={"mean_difference": 0.05})
    assert (found["verdict"], found["rows"]["excluded"]) == ("inconclusive", {"no value": 600})


def test_counts_stand_for_rows_and_a_factor_that_fixes_the_group_adjusts_nothing():
    frame = pd.DataFrame(
        {"language": list("aabb"), "errors": [1, 3, 2, 6], "n": [30, 10, 20, 20], "site": list("xxyy")}
    )
    found = audited(frame, cluster=None, count="n", given=["site"], limits={"adjusted_difference": 1})
    assert (check(found, "mean_difference")["value"], found["verdict"]) == (2.5, "not_computable")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"limits": {"demographic_parity": 0.1}}, "not a metric for a number"),
        ({"value": "noise"}, "must hold numbers"),
        ({"outcome": "noise"}, "one thing at a time"),
        ({"value": None, "rank": "errors", "top_k": 3}, "places from 1 upwards"),
        ({"value": None, "rank": "errors"}, "how many places"),
        ({"population": {"language": {"Maltese": 1}}}, "No group given a population share"),
        ({"value": None, "outcome": "noise", "favourable": ["quiet"]}, "“cluster” applies only to a value"),
    ],
)
def test_bad_input_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        audited(utterances(), **options)


def test_the_command_gives_the_documented_figures_for_portuguese_grades(shared, capsys, tmp_path):
    file = shared / "data/student-por.csv"
    flags = [
        "--sensitive=sex",
        "--value=G3",
        "--given=studytime",
        "--given=school",
        "--limit=mean_difference=1",
    ]
    assert main(["audit", str(file), *flags, "--json", f"--export={tmp_path / 'grades.xlsx'}"]) == 1
    printed = capsys.readouterr().out
    found, grades = json.loads(printed), read_table(file).astype({"G3": int}).groupby("sex")["G3"].mean()
    assert [each["rates"]["mean"]["value"] for each in found["groupings"][0]["groups"]] == pytest.approx(
        list(grades)
    )
    assert round(check(found, "mean_difference")["value"], 2) == 0.85
    (tmp_path / "saved.json").write_text(printed)
    assert main(["audit", str(file), f"--reproduce={tmp_path / 'saved.json'}"]) == 0
