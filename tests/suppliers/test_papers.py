"""The supplier's papers at the gate, and the questions that are left to it."""

import pytest

from compliance.suppliers import letter, selectors, services
from experimenter.candidate import put_forward
from fairbridge.selectors import evaluation
from fbd_engine import integrity
from fbd_engine.checks import Status
from fbd_engine.core import blocks
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import lifecycle
from tests.editing.tabs import Tab, signed_in
from tests.suppliers.conftest import COMPLETE, DEPLOYER, KNOWN


def blockers(team, phase=Phase.DEVELOPMENT):
    return {check.key: check.needs_waiver for check in team.gate(phase).blockers}


def said(parts):
    return "\n".join(line for block in parts for line in blocks.lines(block))


def test_missing_papers_hold_the_gate_until_they_come_or_a_reviewer_accepts_their_absence(buyer):
    assert blockers(buyer.to_papers()) == {"supplier": False}
    buyer.papers(supplier="Acme GmbH", system="Rank 4.2")
    assert blockers(buyer) == {
        f"supplier.{each}": True for each in ("instructions", "declaration", "registration")
    }
    assert "no test results" in str(put_forward(buyer.cycle).untested)
    assert "Missing: Instructions for use; EU declaration" in str(put_forward(buyer.cycle).untested)
    buyer.waive(Phase.DEVELOPMENT, "supplier.declaration")

    buyer.papers(**COMPLETE | {"declaration": "ask", "declaration_reference": "", "risks": ""})
    assert blockers(buyer) == {"supplier.instructions": True}
    asked = said(letter.request(buyer.cycle))
    assert "Situations that put people at risk, which we could not find" in asked
    assert "declaration of conformity" in asked and "EU database" not in asked

    buyer.papers(risks="None are known.", test_outcome="beyond")
    assert blockers(buyer) == {"supplier.tests": True}
    buyer.papers(system="Rank 5")
    assert "supplier.declaration" in blockers(buyer)


def test_a_suppliers_claim_is_attributed_and_never_a_pass_and_a_change_lapses_the_approval(buyer, client):
    buyer.to_papers().papers(**COMPLETE)
    assert buyer.check(Phase.DEVELOPMENT, "supplier").status == Status.UNTESTED
    untested = str(put_forward(buyer.cycle).untested)
    assert untested.startswith("Not tested here. Acme GmbH supplies Rank 4.2. It reports gaps within its own")
    assert "by sex, a claim that was not checked here. It gave no results by racial" in untested
    assert "Gaps in a career" in said(selectors.information(buyer.cycle))
    client.force_login(buyer.owner)
    for page in [("phase", Phase.DEVELOPMENT), ("supplier",), ("supplier-request",), ("supplier-papers",)]:
        shown = client.get(buyer.project.url(*page)).content
        assert b"Acme GmbH" in shown and b">Pass<" not in shown
    buyer.approve(Phase.DEVELOPMENT)
    buyer.papers(**COMPLETE)
    assert buyer.gate(Phase.DEVELOPMENT).is_approved
    buyer.papers(tested_population="")
    assert buyer.gate(Phase.DEVELOPMENT).is_stale

    lifecycle.request_reevaluation(buyer.project, actor=buyer.owner, reason="A new version.")
    buyer.decide("new_cycle")
    buyer.approve(Phase.REEVALUATION)
    assert (buyer.cycle.number, selectors.papers(buyer.cycle).supplier) == (2, "Acme GmbH")
    assert not integrity.check_project(buyer.project)[1]


def test_a_paper_is_not_held_on_a_tick_alone(buyer, client):
    for change, field in [
        ({"supplier": " "}, "supplier"),
        ({"declaration_reference": ""}, "declaration_reference"),
        ({"registration": "not_owed", "registration_reference": ""}, "registration_reference"),
        ({"instructions": "not_owed"}, "instructions"),
        ({"instructions": "ask"}, "instructions"),
        ({"tested_groups": []}, "tested_groups"),
        ({"tested_groups": ["height"]}, "tested_groups"),
        ({"test_outcome": ""}, "test_outcome"),
    ]:
        with pytest.raises(InputError) as refusal:
            services.save_papers(buyer.project, actor=buyer.owner, **COMPLETE | change)
        assert refusal.value.field == field
    client.force_login(buyer.owner)
    address = buyer.project.url("api-supplier")
    assert client.get(address).json()["papers"] is None
    client.post(address, COMPLETE, content_type="application/json")
    reply = client.post(address, {"contact": "Berlin"}, content_type="application/json").json()
    assert reply["papers"].items() >= (COMPLETE | {"contact": "Berlin"}).items()


def test_ask_the_supplier_is_unknown_and_holds_the_gate_as_far_as_something_hangs_on_it(buyer):
    buyer.to_risk(**DEPLOYER).assess(**KNOWN).adopt()
    waiting = "left_to_supplier.oversight"
    for key, expected in [
        ("buyer_trained", {}),
        ("buyer_learns", {waiting: True}),
        ("buyer_spies", {waiting: False}),
    ]:
        buyer.answer(**{key: "ask_supplier"})
        assert blockers(buyer, Phase.RISK) == expected
    assert evaluation(buyer.cycle).truth("buyer_watch").value is None
    assert letter.questions(buyer.cycle) == [
        "When was it last trained?",
        "Does it keep learning?",
        "Where relevant: From what?",
        "Does it read private messages?",
    ]
    buyer.answer(**KNOWN | {"buyer_trained": None})
    assert (letter.questions(buyer.cycle), blockers(buyer, Phase.RISK)) == (
        [],
        {"questions.oversight": False},
    )
    with pytest.raises(InputError, match="not a question for the supplier"):
        buyer.answer(purpose="ask_supplier")


def test_the_page_offers_ask_the_supplier_and_shows_it_again(buyer):
    buyer.to_risk(**DEPLOYER)
    client, address = signed_in(buyer.owner), buyer.project.url("questions", "oversight", "buyer")
    asking = {"buyer_trained-ask": "on", "buyer_learns": "_ask", "buyer_spies": "no"}
    assert Tab(client, address).save(**asking, buyer_trained="2026-01-05") == 400
    assert Tab(client, address).save(**asking) == 302
    assert Tab(client, address).holds(asking)
    assert b"When was it last trained?" in client.get(buyer.project.url("supplier-request")).content
    assert client.get(buyer.project.url("supplier-request-file")).getvalue().startswith(b"%PDF")


def test_a_bare_claim_about_a_paper_needs_a_waiver(buyer, client):
    buyer.to_papers().papers(**COMPLETE | {"declaration": "not_owed", "declaration_reference": "n/a"})
    assert blockers(buyer) == {"supplier.declaration": True}
    client.force_login(buyer.owner)
    assert "show no exemption" in client.get(buyer.project.url("supplier")).text
    buyer.waive(Phase.DEVELOPMENT, "supplier.declaration")
    assert "show no exemption" not in client.get(buyer.project.url("supplier")).text
    for words in ("vendor says it will follow", "n/a", "Due in Q2 2027", "January 2027"):
        buyer.papers(registration_reference=words)
        assert blockers(buyer) == {"supplier.registration": True}, words
    assert "EU database" in said(letter.request(buyer.cycle))
    assert "Not shown. Neither its web address" in said(selectors.blocks(buyer.cycle))
    for words in ("See https://database.example/12, checked in May.", "database.example/a", "EU-AI-0012"):
        buyer.papers(registration_reference=words)
        assert blockers(buyer) == {}, words
