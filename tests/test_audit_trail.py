import json
import shutil
import zipfile
from dataclasses import replace
from random import Random

import pytest
import rfc8785
from django.db import IntegrityError, connection, transaction

from compliance.core import bundle
from fairbridge.models import Answer
from fbd_engine import events
from fbd_engine.core import canonical
from fbd_engine.core.phases import Phase
from fbd_engine.models import AuditEvent, AuditPayload, Checkpoint
from fbd_engine.services import ledger
from tests.desk.support import let_events_change
from tests.installation import Installation, wait_for

EVENT, PAYLOAD, CHECKPOINT = "fbd_engine_auditevent", "fbd_engine_auditpayload", "fbd_engine_checkpoint"
OURS = "chain = (SELECT id FROM fbd_engine_project)"
LAST = f"(SELECT max(seq) FROM {EVENT} WHERE {OURS})"
DROP_TRIGGERS = [
    f"DROP TRIGGER {table}_no_{action}"
    for table in (EVENT, PAYLOAD, CHECKPOINT)
    for action in ("update", "delete")
]


def verify(installation, *arguments):
    result = installation.fbd("verify", *arguments, "--json")
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["ok"] else 1)
    return report


@pytest.fixture
def copy(demo, tmp_path):
    shutil.copytree(demo.data, tmp_path / "data")
    with Installation(tmp_path) as copied:
        copied.sql(*DROP_TRIGGERS)
        yield copied


@pytest.mark.parametrize("model", [AuditEvent, AuditPayload, Checkpoint])
def test_the_database_itself_refuses_to_change_or_delete_the_trail(team, model):
    table = model._meta.db_table
    for statement in (f"UPDATE {table} SET text = 'x'", f"DELETE FROM {table}"):
        with (
            pytest.raises(IntegrityError, match="append-only"),
            transaction.atomic(),
            connection.cursor() as cursor,
        ):
            cursor.execute(statement)


def test_a_change_is_not_kept_if_its_event_cannot_be_written(team, monkeypatch):
    def full_disk(**_):
        raise OSError("No space left on device")

    monkeypatch.setattr(AuditPayload.objects, "create", full_disk)
    with pytest.raises(OSError, match="No space"):
        team.answer(is_ai=True)
    assert not Answer.objects.exists()


def test_a_record_cannot_be_saved_again_and_an_unworded_action_cannot_be_logged(team):
    team.answer(is_ai=True)
    with pytest.raises(TypeError, match="never changed"):
        Answer.objects.get().save()
    with pytest.raises(LookupError):
        ledger.log(team.cycle, team.owner, "answer.misspelt")


def test_the_timeline_tells_each_change_in_words(team):
    team.to_monitoring().answer(purpose="Sets {prices} too.")
    told = [
        f"{entry.actor} {entry.sentence}"
        for entry in events.in_words(AuditEvent.objects.filter(chain=team.project.pk))
    ]
    assert "The owner gave The reviewer the role of reviewer" in told
    assert "The reviewer approved Risk assessment" in told
    assert "Fair-by-Design finished “Run 1: Audit of recorded decisions” with the verdict “Pass”" in told
    assert told[-1].endswith("to “Sets {prices} too.”")
    assert not [line for line in told if "cannot be read" in line]


def test_the_timeline_reports_tampering_and_the_bundle_is_withheld(team, client):
    team.scope()
    let_events_change()
    AuditEvent.objects.filter(chain=team.project.pk, seq=5).update(text="not JSON")
    client.force_login(team.auditor)
    page = client.get(team.project.url("trail")).content.decode()
    assert "The trail does not verify" in page
    assert "This event cannot be read" in page
    assert client.post(team.project.url("bundle")).status_code == 409


@pytest.mark.parametrize("value", [1e22, 1e20, 0.1, 2**53 - 1, {"b": 1.0, "a": [None, "é\u2028"]}])
def test_canonical_text_survives_being_read_and_written_again(value):
    text = canonical.dumps(value)
    assert canonical.dumps(canonical.loads(text)) == text


def test_the_fast_encoder_writes_exactly_what_the_reference_one_does():
    random = Random(7)
    letters = 'aZ"\\/\x00\x1f\x7f\b\né\u2028\ue000\uffff\U0001f600'
    edges = [0.0, -0.0, 1e-4, 9.9e-5, 1e-7, 1e15 + 0.5, 2.0**53, 1e21, 2**53 - 1, True, None, Phase.RISK]

    def text():
        return "".join(random.choices(letters, k=random.randrange(3)))

    def value(depth):
        makers = [
            text,
            lambda: random.choice(edges),
            lambda: random.gauss(0, 1) * 10 ** random.randint(-6, 17),
        ]
        makers += [lambda: [value(depth - 1) for _ in range(2)]] * depth
        makers += [lambda: {text(): value(depth - 1) for _ in range(3)}] * depth
        return random.choice(makers)()

    for each in [*edges, *(value(2) for _ in range(3000))]:
        assert canonical.dumps(each) == rfc8785.dumps(each).decode()
    for refused in (float("nan"), float("inf"), 2**53, {1: 2}, "\ud800", {"a"}):
        with pytest.raises(rfc8785.CanonicalizationError):
            canonical.dumps([refused])


def test_the_untouched_demo_verifies_as_an_installation_and_as_a_bundle(demo):
    whole, exported = (
        verify(demo),
        verify(demo, demo.folder / "out/bundle.zip", "--pdf", demo.folder / "out/annex-iv.pdf"),
    )
    assert (whole["problems"], exported["problems"]) == ([], [])
    assert whole["projects"] == exported["projects"]
    assert exported["pdf"]["version"] == 1


DAMAGE = {
    "an edited event": (
        f"UPDATE {EVENT} SET text = replace(text, 'answer.given', 'answer.changed') WHERE {OURS} "
        "AND seq = 20",
        "Event 20 was changed",
    ),
    "the newest event edited": (
        f'UPDATE {EVENT} SET text = replace(text, \'"time":"2\', \'"time":"1\') WHERE {OURS} AND '
        f"seq = {LAST}",
        "was changed",
    ),
    "a removed event": (f"DELETE FROM {EVENT} WHERE {OURS} AND seq = 20", "Event 20 is missing"),
    "edited details": (
        f"UPDATE {PAYLOAD} SET text = replace(text, 'Reweighing corrects', 'Nothing')",
        "were changed",
    ),
    "removed details": (f"DELETE FROM {PAYLOAD} WHERE text LIKE '%Reweighing corrects%'", "are missing"),
    "a tail cut off": (f"DELETE FROM {EVENT} WHERE {OURS} AND seq = {LAST}", "cut short"),
    "an edited checkpoint": (
        f'UPDATE {CHECKPOINT} SET text = replace(text, \'"time":"2\', \'"time":"1\')',
        "not signed",
    ),
    "an edited answer": (
        "UPDATE fairbridge_answer SET value = 'false' WHERE key = 'is_ai'",
        "fairbridge.answer record",
    ),
    "an edited result": (
        "UPDATE experimenter_runresult SET content = replace(content, '\"fail\"', '\"pass\"')",
        "experimenter.runresult record",
    ),
    "an edited run": ("UPDATE experimenter_run SET seed = seed + 1", "experimenter.run record"),
    "an impossible value": ("UPDATE fairbridge_answer SET value = 'NaN'", "never writes"),
    "a deleted record": ("DELETE FROM fairbridge_feedback", "is missing"),
    "a changed role": ("UPDATE fbd_engine_membership SET role = 'owner'", "project's team"),
    "single-person mode set quietly": (
        "UPDATE fbd_engine_project SET single_person = 1",
        "single-person mode",
    ),
    "a vanished project": ("DELETE FROM fbd_engine_project", "has vanished"),
}


#: Starting the product takes longer than verifying, so one process does each damage and then undoes it.
DAMAGER = """
import contextlib, io, json
from django.db import connection, transaction
from compliance.commands import verify
connection.disable_constraint_checking()
for statement in {statements}:
    with transaction.atomic(), contextlib.redirect_stdout(io.StringIO()) as printed:
        connection.cursor().execute(statement)
        code = verify.main(["--json"])
        transaction.set_rollback(True)
    print(json.dumps([code, json.loads(printed.getvalue())["problems"]]))
"""


def test_verify_names_what_was_changed_in_the_database(copy):
    statements = [statement for statement, _ in DAMAGE.values()]
    *damaged, undone = copy.script(DAMAGER.format(statements=[*statements, "SELECT 1"])).splitlines()
    for (damage, (_, named)), line in zip(DAMAGE.items(), damaged, strict=True):
        code, problems = json.loads(line)
        assert (code, named in " ".join(problems)) == (1, True), damage
    assert json.loads(undone) == [0, []]


def test_verify_notices_a_changed_file(copy):
    stored = next((copy.data / "files").glob("*/*"))
    stored.write_bytes(stored.read_bytes() + b" ")
    assert stored.name in verify(copy)["problems"][0]


def test_a_trail_cut_back_cleanly_is_caught_only_by_a_checkpoint_held_elsewhere(copy):
    (project,) = verify(copy)["projects"]
    copy.sql(
        f"DELETE FROM {CHECKPOINT} WHERE id = (SELECT max(id) FROM {CHECKPOINT})",
        f"DELETE FROM {PAYLOAD} WHERE event_id = (SELECT id FROM {EVENT} WHERE {OURS} AND seq = {LAST})",
        f"DELETE FROM {EVENT} WHERE {OURS} AND seq = {LAST}",
    )
    assert verify(copy)["ok"]
    assert (
        "cut short" in verify(copy, "--checkpoint", f"{project['events']}:{project['head']}")["problems"][0]
    )


def rezipped(demo, folder, change):
    with zipfile.ZipFile(demo.folder / "out/bundle.zip") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(folder / "changed.zip", "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return folder / "changed.zip"


def test_changing_or_removing_any_member_of_a_bundle_or_adding_one_fails(demo, tmp_path):
    def problems(change):
        return " ".join(bundle.verify(rezipped(demo, tmp_path, change)).problems)

    assert problems(lambda members: None) == ""
    assert "notes.txt was added" in problems(lambda members: members.update({"notes.txt": b""}))
    for name in zipfile.ZipFile(demo.folder / "out/bundle.zip").namelist():
        assert name in problems(lambda members, name=name: members.update({name: members[name] + b" "}))
        assert name in problems(lambda members, name=name: members.pop(name))


def test_a_bundle_holds_no_raw_rows(demo):
    with zipfile.ZipFile(demo.folder / "out/bundle.zip") as archive:
        assert not [name for name in archive.namelist() if b"A100001" in archive.read(name)]


def test_a_bundle_is_trusted_only_under_the_given_key_and_a_changed_pdf_is_not_tied_to_it(demo, tmp_path):
    path, (key,) = demo.folder / "out/bundle.zip", verify(demo)["keys"]
    assert verify(demo, path, "--key", key.upper())["ok"]
    assert "not signed by the key" in verify(demo, path, "--key", "0" * 64)["problems"][0]
    (tmp_path / "changed.pdf").write_bytes((demo.folder / "out/annex-iv.pdf").read_bytes() + b"\n")
    assert (
        "was not issued from this trail"
        in verify(demo, path, "--pdf", tmp_path / "changed.pdf")["problems"][0]
    )


def test_the_checkpoint_is_read_from_a_real_document_to_explain_a_failure(demo):
    found, pdf = (
        bundle.verify(demo.folder / "out/bundle.zip"),
        (demo.folder / "out/annex-iv.pdf").read_bytes(),
    )
    cut = {slug: replace(trail, events=trail.events[:20], records=[]) for slug, trail in found.trails.items()}
    found.trails = cut
    assert "cut short" in bundle.issued_as(found, pdf)


def test_a_bundle_is_checked_without_django_or_a_data_folder(demo, uninstalled):
    code = (
        "import sys; from fbd_engine.cli import main; sys.exit(main(sys.argv[1:]) or 'django' in sys.modules)"
    )
    assert uninstalled.python("-c", code, "verify", demo.folder / "out/bundle.zip").returncode == 0
    assert not uninstalled.data.exists()


WRITER = """
import sys, time, pathlib, django
django.setup()
from fairbridge.services.answers import save_answers
from fbd_engine.models import Project, User
project, owner = Project.objects.get(), User.objects.get(username="owner")
print("ready", flush=True)
while not pathlib.Path(sys.argv[2]).exists():
    time.sleep(0.01)
for turn in range(10):
    save_answers(project, actor=owner, answers={"purpose": f"Writer {sys.argv[1]}, turn {turn}"})
"""


@pytest.mark.slow
def test_eight_concurrent_writers_lose_nothing_and_leave_one_unbroken_chain(installation):
    installation.script("from tests.team import Team; Team()")
    before, go = verify(installation)["projects"][0]["events"], installation.folder / "go"
    writers = [installation.start("-c", WRITER, str(number), str(go)) for number in range(8)]
    wait_for(lambda: all(writer.log.read_text() for writer in writers))
    go.touch()
    assert [writer.wait(180) for writer in writers] == [0] * 8
    report = verify(installation)
    assert (report["problems"], report["projects"][0]["events"]) == ([], before + 80)
    assert installation.sql("SELECT count(DISTINCT value) FROM fairbridge_answer") == [(80,)]
