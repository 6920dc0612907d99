"""Shared among workers, a job gives the result that it gives on one."""

import json
import uuid
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from experimenter.models import ComparisonResult
from experimenter.services import comparisons
from fbd_engine.models import Job, JobPart
from fbd_engine.services import jobs, parts
from synthetic.models import StressResult
from synthetic.services import stress


def without_times(value):
    if isinstance(value, dict):
        return {key: without_times(item) for key, item in value.items() if key != "seconds"}
    return [without_times(item) for item in value] if isinstance(value, list) else value


def content_of(job, spread, monkeypatch):
    """What the job would store."""
    monkeypatch.setattr(parts, "spread_of", lambda _: spread)
    with transaction.atomic():
        jobs.perform_now(job)
        result = ComparisonResult.objects.first() or StressResult.objects.get()
        transaction.set_rollback(True)
    return without_times(result.content)


@pytest.mark.parametrize("kind", ["comparison", "stress"])
def test_parts_that_another_worker_computed_in_another_order_give_the_same_result(team, monkeypatch, kind):
    dataset = team.to_development().data()
    if kind == "comparison":
        job = comparisons.start_comparison(team.project, dataset, actor=team.owner, learner="logistic").job
    else:
        team.nominate(team.run(learner="logistic"))
        job = stress.start_test(team.project, actor=team.owner).job
    helped = {}

    def backwards(stage, count, compute):
        helped[stage] = [json.dumps(compute(index)) for index in reversed(range(count))][::-1]
        return list(map(json.loads, helped[stage]))

    def every_other(stage, count, compute):
        assert count > 1
        return [json.loads(helped[stage][index]) if index % 2 else compute(index) for index in range(count)]

    alone, *shared = (content_of(job, each, monkeypatch) for each in (parts.in_turn, backwards, every_other))
    assert helped and shared == [alone, alone]


@pytest.fixture
def job(team):
    made = Job.objects.create(project=team.project, requested_by=team.owner, arguments={})
    claimed = jobs.claim(made.pk)
    claimed.hand = uuid.uuid4()
    return claimed


def test_a_finished_part_is_reused_and_a_dead_workers_part_is_taken_over(job):
    other = {"job": job, "attempt": job.attempt, "hand": uuid.uuid4()}
    JobPart.objects.create(name="stage 0", result='"theirs"', **other)
    JobPart.objects.create(name="stage 1", heartbeat=timezone.now() - timedelta(hours=1), **other)
    JobPart.objects.create(name="stage 2", result='"of an earlier attempt"', **other | {"attempt": 0})
    assert parts.spread_of(job)("stage", 3, str) == ["theirs", "1", "2"]
    Job.objects.update(state=Job.State.DONE)
    parts.clear()
    assert not JobPart.objects.exists()


def test_a_helper_leaves_as_soon_as_another_job_waits(job, team):
    job.helping = True
    Job.objects.create(project=team.project, requested_by=team.owner, arguments={})
    with pytest.raises(parts.NeededElsewhere):
        parts.spread_of(job)("stage", 3, str)
