"""What a high-risk provider must fix, judge and record, and how its file reads."""

import re

import pytest

from compliance.desk.standing import verdict_of
from compliance.documents import drafts, standing
from compliance.documents.labels import LABELS
from compliance.downloads import Copy
from compliance.provider import selectors, services
from fairbridge.core import loading
from fairbridge.models import Risk
from fairbridge.services import registers
from fbd_engine import integrity
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from tests.documents.support import DEPLOYER, put_forward, sections, words
from tests.editing import Edits
from tests.editing.tabs import signed_in
from tests.editing.test_every_form import edit_at_once
from tests.team import COLUMNS, STORY
from tests.team.deployment import ACCEPTED

DEVELOPMENT, DEPLOYMENT = Phase.DEVELOPMENT, Phase.DEPLOYMENT


def accurate():
    """Half are approved in each group, and four in five decisions are right."""
    rows = ["sex,repaid,approved,income"]
    for sex in ("Female", "Male"):
        for index in range(1000):
            approved = index % 2 == 0
            repaid = approved != (index % 5 == 0)
            rows.append(f"{sex},{'yes' if repaid else 'no'},{'yes' if approved else 'no'},{index}")
    return "\n".join(rows).encode()


def printed(team, kind):
    edition = Copy.of_draft(team.cycle, kind).edition
    body = [block for section in edition.sections for block in section["blocks"]]
    return words([*edition.summary, *body, *edition.closing])


def blockers(team):
    return {check.key: check.status for check in team.gate(DEPLOYMENT).blockers if "." not in check.key}


def test_a_threshold_is_part_of_the_plan_and_lowering_it_after_a_failure_is_disclosed(team):
    team.to_development(accuracy_measure="accuracy", accuracy_threshold=85)
    team.nominate(team.run(team.data(accurate(), COLUMNS | {"inputs": ["income"]})))
    check = team.check(DEVELOPMENT, "accuracy")
    assert (check.status, check.needs_waiver) == ("fail", True)
    assert (team.nominated.fairness, team.nominated.verdict, verdict_of(team.cycle)) == (
        "pass",
        "fail",
        "fail",
    )
    assert "80% (95% interval 78.2% to 81.7%), against a threshold of at least 85%" in check.message
    verdict, _chart = team.nominated.whole_report.opening()
    assert verdict["verdict"] == "fail" and verdict["details"][0] == check.message

    team.answer(accuracy_threshold=75)
    assert team.check(DEVELOPMENT, "run").status == "missing"
    with pytest.raises(InputError, match="Results already exist"):
        team.adopt()
    team.adopt(reason="It was too ambitious.")
    team.approve(Phase.RISK)
    put_forward(team, team.run())
    assert team.check(DEVELOPMENT, "accuracy").status == "pass"
    summary = words(Copy.of_draft(team.cycle, "instructions_for_use").edition.summary)
    assert "after results existed. Until then it was at least 85%" in summary

    assert blockers(team)["inputs"] == "missing"
    team.document()
    inputs = words(sections(team, "instructions_for_use")["Art 13(3)(b)(vi)"]["blocks"])
    assert "income | Euros a year | 0 to 500,000 | An officer decides." in inputs
    edits = Edits({"unit_0": "Euros a month"}, {}, {"unit_0": "Pounds"})
    edit_at_once(signed_in(team.owner), team.project.url("inputs"), edits)
    assert "Changed after the conformity assessment examined this file: “income”" in printed(team, "annex_iv")


def test_the_team_s_own_figures_can_fail_and_are_never_a_pass(team):
    team.to_development().develop()
    for figures, status in [
        ((78, 80, 82), "untested"),
        ((63, 66, 69), "inconclusive"),
        ((82, 80, 78), "missing"),
        ((80, 80, 80), "missing"),
        ((50, 55, 60), "fail"),
    ]:
        team.answer(**dict(zip(("accuracy_low", "accuracy_value", "accuracy_high"), figures, strict=True)))
        assert team.check(DEVELOPMENT, "accuracy").status == status
    team.waive(DEVELOPMENT, "accuracy")
    team.answer(accuracy_low=40)
    assert team.check(DEVELOPMENT, "accuracy").needs_waiver
    team.waive(DEVELOPMENT, "accuracy")
    team.approve(DEVELOPMENT)
    summary = words(Copy.of_draft(team.cycle, "datasheet").edition.summary)
    assert summary.index("Fail. The team reports 55") < summary.index("Pass.")


@pytest.mark.slow
def test_nothing_is_signed_until_each_risk_and_each_point_of_annex_vi_is_accepted(team):
    team.to_deployment()
    assert {"residual_risks", "conformity"} <= blockers(team).keys()
    with pytest.raises(InputError, match="cannot be confirmed while it lacks"):
        team.judge(documentation=ACCEPTED)
    with pytest.raises(Blocked, match="have changed since you opened"):
        services.judge(team.project, actor=team.owner, digest="0", judgements={"overall": ACCEPTED})

    team.document(ce_marking={"text": ""}, quality_system={"text": ""})
    with pytest.raises(Blocked, match="quality management system and CE marking"):
        team.submit(DEPLOYMENT)
    team.document().approve(DEPLOYMENT)
    team.judge(overall=ACCEPTED | {"holds": False})
    assert blockers(team) == {"residual_risks": "fail"}
    with pytest.raises(Blocked, match="cannot be waived"):
        team.waive(DEPLOYMENT, "residual_risks")
    with pytest.raises(Blocked, match="cannot be signed yet"):
        team.sign()
    team.judge()
    assert team.gate(DEPLOYMENT).is_approved

    edits = Edits(
        {"overall_reason": "The benefit outweighs them."},
        {"quality_reason": "The manual was read."},
        {"overall_reason": "They are small."},
    )
    edit_at_once(signed_in(team.owner), team.project.url("assessment"), edits)
    assert team.gate(DEPLOYMENT).is_stale
    assert "Acceptable | The benefit outweighs them. | Head of model risk" in printed(team, "annex_iv")

    values = {name: getattr(team.risk, name) for name in Risk.FIELDS} | {"residual_severity": 3}
    registers.save_line(team.project, Risk, actor=team.owner, key=team.risk.key, values=values)
    reopened = [point.key for point in selectors.points(team.cycle) if point.judgement is None]
    assert reopened == [f"risk_{team.risk.key.hex}", selectors.OVERALL, *selectors.CONFORMITY]
    assert integrity.check_project(team.project)[1] == []


def test_the_declaration_is_annex_v_alone_and_no_document_prints_the_product_s_workings(team, client):
    team.to_deployment().document().approve(DEPLOYMENT)
    client.force_login(team.owner)
    assert "Result against the plan" in client.get(team.project.url("sign-declaration")).text
    team.sign()
    assert list(sections(team, standing.DECLARATION)) == [f"Annex V {point}" for point in range(1, 9)]
    declaration = printed(team, standing.DECLARATION)
    assert not re.search("Pass|The team made|Approvals", declaration)
    assert declaration.index("Chapter III, Section 2") < declaration.index("EN 18286")
    assert declaration.index("EN 18286") < declaration.index("Signed by")

    book, cycle = loading.load(), team.cycle
    assert [key for key in book.questions if key not in LABELS] == []
    unchosen = [metric["says"] for metric in team.nominated.plan.content["not_chosen"]]
    workings = [*(each.text for each in book.questions.values()), *(key for key in book.rules if "_" in key)]
    for kind in drafts.offered(cycle):
        text = printed(team, kind)
        assert [each for each in (*workings, *unchosen, "Covered") if each in text] == [], kind
    assert STORY["statements"]["watch_oversight"]["text"] in printed(team, "post_market_plan")


def test_a_biometric_system_needs_a_certificate_or_harmonised_standards(team):
    biometric = {
        "areas": ["biometrics"],
        "biometric_uses": ["remote_identification"],
        "live_public_policing": False,
        "for_law_enforcement": False,
        "profiles_people": True,
    }
    team.to_deployment(scoping=biometric).document()
    assert drafts.draft(team.cycle).gaps == ["a file for scan of the certificate"]
    team.state(notified_body={"text": "We chose internal control.", "applies": False})
    assert "a notified body" in drafts.draft(team.cycle, standing.DECLARATION).gaps[0]
    team.state(standards_harmonised={"text": "Each is applied in full."})
    assert drafts.draft(team.cycle).gaps == []


def test_a_deployer_is_asked_for_none_of_it(team):
    team.to_deployment(scoping=DEPLOYER)
    assert not {"inputs", "residual_risks", "conformity"} & blockers(team).keys()
    with pytest.raises(Blocked, match="provider of a high-risk system"):
        team.judge(overall=ACCEPTED)
