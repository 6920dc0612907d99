"""What a person does in each phase of the browser journey."""


def upload(owner, case, button):
    owner.fill(file=case.file)
    owner.click("Upload and preview")
    owner.fill(**case.columns)
    owner.click("Continue")
    owner.fill(**case.values)
    owner.click(button)
