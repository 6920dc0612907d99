"""A retrain keeps the earlier approvals and needs one review, and nothing else gets by with that."""

import json
from copy import deepcopy

import pytest
from django.core.exceptions import PermissionDenied
from django.db import transaction

from compliance.core import approvals
from compliance.documents import drafts, standing
from compliance.models import Document, Judgement, Signature
from compliance.retraining import selectors
from experimenter.monitoring.services import changes
from experimenter.services import runs, trained
from fbd_engine import integrity, progress
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.core.verdicts import Verdict
from fbd_engine.models import Release, Review
from fbd_engine.services import lifecycle, projects
from synthetic.models import StressTest
from tests.retraining.support import PLANNED, loans
from tests.words import visible

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def _submitted(_released):
    with transaction.atomic():
        team = deepcopy(_released)
        assert team.send_model(loans(2), name="2.0", note="The spring's loans.").stage == "in_review"
        yield team
        transaction.set_rollback(True)


@pytest.fixture
def waiting(_submitted, db):
    """A retrain that awaits its review."""
    return deepcopy(_submitted)


def digest_of(release):
    return Release.objects.get(number=release).model_digest


def test_the_documents_of_the_release_in_service_stand_for_as_long_as_it_does(waiting):
    def standings():
        cycle = waiting.cycle
        return {standing.superseded(cycle, document) for document in Document.objects.all()}

    assert standings() == {""}
    waiting.adopt(limits={"demographic_parity": 0.09}, reason="Stricter.")
    assert waiting.refusal() and "Its evidence has changed since it was issued." in standings()


def test_one_review_releases_it_and_only_then_may_it_ship(waiting, client):
    old, new = digest_of(1), waiting.sent.run.model.sha256
    assert (waiting.refusal(old), "not the released model" in waiting.refusal(new)) == ("", True)
    judged, signed, reviews = Judgement.objects.count(), Signature.objects.count(), Review.objects.count()
    client.force_login(waiting.reviewer)
    assert "has lapsed" not in client.get(waiting.project.url()).text
    page = client.get(waiting.project.url("review", Phase.DEVELOPMENT), follow=True)
    assert (page.request["PATH_INFO"], PLANNED["text"] in page.text) == (waiting.sent.url, True)
    assert len(visible.words(page.text)) <= 400
    client.post(waiting.sent.url, {"digest": page.context["digest"], "decision": "approve"})
    assert client.get(waiting.sent.url).context["job"].kind == "document"
    waiting.work()

    assert (waiting.stands().stage, digest_of(2)) == ("released", new)
    assert (waiting.refusal(new), "not the released model" in waiting.refusal(old)) == ("", True)
    assert (Judgement.objects.count(), Signature.objects.count()) == (judged, signed)
    assert Review.objects.count() == reviews + 2
    trail, problems = integrity.check_project(waiting.project)
    carried = [
        [each["carried_over"] for each in found["approvals"]] for found in approvals.of_releases(trail)
    ]
    assert (problems, carried) == ([], [[False] * 4, [True, True, False, False]])
    assert "keep their approvals from release 1" in client.get(waiting.project.url("trail")).text

    first, second = Document.objects.filter(kind="annex_iv")
    content, added = json.dumps(second.content, ensure_ascii=False), json.dumps(second.appendix)
    assert second.content["summary"]["result"] != first.content["summary"]["result"]
    for words in (
        "is a retrain of the one in release 1",
        "Carried over from an earlier model",
        "beside release 1",
    ):
        assert words in content
    assert "Scoping (carried over from release 1)" in added and "Deployment (given anew)" in added
    assert waiting.sent.run.result.digest[:12] in content
    assert waiting.sent.earlier_run.result.digest[:12] not in json.dumps(second.content["summary"])
    declaration = Document.objects.filter(kind="declaration_of_conformity").last()
    assert "assessment was made on run 1" in declaration.appendix["notices"][0]

    # The same again is no new retrain, and the next one still rests on the first assessment.
    assert waiting.send_model(loans(2), name="2.0", note="The spring's loans.").stage == "released"
    assert waiting.send_model(loans(3).rename(columns={"income": "Income "})).stage == "in_review"
    assert (waiting.review_retrain().stage, Judgement.objects.count()) == ("released", judged)


def test_old_and_new_are_compared_on_the_same_rows(waiting):
    from experimenter.core.training.studies import Study

    run, found = waiting.sent.run, waiting.sent.comparison.contrast
    rows = Study(runs.frame_of(run), runs.experiment_of(run)).test.frame
    old, new = (
        trained.model_of(each).table(rows)["decision"] == "yes" for each in (waiting.sent.earlier_run, run)
    )
    assert found.apart is None
    for group, turned in zip(found.before.singles[0].groups, found.turned, strict=True):
        own = rows["sex"] == group.values["sex"]
        assert group.rate("selection_rate") == pytest.approx(old[own].mean())
        assert (turned.gained, turned.lost) == ((~old & new)[own].sum(), (old & ~new)[own].sum())
    assert sum(each.gained + each.lost for each in found.turned) > 0


def test_the_submitter_cannot_review_it_and_nobody_what_they_did_not_see(waiting):
    with pytest.raises(Blocked, match="evidence has changed"):
        waiting.review_retrain(digest="0" * 64)
    projects.set_member(waiting.project, actor=waiting.owner, username="contributor", role="reviewer")
    with pytest.raises(PermissionDenied, match="someone else"):
        waiting.review_retrain(actor=waiting.contributor)


def suspend(team):
    release = progress.release_in_service(team.project)
    lifecycle.change_release(release, "suspended", actor=team.owner, reason="Complaints.")


@pytest.mark.parametrize(
    "change, reason, old_ships",
    [
        (lambda team: team.answer(purpose="It sets prices too."), "approved in Scoping", False),
        (lambda team: team.adopt(limits={"demographic_parity": 0.3}, reason="Looser."), "in Risk", False),
        (lambda team: team.answer(model_logic="It is a network now."), "More than the model", True),
        (lambda team: team.state(planned_changes={"text": "Anything goes."}), "Statements for", True),
        (lambda team: team.review_retrain(approve=False, reason="Unforeseen."), "sent it back", True),
        (suspend, "is suspended", False),
        (
            lambda team: changes.record_modification(
                team.project, actor=team.owner, description="It sets prices.", substantial=True
            ),
            "substantial modification",
            False,
        ),
    ],
)
def test_any_other_change_sends_it_down_the_full_path(waiting, change, reason, old_ships):
    change(waiting)
    found = waiting.stands()
    assert (found.stage, reason in " ".join(found.reasons)) == ("full_path", True), found
    with pytest.raises(Blocked):
        waiting.review_retrain()
    deployment = waiting.gate(Phase.DEPLOYMENT)
    assert deployment.pending is None and "conformity" in [check.key for check in deployment.blockers]
    assert (waiting.refusal(digest_of(1)) == "") == old_ships


def test_the_full_path_assesses_conformity_again_and_calls_nothing_foreseen(waiting):
    waiting.review_retrain(approve=False, reason="Unforeseen.")
    waiting.approve(Phase.DEVELOPMENT)
    waiting.judge().approve(Phase.DEPLOYMENT)
    waiting.work()
    assert Release.objects.count() == 1
    assert ("retrain" in waiting.release("2.0").manifest, Signature.objects.count()) == (False, 2)
    assert "Carried over" not in json.dumps(drafts.draft(waiting.cycle).content)


def test_a_new_version_in_the_declaration_waits_for_its_signature(waiting):
    waiting.state(version={"text": "2.0, retrained in spring."})
    assert waiting.stands().stage == "incomplete"
    waiting.submit(Phase.DEPLOYMENT)
    found = waiting.review_retrain()
    assert (found.stage, "signs it" in found.tasks[0].message) == ("approved", True)
    waiting.issue()
    waiting.work()
    assert waiting.stands().stage == "released"


def test_a_retrain_that_does_not_pass_its_stress_test_takes_the_full_path(waiting, monkeypatch):
    monkeypatch.setattr(StressTest, "verdict", Verdict.INCONCLUSIVE)
    found = waiting.stands()
    assert (found.stage, found.verdict, "“Stress test”" in found.reasons[-1]) == (
        "full_path",
        "inconclusive",
        True,
    )
    with pytest.raises(Blocked):
        waiting.review_retrain()


def test_a_retrain_that_fails_its_plan_is_not_put_forward_and_lapses_nothing(waiting):
    earlier = waiting.sent
    found = waiting.send_model(loans(4, gap=1))
    assert (found.stage, found.verdict, selectors.foreseen(waiting.cycle)) == ("not_passed", "fail", earlier)
    runs.nominate(waiting.project, waiting.sent.run, actor=waiting.owner, reason="We insist.")
    for check in waiting.gate(Phase.DEVELOPMENT).blockers:
        if check.needs_waiver:
            waiting.waive(Phase.DEVELOPMENT, check.key)
    found = waiting.stands()
    assert (found.stage, "without a waiver" in " ".join(found.reasons)) == ("full_path", True)
    assert waiting.refusal(digest_of(1)) == ""


@pytest.mark.parametrize(
    "frame, options, reason",
    [
        (loans(5), {"columns": {"inputs": ["income", "debt"]}}, "inputs have changed: “loan”"),
        (loans(5), {"columns": {"where": {"loan": ["car", "home"]}}}, "other roles: “where”"),
        (loans(5).replace({"Female": "F"}), {}, "too few of “Female”"),
    ],
)
def test_another_design_or_other_people_take_the_full_path(waiting, frame, options, reason):
    found = waiting.send_model(frame, **options)
    assert (found.stage, reason in " ".join(found.reasons)) == ("full_path", True), found
