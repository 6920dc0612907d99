from datetime import date

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string

from experimenter.candidate import released
from experimenter.core.reports.monitoring import period_blocks, withheld_today
from experimenter.monitoring import dashboard, history, responsibility, selectors
from experimenter.monitoring.models import Case
from experimenter.monitoring.series import Series, not_monitored, obstacle
from fairbridge.core import wording
from fbd_engine import progress
from fbd_engine.core.phases import Phase
from fbd_engine.views.base import Request, page, project_view

_DRAWN = 120


def panel(request: Request) -> str:
    project, release = request.project, progress.in_service(request.cycle)
    rows, batches = dashboard.rows(project), selectors.listed_batches(project)
    context = {
        "project": project,
        "can": request.can,
        "withheld": withheld_today(
            dashboard.latest_doubts(Series.of(release))[1] if release and rows else []
        ),
        "release": release,
        "batches": batches.reverse()[:5],
        "generated": selectors.counted_batches(project).filter(generated=True).exists(),
        "withdrawals": [history.withdrawal(each) for each in selectors.unreviewed_withdrawals(project)],
        "waiting": Case.objects.filter(project=project, period=None).count(),
        "may_open": request.can.get("edit") and progress.may_reevaluate(request.cycle),
    }
    if release:
        run = released(release).run
        context |= {
            "takes_data": not obstacle(run),
            "state": progress.release_state(release),
            "schedule": responsibility.schedule(project, release),
            "due": selectors.review_due(release),
            "for_tests": not_monitored(run) if run else [],
            "untested": [*map(wording.shown, run.missing_grounds)] if run else [],
        }
    if rows:
        shown = rows if "all" in request.GET else rows[-_DRAWN:]
        pages = Paginator(rows[::-1], 12).get_page(request.GET.get("page"))
        context |= {
            "charts": dashboard.charts(project, shown),
            "hidden": len(rows) - len(shown),
            "periods": [dashboard.table(project, list(pages))],
            "pages": pages,
            "is_paged": "page" in request.GET,
        }
    return render_to_string("monitoring/_panel.html", context)


@project_view()
def period(request: Request, release_number: int, start: str) -> HttpResponse:
    series = Series.of(get_object_or_404(selectors.releases(request.project), number=release_number))
    try:
        shown = get_object_or_404(series.periods.exclude(assessed=0), start=date.fromisoformat(start))
    except ValueError:
        raise Http404 from None
    project, release = request.project, series.release
    alerts = selectors.alerts(project).filter(release=release, period=shown.start)
    context = {
        "phase": Phase.MONITORING,
        "title": series.period_name(shown.start),
        "parts": [
            *withheld_today(series.unraised_doubts(shown)),
            *period_blocks(shown.summary, series.terms, release=release.number, is_running=not shown.ended),
        ],
        "slots": {
            "alerts": render_to_string("monitoring/_alerts.html", {"project": project, "alerts": alerts})
        },
    }
    return page(request, "monitoring/period.html", context)
