"""A stress test passes only on rows that can support a pass, and says no more than it found."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from experimenter.core import audit, read_table
from experimenter.core.observations.roles import Roles
from experimenter.core.training.design import Experiment
from fbd_engine import cli
from synthetic.core import charts, synthesize
from synthetic.core.stress import sweeps
from synthetic.core.stress.outside import Outside
from synthetic.core.stress.report import StressReport
from tests.doubts import tables
from tests.synthetic.test_sweeps import EXPERIMENT, ROLES, WOMEN, people, trained


def approving_high_incomes(rows):
    return rows.assign(decision=np.where(rows["income"] == "high", "yes", "no"))


def stressed(frame, key, required, *, model=approving_high_incomes, experiment=EXPERIMENT, **changes):
    bench, plan = Outside(frame, replace(experiment, **changes), "a"), [sweeps.Sweep(key, WOMEN, required)]
    bench.accept(model(bench.questions(plan)), plan)
    return report_of(bench, plan)


def report_of(bench, plan):
    labels = {metric: metric for metric in bench.experiment.limits}
    required = {sweep.key: sweep.required for sweep in plan if sweep.required}
    return StressReport(sweeps.conduct(bench, plan, lambda *_: None), labels, required)


def keys(doubts):
    return {doubt.key for doubt in doubts}


@pytest.mark.parametrize("blank", ["", "?"])
def test_blank_decisions_hold_back_the_pass_and_come_first(blank):
    frame, random = people(8000), np.random.default_rng(0)
    roles = replace(ROLES, missing=["?"])
    many = tables.blanked(frame, "approved", 0.4 * (frame["sex"] == "F"), random).replace("", blank)
    report = stressed(many, "fixed_missing_values", 0.02, roles=roles)
    assert report.verdict == "inconclusive" and keys(report.findings.doubts) == {"blank_decisions"}
    (opening,) = report.verdict_blocks()
    assert opening["text"] == "These rows cannot support a pass."
    assert opening["details"][0].startswith(f"{(many['approved'] == blank).sum():,} rows have no decision")
    assert str(report.summary).startswith(f"{opening['text']} {opening['details'][0]}")

    few = tables.blanked(frame, "approved", 0.01, random).replace("", blank)
    assert stressed(few, "fixed_missing_values", 0.02, roles=roles).verdict == "pass"


def test_a_blank_score_is_no_decision():
    frame = people(8000).assign(points=lambda rows: np.where(rows["income"] == "high", "8", "2"))
    frame = tables.blanked(frame, "points", 0.4 * (frame["sex"] == "F"), np.random.default_rng(0))
    report = stressed(
        frame,
        "fixed_missing_values",
        0.02,
        model=lambda rows: rows.assign(score=np.where(rows["income"] == "high", 8, 2)),
        roles=replace(ROLES, decision=None, score="points", cutoff=5),
    )
    assert report.verdict == "inconclusive" and keys(report.findings.doubts) == {"blank_decisions"}


def test_a_failure_stays_a_failure_beside_a_doubt():
    frame = people(8000)
    frame = tables.blanked(frame, "approved", 0.3 * (frame["sex"] == "F"), np.random.default_rng(0))
    report = stressed(frame, "fixed_missing_values", 0.8)
    assert (
        report.verdict == "fail"
        and str(report.headline) == "The one required test that was run is not a pass."
    )
    assert "have no decision" in str(report.summary)


def test_pasted_rows_add_no_certainty_but_equal_rows_without_ids_do():
    pasted = tables.pasted(people(80), 100)
    report = stressed(pasted, "fixed_missing_values", 0.02)
    assert report.verdict == "inconclusive" and keys(report.findings.doubts) == {"repeats"}
    assert stressed(pasted.drop(columns="applicant_id"), "fixed_missing_values", 0.02).verdict == "pass"


@pytest.mark.parametrize("kind", ["under_representation", "label_bias", "selective_labels", "missing_values"])
def test_a_dial_moves_whole_cases_so_that_copies_do_not_shield_them(kind):
    bench = Outside(tables.pasted(people(400), 10), EXPERIMENT, "a")
    planted = bench.planter(bench.test, WOMEN).plant(kind, 0.5).sample.frame
    women = planted[planted["sex"] == "F"]
    assert len(women.drop_duplicates()) == len(women) / 10 or kind == "under_representation"
    assert women["applicant_id"].nunique() == pytest.approx(len(women) / 10, abs=2)


def test_outcomes_known_only_for_the_approved_stay_so_whatever_the_model_answers():
    frame, limits = people(8000), {"equal_opportunity": 0.1}
    selective = frame.assign(repaid=frame["repaid"].where(frame["approved"] == "yes", ""))
    report = stressed(selective, "fixed_measurement_noise", 0.02, limits=limits)
    assert {point.verdict for point in report.findings.sweeps[0].points} == {"not_computable"}
    assert keys(report.findings.doubts) == {"selective_outcomes"}
    assert stressed(frame, "fixed_measurement_noise", 0.02, limits=limits).verdict == "pass"


def test_a_dial_that_hides_outcomes_is_judged_as_an_audit_of_its_rows_would_be():
    frame = people(8000)
    frame["sex"] = np.where(frame.index // 20 % 5, "F", "M")
    limits = {"equal_opportunity": 0.1}
    bench = Outside(frame, replace(EXPERIMENT, limits=limits), "a")
    for level, verdict in ((0.02, "pass"), (0.5, "not_computable")):
        planted, found = bench.stressed("fixed", "selective_labels", level, WOMEN)
        roles = {"sensitive": ["sex"], "outcome": "repaid", "favourable": ["yes"], "decision": "approved"}
        assert (
            found.verdict
            == audit(planted.sample.frame, **roles, limits=limits).to_dict()["verdict"]
            == verdict
        )


def test_a_required_scenario_that_no_limit_can_see_is_no_pass():
    report = stressed(people(8000), "fixed_label_bias", 0.1)
    assert report.verdict == "inconclusive" and "could not have failed" in str(report.summary)
    assert (
        stressed(people(8000), "fixed_label_bias", 0.1, limits={"equal_opportunity": 0.1}).verdict == "pass"
    )


def test_an_empty_answer_is_a_result_under_a_limit_on_refusals():
    def refusing_gaps(rows):
        return approving_high_incomes(rows).assign(
            decision=lambda r: r["decision"].mask(r["income"] == "", "")
        )

    for model, verdict in ((refusing_gaps, "fail"), (approving_high_incomes, "pass")):
        limits = {"refusal_difference": 0.05}
        assert (
            stressed(people(4000), "fixed_missing_values", 0.1, model=model, limits=limits).verdict == verdict
        )


FRAUD = Experiment(
    Roles(sensitive=["sex"], decision="flag", favourable=["cleared"]),
    ["income"],
    {"adverse_ratio": 1.25},
    "adverse_ratio",
)


def claims(rows=40_000):
    """In each sex, 5% have a low income and are flagged."""
    low = np.arange(rows) // 2 % 20 == 0
    frame = pd.DataFrame({"sex": np.tile(["F", "M"], rows // 2), "income": np.where(low, "low", "high")})
    return frame.assign(flag=np.where(low, "flagged", "cleared"))


def flagging(*incomes):
    return lambda rows: rows.assign(decision=np.where(rows["income"].isin(incomes), "flagged", "cleared"))


def test_flagging_gaps_breaks_a_ratio_limit_where_it_should():
    # Women are flagged 0.05 + 0.95 * level of the time, which is 1.25 times as often at 0.0132.
    report = stressed(claims(), "fixed_missing_values", 0.1, model=flagging("low", ""), experiment=FRAUD)
    (sweep,) = report.sweeps
    assert report.verdict == "fail" and sweep.sweep.boundary.crosses_at == pytest.approx(0.0132, abs=0.001)
    assert sweep.sweep.points[1].metrics["adverse_ratio"].value == pytest.approx(2.9, abs=0.05)
    assert " times (" in sweep.rows[1][3]
    assert "(times as often)" in charts.draw(sweep.charts[0].stored())


def test_flags_that_stay_about_as_rare_for_all_pass_a_ratio_limit():
    report = stressed(claims(), "fixed_missing_values", 0.02, model=flagging("low"), experiment=FRAUD)
    assert report.verdict == "pass"


def test_an_infinite_multiple_fails_and_is_shown():
    frame = claims(8000)
    frame.loc[frame["sex"] == "M", ["income", "flag"]] = ["high", "cleared"]
    report = stressed(frame, "fixed_missing_values", 0.1, model=flagging("low"), experiment=FRAUD)
    (sweep,) = report.sweeps
    assert report.verdict == "fail" and sweep.sweep.boundary.crosses_at is None
    assert sweep.rows[0][3].startswith("infinite (") and sweep.rows[0][3].endswith(" times or more)")
    assert charts.draw(sweep.charts[0].stored()).count("∞") == len(sweep.rows)


def test_a_model_that_comes_to_refuse_everybody_is_no_pass():
    frame = people(8000).assign(sex=lambda rows: np.where(rows.index // 20 % 5, "F", "M"), job="any")
    plan = [sweeps.Sweep("retrained_label_bias", WOMEN, 0.6)]
    report = report_of(trained(frame, limits={"demographic_parity": 0.2}), plan)
    assert report.verdict == "inconclusive" and not report.findings.doubts
    assert "Everybody got the same decision" in str(report.summary)


def test_the_strength_that_a_proxy_has_already_is_measured():
    frame = people(4000)
    frame.loc[(frame["sex"] == "F") & (frame.index % 3 == 0), "income"] = "none"
    frame["approved"] = approving_high_incomes(frame)["decision"]
    report = stressed(frame, "fixed_proxy_strength", None, limits={"demographic_parity": 0.3})
    # A third of the women and none of the men have no income, so V is the root of 1/5.
    assert report.findings.sweeps[0].points[0].achieved == pytest.approx(0.2**0.5, abs=0.01)
    assert "already has a strength of 0.44" in report.sweeps[0].boundary


def test_a_scenario_is_tried_again_on_the_group_that_it_failed_for():
    bench, required = Outside(people(400), EXPERIMENT, "a"), {"fixed_missing_values": 0.1}

    def groups(*failed):
        failed = [("fixed_missing_values", {"sex": label}) for label in failed]
        return [
            sweep.group["sex"] for sweep in sweeps.schedule(bench, required, every_dial=False, failed=failed)
        ]

    assert groups() == groups("F") == groups("gone") == ["F"] and groups("M", "M") == ["F", "M"]


LOANS = {"sensitive": ["sex"], "outcome": "repaid", "favourable": ["yes"], "decision": "approved"}


def test_the_report_measures_what_became_of_a_recorded_decision():
    # Approval is 80% among those who repay and 20% among the rest, so it takes on 0.6 of their gap.
    for recipe, expected in (
        ({"mode": "polarised", "against": "F", "gap": 0.25}, 15),
        ({"mode": "bias-free"}, 0),
    ):
        result = synthesize(people(4000), **LOANS, **recipe, rows=20_000)
        gap = 100 * np.ptp((result.frame["approved"] == "yes").groupby(result.frame["sex"]).mean())
        assert gap == pytest.approx(expected, abs=2)
        assert result.to_dict()["warnings"] == [
            "The recipe did not set “approved”, which follows the other columns. "
            f"Its largest gap by sex is {gap:.1f} points here, and 0.0 in the source."
        ]


@pytest.mark.parametrize(("column", "flags"), [("file", ["--id", "file"]), ("applicant_id", [])])
def test_ids_are_never_copied_and_a_pasted_case_is_learned_once(column, flags, tmp_path, capsys):
    source, out = tmp_path / "loans.csv", tmp_path / "made.csv"
    pasted = tables.pasted(people(40), 50).rename(columns={"applicant_id": column})
    pasted.to_csv(source, index=False)
    roles = ["--sensitive", "sex", "--outcome", "repaid", "--favourable", "yes"]
    assert cli.main(["synthesize", str(source), *roles, *flags, "--out", str(out)]) == 0
    made = read_table(out)
    assert list(made) == list(pasted) and len(made) == made[column].nunique() == 2000
    assert made[column].str.startswith("GEN-").all()
    assert "learned from 32 rows and not from 8 others" in " ".join(capsys.readouterr().out.split())
