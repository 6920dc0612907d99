"""What an audit gives beyond its gaps."""

from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.metrics import recall_score, roc_auc_score

from experimenter.core import audit, read_table
from experimenter.core.analyses import reproduction, subgroups
from experimenter.core.public.audits import handout_of
from experimenter.core.public.results import content_of
from experimenter.core.reports import exports
from experimenter.core.reports.audits import report_of
from experimenter.core.stats import rate_gaps
from experimenter.core.stats.results import AuditResult
from fbd_engine.core.charts import draw
from fbd_engine.core.errors import InputError

ROLES = {
    "sensitive": ["group", "side"],
    "outcome": "outcome",
    "favourable": [1],
    "score": "score",
    "cutoff": 0.5,
}


def scored(seed, rows=1200):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "group": random.choice(["aaa", "bbb", "ccc"], rows),
            "side": random.choice(["left", "right"], rows),
            "score": random.random(rows).round(1),
        }
    )
    return frame.assign(
        outcome=(random.random(rows) < frame["score"]).astype(int), unit=random.choice(["x", "y"], rows)
    )


def first(result, rate):
    return [group["rates"][rate]["value"] for group in result["groupings"][0]["groups"]]


@pytest.mark.parametrize("seed", range(3))
def test_rates_theil_indices_and_worst_error_agree_with_aif360(seed):
    from aif360.datasets import BinaryLabelDataset
    from aif360.metrics import ClassificationMetric

    frame = scored(seed)
    result, codes = audit(frame, **ROLES).to_dict(), pd.factorize(frame["group"], sort=True)[0]
    truth, decided = (
        BinaryLabelDataset(
            df=pd.DataFrame({"g": codes, "y": each}), label_names=["y"], protected_attribute_names=["g"]
        )
        for each in (frame["outcome"], frame["score"] >= 0.5)
    )
    peers = [ClassificationMetric(truth, decided, privileged_groups=[{"g": code}]) for code in range(3)]
    theirs = {
        "tpr": "true_positive_rate",
        "tnr": "true_negative_rate",
        "ppv": "precision",
        "npv": "negative_predictive_value",
    }
    for ours in (
        *theirs,
        "selection_rate",
        "false_discovery_rate",
        "false_omission_rate",
        "accuracy",
        "base_rate",
    ):
        assert first(result, ours) == pytest.approx(
            [getattr(peer, theirs.get(ours, ours))(True) for peer in peers]
        )
    assert result["theil_index"]["value"] == pytest.approx(peers[0].theil_index())
    grouping = result["groupings"][0]
    assert grouping["between_group_theil_index"]["value"] == pytest.approx(
        peers[0].between_all_groups_theil_index()
    )
    assert grouping["worst_group_error"]["value"] == pytest.approx(
        max(peer.error_rate(True) for peer in peers)
    )


def test_consistency_is_aif360s_once_a_case_is_not_its_own_neighbour():
    from aif360.sklearn.metrics import consistency_score

    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(400, 2)), columns=["a", "b"])
    decision = (frame["a"] + random.normal(size=400) > 0).to_numpy().astype(int)
    with_itself = consistency_score((frame - frame.mean()) / frame.std(), decision, n_neighbors=6)
    assert subgroups.consistency(frame, decision, ["a", "b"], []).value == pytest.approx(
        (6 * with_itself - 1) / 5
    )


@pytest.mark.parametrize("lower", [False, True])
def test_auc_and_the_cutoff_curve_agree_with_scikit_learn_and_with_auditing_at_each_cutoff(lower):
    frame, roles = scored(0), ROLES | {"lower_is_favourable": lower}
    result = audit(frame, **roles).to_dict()
    sign = -1 if lower else 1
    assert first(result, "auc") == pytest.approx(
        [roc_auc_score(rows["outcome"], sign * rows["score"]) for _, rows in frame.groupby("group")]
    )
    for point in result["cutoffs"][::3]:
        again = audit(frame, **roles | {"cutoff": point["cutoff"]}).to_dict()
        gap = max(each["checks"][0]["value"] for each in again["groupings"][:2])
        assert (point["accuracy"], point["demographic_parity"]) == pytest.approx(
            (again["overall"]["accuracy"]["value"], gap)
        )


def test_the_intervals_of_auc_and_conditional_disparity_cover_the_truth():
    covered = []
    for seed in range(60):
        result = audit(scored(seed, 400), **ROLES | {"sensitive": ["side"], "given": ["unit"]}).to_dict()
        rates = result["groupings"][0]["groups"][0]["rates"]
        # Scores are uniform to one decimal and are the outcome's chance, which makes the true AUC 0.835.
        covered.append(
            [
                rates[name]["low"] <= truth <= rates[name]["high"]
                for name, truth in (("auc", 0.835), ("conditional_demographic_disparity", 0))
            ]
        )
    assert (np.mean(covered, axis=0) >= 0.9).all()


def test_a_table_of_counts_gives_the_same_figures_as_its_people():
    people = scored(1)
    counts = people.value_counts().rename("n").reset_index()
    options = ROLES | {"given": ["unit"], "limits": {"equalized_odds": 0.2}}
    expected, found = audit(people, **options).to_dict(), audit(counts, count="n", **options).to_dict()
    assert found["rows"]["people"] == expected.pop("rows")["used"]
    assert reproduction.differences(expected, found) == []


@pytest.mark.parametrize("bad", ["1.5", "-1", ""])
def test_a_count_that_is_not_a_number_of_people_is_refused_by_row(bad):
    frame = pd.DataFrame({"sex": ["F", "M"], "hired": ["yes", "no"], "n": ["3", bad]})
    with pytest.raises(InputError, match="row 2"):
        audit(frame, sensitive=["sex"], outcome="hired", favourable=["yes"], count="n")


def test_each_of_several_classes_is_reported_on_its_own():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {name: random.choice(["accept", "reject", "wait"], 600) for name in ("outcome", "decision")}
    ).assign(sex=["F", "M"] * 300)
    classes = audit(
        frame, sensitive="sex", outcome="outcome", decision="decision", favourable="accept"
    ).to_dict()["groupings"][0]["classes"]
    women = frame[frame["sex"] == "F"]
    assert [each["rate"][0]["value"] for each in classes] == pytest.approx(
        women["decision"].value_counts(normalize=True).sort_index().tolist()
    )
    assert [each["recall"][0]["value"] for each in classes] == pytest.approx(
        recall_score(women["outcome"], women["decision"], average=None)
    )


def test_values_can_be_merged_and_a_misspelt_one_is_refused():
    frame = pd.DataFrame({"sex": ["F", "Woman", "M", "M"], "hired": ["yes.", "yes", "no", "yes"]})
    roles = {"sensitive": ["sex"], "outcome": "hired", "favourable": ["yes"]}
    merged = audit(frame, **roles, rename={"sex": {"woman": "F"}, "hired": {"yes.": "yes"}}).to_dict()
    assert first(merged, "selection_rate") == [1, 0.5]
    with pytest.raises(InputError, match="“Women” cannot be renamed"):
        audit(frame, **roles, rename={"sex": {"Women": "F"}})


def test_groups_are_compared_with_a_reference_as_in_the_published_compas_figures(shared):
    roles = {"sensitive": ["race"], "decision": "score_text", "favourable": ["Low"]}
    result = audit(read_table(shared / "data/compas.csv"), **roles, reference={"race": "caucasian"}).to_dict()
    ratio = result["groupings"][0]["groups"][0]["versus_reference"]["selection_rate"]["ratio"]
    assert ratio["low"] < ratio["value"] == pytest.approx(0.631593, abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_many_groups_give_the_same_bounds_as_comparing_every_pair(seed, monkeypatch):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "group": [f"g{n}" for n in random.zipf(1.2, 20_000) % 400],
            "decision": random.integers(2, size=20_000),
        }
    )

    def bounds():
        result = audit(
            frame, sensitive="group", decision="decision", favourable=1, limits={"demographic_parity": 0.9}
        ).to_dict()
        return [
            check[each] for check in result["groupings"][0]["checks"] for each in ("value", "low", "high")
        ]

    pruned = bounds()
    monkeypatch.setattr(rate_gaps, "_ALL_PAIRS_UP_TO", 10**6)
    assert pruned == pytest.approx(bounds())


def test_ten_thousand_groups_are_audited_and_one_more_is_refused():
    def groups(count):
        frame = pd.DataFrame(
            {"group": [f"g{n % count}" for n in range(30_003)], "decision": [0, 1, 1] * 10_001}
        )
        return audit(frame, sensitive="group", decision="decision", favourable=1).to_dict()["groupings"][0][
            "groups"
        ]

    assert len(groups(10_000)) == 10_000
    with pytest.raises(InputError, match="the limit is 10,000 groups"):
        groups(10_001)


def test_conditional_parity_does_not_pass_when_the_factor_fixes_the_decision():
    frame = scored(0, 8000).assign(score=lambda each: (each["unit"] == "x").astype(float))
    assert (
        audit(frame, **ROLES, given=["unit"], limits={"conditional_parity": 0.1}).to_dict()["verdict"]
        == "inconclusive"
    )


def searched(seed, harm):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({f"noise{each}": random.choice(list("abcd"), 4000) for each in range(6)})
    frame = frame.assign(
        sex=random.choice(["Female", "Male"], 4000),
        hours=random.integers(10, 50, 4000),
        outcome=random.integers(2, size=4000),
    )
    frame["decision"] = (
        random.random(4000) > 0.2 + harm * ((frame["sex"] == "Female") & (frame["hours"] < 20))
    ).astype(int)
    frame["letter"] = frame["decision"].map({0: "sorry", 1: "welcome"})
    search = audit(
        frame, sensitive="sex", outcome="outcome", decision="decision", favourable=1, search=True, seed=seed
    ).to_dict()["subgroups"]
    return [{term["column"] for term in each["conditions"]} for each in search["found"] if each["confirmed"]]


def test_the_search_finds_a_planted_subgroup_and_seldom_confirms_one_by_chance():
    assert searched(0, harm=0.5)[0] == {"sex", "hours"}
    assert sum(bool(searched(seed, harm=0)) for seed in range(30)) <= 2


def test_exports_hold_every_group_and_no_formula():
    names = {"aaa": "=1+1", "bbb": "@SUM(A:A)", "ccc": "-minus\x01"}
    result = audit(
        scored(0).replace({"group": names}).rename(columns={"side": "+side"}),
        **ROLES | {"sensitive": ["group", "+side"]},
    )
    handout, result = handout_of(result, "=subject"), content_of(result)
    cells = [
        cell
        for sheet in openpyxl.load_workbook(BytesIO(exports.export(result, "xlsx", handout)))
        for row in sheet
        for cell in row
    ]
    table = pd.read_csv(BytesIO(exports.export(result, "csv", handout)))
    texts = [cell.value for cell in cells if isinstance(cell.value, str)] + [*table["by"], *table["group"]]
    assert "'@SUM(A:A)" in texts
    assert not [text for text in texts if text[:1] in "=+-@" and text] + [
        cell for cell in cells if cell.data_type == "f"
    ]
    assert (len(table), table["n"].sum()) == (11, 3600)


def test_the_further_charts_are_well_formed_and_keep_names_as_text():
    result = audit(scored(0).replace({"group": {"aaa": "<b>&"}}), **ROLES).to_dict()
    charts = {
        block["caption"]: draw(block)
        for block in report_of(AuditResult.model_validate(result)).further_charts()
    }
    assert [title.split()[0] for title in charts] == ["Calibration", "Calibration", "Given", "Gap"]
    texts = [each.text for chart in charts.values() for each in ElementTree.fromstring(chart).iter()]
    cell = result["groupings"][2]["groups"][0]["rates"]["selection_rate"]["value"]
    assert {"<b>&", f"{cell:.1%}"} <= set(texts)
