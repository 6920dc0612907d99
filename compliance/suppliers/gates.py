"""Checks the supplier's papers. They are its word, so none of these checks is ever a pass."""

from collections.abc import Callable, Iterator

from django.utils.translation import gettext as _

from compliance import backing
from compliance.suppliers import selectors
from compliance.suppliers.models import PAPERS, PARTS, Papers
from experimenter.selectors import nomination
from fbd_engine.checks import Check, Status
from fbd_engine.core import canonical, language
from fbd_engine.core.messages import Message, message
from fbd_engine.manifests import Evidence, choice, in_turn
from fbd_engine.models import Cycle


def papers_checked(cycle: Cycle) -> Iterator[Check]:
    held, link = selectors.papers(cycle), cycle.project.url("supplier")
    label = message("evidence.requirement", requirement="supplier")
    if held is None:
        task = _("Say who supplied the system, and which of its papers you have.")
        yield Check("supplier", str(label), Status.MISSING, task, link, _("Record the supplier's papers"))
        return
    summary = _summary(cycle, held)
    status = Status.DONE if nomination(cycle) else Status.UNTESTED
    evidence = [Evidence.of(held, "supplier", label, summary)]
    evidence += map(backing.evidence, backing.files(cycle, backing.PAPER))
    yield Check("supplier", str(label), status, str(summary), link, evidence=evidence)
    for paper in ("instructions", "declaration", "registration"):
        said = " ".join([selectors.standing(held, paper), held.reference(paper)]).strip()
        is_wanting = held.lacks(paper) or (paper == "instructions" and bool(held.blanks))
        if paper == "registration" and held.has_unnamed_entry:
            is_wanting = True
            said = _("This is not the entry's web address, or its number alone: “{words}”").format(
                words=held.reference(paper)
            )
        elif getattr(held, paper) == Papers.State.NOT_OWED:
            shown = selectors.why_not_owed(cycle, paper)
            is_wanting = shown is None
            said = shown or _(
                "The team says that the law does not call for it, but its answers show no exemption. "
                "It wrote: “{words}”"
            ).format(words=held.reference(paper))
        yield _paper(cycle, held, paper, said, is_wanting=is_wanting)
    # Retyping what the supplier signed does not undo it.
    if Papers.Outcome.BEYOND in (held.test_outcome, held.pack and held.pack.gave.get("test_outcome")):
        said = _("The supplier itself reports a gap between groups that is beyond its limits.")
        yield _paper(cycle, held, "tests", said, is_wanting=True)


def _paper(cycle: Cycle, held: Papers, paper: str, said: str, *, is_wanting: bool) -> Check:
    """Its evidence is this paper alone, so that a waiver outlasts the arrival of another."""
    key, label = f"supplier.{paper}", message("evidence.paper", paper=paper)
    content = [held.supplier, held.system, *(getattr(held, name) for name in PARTS[paper])]
    summary = choice(held, paper)
    if reference := held.reference(paper):
        summary = message("evidence.named", name=summary, words=reference)
    evidence = [Evidence(key, canonical.digest("content", content), label, summary)]
    if not is_wanting:
        return Check(key, str(label), Status.DONE, said, cycle.project.url("supplier"), evidence=evidence)
    link, action = cycle.project.url("supplier"), _("See the supplier's papers")
    return Check(key, str(label), Status.ATTENTION, said, link, action, evidence, waivable=True)


def _grounds(named: Callable[[Cycle, Papers], list[str]], cycle: Cycle, held: Papers) -> list[Message]:
    with language.english():
        return [message("evidence.ground", ground=each) for each in named(cycle, held)]


def _summary(cycle: Cycle, held: Papers) -> Message:
    """It stands wherever a result would, so it says whose word it is and what is missing."""
    sentences = [message("evidence.supplied", supplier=held.supplier, system=held.system)]
    if held.has("tests"):
        groups = _grounds(selectors.tested_groups, cycle, held)
        sentences.append(message(f"evidence.supplier_{held.test_outcome}", groups=groups))
        if not held.tested_population:
            sentences.append(message("evidence.supplier_no_population"))
        if left_out := _grounds(selectors.untested_groups, cycle, held):
            sentences.append(message("evidence.supplier_left_out", groups=left_out))
    else:
        sentences.append(message("evidence.supplier_no_tests"))
    if held.pack and not held.pack.confirmed:
        sentences.append(message("evidence.supplier_unconfirmed"))
    if held.pack and "tests" in held.pack.gave and not held.is_as_signed(*PARTS["tests"]):
        sentences.append(message("evidence.supplier_edited"))
    lacking = [paper for paper in PAPERS if paper != "tests" and held.lacks(paper)]
    if held.has_unnamed_entry:
        lacking.append("registration")
    if lacking:
        papers = [message("evidence.paper", paper=paper) for paper in lacking]
        sentences.append(message("evidence.papers_missing", papers=papers))
    if spared := [paper for paper in PAPERS if getattr(held, paper) == Papers.State.NOT_OWED]:
        papers = [message("evidence.paper", paper=paper) for paper in spared]
        sentences.append(message("evidence.papers_not_owed", papers=papers))
    return in_turn(*sentences)
