"""Properties of any answers. Systems are drawn at random, or are a case with random changes."""

import random
from functools import cache

import pytest

from fairbridge.core import planning
from fairbridge.core.advice import Advice
from fairbridge.core.classification import classify
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.schema import Section
from tests.rules.support import CASES, DAY, DEFAULTS, book, evaluate


def any_answer(rng, question):
    options = list(book().options(question))
    match question.type:
        case "boolean":
            return rng.random() < 0.5
        case "choice":
            return rng.choice(options)
        case "multi":
            return [option for option in options if rng.random() < 0.25]
        case "date":
            return rng.choice(["2024-01-01", "2026-08-02", "2027-09-01", "2028-09-01"])
        case "number":
            return rng.choice([0.8, 80, 100])
    return "Some words."


@cache
def systems():
    """Each has an answer to every question, whether or not it applies."""
    rng, drawn = random.Random(3), []
    for number in range(90):
        answers = {key: any_answer(rng, question) for key, question in book().questions.items()}
        if number % 3:
            case = rng.choice(CASES).evaluation.given
            answers |= {key: each for key, each in case.items() if each is not None and rng.random() < 0.9}
        else:
            answers |= {key: DEFAULTS[key] for key in ("is_ai", "eu_link", "exclusions")}
        drawn.append(answers)
    # Chance alone seldom reaches the rarer classes, so one case of each keeps all of its own answers.
    for case in {classify(case.evaluation).risk: case for case in CASES}.values():
        drawn.append(drawn[0] | case.evaluation.counted)
    return drawn


def run(answers):
    return Evaluation(book(), answers, as_of=DAY)


def advice(answers):
    return Advice(run(answers)).to_dict() | {"ignored_answers": None}


def outcome(evaluation):
    found, plan = classify(evaluation), planning.recommend(evaluation)
    return (
        (found.risk, found.basis, found.fria_required, found.applies_from, found.roles),
        [(duty["title"], duty["applies_from"]) for duty in found.duties],
        [(metric["key"], metric["role"], metric["limit"]) for metric in plan["metrics"]],
        [(method["key"], method["stance"]) for method in plan["mitigations"]],
        [rule.key for rule in evaluation.rules("stop", "warning", "task", "ground")],
    )


def interview(system, choose):
    """Answers only what is asked, a few questions at a time."""
    given = {}
    while needed := (evaluation := run(given)).needed:
        given = given | {question.key: system[question.key] for question in choose(needed)}
    return evaluation


def test_the_random_systems_reach_every_class():
    classes = {classify(run(system)).risk for system in systems()}
    assert classes == {"prohibited", "high", "transparency", "minimal", "out_of_scope"}


def test_removing_answers_leaves_the_class_as_it_was_or_undetermined():
    rng, seen = random.Random(1), set()
    for system in systems():
        whole = run(system)
        before = classify(whole)
        keys = [key for key in whole.counted if book().page_of[key].section == Section.CLASSIFICATION]
        for size in (1, 1, 3):
            removed = rng.sample(keys, size)
            after = classify(run({key: value for key, value in system.items() if key not in removed}))
            assert after.risk in (before.risk, "undetermined"), (system, removed)
            assert after.fria_required in (before.fria_required, None), (system, removed)
            if after.applies_from not in (before.applies_from, None):
                # Without the answer that showed an exception, the ordinary date applies, which is earlier.
                assert after.applies_from < (before.applies_from or "9999"), (system, removed)
                assert "no exception applies" in after.warnings[-1]["says"], (system, removed)
            assert bool(after.missing) == (after.risk == "undetermined"), (system, removed)
            seen.add((before.risk, after.risk))
    assert {("prohibited", "undetermined"), ("high", "undetermined")} <= seen


def test_the_order_of_the_answers_changes_nothing():
    rng = random.Random(2)
    for system in systems()[:30]:
        assert advice(dict(rng.sample(list(system.items()), len(system)))) == advice(system)


def test_answering_only_what_is_asked_in_any_order_gives_the_result_of_answering_everything():
    rng = random.Random(4)
    for system in systems()[:25]:
        some = interview(system, lambda needed: rng.sample(needed, min(len(needed), 6)))
        assert outcome(some) == outcome(run(system)), system


def test_answering_all_that_is_asked_ends_with_a_class_and_one_primary_metric():
    for system in systems():
        evaluation = interview(system, lambda needed: needed)
        found, plan = classify(evaluation), planning.recommend(evaluation)
        assert found.risk != "undetermined" and found.fria_required is not None, system
        primary = [metric for metric in plan["metrics"] if metric["role"] == "primary"]
        assert len(primary) == (0 if found.risk == "prohibited" else 1), system


def test_answers_to_questions_that_do_not_apply_change_nothing():
    rng = random.Random(5)
    for system in systems()[:40]:
        counted = run(system).counted
        others = {key: any_answer(rng, question) for key, question in book().questions.items()}
        assert advice(others | counted) == advice(counted), system


@pytest.mark.parametrize(
    "use",
    [
        {"areas": ["credit"], "credit_uses": ["creditworthiness"]},
        {"areas": ["employment"], "employment_uses": ["recruitment"]},
    ],
    ids=["credit", "hiring"],
)
def test_an_ordinary_system_gets_its_class_and_plan_within_25_pages(use):
    system = evaluate(
        **use, activities=["build", "use"], practices=["rates_people"], label_source="past_decisions"
    ).given
    given, pages = {}, []
    while needed := (now := run(given)).needed_in(Section.CLASSIFICATION) + now.needed_in(Section.PLAN):
        page = book().page_of[needed[0].key]
        pages.append(page.key)
        for question in now.asked_on(page):
            given = given | {question.key: system.get(question.key, [] if question.options else "Words.")}
    assert classify(now).risk == "high" and planning.recommend(now)["complete"]
    assert len(pages) <= 25, pages
