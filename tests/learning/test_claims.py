"""What a run, a comparison and a profile say is no wider than their evidence."""

import numpy as np
import pandas as pd
import pytest

from experimenter.core import audit, mitigate, profile
from experimenter.core.analyses.experiments import conduct
from experimenter.core.observations import features
from experimenter.core.observations.roles import Roles
from experimenter.core.reports import phrases
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import Study
from experimenter.core.training.tasks import Inapplicable
from tests.doubts.tables import pasted
from tests.learning import COLUMNS, fitted, planted


def experiment(inputs, limits, **roles):
    return Experiment(Roles(**COLUMNS | roles), inputs, limits, next(iter(limits)), "logistic")


def ran(frame, *arguments, **roles):
    return conduct(frame, experiment(*arguments, **roles), lambda *_: None)[0]


def printed(result):
    return " ".join(str(result).split())


def test_the_rows_that_would_settle_a_run_are_counted_in_the_whole_table():
    frame, limits = planted(3000), {"demographic_parity": 0.06}
    check = ran(frame, ["income", "debt"], limits).audit.deciding("demographic_parity")[1]
    assert check.more_in_table == pytest.approx(check.more_rows / 0.3, rel=0.1)
    assert f"About {check.more_in_table:,} more rows in the table" in phrases.finding(check)
    decided = frame.assign(decision=np.where(frame["debt"] < 0, "yes", "no")).head(600)
    whole = audit(decided, **COLUMNS, decision="decision", limits=limits).to_dict()["groupings"][0]["checks"][
        0
    ]
    assert whole["more_rows"] and "more_in_table" not in whole


def tracking(agreement, seed):
    random, frame = np.random.default_rng([seed, 1]), planted(2000)
    is_north = (frame["group"] == "A") == (random.random(len(frame)) < agreement)
    return frame.assign(district=np.where(is_north, "north", "south"))


def test_a_proxy_that_a_run_reports_is_one_for_the_comparison_too():
    setup = experiment(["income", "district"], {"demographic_parity": 0.1})

    def is_borderline(study):
        in_table, in_training = (
            features.proxies(rows.frame, rows.cases, ["district"], [])
            for rows in (study.real, study.task.train)
        )
        return in_table and not in_training

    study = next(filter(is_borderline, (Study(tracking(0.65, seed), setup) for seed in range(50))))
    assert conduct(study.real.frame, setup, lambda *_: None)[0].findings.proxies[0].column == "district"
    assert fitted(study, "drop_proxies").inputs == ["income"]
    with pytest.raises(Inapplicable, match="No single input"):
        fitted(Study(tracking(0.55, 0), setup), "drop_proxies")


def two_grounds():
    """The gap by age is the wider, but its small group leaves it open. That by sex is certain."""
    random, rows = np.random.default_rng(4), 20_000
    sex, age = random.choice(["F", "M"], rows), np.where(random.random(rows) < 0.015, "old", "young")
    job, tenure = random.normal(size=(2, rows)) + np.array([0.7 * (sex == "M"), -0.85 * (age == "old")])
    repaid = np.where(job + tenure + random.logistic(size=rows) > 0.3, "yes", "no")
    return pd.DataFrame({"sex": sex, "age": age, "job": job, "tenure": tenure, "repaid": repaid})


def test_the_drivers_explain_the_gap_that_failed_and_otherwise_the_widest():
    frame, grounds = two_grounds(), {"sensitive": ["age", "sex"]}
    failed, passed = (
        ran(frame, ["job", "tenure"], {"demographic_parity": limit}, **grounds) for limit in (0.13, 0.9)
    )
    assert [grouping.verdict for grouping in failed.audit.singles] == ["inconclusive", "fail"]
    assert (failed.explanation.gap.attribute, passed.explanation.gap.attribute) == ("sex", "age")
    assert max(failed.explanation.drivers, key=lambda driver: driver.gap).column == "job"


def test_the_drivers_explain_the_limit_that_failed_though_it_is_not_the_primary():
    result = ran(planted(), ["income", "district"], {"accuracy_parity": 0.3, "equal_opportunity": 0.05})
    assert (result.audit.verdict, result.explanation.gap.rate) == ("fail", "fnr")


def test_a_comparison_on_scores_does_not_say_what_the_outside_model_reads():
    frame = planted(3000).dropna()
    frame = frame.assign(points=frame["income"] - 0.2 * frame["group"].eq("B"))
    options = COLUMNS | {"limits": {"demographic_parity": 0.5}, "methods": ["none"]}
    outside = printed(mitigate(frame, **options, score="points", cutoff=0))
    assert "does not read" not in outside and "may have gone into the score itself" in outside
    assert "does not read “group”" in printed(mitigate(frame, **options, learner="logistic"))


def test_a_profile_tells_what_it_did_not_examine_from_what_it_did_not_find():
    frame = planted(300)[["group", "debt", "repaid"]]
    unasked, asked = printed(profile(frame)), printed(profile(frame, **COLUMNS))
    assert "no outcome column was named" in unasked and "no sensitive column was named" in unasked
    assert "Not examined" not in asked and "No single column tracks" in asked


def test_a_profile_counts_a_repeated_person_once():
    frame = planted(80)[["group", "debt"]]
    once, often = (profile(pasted(frame, times), sensitive=["group"]).to_dict() for times in (1, 50))
    assert often["representation"] == once["representation"]
