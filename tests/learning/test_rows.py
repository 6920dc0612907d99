"""Finding the training rows behind a gap, removing them, and weighing rows for a team's own training."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from compliance.documents.drafts import draft
from experimenter.core import influence, mitigate
from experimenter.core.analyses.influence_results import Influence
from experimenter.core.observations.roles import Roles
from experimenter.core.public.results import content_of
from experimenter.core.reports.influence import FindTheRows
from experimenter.core.training import harm, recipes
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import Study
from experimenter.models import Analysis
from experimenter.services import analyses, runs
from fbd_engine.cli import main
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.editing.tabs import Tab, signed_in
from tests.learning import COLUMNS, fitted, planted, spread, study
from tests.team import STORY

FLAGS = ["--sensitive=group", "--outcome=repaid", "--favourable=yes"]


def relabelled(rows=6000):
    """Two in five of B's good payers are recorded as bad ones."""
    frame = planted(rows)
    wrong = (frame["group"] == "B") & (frame["repaid"] == "yes") & (np.arange(rows) % 5 < 2)
    return frame.assign(repaid=frame["repaid"].mask(wrong, "no")), wrong.to_numpy()


FRAME, WRONG = relabelled()


def test_a_rows_harm_is_what_refitting_without_it_gains():
    task = study(planted(2500)).task
    encoded, outcome, judged = task.encoded, task.train.cases.outcome, task.encoder(task.tuning.frame)
    cells, weights = harm.judged_cells(task.tuning.cases)[0], np.array([0.1, 0.2, 0.3, 0.4])
    harms = harm.Surrogate(encoded, outcome).harms(judged, cells, weights)

    def served(kept):
        model = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(encoded[kept], outcome[kept])
        odds = model.decision_function(judged)
        return weights @ [(2 * cell.outcome - 1) * odds[cell.rows].mean() for cell in cells]

    everyone, rows = np.arange(len(outcome)), harm.ranked(harms)[[0, 1, 50, -50, -1]]
    gains = [served(everyone != row) - served(everyone) for row in rows]
    assert harms[rows] == pytest.approx(gains, rel=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("learner", ["logistic", "boosting"])
def test_on_adult_it_finds_relabelled_women_and_removing_them_beats_removing_at_random(shared, learner):
    settings = recipes.recipes()["adult"]["settings"]
    frame = (
        recipes.cleaned("adult", shared / "data" / "adult.data")
        .sample(frac=1, random_state=0)
        .reset_index(drop=True)
    )
    test, frame = frame[:13_000], frame[13_000:].reset_index(drop=True)
    random = np.random.default_rng(0)
    women = np.flatnonzero((frame["sex"] == "Female") & (frame["income"] == ">50K"))
    wrong = random.choice(women, len(women) // 2, replace=False)
    frame.loc[wrong, "income"] = "<=50K"
    options = {name: settings[name] for name in ("sensitive", "outcome", "favourable", "inputs")}
    top = influence(frame, **options, learner=learner).rows()["row"].head(len(wrong)) - 1
    assert top.isin(wrong).mean() >= 1 / 3

    def worst_without(rows):
        experiment = Experiment(Roles.of(settings), settings["inputs"], {}, "equalized_odds", learner)
        decisions = Study(frame.drop(index=rows), experiment, 0).task.baseline.predict(test).decisions
        right = pd.Series(decisions == (test["income"] == ">50K"))
        return right.groupby([test["sex"], test["income"]]).mean().min()

    at_random = random.choice(len(frame), len(wrong), replace=False)
    assert worst_without(top) > worst_without(at_random) + 0.1


def test_the_command_ranks_the_files_own_rows_and_says_what_the_top_ones_share(tmp_path, capsys):
    frame = FRAME.assign(office=np.where(FRAME.index % 10 == 3, "shut", "open"))
    frame.assign(repaid=frame["repaid"].mask(frame.index == 4)).to_csv(tmp_path / "loans.csv", index=False)
    command = ["influence", str(tmp_path / "loans.csv"), *FLAGS, "--where=office=open"]
    assert main([*command, "--learner=boosting", "--json", f"--out={tmp_path / 'out.csv'}"]) == 0
    result, ranking = json.loads(capsys.readouterr().out), pd.read_csv(tmp_path / "out.csv")
    assert list(ranking) == ["row", "harm"] and ranking["harm"].is_monotonic_decreasing
    assert sorted(ranking["row"] - 1) == [row for row in frame.index if row % 10 != 3 and row != 4]
    assert WRONG[ranking["row"].head(200) - 1].mean() > 5 * WRONG.mean()
    assert (result["groups"][0]["group"], result["groups"][0]["outcome"]) == ("group B", "yes")
    top = frame.iloc[ranking["row"].head(result["top"]) - 1]
    traits = {trait["column"]: trait for trait in result["traits"]}
    assert traits["group"]["value"] == "B" and traits["group"]["share"] == (top["group"] == "B").mean()
    assert "hobby" not in traits and "training.unranked_rows" in result["warning_keys"]
    assert result["method"] == "surrogate" and result["agreement"] > 0.9


def test_a_row_that_stands_for_many_is_ranked_once_and_too_few_rows_are_refused():
    counted = influence(FRAME.head(1500).assign(people=3), **COLUMNS, count="people")
    assert sorted(counted.rows()["row"]) == list(range(1, 1501)) and "need not be wrong" in str(counted)
    with pytest.raises(InputError, match="who is served worst"):
        influence(FRAME.head(70), **COLUMNS)


def test_a_group_too_small_to_consider_is_named_beside_the_headline():
    repaid = (FRAME["group"] == "B") & (FRAME["repaid"] == "yes")
    result = influence(FRAME.drop(FRAME.index[repaid][60:]), **COLUMNS)
    opening = FindTheRows().present(Influence.model_validate(content_of(result)), {})[0]
    assert any("they may be served worse" in line for line in opening["details"])


def test_removal_is_compared_beside_a_moved_cutoff_and_says_whom_it_removed():
    options = {"limits": {"equal_opportunity": 0.1}, "learner": "logistic"}
    result = mitigate(FRAME, **COLUMNS, **options, methods=["remove_harmful_rows"]).to_dict()
    none, removal, cutoff = result["candidates"]
    assert cutoff["method"] == "shared_cutoff" and removal["gap"]["value"] < none["gap"]["value"] / 2
    assert "does not prove" in removal["notes"][1]
    made = study(FRAME, "equal_opportunity", 0.1)
    counts = fitted(made, "remove_harmful_rows").notes[0].values
    groups = [group["values"] for group in counts["by_group"]]
    assert sum(group["rows"] for group in groups) == counts["rows"] == len(made.split.train)
    assert sum(group["removed"] for group in groups) == counts["removed"] > 0


def test_nothing_is_removed_from_a_model_that_meets_its_limit():
    made = study(FRAME, limit=0.9)
    model = fitted(made, "remove_harmful_rows")
    assert model.scorers == made.task.baseline.scorers and model.notes[0].key == "training.no_rows_removed"


def test_weights_follow_the_files_rows_and_close_a_gap_in_the_teams_own_training(tmp_path, capsys):
    frame = planted(4000).assign(people=np.arange(4000) % 3 + 1, office=["shut", *["open"] * 3999])
    frame.loc[1, "repaid"] = ""
    frame.to_csv(tmp_path / "loans.csv", index=False)
    flags = [*FLAGS, "--count=people", "--where=office=open", f"--out={tmp_path / 'out.csv'}"]
    assert main(["weights", str(tmp_path / "loans.csv"), *flags]) == 0
    assert "2 rows have no weight" in capsys.readouterr().err
    weights = pd.read_csv(tmp_path / "out.csv")["weight"]
    assert weights.isna().tolist() == [True, True, *[False] * 3998]
    frame, weights, good = frame[2:], weights[2:], frame["repaid"][2:] == "yes"
    rates = (weights * good).groupby(frame["group"]).sum() / weights.groupby(frame["group"]).sum()
    assert rates.tolist() == pytest.approx([np.average(good, weights=frame["people"])] * 2)
    inputs = frame[["income", "debt"]].fillna(0).assign(north=frame["district"] == "north")
    before, after = (LogisticRegression().fit(inputs, good, each).predict(inputs) for each in (None, weights))
    assert spread(frame, after) < spread(frame, before) / 2


@pytest.mark.slow
def test_in_a_project_the_rows_are_downloaded_and_a_removal_is_disclosed_by_group(team):
    frame = FRAME.assign(note="=1+1", harm="mine")
    columns = {"grounds": {"sex": "group"}, "outcome": "repaid", "favourable": ["yes"]}
    team.to_development().data(frame.to_csv(index=False).encode(), columns)
    run, client = team.run(learner="logistic"), signed_in(team.owner)
    started = analyses.explain(team.project, run, actor=team.owner, kind="influence")
    jobs.perform_now(started.job)
    page, address = team.project.url("why-run", run.pk), team.project.url("harmful-rows", started.pk)
    assert Tab(client, page).page.xpath(f"//a[@href='{address}']")
    assert not Tab(signed_in(team.auditor), page).page.xpath(f"//a[@href='{address}']")
    rows = pd.read_csv(io.BytesIO(client.get(address).getvalue()))
    assert sorted(rows["row"] - 1) == Study(runs.frame_of(run), runs.experiment_of(run)).split.train.tolist()
    assert rows["debt"].tolist() == frame["debt"][rows["row"] - 1].tolist()
    assert set(rows["note"]) == {"'=1+1"} and set(rows["harm (as uploaded)"]) == {"mine"}
    result = Analysis.objects.get(pk=started.pk).result.content
    trait = result["traits"][0]
    assert (rows[trait["column"]].head(result["top"]) == trait["value"]).mean() == trait["share"]
    weights = client.get(team.project.url("api-weights", team.dataset.pk)).getvalue()
    assert pd.read_csv(io.BytesIO(weights))["weight"].sum() == pytest.approx(len(frame))

    removed = team.run(learner="logistic", method="remove_harmful_rows")
    assert removed.audit.rows == run.audit.rows
    team.nominate(removed)
    team.answer(**STORY["answers"]["development"])
    for check in team.withstand().gate(Phase.DEVELOPMENT).checks:
        if check.needs_waiver:
            team.waive(Phase.DEVELOPMENT, check.key)
    team.approve(Phase.DEVELOPMENT)
    content = draft(team.cycle).content
    assert "By group and outcome" in " ".join(content["summary"]["disclosures"])
    assert "Rows removed before training" in json.dumps(content)
