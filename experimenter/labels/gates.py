from collections.abc import Iterator

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from experimenter.core.reports import curation
from experimenter.core.reports.raters import TITLES
from experimenter.labels import selectors
from fbd_engine.checks import Check, Status
from fbd_engine.core.messages import message
from fbd_engine.manifests import Evidence, in_turn
from fbd_engine.models import Cycle


def raters_audited(cycle: Cycle) -> Iterator[Check]:
    """One check for each finding, so that a waiver covers one and no other."""
    planned, findings = selectors.planned(cycle), selectors.rater_findings(cycle)
    for key in TITLES:
        if key in findings:
            yield _audited(cycle, key, findings[key])
        elif key in planned:
            yield _not_audited(cycle, key)


def _audited(cycle: Cycle, key: str, finding: selectors.RaterFinding) -> Check:
    audit, concluded = finding.audit, finding.conclusion
    file = message("evidence.file", name=audit.file.name, digest=audit.file.sha256[:12])
    title = message("evidence.rater_audit_of", number=audit.number, name=audit.file.name)
    evidence = [
        Evidence.of(audit.file, f"{key}.file", message("evidence.ratings"), file),
        Evidence.of(audit, f"{key}.audit", message("evidence.rater_audit"), title),
        Evidence.of(audit.result, f"{key}.result", TITLES[key], concluded.headline),
    ]
    status, words = Status(str(concluded.verdict)), " ".join([str(concluded.headline), *concluded.details])
    link = cycle.project.url("rater-audit", audit.pk)
    return Check(key, str(TITLES[key]), status, words, link, _("See the result"), evidence, waivable=True)


def _not_audited(cycle: Cycle, key: str) -> Check:
    label, link, action = str(TITLES[key]), cycle.project.url("new-ratings"), _("Upload ratings")
    if stated := selectors.no_ratings(cycle):
        words = _("There are no ratings to audit. {reason}").format(reason=stated.reason)
        evidence = [Evidence.of(stated, "no_ratings", message("evidence.no_ratings"), stated.reason)]
        return Check(key, label, Status.NOT_COMPUTABLE, words, link, action, evidence, waivable=True)
    words = _("The plan asks for this. Audit a table with one row for each rating.")
    return Check(key, label, Status.MISSING, words, link, action)


def curation_logged(cycle: Cycle) -> Iterator[Check]:
    """Only the data's steps are judged here. The plan's limits judge the model and its mitigation."""
    key, label, url = "curation_log", _("Curation log"), cycle.project.url
    pipeline = selectors.followed(cycle)
    evidence = [
        Evidence.of(
            step,
            f"curation.{position}",
            message("curation.evidence", step=name),
            in_turn(step.what_was_done, step.reason),
        )
        for position, (name, step) in enumerate(pipeline.named_steps if pipeline else [])
    ]
    if pipeline and (root := pipeline.unexplained):
        words = _("{title} replaced data that had a log. Log how it came about.").format(title=root.title)
        yield Check(key, label, Status.MISSING, words, url("curate", root.pk), _("Log a step"), evidence)
    elif pipeline and pipeline.is_miscounted:
        words = _("The columns were given other meanings after the last step. Count it again.")
        link, action = url("correct-step", pipeline.log[-1].pk), _("Count it again")
        yield Check(key, label, Status.NOT_COMPUTABLE, words, link, action, evidence, waivable=True)
    elif pipeline and pipeline.log:
        status, words = _judged(pipeline)
        yield Check(key, label, status, words, url("curation"), _("See the log"), evidence, waivable=True)
    elif key in selectors.planned(cycle):
        words = _("Log each step that changed the data, or state that it is as it was collected.")
        if pipeline:
            yield Check(
                key, label, Status.MISSING, words, url("curate", pipeline.dataset.pk), _("Log a step")
            )
        else:
            yield Check(key, label, Status.MISSING, words, url("upload"), _("Upload data"))


def _judged(pipeline: selectors.Pipeline) -> tuple[Status, str]:
    changes = sum(step.is_change for step in pipeline.log)
    if not changes:
        return Status.DONE, _("The team states that the data is as it was collected.")
    logged = ngettext("{count} step is logged.", "{count} steps are logged.", changes).format(count=changes)
    stages = [stage for waterfall in pipeline.waterfall for stage in waterfall.data_stages]
    if any(stage.widened or stage.thinned or stage.removed for stage in stages):
        return Status.ATTENTION, " ".join([logged, *curation.findings(stages)])
    quiet = _("None was found to thin out a group. No gap in labels could be followed across them.")
    if any(stage.added is not None for stage in stages):
        quiet = _("None was found to widen a gap or to thin out a group.")
    return Status.DONE, f"{logged} {quiet}"
