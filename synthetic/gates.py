from collections.abc import Iterator

from django.utils.translation import gettext as _

from experimenter.models import Run
from fbd_engine.checks import Check, Status
from fbd_engine.core.messages import message
from fbd_engine.manifests import Evidence
from fbd_engine.models import Cycle, Job
from synthetic import selectors


def tested_on_real_rows(cycle: Cycle) -> Iterator[Check]:
    """A pass on generated rows is a fact about the generator. It opens the gate only by a waiver."""
    run = selectors.candidate(cycle)
    if run and run.dataset.upload.generated:
        words = _("Run {number} was tested on generated rows, which cannot show how it treats real people.")
        yield Check(
            "real_rows",
            _("Tested on real rows"),
            Status.NOT_COMPUTABLE,
            words.format(number=run.number),
            cycle.project.url("upload"),
            _("Upload real data"),
            [_nominated(run)],
            waivable=True,
        )


def _nominated(run: Run) -> Evidence:
    return Evidence.of(run, "run", message("evidence.nominated_run"), run.stored_title)


def stress_tested(cycle: Cycle) -> Iterator[Check]:
    if (run := selectors.candidate(cycle)) is None:
        return
    key, label, url = selectors.STRESS_CHECK, _("Stress test"), cycle.project.url
    test, corrections = selectors.gate_test(cycle), list(_corrections(cycle))
    if test:
        summary = test.report.summary
        title = message("evidence.stress_test_of", number=test.number, run=run.number)
        evidence = [
            Evidence.of(test, "stress_test", message("evidence.stress_test"), title),
            Evidence.of(test.result, "stress_result", message("evidence.stress_result"), summary),
            *corrections,
        ]
        status, link = Status(test.verdict or Status.DONE), url("stress-test", test.pk)
        yield Check(key, label, status, str(summary), link, _("See the stress test"), evidence, waivable=True)
    elif run.plan.stress and (problem := selectors.obstacle_to_stressing(run)):
        yield Check(
            key,
            label,
            Status.NOT_COMPUTABLE,
            problem,
            url("run", run.pk),
            evidence=[_nominated(run)],
            waivable=True,
        )
    elif run.plan.stress:
        words = _("Find out how much bias the nominated run can withstand.")
        if run.plan.output == "reply":
            words = _("Find out whether the limits hold when the prompt is worded differently.")
        link, action = url("new-stress-test"), _("Start a stress test")
        tests = selectors.all_tests(cycle.project).filter(run=run, against__isnull=True)
        if running := tests.filter(job__state__in=Job.ACTIVE).last():
            link, action = url("job", running.job_id), _("Follow the stress test")
        yield Check(key, label, Status.MISSING, words, link, action)
    elif corrections:
        # The reviewer must still see the failure that came before the scenarios were dropped.
        words = _("An earlier test failed, and the plan no longer names any scenario.")
        yield Check(key, label, Status.DONE, words, url("plan"), evidence=corrections)


def _corrections(cycle: Cycle) -> Iterator[Evidence]:
    for action in selectors.actions(cycle):
        number, report = action.test.number, action.test.report
        failure = report.what_failed if report.failures else action.finding
        yield Evidence.of(action, f"correction.{number}", message("evidence.corrective_action"), failure)
        if remedy := action.remedy:
            yield Evidence.of(remedy, f"remedy.{number}", message("evidence.remedy"), remedy.summary)
