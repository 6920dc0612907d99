from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _

from experimenter.core import tables
from experimenter.core.analyses.raters import examining
from experimenter.core.analyses.raters.building import OF_LABELS
from experimenter.core.analyses.raters.ratings import Columns, Ratings, prepare
from experimenter.core.analyses.raters.severity import numbered_name
from experimenter.core.analyses.reproduction import library_versions
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.tables import Layout, Table
from experimenter.labels import selectors
from experimenter.labels.models import NoRatings, RaterAudit, RaterResult, RatingsFile
from fairbridge.models import Plan
from fairbridge.selectors import latest_plan
from fbd_engine import access, downloads, files, progress, titles
from fbd_engine.core import canonical
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.metrics import metrics_for
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, quoted
from fbd_engine.models import Cycle, Job, Project, User
from fbd_engine.services import jobs, ledger

#: A team can tighten these. To accept less takes a reviewer's waiver.
LEAST_ALPHA, MOST_BIAS = 0.667, 0.1


def plan_of(cycle: Cycle) -> Plan:
    progress.require_reached(cycle, Phase.DEVELOPMENT)
    plan = latest_plan(cycle)
    assert plan is not None
    return plan


def upload_ratings(project: Project, *, actor: User, file: File) -> RatingsFile:
    access.require(actor, project, access.Right.EDIT)
    plan_of(project.current_cycle())
    tables.parse(files.stream(file), Layout(), columns=[])
    record = RatingsFile(cycle=project.current_cycle(), name=clean_text(file.name, "file", limit=255))
    with files.storing(record, files.stream(file)), ledger.writing(project, actor=actor) as cycle:
        plan_of(cycle)
        ledger.log(cycle, actor, "ratings.uploaded", record, name=record.name)
    return record


def read(file: RatingsFile, layout: Layout, **options: Any) -> Table:
    with files.opened(file) as opened:
        return tables.parse(opened, layout, **options)


def ratings_of(audit: RaterAudit) -> tuple[Ratings, Table]:
    columns = audit.as_columns()
    table = read(audit.file, audit.as_layout(), columns=list(dict.fromkeys(columns.names)))
    return prepare(table.frame, columns), table


def start_audit(
    project: Project,
    file: RatingsFile,
    *,
    actor: User,
    grounds: Mapping[str, str] | None = None,
    layout: Mapping[str, Any] | None = None,
    least_alpha: float = LEAST_ALPHA,
    most_bias: float = MOST_BIAS,
    put_forward: bool | None = None,
    **columns: Any,
) -> RaterAudit:
    """``columns`` are the fields of `Columns`. It is put forward by default if the plan asks for it."""
    access.require(actor, project, access.Right.EDIT)
    cycle, grounds = project.current_cycle(), dict(grounds or {})
    plan = plan_of(cycle)
    if unplanned := [key for key in grounds if key not in plan.tested_grounds]:
        message = _("The plan does not test {keys}. It tests {choices}.")
        raise InputError(
            message.format(keys=quoted(unplanned), choices=quoted(list(plan.tested_grounds))), field="grounds"
        )
    if not LEAST_ALPHA <= least_alpha <= 1:
        message = _("Choose from {least} to 1. A lower alpha needs a reviewer's waiver.")
        raise InputError(message.format(least=LEAST_ALPHA), field="least_alpha")
    if not 0 <= most_bias <= MOST_BIAS:
        message = _("Choose from 0 to {most}. A larger bias needs a reviewer's waiver.")
        raise InputError(message.format(most=MOST_BIAS), field="most_bias")
    chosen = Columns(**columns, sensitive=[grounds[key] for key in plan.tested_grounds if key in grounds])
    audit = RaterAudit(
        file=file,
        plan=plan,
        layout=asdict(Layout(**layout or {})),
        columns=asdict(chosen),
        grounds=grounds,
        limits=_limits(cycle, plan, chosen, least_alpha, most_bias),
        put_forward=selectors.plans_raters(cycle) if put_forward is None else put_forward,
    )
    # Before anything is recorded, so that a wrong choice of columns puts no identifier in the trail.
    audit.layout = asdict(ratings_of(audit)[1].layout)
    with ledger.writing(project, actor=actor) as cycle:
        if plan_of(cycle) != plan:
            raise Blocked(_("The plan has changed since. Start again under the current plan."))
        last = RaterAudit.objects.filter(cycle=cycle).last()
        if last and last.job.state in (*Job.ACTIVE, Job.State.DONE) and _request(last) == _request(audit):
            return last
        audit.number = selectors.all_audits(project).count() + 1
        link, arguments = project.url("rater-audit", audit.pk), {"audit": str(audit.pk)}
        audit.job = jobs.start(
            cycle, actor=actor, kind="raters", title=titles.in_english(audit), link=link, arguments=arguments
        )
        ledger.log(cycle, actor, "ratings.started", audit, title=titles.in_english(audit))
    return audit


def _request(audit: RaterAudit) -> str:
    return canonical.dumps(
        [
            str(audit.file_id),
            asdict(audit.as_layout()),
            audit.columns,
            audit.grounds,
            audit.limits,
            audit.put_forward,
        ]
    )


def _limits(
    cycle: Cycle, plan: Plan, columns: Columns, least_alpha: float, most_bias: float
) -> dict[str, float]:
    limits, planned = {"alpha": least_alpha}, selectors.planned(cycle)
    for key, named in (("rater_bias", columns.rater_columns), ("model_judge", columns.model_judge)):
        if named or key in planned:
            limits[key] = most_bias
    if not (columns.favourable and columns.sensitive):
        return limits
    for name, limit in plan.limits.items():
        metric = metrics_for("decision").get(name)
        possible = (
            metric
            and not (metric.needs_score or metric.within)
            and (name in OF_LABELS or (columns.decision and metric.needs_outcome))
        )
        if possible and limit is not None:
            limits[name] = limit
    # A plan that limits only error rates says nothing of the labels themselves.
    return limits if limits.keys() & OF_LABELS else limits | {"demographic_parity": most_bias}


def perform(job: Job, report: jobs.Report) -> jobs.Commit:
    audit = RaterAudit.objects.get(pk=job.arguments["audit"])
    report(10, _("Reading the table"))
    ratings, table = ratings_of(audit)
    report(50, _("Comparing raters"))
    examined = examining.examine(ratings, audit.limits, min_group=MIN_GROUP, numbered=True)
    content = examined.model_copy(update={"warnings": table.notes + examined.warnings}).stored()
    result = RaterResult(audit=audit, content=content, libraries=library_versions())

    def commit(cycle: Cycle) -> None:
        ledger.log(cycle, None, "ratings.finished", result, title=titles.in_english(audit))

    return commit


def key_of(audit: RaterAudit, *, actor: User) -> dict[str, str]:
    """Who the numbered raters are. It is read from the file each time, and goes when that is purged."""
    access.require(actor, audit.cycle.project, access.Right.ROWS)
    names = ratings_of(audit)[0].rater_names
    downloads.rows_shown(audit.file, actor=actor)
    return {str(numbered_name(position)): name for position, name in enumerate(names)}


def declare_no_ratings(project: Project, *, actor: User, reason: str) -> NoRatings:
    with ledger.writing(project, actor=actor) as cycle:
        plan_of(cycle)
        record = NoRatings(reason=clean_text(reason, "reason"))
        ledger.log(cycle, actor, "ratings.unavailable", record, reason=record.reason)
    return record
