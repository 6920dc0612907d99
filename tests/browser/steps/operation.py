from tests.team import STORY


def plan_monitoring(owner):
    owner.click("Plan the monitoring")
    owner.fill(**STORY["monitoring"])
    owner.click("Save")


def monitor(owner, case):
    owner.click("Upload a batch")
    owner.fill(file=case.file)
    owner.click("Check this batch")
    owner.navigate("Overview")
    owner.inspect("re-evaluation")
