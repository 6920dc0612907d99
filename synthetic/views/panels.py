from django.template.loader import render_to_string

from fairbridge.selectors import is_buyer
from fbd_engine.views.base import Request
from synthetic import selectors


def stress_tests(request: Request) -> str:
    cycle, project = request.cycle, request.project
    run = selectors.candidate(cycle)
    context = {
        "project": project,
        "can": request.can,
        "candidate": run and selectors.has_dials(run),
        "tests": selectors.all_tests(project).filter(cycle=cycle).reverse(),
        "counted": selectors.gate_test(cycle),
        "corrections": selectors.corrections(cycle),
    }
    return render_to_string("synthetic/_development.html", context)


def generations(request: Request) -> str:
    context = {
        "project": request.project,
        "can": request.can,
        "generations": selectors.all_generations(request.project).filter(cycle=request.cycle).reverse(),
        "is_buyer": is_buyer(request.cycle),
    }
    return render_to_string("synthetic/_generations.html", context)
