from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, include, path, register_converter
from django.urls.converters import StringConverter
from django.views.generic import TemplateView

from fbd_engine import glossary
from fbd_engine.core.phases import Phase
from fbd_engine.views import accounts, jobs, languages, lifecycle, phases, projects, signing_in, team, work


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
    path("data/", work.work_page, {"name": "data"}, name="data"),
    path("runs/", work.work_page, {"name": "runs"}, name="runs"),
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
    path("", include("synthetic.probes.urls")),
    path("", include("compliance.urls")),
    path("", include("compliance.desk.urls")),
    path("", include("compliance.publishing.urls")),
    path("", include("compliance.suppliers.urls")),
    path("", include("compliance.explanations.urls")),
]

handler404 = "fbd_engine.views.base.not_found"
handler500 = "fbd_engine.views.base.failed"

urlpatterns = [
    path("", include("compliance.desk.urls_site")),
    path("setup/", signing_in.setup, name="setup"),
    path("sign-in/", signing_in.SignIn.as_view(), name="sign-in"),
    path("sign-in/reset/", signing_in.reset, name="reset"),
    path("sign-in/welcome/", signing_in.welcome, name="welcome"),
    path("sign-in/oidc/", signing_in.sign_on, name="sign-on"),
    path("sign-in/oidc/callback/", signing_in.sign_on_return, name="sign-on-return"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("language/", languages.choose, name="language"),
    path("account/password/", accounts.password, name="password"),
    path("account/tokens/", accounts.tokens, name="tokens"),
    path("account/tokens/<uuid:token_id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("accounts/", accounts.accounts, name="accounts"),
    path("accounts/hand-over/", accounts.hand_over, name="hand-over"),
    path("accounts/<uuid:user_id>/", accounts.account, name="account"),
    path("accounts/<uuid:user_id>/invite/", accounts.invite, name="invite"),
    path("accounts/<uuid:user_id>/erase/", accounts.erase, name="erase-account"),
    path("signing-keys/", accounts.keys, name="keys"),
    path(
        "glossary/",
        TemplateView.as_view(
            template_name="engine/glossary.html", extra_context={"subjects": glossary.by_subject}
        ),
        name="glossary",
    ),
    path("new-project/", projects.create, name="new-project"),
    path("", include("experimenter.urls_site")),
    path("", include("experimenter.monitoring.urls_site")),
    path("", include("compliance.publishing.urls_site")),
    path("projects/<slug:slug>/", include(_IN_PROJECT)),
    path("api/v1/", include("fbd_engine.api.urls")),
]
