"""Alerts and findings are stored as keys and figures, and worded when they are shown."""

import json
from io import BytesIO

import pandas as pd
from django.utils import timezone

from compliance.desk import redaction
from compliance.documents.appendix import appendix
from experimenter.core.reports.sentences.monitoring import SENTENCES
from experimenter.monitoring import selectors, shipping
from experimenter.monitoring.models import Alert, Notice, Period, Reading
from experimenter.monitoring.seals import Sealer
from experimenter.monitoring.services import assessment, deliveries, notices, plans
from fbd_engine import integrity, progress
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.monitoring import receivers
from tests.team import table
from tests.team.operation import weeks_ago
from tests.words.conftest import pseudo_language  # noqa: F401
from tests.words.test_pages import unmarked

BREACH = table(0.3, 0.7)


def test_a_reworded_alert_reads_anew_everywhere_and_is_not_raised_again(live, api, client, monkeypatch):
    with receivers.web() as server:
        notices.add_destination(actor=live.admin, kind="webhook", address=server.url)
        live.batch(BREACH, weeks=2)
        [alert] = selectors.alerts(live.project)
        stored = [alert.sealed(), *Notice.objects.values("title", "detail"), Period.objects.get().figures]
        stored += [Reading.objects.get().results, progress.open_reevaluation(live.cycle).sealed()]
        assert "the limit" not in json.dumps(stored)

        monkeypatch.setitem(SENTENCES, "breach", "Now {higher:.0%} beside {lower:.0%}.")
        monkeypatch.setitem(SENTENCES, "finding", "Look at {columns}.")
        deliveries.send_due()
        posted = json.loads(server.received[0][2])
    client.force_login(live.owner)
    [answered] = api("alerts/")[1]
    shown = {
        "page": client.get(live.project.url("alert", 1)).text,
        "inbox": client.get("/notifications/").text,
        "webhook": posted["detail"],
        "api": answered["message"],
        "re-evaluation": api("re-evaluations/")[1][0]["reason"],
        "document": json.dumps(appendix(live.cycle, "post_market_plan")),
        "gate": " ".join(shipping.ask(live.project).public()["reasons"]),
    }
    assert [place for place, words in shown.items() if "Now 70% beside 30%." not in words] == []
    assert (posted["title_key"], answered["message_key"]) == (
        "monitoring.fairness_alert",
        "monitoring.in_period",
    )

    period = Period.objects.get()
    period.stale, period.reported = True, []
    Sealer(live.project).seal(period)
    period.save()
    assessment.assess(live.project)
    assert (Alert.objects.count(), Reading.objects.count()) == (1, 1)


def test_an_alert_that_holds_a_sentence_is_shown_as_it_is_and_sealed_without_the_new_column(live):
    release = selectors.in_service(live.project)
    alert = Alert(release=release, number=1, kind="drift", message="March. {It} moved.", figures={})
    assert (str(alert.said), "finding" in alert.sealed()) == ("March. {It} moved.", False)


def test_an_erasure_reaches_a_label_inside_an_alert_and_its_notice(live, api, client):
    live.batch(table().replace(b"\nFemale", b"\nAda Quill", 5), weeks=1)
    assert "Ada Quill" in api("alerts/")[1][0]["message"]
    redaction.erase(live.project, actor=live.officer, words="Ada Quill", reason="A name in the wrong column.")
    client.force_login(live.owner)
    for page in (live.project.url("alert", 1), "/notifications/"):
        text = client.get(page).text
        assert ("Ada Quill" in text, "groups that were not seen before" in text) == (False, True)
    assert selectors.alerts(live.project).get().said.key == "monitoring.in_period"
    assert integrity.check_project(live.project)[1] == []


def test_no_sentence_is_unmarked_after_a_breach_and_the_api_stays_in_english(live, api, client, request):
    plans.start_shadow(live.project, actor=live.owner, column="other")
    frame = pd.read_csv(BytesIO(BREACH))
    frame.loc[:4, "sex"] = "Other"
    live.batch(frame.assign(other="yes", income=frame["income"] + 90), weeks=1)
    live.send(frame.drop(columns="income"), day=timezone.localdate())
    live.incident(harms=["rights"])
    jobs.tick()
    routes = ("alerts/", "periods/", "shadow/", "releases/1/", "batches/")
    english = [api(route)[1] for route in routes]

    client.force_login(live.owner)
    request.getfixturevalue("pseudo_language")
    url = live.project.url
    pages = [url("phase", Phase.MONITORING), url("period", 1, weeks_ago(1)), url("period", 1, weeks_ago(0))]
    pages += [url("release-page", 1), *map(url, ("alerts", "shadow", "since-release")), "/notifications/"]
    left = [f"{page}: {words}" for page in pages if (words := unmarked(client, page))]
    assert not left, "\n".join(left)
    assert [api(route)[1] for route in routes] == english
