"""Live decisions arriving: once each, whole or not at all, and in any order."""

from datetime import timedelta
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from django.core.files.base import ContentFile
from django.test import Client

from compliance.desk import retention
from experimenter.candidate import released
from experimenter.core import monitor
from experimenter.monitoring import dashboard, selectors
from experimenter.monitoring.models import Batch, Case, Period
from experimenter.monitoring.services import assessment, corrections, plans
from fbd_engine import files, integrity
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.models import AuditEvent
from fbd_engine.services import jobs, tokens
from tests.team import table
from tests.team.operation import weeks_ago

HEADER = "id,day,sex,approved,repaid\n"


@pytest.fixture
def fed(live):
    live.feed(id="id", time="day")
    return live


def log(gaps, rows=400):
    generator, n = np.random.default_rng(0), len(gaps) * rows
    week, male = np.arange(n) // rows, generator.random(n) < 0.5
    return pd.DataFrame(
        {
            "id": [f"case-{each}" for each in range(n)],
            "day": np.datetime64(weeks_ago(len(gaps))) + 7 * week + generator.integers(0, 7, n),
            "sex": np.where(male, "Male", "Female"),
            "approved": np.where(
                generator.random(n) < 0.5 + (male - 0.5) * np.array(gaps)[week], "yes", "no"
            ),
            "repaid": generator.choice(["yes", "no"], n),
        }
    )


def figures(team):
    return [{"start": str(row.start)} | row.summary.public() for row in dashboard.rows(team.project)]


def test_late_overlapping_and_out_of_order_batches_end_as_a_replay_of_the_whole_log(fed):
    frame = log([0, 0, 0.3, 0.3, 0.3, 0.3])
    decisions, outcomes = frame.drop(columns="repaid").sample(frac=1, random_state=0), frame[["id", "repaid"]]
    wrong = outcomes[:300].assign(repaid="yes")
    assert fed.send(wrong, kind="outcomes").batch.receipt["waiting"] == 300
    fed.send(decisions[decisions["sex"] == "Male"])
    fed.send(
        decisions[:1500].assign(sex=decisions["sex"].str.upper().where(decisions["sex"] == "Male", "Female"))
    )
    assert fed.send(decisions).batch.receipt["decisions"] == (decisions[1500:]["sex"] == "Female").sum()
    receipt = fed.send(outcomes[::-1], kind="outcomes").batch.receipt
    assert (receipt["outcomes"], receipt["corrected"]) == (2100, (outcomes["repaid"][:300] == "no").sum())

    limits = released(selectors.in_service(fed.project)).run.plan.limits
    roles = {"sensitive": "sex", "decision": "approved", "outcome": "repaid", "favourable": "yes"}
    tested = pd.read_csv(BytesIO(table()))
    replayed = monitor(frame, time="day", every="week", limits=limits, baseline=tested, **roles).to_dict()
    assert any(each["alerts"] for each in replayed["periods"])
    for mine, theirs in zip(figures(fed), replayed["periods"], strict=True):
        for key in ("start", "n", "with_outcome", "overall", "groupings", "verdict"):
            assert mine[key] == theirs[key]
        assert [each.get("log_e_value") for each in mine["alerts"]] == [
            each.get("log_e_value") for each in theirs["alerts"]
        ]
    assert selectors.alerts(fed.project).filter(kind="fairness").count() == 1
    assert integrity.check_project(fed.project)[1] == []


def test_a_retried_file_changes_nothing_but_the_same_rows_on_another_day_count(live):
    first, events = live.batch(table(), weeks=2), AuditEvent.objects.count()
    assert (live.batch(table(), weeks=2), AuditEvent.objects.count()) == (first, events)
    live.batch(table(), weeks=1)
    assert [each["n"] for each in figures(live)] == [2000, 2000]
    with pytest.raises(InputError, match="on which day"):
        live.send(table())


def test_a_bad_batch_is_refused_whole_with_every_fault_and_its_rows(fed, settings):
    day, stored = weeks_ago(1), set((settings.MEDIA_ROOT / str(fed.project.pk)).iterdir())
    rows = [
        f"a,{day},Male,yes,",
        f"b,{day},Male,aproved,",
        "c,03/04/2025,Male,yes,",
        f"a,{day},Male,no,",
        f",{day},Male,no,",
        f"d,{day},Male,,",
        f"e,{day + timedelta(days=30)},Male,no,perhaps",
        "f,1970-01-01,Male,no,",
    ]
    with pytest.raises(InputError) as refused:
        fed.send((HEADER + "\n".join(rows)).encode())
    for words in (
        "Row 2: “approved” has “aproved”, but must be “yes” or “no”",
        "Row 3: “day” has “03/04/2025”",
        "Rows 1 and 4: An id",
        "Row 5: “id” is empty",
        "Row 7: The date is in the future",
        "Row 7: “repaid” has “perhaps”",
        "Row 8: The date is before 1990",
    ):
        assert words in str(refused.value)
    with pytest.raises(InputError, match="no column “approved”"):
        fed.send(f"id,day,sex,verdict\na,{day},Male,yes\n".encode())
    assert not (Batch.objects.exists() or Period.objects.exists() or Case.objects.exists())
    assert set((settings.MEDIA_ROOT / str(fed.project.pk)).iterdir()) == stored

    fed.send(f"{HEADER}a,{day},Male,yes,".encode())
    with pytest.raises(InputError, match="Row 2: This id was received before"):
        fed.send(f"{HEADER}b,{day},Male,yes,\na,{day},Male,no,".encode())
    assert (Case.objects.count(), figures(fed)[0]["n"]) == (1, 1)


def test_an_acknowledged_batch_survives_a_failure_to_assess_it(live, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(assessment, "assess", lambda _: 1 / 0)
        batch = live.batch(table(0.2, 0.6), weeks=1)
    assert (files.read(batch), figures(live)) == (table(0.2, 0.6), [])
    jobs.tick()
    assert [each.kind for each in selectors.alerts(live.project)] == ["fairness"]


def test_a_running_period_is_judged_again_when_it_ends(live, later):
    live.batch(table(0.45, 0.5))
    assert "so far" in live.check(Phase.MONITORING, "limit.demographic_parity").message
    later(days=7)
    jobs.tick()
    assert "so far" not in live.check(Phase.MONITORING, "limit.demographic_parity").message


def test_an_ingest_only_token_sends_rows_and_files_and_can_do_nothing_else(fed):
    secret = tokens.create_token(actor=fed.contributor, project=fed.project, name="Loans", ingest_only=True)
    client, url = Client(headers={"Authorization": f"Bearer {secret}"}), fed.project.url

    def post(name, **body):
        return client.post(url(name), body, content_type="application/json")

    rows = [{"id": n, "day": f"{weeks_ago(1)}T09:00:00Z", "sex": "Male", "approved": "yes"} for n in (1, 2)]
    first, again = post("api-batches", rows=rows), post("api-batches", rows=rows)
    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    file = ContentFile(b"id,repaid\n2,no\n", "outcomes.csv")
    assert client.post(url("api-outcomes"), {"file": file}).json()["receipt"]["outcomes"] == 1
    refused = post("api-batches", rows=[rows[0] | {"id": 3}, rows[1] | {"id": 4, "approved": "perhaps"}])
    assert (refused.status_code, refused.json()["faults"][0]["rows"]) == (400, [2])
    for bad in ([], [1], [{}], "text", [{"id": {"a": 1}}]):
        assert post("api-batches", rows=bad).status_code == 400

    for address in (url("api-batches"), url("api-project"), url("api-release-gate"), "/api/v1/schema/"):
        assert client.get(address).status_code == 403
    assert post("api-feed", id="other").status_code == 403
    assert client.post("/api/v1/projects/", {"name": "A"}, content_type="application/json").status_code == 403
    assert (figures(fed)[0]["n"], figures(fed)[0]["with_outcome"]) == (2, 1)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"favourable_decision": ["no"], "unfavourable_decision": ["yes"]}, "meant the opposite"),
        ({"favourable": ["yes", "NO"]}, "both sides"),
        ({"id": "sex"}, "another role"),
        ({"decision": ""}, "Name the column"),
        ({"score": "income"}, "without scores"),
    ],
)
def test_the_feed_cannot_redefine_what_was_released(live, change, words):
    with pytest.raises(InputError, match=words):
        live.feed(**change)


def test_a_period_that_lacks_a_tested_group_is_not_a_pass_and_a_new_group_raises_an_alert(live):
    live.batch(table().replace(b"\nFemale", b"\nOther"), weeks=1)
    check = live.check(Phase.MONITORING, "limit.demographic_parity")
    assert (check.status, "no rows for “Female”" in check.message) == ("inconclusive", True)
    assert sorted(each.kind for each in selectors.alerts(live.project)) == ["drift", "new_group"]


def test_a_shadowed_column_is_compared_raises_no_alert_and_never_costs_a_batch(fed, api, client):
    frame = log([0, 0])
    frame["new"] = np.where(frame["sex"] == "Male", "yes", "no")
    assert api("shadow/", column="new")[1]["shadowing"] == "Candidate 1: new"
    fed.send(frame[:400])
    assert "was left out" in fed.send(frame[400:].drop(columns="new")).batch.summary
    [found] = api("shadow/", method="delete")[1]["comparisons"]
    assert (found["n"], found["agreement"]) == (400, (frame["new"] == frame["approved"])[:400].mean())
    assert (found["candidate"]["findings"][0]["verdict"], api("alerts/")[1]) == ("fail", [])
    client.force_login(fed.auditor)
    assert "Both decided 400 cases" in client.get(fed.project.url("shadow")).text
    assert "Candidate 1: new" in client.get(fed.project.url("phase", Phase.MONITORING)).text


def test_a_model_trained_here_can_be_shadowed_and_then_released_with_a_baseline_of_its_scores(live):
    run, frame = live.run(learner="logistic"), pd.read_csv(BytesIO(table()))
    plans.start_shadow(live.project, actor=live.owner, run=run)
    live.batch(table(), weeks=1)
    [shadow] = figures(live)[0]["shadows"].values()
    # Income all but fixes the outcome in this table, and has nothing to do with the recorded decision.
    assert (
        shadow["candidate"]["overall"]["accuracy"]["value"]
        > 0.8
        > shadow["live"]["overall"]["accuracy"]["value"]
    )

    live.redevelop(run)
    assert live.feed().decision == "decision"
    with pytest.raises(InputError, match="before release 2 began"):
        live.batch(frame.assign(decision="yes"), weeks=1)
    live.batch(frame.assign(decision=frame["repaid"], score=0.5))
    assert "Scores are " in str(selectors.alerts(live.project).last().said)


def test_purging_a_batch_drops_its_rows_and_keeps_its_figures(fed):
    batch = fed.send(log([0])).batch
    before = figures(fed)
    retention.purge(fed.project, [batch.pk], actor=fed.owner, reason="No longer needed.")
    assert (Case.objects.exists(), figures(fed)) == (False, before)


def test_a_week_with_day_first_dates_is_settled_once_and_can_be_withdrawn(fed):
    def week(day):
        return f"ID;Day;Sex;Approved\n{day}-1;{day};Male;yes\n{day}-2;{day};Female;no\n".encode()

    with pytest.raises(InputError, match="Order of dates"):
        fed.send(week("03/04/2025"))
    first, second = fed.send(week("03/04/2025"), dates="day-first"), fed.send(week("10/04/2025"))
    assert [list(sent.batch.days) for sent in (first, second)] == [["2025-04-03"], ["2025-04-10"]]
    asked = corrections.correct(second.batch, actor=fed.owner, reason="Sent by mistake.")
    corrections.rule(second.batch, actor=fed.reviewer, approve=True, correction=asked.pk, reason="")
    assert [row.start.isoformat() for row in Period.objects.exclude(people=0)] == ["2025-03-31"]
