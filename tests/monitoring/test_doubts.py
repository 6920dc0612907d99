"""Each table that hid a breach, as live batches and as a replayed log, beside its harmless twin."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from experimenter.core import audit, monitor
from experimenter.core.outputs.decision import DecisionEstimator
from experimenter.core.stats.doubts import Scrutiny
from experimenter.monitoring import dashboard, review, selectors, shipping
from experimenter.monitoring.models import Period
from experimenter.monitoring.seals import Sealer
from experimenter.monitoring.series import Series
from fbd_engine import cli, integrity
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from tests.desk.support import words
from tests.doubts.tables import (
    DECIDED,
    WITH_OUTCOMES,
    blanked,
    drawn,
    exactly,
    lending,
    pasted,
    refused_minority,
)
from tests.monitoring import receivers
from tests.team.operation import weeks_ago

PARITY, ERRORS, HARM = {"demographic_parity": 0.1}, {"equal_opportunity": 0.1}, {"adverse_ratio": 1.25}
REFUSALS = {"refusal_difference": 0.05}
random = np.random.default_rng(0)


def rates(majority, minority, size=2000):
    return exactly(majority=(size, majority), minority=(size, minority))


def without_last(frame, count):
    return frame.assign(decision=frame["decision"].mask(frame.index >= len(frame) - count, ""))


def outcomes_only_after(decision):
    frame = lending(random, 6000, gap=0.2)
    return blanked(frame, "outcome", (frame["decision"] != decision).to_numpy(), random)


def mostly_unknown():
    frame = drawn(random, 40_000, gap=0.2)
    return blanked(frame, "group", np.where(refused_minority(frame), 0.86, 0.75), random)


FRAUD, FEW, BLANK_WOMEN = rates(0.991, 0.938, 6000), rates(0.5, 0.5, 40), without_last(rates(0.6, 0.35), 830)
UNANSWERED = without_last(rates(0.5, 0.345, 200), 62)
#: The rows, their limits, the verdict and its doubts.
TABLES = {
    "a rare flag on one group": (FRAUD, HARM, "fail", []),
    "a group that is never flagged": (rates(1, 0.94), HARM, "fail", []),
    "a rare flag under a difference": (FRAUD, PARITY, "inconclusive", ["could_not_fail"]),
    "a rare flag under the common ratio": (FRAUD, {"impact_ratio": 0.8}, "inconclusive", ["could_not_fail"]),
    "rare approvals": (rates(0.08, 0.01), PARITY, "inconclusive", ["could_not_fail"]),
    "one decision": (rates(1, 1), PARITY, "inconclusive", ["could_not_fail"]),
    "one outcome": (rates(0.5, 0.5).assign(outcome="yes"), ERRORS, "inconclusive", ["could_not_fail"]),
    "outcomes of the approved": (
        outcomes_only_after("yes"),
        ERRORS,
        "not_computable",
        ["selective_outcomes"],
    ),
    "outcomes of the flagged": (outcomes_only_after("no"), ERRORS, "not_computable", ["selective_outcomes"]),
    "unknown groups": (mostly_unknown(), PARITY, "inconclusive", ["unknown_groups"]),
    "blank decisions": (BLANK_WOMEN, PARITY, "inconclusive", ["blank_decisions"]),
    "pasted people": (pasted(FEW, 50), PARITY, "inconclusive", ["repeats"]),
    "no answer for one group": (UNANSWERED, {"demographic_parity": 0.2}, "inconclusive", ["blank_decisions"]),
    "a limit on answers": (UNANSWERED, REFUSALS, "fail", []),
    # The harmless twins.
    "equally rare flags": (rates(0.98, 0.98, 25_000), HARM, "pass", []),
    "every outcome": (lending(random, 6000), ERRORS, "pass", []),
    "equal rows with no ids": (rates(0.5, 0.5), PARITY, "pass", []),
    "enough people, pasted": (pasted(rates(0.5, 0.5), 2), PARITY, "pass", []),
    **{
        f"2% of {column}s blank": (blanked(lending(random, 10_000), column, 0.02, random), limits, "pass", [])
        for column, limits in (("group", PARITY), ("decision", PARITY | REFUSALS), ("outcome", ERRORS))
    },
}


def keys(result):
    return [doubt["key"] for doubt in result["doubts"]]


def roles(frame):
    return WITH_OUTCOMES if "outcome" in frame else DECIDED


def replay(frame, limits=PARITY, week=0, **more):
    log = frame.assign(day=np.datetime64("2025-01-06") + 7 * np.asarray(week))
    return monitor(log, time="day", every="week", limits=limits, **roles(frame) | more)


def as_sent(frame):
    named = frame.replace({"group": {"majority": "Male", "minority": "Female"}})
    return named.rename(columns={"group": "sex", "decision": "approved", "outcome": "repaid"})


def send(team, frame, weeks=1):
    return team.send(as_sent(frame), day=weeks_ago(weeks)).batch


def latest(team):
    return dashboard.rows(team.project)[-1].summary.public()


@pytest.fixture
def limit(monkeypatch):
    """Gives the release these limits in place of its plan's."""
    terms = Series.terms.func

    def set_to(limits):
        monkeypatch.setattr(Series, "terms", property(lambda series: replace(terms(series), limits=limits)))

    return set_to


@pytest.mark.parametrize("name", TABLES)
def test_a_replayed_log_has_the_verdict_and_the_doubts_of_an_audit(name):
    frame, limits, verdict, doubts = TABLES[name]
    found = replay(frame, limits, week=np.arange(len(frame)) % 3).to_dict()
    assert (found["verdict"], keys(found)) == (verdict, doubts)
    assert found["doubts"] == audit(frame, limits=limits, **roles(frame)).to_dict()["doubts"]
    assert verdict == "pass" or "pass" not in [period["verdict"] for period in found["periods"]]


@pytest.mark.parametrize("name", TABLES)
def test_so_has_a_live_batch_in_its_period_at_the_gate_and_in_a_reevaluation(live, limit, client, name):
    frame, limits, verdict, doubts = TABLES[name]
    limit(limits)
    send(live, frame)
    period, gate = latest(live), shipping.ask(live.project).public()
    assert (period["verdict"], keys(period), keys(gate)) == (verdict, doubts, doubts)
    assert gate["ok"] == (verdict != "fail")
    assert review.live_results(Series.of(selectors.in_service(live.project))).verdict == verdict
    assert live.gate(Phase.MONITORING).checks[0].in_doubt == bool(doubts)
    client.force_login(live.owner)
    for page in (live.project.url("phase", Phase.MONITORING), live.project.url("period", 1, weeks_ago(1))):
        shown = words(client.get(page))
        for doubt in period["doubts"]:
            assert doubt["message"] in shown.partition("The largest gap")[0]
    assert ("These rows cannot support a pass." in shown) == bool(doubts)


def test_accuracy_is_not_claimed_from_the_approved_alone():
    whole = lending(np.random.default_rng(1), 6000)
    frame = blanked(whole, "outcome", (whole["decision"] == "no").to_numpy(), random)
    accuracy = replay(frame).to_dict()["whole"]["overall"]["accuracy"]
    assert accuracy["value"] is None
    assert accuracy["at_least"] <= (whole["decision"] == whole["outcome"]).mean() <= accuracy["at_most"]


def test_blanks_that_are_filled_in_later_count_once_and_show_the_breach(live):
    live.feed(id="id")
    blank, whole = (frame.assign(id=frame.index) for frame in (BLANK_WOMEN, rates(0.6, 0.35)))
    assert "830 new rows with no decision" in send(live, blank).summary
    assert (latest(live)["n"], latest(live)["undecided"]) == (3170, 830)
    with pytest.raises(InputError, match="received before"):
        send(live, whole[-5:].assign(group="majority"))
    send(live, whole)
    assert send(live, blank[-900:]).receipt["repeated"] == 900
    period = latest(live)
    assert (period["n"], period.get("undecided"), period["verdict"]) == (4000, None, "fail")
    assert period["groupings"][0]["checks"][0]["value"] == pytest.approx(0.25)
    assert integrity.check_project(live.project)[1] == []


def test_a_period_with_no_decision_at_all_ends_an_earlier_pass(live, client):
    fair = rates(0.5, 0.5)
    with pytest.raises(InputError, match="holds no decision"):
        send(live, fair.assign(decision=""))
    live.feed(id="id")
    send(live, fair.assign(id=fair.index + 5000, decision=""))
    client.force_login(live.owner)
    assert "No row has a decision" in words(client.get(live.project.url("phase", Phase.MONITORING)))
    send(live, fair.assign(id=fair.index), weeks=2)
    assert live.check(Phase.MONITORING, "limit.demographic_parity").status == "not_computable"
    for page in (("period", 1, weeks_ago(1)), ("since-release",), ("release-page", 1)):
        assert "Fill them in" in words(client.get(live.project.url(*page)))
    log = replay(pd.concat([fair, fair.assign(decision="")]), week=np.repeat([0, 1], len(fair)))
    assert log.to_frame()["verdict"].tolist() == ["pass", "not_computable"]
    assert log.to_dict()["verdict"] == "inconclusive"


def test_a_group_that_never_gets_a_decision_holds_back_the_pass_of_the_others():
    frame = pd.concat([rates(0.5, 0.5), pd.DataFrame({"group": ["third"] * 50, "decision": ""})])
    for limits in (PARITY, REFUSALS):
        found = replay(frame, limits).to_dict()
        assert (found["verdict"] == "pass", keys(found)) == (False, ["blank_decisions"])


def test_a_group_of_the_baseline_that_the_whole_log_lacks_is_a_doubt():
    tested = exactly(majority=(500, 0.5), minority=(500, 0.5), third=(500, 0.5))
    found = replay(rates(0.5, 0.5), baseline=tested).to_dict()
    assert (found["verdict"], keys(found)) == ("inconclusive", ["absent_groups"])
    assert replay(rates(0.5, 0.5), baseline=tested[:1005]).to_dict()["verdict"] == "pass"


def test_a_candidate_earns_no_pass_by_leaving_its_refusals_blank():
    def verdicts(candidate):
        found = replay(rates(0.5, 0.5).assign(new=candidate["decision"]), shadow="new").to_dict()
        return [found["shadows"]["new"][side]["verdict"] for side in ("candidate", "live")]

    assert verdicts(BLANK_WOMEN)[0] == "inconclusive"
    assert verdicts(blanked(rates(0.5, 0.5), "decision", 0.01, np.random.default_rng(2))) == ["pass", "pass"]


def alerts(result):
    periods = result.to_dict()["periods"]
    return [
        week for week, each in enumerate(periods) for alert in each["alerts"] if alert["kind"] == "fairness"
    ]


def test_the_same_people_week_after_week_add_no_evidence_but_their_breach_is_still_caught():
    weeks = np.repeat(np.arange(50), 80)
    unlucky = pasted(rates(0.65, 0.35, 40), 50).rename(columns={"applicant_id": "who"})
    assert alerts(replay(unlucky, week=weeks))
    named = replay(unlucky, week=weeks, id="who")
    assert (alerts(named), keys(named.to_dict())) == ([], ["repeats"])

    panel = pasted(rates(0.5, 0.5), 6)
    panel.loc[20_000:, "decision"] = rates(0.6, 0.35)["decision"].to_numpy()
    assert alerts(replay(panel, week=np.repeat(np.arange(6), 4000))) == [5]


def test_a_few_who_come_back_add_no_evidence_and_let_that_of_the_rest_build_up():
    generator = np.random.default_rng(3)
    frame = drawn(generator, 30_000, gap=0.16).assign(case_id=np.arange(30_000))
    weeks, back = np.arange(30_000) // 500, frame[:400]
    with_repeats = replay(pd.concat([frame, back]), week=np.r_[weeks, np.arange(400) % 20 + 1])
    assert alerts(with_repeats) == alerts(replay(frame, week=weeks)) != []


def test_outcomes_of_repeated_people_move_only_their_share(live):
    live.feed(id="id")
    frame = pasted(FEW, 50).assign(id=np.arange(4000))
    send(live, frame)
    live.send(frame[["id"]].assign(repaid="yes"), kind="outcomes")
    assert (latest(live)["n"], latest(live)["with_outcome"], keys(latest(live))) == (80, 80, ["repeats"])


def test_a_ratio_of_harm_is_told_drawn_and_tabled_even_where_it_is_infinite():
    log = pd.concat([rates(0.98, 0.98), rates(1, 0.94), FRAUD])
    result = replay(log, HARM, week=np.repeat([0, 1, 2], [4000, 4000, 12_000]))
    assert result.to_frame()["adverse_ratio"].tolist() == pytest.approx([1, np.inf, 6.2 / 0.9])
    assert re.search(r"was 6\.00% for “\w+” and 0\.00% for “\w+”", str(result))
    assert "highest ratio, drawn up to 10" in result._repr_html_()


def test_a_fail_that_rests_on_earlier_periods_says_so(live):
    for weeks in range(40, 0, -1):
        send(live, rates(0.59, 0.41, 200), weeks)
        if selectors.alerts(live.project).filter(kind="fairness"):
            break
    check = live.check(Phase.MONITORING, "limit.demographic_parity")
    assert (check.status, "these cases alone would not settle it" in check.message) == ("fail", True)


@pytest.mark.parametrize(("frame", "withheld"), [(FRAUD, True), (rates(0.5, 0.5), False)])
def test_a_pass_from_before_there_were_doubts_stands_and_its_pages_say_if_it_would_be_withheld(
    live, client, monkeypatch, frame, withheld
):
    with monkeypatch.context() as patched:
        patched.setattr(DecisionEstimator, "scrutinise", lambda *_: Scrutiny([]))
        send(live, frame)
    period = Period.objects.get()
    del period.figures["doubts"]
    Sealer(live.project).seal(period)
    period.save()
    client.force_login(live.owner)
    for page in (live.project.url("phase", Phase.MONITORING), live.project.url("period", 1, weeks_ago(1))):
        assert ("would be withheld today" in words(client.get(page))) == withheld
    assert (bool(shipping.ask(live.project).doubts), latest(live)["verdict"]) == (withheld, "pass")


def test_the_commands_say_each_doubt_on_standard_error(live, tmp_path, capsys, monkeypatch):
    pasted(FEW, 50).assign(day="2025-01-06").to_csv(path := tmp_path / "log.csv", index=False)
    flags = "--sensitive group --decision decision --favourable yes --time day --every week --id applicant_id"
    command = ["monitor", str(path), *flags.split(), "--limit=demographic_parity=0.1"]
    assert cli.main([*command, "--json"]) == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out)["doubts"][0]["message"] in printed.err
    cli.main(command)
    assert capsys.readouterr().out.startswith("Inconclusive. These rows cannot support a pass.\n3,920 rows")

    send(live, BLANK_WOMEN)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("FBD_TOKEN", "fbd_secret")
    with receivers.web() as server:
        server.answers.append((200, json.dumps(shipping.ask(live.project).public()).encode()))
        cli.main(["gate", "loans", "--url", server.url])
    printed = capsys.readouterr()
    assert printed.err.startswith("fbd: 830 rows have no decision.")
    assert "cannot support a pass" in printed.out.splitlines()[0]
