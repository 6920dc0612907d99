"""The parts of a gap, against simulated truths and a published figure."""

import json

import numpy as np
import pandas as pd
import pytest

from experimenter.core import decompose
from fbd_engine.cli import main
from tests.causes.worlds import DIAGRAM, PARTS, ROLES, World, coverage, split


@pytest.fixture(scope="module")
def people():
    return World().table(6000)


@pytest.mark.parametrize("shape", ["linear", "curved", "cutoff"])
def test_the_parts_are_near_the_truth_and_add_up(shape):
    world = World(shape=shape)
    (effect,) = split(world.table(20_000))["effects"]
    found = {part: effect[part]["value"] for part in PARTS}
    assert found == pytest.approx(world.truth(), abs=0.02)
    assert found["direct"] + found["indirect"] + found["background"] == pytest.approx(found["total"])
    assert found["justified"] + found["unjustified"] == pytest.approx(found["indirect"])


@pytest.mark.slow
def test_intervals_hold_the_true_parts_nine_times_in_ten():
    """The benchmark has more worlds, and enough repeats to judge each part alone."""
    shares = [share for share, _ in coverage(World(shape="curved"), 1500, 30).values()]
    assert np.mean(shares) >= 0.9 and min(shares) >= 0.8


def test_compas_splits_as_published(shared):
    """Plečko and Bareinboim give 5.7 and 4.0 points of reoffending, which is the unfavourable outcome."""
    frame = pd.read_csv(shared / "data/compas.csv")
    frame["race"] = frame["race"].where(frame["race"] == "Caucasian", "Others")
    (effect,) = decompose(
        frame,
        sensitive="race",
        reference={"race": "Caucasian"},
        outcome="two_year_recid",
        favourable=0,
        background=["age", "sex"],
        through=["juv_fel_count", "juv_misd_count", "juv_other_count", "priors_count", "c_charge_degree"],
    ).to_dict()["effects"]
    assert effect["indirect"]["value"] == pytest.approx(-0.057, abs=0.01)
    assert effect["background"]["value"] == pytest.approx(-0.040, abs=0.01)


def test_berkeleys_counts_split_as_standardising_by_hand_does(shared):
    counts = pd.read_csv(shared / "data/berkeley-counts.csv")
    cells = counts.pivot_table("Freq", "Dept", ["Gender", "Admit"], "sum")
    women = cells["Female", "Admitted"] / cells["Female"].sum(axis=1)
    men = cells["Male"].sum(axis=1)
    direct = (women @ men - cells["Male", "Admitted"].sum()) / men.sum()
    roles = {"sensitive": "Gender", "outcome": "Admit", "favourable": "Admitted", "count": "Freq"}
    (effect,) = decompose(counts, **roles, through="Dept").to_dict()["effects"]
    assert effect["total"]["value"] == pytest.approx(-0.141645, abs=1e-6)
    assert effect["direct"]["value"] == pytest.approx(direct, abs=0.015)
    assert effect["background"] == {"value": 0, "low": 0, "high": 0}


def test_outcomes_stand_beside_decisions_with_what_the_decisions_add():
    frame = World(direct=-0.8).table(8000)
    frame["repaid"] = World(direct=0).table(8000)["hired"]
    (effect,) = split(frame, outcome="repaid")["effects"]
    assert effect["outcomes"]["direct"]["low"] < 0 < effect["outcomes"]["direct"]["high"]
    assert effect["added"]["direct"]["high"] < -0.1
    frame.loc[frame.index % 5 == 0, "repaid"] = None
    result = split(frame, outcome="repaid")
    assert "added" not in result["effects"][0] and "causes.outcomes_unknown" in result["warning_keys"]


def test_where_groups_do_not_overlap_the_parts_are_not_computable(people):
    apart = people.assign(district=people["group"].map({"own": "north", "ref": "south"}))
    result = split(apart, 0.9)
    (effect,) = result["effects"]
    assert result["verdict"] == "not_computable"
    assert [part for part in PARTS if effect[part]["value"] is None] == ["direct", "indirect", "unjustified"]
    assert "do not overlap in “district”" in effect["direct"]["reason"]
    # Their sum is still known, and can break the limit.
    assert split(apart, 0.02)["verdict"] == "fail"
    older = split(people.assign(age=people["age"] + 9 * (people["group"] == "own")))["effects"][0]
    assert [part for part in PARTS if older[part]["value"] is not None] == ["total"]


def test_people_of_the_group_who_resemble_nobody_in_the_reference_are_no_overlap_either(people):
    abroad = (people["group"] == "own") & (people.index % 4 == 0)
    effect = split(people.assign(district=people["district"].mask(abroad, "abroad")))["effects"][0]
    assert effect["direct"]["value"] is None


def test_repeated_rows_add_no_certainty(people):
    once = people.head(1500).assign(case_id=range(1500))
    widths = [
        (direct := split(frame, id="case_id")["effects"][0]["direct"])["high"] - direct["low"]
        for frame in (once, pd.concat([once] * 4, ignore_index=True))
    ]
    assert widths[1] == pytest.approx(widths[0], rel=0.1)


def test_every_group_and_intersection_is_compared_and_a_tiny_one_is_not_split(people):
    frame = people.head(2000).assign(sex=["F", "M", "M", "M"] * 499 + ["X"] * 4)
    result = split(frame, sensitive=["group", "sex"])
    by_values = {tuple(effect["values"].values()): effect for effect in result["effects"]}
    assert by_values["own", "F"]["reference"] == {"group": "ref", "sex": "M"}
    assert by_values["X",]["small"] and by_values["X",]["direct"]["value"] is None
    assert by_values["X",]["total"]["value"] is not None


def confounded(direct, rows=60_000):
    """A hidden cause explains 15% of what is left of the result, and 15% of the weights' mean square."""
    random = np.random.default_rng(0)
    in_group, age = random.random(rows) < 0.5, random.normal(size=rows)
    hidden = random.normal(size=rows) + np.sqrt(-np.log(0.85)) * in_group
    chance = 0.5 + 0.03 * age + 0.195 * (hidden - 0.2) + direct * (in_group - 0.5)
    hired = np.where(random.random(rows) < chance, "yes", "no")
    return pd.DataFrame(
        {
            "group": np.where(in_group, "own", "ref"),
            "age": age.round(1),
            "hidden": hidden.round(1),
            "hired": hired,
        }
    )


@pytest.mark.parametrize(
    ("direct", "limit", "seen", "true"), [(0, 0.02, "fail", "pass"), (-0.08, 0.05, "pass", "fail")]
)
def test_a_hidden_cause_that_overturns_a_verdict_is_as_strong_as_was_said_it_must_be(
    direct, limit, seen, true
):
    frame = confounded(direct)
    without, knowing = (
        split(frame, limit, background=known, through=[], justified=[])
        for known in (["age"], ["age", "hidden"])
    )
    assert without["verdict"] == seen
    size = knowing["effects"][0]["to_justify"]
    assert (size["high"] < limit) if true == "pass" else (size["low"] > limit)
    # It is a bound, and not a loose one.
    assert 0.07 < without["hidden_cause"] < 0.15


def test_the_strength_that_explains_a_part_away_is_that_of_the_cause_which_made_it():
    result = split(confounded(0), background=["age"], through=[], justified=[])
    assert result["hidden_cause"] == pytest.approx(0.15, abs=0.03)


def test_the_command_prints_the_parts_and_exits_by_the_limit(people, tmp_path, capsys):
    people.to_csv(tmp_path / "people.csv", index=False, sep=";", decimal=",")
    flags = "--sensitive group --reference group=ref --decision hired --favourable yes --background age"
    command = [
        "decompose",
        str(tmp_path / "people.csv"),
        *flags.split(),
        "--through",
        "district",
        "--given",
        "skill",
    ]
    assert main([*command, "--decimal", "comma", "--json"]) == 0
    (printed,), (direct,) = json.loads(capsys.readouterr().out)["effects"], split(people)["effects"]
    assert printed["values"] == {"group": "own"} and printed["direct"] == pytest.approx(direct["direct"])
    assert main([*command, "--decimal", "comma", "--limit", "unjustified_gap=0.02"]) == 1
    text = capsys.readouterr().out
    assert text.startswith("Fail. The direct part and the unjustified paths both need a justification.")
    assert "“district”, which nobody has justified" in text and "rests on the team's diagram" in text


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"through": "age"}, "both background and a path"),
        ({"through": "hired"}, "is the result itself"),
        ({"through": "group"}, "is the group itself"),
        ({"through": "skil"}, "skil"),
        ({"reference": {"group": "nobody"}}, "is not a group"),
        ({"limits": {"demographic_parity": 0.1}}, "An audit judges"),
        ({"limits": {"unjustified_gap": 5}}, "Write 5 points as 0.05"),
        ({"favourable_class": "1"}, "need a model"),
    ],
)
def test_bad_input_is_named(people, changes, words):
    with pytest.raises(ValueError, match=words):
        decompose(people.head(200), **ROLES | DIAGRAM | changes)
