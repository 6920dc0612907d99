from django.urls import path

from experimenter.views import datasets, monitoring, runs

urlpatterns = [
    path("upload/", datasets.upload, {"purpose": "development"}, name="upload"),
    path("upload-batch/", datasets.upload, {"purpose": "monitoring"}, name="upload-batch"),
    path("uploads/<uuid:upload_id>/", datasets.columns, name="columns"),
    path("uploads/<uuid:upload_id>/values/", datasets.values, name="values"),
    path("datasets/<uuid:dataset_id>/", datasets.dataset_page, name="dataset"),
    path("datasets/<uuid:dataset_id>/rows/", datasets.rows, name="rows"),
    path("runs/new/", runs.start, name="new-run"),
    path("runs/<uuid:run_id>/", runs.run_page, name="run"),
    path("monitoring-plan/", monitoring.plan, name="monitoring-plan"),
]
