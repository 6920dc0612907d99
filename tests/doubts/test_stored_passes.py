"""A pass that version 0.1.0 stored is kept, and its page says what today's rules make of it."""

from contextlib import contextmanager
from unittest import mock

import numpy as np
import pytest
from django.core.files.base import ContentFile

from compliance.desk import retention
from compliance.downloads import Copy
from experimenter.core.outputs import decision
from experimenter.core.stats.doubts import Scrutiny
from experimenter.services import analyses, datasets, rechecks
from fbd_engine.core.errors import Blocked
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.documents.support import put_forward, words
from tests.doubts import test_retests as retests
from tests.doubts.tables import blanked, exactly, refused_minority
from tests.labels.support import csv
from tests.results.test_files import pages

COLUMNS = {"grounds": {"sex": "group"}, "decision": "decision", "favourable": ["yes"]}
WITHHELD, UNKNOWN = "rules would withhold this pass", "It is not known whether"
SOUND = exactly(majority=(2000, 0.6), minority=(2000, 0.6))
_BREACH = exactly(majority=(2000, 0.6), minority=(2000, 0.35))
HIDING = blanked(_BREACH, "decision", 0.64 * refused_minority(_BREACH), np.random.default_rng(0))


@contextmanager
def first_version():
    """It raised no doubts, and its results have no such field."""
    with (
        mock.patch("experimenter.core.outputs.doubts_among", return_value=None),
        mock.patch("experimenter.core.training.doubting.doubts_among", return_value=None),
        mock.patch("experimenter.retests.doubt_about", return_value=None),
        mock.patch.object(decision.DecisionEstimator, "scrutinise", return_value=Scrutiny([])),
    ):
        yield


def stored_run(team, frame):
    with first_version():
        run = team.to_development().run(team.data(csv(frame), COLUMNS))
    assert run.verdict == "pass"
    return run


def page(client, team, *route):
    client.force_login(team.owner)
    return client.get(team.project.url(*route)).text


def test_the_page_and_new_documents_say_so_and_the_approval_stands(team, client):
    run = stored_run(team, HIDING)
    with mock.patch.object(rechecks, "of", return_value=rechecks.Recheck()):
        put_forward(team, run)
    shown = page(client, team, "run", run.pk)
    assert shown.index(WITHHELD) < shown.index("rows have no decision") < shown.index("The largest gap")
    report = pages(b"".join(client.get(team.project.url("report-run", run.pk))))
    assert "Inconclusive These rows cannot support a pass." in report[0] and "Pass" not in " ".join(report)
    assert "rules would withhold it" in words(Copy.of_draft(team.cycle, "fria").edition.summary)
    assert team.gate(Phase.DEVELOPMENT).is_approved
    with mock.patch.object(datasets, "read", side_effect=AssertionError("The table was read again.")):
        assert WITHHELD in page(client, team, "run", run.pk)


def test_it_cannot_be_approved_now_but_can_be_run_again(team):
    run = stored_run(team, HIDING)
    with mock.patch.object(rechecks, "of", return_value=rechecks.Recheck()):
        team.nominate(run)
    assert not team.check(Phase.DEVELOPMENT, "run").satisfied
    with pytest.raises(Blocked, match="do not confirm it"):
        team.nominate(run)
    again = team.run()
    assert (again.number, again.verdict, team.run()) == (2, "inconclusive", again)


def test_a_sound_pass_is_left_alone(team, client):
    run = stored_run(team, SOUND)
    assert not any(notice in page(client, team, "run", run.pk) for notice in (WITHHELD, UNKNOWN))
    team.nominate(run)


@pytest.mark.parametrize(("frame", "is_withheld"), [(HIDING, True), (SOUND, False)], ids=["hiding", "sound"])
def test_a_quick_audit_says_so_too(team, client, frame, is_withheld):
    upload = analyses.begin_quick_audit(actor=team.owner, file=ContentFile(csv(frame), name="cases.csv"))
    team.project = upload.cycle.project
    dataset = datasets.confirm_dataset(team.project, upload, actor=team.owner, columns=COLUMNS)
    audit = analyses.start_audit(team.project, dataset, actor=team.owner, limits={"demographic_parity": 0.1})
    with first_version():
        jobs.perform_now(audit.job)
    assert audit.verdict == "pass"
    assert (WITHHELD in page(client, team, "analysis", audit.pk)) == is_withheld


def test_the_page_says_when_it_cannot_be_told(team, client, monkeypatch):
    run = stored_run(team, HIDING)
    monkeypatch.setattr(rechecks, "MOST_ROWS", 1000)
    shown = page(client, team, "run", run.pk)
    assert UNKNOWN in shown and "Reproduce it to find out" in shown
    retention.purge(team.project, [run.dataset.upload_id], actor=team.owner, reason="No longer needed.")
    shown = page(client, team, "run", run.pk)
    assert UNKNOWN in shown and "Its rows were purged on" in shown


@pytest.mark.parametrize(
    "seeds", [(retests.UNLUCKY, retests.LUCKY), (retests.LUCKY,)], ids=["second", "first"]
)
def test_a_trained_model_that_passed_on_a_second_seed(team, client, seeds):
    team.to_development().data(csv(retests.applicants()), retests.COLUMNS)
    with first_version():
        run = [retests.trained(team, seed) for seed in seeds][-1]
    shown = page(client, team, "run", run.pk)
    assert (run.verdict, WITHHELD in shown, UNKNOWN in shown) == ("pass", len(seeds) > 1, False)
