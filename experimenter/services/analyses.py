"""Profiles, audits outside the plan, reproductions, and the analyses that explain a result."""

from collections.abc import Mapping

from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from experimenter import retests, why
from experimenter.core import tables
from experimenter.core.analyses import profiling, reproduction
from experimenter.core.analyses.audits import audit_table
from experimenter.core.analyses.reproduction import Reproduction, library_versions
from experimenter.core.observations.group_options import check_population
from experimenter.core.observations.groups import MIN_GROUP, Population
from experimenter.core.observations.weights import refuse_unless_recorded
from experimenter.core.outputs import check_limits
from experimenter.models import Analysis, AnalysisResult, DatasetVersion, Run, Upload
from experimenter.models.analyses import Audited, AuditSettings, ProfileSettings, ReproductionSettings
from experimenter.services import datasets, runs
from experimenter.services import why as explaining
from fbd_engine import files, progress, titles
from fbd_engine.access import Right
from fbd_engine.core import canonical
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.stored import Stored
from fbd_engine.models import Cycle, Job, Project, User
from fbd_engine.services import jobs, ledger, projects


def begin_quick_audit(*, actor: User, file: File, generated: bool = False) -> Upload:
    """A quick audit lives in a project of its own, so it has the same storage, trail and access rules."""
    # A file that cannot be read must leave no project behind.
    frame = tables.parse(files.stream(file), tables.Layout()).frame
    with transaction.atomic():
        name = _("Quick audit of {file}").format(file=str(file.name)[:100])
        project = projects.create_project(actor=actor, name=name, quick=True)
        return datasets.keep(
            project, actor=actor, file=file, frame=frame, purpose=Upload.Purpose.QUICK, generated=generated
        )


def start_audit(
    project: Project,
    dataset: DatasetVersion,
    *,
    actor: User,
    limits: Mapping[str, float] | None = None,
    min_group: int = MIN_GROUP,
    outcomes_only: bool = False,
) -> Analysis:
    check_limits(limits or {}, dataset.as_roles().output)
    if min_group < 1:
        raise InputError(_("The smallest group must be at least 1."), field="min_group")
    if outcomes_only and not dataset.roles["outcome"]:
        raise InputError(_("This dataset has no outcome column."), field="outcomes_only")
    settings = AuditSettings(limits=dict(limits or {}), min_group=min_group, outcomes_only=outcomes_only)
    return _start(project, Analysis.Kind.AUDIT, dataset, settings, actor)


def start_profile(
    project: Project, dataset: DatasetVersion, *, actor: User, population: Population | None = None
) -> Analysis:
    refuse_unless_recorded(dataset.as_roles(), "profile")
    check_population(population or {}, dataset.roles["sensitive"])
    settings = ProfileSettings.model_validate({"population": population or {}})
    return _start(project, Analysis.Kind.PROFILE, dataset, settings, actor)


def reproduce(project: Project, original: Run | Analysis, *, actor: User) -> Analysis:
    """Compute a result again from its recorded data, settings and seed, and compare."""
    if original.outcome is None or getattr(original, "kind", None) == Analysis.Kind.REPRODUCTION:
        raise Blocked(_("Only a finished run, audit or profile can be reproduced."))
    if isinstance(original, Run):
        settings = ReproductionSettings(title=titles.in_english(original), run=str(original.pk))
    else:
        settings = ReproductionSettings(title=titles.in_english(original), analysis=str(original.pk))
    return _start(project, Analysis.Kind.REPRODUCTION, original.dataset, settings, actor, right=Right.ROWS)


def explain(project: Project, record: Run | Analysis, *, actor: User, kind: str) -> Analysis:
    """The same question has the same answer, so one that was made already is given again."""
    settings = explaining.settings_to_start(project, record, kind, actor=actor)
    return why.current(record, kind) or _start(project, kind, record.dataset, settings, actor)


def _start(
    project: Project,
    kind: str,
    dataset: DatasetVersion,
    settings: Stored,
    actor: User,
    right: Right = Right.EDIT,
) -> Analysis:
    analysis = Analysis(kind=kind, dataset=dataset, settings=settings.stored())
    with ledger.writing(project, actor=actor, right=right) as cycle:
        progress.require_open(cycle)
        same = Analysis.objects.filter(dataset=dataset, kind=kind, settings=analysis.settings)
        if running := same.filter(job__state__in=Job.ACTIVE).first():
            return running
        link, arguments = project.url("analysis", analysis.pk), {"analysis": str(analysis.pk)}
        analysis.cycle = cycle
        if analysis.explains:
            link = analysis.form_address
        analysis.job = jobs.start(
            cycle,
            actor=actor,
            kind="analysis",
            title=titles.in_english(analysis),
            link=link,
            arguments=arguments,
        )
        ledger.log(cycle, actor, "run.started", analysis, title=titles.in_english(analysis))
    return analysis


def perform(job: Job, report: jobs.Report) -> jobs.Commit:
    analysis = Analysis.objects.get(pk=job.arguments["analysis"])
    result = AnalysisResult(
        analysis=analysis, content=_compute(analysis, report).stored(), libraries=library_versions()
    )

    def commit(cycle: Cycle) -> None:
        ledger.log(cycle, None, "analysis.finished", result, title=titles.in_english(analysis))

    return commit


def _compute(analysis: Analysis, report: jobs.Report) -> Stored:
    if analysis.explains:
        return explaining.compute(analysis, report)
    match analysis.kind:
        case Analysis.Kind.AUDIT:
            return _audit(analysis.dataset, AuditSettings.model_validate(analysis.settings), report)
        case Analysis.Kind.PROFILE:
            return _profile(analysis.dataset, ProfileSettings.model_validate(analysis.settings), report)
    return _reproduction(analysis.original, report)


def _audit(dataset: DatasetVersion, settings: AuditSettings, report: jobs.Report) -> Audited:
    report(10, _("Reading the table"))
    shaped = datasets.shaped(dataset, settings.roles_of(dataset), also=dataset.used_columns)
    report(50, _("Comparing groups"))
    inputs = dataset.inputs if shaped.roles.output == "decision" and dataset.is_plain else []
    return Audited(audit=audit_table(shaped, settings.limits, min_group=settings.min_group, inputs=inputs))


def _profile(
    dataset: DatasetVersion, settings: ProfileSettings, report: jobs.Report
) -> profiling.ProfileResult:
    report(10, _("Reading the table"))
    shaped = datasets.shaped(dataset)
    report(40, _("Examining the columns"))
    return profiling.profile_table(shaped, population=settings.population, seed=0)


def _reproduction(original: Run | Analysis, report: jobs.Report) -> Reproduction:
    if isinstance(original, Run):
        again = retests.in_light_of_earlier(original, runs.compute(original, report)[0]).stored()
    else:
        again = _compute(original, report).stored()
    differences = reproduction.differences(original.result.content, canonical.loads(canonical.dumps(again)))
    return Reproduction(reproduced=not differences, differences=differences)
