from django.urls import path

from synthetic.probes import views

urlpatterns = [
    path("probes/new/", views.new, name="new-probe"),
    path("probes/repeat/", views.repeat, name="repeat-probe"),
    path("probes/<uuid:probe_id>/", views.probe_page, name="probe"),
    path("probes/<uuid:probe_id>/compare/", views.compare, name="compare-prompts"),
    path("probes/<uuid:probe_id>/table.csv", views.table, name="probe-table"),
    path("runs/<uuid:run_id>/probe/", views.of_run, name="run-probe"),
]
