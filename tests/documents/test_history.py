"""A summary tells of doubts first, and of every test that came before. No sentence outruns its evidence."""

import numpy as np
import pandas as pd
import pytest

from compliance.documents import drafts, standing
from compliance.downloads import Copy
from experimenter.core.reports.rounding import share
from experimenter.services import analyses, comparisons, datasets, runs
from fbd_engine.core.phases import BEFORE_RELEASE, Phase
from fbd_engine.services import jobs
from tests.documents.support import DEPLOYER, put_forward, sections, with_summaries, words
from tests.doubts.tables import blanked, exactly, lending, refused_minority
from tests.labels.support import csv
from tests.team import COLUMNS, table

DECIDED = {"grounds": {"sex": "group"}, "decision": "decision", "favourable": ["yes"]}
FAILING, EVEN = table(0.3, 0.6), table()


def summaries(team):
    cycle = team.cycle
    return [words(Copy.of_draft(cycle, kind).edition.summary) for kind in with_summaries(cycle)]


def summary(team):
    return words(Copy.of_draft(team.cycle, "datasheet").edition.summary)


def whole(team, kind):
    return words(block for section in sections(team, kind).values() for block in section["blocks"])


def test_a_doubt_comes_first_at_the_gate_in_review_and_in_every_summary(team, client):
    random = np.random.default_rng(0)
    frame = exactly(majority=(2000, 0.6), minority=(2000, 0.35))
    frame = blanked(frame, "decision", 0.64 * refused_minority(frame), random)
    run = team.to_development().run(team.data(csv(frame), DECIDED))
    doubt = str(run.audit.doubts[0].message)
    assert "have no decision" in doubt and "Fill them in" in doubt
    team.nominate(run)
    first = team.gate(Phase.DEVELOPMENT).checks[0]
    assert first.message.startswith(doubt) and first.needs_waiver
    put_forward(team, run)
    client.force_login(team.reviewer)
    for route in ("phase", "review"):
        page = client.get(team.project.url(route, Phase.DEVELOPMENT)).text
        assert page.index(doubt) < page.index("Nominated run")
    assert "»" not in doubt and "Fill them in" not in whole(team, "annex_iv")
    for told in summaries(team):
        assert f"Inconclusive. These rows cannot support a pass. {doubt.partition('Fill')[0]}" in told
        assert "Fill them in" not in told
        assert "Demographic parity: in doubt, as set out above. Reason: More data is coming." in told


def test_a_few_blanks_at_random_raise_nothing(team):
    frame = exactly(majority=(3000, 0.6), minority=(3000, 0.6))
    frame = blanked(frame, "decision", 0.01, np.random.default_rng(0))
    put_forward(team, team.to_development().run(team.data(csv(frame), DECIDED)))
    assert team.gate(Phase.DEVELOPMENT).checks[0].key == "approval.risk-assessment"
    assert not any(
        told in summary(team) for told in ("cannot support", "What else was tested", "Run 1 failed")
    )


@pytest.mark.parametrize("is_selective", [True, False])
def test_an_accuracy_that_cannot_be_known_is_given_as_bounds(team, is_selective):
    frame = lending(np.random.default_rng(0), 6000)
    approved, right = frame["decision"] == "yes", frame["decision"] == frame["outcome"]
    seen = frame.assign(outcome=frame["outcome"].where(approved, "")) if is_selective else frame
    put_forward(team, team.to_development().run(team.data(csv(seen), DECIDED | {"outcome": "outcome"})))
    told = {kind: whole(team, kind) for kind in drafts.offered(team.cycle)}
    least = (right & approved).mean()
    bounds = f"anything from {share(least)} to {share(least + 1 - approved.mean())}"
    for kind in ("annex_iv", "instructions_for_use", "model_card"):
        assert (bounds if is_selective else f"in {share(right.mean())} of cases") in told[kind]
    if is_selective:
        flattering = (
            f"{right[approved].mean():.2%}",
            share(right[approved].mean()),
            "matched the recorded outcome",
            "most mistakes",
            "100.00%",
        )
        assert [(kind, claim) for kind in told for claim in flattering if claim in told[kind]] == []


def by_age(young):
    frame = exactly(young=(1500, young), old=(1500, 0.6)).rename(columns={"group": "age"})
    return csv(frame.assign(sex=["Female", "Male"] * 1500))


@pytest.mark.parametrize(("young", "fared"), [(0.3, "failed"), (0.6, "passed")])
def test_a_ground_that_was_tested_and_then_unticked_is_not_said_to_lack_data(team, young, fared):
    team.to_development(grounds_with_data=["sex", "age"])
    team.run(team.data(by_age(young), DECIDED | {"grounds": {"sex": "sex", "age": "age"}}))
    team.answer(grounds_with_data=["sex"])
    team.adopt(reason="Age is hard to get.")
    team.approve(Phase.RISK)
    put_forward(team, team.run(team.data(by_age(young), DECIDED | {"grounds": {"sex": "sex"}, "inputs": []})))
    for told in summaries(team):
        assert f"Age was tested and {fared} in run 1. It is no longer tested." in told
        lacking = told.partition("Not tested, for lack of data: ")[2].partition(".")[0]
        assert "disability" in lacking and "age" not in lacking.replace(",", "").split()
    assert f"Age | No longer tested. It {fared} in run 1." in whole(team, "datasheet")


def regions(roma=(300, 0.3)):
    return csv(exactly(North=(3000, 0.6), South=(9000, 0.6), Roma=roma))


@pytest.mark.parametrize(
    ("data", "columns", "told"),
    [
        (regions((0, 0)), {}, "Run 2 leaves out “Roma”."),
        (regions(), {"rename": {"group": {"Roma": "South"}}}, "Run 2 has “Roma” merged or renamed."),
        (regions((10, 0.6)), {}, "Run 2 has too few of “Roma” to judge."),
        (regions((3000, 0.6)), {}, ""),
    ],
    ids=["deleted", "merged", "thinned", "put right"],
)
def test_a_group_that_failed_and_is_no_longer_judged_is_named(team, data, columns, told):
    first = team.to_development().run(team.data(regions(), DECIDED))
    second = team.run(team.data(data, DECIDED | columns, replaces=team.dataset))
    assert (first.verdict, second.verdict) == ("fail", "pass")
    put_forward(team, second)
    assert "Other tests failed on demographic parity by group (run 1)." in summary(team)
    assert (
        f"and “Roma”. {told}" in summary(team) if told else "Roma" not in summary(team).split("What else")[1]
    )


def test_a_group_that_left_without_failing_is_not_named(team):
    team.to_development().run(team.data(regions((3000, 0.6)), DECIDED))
    put_forward(team, team.run(team.data(regions((0, 0)), DECIDED)))
    assert "Roma" not in summary(team) and "Of those 2 runs, 2 passed." in summary(team)


def test_a_failure_after_approval_is_told_and_lapses_nothing(team):
    team.to_development(scoping=DEPLOYER).develop().approve(Phase.DEVELOPMENT)
    team.document().approve(Phase.DEPLOYMENT)
    issued = team.issue()
    team.run(team.data(FAILING))
    audit = analyses.start_audit(team.project, team.dataset, actor=team.owner, limits={"impact_ratio": 0.8})
    jobs.perform_now(audit.job)
    assert all(team.gate(phase).is_approved for phase in BEFORE_RELEASE)
    assert not standing.superseded(team.cycle, issued)
    again = words(Copy.of_issued(team.cycle, team.issue("fria")).edition.summary)
    assert "1 failed and 1 passed" in again and "by sex (an audit of cases.csv" in again


@pytest.mark.parametrize(
    ("data", "ended"), [(FAILING, "1 failed and 1 passed"), (EVEN, "2 passed")], ids=["fail", "pass"]
)
def test_a_new_cycle_keeps_the_earlier_results(team, data, ended):
    team.to_development().run(team.data(data))
    team.run(team.data(table(size=1100)))
    team.new_cycle()
    put_forward(team, team.run(team.data(table(size=1200))))
    for told in summaries(team):
        assert f"Earlier cycles had 2 runs: {ended}." in told
        assert ("failed on demographic parity by sex (run 1)" in told) == (data == FAILING)
    assert "Run 1" in words(Copy.of_draft(team.cycle, "annex_iv").edition.closing)


def scored():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"sex": ["Female", "Male"] * 3000, "income": random.integers(0, 100, 6000)})
    repaid = np.where(random.random(6000) < frame["income"] / 100, "yes", "no")
    return csv(frame.assign(score=frame["income"] / 100, repaid=repaid))


SCORED = COLUMNS | {"decision": None, "score": "score", "cutoff": 0.5}


@pytest.mark.parametrize("inputs", [["income", "sex"], ["income"]], ids=["declared", "not declared"])
def test_scores_show_nothing_of_what_a_model_reads(team, client, inputs):
    dataset = team.to_development(can_change=["cutoff"]).data(scored(), SCORED | {"inputs": inputs})
    comparison = comparisons.start_comparison(
        team.project, dataset, actor=team.owner, learner="scores", methods=["shared_cutoff"]
    )
    jobs.perform_now(comparison.job)
    run = team.finish(runs.test_candidate(team.project, comparison, actor=team.owner, method="shared_cutoff"))
    team.nominate(run)
    assert ("sensitive_input" in [check.key for check in team.gate(Phase.DEVELOPMENT).blockers]) == (
        "sex" in inputs
    )
    put_forward(team, run)
    client.force_login(team.owner)
    pages = [
        client.get(team.project.url(*page)).text for page in (("run", run.pk), ("comparison", comparison.pk))
    ]
    design = whole(team, "annex_iv")
    for told in (design, *pages):
        assert "does not read" not in told and "whether it reads “sex”" in told
    assert f"As the team declares: {', '.join(inputs)}." in design and "group to decide" not in design
    assert ("declares that the system reads “sex”" in summary(team)) == ("sex" in inputs)


def test_a_model_trained_here_is_known_not_to_read_a_ground(team):
    put_forward(team, team.to_development().run(team.data(scored(), SCORED), learner="logistic"))
    assert "The model does not read “sex”" in whole(team, "annex_iv")


def test_an_input_stays_sensitive_when_its_ground_is_unticked(team):
    team.to_development(grounds_with_data=["sex", "age"])
    upload = team.data(by_age(0.6), DECIDED | {"grounds": {"sex": "sex", "age": "age"}}).upload
    team.answer(grounds_with_data=["sex"])
    team.adopt()
    columns = DECIDED | {"grounds": {"sex": "sex"}, "inputs": ["age"]}
    team.nominate(team.run(datasets.confirm_dataset(team.project, upload, actor=team.owner, columns=columns)))
    assert "reads “age”" in team.check(Phase.DEVELOPMENT, "sensitive_input").message


def test_an_approval_that_asked_no_waiver_of_a_declared_input_stays_current(team, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr("experimenter.models.Run.declared_inputs", None)
        put_forward(team, team.to_development().run(team.data(EVEN, COLUMNS | {"inputs": ["sex"]})))
    assert team.gate(Phase.DEVELOPMENT).is_approved
    assert "declares that the system reads “sex”" in summary(team)
    team.nominate(team.run(seed=1))
    assert team.check(Phase.DEVELOPMENT, "sensitive_input").needs_waiver


def test_a_ground_whose_limits_could_not_be_computed_is_not_called_tested(team):
    team.to_development().adopt(
        limits={"demographic_parity": None, "equal_opportunity": 0.1},
        primary="equal_opportunity",
        reason="By law.",
    )
    team.approve(Phase.RISK)
    put_forward(team, team.run(team.data(csv(exactly(Male=(500, 0.5), Female=(500, 0.5))), DECIDED)))
    assert "Sex | Not tested: no gap could be computed" in whole(team, "datasheet")
