"""Keeps the register. The trail gets only a request's number and dates, and never its words."""

from datetime import date
from typing import Any

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from compliance.explanations.models import FIELDS, PERSONAL, ExplanationRequest, label_of
from fbd_engine import scrubbing
from fbd_engine.access import Right
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.language import offered_to_outsiders
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger

_DATES = ("received", "decided_on", "closed")
_ONE_LINE = {"person": 200, "system": 700}
#: No decision that an AI system assisted is older, so an earlier year was mistyped.
_EARLIEST = date(2000, 1, 1)


def record(project: Project, *, actor: User, **given: Any) -> ExplanationRequest:
    """``given`` has any of `FIELDS`. People may still ask after a system is retired."""
    with ledger.writing(project, actor=actor) as cycle:
        last = project.explanation_requests.aggregate(last=Max("number"))["last"]
        request = ExplanationRequest(project=project, number=(last or 0) + 1)
        _fill(request, request.values() | given)
        request.save()
        ledger.log(cycle, actor, "explanation.requested", number=request.number, due=str(request.due))
        if request.closed:
            _log_closing(cycle, actor, request)
    return request


def change(project: Project, number: int, *, actor: User, **given: Any) -> ExplanationRequest:
    """Fields that are left out stay as they are."""
    with ledger.writing(project, actor=actor) as cycle:
        return _change(cycle, actor, project.explanation_requests.get(number=number), given)


def fill_in(project: Project, number: int, *, actor: User, **given: Any) -> ExplanationRequest:
    """With what was worked out from the model. Nothing that anyone has written is replaced."""
    with ledger.writing(project, actor=actor) as cycle:
        request = project.explanation_requests.filter(number=min(number, 2**31 - 1)).first()
        if request is None:
            raise InputError(_("There is no request {number}.").format(number=number), field="request")
        if request.factors or request.closed:
            words = _(
                "{request} already has its main factors or its reply. To replace them, clear them first."
            )
            raise Blocked(words.format(request=request), field="request")
        empty = {name: value for name, value in given.items() if not getattr(request, name)}
        return _change(cycle, actor, request, empty)


def _change(
    cycle: Cycle, actor: User, request: ExplanationRequest, given: dict[str, Any]
) -> ExplanationRequest:
    require_present(request)
    before = request.values()
    _fill(request, before | given)
    changed = {name for name, value in request.values().items() if value != before[name]}
    if before["closed"] and request.closed and changed - {"closed"}:
        message = _("This is the reply that was sent. To correct it, first clear its date and save.")
        raise InputError(message, field="closed")
    request.save()
    if changed - {"closed"}:
        ledger.log(cycle, actor, "explanation.changed", number=request.number, due=str(request.due))
    if "closed" in changed:
        _log_closing(cycle, actor, request)
    return request


def _log_closing(cycle: Cycle, actor: User, request: ExplanationRequest) -> None:
    if request.closed:
        ledger.log(cycle, actor, "explanation.closed", number=request.number, day=str(request.closed))
    else:
        ledger.log(cycle, actor, "explanation.reopened", number=request.number)


def require_present(request: ExplanationRequest) -> None:
    if request.erased:
        raise Blocked(_("This request's personal data was erased on {day}.").format(day=request.erased))


def require_complete(request: ExplanationRequest, *, field: str | None = None) -> None:
    if request.gaps:
        missing = quoted([label_of(name) for name in request.gaps])
        raise Blocked(_("The letter still lacks: {missing}").format(missing=missing), field=field)


def _fill(request: ExplanationRequest, values: dict[str, Any]) -> None:
    if unknown := [name for name in values if name not in FIELDS]:
        raise InputError(_("A request has no field {names}.").format(names=quoted(unknown)))
    for name, value in values.items():
        if name in _DATES:
            if value is not None and not _EARLIEST <= value <= timezone.localdate():
                raise InputError(_("Give a day from the year 2000 up to today."), field=name)
        elif name in _ONE_LINE:
            value = " ".join(
                clean_text(value, name, limit=_ONE_LINE[name], required=name == "person").split()
            )
        else:
            value = clean_text(value, name, required=False)
        setattr(request, name, value)
    if request.language not in ("", *offered_to_outsiders()):
        problem = _("Choose one of these languages: {codes}.")
        raise InputError(
            problem.format(codes=quoted(list(offered_to_outsiders()), most=30)), field="language"
        )
    if values["received"] is None:
        raise InputError(_("Enter the day on which the request arrived."), field="received")
    if request.decided_on and request.decided_on > request.received:
        raise InputError(_("The decision cannot be later than the request about it."), field="decided_on")
    if request.closed and request.closed < request.received:
        raise InputError(_("The reply cannot be earlier than the request."), field="closed")
    request.explained = bool(request.closed and not request.no_letter)
    if request.explained:
        require_complete(request, field="closed")


def erase(project: Project, number: int, *, actor: User) -> None:
    """Its number, its dates and whether it was answered stay, to show that the duty was met."""
    with ledger.writing(project, actor=actor, right=Right.DISPOSE) as cycle:
        request = project.explanation_requests.get(number=number)
        require_present(request)
        for name in PERSONAL:
            setattr(request, name, None if name in _DATES else "")
        request.erased = timezone.localdate()
        request.save()
        ledger.log(cycle, actor, "explanation.erased", number=number)
        scrubbing.after_commit()
