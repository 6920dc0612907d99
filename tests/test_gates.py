from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from experimenter.services import datasets, runs
from fairbridge.models import Answer
from fairbridge.services.answers import save_answers
from fbd_engine import apps, progress, wiring
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.core.requirements import Requirement
from fbd_engine.services import lifecycle, projects, reviews
from tests.team import COLUMNS, STORY, table

LIMIT = "limit.demographic_parity"


def states(team):
    return [team.gate(phase).state for phase in BEFORE_RELEASE]


@pytest.fixture
def approved(team):
    team.to_deployment().document().approve(Phase.DEPLOYMENT)
    assert states(team) == ["approved"] * 4
    return team


def test_an_incomplete_phase_cannot_be_submitted_and_says_what_is_missing(team):
    team.answer(purpose="Scores loans.")
    with pytest.raises(Blocked, match=r"Purpose, role and use.*Stakeholders"):
        team.submit(Phase.SCOPING)


@pytest.mark.parametrize(
    "skip",
    [
        lambda team: team.adopt(),
        lambda team: team.upload(table()),
        lambda team: team.batch(table()),
        lambda team: team.submit(Phase.DEPLOYMENT),
        lambda team: team.review(Phase.RISK),
        lambda team: team.review(Phase.SCOPING),
        lambda team: team.issue(),
        lambda team: team.release(),
        lambda team: team.decide("retire"),
    ],
)
def test_no_later_step_is_possible_with_only_scoping_done(team, skip):
    team.scope()
    with pytest.raises(Blocked):
        skip(team)
    assert progress.phase_of(team.cycle) == Phase.SCOPING


def test_a_gate_cannot_be_skipped_through_a_page_or_the_api(team, client):
    team.scope()
    client.force_login(team.owner)
    assert client.post(team.project.url("submit", "deployment")).status_code == 409
    assert b"still in Risk" in client.post(team.project.url("release"), {"name": "1.0"}).content
    reply = client.post(team.project.url("api-releases"), {"name": "1.0"}, content_type="application/json")
    assert (reply.status_code, "still in Risk" in reply.json()["detail"]) == (409, True)


def test_a_check_that_cannot_be_imported_stops_the_server(monkeypatch):
    assert apps.check_wiring() == []
    monkeypatch.setitem(wiring.GATES, Phase.SCOPING, [Requirement("misspelt", "fairbridge.gates.misspelt")])
    assert [error.id for error in apps.check_wiring()] == ["fbd_engine.E001"]


def test_an_owner_cannot_approve_their_own_phase(team):
    team.scope().submit(Phase.SCOPING)
    with pytest.raises(PermissionDenied):
        team.review(Phase.SCOPING, actor=team.owner)


@pytest.mark.parametrize("part", ["author", "submitter"])
def test_becoming_a_reviewer_does_not_let_someone_approve_their_own_work(team, part):
    team.scope()
    if part == "author":
        save_answers(team.project, actor=team.contributor, answers={"purpose": "Reworded."})
    team.submit(Phase.SCOPING, actor=team.contributor if part == "submitter" else team.owner)
    projects.set_member(team.project, actor=team.owner, username="contributor", role="reviewer")
    with pytest.raises(PermissionDenied, match="someone else must review"):
        team.review(Phase.SCOPING, actor=team.contributor)


def test_single_person_mode_needs_a_reason_and_marks_each_approval(team):
    with pytest.raises(InputError, match="reason"):
        projects.set_single_person(team.project, actor=team.owner, enabled=True, reason=" ")
    projects.set_single_person(team.project, actor=team.owner, enabled=True, reason="I work alone.")
    team.scope().submit(Phase.SCOPING)
    assert not team.review(Phase.SCOPING, actor=team.owner).independent


def test_a_reviewer_approves_only_the_evidence_that_they_saw(team):
    seen = team.scope().submit(Phase.SCOPING).manifest_digest
    team.answer(purpose="Something else entirely.")
    team.submit(Phase.SCOPING)
    with pytest.raises(Blocked, match="has changed since you opened it"):
        team.review(Phase.SCOPING, digest=seen)


def test_asking_for_changes_needs_a_reason_and_keeps_the_gate_closed(team):
    team.scope().submit(Phase.SCOPING)
    with pytest.raises(InputError, match="reason"):
        team.review(Phase.SCOPING, approve=False)
    team.review(Phase.SCOPING, approve=False, reason="Say who is affected.")
    assert states(team)[:2] == ["changes_requested", "in_progress"]
    with pytest.raises(Blocked, match="not awaiting review"):
        team.review(Phase.SCOPING)


def test_submitting_twice_makes_one_submission(team):
    assert team.scope().submit(Phase.SCOPING) == team.submit(Phase.SCOPING)


def test_a_prohibited_use_cannot_be_submitted_or_waived(team):
    team.scope(scoring_effects=["unrelated"])
    with pytest.raises(Blocked, match=r"Prohibited \(Art 5\(1\)\(c\)\)"):
        team.submit(Phase.SCOPING)
    with pytest.raises(Blocked, match="cannot be waived"):
        team.waive(Phase.SCOPING, "class")


def test_i_dont_know_keeps_the_gate_closed(team):
    team.scope(scoring_effects=None)
    assert "Not known yet" in team.check(Phase.SCOPING, "questions.classification").message
    with pytest.raises(Blocked, match="Undetermined"):
        team.submit(Phase.SCOPING)


@pytest.mark.parametrize(
    ("data", "status"),
    [(table(0.3, 0.6), "fail"), (table(0.5, 0.5, size=120), "inconclusive")],
    ids=["fail", "inconclusive"],
)
def test_a_result_that_is_not_a_pass_needs_a_waiver(team, data, status):
    team.to_development().develop(data)
    assert team.check(Phase.DEVELOPMENT, LIMIT).status == status
    with pytest.raises(Blocked, match="Demographic parity"):
        team.submit(Phase.DEVELOPMENT)
    team.waive(Phase.DEVELOPMENT, LIMIT)
    team.approve(Phase.DEVELOPMENT)
    assert team.check(Phase.DEVELOPMENT, LIMIT).status == status
    assert progress.phase_of(team.cycle) == Phase.DEPLOYMENT


def test_a_planned_ground_with_no_column_is_not_a_pass(team):
    team.to_development(grounds_with_data=["sex", "age"]).develop()
    assert team.nominated.verdict == "not_computable"
    assert [check.key for check in team.gate(Phase.DEVELOPMENT).blockers] == ["grounds"]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"days": -1}, InputError),
        ({"days": 400}, InputError),
        ({"reason": " "}, InputError),
        ({"actor": "owner"}, PermissionDenied),
    ],
)
def test_a_waiver_needs_a_reviewer_a_reason_and_an_end_within_a_year(team, options, error):
    team.to_development().develop(table(0.3, 0.6))
    with pytest.raises(error):
        team.waive(
            Phase.DEVELOPMENT,
            LIMIT,
            **{name: getattr(team, value) if name == "actor" else value for name, value in options.items()},
        )


def test_missing_work_cannot_be_waived(team):
    with pytest.raises(Blocked, match="cannot be waived"):
        team.to_development().waive(Phase.DEVELOPMENT, "run")


def test_a_waiver_covers_one_result_only(team):
    team.to_development().develop(table(0.3, 0.6)).waive(Phase.DEVELOPMENT, LIMIT)
    seen = team.check(Phase.DEVELOPMENT, LIMIT).digest
    team.nominate(team.run(team.data(table(0.1, 0.9))))
    assert team.check(Phase.DEVELOPMENT, LIMIT).needs_waiver
    with pytest.raises(Blocked, match="result has changed"):
        reviews.waive(
            team.project,
            Phase.DEVELOPMENT,
            actor=team.reviewer,
            check=LIMIT,
            digest=seen,
            reason="Fine.",
            expires=timezone.localdate(),
        )


def test_an_approval_lapses_the_day_after_its_waiver_ends(team, monkeypatch):
    team.to_development().develop(table(0.3, 0.6)).waive(Phase.DEVELOPMENT, LIMIT, days=10)
    team.approve(Phase.DEVELOPMENT)
    today = timezone.localdate()
    for days, state in ((10, "approved"), (11, "stale")):
        monkeypatch.setattr(timezone, "localdate", lambda *_, days=days: today + timedelta(days=days))
        assert team.gate(Phase.DEVELOPMENT).state == state


CHANGES = {
    "the project's name": (
        lambda team: projects.rename_project(team.project, actor=team.owner, name="Cards"),
        Phase.DEPLOYMENT,
        "Cards",
    ),
    "an answer": (lambda team: team.answer(purpose="Sets prices too."), Phase.SCOPING, "Sets prices too."),
    "a limit": (
        lambda team: team.adopt(limits={"demographic_parity": 0.3}, reason="Looser."),
        Phase.RISK,
        "parity 0.3",
    ),
    "the data": (
        lambda team: team.data(table(0.4, 0.5), replaces=team.dataset),
        Phase.DEVELOPMENT,
        "version 2",
    ),
    "a column's role": (
        lambda team: datasets.confirm_dataset(
            team.project, team.dataset.upload, actor=team.owner, columns=COLUMNS | {"favourable": ["no"]}
        ),
        Phase.DEVELOPMENT,
        "version 2",
    ),
    "the nominated run": (
        lambda team: team.nominate(team.run(learner="logistic")),
        Phase.DEVELOPMENT,
        "Run 2",
    ),
    "a statement": (
        lambda team: team.document(hardware={"text": "A laptop."}),
        Phase.DEPLOYMENT,
        "A laptop.",
    ),
}


@pytest.mark.parametrize("what", CHANGES)
def test_a_change_lapses_its_approval_and_all_later_ones_and_blocks_issuing(approved, client, what):
    change, phase, shown = CHANGES[what]
    change(approved)
    assert states(approved) == ["approved"] * (phase.number - 1) + ["stale"] * (5 - phase.number)
    assert progress.phase_of(approved.cycle) == Phase.DEPLOYMENT
    assert any(shown in (each.after or "") for each in approved.gate(phase).changes)
    client.force_login(approved.auditor)
    page = client.get(approved.project.url()).content.decode()
    assert "has lapsed" in page
    assert shown in page
    for step in (approved.issue, approved.release):
        with pytest.raises(Blocked, match="lapsed"):
            step()


def test_approving_again_in_order_restores_each_gate(approved):
    approved.answer(purpose="Reworded.")
    with pytest.raises(Blocked, match="Risk assessment approval"):
        approved.submit(Phase.DEVELOPMENT)
    approved.approve(Phase.SCOPING)
    assert states(approved) == ["approved", "stale", "stale", "stale"]
    approved.approve(*BEFORE_RELEASE[1:])
    assert states(approved) == ["approved"] * 4


def test_exploring_and_saving_the_same_again_lapse_nothing(approved):
    approved.run(learner="logistic")
    approved.run(approved.data(table(0.1, 0.9)))
    approved.answer(**STORY["answers"]["scoping"])
    approved.adopt()
    approved.document()
    assert states(approved) == ["approved"] * 4


def test_an_answer_edited_in_the_database_lapses_its_approval(approved):
    Answer.objects.filter(key="purpose").update(value="Quietly changed.")
    assert states(approved) == ["stale"] * 4


def test_a_run_on_replaced_data_or_under_an_older_plan_cannot_be_nominated(team):
    team.to_development()
    first = team.run(team.data())
    second = team.run(team.data(table(0.4, 0.5), replaces=team.dataset))
    with pytest.raises(Blocked, match="newer version"):
        team.nominate(first)
    team.adopt(limits={"demographic_parity": 0.5}, reason="Looser.")
    with pytest.raises(Blocked, match="plan has changed"):
        team.nominate(second)


def test_recorded_decisions_count_only_if_the_team_says_that_the_rows_were_held_out(team):
    run = team.to_development().run(team.data())
    with pytest.raises(InputError, match="not built on"):
        runs.nominate(team.project, run, actor=team.owner, reason="It is ours.")


def test_a_release_needs_the_due_document_to_be_issued(approved):
    with pytest.raises(Blocked, match="Issue the approved"):
        lifecycle.record_release(approved.project, actor=approved.owner, name="1.0")
