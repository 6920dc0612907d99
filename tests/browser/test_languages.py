"""A buyer works in German, and its reviewer in French. Every label is looked up in the catalogues."""

import re
from datetime import UTC, datetime

import pypdf
from playwright.sync_api import expect

from fbd_engine.core import catalogues
from tests.browser.person import Person
from tests.browser.steps.deployment import write_statements
from tests.browser.steps.starting import add_reviewer, create_project
from tests.languages.test_demo import phrases
from tests.team import PASSWORD
from tests.team.base import BUYER
from tests.team.cases import CONFIRMING

#: All that a page says, with its folds open, and how wide it then is.
UNFOLDED = """() => {
  const closed = [...document.querySelectorAll("details:not([open])")];
  closed.forEach(each => { each.open = true; });
  const found = [`${document.title} ${document.body.innerText}`, document.documentElement.scrollWidth];
  closed.forEach(each => { each.open = false; });
  return found;
}"""

LIMITS = """from fairbridge.models import Plan
limits = {metric["key"]: metric["limit"] for metric in Plan.objects.last().content["metrics"]}"""


def typed(story):
    """What people type is never translated, so the story's English gives way to a word of no language."""
    return {key: "Xyz" if isinstance(value, str) and " " in value else value for key, value in story.items()}


class Speaker(Person):
    """On a phone, with the browser set to a language. Every page must fit, and have no English."""

    def __init__(self, browser, address, locale, english):
        super().__init__(browser, address, None, locale=locale)
        self.page.set_viewport_size({"width": 375, "height": 800})
        self.language, self.english = locale[:2], english

    def words(self, english, **fields):
        words = catalogues.translator(self.language).gettext(english)
        return (
            words.format(**{name: self.words(value) for name, value in fields.items()}) if fields else words
        )

    def inspect(self, label=""):
        self.page.wait_for_load_state()
        # A job's page leaves by itself.
        if "/jobs/" in self.page.url:
            return
        path = self.page.url.removeprefix(self.address)
        assert self.page.locator("html").get_attribute("lang") == self.language, path
        text, width = self.page.evaluate(UNFOLDED)
        squeezed = "".join(text.split())
        self.faults += [f"{path} says “{run}”" for each, run in self.english.items() if each in squeezed]
        if width > 375:
            self.faults.append(f"{path} is {width} px wide")
        name = re.sub(r"\W+", "-", re.sub(r"[0-9a-f-]{36}", "id", path))
        self._photograph(f"{self.language}/{self.pages:02}{name[:80]}")

    def switch_to(self, language):
        self.page.locator("header .language").click()
        self.page.wait_for_url("**/language/")
        self.inspect()
        with self.page.expect_navigation():
            self.page.locator(f"main button[value={language}]").click()
        self.language = language
        self.inspect()


def plan(owner, answers):
    owner.click("Start the questions")
    owner.answer(answers | {"_case": "cv_screening"})
    confirming = {f"_{name}": value for name, value in typed(CONFIRMING).items()}
    owner.fill(**confirming, **{"risk-buyer_unequal_outcomes-group": "Xyz"})
    owner.click("Confirm, and adopt the plan")
    owner.sees("Confirmed. The plan is adopted.")


def type_a_decimal_comma(owner, home):
    owner.visit(f"{home}plan/")
    limit = owner.page.locator("main [name^=limit_]").first
    owner.fill(**{limit.get_attribute("name"): "0,815"}, reason="Xyz")
    owner.click("Adopt the plan")
    owner.visit(f"{home}plan/")
    expect(limit).to_have_value("0,815")
    return limit.get_attribute("name").removeprefix("limit_")


def evaluate(owner, answers):
    development = "Development and evaluation"
    owner.click(owner.words("Go on to {phase}", phase=development))
    owner.click("Record the papers")
    owner.fill(**typed(BUYER["papers"]))
    owner.click("Save")
    owner.click(owner.words("Go to %(phase_name)s") % {"phase_name": owner.words(development)})
    owner.click("Start the questions")
    owner.answer(answers)


def deploy(owner):
    owner.click(owner.words("Go on to {phase}", phase="Deployment"))
    for status in owner.page.get_by_label(owner.words("In place"), exact=True).all():
        status.check()
    for box in owner.page.locator("main [name$=owner], main textarea").all():
        box.fill("Xyz")
    for day in owner.page.locator("input[type=date]").all():
        day.fill(str(datetime.now(UTC).date()))
    owner.click("Save")
    owner.click("Plan the monitoring")
    owner.fill(**typed(BUYER["monitoring"]))
    owner.click("Save")
    write_statements(owner, "Xyz")


def approve(owner, reviewer, home):
    owner.visit(home)
    owner.click("Submit for review")
    owner.click("Submit for review")
    reviewer.visit(home)
    reviewer.click("Review the evidence")
    reviewer.fill(decision="approve")
    for later in reviewer.page.locator("main [name=later]").all():
        later.check()
    reviewer.click("Record my decision")


def test_from_a_new_project_to_german_documents_with_a_french_reviewer(browser, installation):
    installation.script("from tests.team import Team\nTeam()")
    installation.serve()
    english = phrases()
    owner, reviewer = (Speaker(browser, installation.address, each, english) for each in ("de-AT", "fr-BE"))
    owner.sign_in("owner", PASSWORD)
    reviewer.sign_in("reviewer", PASSWORD)
    create_project(owner, "Bewerbungsvorauswahl")
    home = owner.page.url
    add_reviewer(owner)
    answers = typed({key: value for phase in BUYER["answers"].values() for key, value in phase.items()})
    plan(owner, answers)
    metric = type_a_decimal_comma(owner, home)
    owner.visit(home)
    evaluate(owner, answers)
    deploy(owner)
    approve(owner, reviewer, home)

    # The browser still asks for German. Neither the approvals nor the documents follow the choice.
    owner.visit(home)
    owner.switch_to("fr")
    expect(owner.page.locator(".phases .phase-approved")).to_have_count(4)
    owner.switch_to("de")
    expect(owner.page.locator(".phases .phase-approved")).to_have_count(4)

    owner.visit(f"{home}documents/")
    owner.click("Issue the documents")
    issued = owner.words("Every issued version")
    expect(owner.page.get_by_role("main")).to_contain_text(issued, timeout=400_000)
    owner.inspect()
    owner.click("Deployer's record")
    reviewer.visit(owner.page.url)
    pdf = pypdf.PdfReader(reviewer.download("Download the PDF"))
    text = "".join("".join(page.extract_text() for page in pdf.pages).split())
    assert pdf.root_object["/Lang"] == "de"
    assert "".join(owner.words("Deployer's record").split()) in text
    owner.faults += [f"The PDF says “{run}”" for each, run in english.items() if each in text]
    reviewer.visit(f"{home}trail/")
    assert not (faults := owner.faults + reviewer.faults), "\n".join(faults)

    stored = installation.script(f"{LIMITS}\nprint(limits[{metric!r}])")
    assert stored == "0.815"
