"""Slack and Teams, in the shapes that their documentation gives."""

import json

import pytest
from django.urls import reverse

from experimenter.monitoring.models import Delivery
from experimenter.monitoring.services import deliveries, notices
from fbd_engine.services import projects
from tests.monitoring import receivers
from tests.team import table

NAME = "R&D <!channel> [loans](elsewhere)"
LINK = "https://fbd.test/projects/loans/alerts/1/"
WORKFLOW = "/workflows/1/triggers/manual/paths/invoke?api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sig=a-b_c"


@pytest.fixture
def alerted(live, client, settings):
    """What an address that was added on the page is sent about an alert."""

    def send(kind, path="/services/T0/B0/secret"):
        projects.rename_project(live.project, actor=live.owner, name=NAME)
        client.force_login(live.admin)
        with receivers.web() as server:
            page = client.post(reverse("destinations"), {"kind": kind, "address": server.url + path})
            assert ("signing secret" in page.text) == (kind == "webhook")
            live.batch(table(0.3, 0.7))
            deliveries.send_due()
        ((asked, headers, body),) = server.received
        assert (asked, headers["Content-Type"]) == (path, "application/json")
        return json.loads(body)

    settings.PUBLIC_URL = "https://fbd.test"
    return send


@pytest.mark.parametrize("kind", ["slack", "webhook"])
def test_slack_gets_text_in_which_a_name_cannot_mention_anyone(alerted, kind):
    first, detail, link = alerted(kind)["text"].split("\n")
    assert first == "R&amp;D &lt;!channel&gt; [loans](elsewhere): Alert 1: Limit broken"
    assert ("70.0% for “Male” and 30.0% for “Female”" in detail, link) == (True, LINK)


@pytest.mark.parametrize("public_url", ["https://fbd.test", ""])
def test_teams_gets_a_card_of_plain_text_with_a_button_only_if_it_leads_somewhere(
    alerted, settings, public_url
):
    settings.PUBLIC_URL = public_url
    sent = alerted("teams", WORKFLOW)
    (attachment,) = sent["attachments"]
    assert (sent["type"], attachment["contentType"]) == ("message", "application/vnd.microsoft.card.adaptive")
    card = attachment["content"]
    title, detail = (run for block in card["body"] for run in block["inlines"])
    assert (card["type"], title["type"], detail["type"]) == ("AdaptiveCard", "TextRun", "TextRun")
    assert (title["text"], "70.0% for “Male” and 30.0% for “Female”" in detail["text"]) == (
        f"{NAME}: Alert 1: Limit broken",
        True,
    )
    assert [action["url"] for action in card.get("actions", [])] == ([LINK] if public_url else [])


def test_the_cause_that_slack_gives_is_shown(live):
    with receivers.web() as server:
        server.answers.append((410, b"channel_is_archived"))
        channel = notices.add_destination(actor=live.admin, kind="slack", address=server.url)
        notices.try_destination(channel, actor=live.admin)
        deliveries.send_due()
    assert Delivery.objects.get().error == "It answered with status 410 (channel_is_archived)."
