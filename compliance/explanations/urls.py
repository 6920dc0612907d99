from django.urls import path

from compliance.explanations import decision_views, views

urlpatterns = [
    path("explanations/", views.register, name="explanations"),
    path("explanations/<int:request_number>/", views.request_page, name="explanation"),
    path("explanations/<int:request_number>/explanation.pdf", views.letter_file, name="explanation-letter"),
    path("explanations/<int:request_number>/erase/", views.erase, name="erase-explanation"),
    path("explain/", decision_views.explain, name="explain-decision"),
    path("runs/<uuid:run_id>/explain/", decision_views.explain, name="explain-row"),
    path("runs/<uuid:run_id>/explain/inputs/", decision_views.inputs, name="explain-inputs"),
]
