"""Single sign-on and the device flow against a real provider, and then publishing."""

import json

import pytest

from tests import servers
from tests.browser.person import USUAL, Person
from tests.conftest import need
from tests.publishing.double import Double
from tests.team import PASSWORD

PREPARE = """
from fbd_engine.services import tokens
from tests.team import Team, table
team = Team().to_development()
team.run(team.data(table(women=0.3, men=0.6)))
print(tokens.create_token(actor=team.owner, project=team.project, name="Test"))
"""


@pytest.fixture
def provider(installation):
    installed = (servers.Provider.FOLDER / "node_modules").is_dir()
    need(servers.program("node") and installed, "Node.js, and “npm ci” in tests/provider")
    installation.port = servers.free_port()
    with servers.Provider(f"http://127.0.0.1:{installation.port}/sign-in/oidc/callback/") as server:
        installation.env |= {
            "FBD_OIDC_ISSUER": server.issuer,
            "FBD_OIDC_CLIENT_ID": "fbd",
            "FBD_OIDC_CLIENT_SECRET": "the client's secret",
        }
        yield server


def at_the_provider(page, name, button="Allow"):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_role("button", name=button).click()


def sign_on(person, name, button="Use single sign-on", answer="Allow"):
    person.page.get_by_role("button", name=button).click()
    at_the_provider(person.page, name, answer)
    person.page.wait_for_url(f"{person.address}/**")


def test_people_sign_on_connect_to_the_catalogue_and_publish(browser, installation, provider, shared):
    installation.env["FBD_TOKEN"] = installation.script(PREPARE)
    installation.serve("--no-worker")
    inspected = set(USUAL) - {"sign-in"}
    admin, owner, newcomer = people = [Person(browser, installation.address, inspected) for _ in range(3)]
    admin.sign_in("admin", PASSWORD)
    invite(admin, newcomer)

    owner.sign_in("owner", PASSWORD)
    owner.navigate("The owner")
    owner.page.get_by_label("Your password").fill(PASSWORD)
    sign_on(owner, "publisher", "Connect single sign-on")
    owner.sees("From now on, you sign in with single sign-on")

    with Double(shared) as double:
        double.holder_of = provider.holder_of
        admin.click("Back to the accounts")
        admin.click("AI-on-Demand")
        admin.fill(api_url=double.url, keycloak_url=provider.url)
        admin.click("Turn publishing on")
        publish(owner, double, installation)
        owner.navigate("The owner")
        owner.click("Your connection")
        owner.click("Disconnect and revoke")
        assert "could not be told" not in owner.page.content()
        assert double.catalogue.sloppy == []
    assert [each for person in people for each in person.faults if not each.startswith(provider.url)] == []
    assert "Traceback" not in installation.server.log.read_text()
    installation.verifies()


def invite(admin, newcomer):
    newcomer.visit("/")
    sign_on(newcomer, "newcomer", answer="Deny")
    newcomer.wait_for("The provider did not sign you in", "denied")
    # The same name as an account here gives no right to it.
    newcomer.visit("/")
    sign_on(newcomer, "admin")
    newcomer.sees("You have no account here yet")
    newcomer.page.context.clear_cookies()

    admin.navigate("Accounts")
    admin.fill(name="The newcomer", username="newcomer")
    admin.click("Create account")
    admin.wait_for("No email was sent", "invitation")
    newcomer.visit(admin.page.locator("#link").inner_text())
    sign_on(newcomer, "newcomer")
    newcomer.page.context.clear_cookies()
    newcomer.visit("/account/tokens/")
    sign_on(newcomer, "newcomer")
    assert newcomer.page.url.endswith("/account/tokens/")
    assert "The newcomer" in newcomer.page.get_by_role("navigation", name="Account").inner_text()


def publish(owner, double, installation):
    owner.visit("/projects/loans/")
    owner.navigate("Publishing")
    owner.click("Connect your AI-on-Demand account")
    owner.click("Connect")
    owner.inspect("waiting")
    with owner.page.context.expect_page() as opened:
        owner.page.get_by_role("link", name="Open AI-on-Demand").click()
    opened.value.get_by_role("button", name="Continue").click()
    at_the_provider(opened.value, "publisher")
    owner.sees("You are connected")
    owner.click("Back to Loans")

    for kind in ("Dataset", "Experiment"):
        owner.navigate("Publishing")
        owner.click(kind)
        owner.fill(name=f"Loans: {kind} <b>", description="From our review.", licence="cc-by-4.0")
        owner.click("Save and preview")
        owner.sees("Not sent", "Exactly what is sent")
        previewed = json.loads(owner.page.locator("pre").text_content())
        owner.page.get_by_role("button", name="Create the draft").dblclick()
        owner.sees("Draft, not public", f"{kind} <b>")
        assert [
            json.loads(text) for *sent, text in double.received if sent == ["POST", f"/v2/{kind.lower()}s"]
        ] == [previewed]
    owner.click("Submit for review")
    double.catalogue.decide(1, "rejected", "Please say more.")
    owner.click("Check the state")
    owner.wait_for("Please say more.", "rejected")
    owner.click("Change the description")
    owner.fill(description="From our review of the lending model.")
    owner.click("Save and preview")
    owner.click("Send the update")
    owner.click("Submit for review")
    double.catalogue.decide(2, "accepted")
    entry = owner.page.url.split("/")[-2]
    assert "published" in installation.fbd("publish", "check", "loans", entry, "--url", owner.address).stdout
    owner.navigate("Publishing")
    owner.wait_for("Published", "listed")
    owner.click("Loans: Dataset")
    owner.page.get_by_text("Withdraw this entry").click()
    owner.click("Withdraw for good")
    assert [(each["status"], each["owner"]) for each in double.catalogue.entries.values()] == [
        ("published", "publisher")
    ]
