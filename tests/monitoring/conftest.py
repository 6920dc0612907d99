from copy import deepcopy
from datetime import timedelta

import pytest
from django.db import transaction
from django.test import Client
from django.utils import timezone

from fbd_engine.services import tokens
from tests.team import Team


@pytest.fixture(scope="module")
def _released(django_db_setup, django_db_blocker):
    """Made once for a module. Each test's own transaction is rolled back to this."""
    with django_db_blocker.unblock(), transaction.atomic():
        yield Team().to_monitoring()
        transaction.set_rollback(True)


@pytest.fixture
def live(_released, db):
    """A team with a release in service, tested on ``table()`` and monitored by week."""
    return deepcopy(_released)


@pytest.fixture
def api(live):
    """Calls the project's API as one of its people, and returns the status and the body."""

    def call(path, as_="owner", method=None, **body):
        secret = tokens.create_token(actor=getattr(live, as_), project=live.project, name="Test")
        client = Client(headers={"Authorization": f"Bearer {secret}"})
        send = getattr(client, method or ("post" if body else "get"))
        reply = send(live.project.url("api-project") + path, body or None, content_type="application/json")
        return reply.status_code, reply.json()

    return call


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on."""

    def move(**span):
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(**span))

    return move
