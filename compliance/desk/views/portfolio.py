from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase
from django.utils import timezone
from django.views.decorators.http import require_safe

from compliance.desk import portfolio, standing
from compliance.desk.forms import PortfolioFilter
from fbd_engine import access, downloads
from fbd_engine.views.base import Request, page

PER_PAGE = 10


@require_safe
def systems(request: Request) -> HttpResponse:
    form, visible = PortfolioFilter(request.GET), access.visible_projects(request.user)
    filters = form.cleaned_data if form.is_valid() else {}
    found = portfolio.systems(visible, archived=bool(filters.get("archived")))
    counts = portfolio.counts(found)
    shown = Paginator(portfolio.narrowed(found, filters), PER_PAGE).get_page(request.GET.get("page"))
    today = timezone.localdate()
    context = {
        "form": form,
        "filtered": any(filters.values()),
        "counts": counts,
        "concerns": [(key, label, counts[key]) for key, label in portfolio.CONCERNS.items()],
        "shown": shown,
        "lines": [portfolio.line(each) for each in shown],
        "has_archive": visible.exclude(archived=None).exists(),
        "quick": Paginator(visible.filter(is_quick=True).order_by("-created"), 10).get_page(
            request.GET.get("quick")
        ),
        "examples": settings.EXAMPLES_STATE,
        "today": today,
        "waiver_notice": today + standing.WAIVER_NOTICE,
    }
    return page(request, "desk/portfolio.html", context)


@require_safe
def export(request: Request) -> HttpResponseBase:
    form, kind = PortfolioFilter(request.GET), "xlsx" if request.GET.get("type") == "xlsx" else "csv"
    if not form.is_valid():
        return systems(request)
    found = portfolio.complete(access.visible_projects(request.user), form.cleaned_data)
    return downloads.attachment(portfolio.export(found, kind, actor=request.user), f"portfolio.{kind}")


@require_safe
def queue(request: Request) -> HttpResponse:
    waiting, rechecking = portfolio.queue(access.visible_projects(request.user), request.user)
    others = Paginator([each for each in waiting if not each["yours"]], PER_PAGE).get_page(
        request.GET.get("page")
    )
    context = {
        "yours": [each for each in waiting if each["yours"]],
        "others": others,
        "rechecking": rechecking,
    }
    return page(request, "desk/queue.html", context)
