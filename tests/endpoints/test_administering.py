import pytest
from django.core import serializers

from experimenter.models import Endpoint
from experimenter.services import endpoints
from fbd_engine import events
from fbd_engine.core.errors import Blocked
from fbd_engine.models import AuditEvent, AuditPayload
from fbd_engine.services import ledger
from tests.endpoints.double import Double

KEY = "sk-very-secret"
NEW = {"name": "Scoring", "protocol": "mlflow", "url": "https://models.invalid/invocations", "key": KEY}


def test_the_key_reaches_the_endpoint_and_no_page_row_or_event(team, client):
    client.force_login(team.admin)
    with Double(lambda call: {}) as server:
        shown = [client.post("/endpoints/", NEW | {"url": "http://models.invalid"})]
        assert "https://" in shown[0].text and not Endpoint.objects.exists()
        shown.append(client.post("/endpoints/", NEW | {"url": server.url}, follow=True))
        endpoint = Endpoint.objects.get()
        page, api = f"/endpoints/{endpoint.pk}/", f"/api/v1/endpoints/{endpoint.pk}/"
        shown.append(client.put(api, {"at_once": 3}, content_type="application/json"))
        endpoints.caller(endpoint).get()
        shown.append(client.put(api, {"key": f"{KEY}-2"}, content_type="application/json"))
        endpoints.caller(endpoint).get()
    assert [call.headers["Authorization"] for call in server.calls] == [f"Bearer {KEY}", f"Bearer {KEY}-2"]
    shown += [client.get(address) for address in (page, "/api/v1/endpoints/")]
    assert shown[-1].json()[0]["at_once"] == 3
    stored = serializers.serialize("json", [*Endpoint.objects.all(), *AuditPayload.objects.all()])
    assert KEY not in stored + "".join(response.text for response in shown)

    client.post(page, {"remove": ""})
    assert Endpoint.objects.get().sealed_key == ""
    with pytest.raises(Blocked, match="removed"):
        endpoints.caller(endpoint)
    trail = events.in_words(AuditEvent.objects.filter(chain=ledger.system_chain_id()))
    assert [entry.sentence.split()[0] for entry in trail[-4:]] == ["added", "changed", "replaced", "removed"]


def test_a_key_is_not_sent_to_an_address_that_was_edited_in_the_database(team):
    endpoint = endpoints.add(actor=team.admin, **NEW)
    Endpoint.objects.update(url="https://other.invalid")
    with pytest.raises(Blocked, match="enter it again"):
        endpoints.caller(endpoint)


def test_only_an_administrator_adds_an_endpoint(team, client):
    client.force_login(team.owner)
    assert client.post("/endpoints/", NEW).status_code == 403
    assert client.post("/api/v1/endpoints/", NEW, content_type="application/json").status_code == 403
    assert not Endpoint.objects.exists()
