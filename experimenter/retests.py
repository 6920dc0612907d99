"""Testing one model on one table again, with other rows held out, must not turn it into a pass.

The first split is the test, whatever the plan, the cycle or the file's name. The doubt is stored with the
result, so runs that finish later change no verdict and lapse no approval.
"""

import math

import numpy as np
import pandas as pd

from experimenter.core.analyses.experiment_results import ExperimentResult
from experimenter.core.stats.judging import Gap, Interval, judge
from experimenter.core.stats.results import Check, Doubt
from experimenter.core.training.doubting import with_doubts
from experimenter.models import Run
from fbd_engine.core import canonical
from fbd_engine.core.messages import message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.verdicts import Verdict, worst

RETESTED = "retested"


def rows_digest(frame: pd.DataFrame) -> str:
    """The same for the same cells, however the file is sorted or saved."""
    rows = pd.util.hash_pandas_object(frame[sorted(frame.columns)], index=False)
    return canonical.sha256(np.sort(rows.to_numpy()).astype("<u8").tobytes())


def in_light_of_earlier(run: Run, result: ExperimentResult) -> ExperimentResult:
    """The result, without its pass if that may have come from a luckier split."""
    doubt = doubt_about(run, result)
    return result.model_copy(update={"audit": with_doubts(result.audit, [doubt])}) if doubt else result


def doubt_about(run: Run, result: ExperimentResult) -> Doubt | None:
    if not run.learner or result.audit.verdict != Verdict.PASS:
        return None
    tests = [earlier for earlier in _earlier(run) if _is_same_test(earlier, run, result)]
    if not tests or _split(tests[0]) == _split(run):
        return None
    missed = [str(earlier.number) for earlier in tests if not _meets(earlier, run)]
    if not missed:
        return None
    return Doubt(key=RETESTED, message=message("training.retested", count=len(missed), runs=missed))


def was_withheld(run: Run) -> bool:
    """Whether it met the limits, but only on a later split."""
    doubts = run.outcome.content["audit"].get("doubts", []) if run.outcome else []
    return any(doubt["key"] == RETESTED for doubt in doubts)


def _earlier(run: Run) -> list[Run]:
    # An audit of a table's scores tests the same model as a run on a share of them.
    learners = ["scores", ""] if run.learner == "scores" else [run.learner]
    same = Run.objects.filter(
        cycle__project=run.cycle.project_id, learner__in=learners, method=run.method, result__isnull=False
    )
    if run.outcome:
        same = same.filter(result__seq__lt=run.outcome.seq)
    return list(same.select_related("dataset__upload", "pipeline", "result").order_by("result__seq"))


def _is_same_test(earlier: Run, run: Run, result: ExperimentResult) -> bool:
    is_same_file = earlier.dataset.upload.sha256 == run.dataset.upload.sha256
    has_same_cells = result.rows_digest is not None and result.rows_digest == earlier.experiment.rows_digest
    if not earlier.learner and earlier.dataset.roles["decision"]:
        return False
    return (is_same_file or has_same_cells) and _model(earlier, earlier.experiment) == _model(run, result)


def _model(run: Run, result: ExperimentResult) -> list[object]:
    """What the team chose about it, besides the learner and the mitigation."""
    roles, reads_scores = run.dataset.as_roles(), run.learner in ("", "scores")
    return [
        roles.outcome or roles.actual,
        [roles.value, roles.rank, roles.top_k] if reads_scores else None,
        sorted(roles.favourable),
        [roles.score, roles.cutoff, roles.lower_is_favourable]
        if reads_scores
        else sorted(result.inputs or []),
        run.pipeline and (run.pipeline.address or run.pipeline.model_digest, run.pipeline.cutoff or 0.5),
        run.review_share if result.audit.review else None,
        result.split.generated if result.split else 0,
    ]


def _split(run: Run) -> list[object]:
    """What decides which rows are held out. A random split is made within each group."""
    dataset = run.dataset
    return [dataset.upload.sha256, dataset.summary["groups"], run.seed, run.split, run.split_column]


def _meets(earlier: Run, run: Run) -> bool:
    """By the later run's limits and columns, since a change of plan is disclosed in its own right."""
    if was_withheld(earlier):
        return True
    limits, columns = run.plan.limits, set(run.dataset.grounds.values())
    verdicts = [
        _verdict(check, limits.get(check.metric))
        for grouping in earlier.audit.groupings
        if columns.issuperset(grouping.by)
        for check in grouping.checks
    ]
    return worst(verdicts) in (Verdict.PASS, None) and not earlier.experiment.doubts


def _verdict(check: Check, limit: float | None) -> Verdict | None:
    if limit == check.limit:
        return check.verdict
    if check.low is None:
        return None
    high = math.inf if check.high is None else check.high
    interval = Interval(high if check.value is None else check.value, check.low, high)
    return judge(Gap(interval, interval, at_least=METRICS[check.metric].is_ratio), limit).verdict
