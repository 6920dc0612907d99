from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, include, path, register_converter
from django.urls.converters import StringConverter

from fbd_engine.core.phases import Phase
from fbd_engine.views import accounts, jobs, lifecycle, phases, projects, team


class PhaseConverter(StringConverter):
    regex = "|".join(Phase)

    def to_python(self, value: str) -> Phase:
        return Phase(value)


register_converter(PhaseConverter, "phase")

_IN_PROJECT: list[URLPattern | URLResolver] = [
    path("", phases.home, name="project"),
    path("phases/<phase:phase>/", phases.phase_page, name="phase"),
    path("phases/<phase:phase>/submit/", phases.submit, name="submit"),
    path("phases/<phase:phase>/review/", phases.review, name="review"),
    path("phases/<phase:phase>/comment/", phases.comment, name="comment"),
    path("phases/<phase:phase>/waive/<str:key>/", phases.waive, name="waive"),
    path("name/", projects.rename, name="rename"),
    path("release/", lifecycle.release, name="release"),
    path("re-evaluate/", lifecycle.reevaluate, name="reevaluate"),
    path("decision/", lifecycle.decision, name="decision"),
    path("team/", team.members, name="team"),
    path("team/<uuid:user_id>/remove/", team.remove, name="remove-member"),
    path("team/single-person/", team.single_person, name="single-person"),
    path("jobs/<uuid:job_id>/", jobs.job_page, name="job"),
    path("", include("fairbridge.urls")),
    path("", include("experimenter.urls")),
    path("", include("experimenter.monitoring.urls")),
    path("", include("synthetic.urls")),
    path("", include("compliance.urls")),
    path("", include("compliance.desk.urls")),
    path("", include("compliance.publishing.urls")),
]

urlpatterns = [
    path("", include("compliance.desk.urls_site")),
    path("healthz", projects.health, name="health"),
    path("setup/", accounts.setup, name="setup"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/password/", accounts.password, name="password"),
    path("account/tokens/", accounts.tokens, name="tokens"),
    path("account/tokens/<uuid:token_id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("accounts/", accounts.accounts, name="accounts"),
    path("accounts/<uuid:user_id>/", accounts.account, name="account"),
    path("accounts/<uuid:user_id>/erase/", accounts.erase, name="erase-account"),
    path("signing-keys/", accounts.keys, name="keys"),
    path("new-project/", projects.create, name="new-project"),
    path("quick-audit/", include("experimenter.urls_quick")),
    path("", include("experimenter.monitoring.urls_site")),
    path("", include("compliance.publishing.urls_site")),
    path("projects/<slug:slug>/", include(_IN_PROJECT)),
    path("api/v1/", include("fbd_engine.api.urls")),
]
