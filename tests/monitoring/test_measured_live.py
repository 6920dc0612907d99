"""A release of numbers or of a ranking takes batches, late actual values and corrections as any other."""

import re
from copy import deepcopy
from unittest import mock

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client

from experimenter.core import audit
from experimenter.core.monitoring.rows import BadRows
from experimenter.monitoring import comparison, dashboard, selectors, shipping
from experimenter.monitoring.models import Case, Period
from experimenter.monitoring.series import Series
from experimenter.monitoring.services import plans, schedule
from fbd_engine import integrity
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.services import lifecycle, tokens
from synthetic.selectors import gate_test
from tests.monitoring import measured_projects as projects
from tests.monitoring.measured import PRICES, prices, shortlists
from tests.monitoring.test_corrections import approve, correct
from tests.team import Team
from tests.team.operation import weeks_ago

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def _teams(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        yield (
            projects.released(projects.pricing(Team("Prices")), id="policy"),
            projects.released(projects.ranking(Team("Shortlists")), id="application"),
        )
        transaction.set_rollback(True)


@pytest.fixture
def insurer(_teams, db):
    return deepcopy(_teams[0])


@pytest.fixture
def recruiter(_teams, db):
    return deepcopy(_teams[1])


def alerts(team):
    return [(alert.kind, str(alert.said)) for alert in selectors.alerts(team.project) if not alert.is_void]


def whole(team, metric):
    return next(
        check
        for check in Series.of(selectors.in_service(team.project)).together().groupings[0].checks
        if check.metric == metric
    )


def test_late_claims_join_their_policies_and_live_prices_pass_the_reevaluation_with_no_waiver(
    insurer, client
):
    log = prices(weeks=6, rows=800, first_day=weeks_ago(7))
    log.loc[0, "claims"] = -1
    settled = log[: 5 * 800]
    insurer.send(settled[["policy", "claims"]][:900], kind="outcomes")
    insurer.send(log.drop(columns="claims"))
    assert insurer.check(Phase.MONITORING, "limit.actual_ratio").status == "inconclusive"
    insurer.send(settled[["policy", "claims"]][700:], kind="outcomes")

    check = whole(insurer, "actual_ratio")
    audited = audit(settled, **PRICES, limits={"actual_ratio": 0.8}).to_dict()["groupings"][0]["checks"][0]
    assert (check.value, check.verdict) == (pytest.approx(audited["value"]), "pass")
    assert "800 rows of the latest periods" in str(check.assumes)
    assert alerts(insurer) == []
    lifecycle.request_reevaluation(insurer.project, actor=insurer.owner, reason="It is time.")
    insurer.decide("continue")
    assert insurer.check(Phase.REEVALUATION, "batches").status == "pass"

    client.force_login(insurer.owner)
    url = insurer.project.url
    assert "Actual over expected" in client.get(url("period", 1, str(weeks_ago(7)))).text
    assert "values are capped at 0 and 1,200" in client.get(url("feed")).text
    assert "caps that the release fixes" in client.get(url("draft", "post-market-plan")).text
    for address in (
        url("phase", Phase.MONITORING),
        url("since-release"),
        url("release-page", 1),
        url("upload-batch"),
    ):
        assert client.get(address).status_code == 200


def test_dearer_prices_raise_an_alert_once_the_claims_arrive_and_a_withdrawal_undoes_it(insurer):
    def totals():
        cells = [sorted(period.counts["cells"].items()) for period in Period.objects.all()]
        return np.array([sums for period in cells for _cell, sums in period]), set(
            Case.objects.values_list("key", "outcome", "actual")
        )

    log = prices(weeks=3, rows=1000, first_day=weeks_ago(4))
    insurer.send(log.drop(columns="claims"))
    sums, cases = totals()
    halved = log.assign(claims=log["claims"] * np.where(log["sex"] == "F", 0.5, 1))
    batch = insurer.send(halved[["policy", "claims"]], kind="outcomes").batch
    ((kind, said),) = alerts(insurer)
    assert kind == "fairness" and "actual over expected was 0." in said
    assert not shipping.ask(insurer.project).ok

    approve(insurer, correct(insurer, batch))
    assert alerts(insurer) == []
    assert totals()[0] == pytest.approx(sums, abs=1e-6) and totals()[1] == cases
    assert integrity.check_project(insurer.project)[1] == []


def test_a_shadowed_tariff_is_judged_on_its_own_values_and_the_same_late_claims(insurer):
    plans.start_shadow(insurer.project, actor=insurer.owner, column="next")
    log = prices(weeks=1, rows=3000, first_day=weeks_ago(2))
    log["next"] = log["premium"] * np.where(log["sex"] == "F", 1.6, 1)
    insurer.send(log.drop(columns="claims"))
    insurer.send(log[["policy", "claims"]], kind="outcomes")
    (both,) = comparison.shadows(Series.of(selectors.in_service(insurer.project)))
    live, candidate = (
        {each.metric: each.verdict for each in side.findings} for side in (both.live, both.candidate)
    )
    assert (live["actual_ratio"], candidate["actual_ratio"]) == ("pass", "fail")
    assert both.agreement == pytest.approx((log["sex"] == "M").mean())
    assert alerts(insurer) == []


def test_a_batch_or_a_feed_that_cannot_be_right_is_refused(insurer, recruiter):
    log = prices(weeks=1, rows=50, first_day=weeks_ago(1)).astype(str)
    log.loc[3, "premium"], log.loc[7, "claims"] = "ask", "1e15"
    with pytest.raises(BadRows, match=r"Row 4: “premium” has “ask”.*Row 8: “claims” has .*nothing like"):
        insurer.send(log)
    places = shortlists(weeks=1, lists=2, first_day=weeks_ago(1)).astype(str)
    places.loc[0, "place"], places.loc[5, "vacancy"] = "0", ""
    with pytest.raises(BadRows, match=r"Row 1: .*a place from 1 upwards.*Row 6: “vacancy” is empty"):
        recruiter.send(places)
    with pytest.raises(InputError, match="tested with such a column"):
        recruiter.feed(ranking="")
    with pytest.raises(InputError, match="tested without such a column"):
        insurer.feed(decision="approved")


@pytest.mark.parametrize("comes_first", ["place <= 6", "(sex == 'M') == (place <= 5)"])
def test_lists_that_straddle_batches_give_no_pass_and_no_alert_until_they_are_whole(recruiter, comes_first):
    log = shortlists(weeks=1, lists=200, first_day=weeks_ago(1))
    is_early = log.eval(comes_first)
    recruiter.send(log[is_early])
    (row,) = dashboard.rows(recruiter.project)
    assert row.summary.verdict in ("inconclusive", "not_computable") and alerts(recruiter) == []
    assert {doubt.key for doubt in row.summary.doubts} & {"short_lists", "unfinished_lists"}

    recruiter.send(log[~is_early])
    (row,) = dashboard.rows(recruiter.project)
    assert (row.summary.verdict, row.summary.n, alerts(recruiter)) == ("pass", 4000, [])
    rates = log.assign(top=log["place"] <= 5).groupby("sex")["top"].mean()
    assert whole(recruiter, "top_k_ratio").value == pytest.approx(rates.min() / rates.max())


def test_a_release_that_had_no_baseline_gets_one_with_its_feed_and_stays_approved(db, later):
    """As version 0.1.0 recorded it."""
    team = Team("Earlier")
    with mock.patch.object(plans, "obstacle", return_value="Only decisions can be monitored."):
        projects.ranking(team)
        with mock.patch.object(team, "feed"):
            projects.released(team)
    log = shortlists(weeks=1, lists=10, first_day=weeks_ago(1))
    later(days=20)
    assert schedule._silence(team.cycle) is None
    with pytest.raises(Blocked, match="no baseline yet"):
        team.send(log, day=weeks_ago(1))
    team.feed(id="application", time="day")
    team.send(log)
    assert dashboard.rows(team.project)[0].summary.n == 200
    assert shipping.ask(team.project).ok and integrity.check_project(team.project)[1] == []


def test_prices_with_no_ids_come_through_the_api_and_leave_nothing_when_withdrawn(insurer):
    secret = tokens.create_token(actor=insurer.owner, project=insurer.project, name="Test")
    client, url = Client(headers={"Authorization": f"Bearer {secret}"}), insurer.project.url
    feed = client.post(url("api-feed"), {"id": "", "value": "price"}, content_type="application/json").json()
    assert (feed["value"], feed["actual"]) == ("price", "claims")
    log = prices(weeks=1, rows=300, first_day=weeks_ago(1)).rename(columns={"premium": "price"})
    file = ContentFile(projects.as_file(log), "week.csv")
    assert client.post(url("api-batches"), {"file": file}).status_code == 201
    (period,) = client.get(url("api-periods")).json()
    assert period["figures"]["overall"]["mean"]["value"] == pytest.approx(log["price"].mean())
    approve(insurer, correct(insurer, selectors.batches(insurer.project).get()))
    assert client.get(url("api-periods")).json() == []


def test_pages_call_premiums_results_and_groups_by_the_teams_names(db, client):
    team = projects.planned(Team("Named"), "number", evaluation_has=["actuals"])
    columns = projects.PRICE_COLUMNS | {"group_names": {"sex": {"F": "Women", "M": "Men"}}}
    team.nominate(team.run(team.data(projects.as_file(prices(seed=100)), columns)))
    projects.released(team, id="policy").send(prices(weeks=2, rows=1500, dearer=1, first_day=weeks_ago(3)))
    assert "for “Women”" in dict(alerts(team))["fairness"]
    assert selectors.batches(team.project).get().tally.startswith("3,000 new results")
    client.force_login(team.owner)
    period = team.project.url("period", 1, dashboard.rows(team.project)[0].start.isoformat())
    for url in (period, team.project.url("phase", "monitoring"), team.project.url("release-page", 1)):
        page = client.get(url).text
        assert "Women" in page and "sex F" not in page
        assert not re.search(r"\d (new )?decisions|[Ll]ive decisions", page)


def test_a_stress_test_calls_groups_by_the_teams_names(db):
    team = projects.planned(Team("Stressed"), "number", {}, evaluation_has=["actuals"], **projects.HELD_TO)
    columns = projects.PRICE_COLUMNS | {"group_names": {"sex": {"F": "Women", "M": "Men"}}}
    team.nominate(
        team.run(team.data(projects.as_file(prices(weeks=12, seed=100)), columns), learner="linear")
    )
    team.withstand()
    requirements = gate_test(team.cycle).report.requirements
    assert {(each.group_name, each.group) for each in requirements} <= {("Women", "sex F"), ("Men", "sex M")}
    assert requirements and all(f"“{each.group_name}”" in str(each.finding) for each in requirements)
