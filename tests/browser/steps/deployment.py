from tests.browser.steps.operation import plan_monitoring


def write_statements(owner, text="The team's statement on {name}."):
    """Keeps what is filled in already, and writes the rest."""
    owner.click("Complete the documentation")
    while owner.page.get_by_role("button", name=owner.words("Save and go on")).count():
        for box in owner.page.locator("textarea").all():
            if not box.input_value():
                box.fill(text.format(name=box.get_attribute("name")))
        if owner.page.locator("[name=product_absent]").count():
            owner.fill(product_absent=True)
        owner.click("Save and go on")


def document(owner):
    owner.click("Record the duties")
    for status in owner.page.get_by_label("In place", exact=True).all():
        status.check()
    for name in owner.page.get_by_label("Owner", exact=True).all():
        name.fill("The head of the service")
    for day in owner.page.locator("input[type=date]").all():
        day.fill("2026-01-05")
    for note in owner.page.locator("textarea").all():
        note.fill("The head of the service sees to it.")
    owner.click("Save")
    plan_monitoring(owner)
    write_statements(owner)
    if owner.page.get_by_role("link", name="Specify the inputs").count():
        owner.click("Specify the inputs")
        for box in owner.page.locator("main form input[type=text]").all():
            box.fill("As the data dictionary says.")
        owner.click("Save")
    owner.click("Judge the residual risks")
    while owner.page.get_by_role("button", name="Save and go on").count():
        for accepted in owner.page.locator("main input[value=yes]:visible").all():
            accepted.check()
        for reason in owner.page.locator("textarea:visible").all():
            reason.fill("The evidence supports it.")
        for judge in owner.page.locator("[name$=_by]").all():
            judge.fill("Head of risk")
        owner.click("Save and go on")


def release(owner):
    owner.click("Sign the declaration")
    owner.fill(function="Director", on_behalf_of="The organisation", place="Brussels", confirmed=True)
    owner.click("Sign and issue the documents")
    owner.wait_for("Every issued version", "issued")
    owner.click("Technical documentation")
    owner.sees("Issued as version 1")
    pdf = owner.download("Download the PDF")
    owner.navigate("Deployment")
    owner.click("Record the release")
    owner.fill(name="1.0")
    owner.click("Record the release")
    return pdf
