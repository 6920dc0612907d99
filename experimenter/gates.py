from collections.abc import Iterator

from django.utils.translation import gettext as _

from experimenter import selectors
from experimenter.core import report, verdicts, wording
from experimenter.models import Run, Upload
from experimenter.services import runs
from fbd_engine import progress
from fbd_engine.checks import Check, Evidence, Status
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import listed
from fbd_engine.models import Cycle, Decision


def data_confirmed(cycle: Cycle) -> Iterator[Check]:
    found, label = selectors.datasets(cycle), _("Data")
    if found:
        yield Check(
            "data",
            label,
            Status.DONE,
            listed([each.title for each in found], most=3),
            cycle.project.url("dataset", found[-1].pk),
        )
    elif upload := Upload.objects.filter(cycle=cycle, purpose=Upload.Purpose.DEVELOPMENT).last():
        message = _("Say what the columns of {name} mean.").format(name=upload.name)
        yield Check(
            "data",
            label,
            Status.MISSING,
            message,
            cycle.project.url("columns", upload.pk),
            _("Confirm the columns"),
        )
    else:
        yield Check(
            "data",
            label,
            Status.MISSING,
            _("Upload a table of cases."),
            cycle.project.url("upload"),
            _("Upload data"),
        )


def run_nominated(cycle: Cycle) -> Iterator[Check]:
    nomination, label, project = selectors.nomination(cycle), _("Nominated run"), cycle.project
    usable = (
        [run for run in reversed(selectors.runs(cycle)) if not runs.obstacle_to_nominating(cycle, run)]
        if not nomination
        else []
    )
    if nomination is None:
        if usable:
            message = _("Compare your runs, and put one forward for approval.")
            yield Check(
                "run",
                label,
                Status.MISSING,
                message,
                project.url("run", usable[0].pk),
                _("Open the latest result"),
            )
        else:
            message = _("Audit your system's decisions, or train a model here.")
            yield Check("run", label, Status.MISSING, message, project.url("new-run"), _("Start a run"))
        return
    run = nomination.run
    # The newest version, so that replacing the data shows as a change to what was approved.
    data = selectors.newest_version(cycle, run.dataset)
    evidence = [
        Evidence.of(
            data.upload, "file", _("Data file"), f"{data.upload.name}, SHA-256 {data.upload.sha256[:12]}…"
        ),
        Evidence.of(
            data,
            "dataset",
            _("Data"),
            _("{title}, {rows:,} rows").format(title=data.title, rows=data.summary["rows"]),
        ),
        Evidence.of(run, "run", label, run.title),
        Evidence.of(nomination, "nomination", _("Why this run"), nomination.reason),
        _result(run),
    ]
    if problem := runs.obstacle_to_nominating(cycle, run):
        yield Check(
            "run",
            label,
            Status.MISSING,
            f"{run.title}. {problem}",
            project.url("new-run"),
            _("Start a run"),
            evidence,
        )
    else:
        yield Check("run", label, Status.DONE, run.title, project.url("run", run.pk), evidence=evidence)


def _result(run: Run, key: str = "result") -> Evidence:
    verdict = wording.VERDICT_NAMES[str(run.verdict)]
    return Evidence.of(
        run.result, key, _("Result"), _("Run {number}: {verdict}").format(number=run.number, verdict=verdict)
    )


def candidate_meets_plan(cycle: Cycle) -> Iterator[Check]:
    """One check for each limit, so that a waiver covers one finding and no other."""
    nomination = selectors.nomination(cycle)
    if nomination is None or runs.obstacle_to_nominating(cycle, nomination.run):
        return
    run, action = nomination.run, _("See the result")
    audit, link, evidence = run.result.content["audit"], cycle.project.url("run", run.pk), [_result(run)]
    for metric in run.plan.content["metrics"]:
        if metric["limit"] is not None:
            grouping, check = report.deciding(audit, metric["key"])
            message = _("By {groups}: {finding}").format(
                groups=" × ".join(grouping["by"]), finding=wording.finding(check)
            )
            if check["verdict"] == "pass" and (small := report.not_judged(audit)):
                message += " " + _("Too small to judge: {groups}.").format(groups=listed(small))
            message = " ".join([message, *wording.one_sided(audit["overall"])])
            yield Check(
                f"limit.{metric['key']}",
                metric["label"],
                Status(check["verdict"]),
                message,
                link,
                action,
                evidence,
                waivable=True,
            )
    if run.missing_grounds:
        message = _("The plan tests {grounds}, but no column records it.").format(
            grounds=listed(run.missing_grounds)
        )
        yield Check(
            "grounds",
            _("Grounds with no column"),
            Status.NOT_COMPUTABLE,
            message,
            link,
            action,
            evidence,
            waivable=True,
        )
    if run.method and run.plan.mitigations[run.method]["stance"] == "sign_off":
        label, link = _("Legal sign-off"), cycle.project.url("sign-off", run.method)
        if signed := run.plan.sign_offs.filter(method=run.method).last():
            summary = f"{signed.adviser}: {signed.opinion}"
            if not signed.independent:
                summary += " " + _("(Recorded in single-person mode.)")
            yield Check(
                "sign_off",
                label,
                Status.DONE,
                summary,
                link,
                evidence=[Evidence.of(signed, "sign_off", label, summary, by_team=False)],
            )
        else:
            message = _(
                "This model uses a protected ground in live decisions. "
                "A reviewer must record a lawyer's opinion."
            )
            yield Check("sign_off", label, Status.MISSING, message, link, _("Record the sign-off"))


def monitoring_planned(cycle: Cycle) -> Iterator[Check]:
    plan, label, link = (
        selectors.monitoring_plan(cycle),
        _("Monitoring plan"),
        cycle.project.url("monitoring-plan"),
    )
    if plan is None:
        message = _("Say how often live decisions will be checked, and what happens if they break a limit.")
        yield Check("monitoring_plan", label, Status.MISSING, message, link, _("Plan the monitoring"))
    else:
        evidence = [Evidence.of(plan, "monitoring_plan", label, f"{plan.summary} {plan.response}")]
        yield Check("monitoring_plan", label, Status.DONE, plan.summary, link, evidence=evidence)


def latest_batch(cycle: Cycle) -> Iterator[Check]:
    release, label = progress.release_in_service(cycle.project), _("Latest batch")
    if release is None:
        return
    # Releasing again within a cycle must not wipe the slate clean.
    run = selectors.batches(cycle.project).filter(release__cycle=release.cycle).exclude(result=None).last()
    if run is None:
        message = _("No live decisions of release {number} have been checked yet.").format(
            number=release.number
        )
        yield Check(
            "batch", label, Status.MISSING, message, cycle.project.url("upload-batch"), _("Upload a batch")
        )
    else:
        message = f"{run.dataset.upload.name}. {run.report()['finding']}"
        yield Check("batch", label, Status(str(run.verdict)), message, cycle.project.url("run", run.pk))


def monitoring_supports_continuing(cycle: Cycle) -> Iterator[Check]:
    """Every batch since the last re-evaluation counts, so that a good one cannot bury a bad one."""
    decision = progress.proposed_decision(cycle)
    release = progress.release_in_service(cycle.project)
    if decision is None or decision.outcome != Decision.Outcome.CONTINUE or release is None:
        return
    last = progress.last_reevaluated(cycle.project)
    monitored = selectors.batches(cycle.project).filter(release__cycle=release.cycle)
    found = list(monitored.filter(result__seq__gt=last.seq if last else 0))
    evidence = [_result(run, f"batch.{run.number}") for run in found]
    evidence.append(
        Evidence.of(
            decision.reevaluation,
            "reevaluation",
            _("Why it was opened"),
            decision.reevaluation.reason,
            by_team=False,
        )
    )
    status = Status(verdicts.worst([run.verdict for run in found]) or "not_computable")
    message = listed([item.summary for item in evidence[:-1]], most=12) or _(
        "No batch has been checked since the last approval"
    )
    link = cycle.project.url("phase", Phase.MONITORING)
    yield Check(
        "batches",
        _("Live decisions meet the plan"),
        status,
        f"{message}.",
        link,
        _("Go to Monitoring"),
        evidence,
        waivable=True,
    )
