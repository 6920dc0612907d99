from django.urls import path

from fairbridge.models import Risk, Stakeholder
from fairbridge.views import cases, plans, questions, registers, rules

urlpatterns = [
    path("start/", cases.choose, name="start"),
    path("start/<slug:case>/questions/", cases.questions, name="case-questions"),
    path("start/<slug:case>/", cases.check, name="case-check"),
    path("questions/<slug:section>/", questions.check_answers, name="answers"),
    path("questions/<slug:section>/<slug:key>/", questions.question_page, name="questions"),
    path("stakeholders/", registers.stakeholders, name="stakeholders"),
    path("stakeholders/new/", registers.edit, {"register": Stakeholder}, name="new-stakeholder"),
    path("stakeholders/<uuid:key>/", registers.edit, {"register": Stakeholder}, name="stakeholder"),
    path(
        "stakeholders/<uuid:key>/withdraw/",
        registers.withdraw,
        {"register": Stakeholder},
        name="withdraw-stakeholder",
    ),
    path("stakeholders/<uuid:key>/feedback/", registers.feedback, name="feedback"),
    path("risks/", registers.risks, name="risks"),
    path("risks/new/", registers.edit, {"register": Risk}, name="new-risk"),
    path("risks/<uuid:key>/", registers.edit, {"register": Risk}, name="risk"),
    path("risks/<uuid:key>/withdraw/", registers.withdraw, {"register": Risk}, name="withdraw-risk"),
    path("plan/", plans.plan_page, name="plan"),
    path("plans/<int:version>/", plans.plan_version, name="plan-version"),
    path("measures/", plans.tasks, name="tasks"),
    path("sign-off/<slug:method>/", plans.sign_off, name="sign-off"),
    path("rules/", rules.rules, name="rules"),
]
