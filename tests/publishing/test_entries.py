import json
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from compliance.commands import publish
from compliance.publishing import catalogue, connections, listings, metadata, steps
from compliance.publishing.models import Entry
from fbd_engine import integrity
from fbd_engine.client import Client, Refused, _refusal
from fbd_engine.core.errors import Blocked, InputError, Unavailable
from fbd_engine.models import AuditEvent
from tests.publishing.conftest import NAMES, connect
from tests.team import table

CREATE = "POST /v2/educational_resources"


def describe(team, kind="learning_resource", **typed):
    typed = {"name": "A guide", "description": "How we test.", "address": "https://example.invalid/A"} | typed
    return listings.describe(team.project, actor=team.owner, kind=kind, **typed)


def send(team, entry):
    steps.send(entry, actor=team.owner, digest=metadata.digest(metadata.body(entry)))
    return entry


def take(team, entry, *names):
    for name in names:
        steps.PLAIN[name](entry, actor=team.owner)
    return entry.state


def actions():
    found = AuditEvent.objects.filter(action__startswith="entry.").values_list("action", flat=True)
    return " ".join(each.removeprefix("entry.") for each in found)


def test_four_kinds_are_linked_and_exactly_the_preview_leaves_with_nothing_from_the_table(aiod, team):
    dataset = team.to_development().data(table(women=0.3, men=0.6), name="private-file.csv")
    run = team.run()
    sources = {"dataset": dataset.pk, "experiment": run.pk, "model": run.pk}
    made = [send(team, describe(team, kind, source=pk, licence="CC-BY-4.0")) for kind, pk in sources.items()]
    made.append(send(team, describe(team, about=[made[1].pk], keywords="Fairness, credit")))
    sent = [
        json.loads(text) for method, path, text in aiod.received if (method, path[:4]) == ("POST", "/v2/")
    ]
    assert sent == [metadata.body(each) for each in made]
    data, experiment, model, guide = (aiod.catalogue.entries[each.identifier]["body"] for each in made)
    assert data["size"] == {"unit": "rows", "value": 2000}
    assert experiment["relevant_resource"] == model["relevant_resource"] == [made[0].identifier]
    assert model["related_experiment"] == guide["relevant_resource"] == [made[1].identifier]
    assert "30.0 points" in experiment["description"]["plain"]
    assert all("chose: fail" in each["description"]["plain"] for each in (experiment, model))
    for private in ("secret-", "Female", "income", "repaid", "private-file", "The owner"):
        assert private not in str(aiod.received)
    assert {each.state for each in made} == {"draft"}

    # An update keeps the platform and what others added, and clears what the person took out.
    data["alternate_name"] = ["Added on the catalogue's site"]
    send(team, describe(team, "dataset", source=dataset.pk, name="Renamed"))
    updated = aiod.catalogue.entries[made[0].identifier]["body"]
    assert (updated["name"], updated["platform"], "license" in updated) == ("Renamed", "aiod", False)
    assert (updated["alternate_name"], len(updated["relevant_to"])) == (data["alternate_name"], 2)
    assert experiment["relevant_resource"] == [made[0].identifier]
    assert integrity.check_project(team.project)[1] == []


def test_the_state_is_the_catalogues_and_each_step_is_one_event_however_often_it_is_asked_for(aiod, team):
    entry = send(team, send(team, describe(team)))
    assert describe(team) == entry
    assert take(team, entry, "submit", "submit") == "submitted"
    with pytest.raises(Blocked, match="in review"):
        send(team, describe(team, description="More."))
    assert take(team, entry, "retract", "retract") == "draft"
    with pytest.raises(Blocked, match="earlier description"):
        take(team, entry, "submit")
    take(team, send(team, entry), "submit")
    aiod.catalogue.decide(2, "rejected", "Too short.")
    assert (take(team, entry, "check", "check"), entry.comment) == ("rejected", "Too short.")
    take(team, entry, "submit")
    aiod.catalogue.decide(3, "accepted")
    Entry.objects.update(next_check=timezone.now())
    steps.follow()
    assert Entry.objects.values_list("state", "comment").get() == ("published", "")
    assert send(team, describe(team, description="Yet more.")).state == "published"
    assert (take(team, entry, "withdraw", "withdraw"), aiod.catalogue.entries) == ("withdrawn", {})
    assert actions().replace("review_asked submitted", "submitted") == (
        "described sent created submitted described retracted sent updated submitted found submitted found "
        "described sent updated withdrawn"
    )
    assert describe(team) != entry


def test_a_catalogue_without_reviews_is_seen_to_publish_at_once(aiod, team):
    aiod.catalogue.has_reviews = False
    assert send(team, describe(team)).state == "published"


def test_only_the_catalogues_own_404_means_that_an_entry_is_gone(aiod, team):
    entry = send(team, describe(team))
    aiod.faults[f"GET /v2/educational_resources/{entry.identifier}"] = 404
    with pytest.raises(Blocked, match="refused"):
        take(team, entry, "check")
    assert take(team, entry, "check") == "draft"
    aiod.catalogue.entries.clear()
    assert take(team, entry, "check") == "withdrawn"


@pytest.mark.parametrize("fault", ["lose", 504])
def test_a_retry_after_an_unanswered_create_makes_no_duplicate(aiod, team, fault):
    entry, aiod.faults[CREATE] = describe(team), fault
    with pytest.raises(Unavailable, match="safe to try again"):
        send(team, entry)
    assert entry.state == "unconfirmed"
    if fault == 504:
        # The catalogue may still be at work behind its gateway.
        for attempt in (lambda: send(team, entry), lambda: take(team, entry, "withdraw")):
            with pytest.raises(Blocked, match="still be working"):
                attempt()
        Entry.objects.update(asked=timezone.now() - timedelta(minutes=5))
    assert (send(team, entry).state, list(aiod.catalogue.entries)) == ("draft", [entry.identifier])
    assert actions().count("created") == 1


def test_an_entry_that_a_restore_made_unsent_again_is_found_and_not_created_twice(aiod, team):
    entry = describe(team)
    with transaction.atomic():
        send(team, entry)
        transaction.set_rollback(True)
    assert (send(team, entry).state, list(aiod.catalogue.entries)) == ("draft", [entry.identifier])


@pytest.mark.parametrize(("page", "has_pages"), [(1000, True), (4, True), (4, False)])
def test_an_entry_is_found_behind_many_newer_ones(aiod, team, monkeypatch, page, has_pages):
    monkeypatch.setattr("compliance.publishing.client.PAGE", page)
    entry, aiod.faults[CREATE], aiod.catalogue.has_pages = describe(team), "lose", has_pages
    with pytest.raises(Unavailable):
        send(team, entry)
    (first,) = aiod.catalogue.entries
    newer = [aiod.catalogue.create("dataset", "publisher", {"name": "Other"}) for _ in range(12)]
    del aiod.catalogue.entries[newer[-1]["identifier"]]
    Entry.objects.update(asked=timezone.now() - timedelta(minutes=5))
    assert (send(team, entry).identifier, len(aiod.catalogue.entries)) == (first, 12)


def test_another_account_or_a_second_request_at_once_cannot_create_it_again(aiod, team):
    entry, aiod.faults[CREATE] = describe(team), "lose"
    with pytest.raises(Unavailable):
        send(team, entry)
    Entry.objects.update(asked=timezone.now() - timedelta(minutes=5))
    with steps._step(entry, team.owner), pytest.raises(Blocked, match="Another request"):
        send(team, entry)
    connections.disconnect(team.owner)
    aiod.keycloak.person = "someone else"
    connect(team.owner)
    with pytest.raises(Blocked, match="belongs to the AI-on-Demand account that The owner used"):
        send(team, entry)
    catalogue.turn_on(actor=team.admin, api_url=f"{aiod.url}/other", keycloak_url=aiod.url, **NAMES)
    with pytest.raises(Blocked, match="no longer the one in use"):
        take(team, entry, "check")
    assert len(aiod.catalogue.entries) == 1


def test_a_submission_whose_answer_was_lost_is_not_repeated_nor_given_an_earlier_review(aiod, team):
    entry = send(team, describe(team))
    take(team, entry, "submit")
    aiod.catalogue.decide(1, "rejected", "The first review.")
    aiod.faults["POST /v2/submissions"] = 403
    with pytest.raises(Blocked):
        take(team, entry, "submit")
    assert (take(team, entry, "check"), entry.comment) == ("rejected", "The first review.")
    aiod.faults["POST /v2/submissions"] = "lose"
    with pytest.raises(Unavailable):
        take(team, entry, "submit")
    assert (entry.state, actions().split()[-1]) == ("unconfirmed", "review_asked")
    steps.follow()
    assert Entry.objects.get().state == "submitted"
    assert (take(team, entry, "submit"), len(aiod.catalogue.submissions)) == ("submitted", 2)
    aiod.catalogue.decide(2, "rejected", "The second review.")
    assert take(team, entry, "check", "check") == "draft"
    assert "own site says whether it was rejected" in entry.comment


def test_nothing_leaves_after_a_stale_preview_or_with_an_unknown_licence(aiod, team):
    entry = describe(team, "dataset", source=team.to_development().data().pk)
    read = metadata.digest(metadata.body(entry))
    entry = listings.change(entry, actor=team.owner, name="Data", description="Changed.", licence="eupl-1.2")
    with pytest.raises(Blocked, match="changed since the preview"):
        steps.send(entry, actor=team.owner, digest=read)
    with pytest.raises(InputError, match=r"nearest are “eupl-1\.1”"):
        send(team, entry)
    assert "Changed." not in str(aiod.received)
    entry, aiod.faults[CREATE] = describe(team), 403
    with pytest.raises(Blocked, match="refused: A fault"):
        send(team, entry)
    assert (entry.state, send(team, entry).state) == ("unsent", "draft")


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"description": "Ask someone@example.invalid."}, "email address"),
        ({"keywords": "the  Reviewer"}, "names of the team"),
        ({"name": " "}, "Enter the name"),
        ({"name": "x" * 257}, "Shorten it to 256"),
        ({"address": "javascript:alert(1)"}, "public address"),
        ({"licence": "mit"}, "keeps no licence"),
        ({"about": ["00000000-0000-0000-0000-000000000000"]}, "other entries"),
        ({"kind": "model"}, "a finished run"),
    ],
)
def test_a_description_that_cannot_be_published_is_refused_with_the_fix(aiod, team, typed, words):
    with pytest.raises(InputError, match=words):
        describe(team, **typed)
    assert not Entry.objects.exists()


def test_the_command_takes_every_step_through_the_api(aiod, team, client, monkeypatch, capsys):
    """tests/browser/test_organisation.py runs it against a real server."""

    def ask(_remote, path, body=None):
        url = team.project.url("api-project") + path
        reply = client.post(url, body, content_type="application/json") if body else client.get(url)
        if reply.status_code != 200:
            raise Refused(_refusal(reply.status_code, reply.json()), reply.status_code)
        return reply.json()

    def run(step, *arguments):
        assert publish.main([step, "loans", *arguments, "--url", "http://127.0.0.1", "--json"]) == 0
        return json.loads(capsys.readouterr().out)["entries"][0]

    client.force_login(team.owner)
    monkeypatch.setenv("FBD_TOKEN", "token")
    monkeypatch.setattr(Client, "ask", ask)
    typed = ["--name", "A guide", "--description", "Text.", "--address", "https://example.invalid/"]
    entry = run("describe", "learning_resource", *typed)
    assert run("preview", entry["id"]) == run("list") == entry
    assert run("send", entry["id"], "--digest", entry["digest"])["up_to_date"]
    states = [run(step, entry["id"])["state"] for step in ("submit", "check", "retract", "withdraw")]
    assert states == ["submitted", "submitted", "draft", "withdrawn"]
    with pytest.raises(InputError, match="--source"):
        run("describe", "dataset", "--source", "1", *typed)
