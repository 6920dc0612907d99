"""A reviewer's and a compliance officer's day."""

import re

from playwright.sync_api import expect

from tests.browser.person import Person
from tests.team import PASSWORD

SYSTEMS = """
from tests.team import *
from fbd_engine.core.phases import Phase
loans = Team("Consumer loans").to_development().develop(table(0.4, 0.6, size=300))
for check in loans.gate(Phase.DEVELOPMENT).blockers:
    loans.waive(Phase.DEVELOPMENT, check.key, days=12)
loans.approve(Phase.DEVELOPMENT)
loans.upload(table(0.4, 0.6, size=300).replace(b",", b";"), "resaved.csv")
hiring = Team("CV screening").to_risk()
hiring.answer(purpose="Ranks applications for Zebedee Placeholder's team.")
hiring.submit(Phase.SCOPING)
Team("Help desk routing")
"""


def test_a_review_is_decided_and_the_officer_checks_exports_purges_and_erases(browser, installation):
    installation.script(SYSTEMS)
    installation.serve()
    inspected = set()
    reviewer, officer = (Person(browser, installation.address, inspected) for _ in range(2))

    officer.sign_in("officer", PASSWORD)
    officer.sees("Approval lapsed", "High risk", "Fail", "Undetermined")
    officer.page.locator(".term", has_text="Waivers").press("Enter")
    expect(officer.page.get_by_role("note")).to_contain_text("written reason for going on")
    officer.page.keyboard.press("Escape")
    officer.page.set_viewport_size({"width": 375, "height": 800})
    assert officer.page.get_by_role("link", name="Consumer loans").bounding_box()["y"] < 800
    officer.page.get_by_role("button", name="Menu").click()
    officer.navigate("Projects")
    officer.page.set_viewport_size({"width": 1280, "height": 900})
    officer.click("1 Waivers ending in 30 days")
    officer.sees("1 of 3", "Consumer loans")
    assert "Consumer loans" in officer.download("Export CSV").read_text()

    reviewer.sign_in("reviewer", PASSWORD)
    reviewer.navigate("Review queue")
    reviewer.click("CV screening: Scoping")
    reviewer.sees("Changes since the last approval", "Ranks applications")
    reviewer.fill(text="Please name the team, not a person.", about="answer.purpose")
    reviewer.click("Add the comment")
    reviewer.wait_for("Please name the team", "commented")
    reviewer.fill(decision="return", reason="See my comment.")
    reviewer.click("Record my decision")
    reviewer.navigate("Review queue")
    reviewer.sees("Nothing is waiting for you")

    officer.visit("/projects/cv-screening/")
    officer.navigate("Retention")
    officer.click("Erase a person's details")
    officer.fill(words="zebedee placeholder", reason="Request 14.")
    officer.click("Show what would change")
    officer.wait_for("Nothing has been erased yet", "preview")
    officer.click("Erase the details")
    officer.navigate("Audit trail")
    officer.sees("Verified", "Ranks applications for [erased]'s team.")
    assert not [path for path in installation.data.glob("fbd.sqlite3*") if b"Zebedee" in path.read_bytes()]

    officer.visit("/projects/consumer-loans/retention/")
    officer.click("Purge raw data")
    officer.page.get_by_label("cases.csv").check()
    officer.fill(reason="The test is over.", sure=True)
    officer.click("Purge")
    officer.wait_for("Nothing has been purged yet", "copies")
    officer.click("Purge")
    officer.wait_for("Purged: “cases.csv” and “resaved.csv”", "purged")
    officer.navigate("Audit trail")
    officer.fill(kind="retention")
    officer.click("Filter")
    officer.sees("The officer purged “cases.csv”")
    officer.click("Check everything now")
    officer.sees("The stored files were intact")
    fingerprint = re.search(r"[0-9a-f]{64}", officer.page.get_by_role("main").inner_text())[0]
    officer.click("As it stood on a date")
    officer.sees("Waived by The reviewer")

    admin = Person(browser, installation.address, inspected)
    admin.sign_in("admin", PASSWORD)
    admin.navigate("Accounts")
    admin.click("The reviewer")
    admin.sees("The only reviewer of “CV screening”")
    admin.page.get_by_label("Can sign in").uncheck()
    admin.click("Save")
    admin.page.get_by_label("Reviewer of “CV screening”").check()
    admin.fill(successor="The outsider (outsider)", reason="They have left.")
    admin.click("Hand over")
    admin.sees("The roles were handed over")
    admin.click("Back to the accounts")
    admin.click("The contributor")
    admin.click("Erase this person's details")
    admin.fill(reason="Request 15.", sure=True)
    admin.click("Erase the details")
    admin.click("Signing keys")
    admin.fill(reason="Yearly.", sure=True)
    admin.click("Replace the key")
    admin.wait_for("What it signed still verifies", "replaced")
    admin.visit("/trail/")
    admin.sees("replaced the signing key", "created the account [erased]")

    officer.navigate("Audit trail")
    for target in ([officer.download("Export the bundle")], []):
        assert installation.fbd("verify", *target, "--key", fingerprint).returncode == 0
    assert officer.faults + reviewer.faults + admin.faults == []
