from django.urls import include, path

from experimenter.models import Analysis, DatasetVersion, Run
from experimenter.views import analyses, comparisons, datasets, joins, row_files, runs, trained, why

urlpatterns = [
    path("upload/", datasets.upload, {"purpose": "development"}, name="upload"),
    path("uploads/<uuid:upload_id>/", datasets.columns, name="columns"),
    path("uploads/<uuid:upload_id>/values/", datasets.values, name="values"),
    path("uploads/<uuid:upload_id>/join/", joins.add, name="join"),
    path("datasets/<uuid:dataset_id>/", datasets.dataset_page, name="dataset"),
    path("datasets/<uuid:dataset_id>/rows/", datasets.rows, name="rows"),
    path("datasets/<uuid:dataset_id>/weights/", row_files.weights, name="weights"),
    path("analyses/<uuid:ranking_id>/rows/", row_files.harmful_rows, name="harmful-rows"),
    path("datasets/<uuid:dataset_id>/unmark/", datasets.unmark, name="unmark"),
    path("nomination/withdraw/", runs.withdraw, name="withdraw-nomination"),
    path("runs/new/", runs.start, name="new-run"),
    path("runs/<uuid:run_id>/", runs.run_page, name="run"),
    path("runs/<uuid:run_id>/model/", trained.download, name="model"),
    path("runs/<uuid:run_id>/score/", trained.score, name="score"),
    path("runs/<uuid:run_id>/what-if/", trained.what_if, name="what-if"),
    path("pipelines/new/", trained.add_model, name="new-pipeline"),
    path("comparisons/new/", comparisons.start, name="new-comparison"),
    path("runs/<uuid:run_id>/compare/", comparisons.start_from_run, name="compare-from"),
    path("comparisons/<uuid:comparison_id>/", comparisons.comparison_page, name="comparison"),
    path("quick-audit/", analyses.quick_home, name="quick"),
    path(
        "datasets/<uuid:record_id>/diagram/", why.diagram, {"model": DatasetVersion}, name="diagram-dataset"
    ),
    path("datasets/<uuid:dataset_id>/profile/", analyses.profile, name="profile"),
    path("datasets/<uuid:dataset_id>/audit-outcomes/", analyses.audit_outcomes, name="audit-outcomes"),
    path("analyses/<uuid:analysis_id>/", analyses.analysis_page, name="analysis"),
    path("", include("experimenter.labels.urls")),
]
for folder, name, model in (("runs", "run", Run), ("analyses", "analysis", Analysis)):
    urlpatterns += [
        path(f"{folder}/<uuid:record_id>/why/", why.why_page, {"model": model}, name=f"why-{name}"),
        path(f"{folder}/<uuid:record_id>/diagram/", why.diagram, {"model": model}, name=f"diagram-{name}"),
        path(
            f"{folder}/<uuid:record_id>/reproduce/",
            analyses.reproduce,
            {"model": model},
            name=f"reproduce-{name}",
        ),
        path(
            f"{folder}/<uuid:record_id>/tables.<slug:kind>",
            analyses.export,
            {"model": model},
            name=f"export-{name}",
        ),
        path(
            f"{folder}/<uuid:record_id>/report.pdf", analyses.report, {"model": model}, name=f"report-{name}"
        ),
    ]
