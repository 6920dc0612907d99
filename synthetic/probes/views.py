from typing import Any
from uuid import UUID

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from experimenter import selectors as experiments
from experimenter.candidate import released
from experimenter.core.analyses.probing.design import Prompt
from experimenter.core.reports.audits import Setting, report_of
from experimenter.core.reports.probes import side_by_side
from experimenter.models import Run
from fairbridge.core.dials import REWORDING
from fbd_engine import downloads, files, progress
from fbd_engine.access import Right
from fbd_engine.core import blocks
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.core.verdicts import Verdict
from fbd_engine.views.base import Request, form_page, page, posted, project_view
from synthetic.models import StressTest
from synthetic.probes import presenting, selectors
from synthetic.probes.forms import ProbeForm, PromptsForm, RepliesForm, SendForm
from synthetic.probes.models import Probe, ProbeResult
from synthetic.probes.services import asking, preparing, watching

_LISTED = 8


def _probe(request: Request, probe_id: UUID) -> Probe:
    return get_object_or_404(selectors.probes(request.project), pk=probe_id)


def _form_page(request: Request, form: Any, action: Any, **context: Any) -> HttpResponse:
    context |= {"phase": Phase.DEVELOPMENT, "button": _("Count the calls")}
    return form_page(request, form, action, template="probes/new.html", **context)


@project_view(get=Right.EDIT, post=Right.EDIT)
def new(request: Request) -> HttpResponse:
    def action(_values: dict[str, Any]) -> str:
        return preparing.prepare_test(request.project, actor=request.user, **form.arguments()).url

    preparing.plan_for(request.cycle)
    form = ProbeForm(**posted(request))
    intro = _("Each case is put to the model with each name or sentence. Nothing is sent until you confirm.")
    return _form_page(request, form, action, title=_("Probe a language model"), intro=intro)


def _tested_prompt(request: Request, tested: ProbeResult) -> Prompt:
    prompt = tested.probe.kit.prompts[tested.found.chosen]
    if request.method == "GET":
        downloads.rows_shown(tested.probe, actor=request.user)
    return prompt


@project_view(get=Right.EDIT, post=Right.EDIT)
def compare(request: Request, probe_id: UUID) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        assert tested is not None
        given = {"prompts": form.prompts, "hide": values.get("hide", False)}
        return preparing.prepare_comparison(request.project, tested, actor=request.user, **given).url

    if (tested := _probe(request, probe_id).outcome) is None:
        raise Blocked(_("This probe has not finished."))
    prompt = _tested_prompt(request, tested)
    form = PromptsForm(_("Other prompt {number}"), 3, may_hide=not prompt.hides, **posted(request))
    intro = _("Each is tried on half of the cases. The best one is then judged on the other half.")
    return _form_page(request, form, action, title=_("Compare prompts"), intro=intro, prompt=prompt)


def reword(request: Request, run: Run, tested: ProbeResult) -> HttpResponse:
    """What the page that starts a stress test shows for a probed run."""

    def action(_values: dict[str, Any]) -> str:
        return preparing.prepare_stress(request.project, run, actor=request.user, prompts=form.prompts).url

    required = round(run.plan.stress.get(REWORDING, 0))
    form = PromptsForm(_("Wording {number}"), max(required, 3), **posted(request))
    intro = _(
        "Ask the same thing in other words. The limits must hold under every wording that you try, and the "
        "plan asks for {count}."
    )
    return _form_page(
        request,
        form,
        action,
        title=_("Start a stress test"),
        intro=intro.format(count=required),
        prompt=_tested_prompt(request, tested),
        lapsing=request.navigation.approved_from(Phase.DEVELOPMENT),
    )


@project_view(post=Right.EDIT)
def probe_page(request: Request, probe_id: UUID) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        start = asking.send if probe.endpoint else asking.upload_replies
        return request.project.url("job", start(request.project, probe, actor=request.user, **values).pk)

    probe = _probe(request, probe_id)
    notes = [*(probe.outcome.found.notes if probe.outcome else []), *probe.outlined.notes]
    sees_rows = Right.ROWS in request.can and not files.purge_of(probe)
    context: dict[str, Any] = {
        "phase": Phase.MONITORING if probe.release_id else Phase.DEVELOPMENT,
        "title": probe.title,
        "probe": probe,
        "facts": [blocks.facts(presenting.facts(probe)), blocks.bullets(map(str, notes))],
    }
    if probe.outcome and request.method != "POST":
        sees_rows = sees_rows and not files.purge_of(probe.outcome)
        return page(request, "probes/result.html", context | _found(request, probe.outcome, sees_rows))
    if (job := probe.job) and job.is_active and request.method != "POST":
        return redirect(request.project.url("job", job.pk))
    if sees_rows and request.method == "GET":
        downloads.rows_shown(probe, actor=request.user)
        design = probe.kit.design
        context["sample"] = design.worded(probe.kit.prompts[-1], design.cases[0], design.swaps[0])
    form = SendForm(initial={"calls": probe.outlined.calls}, **posted(request))
    return form_page(
        request,
        form if probe.endpoint else RepliesForm(**posted(request)),
        action,
        template="probes/waiting.html",
        obstacle=asking.obstacle(request.cycle, probe),
        kept=probe.kept.count() if probe.endpoint else 0,
        **context,
    )


def _found(request: Request, result: ProbeResult, sees_rows: bool) -> dict[str, Any]:
    probe, run = result.probe, selectors.run_of(result)
    context: dict[str, Any] = {"run": run, "parts": presenting.comparison(probe.outlined, result.found)}
    if run and run.outcome:
        context["verdict"] = [run.whole_report.brief()]
    elif run:
        # The run is about to find the same.
        at_best = Verdict.NOT_COMPUTABLE if run.missing_grounds else None
        setting = Setting(
            primary=run.plan.primary, labels=run.metric_labels, at_best=at_best, caveats=run.caveats
        )
        context["verdict"] = [report_of(result.found.audits[0], setting).brief()]
    elif probe.run and probe.purpose == Probe.Purpose.STRESS:
        context["test"] = test = StressTest.objects.get(job=probe.job)
        context["verdict"], context["parts"] = test.report.verdict_blocks(), test.report.tables()
    elif probe.run:
        setting = Setting(primary=probe.run.plan.primary, labels=probe.run.metric_labels)
        report = report_of(result.found.audits[0], setting)
        context["verdict"], context["details"] = report.opening(), report.details()
    if sees_rows:
        context["examples"] = side_by_side(asking.examples_of(result, actor=request.user))
        context["prompts"] = probe.kit.prompts
    return context


@project_view()
def of_run(request: Request, run_id: UUID) -> HttpResponse:
    run = get_object_or_404(experiments.all_runs(request.project), pk=run_id)
    tested = selectors.behind(run)
    return redirect(tested.probe.url if tested else request.project.url("dataset", run.dataset_id))


@project_view(get=Right.ROWS)
def table(request: Request, probe_id: UUID) -> HttpResponseBase:
    return asking.download(_probe(request, probe_id), actor=request.user)


@project_view(get=None, post=Right.EDIT)
def repeat(request: Request) -> HttpResponse:
    return redirect(watching.repeat(request.project, actor=request.user).url)


def _panel(request: Request, probes: Any, **context: Any) -> str:
    listed = [(probe, _state(probe)) for probe in probes.reverse()]
    context |= {
        "project": request.project,
        "can": request.can,
        "probes": listed[:_LISTED],
        "older": listed[_LISTED:],
    }
    return render_to_string("probes/_panel.html", context, request)


def _state(probe: Probe) -> str | None:
    if probe.outcome is None:
        return job.state if (job := probe.job) else "not_started"
    return probe.outcome.found.audits[0].verdict if probe.release_id else "done"


def panel(request: Request) -> str:
    if not (
        progress.has_reached(request.cycle, Phase.DEVELOPMENT) and selectors.is_called_for(request.cycle)
    ):
        return ""
    return _panel(request, selectors.probes(request.project).filter(cycle=request.cycle, release=None))


def repeats_panel(request: Request) -> str:
    release = progress.in_service(request.cycle)
    if release is None or "probe" not in release.manifest:
        return ""
    repeats = selectors.probes(request.project).filter(
        run=released(release).run, purpose=Probe.Purpose.REPEAT
    )
    return _panel(request, repeats, is_repeat=True)
