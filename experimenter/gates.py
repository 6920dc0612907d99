from collections.abc import Iterator
from functools import partial

from django.utils.translation import gettext as _

from experimenter import selectors
from experimenter.core.observations.naming import named
from experimenter.core.outputs.decision import one_sided
from experimenter.core.reports import phrases
from experimenter.core.stats.results import AuditResult, doubts_among
from experimenter.models import Run, Upload
from experimenter.services import runs
from fairbridge.selectors import latest_plan
from fbd_engine.checks import Check, Status
from fbd_engine.core.messages import message
from fbd_engine.core.text import listed, quoted
from fbd_engine.core.verdicts import Verdict
from fbd_engine.manifests import Evidence, in_turn
from fbd_engine.models import Cycle


def data_confirmed(cycle: Cycle) -> Iterator[Check]:
    datasets, label = selectors.datasets(cycle), _("Data")
    if datasets:
        yield Check(
            "data",
            label,
            Status.DONE,
            listed([dataset.title for dataset in datasets], most=3),
            cycle.project.url("dataset", datasets[-1].pk),
        )
    elif upload := Upload.objects.filter(cycle=cycle, purpose=Upload.Purpose.DEVELOPMENT).last():
        words = _("Say what the columns of {name} mean.").format(name=upload.name)
        yield Check(
            "data",
            label,
            Status.MISSING,
            words,
            cycle.project.url("columns", upload.pk),
            _("Confirm the columns"),
        )
    elif (plan := latest_plan(cycle)) and plan.output == "reply":
        words, link = (
            _("Give your prompt, and the cases to put to the model."),
            cycle.project.url("new-probe"),
        )
        yield Check("data", label, Status.MISSING, words, link, _("Probe the model"))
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
    if nomination is None:
        if usable := selectors.latest_current_run(cycle):
            words = _("Compare your runs, and put one forward for approval.")
            yield Check(
                "run",
                label,
                Status.MISSING,
                words,
                project.url("run", usable.pk),
                _("Open the latest result"),
            )
        else:
            words = _("Audit your system's decisions, or train a model here.")
            yield Check("run", label, Status.MISSING, words, project.url("new-run"), _("Start a run"))
        return
    run = nomination.run
    # The newest version, so that replacing the data shows as a change to what was approved.
    data = selectors.replacement(cycle, run.dataset) or run.dataset
    file = message("evidence.file", name=data.upload.name, digest=data.upload.sha256[:12])
    rows = message("evidence.dataset_rows", title=data.stored_title, rows=data.summary["rows"])
    evidence = [
        Evidence.of(data.upload, "file", message("evidence.data_file"), file),
        Evidence.of(data, "dataset", message("evidence.data"), rows),
        Evidence.of(run, "run", message("evidence.nominated_run"), run.stored_title),
        Evidence.of(nomination, "nomination", message("evidence.why_this_run"), nomination.reason),
        result_evidence(run),
    ]
    if model := getattr(run, "model", None):
        digest = message("evidence.digest", digest=model.sha256[:12])
        evidence.append(Evidence.of(model, "model", message("evidence.model_file"), digest))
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
        caveats = run.origin.caveats if run.origin else []
        words = " ".join([f"{run.title}.", *caveats]) if caveats else run.title
        yield Check("run", label, Status.DONE, words, project.url("run", run.pk), evidence=evidence)


def withdrawal_disclosed(cycle: Cycle) -> Iterator[Check]:
    """Taking a run back must not take back what it found, so a failure still needs a waiver."""
    if not (steps := selectors.withdrawn(cycle)):
        return
    failed = [step for step in steps if Verdict.FAIL in (step.withdrawn_as, step.run.verdict)]
    last, label = steps[-1], message("evidence.withdrawn_run")
    shown = failed[-1] if failed else last
    verdict = Verdict.FAIL.value if failed else last.withdrawn_as
    summary = message(
        "evidence.withdrawn_because", number=shown.run.number, verdict=verdict, reason=last.reason
    )
    yield Check(
        "withdrawn",
        str(label),
        Status.FAIL if failed else Status.UNTESTED,
        str(summary),
        cycle.project.url("run", shown.run_id),
        _("See the result"),
        [Evidence.of(last, "withdrawn", label, summary)],
        waivable=True,
    )


def result_evidence(run: Run) -> Evidence:
    verdict = message("evidence.run_verdict", number=run.number, verdict=run.verdict)
    return Evidence.of(run.result, "result", message("evidence.result"), verdict)


def candidate_meets_plan(cycle: Cycle) -> Iterator[Check]:
    """One check for each limit, so that a waiver covers one finding and no other."""
    nomination = selectors.nomination(cycle)
    if nomination is None or runs.obstacle_to_nominating(cycle, nomination.run):
        return
    run = nomination.run
    finding = partial(
        Check,
        link=cycle.project.url("run", run.pk),
        action=_("See the result"),
        evidence=[result_evidence(run)],
        waivable=True,
    )
    if run.doubts:
        label = _("What the held-out rows can show")
        yield finding("held_out", label, Status.INCONCLUSIVE, run.doubts, in_doubt=True)
    audit = named(run.audit, run.dataset.group_names)
    for metric in run.plan.metrics:
        if metric["limit"] is not None:
            status, words, in_doubt = _against_limit(audit, metric["key"])
            yield finding(f"limit.{metric['key']}", metric["label"], status, words, in_doubt=in_doubt)
    if run.missing_grounds:
        words = " ".join(run.caveats)
        yield finding("grounds", _("Grounds with no column"), Status.NOT_COMPUTABLE, words)
    if run.sensitive_inputs and not _was_approved_unwaived(cycle, run):
        label = _("Protected ground as an input")
        yield finding("sensitive_input", label, Status.FAIL, sensitive_input_words(run))
    for position, family in enumerate(run.sign_offs_needed):
        # Approvals name the first by the bare key.
        yield _sign_off(cycle, run, family, f"sign_off.{family}" if position else "sign_off")


def _against_limit(audit: AuditResult, metric: str) -> tuple[Status, str, bool]:
    """The status, the words, and whether they begin with a doubt. A fail holds regardless of any."""
    grouping, check = audit.deciding(metric)
    sentences = [_("By {groups}: {finding}").format(groups=grouping.title, finding=phrases.finding(check))]
    if check.verdict == Verdict.PASS:
        sentences += phrases.not_judged(audit, most=8)
    if audit.doubts is None:
        sentences += map(str, one_sided(audit.overall))
    checks = [
        (tuple(each.by), own) for each in audit.groupings for own in each.checks if own.metric == metric
    ]
    doubts = [] if check.verdict == Verdict.FAIL else [str(doubt.message) for doubt in doubts_among(checks)]
    return Status(str(check.verdict)), " ".join([*doubts, *sentences]), bool(doubts)


def sensitive_input_words(run: Run) -> str:
    if run.pipeline and run.pipeline.endpoint_id:
        words = _(
            "The endpoint is sent {columns}. Deciding by a protected ground can be direct discrimination."
        )
    elif run.declared_inputs is None:
        words = _("The model reads {columns}. Deciding by a protected ground can be direct discrimination.")
    else:
        words = _(
            "The team declares that the system reads {columns}. Deciding by a protected ground can be direct "
            "discrimination."
        )
    return words.format(columns=quoted(run.sensitive_inputs))


def _was_approved_unwaived(cycle: Cycle, run: Run) -> bool:
    """Version 0.1.0 asked for no waiver of a declared input, and its approvals stay current."""
    return any("waiver.sensitive_input" not in manifest for manifest in selectors.approved_with(cycle, run))


def _sign_off(cycle: Cycle, run: Run, family: str, key: str) -> Check:
    label, link = _("Legal sign-off"), cycle.project.url("sign-off", family)
    if signed := run.plan.sign_off_of(family):
        summary = message("evidence.named", name=signed.adviser, words=signed.opinion)
        if not signed.independent:
            summary = in_turn(summary, message("evidence.single_person"))
        evidence = [Evidence.of(signed, key, message("evidence.sign_off"), summary, by_team=False)]
        return Check(key, label, Status.DONE, str(summary), link, evidence=evidence)
    words = _(
        "The plan allows this model's mitigation only with a lawyer's opinion, which a reviewer records."
    )
    return Check(key, label, Status.MISSING, words, link, _("Record the sign-off"))
