from tests.team.cases import CONFIRMING


def create_project(owner, name):
    owner.click("New project")
    owner.fill(name=name)
    owner.click("Create project")


def add_reviewer(owner):
    home = owner.page.url
    owner.visit(f"{home}team/")
    owner.fill(username="reviewer", role="reviewer")
    owner.click("Save the role")
    owner.visit(home)


def start_from(owner, case, answers, *on_the_page, **changes):
    """From the overview to an adopted plan. Any question that ``answers`` lacks fails the test."""
    owner.click("Start the questions")
    owner.answer(answers | {"_case": case})
    owner.sees("Check and confirm", *on_the_page)
    owner.fill(**{f"_{name}": value for name, value in CONFIRMING.items()}, **changes)
    owner.click("Confirm, and adopt the plan")
    owner.sees("The plan is adopted.")


def approve_all(owner, reviewer, home):
    """Every phase that is ready, in one submission and one sitting."""
    owner.visit(home)
    owner.click("Submit for review")
    owner.click("Submit for review")
    owner.sees("waiting for a reviewer")
    reviewer.visit(home)
    reviewer.click("Review the evidence")
    reviewer.fill(decision="approve")
    for later in reviewer.page.locator("main [name=later]").all():
        later.check()
    reviewer.click("Record my decision")
    owner.visit(home)
