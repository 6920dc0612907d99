"""Every route, against every role, an outsider and an anonymous visitor."""

from copy import deepcopy
from importlib import import_module
from pkgutil import iter_modules

import pytest
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from fbd_engine import gates
from fbd_engine.core.phases import Phase
from fbd_engine.models import AuditEvent, Project
from fbd_engine.services import projects, tokens
from tests import routes as areas
from tests.routes import NOBODY, PEOPLE, ROWS
from tests.team import Team, table
from tests.words import visible

AREAS = [import_module(f"tests.routes.{each.name}") for each in iter_modules(areas.__path__)]
ACCESS = {name: methods for area in AREAS for name, methods in area.ACCESS.items()}
MULTIPART = {name for area in AREAS for name in getattr(area, "MULTIPART", ())}


def routes(patterns=None, inherited=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        arguments = (*inherited, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, arguments)
        else:
            yield pattern.name, arguments


def test_every_route_has_an_entry():
    assert sorted(name or "a route with no name" for name, _ in routes()) == sorted(ACCESS)


def share_gates(team, monkeypatch):
    """Many pages work out gates. Thousands of requests meet this one state, so they do so once."""
    known, current, events = team.cycle, Project.current_cycle, AuditEvent.objects.count()
    for phase in Phase:
        gates.gate(known, phase)

    def with_gates(project):
        cycle = current(project)
        if cycle == known and AuditEvent.objects.count() == events:
            cycle.memo.update(known.memo)
        return cycle

    monkeypatch.setattr(Project, "current_cycle", with_gates)


@pytest.fixture
def addresses(team, monkeypatch):
    """An address for each route, in a released project in which each of them leads somewhere."""
    team.to_deployment(scoping={"activities": ["use"], "changes_made": []}).document().approve(
        Phase.DEPLOYMENT
    )
    team.issue()
    team.release()
    found = addresses_in(team)
    share_gates(team, monkeypatch)
    return found


def addresses_in(team):
    values = {name: value for area in AREAS for name, value in area.arguments(team).items()}

    def key(name):
        if name.endswith(("-run", "-analysis")):
            return values["analysis_id"] if name.endswith("analysis") else team.nominated.pk
        if name.endswith("-dataset"):
            return values["dataset_id"]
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


@pytest.mark.slow
def test_each_person_can_use_exactly_the_routes_that_their_role_allows_and_only_the_team_sees_rows(
    team, addresses
):
    wrong, saw_rows, hard_going = [], set(), {}
    for person in PEOPLE:
        client = Client()
        if person != "anonymous":
            client.force_login(getattr(team, person))
        cookies, events = client.cookies, AuditEvent.objects.count()
        for name, address in addresses.items():
            # No page takes the last two, which the owner, who has the most rights, shows for everyone.
            every = name.startswith("api-") or person == "owner"
            for method in ("get", "post", "put", "delete")[: 4 if every else 2]:
                with transaction.atomic():
                    client.cookies = deepcopy(cookies)
                    options = (
                        {"content_type": "application/json"}
                        if name.startswith("api-") and name not in MULTIPART and method != "get"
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
                    if method == "get" and (faults := visible.faults(response)):
                        hard_going[name] = faults
                    if b"secret-Female" in response.getvalue():
                        saw_rows.add(person)
                    transaction.set_rollback(True)
    assert not wrong, wrong
    assert saw_rows == ROWS
    # The only walk over every route. tests/words/test_length.py has fewer, with more in them.
    assert hard_going == {}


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
