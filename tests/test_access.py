"""Every route, against every role, an outsider and an anonymous visitor."""

import pytest
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from experimenter.services import analyses
from fbd_engine.core.phases import Phase
from fbd_engine.models import AuditEvent
from fbd_engine.services import jobs, projects, tokens
from tests.team import Team, table

PEOPLE = ("owner", "contributor", "reviewer", "auditor", "officer", "outsider", "admin", "anonymous")
EVERYONE = set(PEOPLE)
SIGNED_IN = EVERYONE - {"anonymous"}
READ = {"owner", "contributor", "reviewer", "auditor", "officer"}
ROWS = {"owner", "contributor", "reviewer"}
EDIT = {"owner", "contributor"}
REVIEW = {"reviewer"}
MANAGE = {"owner"}
ADMIN = {"admin"}
NOBODY = set()

FORM, READ_EDIT, READ_ONLY = {"get": EDIT, "post": EDIT}, {"get": READ, "post": EDIT}, {"get": READ}

#: Route name to who may use each method. Any method that is not listed must work for nobody.
ACCESS = {
    "health": {"get": EVERYONE},
    "sign-in": {"get": EVERYONE, "post": EVERYONE, "put": EVERYONE},
    "sign-out": {"post": SIGNED_IN},
    "setup": {"get": NOBODY},
    "projects": {"get": SIGNED_IN},
    **{
        name: {"get": SIGNED_IN, "post": SIGNED_IN}
        for name in ("new-project", "password", "tokens", "api-projects")
    },
    "revoke-token": {"post": {"owner"}},
    **{name: {"get": ADMIN, "post": ADMIN} for name in ("accounts", "account")},
    **{name: {"get": SIGNED_IN} for name in ("api-schema", "api-docs")},
    **dict.fromkeys(
        [
            "project",
            "phase",
            "answers",
            "stakeholders",
            "risks",
            "plan-version",
            "dataset",
            "document",
            "trail",
            "api-gate",
            "api-advice",
            "api-run",
            "api-draft",
            "api-document",
            "api-events",
        ],
        READ_ONLY,
    ),
    **dict.fromkeys(
        [
            "submit",
            "release",
            "reevaluate",
            "new-stakeholder",
            "stakeholder",
            "withdraw-stakeholder",
            "feedback",
            "new-risk",
            "risk",
            "withdraw-risk",
            "upload",
            "upload-batch",
            "values",
            "new-run",
        ],
        FORM,
    ),
    **dict.fromkeys(
        [
            "decision",
            "job",
            "questions",
            "plan",
            "tasks",
            "run",
            "monitoring-plan",
            "statements",
            "draft",
            "api-releases",
            "api-reevaluations",
            "api-answers",
            "api-stakeholders",
            "api-feedback",
            "api-risks",
            "api-plans",
            "api-tasks",
            "api-datasets",
            "api-runs",
            "api-monitoring-plan",
            "api-batches",
            "api-statements",
            "api-documents",
        ],
        READ_EDIT,
    ),
    **{
        name: {"post": EDIT}
        for name in (
            *("api-submissions", "api-decisions", "api-preview", "api-withdraw-stakeholder"),
            *("api-withdraw-risk", "api-uploads", "api-nomination"),
        )
    },
    **{name: {"put": EDIT} for name in ("api-stakeholder", "api-risk")},
    **{name: {"get": READ, "post": REVIEW} for name in ("review", "sign-off")},
    **{name: {"post": REVIEW} for name in ("api-reviews", "api-waivers", "api-sign-offs")},
    **{name: {"get": READ, "post": MANAGE} for name in ("team", "rules", "api-members", "api-rules")},
    **{name: {"post": MANAGE} for name in ("remove-member", "api-single-person")},
    **{name: {"get": ROWS} for name in ("rows", "api-upload-preview")},
    **{name: {"post": READ} for name in ("bundle", "api-bundle")},
    "waive": {"get": REVIEW, "post": REVIEW},
    "single-person": {"get": MANAGE, "post": MANAGE},
    "rename": {"get": MANAGE, "post": MANAGE},
    "api-project": {"get": READ, "put": MANAGE},
    "quick-audit": {"get": SIGNED_IN, "post": SIGNED_IN},
    "profile": FORM,
    **dict.fromkeys(("quick", "analysis", "api-analyses", "api-analysis"), READ_ONLY),
    **{name: {"post": EDIT} for name in ("audit-outcomes", "api-audits", "api-profiles")},
    **{f"{api}export-{noun}": READ_ONLY for api in ("", "api-") for noun in ("run", "analysis")},
    **{f"{api}reproduce-{noun}": {"post": ROWS} for api in ("", "api-") for noun in ("run", "analysis")},
    "columns": {"get": EDIT},
    "api-member": {"delete": MANAGE},
    "api-job": {"get": READ, "delete": EDIT},
}


def routes(patterns=None, inherited=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        arguments = (*inherited, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, arguments)
        else:
            yield pattern.name, arguments


def test_every_route_has_an_entry():
    assert sorted(name or "a route with no name" for name, _ in routes()) == sorted(ACCESS)


@pytest.fixture
def addresses(team):
    """An address for each route, in a released project in which each of them leads somewhere."""
    team.to_deployment(scoping={"activities": ["use"], "changes_made": []}).document().approve(
        Phase.DEPLOYMENT
    )
    document = team.issue()
    team.release()
    tokens.create_token(actor=team.owner, project=team.project, name="Pipeline")
    analysis = analyses.start_audit(team.project, team.dataset, actor=team.owner)
    jobs.perform_now(analysis.job)
    values = {
        "analysis_id": analysis.pk,
        "kind": "csv",
        "slug": team.project.slug,
        "phase": Phase.DEVELOPMENT,
        "user_id": team.auditor.pk,
        "username": "auditor",
        "token_id": team.owner.tokens.get().pk,
        "job_id": team.nominated.job_id,
        "run_id": team.nominated.pk,
        "upload_id": team.dataset.upload_id,
        "dataset_id": team.dataset.pk,
        "document_id": document.pk,
        "section": "classification",
        "method": "reweighing",
        "version": 1,
    }

    def key(name):
        if "export" in name or "reproduce" in name:
            return analysis.pk if name.endswith("analysis") else team.nominated.pk
        special = {"waive": "limit.demographic_parity", "questions": "purpose"}
        return special.get(name, team.risk.key if "risk" in name else team.stakeholder.key)

    return {
        name: reverse(
            name,
            kwargs={each: key(name) if each in ("key", "record_id") else values[each] for each in arguments},
        )
        for name, arguments in routes()
    }


def is_refusal(response):
    return response.status_code in (401, 403, 404, 405) or response.get("Location", "").startswith(
        "/sign-in/?next="
    )


def test_each_person_can_use_exactly_the_routes_that_their_role_allows(team, addresses):
    wrong = []
    for person in PEOPLE:
        for name, address in addresses.items():
            for method in ("get", "post", "put", "delete"):
                with transaction.atomic():
                    client, events = Client(), AuditEvent.objects.count()
                    if person != "anonymous":
                        client.force_login(getattr(team, person))
                    options = (
                        {"content_type": "application/json"}
                        if name.startswith("api-") and name != "api-uploads" and method != "get"
                        else {}
                    )
                    response = getattr(client, method)(address, **options)
                    allowed = person in ACCESS[name].get(method, NOBODY)
                    if is_refusal(response) == allowed or (
                        not allowed and AuditEvent.objects.count() != events
                    ):
                        wrong.append((person, method, name, response.status_code))
                    if person == "anonymous" and name.startswith("api-") and name != "api-docs":
                        assert response.status_code in (401, 403)
                    transaction.set_rollback(True)
    assert not wrong, wrong


def test_nothing_that_an_auditor_or_officer_can_read_holds_a_raw_row(team, addresses):
    def everything_read_by(user):
        client = Client()
        client.force_login(user)
        return b"".join(client.get(address, follow=True).getvalue() for address in addresses.values())

    assert b"secret-Female-1" in everything_read_by(team.reviewer)
    assert b"secret-Female" not in everything_read_by(team.auditor) + everything_read_by(team.officer)


def test_a_projects_records_cannot_be_reached_through_another_project(team, addresses, client):
    other = Team("Other").to_development()
    client.force_login(team.owner)
    for name in (
        "run",
        "dataset",
        "rows",
        "columns",
        "job",
        "document",
        "api-run",
        "api-job",
        "api-upload-preview",
        "api-document",
    ):
        assert client.get(addresses[name].replace("/loans/", "/other/")).status_code == 404
    reply = client.post(
        other.project.url("api-runs"), {"dataset": str(team.dataset.pk)}, content_type="application/json"
    )
    assert reply.status_code == 400


def bearer(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})


def test_a_token_works_for_its_own_project_only_and_never_for_pages(team):
    other = projects.create_project(actor=team.owner, name="Other")
    api = bearer(tokens.create_token(actor=team.owner, project=team.project, name="Pipeline"))
    assert [each["slug"] for each in api.get("/api/v1/projects/").json()] == ["loans"]
    assert api.get(other.url("api-project")).status_code == 404
    assert (
        api.post("/api/v1/projects/", {"name": "Third"}, content_type="application/json").status_code == 403
    )
    assert api.get(team.project.url()).status_code == 302


def test_a_token_has_no_more_rights_than_its_user_has_now(team):
    secret = tokens.create_token(actor=team.contributor, project=team.project, name="Pipeline")
    assert secret not in str(list(team.contributor.tokens.values()))

    def answer():
        body = {"answers": {"is_ai": True}}
        return (
            bearer(secret)
            .post(team.project.url("api-answers"), body, content_type="application/json")
            .status_code
        )

    assert answer() == 200
    projects.set_member(team.project, actor=team.owner, username="contributor", role="auditor")
    assert answer() == 403
    projects.remove_member(team.project, actor=team.owner, user=team.contributor)
    assert answer() == 404
    tokens.revoke_token(team.contributor.tokens.get(), actor=team.contributor)
    assert answer() == 401


def test_an_upload_by_a_reader_is_refused_before_it_is_stored(team, settings):
    team.to_development()
    team.owner = team.auditor
    with pytest.raises(PermissionDenied):
        team.upload(table())
    assert not (settings.MEDIA_ROOT / str(team.project.pk)).exists()
