"""The gate is red, and verification fails, once the test's database has been edited."""

import json
import shutil
from pathlib import Path

import pytest
from django.db import connection, transaction

from experimenter.monitoring import selectors, shipping
from experimenter.monitoring.models import Alert, Period
from fbd_engine import cli, integrity
from fbd_engine.models import AuditEvent, Checkpoint
from fbd_engine.services import jobs, ledger, signing_keys
from tests.monitoring import receivers
from tests.team import table

BREACH = table(0.2, 0.6)
PERIOD = "monitoring_period"


def execute(*statements):
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def refusal(team):
    answer = shipping.ask(team.project).public()
    return "" if answer["ok"] else " ".join(answer["reasons"])


def after(team, *statements):
    """The gate's refusal after these statements, which are then undone."""
    with transaction.atomic():
        execute(*statements)
        signed, reasons = Checkpoint.objects.count(), refusal(team)
        assert Checkpoint.objects.count() == signed or "does not verify" not in reasons
        transaction.set_rollback(True)
    return reasons


def test_an_alert_that_is_edited_or_deleted_keeps_the_gate_red(live):
    live.batch(BREACH, weeks=1)
    for statement, named in {
        "UPDATE monitoring_alert SET kind = 'drift'": "monitoring.alert record",
        "UPDATE monitoring_alert SET finding = 'not JSON'": "monitoring.alert record",
        "DELETE FROM monitoring_alert": "is missing",
        "DELETE FROM monitoring_reading": "is missing",
        "DELETE FROM monitoring_batch": "is missing",
    }.items():
        reasons = after(live, statement)
        assert ("audit trail does not verify" in reasons, named in reasons) == (True, True), statement
    assert refusal(live).startswith("Alert 1: Limit broken is open")


def test_an_alert_cannot_be_cut_off_the_end_of_the_trail_with_its_events(live):
    live.batch(BREACH, weeks=1)
    first = Alert.objects.get().seq
    with ledger.unsealed():
        for record in integrity.records_of(live.project):
            if record.seq >= first:
                type(record).objects.filter(pk=record.pk).delete()
        events = AuditEvent.objects.filter(chain=live.project.pk, seq__gte=first)
        for event in events:
            event.payload.delete()
        events.delete()
    assert "the trail was cut short" in refusal(live)


def test_totals_that_are_edited_deleted_or_put_back_turn_a_green_gate_red(live):
    live.batch(table(), weeks=2)
    execute(f"CREATE TEMPORARY TABLE earlier AS SELECT * FROM {PERIOD}")
    live.batch(table(size=900), weeks=2)
    live.batch(table(), weeks=1)
    for change in (
        "counts = replace(counts, 'Female', 'Male')",
        "figures = replace(figures, 'pass', 'fail')",
        "people = people + 1",
        "memory = ''",
        "reported = '[\"fairness\"]'",
        "last_day = '2999-01-01'",
        "seal = NULL",
        "seal = '[]'",
    ):
        assert "totals of the period from" in after(live, f"UPDATE {PERIOD} SET {change}"), change
    assert "never writes" in after(live, f"UPDATE {PERIOD} SET counts = 'not JSON'")
    assert "are missing" in after(live, f"DELETE FROM {PERIOD}")
    put_back = (
        f"DELETE FROM {PERIOD} WHERE id IN (SELECT id FROM earlier)",
        f"INSERT INTO {PERIOD} SELECT * FROM earlier",
    )
    assert "not those that batch 2 left" in after(live, *put_back)
    assert (refusal(live), integrity.check_project(live.project)[1]) == ("", [])


@pytest.mark.parametrize("seal", ["seal", "NULL"])
def test_a_later_batch_is_kept_but_does_not_vouch_for_edited_totals(live, seal):
    live.batch(table(), weeks=1)
    execute(f"UPDATE {PERIOD} SET counts = replace(counts, 'Female', 'Other'), seal = {seal}, stale = true")
    live.batch(table(size=900), weeks=1)
    jobs.tick()
    assert (selectors.batches(live.project).count(), Period.objects.get().people) == (2, 3800)
    assert "totals of the period from" in refusal(live)


def test_totals_still_verify_after_the_key_is_rotated(live, settings, tmp_path):
    shutil.copytree(settings.DATA_DIR, tmp_path / "data")
    settings.DATA_DIR = tmp_path / "data"
    live.batch(table(), weeks=2)
    signing_keys.rotate(actor=live.admin, reason="Yearly.")
    live.batch(table(), weeks=1)
    assert refusal(live) == ""


def test_the_command_gives_the_reason_though_no_checkpoint_comes_with_it(live, monkeypatch, capsys):
    live.batch(BREACH, weeks=1)
    execute("UPDATE monitoring_alert SET kind = 'drift'")
    answer = shipping.ask(live.project).public()
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("FBD_TOKEN", "fbd_secret")
    with receivers.web() as server:
        for sent, named in (
            (answer, "does not verify"),
            (answer | {"ok": True, "reasons": []}, "did not come"),
        ):
            server.answers.append((200, json.dumps(sent).encode()))
            assert cli.main(["gate", "loans", "--url", server.url]) == 1
            assert named in capsys.readouterr().err


#: Makes each change to a copy of what 0.1.0 stored, checks the project, and undoes the change.
INHERITED = """
import json
from django.db import transaction
from experimenter.monitoring.models import Period
from experimenter.monitoring.seals import Sealer
from fbd_engine import integrity
from fbd_engine.models import Project

project = Project.objects.get(slug="breached")
periods = Period.objects.filter(release__cycle__project=project)

def move(period, to_other_decision):
    # One person goes to another decision, or else to another outcome.
    cells = period.counts["cells"]
    first, other = list(cells)[0], list(cells)[-1]
    outcome = max(range(3), key=lambda each: cells[first][each][0])
    cells[first][outcome][0] -= 1
    cells[other if to_other_decision else first][(outcome + 1) % 3][0] += 1
    period.save()

def sealed(period):
    sealer = Sealer(project)
    assert sealer.admit(period)
    sealer.seal(period)
    period.save()

changes = {
    "none": lambda period: None,
    "sealed": sealed,
    "deleted": lambda period: period.delete(),
    "not failed": lambda period: periods.update(failed=False),
    "decision": lambda period: move(period, True),
    "outcome": lambda period: move(period, False),
    "outcome, then sealed": lambda period: (move(period, False), sealed(period)),
}
found = {}
for name, change in changes.items():
    with transaction.atomic():
        change(periods.first())
        found[name] = [bool(integrity.check_project(project, with_files=each)[1]) for each in (False, True)]
        transaction.set_rollback(True)
print(json.dumps(found))
"""


@pytest.mark.slow
def test_totals_that_the_first_release_stored_are_checked_against_their_batches(uninstalled):
    shutil.unpack_archive(Path(__file__).parents[1] / "stored/0.1.0-work/data.tar.xz", uninstalled.data)
    # Whether the gate's check finds it, and whether “fbd verify” does, which reads the files too.
    assert json.loads(uninstalled.script(INHERITED).splitlines()[-1]) == {
        "none": [False, False],
        "sealed": [False, False],
        "deleted": [True, True],
        "not failed": [True, True],
        "decision": [True, True],
        "outcome": [False, True],
        "outcome, then sealed": [False, True],
    }
