"""Stress tests of numbers and of rankings find the boundary where arithmetic puts it."""

import numpy as np
import pandas as pd
import pytest

from experimenter.core.analyses import experiments
from experimenter.core.observations.roles import Roles
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import study_of
from experimenter.monitoring import dashboard, selectors
from experimenter.monitoring.series import Series
from fairbridge.core.dials import scenarios_for
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from synthetic.core.stress import sweeps
from synthetic.core.stress.benches import Trained
from synthetic.core.stress.recorded import bench_for
from synthetic.core.stress.report import StressReport
from tests.monitoring import measured_projects as projects
from tests.monitoring.measured import PLACES, PRICES, prices, shortlists
from tests.team.operation import weeks_ago

BOOK, WOMEN = prices(weeks=10, dearer=0.05), {"sex": "F"}


def recorded(frame, roles, limits, inputs=(), **setup):
    experiment = Experiment(Roles(**roles), inputs, limits, next(iter(limits)), **setup)
    model = experiments.fit(frame, experiment) if setup else None
    return bench_for(experiment)(frame, experiment, "table", model)


def swept(bench, key, required=None, group=WOMEN):
    findings = sweeps.conduct(bench, [sweeps.Sweep(key, group, required)], lambda *_: None)
    return StressReport(findings, {metric: metric for metric in findings.limits}, {}).sweeps[0]


def loss_ratios(book):
    sums = book.groupby("sex")[["claims", "premium"]].sum()
    return sums["claims"] / sums["premium"]


def test_a_limit_on_prices_gives_way_where_the_dial_uses_up_its_room():
    bench, ratio = recorded(BOOK, PRICES, {"actual_ratio": 0.8}), loss_ratios(BOOK)
    room = ratio["F"] / ratio["M"] / 0.8
    assert sweeps.worst_off(bench.baseline) == [WOMEN]
    for key, expected in (("fixed_value_shift", room - 1), ("fixed_actual_shift", 1 - 1 / room)):
        report = swept(bench, key)
        boundary = report.sweep.boundary
        assert boundary.crosses_at == pytest.approx(expected, abs=0.005)
        assert 0 < boundary.holds_to < boundary.crosses_at < boundary.fails_from
    assert "The limits hold until the actual values of “sex F” in the test data are" in report.boundary


def test_a_dial_that_no_limit_reads_cannot_pass():
    report = swept(recorded(BOOK, PRICES, {"mean_ratio": 0.8}), "fixed_actual_shift", 0.05)
    assert report.sweep.verdict == "inconclusive" and "could not have failed" in str(report.finding(0.05))


def test_an_outside_tariff_that_charges_for_gaps_fails_and_other_answers_cannot_pass():
    def answered(tariff):
        bench = recorded(book, PRICES, {"actual_ratio": 0.8}, ["power"])
        asked = [sweeps.Sweep("fixed_missing_values", WOMEN, 0.3)]
        rows = bench.questions(asked)
        assert not {"premium", "claims"} & set(rows)
        bench.accept(rows[["row_id"]].assign(value=tariff(pd.to_numeric(rows["power"]))), asked)
        return swept(bench, "fixed_missing_values", 0.3).sweep.verdict

    book = BOOK.assign(premium=200 + 3 * BOOK["power"])
    assert answered(lambda power: 200 + 3 * power.fillna(100)) == "pass"
    assert answered(lambda power: 200 + 3 * power.fillna(500)) == "fail"
    assert answered(lambda power: 210 + 3 * power.fillna(100)) == "inconclusive"


@pytest.mark.slow
def test_every_dial_turns_for_a_trained_model_and_biased_claims_reach_it_through_a_proxy():
    book = prices(weeks=24).assign(
        area=lambda rows: np.where((rows["sex"] == "F") ^ (rows.index % 20 == 0), "town", "country")
    )
    experiment = Experiment(
        Roles(**PRICES), ["power", "area"], {"actual_ratio": 0.8}, "actual_ratio", learner="linear"
    )
    bench = Trained(study_of(book, experiment), experiments.fit(book, experiment))
    for key in scenarios_for("number"):
        sweep = sweeps.Sweep(key, WOMEN)
        assert bench.stressed(sweep.way, sweep.kind, 0.3, WOMEN)[1].verdict, key
    points = swept(bench, "retrained_actual_bias").sweep.points
    assert (points[0].verdict, points[-1].verdict) == ("pass", "fail") and points[-1].error > points[0].error


def test_a_shorter_shortlist_shows_a_gap_that_the_tested_one_hides():
    rows = [(job, place, sex) for job in range(200) for place, sex in enumerate("MMMFFFMFMFMF", 1)]
    frame = pd.DataFrame(rows, columns=["vacancy", "place", "sex"])
    bench = recorded(frame, PLACES | {"top_k": 6}, {"top_k_ratio": 0.8})
    report = swept(bench, "fixed_shorter_shortlist", 0.2, {})
    ratios = {
        row[1]: point.metrics["top_k_ratio"].value
        for row, point in zip(report.rows, report.sweep.points, strict=True)
    }
    assert ratios == pytest.approx({"6": 1, "5": 2 / 3, "4": 1 / 3, "3": 0, "2": 0, "1": 0})
    assert str(report.finding(0.2)) == "When the shortlist has 5 places, top_k_ratio fails."
    assert [
        sweep.group for sweep in sweeps.schedule(bench, {"fixed_shorter_shortlist": 0.2}, every_dial=False)
    ] == [{}]


@pytest.mark.parametrize("kind", ["under_representation", "over_representation"])
def test_a_pool_of_another_mix_keeps_its_order_and_closes_its_places(kind):
    frame = shortlists(lists=20, penalty=0.5)
    planted, audit = recorded(frame, PLACES, {"top_k_ratio": 0.8}).stressed("fixed", kind, 0.5, WOMEN)
    kept, share = planted.sample.frame, (frame["sex"] == "F").mean()
    wanted = share / 2 if kind == "under_representation" else 1 - (1 - share) / 2
    assert (kept["sex"] == "F").mean() == pytest.approx(wanted, abs=0.002)
    assert kept["place"].tolist() == frame.loc[kept.index].groupby("vacancy")["place"].rank().tolist()
    assert audit.measure.top_k == round(5 * len(kept) / len(frame))


def test_a_reranking_is_done_again_in_each_pool():
    frame = shortlists(lists=100, penalty=0.6)
    bench = recorded(frame, PLACES, {"top_k_ratio": 0.7}, learner="scores", method="reranking")
    assert bench.stressed("fixed", "under_representation", 0.3, WOMEN)[1].checks[0].value > 0.8
    assert recorded(frame, PLACES, {"top_k_ratio": 0.7}).baseline.checks[0].value < 0.6


@pytest.mark.slow
def test_a_trained_tariff_must_be_stressed_and_is_then_released_with_a_baseline(team, client):
    projects.pricing(team, scoping={}, learner="linear")
    assert team.check(Phase.DEVELOPMENT, "stress").status == "missing"
    with pytest.raises(InputError, match="no stress scenario “fixed_label_bias” for a number"):
        team.adopt(stress={"fixed_label_bias": 0.1}, reason="To try.")
    projects.released(team, id="policy")
    client.force_login(team.owner)
    report = client.get(team.project.url("draft", "fairness-report")).text
    assert "Better actual values in the test data, up to 5%" in report
    assert Series.of(selectors.in_service(team.project)).baseline.inputs == ["area", "power"]
    team.send(prices(weeks=1, first_day=weeks_ago(1)))
    assert dashboard.rows(team.project)[0].summary.with_outcome == 500
