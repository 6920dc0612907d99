from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from fairbridge import selectors
from fairbridge.services import cycles
from fbd_engine.access import Right
from fbd_engine.core.errors import InputError
from fbd_engine.views.base import Request, page, project_view


@project_view(post=Right.MANAGE)
def rules(request: Request) -> HttpResponse:
    if request.method == "POST":
        cycles.adopt_rules(request.project, actor=request.user, digest=request.POST.get("digest", ""))
        messages.success(request, _("This cycle now uses the installed rules."))
        return redirect(request.project.url())
    pin, _digest, book = selectors.pinned(request.cycle)
    context = {"pin": pin, "packs": book.versions}
    try:
        return page(
            request, "fairbridge/rules.html", context | {"offer": cycles.update_on_offer(request.cycle)}
        )
    except InputError as error:
        return page(request, "fairbridge/rules.html", context | {"broken": error})
