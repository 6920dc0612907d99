"""Starting a project from a case, or from a copy of another."""

import pytest
from django.core.exceptions import PermissionDenied

from compliance.organisation import services as organisation
from fairbridge import cases, selectors
from fairbridge.core import loading
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.proposals import Proposal, from_case
from fairbridge.services import cases as services
from fbd_engine import events
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.models import AuditEvent
from fbd_engine.services import projects, tokens
from tests.editing.tabs import Tab, signed_in
from tests.rules.support import DAY, DEFAULTS, book
from tests.team import Team
from tests.team.cases import CITY, CONFIRMING
from tests.words import visible

pytestmark = pytest.mark.django_db
#: What no case can know: role, kind of body, dates, review, data and the bans.
UNKNOWABLE = {
    *("activities", "changes_made", "deployer_kind", "on_market", "marketed_on", "design_frozen"),
    *("human_review", "overseer_powers", "grounds_with_data", "label_source", "practices", "scoring_effects"),
}
#: Whatever any case can ask a buyer with data.
OWN = (
    DEFAULTS
    | CITY
    | {"insurance_uses": ["life_health"], "areas": ["customer_service"], "vulnerable_groups": []}
)
BASES = {
    "cv_screening": ["Annex III 4(a)"],
    "credit_scoring": ["Annex III 5(b)"],
    "benefit_fraud": ["Annex III 5(a)"],
    "insurance_pricing": ["Annex III 5(c)"],
    "exam_grading": ["Annex III 3(b)"],
    "medical_triage": ["Annex III 5(d)"],
}


def completed(key, answers):
    """The case's proposal, once the team has answered all that it asks."""
    saved, own = Evaluation(book(), {}, as_of=DAY), {}
    while (proposal := Proposal(from_case(book(), book().cases[key]), saved, own)).to_ask:
        own = own | {each.key: answers[each.key] for each in proposal.to_ask}
    return proposal


def source(team, key):
    return cases.find(team.cycle, key, cases.own_projects(team.cycle, team.owner))


def confirm(team, key, answers, **options):
    chosen = source(team, key)
    options = {"digest": cases.propose(team.cycle, chosen, answers).digest, "actor": team.owner} | options
    return services.confirm(team.project, chosen, answers=answers, **CONFIRMING | options)


def told(team):
    return [
        f"{each.actor} {each.sentence}"
        for each in events.in_words(AuditEvent.objects.filter(chain=team.project.pk))
    ]


def check_page(team, key="benefit_fraud", answers=CITY):
    """Goes through the pages as a browser would, and holds each to the most words."""
    client = signed_in(team.owner)
    tab = Tab(client, team.project.url("start"))
    assert tab.save(_case=key, activities=answers["activities"]) == 302, tab.problems
    while True:
        tab = Tab(client, tab.reply["Location"])
        assert visible.faults(tab.reply) == [], tab.address
        if "digest" in tab.values:
            return tab
        asked = {name: answers[name] for name in book().questions if name in tab.forms[-1].inputs}
        typed = {
            name: {True: "yes", False: "no"}[v] if isinstance(v, bool) else v or "_none"
            for name, v in asked.items()
        }
        assert tab.save(**typed) == 302, tab.problems


TYPED = {f"_{name}": value for name, value in CONFIRMING.items()}


@pytest.mark.parametrize("key", BASES)
@pytest.mark.parametrize("role", ["use", "build"])
def test_a_case_leads_to_its_class_and_a_plan_and_proposes_nothing_that_it_cannot_know(key, role):
    ready = dict.fromkeys([each for each in book().questions if each.startswith("ready_")], "covered")
    proposal = completed(key, OWN | ready | {"activities": [role]})
    assert (proposal.classification.risk, proposal.classification.basis) == ("high", BASES[key])
    assert proposal.plan["complete"] and not proposal.plan["overrides"] and proposal.source.people
    essential = {rule.key for rule in proposal.evaluation.rules("hazard") if rule.then.hazard.essential}
    assert essential and essential <= proposal.risks.keys()
    assert book().firsthand >= UNKNOWABLE and not book().firsthand & proposal.source.answers.keys()


def test_a_chatbot_is_asked_its_field_and_gets_a_plan_only_if_that_makes_it_high_risk():
    answers = OWN | {"activities": ["build"], "practices": []}
    plain = completed("chatbot", answers)
    assert (plain.classification.risk, plain.plan, plain.risks) == ("transparency", None, {})
    assert "Generates or alters images, video or audio" in plain.weighty["outputs"]
    hiring = completed("chatbot", OWN | {"areas": ["employment"], "employment_uses": ["recruitment"]})
    assert hiring.classification.risk == "high" and hiring.plan


def test_an_answer_that_keeps_the_class_or_the_limits_down_is_never_folded_away():
    weighty = completed("benefit_fraud", OWN).weighty
    assert "Faces, voices, fingerprints or other bodily and behavioural signals" in weighty["areas"]
    assert {"intervention", "share_picked", "system_output", "service_uses", "purpose"} <= weighty.keys()
    assert not {"is_ai", "eu_link", "scores_over_time"} & weighty.keys()


def test_an_answer_on_which_an_organisations_own_limit_turns_is_not_folded_away_either(tmp_path):
    path = tmp_path / "own.yaml"
    then = "{limit: adverse_ratio, value: 1.1}"
    rule = f"{{key: own, when: {{vulnerable_groups: dependent}}, says: S, source: S, then: {then}}}"
    path.write_text(f'format: 1\nkey: own\nversion: "1"\ntitle: Own\nrules: [{rule}]')
    rules = loading.load([path])
    proposal = Proposal(from_case(rules, rules.cases["benefit_fraud"]), Evaluation(rules, CITY, as_of=DAY))
    assert [label.split(",")[0] for label in proposal.weighty["vulnerable_groups"]] == [
        "People who cannot easily go elsewhere"
    ]


@pytest.mark.parametrize(
    ("part", "problem"),
    [
        ("answers: {human_review: every}", "only the team can answer “human_review”"),
        ("answers: {is_ia: yes}", "Did you mean “is_ai”"),
        ("answers: {keeps_learning: no}", "asked after the plan"),
        ("answers: {}, risks: {buyer: {group: All, likelihood: 1, severity: 1}}", "not a rule that suggests"),
    ],
)
def test_the_checker_refuses_a_case_that_proposes_what_it_may_not(tmp_path, part, problem):
    path = tmp_path / "own.yaml"
    path.write_text(
        f'format: 1\nkey: own\nversion: "1"\ntitle: Own\ncases:\n  - {{key: ours, title: Ours, {part}}}'
    )
    with pytest.raises(loading.PackError, match=f"own.yaml:6: .*{problem}"):
        loading.load([path])


def test_nothing_that_a_case_proposes_counts_until_it_is_confirmed_and_the_trail_says_whose_word_it_is(team):
    tab = check_page(team)
    assert "High risk" in tab.text and "At most 1.25 times as often" in tab.text
    assert selectors.classification(team.cycle).risk == "undetermined"
    assert selectors.answers(team.cycle).keys() <= CITY.keys()
    assert not selectors.risks(team.cycle) and not selectors.stakeholders(team.cycle)

    changes = {"purpose": "It flags housing claims.", "risk-fria_privacy-residual_likelihood": 2}
    assert tab.save(**TYPED, **changes, **{"risk-welfare_feedback-out": True}) == 302, tab.problems
    assert selectors.current_plan(team.cycle).limits["adverse_ratio"] == 1.25
    ratings = {
        each.suggestion: (each.likelihood, each.residual_likelihood) for each in selectors.risks(team.cycle)
    }
    assert (ratings["fria_privacy"], ratings["fria_remedy"]) == (
        (4, 2),
        (4, 4),
    ) and "welfare_feedback" not in ratings
    # An answer that was proposed and never shown could come to count later.
    assert selectors.answers(team.cycle).keys() == selectors.evaluation(team.cycle).counted.keys()
    trail = told(team)
    assert "The owner checked and confirmed what the case “Benefit fraud” proposed" in trail
    assert "The owner answered “What is the system meant to do?” with “It flags housing claims.”" in trail
    assert any(each.startswith("The owner confirmed “Public benefits and services” to") for each in trail)

    for page in (
        ["plan"],
        ["risks"],
        ["stakeholders"],
        ["rules"],
        ["answers", "classification"],
        ["answers", "plan"],
    ):
        assert visible.faults(tab.client.get(team.project.url(*page))) == [], page
    team.approve(Phase.SCOPING, Phase.RISK)
    assert visible.faults(tab.client.get(team.project.url("tasks"))) == []
    with pytest.raises(Blocked, match="under way"):
        confirm(team, "benefit_fraud", {})


@pytest.mark.parametrize("key", [*(key for key in BASES if key != "benefit_fraud"), "chatbot"])
def test_each_cases_pages_are_short_and_end_in_a_confirmation(team, key):
    tab = check_page(team, key, OWN)
    assert tab.save(**TYPED) == 302, tab.problems
    assert bool(selectors.current_plan(team.cycle)) == (key != "chatbot")


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ({"service_uses": "_none"}, "No longer High risk"),
        ({"intervention": "assistive"}, "Impact ratio (primary"),
    ],
)
def test_a_change_that_alters_the_class_or_the_plan_is_shown_before_it_is_saved(team, change, shown):
    tab, before = check_page(team), AuditEvent.objects.count()
    assert tab.save(**TYPED, **change) == 400
    assert shown in tab.text and AuditEvent.objects.count() == before
    assert tab.holds(change)


def test_a_question_that_a_change_brings_up_is_asked_on_the_same_page_and_nothing_typed_is_lost(team):
    tab = check_page(team)
    assert tab.save(without=["areas"], **TYPED) == 400 and "Choose an option" in tab.problems
    assert tab.save(**TYPED, areas=["benefits", "credit"], **{"risk-fria_privacy-severity": 1}) == 400
    assert "What is it used for in lending?" in tab.problems and tab.holds(TYPED)
    assert tab.save(credit_uses="fraud") == 400 and "what is proposed has changed" in tab.problems
    assert tab.save(own_limits="yes") == 302, tab.problems
    assert selectors.evaluation(team.cycle).counted["credit_uses"] == ["fraud"]
    assert [each.suggestion for each in selectors.risks(team.cycle) if each.severity == 1] == ["fria_privacy"]
    assert selectors.latest_plan(team.cycle) is None


def test_an_unknown_answer_holds_back_the_plan_and_a_ban_ends_the_questions(team):
    unsure = cases.propose(team.cycle, source(team, "benefit_fraud"), CITY | {"scoring_effects": None})
    assert (unsure.classification.risk, unsure.plan, unsure.risks) == ("undetermined", None, {})
    confirm(team, "benefit_fraud", CITY | {"scoring_effects": ["disproportionate"]})
    assert selectors.classification(team.cycle).risk == "prohibited"
    assert "human_review" not in selectors.answers(team.cycle) and not selectors.risks(team.cycle)


@pytest.mark.parametrize(
    ("wrong", "error"),
    [
        ({"digest": "other"}, Blocked),
        ({"engagement": ""}, InputError),
        ({"people": []}, InputError),
        ({"risks": {"fria_privacy": {"likelihood": 1, "residual_likelihood": 4}}}, InputError),
        ({"risks": {"unknown": None}}, InputError),
    ],
)
def test_a_confirmation_that_is_refused_saves_nothing(team, wrong, error):
    with pytest.raises(error):
        confirm(team, "benefit_fraud", CITY, **wrong)
    with pytest.raises(PermissionDenied):
        confirm(team, "benefit_fraud", CITY, actor=team.reviewer)
    assert not selectors.answers(team.cycle) and not selectors.stakeholders(team.cycle)


def test_a_copy_keeps_stricter_limits_only_and_asks_again_what_is_the_teams_to_know(team):
    team.to_risk().assess()
    team.adopt(limits={"demographic_parity": 0.3, "impact_ratio": 0.9}, reason="The board accepts it.")
    given, other = selectors.evaluation(team.cycle).counted, Team("Second")
    key = f"copy-{team.project.slug}"
    tab = Tab(signed_in(team.owner), other.project.url("start"))
    assert tab.save(_case="_copy", activities=given["activities"]) == 302 and key in tab.reply["Location"]
    first = cases.propose(other.cycle, source(other, key))
    assert "practices" in [each.key for each in first.to_ask] and not UNKNOWABLE & first.proposed.keys()

    confirm(other, key, {name: given[name] for name in book().firsthand & given.keys()})
    limits = selectors.current_plan(other.cycle).limits
    assert (limits["demographic_parity"], limits["impact_ratio"]) == (0.1, 0.9)
    assert selectors.evaluation(other.cycle).counted == given
    assert [each.engagement for each in selectors.stakeholders(other.cycle)] == [CONFIRMING["engagement"]]
    assert {each.title for each in selectors.risks(other.cycle)} == {
        each.title for each in selectors.risks(team.cycle)
    }
    assert "The owner checked and confirmed what was copied from the project “Loans”" in told(other)


def test_the_organisations_readiness_is_proposed_to_a_builder_and_the_trail_says_so(team):
    ready = dict.fromkeys([key for key in book().questions if key.startswith("ready_")], "covered")
    organisation.save(actor=team.officer, details=ready | {"name": "A city", "ready_privacy": "gap"})
    confirm(
        team,
        "benefit_fraud",
        OWN | {"activities": ["build"], "areas": ["benefits"], "service_uses": ["claim_fraud"]},
    )
    assert selectors.answers(team.cycle)["ready_privacy"].value == "gap"
    assert sum(each.endswith("from the organisation's details") for each in told(team)) == len(ready)


def test_only_a_project_that_one_can_edit_is_copied(team):
    team.scope()
    for person in (team.outsider, team.officer, team.auditor):
        own, client = projects.create_project(actor=person, name="Own"), signed_in(person)
        assert "Loans" not in Tab(client, own.url("start")).text
        assert client.get(own.url("case-check", f"copy-{team.project.slug}")).status_code == 404


def test_a_program_starts_from_a_case_and_its_token_copies_no_project_out_of_reach(team, client):
    Team("Other").scope()
    secret = tokens.create_token(actor=team.owner, project=team.project, name="Script")
    base, options = (
        f"/api/v1/projects/{team.project.slug}/cases/",
        {"headers": {"Authorization": f"Bearer {secret}"}},
    )

    def post(path, **data):
        return client.post(base + path, data, content_type="application/json", **options)

    assert [each["key"] for each in client.get(base, **options).json()] == list(book().cases)
    assert post("copy-other/proposal/").status_code == 400
    assert [each["key"] for each in post("benefit_fraud/proposal/").json()["next_questions"]] == [
        "activities"
    ]
    proposal = post("benefit_fraud/proposal/", answers=CITY).json()
    assert (proposal["classification"]["risk"], proposal["next_questions"]) == ("high", [])
    confirming = {
        "answers": CITY,
        "digest": proposal["digest"],
        "risks": {"welfare_feedback": None},
        **CONFIRMING,
    }
    lower = confirming | {"answers": CITY | {"service_uses": []}}
    assert post("benefit_fraud/confirmation/", **lower).status_code == 409
    assert post("benefit_fraud/confirmation/", **confirming).status_code == 201
    assert selectors.current_plan(team.cycle).content == proposal["plan"]
    assert len(selectors.risks(team.cycle)) == len(proposal["risks"]) - 1


def test_the_questions_say_how_many_are_left(team):
    client, address = signed_in(team.owner), team.project.url("questions", "classification", "purpose")
    assert "About 12 questions to go. Allow 7 minutes." in Tab(client, address).text
    team.scope()
    assert "to go" not in Tab(client, address).text
