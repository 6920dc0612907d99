"""The cases and projects that a new project can start from, and what each proposes to it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from django.db.models import QuerySet
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from fairbridge import selectors
from fairbridge.core.answers import parse_answers
from fairbridge.core.proposals import Proposal, Source, from_case
from fairbridge.core.results import ProposedRisk
from fairbridge.core.schema import Section
from fairbridge.models import Answer, Risk, Stakeholder
from fbd_engine import access, gates, progress, wiring
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.endings import ending
from fbd_engine.models import Cycle, Project, Role, User

#: Goes before a project's slug. No case's key has a hyphen.
_COPY = "copy-"


def may_start(cycle: Cycle) -> bool:
    """Until something is adopted or put to a reviewer. It reads no gate, so that a gate can ask."""
    if not cycle.is_open or cycle.number > 1 or not selectors.evaluation(cycle).book.cases:
        return False
    return not progress.submissions(cycle) and selectors.latest_plan(cycle) is None


def obstacle(cycle: Cycle) -> str:
    if not selectors.evaluation(cycle).book.cases:
        return _("This project's rule packs have no cases. The Rules page shows any newer ones.")
    if not may_start(cycle) or gates.approvals_from(cycle, Phase.SCOPING):
        return _("This project is under way, so it cannot start from a case. Change its answers one by one.")
    return ""


def own_projects(cycle: Cycle, actor: User) -> QuerySet[Project]:
    """The others in which this person can edit, and which have answers to copy."""
    return (
        access.visible_projects(actor)
        .filter(memberships__user=actor, memberships__role__in=[Role.OWNER, Role.CONTRIBUTOR])
        .filter(pk__in=Answer.objects.values("cycle__project"))
        .exclude(pk=cycle.project_id)
        .order_by("name")
    )


def titles(cycle: Cycle) -> dict[str, str]:
    return {key: case.title for key, case in selectors.evaluation(cycle).book.cases.items()}


def copies(projects: QuerySet[Project]) -> dict[str, str]:
    return {_COPY + project.slug: project.name for project in projects}


def find(cycle: Cycle, key: str, projects: QuerySet[Project]) -> Source:
    book = selectors.evaluation(cycle).book
    if key in book.cases:
        return from_case(book, book.cases[key])
    if key.startswith(_COPY) and (project := projects.filter(slug=key.removeprefix(_COPY)).first()):
        return _from_project(cycle, project)
    raise InputError(
        _("There is no case, and no project of yours to copy, by the key “{key}”.").format(key=key)
    )


def _from_project(cycle: Cycle, project: Project) -> Source:
    other = project.current_cycle()
    counted, plan = selectors.evaluation(other).counted, selectors.latest_plan(other)
    saved = {key: answer for key, answer in selectors.answers(other).items() if key in counted}
    return Source(
        key=_COPY + project.slug,
        title=project.name,
        answers=selectors.accepted(selectors.evaluation(cycle).book, saved),
        people=[each.title for each in _affected(other)],
        risks={risk.suggestion or risk.key.hex: _as_proposed(risk) for risk in selectors.risks(other)},
        limits={key: limit for key, limit in plan.limits.items() if limit is not None} if plan else {},
        stress=plan.stress if plan else {},
        is_copy=True,
    )


def _as_proposed(risk: Risk) -> ProposedRisk:
    values = {name: getattr(risk, name) for name in ProposedRisk.__annotations__}
    return cast(ProposedRisk, values | {"group": risk.group or ""})


def _affected(cycle: Cycle) -> list[Stakeholder]:
    return [each for each in selectors.stakeholders(cycle) if each.kind == Stakeholder.Kind.AFFECTED]


def propose(cycle: Cycle, source: Source, answers: Mapping[str, Any] | None = None) -> Proposal:
    """What ``source`` adds to the project, once the team has also given ``answers``."""
    saved, lines = selectors.evaluation(cycle), selectors.lines(cycle, Risk)
    taken = {risk.suggestion for risk in lines} | {risk.title for risk in lines}
    source = replace(
        source,
        risks={key: risk for key, risk in source.risks.items() if not taken & {key, risk["title"]}},
    )
    return Proposal(
        source,
        saved,
        parse_answers(saved.book, answers or {}),
        shared=selectors.organisation_answers(),
        goes_on=not saved.needed_in(Section.CLASSIFICATION) and ending(cycle) is None,
        has_people=bool(_affected(cycle)),
        has_results=import_string(wiring.HAS_RESULTS)(cycle),
    )
