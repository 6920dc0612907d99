from datetime import timedelta

import psutil
import pytest
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from experimenter.core.analyses import experiments
from experimenter.models import RunResult
from experimenter.services import runs
from fbd_engine.core.errors import Blocked
from fbd_engine.models import Job
from fbd_engine.services import jobs
from tests.installation import wait_for


@pytest.fixture
def job(team):
    return runs.start_run(team.to_development().project, team.data(), actor=team.owner).job


def go_silent():
    Job.objects.update(heartbeat=timezone.now() - timedelta(hours=1))


def state():
    return Job.objects.get().state


def test_a_job_is_claimed_once_and_asking_again_finds_the_same_run(team, job):
    assert runs.start_run(team.project, team.dataset, actor=team.owner).job == job
    assert jobs.claim(job.pk).attempt == 1
    assert jobs.claim(job.pk) is None


def test_a_job_cancelled_while_it_runs_stores_nothing_and_can_be_started_afresh(team, job):
    running = jobs.claim(job.pk)
    jobs.cancel(job, actor=team.contributor)
    assert not jobs.beat(running)
    jobs.perform(running)
    assert (state(), RunResult.objects.count()) == ("cancelled", 0)
    with pytest.raises(Blocked, match="already ended"):
        jobs.cancel(job, actor=team.owner)
    assert team.run().number == 2


def test_a_worker_that_was_given_up_on_cannot_store_its_result(job):
    slow = jobs.claim(job.pk)
    jobs.tick()
    assert state() == "running"
    go_silent()
    jobs.tick()
    fresh = jobs.claim(job.pk)
    jobs.perform(slow)
    assert not RunResult.objects.exists()
    jobs.perform(fresh)
    assert (state(), RunResult.objects.count()) == ("done", 1)


def test_a_job_that_keeps_killing_its_process_fails_in_the_end(job):
    for _ in range(jobs.MOST_ATTEMPTS):
        assert jobs.claim(job.pk)
        go_silent()
        jobs.tick()
    assert state() == "failed"
    assert "stopped 3 times" in Job.objects.get().message


def test_a_job_whose_message_was_lost_is_queued_again(job, django_capture_on_commit_callbacks):
    go_silent()
    with django_capture_on_commit_callbacks(execute=True):
        jobs.tick()
    assert DBTaskResult.objects.get().args_kwargs["args"] == [str(job.pk)]


def test_an_unexpected_error_fails_the_job_without_showing_its_details(job, monkeypatch):
    def broken(*_):
        raise RuntimeError("a cell's private value")

    monkeypatch.setattr(experiments, "conduct", broken)
    jobs.perform(jobs.claim(job.pk))
    assert state() == "failed"
    assert "private" not in Job.objects.get().message


def test_why_a_job_failed_is_kept_from_those_who_may_not_see_rows(team, job, client):
    jobs.fail(jobs.claim(job.pk), "The column has “a private note”.")
    for user, sees in ((team.reviewer, True), (team.auditor, False)):
        client.force_login(user)
        for route in ("job", "api-job"):
            assert (b"a private note" in client.get(team.project.url(route, job.pk)).content) == sees
    assert b"a private note" not in client.get(team.project.url("api-runs")).content


START_TRAINING = """
from experimenter.services import runs
from tests.team import Team, table
team = Team().to_development()
dataset = team.data(table(size=10000))
runs.start_run(team.project, dataset, actor=team.owner, learner="boosting", method="constrained")
"""


def job_row(installation):
    return installation.sql("SELECT state, attempt, percent FROM fbd_engine_job")[0]


def training(installation):
    """The server's worker and its child, once the model is being trained."""
    installation.script(START_TRAINING)
    installation.env["FBD_JOB_LEASE_SECONDS"] = "3"
    installation.serve()
    wait_for(lambda: job_row(installation)[2] >= 40)
    (worker,) = psutil.Process(installation.server.pid).children()
    (child,) = worker.children()
    return worker, child


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_a_run_survives_its_worker_being_killed_and_is_recorded_once(installation):
    worker, child = training(installation)
    worker.kill()
    wait_for(lambda: has_ended(child))
    wait_for(lambda: job_row(installation)[0] not in ("queued", "running"), 180)
    assert job_row(installation) == ("done", 2, 100)
    assert installation.sql("SELECT count(*) FROM experimenter_runresult") == [(1,)]
    assert installation.sql(
        "SELECT count(*) FROM fbd_engine_auditevent WHERE text LIKE '%job.restarted%'"
    ) == [(1,)]
    assert installation.fbd("verify").returncode == 0


@pytest.mark.slow
def test_cancelling_ends_the_jobs_process_and_killing_the_server_ends_the_worker(installation):
    worker, child = training(installation)
    # Paused, it can neither finish nor notice the cancellation by itself.
    child.suspend()
    installation.sql("UPDATE fbd_engine_job SET state = 'cancelled'")
    wait_for(lambda: has_ended(child))
    assert not has_ended(worker)
    installation.server.kill()
    wait_for(lambda: has_ended(worker))
