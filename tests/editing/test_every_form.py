"""Walks every page, so that a new form cannot forget that colleagues work at the same time."""

import pytest
from django.db import transaction

from fbd_engine import unsaved
from fbd_engine.models import AuditEvent
from tests.editing import EDITS, prepare
from tests.editing.tabs import Tab, signed_in
from tests.test_access import ACCESS

#: Pages whose forms start with defaults or suggestions, and add a record or only show something.
REPLACE_NOTHING = {
    "customer-pack",
    "ingest-token",
    "join",
    "new-comparison",
    "new-entry",
    "new-run",
    "new-stress-test",
    "preview-batch",
    "replace-batch",
    "tokens",
    "top-up",
    "what-if",
}


def is_filled_in(form):
    shown = {each.name for each in form.inputs if each.get("type") != "hidden"}
    return any(name in shown and value.strip() for name, value in form.form_values())


def walk(team, addresses):
    """The routes with a form that is merged, and those with one that is filled in but is not."""
    clients = {who: signed_in(getattr(team, who)) for who in ("owner", "reviewer", "admin", "officer")}
    merged, unguarded = set(), set()
    for name, address in addresses.items():
        allowed = set(ACCESS[name].get("get", ())) & set(ACCESS[name].get("post", ()))
        who = next((each for each in clients if each in allowed), None)
        if name.startswith("api-") or who is None:
            continue
        for form in Tab(clients[who], address).forms:
            assert set(form.xpath(".//input[@type='password']/@name")) <= unsaved.SECRETS, name
            if "_seen" in form.inputs:
                merged.add(name)
            elif form.method == "POST" and is_filled_in(form):
                unguarded.add(name)
    return merged, unguarded


def edit_at_once(client, address, edits):
    first, second, rival, idle = (Tab(client, address) for _ in range(4))
    assert first.save(**edits.first | edits.also) == 302, first.problems
    if edits.second:
        if edits.asks_again:
            assert second.save(**edits.second | edits.also) == 400 and second.holds(edits.first)
        assert second.save(**edits.second | edits.also) == 302, second.problems
    assert Tab(client, address).holds(edits.first | edits.second)

    events = AuditEvent.objects.count()
    if edits.may_change_nothing:
        assert idle.save(**edits.also) == 302, idle.problems
        assert Tab(client, address).holds(edits.first | edits.second)
        events = AuditEvent.objects.count()
    if not edits.rival:
        return
    assert rival.save(**edits.rival | edits.also) == 400
    assert AuditEvent.objects.count() == events and rival.holds(edits.rival | edits.second)
    assert all(edits.first[name] in rival.problems for name, _ in edits.rival.items() - edits.first.items())
    assert rival.save(**edits.also) == 302, rival.problems
    assert Tab(client, address).holds(edits.rival | edits.second)

    program = Tab(client, address)
    assert program.save(without=["_seen"], **edits.first | edits.also) == 302, program.problems
    assert Tab(client, address).holds(edits.first | edits.second)


@pytest.mark.slow
def test_every_form_that_shows_stored_values_saves_only_what_its_user_changed(team, subtests):
    addresses = prepare(team)
    with subtests.test("A form that edits derives from EditForm, and has an entry in EDITS"):
        merged, unguarded = walk(team, addresses)
        assert (merged, unguarded - REPLACE_NOTHING) == (set(EDITS), set())
    for name, edits in EDITS.items():
        with subtests.test(name), transaction.atomic():
            edit_at_once(signed_in(getattr(team, edits.who)), addresses[name], edits)
            transaction.set_rollback(True)
