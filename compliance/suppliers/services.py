"""Records what the supplier has handed over."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from compliance.suppliers import selectors
from compliance.suppliers.models import FIELDS, PAPERS, PARTS, Papers
from fairbridge.selectors import evaluation
from fbd_engine import progress
from fbd_engine.core.errors import InputError
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger


def save_papers(project: Project, *, actor: User, **given: Any) -> Papers:
    """``given`` has any of `FIELDS`. The others stay as they are."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        old = selectors.papers(cycle)
        new = checked(cycle, (old or Papers()).values() | given)
        if old and old.values() == new.values():
            return old
        new.pack_id = old.pack_id if old else None
        ledger.log(cycle, actor, "supplier.recorded", new, name=new.supplier)
    return new


def states_of(paper: str) -> list[tuple[str, Any]]:
    """A deployer needs instructions, and is told of missing tests, whatever the supplier owes."""
    may_be_spared = paper in ("declaration", "registration")
    return [each for each in Papers.State.choices if may_be_spared or each[0] != Papers.State.NOT_OWED]


def checked(cycle: Cycle, given: Mapping[str, Any]) -> Papers:
    """An unsaved record, which claims no paper that it does not name, and nothing from one not in hand."""
    if unknown := [name for name in given if name not in FIELDS]:
        raise InputError(_("The papers have no field {names}.").format(names=quoted(unknown)))
    choices = {paper: [state for state, _label in states_of(paper)] for paper in PAPERS}
    choices["test_outcome"] = ["", *Papers.Outcome.values]
    papers = Papers()
    for name, value in given.items():
        if name in choices:
            if value not in choices[name]:
                wanted = quoted([each for each in choices[name] if each], joiner="or")
                raise InputError(_("Choose {choices}.").format(choices=wanted), field=name)
            value = str(value)
        elif name == "tested_groups":
            value = _grounds(cycle, value)
        elif name in ("supplier", "system"):
            value = " ".join(clean_text(value, name, limit=300).split())
        else:
            value = clean_text(value, name, required=False)
        setattr(papers, name, value)
    for paper in PAPERS:
        _check_paper(papers, paper)
    return papers


def _grounds(cycle: Cycle, ticked: Any) -> list[str]:
    known = list(evaluation(cycle).book.grounds)
    if not isinstance(ticked, list | tuple) or any(each not in known for each in ticked):
        message = _("The groups must be a list of {choices}.")
        raise InputError(message.format(choices=quoted(known, most=40)), field="tested_groups")
    return [key for key in known if key in ticked]


def _check_paper(papers: Papers, paper: str) -> None:
    label, state = PAPERS[paper][0], getattr(papers, paper)
    if state != Papers.State.ASK and not papers.reference(paper):
        message = (
            _("{paper}: say which paper you have, and where it is kept.")
            if papers.has(paper)
            else _("{paper}: say why there is none.")
        )
        raise InputError(message.format(paper=label), field=f"{paper}_reference")
    details = [name for name in PARTS[paper][2:] if getattr(papers, name)]
    if details and not papers.has(paper):
        message = _("You gave details from this paper. Choose “We have it”, or clear them.")
        raise InputError(message, field=paper)
    if paper == "tests" and papers.has(paper):
        if not papers.tested_groups:
            message = _(
                "Tick the groups that the supplier compared. If it compared none, these are not results "
                "for groups: choose “Ask the supplier”."
            )
            raise InputError(message, field="tested_groups")
        if not papers.test_outcome:
            raise InputError(_("Choose what the supplier found."), field="test_outcome")


def carry_over(cycle: Cycle, previous: Cycle | None) -> None:
    if previous and (papers := selectors.papers(previous)):
        ledger.log(cycle, None, "supplier.carried", papers.copy(), number=previous.number)
