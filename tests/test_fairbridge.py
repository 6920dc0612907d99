"""FairBridge inside a project. The rules themselves are tested in tests/rules."""

from contextlib import nullcontext
from typing import get_args

import pytest
from django.core.exceptions import PermissionDenied

from compliance.documents.appendix import appendix
from compliance.documents.drafts import draft
from experimenter.core.analyses.experiments import fit
from experimenter.core.observations.roles import Roles
from experimenter.core.training.catalogue import EVERY_METHOD, METHODS
from experimenter.core.training.design import Experiment
from fairbridge import selectors
from fairbridge.core import advise, planning, schema
from fairbridge.core.advice import Advice
from fairbridge.models import Risk
from fairbridge.services import answers, cycles, plans, registers
from fbd_engine import events
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.metrics import METRICS, OTHER_NAMES, metrics_for
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.models import AuditEvent
from fbd_engine.services import projects
from synthetic.core.credit import credit_applications
from tests.team import COLUMNS, STORY, Team, table

HOUSE_RULES = """
format: 1
key: house-rules
version: "1"
title: House rules
rules:
  - key: house_limit
    when: {areas: credit}
    says: Our policy allows five points.
    source: Lending policy, section 4
    then: {limit: demographic_parity, value: 0.05}
"""


@pytest.fixture
def install(settings):
    path = settings.DATA_DIR / "packs" / "house.yaml"
    path.parent.mkdir(exist_ok=True)
    yield path.write_text
    path.unlink()


def disclosures(team):
    return " ".join(draft(team.cycle).content["summary"]["disclosures"])


def test_a_pack_can_name_exactly_what_the_experimenter_can_run():
    assert set(get_args(schema.MetricKey)) == METRICS.keys() - set(OTHER_NAMES)
    assert set(get_args(schema.MethodKey)) == {each.family for each in EVERY_METHOD.values()}


def test_a_project_gets_the_same_advice_as_the_library_gives(team):
    found = selectors.evaluation(team.to_development().cycle)
    assert Advice(found).to_dict() == advise(found.given, as_of=found.as_of).to_dict()


def test_pinning_keeps_the_order_of_each_questions_options(team):
    options = selectors.evaluation(team.cycle).book.questions["activities"].options
    assert list(options)[:2] == ["build", "use"]


def test_a_run_computes_exactly_the_plans_metrics_and_refuses_a_mitigation_outside_it(team):
    team.to_development(can_change=["features"])
    checks = team.run(team.data()).result.content["audit"]["groupings"][0]["checks"]
    assert {check["metric"]: check["limit"] for check in checks} == selectors.latest_plan(team.cycle).limits
    with pytest.raises(InputError, match="does not allow “reweighing”"):
        team.run(learner="logistic", method="reweighing")


@pytest.mark.parametrize(
    "change",
    [
        {"scoring_effects": ["unrelated"]},
        {"label_source": "none"},
        {"model_limits": "Others."},
        {"oversight_arrangements": None},
        {"live_purposes": []},
    ],
    ids=lambda change: next(iter(change)),
)
def test_the_preview_names_exactly_the_approvals_that_then_lapse(team, change):
    team.to_deployment().document().approve(Phase.DEPLOYMENT)
    length = AuditEvent.objects.count()
    promised = answers.preview(team.cycle, change)["lapsing"]
    assert AuditEvent.objects.count() == length
    team.answer(**change)
    assert promised == [team.gate(phase).name for phase in BEFORE_RELEASE if team.gate(phase).is_stale]


def test_the_preview_shows_the_new_class_and_the_answers_that_stop_counting(team):
    effects = {each["topic"]: each for each in answers.preview(team.scope().cycle, {"areas": []})["effects"]}
    assert effects["Class"]["removed"] == ["High risk"]
    assert "What is it used for in lending?" in effects["Answers that stop counting"]["added"]


def test_one_bad_answer_saves_none_of_them(team):
    with pytest.raises(InputError, match="yes or no"):
        team.answer(purpose="Scores loans.", is_ai="perhaps")
    assert selectors.answers(team.cycle) == {}


def test_a_plan_lapses_only_with_an_answer_that_it_cites(team):
    team.to_development().answer(purpose="Reworded.", complaints_process="By letter.")
    assert selectors.current_plan(team.cycle)
    team.answer(base_rates="equal")
    with pytest.raises(Blocked, match="Adopt the plan again"):
        team.run(team.data())


@pytest.mark.parametrize(
    "choice", [{"limits": {"demographic_parity": 0.2}}, {"primary": "equal_opportunity"}]
)
def test_overriding_the_recommendation_takes_a_reason_which_the_document_shows(team, choice):
    team.to_risk().assess()
    with pytest.raises(InputError, match="Give your reason"):
        team.adopt(**choice)
    team.adopt(**choice, reason="The board decided so.")
    team.approve(Phase.RISK)
    team.develop().approve(Phase.DEVELOPMENT)
    assert "overrode the recommendation" in disclosures(team)
    assert "The board decided so." in disclosures(team)


def test_a_limit_changed_after_results_takes_a_reason_and_is_disclosed(team):
    team.to_development().run(team.data())
    with pytest.raises(InputError, match="Results already exist"):
        team.adopt(limits={"demographic_parity": 0.09})
    team.adopt(limits={"demographic_parity": 0.09}, reason="Tighter.")
    team.approve(Phase.RISK)
    team.develop().approve(Phase.DEVELOPMENT)
    assert "Version 2 of the plan was adopted after results existed. Reason: Tighter." in disclosures(team)


def test_special_category_data_without_a_basis_stops_the_plan(team):
    team.to_risk().assess(
        grounds_with_data=["ethnic_origin"], special_data_basis="art_4a", art_4a_conditions=["necessary"]
    )
    with pytest.raises(Blocked, match="all six conditions"):
        team.adopt()


def test_a_protected_ground_cannot_be_a_legitimate_factor_in_the_data(team):
    with pytest.raises(InputError, match="protected ground"):
        team.to_development().data(columns=COLUMNS | {"given": ["sex"]})


def test_a_mitigation_that_uses_the_ground_needs_a_reviewers_record_of_legal_sign_off(team):
    team.to_development(attribute_in_decisions="known").develop(
        table(size=4000), learner="logistic", method="group_cutoffs"
    )
    with pytest.raises(Blocked, match="Legal sign-off"):
        team.submit(Phase.DEVELOPMENT)
    with pytest.raises(Blocked, match="cannot be waived"):
        team.waive(Phase.DEVELOPMENT, "sign_off")
    opinion = {"method": "group_cutoffs", "adviser": "General counsel", "opinion": "Lawful positive action."}
    with pytest.raises(PermissionDenied):
        plans.sign_off(team.project, actor=team.owner, **opinion)
    plans.sign_off(team.project, actor=team.reviewer, **opinion)
    team.approve(Phase.DEVELOPMENT)
    assert "General counsel: Lawful positive action." in disclosures(team)
    team.document().approve(Phase.DEPLOYMENT)
    team.release()
    report = draft(team.cycle, "incident_report", team.serious_incident().number)
    assert "General counsel: Lawful positive action." in " ".join(report.content["summary"]["disclosures"])


def test_findings_raise_follow_up_questions_only_when_something_is_found(team):
    def asked():
        return [
            question.key for question in selectors.evaluation(team.cycle).needed_in(schema.Section.FINDINGS)
        ]

    team.to_development(base_rates="equal").run(team.data())
    assert asked() == []
    rows = [f"Female,{'yes' if n < 20 else 'no'},yes,care" for n in range(90)] + [
        f"Male,{'yes' if n < 400 else 'no'},no,trade" for n in range(500)
    ]
    team.run(team.data("\n".join(["sex,repaid,approved,job", *rows]).encode()))
    assert asked() == ["base_rate_explanation", "proxy_response", "scarce_group_response"]
    assert "questions.findings" in [check.key for check in team.gate(Phase.DEVELOPMENT).blockers]


def test_a_harm_that_cannot_be_mitigated_halts_development(team):
    team.to_development().develop().answer(unmitigable_harm=True)
    with pytest.raises(Blocked, match="halts the project"):
        team.submit(Phase.DEVELOPMENT)


def test_a_system_classed_as_lab_only_cannot_be_deployed(team):
    team.to_deployment(scoping={"exclusions": ["lab"]}).document()
    with pytest.raises(Blocked, match="staying in the lab"):
        team.submit(Phase.DEPLOYMENT)


def test_a_risk_is_revised_and_withdrawn_without_losing_its_history(team):
    team.to_risk(activities=["build"]).assess()
    values = {name: getattr(team.risk, name) for name in Risk.FIELDS}
    with pytest.raises(InputError, match="owner"):
        registers.save_line(team.project, Risk, actor=team.owner, values=values | {"owner": " "})
    registers.save_line(
        team.project, Risk, actor=team.owner, values=values | {"owner": "Head of risk"}, key=team.risk.key
    )
    assert [risk.owner for risk in selectors.risks(team.cycle)] == ["Head of risk"]
    registers.withdraw_line(team.project, Risk, team.risk.key, actor=team.owner, reason="It cannot happen.")
    assert (selectors.risks(team.cycle), Risk.objects.count()) == ([], 3)
    assert not team.check(Phase.RISK, "risks").satisfied


def test_recording_feedback_lapses_no_approval(team):
    registers.record_feedback(
        team.to_risk().project, team.stakeholder.key, actor=team.owner, **STORY["feedback"]
    )
    assert team.gate(Phase.SCOPING).is_approved


def test_a_newer_pack_changes_nothing_until_an_owner_has_seen_its_differences_and_adopted_it(
    team, install, client
):
    team.to_development()
    assert cycles.update_on_offer(team.cycle) is None
    install(HOUSE_RULES)
    assert team.gate(Phase.RISK).is_approved
    client.force_login(team.owner)
    page = client.get(team.project.url("rules")).content.decode()
    for shown in ("Our policy allows five points.", "primary, limit 0.05", "Scoping, Risk assessment"):
        assert shown in page
    seen = cycles.update_on_offer(team.cycle)["digest"]
    install(HOUSE_RULES.replace("0.05", "0.04"))
    assert client.post(team.project.url("rules"), {"digest": seen}).status_code == 409
    client.post(team.project.url("rules"), {"digest": cycles.update_on_offer(team.cycle)["digest"]})
    assert team.gate(Phase.SCOPING).is_stale
    assert events.in_words(AuditEvent.objects.filter(chain=team.project.pk))[-1].action == "rules.adopted"
    assert team.adopt().limits["demographic_parity"] == 0.04


def test_a_broken_pack_is_reported_by_line_and_leaves_existing_projects_working(team, install, client):
    install(HOUSE_RULES.replace("    source: Lending policy, section 4\n", ""))
    client.force_login(team.owner)
    assert b"house.yaml:7" in client.get(team.project.url("rules")).content
    with pytest.raises(InputError, match="“source” is missing"):
        Team("Second")
    team.to_risk()


def test_only_the_grounds_in_the_plan_are_looked_at(team):
    team.to_development()
    with pytest.raises(InputError, match="does not test “religion”"):
        team.data(columns=COLUMNS | {"grounds": {"sex": "sex", "religion": "income"}})


def test_adding_and_withdrawing_a_risk_is_a_change_that_someone_else_must_approve(team):
    team.to_development()
    values = {name: getattr(team.risk, name) for name in Risk.FIELDS}
    line = registers.save_line(team.project, Risk, actor=team.owner, values=values)
    registers.withdraw_line(
        team.project, Risk, line.key, actor=team.contributor, reason="Lawyers cleared it."
    )
    gate = team.gate(Phase.RISK)
    assert [change.after for change in gate.changes] == ["Lawyers cleared it."]
    assert team.contributor.pk in gate.authors


def test_a_sign_off_by_the_team_itself_is_disclosed_as_single_person_mode(team):
    team.to_development(attribute_in_decisions="known")
    team.develop(table(size=4000), learner="logistic", method="group_cutoffs")
    projects.set_single_person(team.project, actor=team.owner, enabled=True, reason="Briefly.")
    plans.sign_off(team.project, actor=team.owner, method="group_cutoffs", adviser="Counsel", opinion="Fine.")
    projects.set_single_person(team.project, actor=team.owner, enabled=False, reason="")
    team.approve(Phase.DEVELOPMENT)
    assert appendix(team.cycle)["single_person"]
    assert "Recorded in single-person mode" in disclosures(team)


@pytest.mark.parametrize(
    "metric", sorted(metrics_for("decision").keys() - {*OTHER_NAMES, planning.NEVER_PRIMARY})
)
def test_the_plan_offers_a_steered_mitigation_exactly_when_it_can_run(metric):
    frame = credit_applications(1000, seed=0)
    for method in ("constrained", "shared_cutoff", "group_cutoffs", "score_correction"):
        experiment = Experiment(
            Roles(["sex"], "assessment", ["sound"], given=["missed_payments"]),
            ["income"],
            {metric: 0.1},
            metric,
            "logistic",
            method,
        )
        with (
            nullcontext()
            if planning.can_aim_at(METHODS[method].family, metric)
            else pytest.raises(InputError)
        ):
            fit(frame, experiment)


def test_overriding_the_primary_metric_drops_mitigations_that_cannot_aim_at_it(team):
    plan = team.to_risk().assess().adopt(primary="calibration", reason="Officers act on the score.")
    assert set(plan.mitigations) == {"drop_proxies", "reweighing"}


def test_a_measure_cannot_be_recorded_as_making_a_risk_worse(team):
    team.to_risk().assess()
    values = {name: getattr(team.risk, name) for name in Risk.FIELDS} | {"residual_severity": 4}
    with pytest.raises(InputError, match="should not make the risk worse"):
        registers.save_line(team.project, Risk, actor=team.owner, values=values)
