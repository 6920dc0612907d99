"""Correcting a model that cannot be retrained, without reading the group."""

import io
import json
from copy import deepcopy
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from compliance.documents import disclosures
from compliance.documents.drafts import draft
from experimenter.core import audit, load_model, mitigate
from experimenter.core.models.loading import loads
from experimenter.core.public.results import content_of
from experimenter.core.stats.results import AuditResult
from experimenter.models import Comparison
from experimenter.services import comparisons
from fairbridge import selectors
from fairbridge.core.rulebook import Rulebook
from fairbridge.services import plans
from fbd_engine.cli import main
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.learning import COLUMNS, planted, spread
from tests.team import STORY, Team, table


def scored(rows, seed):
    frame = planted(rows, seed=seed)
    odds = 1.6 * frame["income"].fillna(0) - frame["debt"] + np.where(frame["district"] == "north", 0.7, -0.7)
    return frame.assign(chance=expit(odds).round(4))


FRAME, FRESH = scored(8000, 0), scored(20_000, 1)
SCORES = {"score": "chance", "cutoff": 0.5}


def corrected(frame=FRAME, limits=None, **options):
    options = SCORES | {"methods": ["score_correction"], "allow": ["inferred-group"]} | options
    return mitigate(frame, **COLUMNS, limits=limits or {"demographic_parity": 0.1}, **options)


@pytest.fixture(scope="module")
def result():
    return corrected()


def test_it_closes_the_gap_on_new_rows_that_have_no_group(result):
    decided = result.model().predict(FRESH.drop(columns=["group", "repaid"]))
    chosen = decided["decision"] == "yes"
    assert spread(FRESH, FRESH["chance"] >= 0.5) > 0.2 and spread(FRESH, chosen) < 0.1
    assert (decided["decision"] == FRESH["repaid"]).mean() > 0.74
    assert chosen.equals(decided["score"] >= 0.5) and decided["score"].between(0, 1).all()
    alone = pd.concat([result.model().predict(FRESH.iloc[[row]]) for row in range(5)])
    assert alone["score"].equals(decided["score"].head())
    assert "infers each person's group" in " ".join(str(result).split())


@pytest.mark.parametrize("women, is_told", [(0.03, True), (0.09, False)])
def test_documents_say_when_a_mitigation_lowers_every_groups_rate(women, is_told):
    def audited(*rates):
        frame = pd.read_csv(io.BytesIO(table(*rates)))
        found = audit(frame, sensitive=["sex"], decision="approved", favourable=["yes"])
        return AuditResult.model_validate(content_of(found))

    run = SimpleNamespace(
        experiment=SimpleNamespace(baseline=audited(0.06, 0.24)),
        audit=audited(women, 0.13),
        result=SimpleNamespace(predates_doubts=False),
    )
    assert ("The lowest rate falls from 6% to 3%." in "".join(disclosures._levelled_down(run))) == is_told


def test_it_evens_out_error_rates():
    model = corrected(limits={"equalized_odds": 0.1}).model("score_correction")
    chosen, good = model.predict(FRESH)["decision"] == "yes", FRESH["repaid"] == "yes"
    assert spread(FRESH, FRESH["chance"] >= 0.5, good) > 0.12
    assert max(spread(FRESH, chosen, among) for among in (good, ~good)) < 0.08


def test_points_of_which_fewer_are_better_stay_points_and_a_blank_gets_no_decision():
    def in_points(frame):
        return frame.assign(chance=(600 - 400 * frame["chance"]).mask(frame.index % 500 == 0))

    decided = (
        corrected(in_points(FRAME), cutoff=400, lower_is_favourable=True).model().predict(in_points(FRESH))
    )
    known = FRESH.index % 500 != 0
    assert decided["decision"].notna().tolist() == known.tolist()
    assert (decided["decision"] == "yes").equals(decided["score"] < 400)
    assert spread(FRESH, decided["decision"] == "yes", known) < 0.1


def test_it_reads_only_permitted_columns_and_is_skipped_without_any():
    model = corrected(inputs=["district", "group"]).model()
    assert model.predict(FRESH[["chance", "district"]].head(50))["decision"].notna().all()
    assert "did not learn" in model.predict(FRESH.head(50).assign(district="moon")).attrs["warnings"][0]
    bare = corrected(FRAME[["group", "repaid", "chance"]]).to_dict()["candidates"][1]
    assert bare["status"] == "skipped" and "needs inputs" in bare["reason"]


def test_a_brought_model_is_corrected_from_its_own_inputs():
    def own(rows):
        north = np.where(rows["district"] == "north", 0.7, -0.7)
        return expit(1.6 * rows["income"].fillna(0) - rows["debt"] + north)

    result = corrected(FRAME.drop(columns="chance"), score=None, model=own, favourable_class=[1])
    assert result.to_dict()["recommended"] == "score_correction"
    assert spread(FRESH, result.model().predict(FRESH)["decision"] == "yes") < 0.1


def test_the_command_recommends_it_only_if_inferring_the_group_is_allowed(tmp_path, capsys):
    FRAME.to_csv(tmp_path / "loans.csv", index=False)
    flags = "--sensitive=group --outcome=repaid --favourable=yes --score=chance --cutoff=0.5 --json"
    command = ["mitigate", str(tmp_path / "loans.csv"), *flags.split(), "--limit=demographic_parity=0.1"]
    main(command)
    refused = json.loads(capsys.readouterr().out)
    inferring = [each for each in refused["candidates"] if each["infers_group"]]
    assert [each["objection_keys"] for each in inferring] == [["training.infers_group"]]
    assert not inferring[0]["needs_sensitive_attribute"] and refused["recommended"] != "score_correction"
    main([*command, "--allow=inferred-group", f"--save={tmp_path / 'model.json'}"])
    assert json.loads(capsys.readouterr().out)["recommended"] == "score_correction"
    assert spread(FRESH, load_model(tmp_path / "model.json").predict(FRESH)["decision"] == "yes") < 0.1


@pytest.mark.parametrize(
    "damage", [{"shifts": [1.0]}, {"own": 2}, {"encoder": {"columns": [], "missing": []}}]
)
def test_a_damaged_correction_is_refused_on_loading(result, damage):
    saved = json.loads(result.model()._model.dumps())
    saved["correction"] |= damage
    with pytest.raises(InputError, match="Download it again"):
        loads(json.dumps(saved).encode())


def developing(team):
    columns = {"grounds": {"sex": "group"}, "outcome": "repaid", "favourable": ["yes"]} | SCORES
    team.to_development(can_change=["cutoff"], attribute_in_decisions="inferred")
    team.data(FRAME.to_csv(index=False).encode(), columns)
    return team


def compared(team):
    comparison = comparisons.start_comparison(
        team.project, team.dataset, actor=team.owner, learner="scores", methods=["score_correction"]
    )
    jobs.perform_now(comparison.job)
    return Comparison.objects.get(pk=comparison.pk).leaderboard


@pytest.mark.slow
def test_in_a_project_it_needs_legal_sign_off_and_the_documents_say_what_it_does(team):
    assert compared(developing(team)).recommended is None
    team.nominate(team.run(learner="scores", method="score_correction"))
    with pytest.raises(Blocked, match="Legal sign-off"):
        team.submit(Phase.DEVELOPMENT)
    plans.sign_off(
        team.project, actor=team.reviewer, method="inferred_group", adviser="Counsel", opinion="Yes."
    )
    assert team.check(Phase.DEVELOPMENT, "sign_off").status == "done"
    assert compared(team).recommended == "score_correction"
    team.answer(**STORY["answers"]["development"])
    team.withstand().approve(Phase.DEVELOPMENT)
    told = " ".join(draft(team.cycle).content["summary"]["disclosures"])
    assert told.startswith("The model infers each person's group") and "Legal sign-off by Counsel" in told


@pytest.mark.slow
def test_packs_that_do_not_know_it_let_it_be_neither_recommended_nor_run(db, monkeypatch):
    packs = deepcopy(selectors.installed_rules().contents)
    for pack in packs:
        for name in {"rules", "mitigations"} & pack.keys():
            pack[name] = [each for each in pack[name] if "inferred_group" not in json.dumps(each)]
    monkeypatch.setattr(selectors, "installed_rules", lambda: Rulebook(packs))
    team = Team()
    board = compared(developing(team))
    assert board.recommended is None and board.fitted[1].objections[-1].key == "training.not_planned"
    with pytest.raises(InputError, match="does not allow “score_correction”"):
        team.run(learner="scores", method="score_correction")
