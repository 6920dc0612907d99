"""Where each document stands, and each item in it."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from typing import TypedDict

from django.urls import NoReverseMatch
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from compliance import endings, selectors
from compliance.core import editions
from compliance.documents import drafts, standing
from compliance.documents.appendix import late_blocks
from compliance.documents.outline import Link, Outline
from compliance.documents.outlines import OUTLINES
from compliance.models import Document
from compliance.prompts import PROMPTS
from experimenter.monitoring import selectors as monitoring
from fairbridge.core.wording import shown
from fbd_engine.core import language
from fbd_engine.models import Cycle, Project

#: The type of block that says why a section has this status.
_EXPLAINS = {"missing": "gap", "not_applicable": "absent"}


class PageLink(TypedDict):
    label: str
    url: str


class ItemStatus(TypedDict):
    number: str
    reference: str
    title: str
    status: str
    links: list[PageLink]
    reason: str


@dataclass(frozen=True)
class Readiness:
    outline: Outline
    subject: int | None
    title: str
    link: str
    #: The law that calls for it. Empty if none does.
    duty: str
    items: list[ItemStatus]
    issued: Document | None
    was_issued: bool
    obstacle: str
    #: The last day for a provider to report an incident, until it is reported.
    deadline: date | None

    @property
    def counts(self) -> Counter[str]:
        return Counter(item["status"] for item in self.items)

    @property
    def first_gap(self) -> ItemStatus | None:
        return next((item for item in self.items if item["status"] == "missing"), None)

    @property
    def state(self) -> str:
        if self.issued:
            return "issued"
        if self.was_issued:
            return "superseded"
        return "draft" if self.obstacle else "ready"


def draft_address(project: Project, kind: str, subject: int | None = None, into: str = "") -> str:
    page = project.url("incident-report", subject) if subject else project.url("draft", OUTLINES[kind].slug)
    return f"{page}?language={into}" if into else page


def scope(kind: str, subject: int | None) -> str:
    """The query that narrows the statements and attachments pages to one document."""
    return "?" + urlencode({"incident": subject} if subject else {"document": kind})


def address(project: Project, link: Link, kind: str, subject: int | None) -> str:
    _words, route, *arguments = link
    if route == "statements":
        return f"{project.url(route)}{scope(kind, subject)}#id_{arguments[0]}"
    if route == "attachments":
        return f"{project.url(route)}{scope(kind, subject)}&item={arguments[0]}"
    try:
        return project.url(route, *arguments)
    except NoReverseMatch:
        # Issued content can outlive a page that it once led to.
        return project.url()


def _label(link: Link) -> str:
    """A statement's label may be made of two sentences, so a catalogue cannot look it up."""
    with language.english():
        is_own = link[1] == "statements" and link[2] in PROMPTS and link[0] == str(PROMPTS[link[2]].label)
    return str(PROMPTS[link[2]].label) if is_own else shown(link[0])


def links_of(project: Project, section: editions.Section, kind: str, subject: int | None) -> list[PageLink]:
    return [
        {"label": _label(link), "url": address(project, link, kind, subject)} for link in section["links"]
    ]


def _status(section: editions.Section, links: list[PageLink]) -> ItemStatus:
    explaining = _EXPLAINS.get(section["status"])
    return {
        "number": section["number"],
        "reference": section["reference"],
        "title": section["title"],
        "status": section["status"],
        "links": links,
        "reason": " ".join(block["text"] for block in section["blocks"] if block["type"] == explaining),
    }


def of(cycle: Cycle, kind: str, subject: int | None = None) -> Readiness:
    issued = standing.current(cycle, kind, subject)
    if issued:
        late = issued.appendix["late"]
    elif subject:
        late = {}
    else:
        late = late_blocks(cycle, kind, {})
    content = drafts.draft(cycle, kind, subject).content
    sections = [editions.completed(section, late) for section in content["sections"]]
    duty = drafts.due(cycle).get(kind, "")
    sources = drafts.grounds(cycle, kind, subject).sources
    outline, incident = drafts.outline_of(kind, sources), sources.reported
    if incident:
        duty = _("AI Act Art 26(5)") if incident.is_buyers else _("AI Act Art 73")
    return Readiness(
        deadline=incident.deadline if incident and not (incident.reported_on or incident.is_buyers) else None,
        outline=outline,
        subject=subject,
        title=f"{outline.label} {subject or ''}".strip(),
        link=draft_address(cycle.project, kind, subject),
        duty=shown(duty),
        items=[_status(section, links_of(cycle.project, section, kind, subject)) for section in sections],
        issued=issued,
        was_issued=any(
            subject or document.cycle_id == cycle.pk for document in selectors.versions(cycle, kind, subject)
        ),
        obstacle="" if issued else standing.obstacle(cycle, kind, subject),
    )


def of_all(cycle: Cycle) -> list[Readiness]:
    """Reports of serious incidents first, since their time is short. Then what is due, then the rest."""
    reports = [
        of(cycle, drafts.INCIDENT_REPORT, incident.number)
        for incident in monitoring.incidents(cycle.project)
        if incident.serious
    ]
    kinds = drafts.offered(cycle) if drafts.can_draft(cycle) else []
    if (ending := endings.ending(cycle)) and (ending.link or ending.documents):
        kinds = list(dict.fromkeys([*endings.kinds(cycle), *kinds]))
    return reports + sorted((of(cycle, kind) for kind in kinds), key=lambda readiness: not readiness.duty)
