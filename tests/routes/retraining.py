from compliance.models import ModelSubmission
from fbd_engine.services import ledger
from tests.routes import FORM, READ, READ_EDIT, READ_ONLY, REVIEW

ACCESS = {
    "submit-model": FORM,
    "model-submission": {"get": READ, "post": REVIEW},
    "api-model-submissions": READ_EDIT,
    "api-model-submission": READ_ONLY,
    "api-review-retrain": {"post": REVIEW},
}
MULTIPART = {"api-model-submissions"}


def arguments(team):
    """Of the run that is nominated already, since another would lapse the approvals."""
    submission = ModelSubmission(run=team.nominated, name="1.0", request="")
    with ledger.locked(team.project) as cycle:
        ledger.log(cycle, team.owner, "model.submitted", submission, name=submission.name)
    return {"submission_id": submission.pk}
