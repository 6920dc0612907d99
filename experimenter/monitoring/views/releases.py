"""A release, and what has changed since."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from experimenter.candidate import STAND_INS
from experimenter.monitoring import comparison, forms, history, layout, review, selectors
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import changes
from fairbridge import duties
from fbd_engine import manifests, progress
from fbd_engine.access import Right
from fbd_engine.core.phases import Phase
from fbd_engine.forms import ReasonForm
from fbd_engine.models import ReleaseChange
from fbd_engine.services import lifecycle
from fbd_engine.views.base import Request, View, form_page, page, posted, project_view

_CHANGES = {
    ReleaseChange.State.SUSPENDED: (
        gettext_lazy("Suspend release {number}"),
        gettext_lazy(
            "Pipelines are refused until a reviewer resumes it. This records the suspension: stop the system "
            "itself too."
        ),
    ),
    ReleaseChange.State.RESUMED: (
        gettext_lazy("Resume release {number}"),
        gettext_lazy("Say why it is safe to use again."),
    ),
    ReleaseChange.State.RETIRED: (
        gettext_lazy("Retire release {number}"),
        gettext_lazy("It can never be put back in service. Its documents and figures stay."),
    ),
}
_FIXED = ("retrain", "run", *STAND_INS, "model", "result", "dataset", "plan", "baseline", "monitoring_plan")


@project_view()
def detail(request: Request, release_number: int) -> HttpResponse:
    everything = selectors.releases(request.project)
    release = get_object_or_404(everything, number=release_number)
    others = [other for other in everything if other != release]
    wanted = request.GET.get("with", str(release_number - 1))
    compared = [shown for shown in everything if shown == release or str(shown.number) == wanted]
    parts = [
        layout.results(
            [comparison.results_of(shown) for shown in compared],
            is_measured=Series.of(compared[-1]).is_measured,
        )
    ]
    if len(compared) == 2:
        before, after = compared
        parts.append(layout.differences(before.number, after.number, history.differences(before, after)))
    manifest = manifests.read(release.manifest)
    keys = [key for key in _FIXED if key in manifest] + [key for key in manifest if key.startswith("waiver.")]
    context = {
        "phase": Phase.DEPLOYMENT,
        "title": _("Release {number}: {name}").format(number=release.number, name=release.name),
        "release": release,
        "state": progress.release_state(release),
        "fixed": [manifest[key] for key in keys],
        "documents": [item for key, item in manifest.items() if key.startswith("issued.")],
        "others": others,
        "parts": parts,
    }
    return page(request, "monitoring/release.html", context)


def change(state: ReleaseChange.State) -> View:
    @project_view(get=lifecycle.RIGHT_TO[state], post=lifecycle.RIGHT_TO[state])
    def view(request: Request, release_number: int) -> HttpResponse:
        def action(values: dict[str, Any]) -> str:
            lifecycle.change_release(release, state, actor=request.user, **values)
            return back

        release = get_object_or_404(selectors.releases(request.project), number=release_number)
        title, back = (
            _CHANGES[state][0].format(number=release_number),
            request.project.url("release-page", release_number),
        )
        form = ReasonForm(**posted(request))
        return form_page(
            request,
            form,
            action,
            phase=Phase.DEPLOYMENT,
            title=title,
            intro=_CHANGES[state][1],
            button=title,
            back=back,
        )

    return view


@project_view(get=Right.EDIT, post=Right.EDIT)
def modification(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        changes.record_modification(request.project, actor=request.user, **values)
        return request.project.url()

    selectors.in_service(request.project)
    return form_page(
        request,
        forms.ModificationForm(**posted(request)),
        action,
        success=_("The modification was recorded."),
        phase=Phase.MONITORING,
        title=_("Record a modification"),
        intro=_("Record each change made after release. A provider's technical documentation lists them."),
        button=_("Record it"),
    )


@project_view(post=Right.EDIT)
def since_release(request: Request) -> HttpResponse:
    def action(values: dict[str, Any]) -> str:
        changes.confirm_answers(request.project, actor=request.user, **values)
        return request.project.url()

    project, release = request.project, selectors.in_service(request.project)
    since = review.since_release(request.cycle, release, to_show=True)
    events = {
        "project": project,
        "alerts": selectors.alerts(project).filter(seq__gt=release.seq),
        "incidents": selectors.incidents(project).filter(seq__gt=release.seq),
    }
    form = forms.ConfirmationForm(**posted(request), initial={"digest": since.digest})
    if not selectors.released_monitoring_plan(release).has_feed:
        form.as_review()
    return form_page(
        request,
        form,
        action,
        success=_("The answers were confirmed."),
        template="monitoring/since_release.html",
        phase=Phase.REEVALUATION,
        title=_("What has changed since release {number}").format(number=release.number),
        changes=since,
        duties=duties.standing(request.cycle),
        parts=layout.since_release(since, is_measured=Series.of(release).is_measured),
        slots={
            name: render_to_string(f"monitoring/_{name}.html", events) for name in ("alerts", "incidents")
        },
        changed=[answer for answer in since.answers if answer.changed],
        history=[entry for entry in history.change_history(project) if entry.record.seq > release.seq],
        reevaluation=progress.open_reevaluation(request.cycle),
    )
