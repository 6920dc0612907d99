"""Two browsers on the same pages at once, and a sign-in that ends while someone types."""

import json

from tests.browser.person import USUAL, Person
from tests.editing import EDITS
from tests.editing.tabs import as_sent
from tests.team import PASSWORD

FORM = "main form:has([name=_seen])"


def save(person, typed):
    person.page.evaluate("document.querySelectorAll('main form details').forEach(each => each.open = true)")
    person.fill(**typed)
    with person.page.expect_navigation():
        person.page.locator(f"{FORM} button:not(.term)").first.click()
    if person.page.locator("[name=confirmed]").count():
        person.click("Save the change")
    return " ".join(person.page.locator(".error-summary").all_inner_texts())


def holds(person, typed):
    sent = person.page.locator(FORM).evaluate("form => [...new FormData(form)]")
    return all([each for key, each in sent if key == name] == as_sent(typed[name]) for name in typed)


def test_two_browsers_that_edit_every_form_at_once_lose_nothing(browser, installation):
    printed = installation.script(
        "import json; from tests.editing import prepare; from tests.team import Team\n"
        "print(json.dumps(prepare(Team())))"
    )
    addresses, inspected = json.loads(printed), set(USUAL)
    installation.serve()
    one, other = (Person(browser, installation.address, None) for _ in range(2))
    who = None
    for name, edits in EDITS.items():
        for person in (one, other):
            if edits.who != who:
                person.page.context.clear_cookies()
                person.sign_in(edits.who, PASSWORD)
            person.visit(addresses[name])
        who = edits.who
        assert save(one, edits.first | edits.also) == "", name
        problem = save(other, edits.rival | edits.second | edits.also)
        if edits.rival:
            (disputed, _), *_ = edits.rival.items() - edits.first.items()
            assert " ".join(edits.first[disputed].split()) in " ".join(problem.split()), name
            assert holds(other, edits.rival | edits.second), name
            if name == "risk":
                other.inspected = inspected
                other.inspect("conflict")
                other.inspected = None
            problem = save(other, edits.first | edits.also)
        assert problem == "", name
        for person in (one, other):
            person.visit(addresses[name])
        assert holds(one, edits.first | edits.second), name
        if edits.rival and edits.second and edits.may_change_nothing:
            # The other saves a page that it has not touched.
            assert save(one, edits.rival | edits.also) == save(other, edits.also) == "", name
            one.visit(addresses[name])
            assert holds(one, edits.rival | edits.second), name
    assert one.faults == other.faults == []


def test_a_reviewer_keeps_a_reason_through_a_comment_and_an_expired_sign_in(browser, installation):
    installation.script(
        "from fbd_engine.core.phases import Phase; from tests.team import Team\n"
        "t = Team().to_risk().assess(); "
        "t.adopt(limits={'demographic_parity': 0.15}, reason='The board said so.')\n"
        "t.answer(can_change=['data']); t.adopt(stress={'fixed_missing_values': 0.3}); t.submit(Phase.RISK)"
    )
    installation.serve()
    reviewer = Person(browser, installation.address, set(USUAL))
    reviewer.sign_in("reviewer", PASSWORD)
    reviewer.visit("/projects/loans/plan/")
    reviewer.sees("Changes since version 1", "The board said so.")
    reviewer.visit("/projects/loans/phases/risk-assessment/review/")
    reviewer.fill(decision="return", reason="Say why 30% is enough.", text="Who chose the level?")
    reviewer.click("Add the comment")
    installation.sql("DELETE FROM django_session")
    reviewer.click("Record my decision")
    reviewer.wait_for("Your sign-in has expired", "expired")
    with reviewer.page.context.expect_page() as opened:
        reviewer.page.get_by_role("link", name="Sign in, in a new tab").click()
    held, reviewer.page = reviewer.page, opened.value
    reviewer.sign_in("reviewer", PASSWORD)
    reviewer.page = held
    reviewer.click("Save it")
    reviewer.sees("asked for changes", "Say why 30% is enough.")
    assert reviewer.faults == []
