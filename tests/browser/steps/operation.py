from tests.browser.steps import upload
from tests.team import STORY


def plan_monitoring(owner):
    owner.click("Plan the monitoring")
    owner.fill(**STORY["monitoring"])
    owner.click("Save")


def monitor(owner, case):
    owner.click("Upload a batch")
    upload(owner, case, "Check this batch")
    owner.wait_for("A re-evaluation is open", "batch")
    owner.sees(case.finding)
    owner.navigate("Monitoring")
    owner.navigate("Overview")
    owner.inspect("re-evaluation")
