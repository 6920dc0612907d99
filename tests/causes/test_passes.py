"""Ways to a pass that is not deserved, and the counterfactual test that finds proxies."""

import numpy as np
import pandas as pd
import pytest

from experimenter.core import audit
from tests.causes.worlds import World, split

#: The district alone stands between the group and a decision that is blind to it.
REDLINED = World(direct=0, older=0, skill=0, north=1.6, penalty=-1.5)


@pytest.fixture(scope="module")
def redlined():
    return REDLINED.table(10_000)


@pytest.fixture(scope="module")
def earned():
    """The whole gap comes through skill."""
    return World(direct=0, older=0, north=0).table(10_000)


def withheld(result):
    assert result["verdict"] == "inconclusive" and result["check"]["high"] <= result["check"]["limit"]
    return [doubt["key"] for doubt in result["doubts"]]


def test_a_gap_that_a_justified_input_accounts_for_passes_beside_its_raw_size(earned):
    result = split(earned, 0.06)
    assert result["verdict"] == "pass" and result["effects"][0]["total"]["high"] < -0.06
    assert split(earned, 0.06, justified=[])["verdict"] == "fail"


def test_a_proxy_fails_as_a_path_and_when_it_is_left_out(redlined):
    assert split(redlined, 0.05)["verdict"] == "fail"
    assert split(redlined, 0.05, through="skill")["verdict"] == "fail"


def test_calling_a_proxy_background_earns_nothing(redlined):
    as_background = {"background": ["age", "district"], "through": "skill"}
    assert withheld(split(redlined, 0.05, **as_background)) == ["unjustified_background"]
    assert withheld(split(redlined, 0.05, **as_background, justified="district")) == ["justified_proxy"]


def test_calling_everything_justified_earns_nothing(redlined):
    assert withheld(split(redlined, 0.05, justified=["age", "skill", "district"])) == ["all_justified"]
    assert withheld(split(redlined, 0.05, justified=["skill", "district"])) == ["justified_proxy"]


def test_a_justified_copy_of_the_decision_earns_nothing(redlined):
    copied = redlined.assign(letter=redlined["hired"].map({"yes": "offer", "no": "refusal"}))
    assert withheld(split(copied, 0.05, justified=["letter"])) == ["copies_decision"]


def test_parts_that_cancel_are_added_up():
    result = split(World(direct=0.55, older=0, skill=0, north=1.6, penalty=-1.5).table(10_000), 0.05)
    (effect,) = result["effects"]
    assert abs(effect["total"]["value"]) < 0.03 and result["verdict"] == "fail"
    assert result["check"]["value"] == pytest.approx(
        effect["direct"]["value"] - effect["unjustified"]["value"]
    )


def counted(*rows):
    return pd.DataFrame(
        [
            (*row, said, round(size * share))
            for *row, size, rate in rows
            for said, share in (("yes", rate), ("no", 1 - rate))
        ],
        columns=["group", "skill", "hired", "people"],
    )


def split_counts(frame, limit, **changes):
    return split(
        frame, limit, **{"count": "people", "background": [], "through": [], "justified": []} | changes
    )


def test_a_reference_in_the_middle_hides_no_gap():
    frame = counted(("ref", "a", 9000, 0.5), ("low", "a", 9000, 0.44), ("high", "a", 9000, 0.56))
    assert withheld(split_counts(frame, 0.08)) == ["opposite_sides"]


def test_a_penalty_where_few_of_the_reference_are_is_not_missed():
    frame = counted(
        ("ref", "a", 9000, 0.5), ("ref", "b", 1000, 0.5), ("own", "a", 7000, 0.5), ("own", "b", 3000, 0.2)
    )
    assert "other_reference" in withheld(split_counts(frame, 0.06, justified="skill"))


def test_a_rare_harm_and_missing_decisions_or_groups_withhold_a_pass(earned):
    rare = counted(("ref", "a", 5000, 0.99), ("own", "a", 5000, 0.96))
    assert withheld(split_counts(rare, 0.05)) == ["too_rare"]
    blank = earned.assign(hired=earned["hired"].mask(earned.index % 9 == 0))
    assert withheld(split(blank, 0.06)) == ["undecided"]
    unknown = earned.assign(group=earned["group"].mask(earned.index % 9 == 0))
    assert withheld(split(unknown, 0.06, unknown="apart")) == ["left_out"]


def by_district(frame):
    return ((frame["skill"].astype(float) - (frame["district"] == "north")) > 0).astype(float)


def with_model(frame, model, limit=None, **changes):
    return split(frame.drop(columns="hired"), limit, decision=None, model=model, **changes)


def test_moving_what_the_group_affects_finds_the_proxy_that_changing_the_group_alone_cannot(redlined):
    rows = redlined.drop(columns="hired")
    swaps = audit(rows, sensitive="group", model=by_district).to_dict()["explanation"]["counterfactual"]
    assert [(swap["changed"] or {"value": 0})["value"] for swap in swaps] == [0]

    (effect,) = with_model(redlined, by_district)["effects"]
    moves = effect["counterfactual"]
    assert moves["group_alone"]["changed"]["value"] == 0 and effect["direct"]["value"] == 0
    assert [moved["column"] for moved in moves["inputs"]] == ["district"]
    # Of the group, 37% would move south, and 34% of those have a skill between 0 and 1.
    assert moves["with_unjustified_paths"]["gained"] == pytest.approx(0.37 * 0.34, abs=0.025)
    assert moves["with_unjustified_paths"]["lost"] == 0


def test_nothing_moves_where_the_groups_differ_only_by_chance_or_by_background():
    frame = World(skill=0, north=0, older=0.8).table(6000)
    moves = with_model(frame, by_district)["effects"][0]["counterfactual"]
    assert moves["inputs"] == [] and moves["with_paths"]["changed"]["value"] == 0


def test_a_number_moves_by_its_rank(earned):
    moves = with_model(earned, lambda rows: (rows["skill"].astype(float) > 0) * 1.0)["effects"][0][
        "counterfactual"
    ]
    # Half a unit up, where skill has a spread of 1.04.
    assert moves["with_paths"]["gained"] == pytest.approx(0.184, abs=0.03)
    assert moves["with_unjustified_paths"]["changed"]["value"] == 0


def test_an_input_of_the_model_cannot_be_left_out_and_its_use_of_the_group_is_measured(redlined):
    result = with_model(redlined, by_district, 0.05, through="skill")
    assert result["verdict"] == "fail" and "causes.not_named" in result["warning_keys"]

    def by_group(rows):
        return (rows["skill"].astype(float) > (rows["group"] == "own")) * 1.0

    reference = redlined.loc[redlined["group"] == "ref", "skill"]
    direct = with_model(redlined, by_group)["effects"][0]["direct"]["value"]
    assert direct == pytest.approx(np.mean(reference > 1) - np.mean(reference > 0))


def test_a_column_that_the_model_does_not_read_justifies_nothing(redlined):
    frame = redlined.assign(travel=redlined["district"].map({"north": "long", "south": "short"}))
    result = with_model(frame, by_district, 0.05, justified=["skill", "travel"])
    assert result["verdict"] == "fail" and "causes.not_read" in result["warning_keys"]
