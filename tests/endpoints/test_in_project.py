"""A brought model from its form to the documents and to monitoring."""

import io
import json
import zipfile

import pandas as pd
import pytest
from django.core.files.base import ContentFile

from compliance.desk import retention
from experimenter import selectors
from experimenter.core.models import sandbox
from experimenter.core.monitoring.summary import shadows_in
from experimenter.models import Predictions
from experimenter.monitoring import selectors as monitoring
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import corrections, plans
from experimenter.services import analyses, endpoints, own_models, predictions, trained
from fbd_engine import integrity
from fbd_engine.core import model_files
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import jobs
from tests.endpoints.double import Double, Reply
from tests.endpoints.scoring import INPUTS, chance, frame_in, mlflow, rows_sent
from tests.learning import planted
from tests.monitoring.measured import prices
from tests.monitoring.measured_projects import PRICE_COLUMNS, planned
from tests.own_models import EXAMPLES, NEW
from tests.team import STORY, table

KEY = "sk-very-secret"
FRAME = planted(1500).rename(columns={"group": "sex"})
COLUMNS = {"grounds": {"sex": "sex"}, "outcome": "repaid", "favourable": ["yes"], "inputs": INPUTS}
SCORED = COLUMNS | {"score": "score", "cutoff": 0.5}


def csv(frame):
    return frame.to_csv(index=False).encode()


@pytest.fixture
def server():
    with Double(mlflow()) as double:
        yield double


@pytest.fixture
def one_child():
    with sandbox.session():
        yield


def connect(team, server, **options):
    endpoint = endpoints.available().first() or endpoints.add(
        actor=team.admin, name="Loans", protocol="mlflow", url=f"{server.url}/invocations", key=KEY
    )
    options = {"favourable_class": ["1"]} | options
    return own_models.add(team.project, actor=team.owner, endpoint=endpoint, **options)


def approve(team):
    team.answer(**STORY["answers"]["development"])
    for check in team.gate(Phase.DEVELOPMENT).blockers:
        team.waive(Phase.DEVELOPMENT, check.key)
    team.approve(Phase.DEVELOPMENT)


def drafted(team, client, kind):
    client.force_login(team.owner)
    page = client.get(team.project.url("draft", kind))
    assert page.status_code == 200
    return " ".join(page.text.split())


@pytest.mark.slow
def test_an_endpoints_answers_are_stored_and_its_evidence_never_mixes_two_models(team, client, server):
    team.to_development().data(csv(FRAME), COLUMNS)
    run = team.run(pipeline=connect(team, server))
    assert run.experiment.explanation.drivers[0].column == "income"
    assert list(rows_sent(server)) == INPUTS
    assert 0 < rows_sent(server).duplicated().sum() <= predictions.CHECK_ROWS

    case = {"income": "0.123", "debt": "4", "district": "north"}
    assert trained.decide(run, [case])[0].score == pytest.approx(chance(pd.DataFrame([case]))[0])
    team.nominate(run)
    assert team.stress().result.findings.sweeps
    assert rows_sent(server).duplicated().sum() <= 3 * predictions.CHECK_ROWS

    server.answer, server.calls = mlflow(shift=0.01), []
    again = analyses.reproduce(team.project, run, actor=team.owner)
    jobs.perform_now(again.job)
    assert again.result.content["reproduced"] and trained.decide(run, [case]) and not server.calls
    with pytest.raises(InputError, match="no longer answers as it did"):
        trained.decide(run, [case | {"debt": "5"}])

    assert "can be replaced behind" in team.check(Phase.DEVELOPMENT, "run").message
    approve(team)
    card = drafted(team, client, "model_card")
    for words in ("can be replaced behind", "was sent: income, debt, district", "whether it has seen them"):
        assert words in card
    assert "can be replaced behind" in drafted(team, client, "instructions_for_use")
    assert "was not sent “sex”" in card and "does not read" not in card
    assert "for training" not in card and server.url not in card
    download = client.get(team.project.url("model", run.pk)).getvalue()
    with zipfile.ZipFile(io.BytesIO(client.post(team.project.url("bundle")).getvalue())) as bundle:
        everything = download + b"".join(map(bundle.read, bundle.namelist()))
    assert KEY.encode() not in everything and b'"answers": {' not in everything

    retention.purge(team.project, [team.dataset.upload.pk], actor=team.owner, reason="It is time.")
    kept = [each.record for each in retention.stored(team.project) if not each.purge]
    assert kept == [run.pipeline, run.model] and not integrity.check_project(team.project)[1]
    with pytest.raises(Blocked, match="answers were purged"):
        trained.decide(run, [case])


@pytest.mark.slow
def test_a_failure_loses_no_answer_and_neither_a_refusal_nor_a_scored_file_is_kept(team, server):
    team.to_development().data(csv(FRAME), COLUMNS)
    model = connect(team, server)
    server.answer = lambda call: Reply(status=400) if len(server.calls) == 4 else mlflow()(call)
    with pytest.raises(Blocked, match="status 400"):
        team.run(pipeline=model)
    run = team.run(pipeline=model)
    del server.calls[3]
    assert rows_sent(server).duplicated().sum() <= 2 * predictions.CHECK_ROWS

    server.answer = lambda call: (
        Reply({"message": "Bad row secret-cell"}, 400)
        if frame_in(call)["debt"].isna().any()
        else mlflow()(call)
    )
    team.nominate(run)
    found = json.dumps(team.stress(every_dial=True).result.content)
    assert "endpoint_refused" in found and "secret-cell" not in found

    stored, file = Predictions.objects.count(), ContentFile(csv(NEW), "new.csv")
    scored = pd.read_csv(io.BytesIO(trained.score_file(run, file, actor=team.owner).getvalue()))
    assert scored["score"].to_numpy() == pytest.approx(chance(NEW)) and Predictions.objects.count() == stored


@pytest.mark.slow
def test_recorded_scores_that_the_model_does_not_give_withhold_its_pass(team, server):
    frame = FRAME.assign(district="east", score=lambda rows: chance(rows).round(4))
    limits = {"demographic_parity": 0.45}
    team.to_development().adopt(limits=limits, primary="demographic_parity", reason="A wide limit.")
    team.approve(Phase.RISK)
    team.data(csv(frame), SCORED)

    def tested(**options):
        run = team.run(pipeline=connect(team, server, **options))
        verdict = run.audit.deciding("demographic_parity")[1].verdict
        return verdict, dict(run.origin.facts(run.experiment))["Check against recorded scores"]

    assert tested() == ("pass", "It agrees with “score” in all 1,500 rows that were compared.")
    verdict, words = tested(favourable_class=["0"])
    assert verdict == "inconclusive" and "other end" in words
    server.answer = mlflow(shift=0.01)
    verdict, words = tested()
    assert verdict == "inconclusive" and words.startswith("It differs from “score” in 1,4")
    verdict, words = tested(other_scores=True)
    assert verdict == "pass" and "The team states" in words


@pytest.mark.slow
def test_a_file_comes_through_the_api_and_its_sensitive_input_needs_a_waiver(team, client, one_child):
    example = EXAMPLES["lightgbm"]()
    frame = NEW.rename(columns={"district": "District"}).assign(score=example.expected)
    team.to_development().data(csv(frame), SCORED | {"grounds": {"sex": "group"}, "inputs": ["income"]})
    client.force_login(team.owner)

    def post(**body):
        body = {"file": ContentFile(example.source, "model.txt"), "favourable_class": "good"} | body
        return client.post(team.project.url("api-pipelines"), body).json()

    named = json.dumps({"classes": ["bad", "good"]})
    assert [post()["field"], post(details=named, cutoff=70)["field"]] == ["favourable_class", "cutoff"]
    assert post(details=named, cutoff=0.7)["model_digest"] == model_files.digest(example.source)
    run = team.run(pipeline=selectors.pipelines(team.cycle).get())
    assert trained.model_of(run).predict(frame).decisions.tolist() == (example.expected >= 0.7).tolist()
    assert run.experiment.agreement.differing == 0 and "cutoff of 0.7" in str(run.experiment.notes[-1])
    team.nominate(run)
    assert "reads “group”" in team.check(Phase.DEVELOPMENT, "sensitive_input").message
    assert team.stress().result.findings.sweeps
    approve(team)
    annex = drafted(team, client, "annex_iv")
    for words in (
        run.pipeline.model_digest,
        "As the file names them",
        "“good”",
        "from 0.7 up",
        "reads “group”",
    ):
        assert words in annex


def test_a_model_that_does_not_suit_the_plan_or_would_be_told_the_outcome_leaves_nothing(team, server):
    team.to_development().data(csv(FRAME), COLUMNS)
    with pytest.raises(InputError, match="is sent “repaid”"):
        connect(team, server, details={"columns": [*INPUTS, "Repaid"]})
    assert not server.calls
    server.answer = mlflow(lambda p: 900 * p)
    with pytest.raises(InputError, match="gives a number"):
        connect(team, server)
    server.answer = mlflow(lambda p: int(p > 0.5))
    with pytest.raises(InputError, match="no cutoff"):
        connect(team, server, cutoff=0.7)
    assert len(retention.stored(team.project)) == 1


@pytest.mark.slow
def test_a_regressor_comes_through_the_same_form_and_is_checked_against_the_recorded_values(
    team, client, server
):
    book = prices(weeks=2).assign(premium=lambda rows: 200 + 3 * rows["power"])
    planned(team, "number", evaluation_has=[]).adopt(limits={"actual_ratio": 0.6}, reason="The board chose.")
    team.approve(Phase.RISK)
    team.data(csv(book), PRICE_COLUMNS | {"inputs": ["power", "area"]})
    endpoint = endpoints.add(actor=team.admin, name="Prices", protocol="mlflow", url=server.url)
    client.force_login(team.owner)

    def tested(rate):
        server.answer = lambda call: {"predictions": (200 + rate * frame_in(call)["power"]).tolist()}
        assert client.post(team.project.url("new-pipeline"), {"endpoint": endpoint.pk}).status_code == 302
        return team.run(pipeline=selectors.pipelines(team.cycle).last())

    run = tested(3)
    assert run.audit.deciding("actual_ratio")[1].verdict == "pass" and not run.experiment.agreement.differing
    assert trained.decide(run, [{"power": "1000", "area": "town"}])[0].value == 3200
    assert "It agrees with “premium”" in client.get(team.project.url("run", run.pk)).text
    assert tested(3.1).audit.deciding("actual_ratio")[1].verdict == "inconclusive"


@pytest.mark.slow
def test_an_endpoint_is_shadowed_and_a_withdrawal_asks_it_nothing(team, server):
    team.to_monitoring()
    live, released = pd.read_csv(io.BytesIO(table())), team.dataset
    live = live.assign(
        **{name: FRAME[name].sample(len(live), replace=True, random_state=0).values for name in INPUTS}
    )
    team.data(csv(FRAME), COLUMNS, name="other.csv")
    run, team.dataset = team.run(pipeline=connect(team, server)), released
    plans.start_shadow(team.project, actor=team.owner, run=run)

    def shadowed():
        series = Series.of(monitoring.in_service(team.project))
        return sum(each.agreed for each in shadows_in(series.total(), series.terms, series.baseline).values())

    first = team.batch(live)
    agreed = ((chance(live) >= 0.5) == (live["approved"] == "yes")).sum()
    assert shadowed() == agreed
    server.answer = mlflow(shift=1)
    second = team.batch(live.assign(debt=live["debt"] + 1), weeks=1)
    assert "was left out" in second.summary and shadowed() == agreed

    server.answer, server.calls = mlflow(), []
    for batch in (second, first):
        made = corrections.correct(batch, actor=team.owner, reason="Sent by mistake.")
        if made.concerns:
            corrections.rule(batch, actor=team.reviewer, correction=made.pk, approve=True)
    assert shadowed() == 0 and not server.calls
