"""Runs the analyses that say why a result has a gap."""

from django.utils.translation import gettext as _

from experimenter import why
from experimenter.core.reports.analyses import ANALYSES, analysis_of
from experimenter.models import Analysis, Run
from experimenter.models.analyses import AuditSettings, WhySettings
from experimenter.services import datasets, runs, trained
from fbd_engine import access
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.stored import Stored
from fbd_engine.core.text import quoted
from fbd_engine.models import Project, User
from fbd_engine.services import jobs


def settings_to_start(project: Project, record: why.Explained, kind: str, *, actor: User) -> WhySettings:
    access.require(actor, project, access.Right.EDIT)
    if kind not in ANALYSES:
        choices = quoted(list(ANALYSES), joiner="or")
        raise InputError(_("The kind must be {choices}.").format(choices=choices), field="kind")
    if not can_be_explained(record):
        raise Blocked(_("Only a finished run or audit can be explained."))
    if record.cycle_id != project.current_cycle().pk:
        raise Blocked(_("This result belongs to an earlier cycle. Test the data again in this one."))
    if problem := why.obstacle(record, kind):
        raise Blocked(str(problem))
    return why.settings_for(record, kind)


def can_be_explained(record: why.Explained) -> bool:
    return record.outcome is not None and (isinstance(record, Run) or record.kind == Analysis.Kind.AUDIT)


def compute(analysis: Analysis, report: jobs.Report) -> Stored:
    from experimenter.core.analyses.subjects import Subject
    from experimenter.core.models import sandbox
    from experimenter.core.training.design import Experiment

    report(10, _("Reading the table"))
    record, method = analysis.original, analysis_of(analysis.kind)
    if isinstance(record, Run):
        subject = Subject(runs.frame_of(record), runs.experiment_of(record), trained.model_of(record))
    else:
        dataset, audited = record.dataset, AuditSettings.model_validate(record.settings)
        shaped = datasets.shaped(dataset, audited.roles_of(dataset), also=dataset.used_columns)
        primary = next(iter(audited.limits), "demographic_parity")
        experiment = Experiment(
            shaped.roles, dataset.inputs, audited.limits, primary, min_group=audited.min_group
        )
        subject = Subject(shaped.frame, experiment)
    with sandbox.session():
        return method.run(subject, method.settings.model_validate(analysis.settings["asked"]), report)
