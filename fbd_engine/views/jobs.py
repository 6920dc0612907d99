from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.module_loading import import_string

from fbd_engine import wiring
from fbd_engine.access import Right
from fbd_engine.models import Job
from fbd_engine.services import jobs
from fbd_engine.views.base import Request, page, project_view


@project_view(post=Right.EDIT)
def job_page(request: Request, job_id: UUID) -> HttpResponse:
    job = get_object_or_404(request.project.jobs, pk=job_id)
    message = job.message_for(sees_rows=Right.ROWS in request.can)
    if "progress" in request.GET:
        # For the page's script, since the API answers in English.
        return JsonResponse({"state": job.state, "percent": job.percent, "message": message})
    if job.state == Job.State.DONE:
        return redirect(job.link)
    if request.method == "POST":
        jobs.cancel(job, actor=request.user)
        return redirect(request.path)
    context = {"job": job, "message": message}
    if not job.is_active and request.can.get(Right.EDIT):
        context["again"] = import_string(wiring.JOB_FORM)(job)
    return page(request, "engine/job.html", context)
