from django.urls import path

from experimenter.labels.views import curation, ratings

urlpatterns = [
    path("ratings/new/", ratings.upload, name="new-ratings"),
    path("ratings/none/", ratings.unavailable, name="no-ratings"),
    path("ratings/<uuid:ratings_id>/", ratings.columns, name="ratings"),
    path("rater-audits/<uuid:audit_id>/", ratings.audit_page, name="rater-audit"),
    path("rater-audits/<uuid:audit_id>/key/", ratings.key, name="rater-key"),
    path("curation/", curation.log_page, name="curation"),
    path("curation/<uuid:step_id>/correct/", curation.correct, name="correct-step"),
    path("datasets/<uuid:dataset_id>/curate/", curation.choose, name="curate"),
    path("datasets/<uuid:dataset_id>/curate/<slug:way>/", curation.new_step, name="new-step"),
]
