"""Walks the tutorial on the real product, and saves the screenshots beside this file.

    python -m docs.images.take [--data DIR]

It needs Chromium, as the browser tests do. It fails where the product no longer does what the tutorial says.
"""

import argparse
import os
import re
import shutil
import tempfile
from io import BytesIO
from pathlib import Path

import yaml
from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.person import Person
from tests.installation import Installation, wait_for

HERE = Path(__file__).parent
WIDTH = 1200


def photograph(person: Person, name: str, height: int) -> None:
    """The top of the page, in few colours so that the file is small."""
    person.page.set_viewport_size({"width": WIDTH, "height": height})
    person.page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    person.page.mouse.move(0, 0)
    picture = Image.open(BytesIO(person.page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE).save(
        HERE / f"{name}.png", optimize=True
    )


def open_project(person: Person, name: str) -> None:
    person.navigate("Projects")
    person.click(name)


def read_a_result(owner: Person) -> None:
    owner.sees("Consumer credit scoring", "CV ranking", "Customer service chatbot", "Benefit fraud score")
    photograph(owner, "projects", 680)
    open_project(owner, "Benefit fraud score")
    owner.navigate("Runs")
    owner.click("Run 1")
    owner.sees("Fail", "Next step")
    photograph(owner, "result", 898)
    owner.download("Download the report")


def follow_the_lender(owner: Person) -> None:
    open_project(owner, "Consumer credit scoring")
    owner.navigate("Runs")
    owner.click("Comparison 1")
    owner.navigate("Runs")
    owner.click("Run 3")
    owner.sees("Pass")
    owner.navigate("Alerts")
    owner.click("Alert 1")
    owner.sees("national pay agreement")
    photograph(owner, "alert", 740)
    owner.navigate("Incidents")
    owner.sees("without their payment history")
    owner.navigate("Documents")
    owner.click("Fundamental rights impact assessment")
    owner.download("Download the PDF")


def review(owner: Person, reviewer: Person) -> None:
    reviewer.navigate("Review queue")
    reviewer.click("CV ranking in recruitment")
    photograph(reviewer, "review", 760)
    reviewer.fill(decision="approve")
    reviewer.click("Record my decision")
    open_project(owner, "CV ranking in recruitment")
    owner.navigate("Development and evaluation")
    owner.click("Open the supplier's page")
    owner.click("See the request letter")
    owner.download("Download the letter")
    owner.navigate("Documents")
    owner.click("Issue the documents")
    owner.wait_for("Every issued version")


def audit_a_file(owner: Person) -> None:
    owner.navigate("Projects")
    owner.click("Quick audit")
    owner.fill(file=HERE.parent / "examples/interviews.csv")
    owner.click("Upload and preview")
    owner.fill(decision="invited", sensitive=["sex"])
    photograph(owner, "columns", 960)
    owner.click("Continue")
    owner.fill(favourable_decision=["yes"], name_0_0="Women", name_0_1="Men", good_decision="invited")
    owner.click("Run the audit")
    owner.wait_for("Men were invited 55% of the time, and women 30%. The limit is broken.")


def start_a_project(owner: Person) -> None:
    owner.navigate("Projects")
    owner.click("New project")
    owner.fill(name="Our CV screening")
    owner.click("Create project")
    owner.click("Start the questions")
    told = yaml.safe_load((HERE.parent.parent / "compliance/example/deployer.yaml").read_text())
    owner.answer({"_case": "cv_screening"} | told["answers"]["scoping"] | told["answers"]["risk"])
    owner.sees("Check and confirm")
    photograph(owner, "confirm", 760)
    owner.fill(
        _involvement="in_service",
        _engagement="A survey goes out with every decision.",
        _risk_owner="HR director",
    )
    owner.click("Confirm, and adopt the plan")
    owner.sees("The plan is adopted.", "Submit for review")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="a data folder that has the examples already; a copy is used")
    data = parser.parse_args().data
    names = ("chromium-headless-shell", "chromium")
    chromium = os.environ.get("FBD_TEST_BROWSER") or next(filter(None, map(shutil.which, names)), None)
    with (
        tempfile.TemporaryDirectory() as folder,
        Installation(Path(folder)) as site,
        sync_playwright() as playwright,
    ):
        if data:
            shutil.copytree(data, site.data)
        printed = site.serve("--demo")
        if "in the background" in printed:
            wait_for(
                lambda: re.search("examples are ready|Not every example", site.server.log.read_text()), 900
            )
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        owner, reviewer = (Person(browser, site.address, None) for _ in range(2))
        for person, role in ((owner, "owner"), (reviewer, "reviewer")):
            person.sign_in(f"demo-{role}", re.findall(r"Password: +(\S+)", printed)[0])
        read_a_result(owner)
        follow_the_lender(owner)
        review(owner, reviewer)
        audit_a_file(owner)
        start_a_project(owner)


if __name__ == "__main__":
    main()
