"""How many queries each page may make, and that none makes more as a project grows."""

import pytest
from django.core.cache import cache
from django.db import connection, transaction
from django.db.models.signals import post_init
from django.test import Client
from django.test.utils import CaptureQueriesContext

from experimenter.models import RunResult
from experimenter.views.panels import RUNS_PER_PAGE
from fbd_engine.core.phases import Phase
from fbd_engine.services import reviews
from tests.team import table
from tests.test_access import ACCESS, addresses_in

#: For every GET route that is not named below, new ones included.
USUAL = 25
FORGOTTEN = "page-after-a-write"
#: Ceilings with a little room, for the routes that work out gates, draft documents or verify the trail.
#: Verifying takes one query for each kind of record.
ROUTES_BY_BUDGET = {
    40: "project retention api-retention api-gate api-raw-file raw-file api-stress-actions waive submit "
    "review api-compare-releases api-since-release api-events-export trail-export purge supplier "
    "harmful-rows api-harmful-rows",
    60: "api-documents api-document issued document document-copy system-trail stress-test since-release "
    "runs phase phase-development phase-deployment api-projects api-project model-submission "
    "api-model-submission",
    75: "api-draft draft api-draft-file draft-file api-document-changes document-changes past "
    f"phase-monitoring {FORGOTTEN}",
    95: "api-incident-report api-incident-report-file incident-report incident-report-file "
    "projects api-portfolio portfolio-export api-portfolio-export queue api-queue documents api-readiness",
    130: "trail api-integrity",
    180: "api-release-gate",
}
BUDGETS = {name: budget for budget, names in ROUTES_BY_BUDGET.items() for name in names.split()}


def count_queries(team, addresses):
    clients = {person: Client() for person in ("owner", "reviewer", "admin")}
    for person, client in clients.items():
        client.force_login(getattr(team, person))

    def count(person, address):
        with transaction.atomic(), CaptureQueriesContext(connection) as queries:
            reply = clients[person].get(address)
            reply.getvalue()
            transaction.set_rollback(True)
        assert reply.status_code not in (401, 403, 404, 405), address
        return len(queries)

    cache.clear()
    counts = {FORGOTTEN: count("owner", team.project.url("team"))}
    for phase in Phase:
        counts[f"phase-{phase}"] = count("owner", team.project.url("phase", phase))
    for name, address in addresses.items():
        if allowed := [person for person in clients if person in ACCESS[name].get("get", ())]:
            counts[name] = count(allowed[0], address)
    return counts


def grow(team, number):
    team.run(team.data(table(size=200 + number)), seed=number)
    team.batch(table(size=1000 + number), weeks=number + 1)
    reviews.comment(team.project, Phase.DEVELOPMENT, actor=team.reviewer, text=f"Remark {number}")


@pytest.mark.slow
def test_every_route_keeps_to_its_budget_however_many_runs_datasets_batches_and_events_there_are(team):
    addresses = addresses_in(team.to_monitoring())
    grow(team, 1)
    before = count_queries(team, addresses)
    for number in (2, 3):
        grow(team, number)
    after = count_queries(team, addresses)

    grown = {name: (before[name], count) for name, count in after.items() if count > before[name]}
    over = {name: count for name, count in before.items() if count > BUDGETS.get(name, USUAL)}
    assert (grown, over) == ({}, {})
    assert BUDGETS.keys() <= before.keys()


def test_a_comment_works_out_its_gate_once_and_a_refused_one_keeps_its_form(team, client, monkeypatch):
    client.force_login(team.scope().owner)
    address, checked = team.project.url("comment", Phase.SCOPING), []
    monkeypatch.setattr("fairbridge.gates.readiness_answered", lambda cycle: checked.append(cycle) or [])
    assert client.post(address, {"text": "In general."}).status_code == 302
    assert len(checked) == 1
    assert client.post(address, {"text": "On the class.", "about": "class"}).status_code == 302
    refused = client.post(address, {"text": "On nothing.", "about": "nothing"})
    assert (refused.status_code, "On nothing." in refused.text) == (400, True)
    assert [str(said.about) for said in reviews.comments(team.cycle, Phase.SCOPING)] == ["", "AI Act class"]


@pytest.fixture
def results_read():
    read = []

    def note(instance, **_):
        read.append(instance)

    post_init.connect(note, RunResult)
    yield read
    post_init.disconnect(note, RunResult)


def test_runs_are_listed_a_page_at_a_time_and_only_their_results_are_read(team, client, results_read):
    team.to_development().data(table(size=100))
    runs = [team.run(seed=seed) for seed in range(RUNS_PER_PAGE + 4)]
    client.force_login(team.owner)

    def opened(*page, **query):
        results_read.clear()
        return client.get(team.project.url(*page), query).text

    first = opened("phase", Phase.DEVELOPMENT)
    assert [run for run in runs if run.title in first] == runs[4:]
    assert ("?page=2#runs" in first, len(results_read) < len(runs)) == (True, True)
    second = opened("phase", Phase.DEVELOPMENT, page=2)
    assert [run for run in runs if run.title in second] == runs[:4]
    for page in ("project", "curation"):
        opened(page)
        assert len(results_read) <= 2
