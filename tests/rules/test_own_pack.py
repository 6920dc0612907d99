"""The manual's examples, and what its pack does to a plan."""

import pytest

from fairbridge.core import advise, differences, loading, planning
from fbd_engine.cli import main
from tests.rules.support import DAY, DEFAULTS, book, manual_blocks

CREDIT = DEFAULTS | {"areas": ["credit"], "credit_uses": ["creditworthiness"]}


@pytest.fixture
def with_pack(examples):
    def evaluate(as_of=DAY, **answers):
        return advise(CREDIT | answers, as_of=as_of, packs=[examples / "acme.yaml"]).evaluation

    return evaluate


def limits(plan):
    return {metric["key"]: metric["limit"] for metric in plan["metrics"] if metric["limit"] is not None}


def test_the_manuals_commands_print_what_it_shows(examples, monkeypatch, capsys):
    monkeypatch.chdir(examples)
    lines = "".join(manual_blocks("console")).splitlines()
    assert lines
    for line in lines:
        if line.startswith("$ fbd "):
            assert main(line.split()[2:]) == 0
            printed = capsys.readouterr().out.splitlines()
        else:
            assert line in printed


def test_the_manuals_python_runs():
    (code,) = manual_blocks("python")
    exec(code, {})


def test_the_plan_waits_for_the_packs_question_only_where_it_applies(with_pack):
    assert "acme_north" in [question.key for question in with_pack().needed]
    assert "acme_north" not in [question.key for question in with_pack(areas=["employment"]).needed]


@pytest.mark.parametrize(("data", "has_data"), [(["sex"], False), (["marital_status"], True)])
def test_a_national_ground_joins_the_plan_with_its_source(with_pack, data, has_data):
    ground = planning.recommend(with_pack(acme_north=True, grounds_with_data=data))["attributes"][-1]
    assert (ground["key"], ground["has_data"]) == ("marital_status", has_data)
    assert [(why["pack"], why["source"]) for why in ground["reasons"]] == [
        ("acme 1", "Acme credit policy, section 2")
    ]


def test_the_packs_limit_applies_from_its_date(with_pack):
    assert limits(planning.recommend(with_pack(as_of="2025-12-31"))) == {"demographic_parity": 0.1}
    assert limits(planning.recommend(with_pack(as_of="2026-01-01"))) == {"demographic_parity": 0.05}


def test_the_packs_limit_survives_a_change_of_primary_metric(with_pack):
    plan = planning.adopt(with_pack(), primary="equal_opportunity", limits={})
    assert limits(plan) == {"equal_opportunity": 0.1, "demographic_parity": 0.05}


def test_dropping_the_packs_limit_is_an_override(with_pack):
    plan = planning.adopt(with_pack(), primary="equal_opportunity", limits={"demographic_parity": None})
    assert "Demographic parity has no limit, in place of 0.05." in plan["overrides"]


def test_the_differences_list_all_that_the_pack_adds(examples):
    changes = differences.between_books(book(), loading.load([examples / "acme.yaml"]))
    assert {change["change"] for change in changes} == {"added"}
    added = ["acme", "acme_markets", "acme_marital_status", "acme_limit", "marital_status"]
    assert [change["key"] for change in changes] == added


def test_no_pack_can_waive_the_legal_sign_off(tmp_path):
    path = tmp_path / "lax.yaml"
    path.write_text(
        '{format: 1, key: lax, version: "1", title: Lax, rules: [{key: lax, says: So., source: Policy, '
        "when: {attribute_in_decisions: never}, then: {mitigation: group_cutoffs, stance: allow}}]}"
    )
    (method,) = advise(CREDIT, packs=path).to_dict()["plan"]["mitigations"]
    assert (method["key"], method["stance"]) == ("group_cutoffs", "sign_off")
