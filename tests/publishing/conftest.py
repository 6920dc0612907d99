import pytest
from django.utils import timezone

from compliance.publishing import catalogue, connections
from compliance.publishing.models import Connection
from tests.publishing.double import Double

NAMES = {"api_version": "v2", "realm": "aiod", "client_id": "aiod-sdk"}


def poll(user):
    """As if the interval had passed."""
    Connection.objects.update(not_before=timezone.now())
    connections.poll(user)
    return connections.of(user)


def connect(user):
    connections.start(user)
    return poll(user)


@pytest.fixture
def double(shared):
    with Double(shared) as running:
        yield running


@pytest.fixture
def aiod(double, team):
    """Publishing is on, and the owner is connected."""
    catalogue.turn_on(actor=team.admin, api_url=double.url, keycloak_url=double.url, **NAMES)
    connect(team.owner)
    yield double
    assert double.catalogue.sloppy == []
