from csp.decorators import csp_update
from django.contrib.auth.decorators import login_required
from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from fbd_engine.api import views

_IN_PROJECT: list[URLPattern | URLResolver] = [
    path("", views.ProjectDetail.as_view(), name="api-project"),
    path("members/", views.Members.as_view(), name="api-members"),
    path("members/<str:username>/", views.MemberDetail.as_view(), name="api-member"),
    path("single-person/", views.SinglePerson.as_view(), name="api-single-person"),
    path("gates/<phase:phase>/", views.GateDetail.as_view(), name="api-gate"),
    path("gates/<phase:phase>/submissions/", views.Submissions.as_view(), name="api-submissions"),
    path("gates/<phase:phase>/reviews/", views.Reviews.as_view(), name="api-reviews"),
    path("gates/<phase:phase>/comments/", views.Comments.as_view(), name="api-comments"),
    path("gates/<phase:phase>/waivers/", views.Waivers.as_view(), name="api-waivers"),
    path("releases/", views.Releases.as_view(), name="api-releases"),
    path("re-evaluations/", views.Reevaluations.as_view(), name="api-reevaluations"),
    path("decisions/", views.Decisions.as_view(), name="api-decisions"),
    path("jobs/<uuid:job_id>/", views.JobDetail.as_view(), name="api-job"),
    path("", include("fairbridge.api")),
    path("", include("experimenter.api")),
    path("", include("experimenter.monitoring.api")),
    path("", include("synthetic.api")),
    path("", include("synthetic.probes.api")),
    path("", include("compliance.api")),
    path("", include("compliance.desk.api")),
    path("", include("compliance.publishing.api")),
    path("", include("compliance.suppliers.api")),
    path("", include("compliance.explanations.api")),
]

# Swagger UI styles its elements inline.
_documentation = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(
    SpectacularSwaggerSplitView.as_view(url_name="api-schema")
)

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", login_required(_documentation), name="api-docs"),
    path("signing-keys/", views.Keys.as_view(), name="api-keys"),
    path("accounts/<str:username>/erasure/", views.AccountErasure.as_view(), name="api-erase-account"),
    path("", include("experimenter.api.endpoints")),
    path("", include("compliance.desk.api.site")),
    path("projects/", views.Projects.as_view(), name="api-projects"),
    path("projects/<slug:slug>/", include(_IN_PROJECT)),
]
