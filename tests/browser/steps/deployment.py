from tests.browser.steps.operation import plan_monitoring


def document(owner):
    owner.click("Update the measures")
    for status in owner.page.get_by_label("In place").all():
        status.check()
    for note in owner.page.locator("textarea").all():
        note.fill("The head of the service sees to it.")
    owner.click("Save")
    plan_monitoring(owner)
    owner.click("Complete the documentation")
    for statement in owner.page.locator("textarea").all():
        statement.fill(f"The team's statement on {statement.get_attribute('name')}.")
    owner.click("Save")


def release(owner):
    owner.click("Issue the PDF")
    owner.click("Issue the PDF")
    owner.wait_for("Issued as version 1", "issued")
    pdf = owner.download("Download the PDF")
    owner.click("Record the release")
    owner.fill(name="1.0")
    owner.click("Record the release")
    return pdf
