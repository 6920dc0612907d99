from experimenter.services import analyses, comparisons
from fbd_engine.services import jobs
from tests.routes import EDIT, FORM, READ_EDIT, READ_ONLY, ROWS

MULTIPART = ["api-pipelines", "api-score"]
ACCESS = {
    **dict.fromkeys(["new-pipeline", "new-comparison"], FORM),
    **dict.fromkeys(["comparison", "api-comparisons", "api-pipelines"], READ_EDIT),
    **{name: {"post": EDIT} for name in ("compare-from", "api-candidate")},
    **{name: {"get": ROWS} for name in ("model", "api-model", "weights", "api-weights")},
    **{name: {"get": ROWS} for name in ("harmful-rows", "api-harmful-rows")},
    **{name: {"get": ROWS, "post": ROWS} for name in ("score", "what-if")},
    **{name: {"post": ROWS} for name in ("api-score", "api-what-if")},
    "api-comparison": READ_ONLY,
}


def arguments(team):
    comparison = comparisons.start_comparison(
        team.project, team.dataset, actor=team.owner, learner="logistic", methods=["reweighing"]
    )
    jobs.perform_now(comparison.job)
    run = team.run(learner="logistic")
    ranking = analyses.explain(team.project, run, actor=team.owner, kind="influence")
    jobs.perform_now(ranking.job)
    return {"comparison_id": comparison.pk, "run_id": run.pk, "ranking_id": ranking.pk}
