"""What every entry in the table of outputs must do."""

import json

import numpy as np
import pandas as pd
import pytest

from experimenter.core.observations.roles import Roles
from experimenter.core.outputs import OUTPUTS, evaluate, observe
from experimenter.core.reports.audits import report_of
from experimenter.core.stats.results import AuditResult
from fbd_engine.core import terminal
from fbd_engine.core.errors import InputError
from fbd_engine.core.markup import Markup
from fbd_engine.core.metrics import METRICS, metrics_for

#: By output, its columns and a limit that a table with no gap meets.
EXAMPLES = {
    "decision": ({"decision": "chosen", "favourable": [True]}, {"demographic_parity": 0.15}),
    "number": ({"value": "merit"}, {"standardised_difference": 0.3}),
    "ranking": ({"rank": "place", "top_k": 1000}, {"top_k_difference": 0.15}),
    "reply": ({"decision": "invited", "favourable": [True], "pair": "case"}, {"paired_parity": 0.15}),
}


@pytest.fixture(params=OUTPUTS)
def output(request):
    return request.param


def people(*, harm=0.0, groups=("<b>", "other"), size=2000):
    random = np.random.default_rng(0)
    group = random.choice(groups, size)
    merit = pd.Series(10 + random.normal(size=size) - harm * (group == groups[0]))
    place = merit.rank(ascending=False).astype(int)
    frame = pd.DataFrame({"group": group, "merit": merit, "chosen": merit > 10, "place": place})
    # A pair is one case under two names, so only the harm sets its replies apart.
    case = frame.groupby("group").cumcount() % 900
    return frame.assign(case=case, invited=random.normal(size=900)[case] > harm * (group == groups[0]))


def audited(output, frame, limits=None, **options):
    columns, usual = EXAMPLES[output]
    roles = Roles.of({"sensitive": ["group"], **columns})
    assert roles.output == output
    return evaluate(observe(frame, roles), usual if limits is None else limits, **options)


def test_a_planted_gap_fails_and_none_passes(output):
    assert (audited(output, people(harm=1)).verdict, audited(output, people()).verdict) == ("fail", "pass")


def test_groups_too_small_to_judge_earn_no_pass(output):
    assert audited(output, people(), min_group=1500).verdict == "inconclusive"


def test_a_table_with_one_group_is_refused(output):
    with pytest.raises(InputError, match="only one value"):
        audited(output, people(groups=["only"]))


def test_without_a_limit_there_is_no_verdict(output):
    result = audited(output, people(harm=1), {}, every_metric=True)
    assert (result.verdict, {check.verdict for check in result.checks}) == (None, {None})


def test_each_of_its_metrics_gets_a_verdict_and_any_other_is_refused(output):
    own = metrics_for(output)
    result = audited(output, people(), {key: 2 if own[key].comparison == "multiple" else 0.5 for key in own})
    assert {check.metric for check in result.checks if check.verdict} == set(own)
    with pytest.raises(InputError, match=f"is not a metric for a {output}"):
        audited(output, people(), {next(metric for metric in METRICS if metric not in own): 0.5})


def test_the_order_of_the_rows_moves_no_verdict_or_gap(output):
    frame = people(harm=0.3)
    (first,), (second,) = (audited(output, rows).checks for rows in (frame, frame[::-1]))
    assert (first.verdict, first.between) == (second.verdict, second.between)
    assert (first.value, first.low, first.high) == pytest.approx((second.value, second.low, second.high))


def test_the_result_is_stored_as_json_and_read_back_whole(output):
    result = audited(output, people(harm=1), every_metric=True)
    assert AuditResult.model_validate(json.loads(json.dumps(result.stored(), allow_nan=False))) == result


def test_the_terminal_and_the_page_show_the_same_finding_with_names_as_text(output):
    report = report_of(audited(output, people(harm=1), every_metric=True))
    page = Markup(on_screen=True).render(report.blocks())
    assert report.finding in terminal.render(report.blocks())
    assert report.finding.replace("<b>", "&lt;b&gt;") in page
    assert "<b>" not in page
