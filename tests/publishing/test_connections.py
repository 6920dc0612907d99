import pytest

from compliance.publishing import catalogue, connections, listings
from compliance.publishing.client import Client
from compliance.publishing.models import Connection
from fbd_engine.core.errors import Blocked, InputError, Unavailable
from fbd_engine.models import AuditEvent, AuditPayload
from fbd_engine.services import erasure
from tests.publishing.conftest import NAMES, connect, poll

TOKEN = "POST /realms/aiod/protocol/openid-connect/token"


def test_it_is_off_until_an_administrator_gives_addresses_that_keep_tokens_private(team, client):
    for attempt in (
        lambda: connections.start(team.owner),
        lambda: listings.describe(team.project, actor=team.owner, kind="learning_resource"),
    ):
        with pytest.raises(Blocked, match="is off"):
            attempt()
    client.force_login(team.owner)
    assert b"Publishing" not in client.get(team.project.url()).content
    for address in ("http://catalogue.invalid", "ftp://127.0.0.1", "https://name:word@catalogue.invalid"):
        with pytest.raises(InputError, match="https://"):
            catalogue.turn_on(actor=team.admin, api_url=address, keycloak_url="http://127.0.0.1", **NAMES)
    assert not catalogue.active()


def test_polling_keeps_to_the_interval_and_slows_down_for_good(aiod, team):
    connections.start(team.contributor)
    aiod.keycloak.errors += ["authorization_pending", "slow_down", "authorization_pending"]
    asked = len(aiod.received)
    connections.poll(team.contributor)
    assert len(aiod.received) == asked
    assert [poll(team.contributor).interval for _ in range(3)] == [5, 10, 10]
    connections.poll(team.contributor)
    assert len(aiod.received) == asked + 3
    assert poll(team.contributor).state == "connected"


@pytest.mark.parametrize(
    ("error", "words"),
    [("access_denied", "refused"), ("expired_token", "expired"), ("invalid_grant", "used")],
)
def test_a_code_that_is_refused_or_too_old_says_so_and_can_be_replaced(aiod, team, error, words):
    connections.start(team.contributor)
    aiod.keycloak.errors.append(error)
    ended = poll(team.contributor)
    assert (ended.state, words in ended.problem, ended.secrets) == ("ended", True, "")
    assert connect(team.contributor).state == "connected"


def test_each_person_has_tokens_of_their_own_which_are_stored_only_encrypted(aiod, team):
    aiod.keycloak.person = "colleague"
    connect(team.contributor)
    assert [Client(each).account() for each in (team.owner, team.contributor)] == ["publisher", "colleague"]
    assert "token-" not in str([*Connection.objects.values(), *AuditPayload.objects.values()])
    # Copied to another person's row, they are of no use.
    Connection.objects.filter(user=team.contributor).update(secrets=connections.of(team.owner).secrets)
    with pytest.raises(Blocked, match="Connect your"):
        Client(team.contributor).account()


def test_tokens_are_refreshed_when_old_or_refused_and_a_dead_one_asks_to_reconnect(aiod, team):
    aiod.keycloak.access.clear()
    aiod.keycloak.lifetime = 1
    assert [Client(team.owner).account() for _ in range(3)] == ["publisher"] * 3
    assert len(aiod.keycloak.access) == 3
    aiod.faults[TOKEN] = 503
    with pytest.raises(Unavailable):
        Client(team.owner).account()
    assert Client(team.owner).account() == "publisher"
    aiod.keycloak.refresh.clear()
    with pytest.raises(Blocked, match="expired, or was revoked"):
        Client(team.owner).account()
    assert not connections.is_connected(team.owner)


def test_disconnecting_revokes_the_tokens_or_says_that_it_could_not(aiod, team):
    assert connections.disconnect(team.owner)
    assert not aiod.keycloak.refresh
    connect(team.owner)
    aiod.faults[TOKEN.replace("token", "logout")] = 503
    assert not connections.disconnect(team.owner)
    assert not Connection.objects.exists()
    assert AuditEvent.objects.filter(action="account.catalogue_disconnected").count() == 2


def test_tokens_go_with_an_erased_account_and_never_to_a_new_address_or_through_a_redirect(aiod, team):
    connect(team.contributor)
    erasure.erase_account(team.contributor, actor=team.admin, reason="Case 1")
    assert connections.of(team.contributor) is None
    aiod.faults["GET /v2/authorization_test"] = 307
    with pytest.raises(Unavailable, match="307"):
        Client(team.owner).account()
    assert "/elsewhere" not in str(aiod.received)
    catalogue.turn_on(actor=team.admin, api_url=f"{aiod.url}/other", keycloak_url=aiod.url, **NAMES)
    assert not Connection.objects.exists()
