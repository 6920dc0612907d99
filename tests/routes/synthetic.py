from fbd_engine.services import jobs, ledger
from synthetic import selectors
from synthetic.core.generating import Recipe
from synthetic.models import CorrectiveAction
from synthetic.services import generations
from tests.routes import EDIT, FORM, READ_EDIT, READ_ONLY, ROWS

ACCESS = {
    **dict.fromkeys(["generate", "top-up", "new-stress-test", "stress-action"], FORM),
    **dict.fromkeys(
        ["generation", "stress-test", "api-generation", "api-stress-test", "api-stress-actions"], READ_ONLY
    ),
    **dict.fromkeys(["api-generations", "api-stress-tests"], READ_EDIT),
    **{name: {"get": ROWS} for name in ("generated-rows", "api-generated-rows")},
    **{name: {"post": EDIT} for name in ("api-top-up", "api-stress-action")},
    "api-scenario-rows": {"post": ROWS},
}


def arguments(team):
    test = selectors.all_tests(team.project).first()
    generation = generations.start_generation(
        team.project, actor=team.owner, scenario="credit", recipe=Recipe("faithful", 400)
    )
    jobs.perform_now(generation.job)
    # Only the route matters here, so the action is opened without a failure.
    action = CorrectiveAction(test=test, finding="It gave way.")
    with ledger.locked(team.project) as cycle:
        ledger.log(cycle, None, "correction.opened", action, title=test.title)
    return {"generation_id": generation.pk, "test_id": test.pk, "action_id": action.pk}
