"""Every system that a person can see, and the reviews that are waiting."""

import json
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from compliance.desk import spreadsheets, standing
from compliance.desk.models import Verification
from compliance.models import Statement
from fairbridge.core.classification import LABELS
from fbd_engine.core import canonical, language
from fbd_engine.core.language import gettext
from fbd_engine.core.messages import say
from fbd_engine.core.phases import Phase
from fbd_engine.models import Membership, Project, Role, Submission, User
from fbd_engine.progress import PHASE_NAMES
from fbd_engine.services import ledger
from fbd_engine.templatetags.fbd import tag_words

#: How many out-of-date lines one request works out. The worker does the rest, and they are marked meanwhile.
PER_PAGE, PER_EXPORT = 10, 200

CONCERNS = {
    "any": _("Need attention"),
    "lapsed": _("Lapsed approvals"),
    "waiver": _("Waivers ending in 30 days"),
    "alerts": _("With open alerts or incidents"),
    "legal": _("Legal date in 90 days"),
    "review": _("Awaiting review"),
}
_FIELDS = (
    *("cycle", "phase", "state", "risk", "verdict", "live", "lapsed", "waivers", "waiver_ends"),
    *("alerts", "breach", "incidents", "legal_date", "legal_reason"),
)


def _concerns() -> dict[str, Q]:
    today = timezone.localdate()
    return {
        "any": Q(standing__urgency__gt=0) | Q(unverified=True),
        "lapsed": Q(standing__state="stale"),
        "waiver": Q(standing__waiver_ends__lte=today + standing.WAIVER_NOTICE),
        "alerts": Q(standing__alerts__gt=0) | Q(standing__incidents__gt=0),
        "legal": Q(standing__legal_date__lte=today + standing.LEGAL_NOTICE),
        "review": Q(standing__in_review=True),
    }


def systems(
    projects: QuerySet[Project], *, archived: bool = False, most: int = PER_PAGE
) -> QuerySet[Project]:
    """The projects with their standing, the most urgent first."""
    projects = projects.filter(is_quick=False, archived__isnull=not archived)
    standing.catch_up(projects, most=most)
    unverified = Exists(Verification.objects.filter(chain=OuterRef("pk"), sound=False))
    found = standing.with_freshness(projects).annotate(unverified=unverified).select_related("standing")
    return found.order_by("-unverified", F("standing__urgency").desc(nulls_first=True), "name", "created")


def counts(found: QuerySet[Project]) -> dict[str, int]:
    """How many have each concern, among those that are up to date, and how many are not."""
    totals = {key: Count("pk", filter=concern) for key, concern in _concerns().items()}
    known = found.filter(Q(fresh=True)).aggregate(all=Count("pk"), **totals)
    everything = found.count()
    return known | {"all": everything, "rechecking": everything - known["all"]}


def narrowed(found: QuerySet[Project], filters: Mapping[str, Any]) -> QuerySet[Project]:
    """A line that is out of date might match, so no filter but the name hides it."""
    wanted = Q(**{f"standing__{name}": filters[name] for name in ("risk", "phase") if filters.get(name)})
    if verdict := filters.get("verdict"):
        wanted &= Q(standing__verdict="" if verdict == "none" else verdict) | Q(standing__live=verdict)
    if filters.get("concern"):
        wanted &= _concerns()[filters["concern"]]
    if filters.get("name"):
        found = found.filter(name__icontains=filters["name"])
    return found.filter(wanted | Q(fresh=False) | Q(standing__state="unreadable")) if wanted else found


def complete(projects: QuerySet[Project], filters: Mapping[str, Any]) -> QuerySet[Project]:
    """For an export or the API, which can wait longer than a page for lines to be worked out."""
    return narrowed(systems(projects, archived=bool(filters["archived"]), most=PER_EXPORT), filters)


def line(project: Any) -> dict[str, Any]:
    """Plain data on one of `systems`. Nothing of an out-of-date standing is given."""
    known = {name: getattr(project.standing, name) if project.fresh else None for name in _FIELDS}
    if not project.fresh or known["state"] == "unreadable":
        known = dict.fromkeys(_FIELDS) | {"state": known["state"] or "rechecking"}
    return known | {
        "slug": project.slug,
        "name": project.name,
        "is_example": bool(project.example),
        "archived": project.archived,
        "unverified": project.unverified,
        "verdict": known["verdict"] or None,
        "live": known["live"] or None,
        "legal_reason": known["legal_reason"] and _reason(known["legal_reason"]),
        "class_name": gettext(LABELS.get(known["risk"] or "", "")),
        "phase_name": str(PHASE_NAMES[Phase(known["phase"])]) if known["phase"] else "",
        "lapsed_names": [str(PHASE_NAMES[Phase(each)]) for each in known["lapsed"] or []],
    }


def _reason(stored: str) -> str:
    """It is a stored message, or English from an earlier version."""
    return say(json.loads(stored)) if stored.startswith("{") else stored


def _spreadsheet(found: Iterable[Project], kind: str) -> bytes:
    rows = [
        {
            "System": each["name"],
            "Slug": each["slug"],
            "Class": each["class_name"],
            "Cycle": each["cycle"],
            "Phase": each["phase_name"],
            "State": tag_words(each["state"]),
            "Verdict": tag_words(each["verdict"]),
            "Live verdict": tag_words(each["live"]),
            "Lapsed approvals": "; ".join(each["lapsed_names"]),
            "Waivers": each["waivers"],
            "First waiver ends": each["waiver_ends"],
            "Open alerts": each["alerts"],
            "Limit broken in service": {True: "yes", False: "no", None: None}[each["breach"]],
            "Open incidents": each["incidents"],
            "Next legal date": each["legal_date"],
            "What is due": each["legal_reason"],
            "Audit trail": "Does not verify" if each["unverified"] else "",
            "Made-up example": "yes" if each["is_example"] else "",
        }
        for each in map(line, found)
    ]
    return spreadsheets.write(list(rows[0]) if rows else ["System"], (row.values() for row in rows), kind)


def export(found: Iterable[Project], kind: str, *, actor: User) -> bytes:
    with language.english():
        data = _spreadsheet(projects := list(found), kind)
    with ledger.system_chain() as chain:
        ledger.append(
            chain,
            actor,
            "portfolio.exported",
            chain,
            {"count": len(projects), "sha256": canonical.sha256(data)},
        )
    return data


def queue(projects: QuerySet[Project], user: User) -> tuple[list[dict[str, Any]], int]:
    """The phases and incident reports that await review, oldest first, and how many projects lag."""
    unreviewed = Submission.objects.filter(cycle__project=OuterRef("pk"), cycle__is_open=True, review=None)
    reports = Statement.objects.filter(cycle__project=OuterRef("pk"), subject__isnull=False)
    candidates = projects.filter(Exists(unreviewed) | Exists(reports))
    standing.catch_up(candidates, most=3 * PER_PAGE)
    members = Membership.objects.filter(project=OuterRef("pk"))
    found: list[Any] = list(
        standing.with_freshness(candidates)
        .select_related("standing")
        .annotate(
            role=Subquery(members.filter(user=user).values("role")),
            staffed=Exists(members.filter(role=Role.REVIEWER, user__is_active=True)),
        )
    )
    names, now = {str(each.pk): str(each) for each in User.objects.all()}, timezone.now()
    waiting = [
        {
            "slug": project.slug,
            "name": project.name,
            "phase": each["phase"],
            "incident": each.get("incident"),
            "phase_name": str(PHASE_NAMES[Phase(each["phase"])]),
            "submitted": (since := datetime.fromisoformat(each["since"])),
            "days": (now - since).days,
            "submitted_by": names[each["by"]],
            "approved_before": each["again"],
            "yours": _may_decide(project, str(user.pk) in each["involved"]),
            "has_reviewer": project.staffed or project.single_person,
        }
        for project in found
        if project.fresh
        for each in project.standing.waiting
    ]
    return sorted(waiting, key=lambda each: each["submitted"]), sum(not each.fresh for each in found)


def _may_decide(project: Any, involved: bool) -> bool:
    if project.single_person:
        return project.role in (Role.OWNER, Role.REVIEWER)
    return project.role == Role.REVIEWER and not involved
