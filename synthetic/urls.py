from django.urls import path

from synthetic.views import generations, stress

urlpatterns = [
    path("generated/new/", generations.generate, name="generate"),
    path("generated/<uuid:generation_id>/", generations.generation_page, name="generation"),
    path("generated/<uuid:generation_id>/rows.csv", generations.download, name="generated-rows"),
    path("runs/<uuid:run_id>/top-up/", generations.top_up, name="top-up"),
    path("stress-tests/new/", stress.start, name="new-stress-test"),
    path("stress-tests/<uuid:test_id>/", stress.test_page, name="stress-test"),
    path("stress-actions/<uuid:action_id>/", stress.assign, name="stress-action"),
]
