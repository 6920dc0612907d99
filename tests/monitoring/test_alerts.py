"""Alerts, incidents, and who is told."""

import hashlib
import hmac
import json
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from experimenter.monitoring import selectors
from experimenter.monitoring.models import Delivery
from experimenter.monitoring.services import alerts, corrections, deliveries, incidents, notices
from fbd_engine import integrity, progress
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import accounts, jobs, lifecycle, projects
from tests.monitoring import receivers
from tests.team import table


def richer(*rates):
    return table(*rates).replace(b",yes,1", b",yes,91").replace(b",no,1", b",no,91")


BREACH, RICHER = table(0.2, 0.6), richer()


def raised(team, kind):
    return list(selectors.alerts(team.project).filter(kind=kind))


def told(user):
    return [each.notice.event for each in notices.inbox(user)]


def test_a_breach_has_one_alert_until_it_is_resolved_and_another_if_it_then_goes_on(live, api):
    for weeks in (4, 3, 2):
        live.batch(BREACH, weeks)
    [alert] = raised(live, "fairness")
    assert (alert.state, alert.current_owner, alert.figures["rates"]) == ("raised", live.owner, [0.6, 0.2])
    actions = f"alerts/{alert.number}/actions/"
    assert api(actions, step="assigned", owner="auditor")[0] == 400
    assert api(actions, step="assigned", owner="contributor")[1]["owner"] == "contributor"
    assert told(live.contributor) == ["alert.assigned"]
    assert api(actions, "contributor", step="acknowledged")[1]["state"] == "acknowledged"
    assert api(actions, step="resolved")[1]["field"] == "reason"
    assert api(actions, step="resolved", reason="Cutoff restored.")[1]["resolution"] == "Cutoff restored."
    assert api(actions, step="acknowledged")[0] == 409
    live.batch(table(0.2, 0.6, size=10), weeks=4)
    jobs.tick()
    assert len(raised(live, "fairness")) == 1
    live.batch(BREACH, weeks=1)
    assert len(raised(live, "fairness")) == 2


def test_drift_that_was_accepted_is_not_raised_again_and_opens_no_reevaluation(live):
    live.batch(RICHER, weeks=3)
    [alert] = raised(live, "drift")
    alerts.act(alert, "resolved", actor=live.owner, reason="Wages rose.")
    live.batch(RICHER, weeks=2)
    live.batch(RICHER)
    assert (len(raised(live, "drift")), progress.open_reevaluation(live.cycle)) == (1, None)


def test_a_shift_that_moves_the_decisions_is_one_alert_and_one_message_and_a_breach_is_another(live):
    with receivers.web() as server:
        notices.add_destination(actor=live.admin, kind="webhook", address=server.url)
        live.batch(richer(0.55, 0.95), weeks=1)
        deliveries.send_due()
    posted = [json.loads(body) for _path, _headers, body in server.received]
    breach, drift = sorted(
        (each for each in posted if each["event"] == "alert.raised"), key=lambda each: each["title"]
    )
    assert (breach["title"], drift["title"]) == ("Alert 1: Limit broken", "Alert 2: Drift")
    assert "Values of “income” are higher than in testing" in drift["detail"]
    assert drift["detail"].endswith("More decisions are favourable than in testing: 75%, up from 50%.")


@pytest.mark.parametrize("weeks_later", [0, 1])
def test_decisions_that_follow_an_input_later_join_its_alert_which_is_told_again(live, api, weeks_later):
    live.batch(RICHER, weeks=2)
    alerts.act(raised(live, "drift")[0], "acknowledged", actor=live.owner)
    later = live.batch(richer(0.9, 0.9), weeks=2 - weeks_later)
    [alert] = api("alerts/")[1]
    assert (alert["state"], alert["causes"]) == ("raised", ["drift:income", "drift:\ndecision"])
    assert "“income”" in alert["message"]
    assert "More decisions are favourable" in alert["message"]
    assert [event for event in sorted(told(live.owner)) if "alert" in event] == [
        "alert.raised",
        "alert.widened",
    ]
    assert integrity.check_project(live.project)[1] == []
    asked = corrections.correct(later, actor=live.owner, reason="A test file.")
    assert "monitoring.raised_alerts" in [concern["key"] for concern in asked.concerns]


@pytest.mark.parametrize("is_resolved", [False, True])
def test_drift_is_a_new_alert_once_the_earlier_one_is_resolved_or_its_cause_has_ended(live, is_resolved):
    live.batch(RICHER, weeks=2)
    if is_resolved:
        alerts.act(raised(live, "drift")[0], "resolved", actor=live.owner, reason="Wages rose.")
    live.batch(richer(0.9, 0.9) if is_resolved else table(0.9, 0.9), weeks=1)
    assert [alert.causes for alert in raised(live, "drift")] == [["drift:income"], ["drift:\ndecision"]]


def test_silence_is_raised_once_and_not_while_the_release_is_suspended(live, later):
    live.batch(table())
    later(days=14)
    jobs.tick()
    assert raised(live, "silence") == []
    later(days=1)
    jobs.tick()
    [alert] = raised(live, "silence")
    alerts.act(alert, "resolved", actor=live.owner, reason="The export had stopped.")
    later(days=1)
    jobs.tick()
    live.batch(table(size=999))
    lifecycle.change_release(alert.release, "suspended", actor=live.owner, reason="A pause.")
    later(days=30)
    jobs.tick()
    assert raised(live, "silence") == [alert]


@pytest.mark.parametrize(
    ("harms", "widespread", "days"),
    [
        (["rights"], False, 15),
        (["health", "property"], False, 15),
        (["death", "rights"], False, 10),
        (["death", "infrastructure"], False, 2),
        (["rights"], True, 2),
    ],
)
def test_the_deadline_is_the_shortest_that_fits_counted_from_awareness(live, harms, widespread, days):
    incident = live.incident(days_ago=3, harms=harms, widespread=widespread)
    assert incident.deadline == timezone.localdate() + timedelta(days=days - 3)
    # This team is a buyer, whom the deadline binds only if it cannot reach the supplier.
    assert (incident.is_buyers, incident.state) == (True, "report_due")


def test_a_complaint_opens_a_reevaluation_only_once_a_person_finds_it_serious(live, api, client, later):
    today = timezone.localdate()
    complaint = {"kind": "complaint", "summary": "<b>Refused</b>", "description": "Case 17."}
    assert api("incidents/", **complaint, aware_on=str(today + timedelta(days=1)))[1]["field"] == "aware_on"
    found = api("incidents/", **complaint, aware_on=str(today))[1]
    assert (found["serious"], found["deadline"], progress.open_reevaluation(live.cycle)) == (None, None, None)
    assert api("incidents/1/updates/", step="closed", text="Done.")[0] == 409
    assert api("incidents/1/assessments/", serious=True, reason="It is.")[1]["field"] == "harms"
    api("incidents/1/assessments/", serious=True, harms=["rights"], reason="Refused for her sex.")
    assert progress.open_reevaluation(live.cycle).trigger == "incident"

    client.force_login(live.owner)
    page = client.get(live.project.url("incident", 1)).text
    assert ("Tell the supplier at once" in page, "<b>Refused" in page) == (True, False)
    assert "Case 17." in client.get(live.project.url("incident-report", 1)).text
    later(days=14)
    jobs.tick()
    assert "incident.due" in told(live.contributor)
    with pytest.raises(Blocked, match="until you have recorded its report"):
        incidents.update(
            selectors.incidents(live.project).get(), actor=live.owner, step="closed", text="Done."
        )
    assert api("incidents/1/updates/", step="reported", text="Sent.")[1]["state"] == "investigating"
    api("incidents/1/updates/", step="supplier", text="By telephone.")
    assert api("incidents/1/updates/", step="closed", text="Done.")[1]["state"] == "closed"


def test_review_requests_and_ending_waivers_are_told_once_and_only_to_members(live, later, client):
    live.batch(BREACH)
    live.decide("continue")
    live.waive(Phase.REEVALUATION, "batches", days=20)
    live.submit(Phase.REEVALUATION)
    jobs.tick()
    jobs.tick()
    assert (told(live.reviewer), told(live.auditor)) == (["review.requested"], [])
    live.review(Phase.REEVALUATION)
    later(days=7)
    jobs.tick()
    assert told(live.reviewer) == ["waiver.expiring", "review.requested"]
    client.force_login(live.reviewer)
    assert "Notifications (1)" in client.get("/").text
    assert "A waiver ends on" in client.get("/notifications/").text
    assert "Notifications (" not in client.get("/").text
    projects.remove_member(live.project, actor=live.owner, user=live.reviewer)
    assert told(live.reviewer) == []


def test_nothing_is_sent_anywhere_unless_an_address_was_configured(live):
    accounts.set_email(actor=live.owner, email="owner@localhost")
    live.batch(BREACH)
    assert ("alert.raised" in told(live.owner), Delivery.objects.exists()) == (True, False)
    with pytest.raises(InputError, match="No mail server"):
        notices.add_destination(actor=live.admin, kind="email", address="risk@localhost")
    with pytest.raises(PermissionDenied):
        notices.add_destination(actor=live.owner, kind="webhook", address="")
    for address in (
        "",
        "hooks",
        "http://",
        "http://127.0.0.1:port/",
        "http://a:b@127.0.0.1/",
        "http://127.0.0.1/a b",
    ):
        with pytest.raises(InputError, match="starts with http"):
            notices.add_destination(actor=live.admin, kind="webhook", address=address)


def test_an_alert_is_emailed_to_its_owner_and_to_a_shared_mailbox(live, settings):
    with receivers.mail() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_USE_TLS = "127.0.0.1", server.port, False
        settings.DEFAULT_FROM_EMAIL, settings.PUBLIC_URL = "fbd@localhost", "https://fbd.test"
        projects.rename_project(live.project, actor=live.owner, name="Prêts\nBcc: other@localhost")
        accounts.set_email(actor=live.owner, email="owner@localhost")
        notices.add_destination(actor=live.admin, kind="email", address="risk@localhost")
        live.batch(table(0.3, 0.7))
        deliveries.send_due()
        deliveries.send_due()
    assert sorted(each["To"] for each in server.received) == ["owner@localhost", "risk@localhost"]
    message = server.received[0]
    assert (message["Subject"].strip(), message["Bcc"]) == (
        "Prêts Bcc: other@localhost: Alert 1: Limit broken",
        None,
    )
    assert "70.0% for “Male” and 30.0% for “Female”" in message.get_content()
    assert "https://fbd.test/projects/loans/alerts/1/" in message.get_content()


def test_a_webhook_is_signed_retried_with_the_same_id_and_given_up_on_in_the_end(live, later):
    with receivers.web() as server:
        hook = notices.add_destination(actor=live.admin, kind="webhook", address=f"{server.url}/hook?team=1")
        server.answers += [(500, b""), (307, b"")]
        live.batch(table(0.3, 0.7))
        for minutes, sent in ((0, 1), (0, 1), (1, 2), (4, 2), (1, 3), (600, 3)):
            later(minutes=minutes)
            deliveries.send_due()
            assert len(server.received) == sent
        assert {(path, body) for path, _, body in server.received} == {
            ("/hook?team=1", server.received[0][2])
        }
        _, headers, body = server.received[-1]
        signed = hmac.new(
            hook.secret.encode(), headers["FBD-Timestamp"].encode() + b"." + body, hashlib.sha256
        )
        assert headers["FBD-Signature"] == f"sha256={signed.hexdigest()}"
        assert (json.loads(body)["event"], json.loads(body)["project"]) == ("alert.raised", "loans")

        server.answers += [(503, b"")] * 9
        notices.try_destination(hook, actor=live.admin)
        for _ in range(10):
            later(days=1)
            deliveries.send_due()
        last = Delivery.objects.latest("pk")
        assert (last.state, last.attempts, last.error) == ("undelivered", 8, "It answered with status 503.")
