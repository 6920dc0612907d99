"""Setting monitoring up."""

from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from experimenter.candidate import put_forward
from experimenter.core.reports.monitoring import caps_in_words, shadow_section
from experimenter.monitoring import candidates, comparison, forms, responsibility, selectors
from experimenter.monitoring.repeats import repeated
from experimenter.monitoring.series import Series, obstacle
from experimenter.monitoring.services import plans
from fairbridge.selectors import is_buyer
from fbd_engine.access import Right
from fbd_engine.core.citing import cite
from fbd_engine.core.phases import Phase
from fbd_engine.services import tokens
from fbd_engine.views.base import Request, form_page, page, posted, project_view


@project_view(post=Right.EDIT)
def plan(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        if values.pop("no_feed", False):
            values["quiet_days"] = 0
        plans.plan_monitoring(request.project, actor=request.user, **values)
        return request.project.url()

    current, initial = selectors.monitoring_plan(request.cycle), None
    carried = None if current else selectors.earlier_monitoring_plan(request.cycle)
    if shown := current or carried:
        initial = {name: getattr(shown, name) for name in forms.MonitoringPlanForm.base_fields}
        if shown.quiet_days == plans.QUIET_DAYS[shown.every]:
            del initial["quiet_days"]
        if responsibility.has_left(request.project, shown):
            del initial["owner"]
    form = forms.MonitoringPlanForm(**posted(request), initial=initial)
    relies_on_reviews = form.initial.get("quiet_days") == 0
    if relies_on_reviews:
        del form.initial["quiet_days"]
    article = cite("Art 26(5)" if is_buyer(request.cycle) else "Art 72")
    law = _("AI Act {article}").format(article=article)
    intro = _("Live decisions are judged by the same metrics and limits as the nominated run ({law}).")
    if plans.is_untested(request.cycle):
        intro = _("It needs no data. Say how you will watch the system in use ({law}).")
        form.by_review()
    elif (chosen := put_forward(request.cycle)) and repeated(chosen.run):
        intro = _(
            "The probe is repeated in each period ({law}). With an endpoint, that sends its cases out again, "
            "without asking, and may cost money."
        )
    elif chosen and obstacle(chosen.run):
        intro = _("Its results cannot be sent in batches. Say how you will check this system ({law}).")
        form.by_hand()
    if is_buyer(request.cycle) and not plans.is_untested(request.cycle):
        form.offer_reviews(is_chosen=relies_on_reviews)
    if carried:
        words = _(
            "This is the plan of cycle {number}. It counts in this cycle once you have checked and saved it."
        )
        intro = f"{words.format(number=carried.cycle.number)} {intro}"
    return form_page(
        request,
        form,
        action,
        phase=Phase.DEPLOYMENT,
        title=_("Monitoring plan"),
        intro=intro.format(law=law),
        button=_("Save") if request.can.get(Right.EDIT) else None,
        lapsing=request.navigation.approved_from(Phase.DEPLOYMENT),
    )


@project_view(post=Right.EDIT)
def feed(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        plans.set_feed(request.project, actor=request.user, **values)
        return request.project.url("phase", Phase.MONITORING)

    series = Series.of(selectors.in_service(request.project))
    roles, scale = series.columns().roles, series.baseline.scale
    form = forms.FeedForm(
        results=series.result_columns,
        needed=[*series.kept_columns, *(["decision"] if series.run.learner or roles.cutoff is None else [])],
        keeps_some=bool(series.tested_roles.where),
        **posted(request),
        initial=series.feed.model_dump(),
    )
    return form_page(
        request,
        form,
        action,
        success=_("The columns were saved."),
        template="monitoring/feed.html",
        phase=Phase.MONITORING,
        title=_("Live data"),
        needed=series.needed,
        inputs=series.baseline.inputs,
        has_labels="decision" in series.result_columns,
        caps=scale and scale.caps and caps_in_words(scale.caps, scale.actual_caps),
    )


@never_cache
@project_view(get=Right.EDIT, post=Right.EDIT)
def token(request: Request) -> HttpResponse:
    form, secret = forms.TokenForm(**posted(request)), None
    if form.is_valid():
        with form.refusals():
            secret = tokens.create_token(
                actor=request.user, project=request.project, ingest_only=True, **form.cleaned_data
            )
    context = {
        "phase": Phase.MONITORING,
        "title": _("Send data from your system"),
        "form": form,
        "secret": secret,
        **{
            name: request.build_absolute_uri(request.project.url(f"api-{name}"))
            for name in ("batches", "outcomes")
        },
    }
    return page(request, "monitoring/token.html", context)


@project_view(post=Right.EDIT)
def shadow(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        if "stop" in request.POST:
            plans.stop_shadow(request.project, actor=request.user)
        else:
            plans.start_shadow(request.project, actor=request.user, **values)
        return request.project.url("shadow")

    series = Series.of(selectors.in_service(request.project))
    return form_page(
        request,
        forms.ShadowForm(
            candidates.with_models(request.project).exclude(pk=series.run.pk), **posted(request)
        ),
        action,
        template="monitoring/shadow.html",
        phase=Phase.MONITORING,
        title=_("Shadow a candidate"),
        shadow=series.shadow,
        comparisons=[shadow_section(compared) for compared in comparison.shadows(series)],
    )
