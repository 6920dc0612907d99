"""What a run or an audit can be taken away as."""

from dataclasses import replace

from django.http import FileResponse, Http404
from django.utils.translation import gettext as _

from experimenter import causes
from experimenter.core.reports import exports
from experimenter.core.reports.audits import report_of
from experimenter.core.reports.experiments import inferring_words
from experimenter.core.reports.handout import Handout
from experimenter.core.stats.results import Doubt
from experimenter.core.tables import marks
from experimenter.gates import sensitive_input_words
from experimenter.models import Analysis, Run
from experimenter.services import rechecks
from fbd_engine import downloads, examples
from fbd_engine.core.messages import verbatim
from fbd_engine.core.verdicts import Verdict
from fbd_engine.models import Project, User


def tables(project: Project, record: Run | Analysis, kind: str, *, actor: User) -> FileResponse:
    if kind not in ("csv", "xlsx"):
        raise Http404
    handout, dataset = _handout(project, record), record.dataset
    is_made_up = dataset.upload.generated or bool(project.example)
    table = exports.export(record.audit, kind, handout, dataset.as_roles(), generated=is_made_up)
    return downloads.made(project, table, actor=actor, name=_name(project, record, kind))


def report(project: Project, record: Run | Analysis, *, actor: User) -> FileResponse:
    data = _handout(project, record).pdf()
    return downloads.made(project, data, actor=actor, name=_name(project, record, "pdf"))


def _name(project: Project, record: Run | Analysis, kind: str) -> str:
    name = f"{project.slug}-{f'run-{record.number}' if isinstance(record, Run) else 'audit'}.{kind}"
    return marks.marked_name(name) if record.dataset.upload.generated else name


def _handout(project: Project, record: Run | Analysis) -> Handout:
    if record.outcome is None or "audit" not in record.outcome.content:
        raise Http404
    dataset, test = record.dataset, _("An audit outside any plan")
    if isinstance(record, Run):
        test = _("{run}, judged by version {number} of the plan").format(
            run=record.title, number=record.plan.version
        )
    facts = [
        (_("Test"), test),
        (_("Started by"), str(record.author)),
        (_("Data"), dataset.title),
        (_("SHA-256 of the file"), dataset.upload.sha256),
    ]
    shown = causes.whole_report(record) if isinstance(record, Run) else record.report()
    handout = _rechecked(Handout(shown, project.name, record.outcome.created, facts), record)
    for mark in examples.mark(project):
        handout = handout.warned(mark["text"], _("Made-up example"))
    if dataset.upload.generated:
        handout = handout.of_generated_rows()
    elif isinstance(record, Run) and record.learned_from_generated_rows:
        handout = handout.warned(_("The model also learned from generated data."))
    for caveat in record.origin.caveats if isinstance(record, Run) and record.origin else []:
        handout = handout.warned(caveat)
    if isinstance(record, Run) and record.sensitive_inputs:
        handout = handout.warned(sensitive_input_words(record))
    if isinstance(record, Run) and record.experiment.infers_group:
        handout = handout.warned(inferring_words())
    return handout


def _rechecked(handout: Handout, record: Run | Analysis) -> Handout:
    """A file is read away from its page, so it gives no pass that today's rules would withhold."""
    recheck, stored = rechecks.of(record), handout.report
    if recheck.stands:
        return handout
    if recheck.obstacle:
        warning = _("Version 0.1.0 gave this pass, and it is not known whether today's rules would. {reason}")
        return handout.warned(warning.format(reason=recheck.obstacle))
    doubts = [Doubt(key="recheck", message=verbatim(doubt)) for doubt in recheck.doubts]
    withheld = report_of(
        record.audit.model_copy(update={"doubts": doubts}),
        replace(stored.setting, at_best=Verdict.INCONCLUSIVE),
    )
    warning = _("Version 0.1.0 recorded a pass here, which today's rules would withhold.")
    return replace(handout, report=withheld).warned(warning)
