from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, form_page, page, posted, project_view
from synthetic import selectors
from synthetic.forms import RemedyForm, StressForm
from synthetic.models import CorrectiveAction, StressTest
from synthetic.probes.selectors import behind
from synthetic.probes.views import reword
from synthetic.services import stress


@project_view(get=Right.EDIT, post=Right.EDIT)
def start(request: Request) -> HttpResponseBase:
    def action(values: dict[str, Any]) -> str:
        test = stress.start_test(request.project, actor=request.user, file=values["file"], **form.arguments())
        return request.project.url("job", test.job_id)

    run = stress.nominated_run(request.cycle)
    if tested := behind(run):
        return reword(request, run, tested)
    form = StressForm(stress.groups_of(run), initial={"scope": "every"}, **posted(request))
    if "download" in request.POST and form.is_valid():
        with form.refusals():
            return stress.scenario_rows(request.project, actor=request.user, **form.arguments())
    outside = stress.needs_answers(StressTest(run=run, every_dial=True))
    return form_page(
        request,
        form,
        action,
        template="synthetic/stress_start.html",
        phase=Phase.DEVELOPMENT,
        run=run,
        elsewhere=stress.lives_elsewhere(run),
        columns=stress.answer_columns(run) if outside else [],
        lapsing=request.navigation.approved_from(Phase.DEVELOPMENT),
    )


@project_view()
def test_page(request: Request, test_id: UUID) -> HttpResponse:
    test = get_object_or_404(selectors.all_tests(request.project), pk=test_id)
    if test.outcome is None:
        return redirect(request.project.url("job", test.job_id))
    context = {
        "phase": Phase.DEVELOPMENT,
        "test": test,
        "report": test.report,
        "corrections": [
            correction for correction in selectors.corrections(test.cycle) if correction.action.test == test
        ],
    }
    return page(request, "synthetic/stress.html", context)


@project_view(get=Right.EDIT, post=Right.EDIT)
def assign(request: Request, action_id: UUID) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        stress.assign_action(request.project, corrective, actor=request.user, **values)
        return back

    corrective = get_object_or_404(CorrectiveAction, cycle__project=request.project, pk=action_id)
    back, remedy = request.project.url("stress-test", corrective.test_id), corrective.remedy
    initial = {"owner": remedy.owner, "measure": remedy.measure} if remedy else None
    report = corrective.test.report
    return form_page(
        request,
        RemedyForm(initial=initial, **posted(request)),
        action,
        phase=Phase.DEVELOPMENT,
        title=_("Corrective action"),
        intro=f"{report.what_failed} {report.advice}",
        button=_("Save"),
        back=back,
    )
