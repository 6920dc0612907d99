"""What is settled before live decisions arrive: the plan, the baseline, the feed and a shadow."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from experimenter.candidate import identity, put_forward
from experimenter.core.tables import values
from experimenter.models import Run
from experimenter.monitoring import candidates, responsibility, selectors
from experimenter.monitoring.models import Feed, MonitoringPlan, ReleaseBaseline, Shadow
from experimenter.monitoring.results import FeedColumns, TestedColumns
from experimenter.monitoring.series import RESULT_COLUMNS, Series, obstacle
from experimenter.selectors import nomination
from fairbridge.selectors import is_buyer
from fbd_engine import progress
from fbd_engine.core import language
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.messages import Message, message
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text, listed, quoted
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger

LONGEST_REVIEW_MONTHS = 24
#: A period, and time for its data to arrive.
QUIET_DAYS = {"day": 4, "week": 14, "month": 45}
#: By column, the fields of a feed that list its favourable and its unfavourable labels.
_SIDES = {
    "decision": ("favourable_decision", "unfavourable_decision"),
    "outcome": ("favourable", "unfavourable"),
}


def is_untested(cycle: Cycle) -> bool:
    chosen = put_forward(cycle)
    return bool(chosen and chosen.untested)


def may_go_without_feed(cycle: Cycle) -> bool:
    """A buyer that tested its decisions once has not thereby promised to send them all."""
    return is_untested(cycle) or is_buyer(cycle)


def plan_monitoring(
    project: Project,
    *,
    actor: User,
    every: str,
    review_months: int,
    owner: str,
    response: str,
    quiet_days: int | None = None,
) -> MonitoringPlan:
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, Phase.DEPLOYMENT)
        if every not in MonitoringPlan.Every.values:
            raise InputError(
                _("Choose {choices}.").format(choices=listed(MonitoringPlan.Every.values, joiner="or")),
                field="every",
            )
        if not 1 <= review_months <= LONGEST_REVIEW_MONTHS:
            raise InputError(
                _("Choose from 1 to {most} months.").format(most=LONGEST_REVIEW_MONTHS), field="review_months"
            )
        if quiet_days is None:
            quiet_days = 0 if is_untested(cycle) else QUIET_DAYS[every]
        if not (2 <= quiet_days <= 366 or (quiet_days == 0 and may_go_without_feed(cycle))):
            raise InputError(_("Choose from 2 to 366 days."), field="quiet_days")
        plan = MonitoringPlan(
            every=every,
            review_months=review_months,
            quiet_days=quiet_days,
            owner=clean_text(owner, "owner", limit=150),
            response=clean_text(response, "response"),
        )
        plan.account = responsibility.member_named(project, plan)
        if responsibility.has_left(project, plan):
            raise InputError(_("This person can no longer sign in. Name someone else."), field="owner")
        current = selectors.monitoring_plan(cycle)
        # Version 0.1.0 stored no account, which makes no other plan of it.
        if (
            current
            and current.own_fields() | {"account_id": current.account_id or plan.account_id}
            == plan.own_fields()
        ):
            return current
        with language.english():
            ledger.log(cycle, actor, "monitoring.planned", plan, reason=plan.summary)
    return plan


def measure_baseline(cycle: Cycle) -> tuple[ReleaseBaseline, Message]:
    """From the rows that the nominated run was judged on."""
    chosen = put_forward(cycle)
    assert chosen is not None
    run = chosen.run
    if run is None or obstacle(run):
        nothing = ReleaseBaseline(content={}, columns={}, lower_is_favourable=False)
        return nothing, message("evidence.no_baseline")
    earlier = selectors.releases(cycle.project).last()
    if earlier and identity(earlier) == str(run.pk):
        # Its file may have been purged since.
        record = Series(earlier).measured.copy()
    elif kept := ReleaseBaseline.objects.filter(run=run).last():
        record = kept.copy()
    else:
        record = candidates.baseline_of(run)
    return record, message(
        "evidence.baseline_rows", rows=record.content["rows"], title=run.dataset.stored_title
    )


def baseline_before_purge(cycle: Cycle, purged: Collection[str]) -> ReleaseBaseline | None:
    """Groups must be deleted once they have served, which can be long before the run is released.

    ``purged`` are the digests of the files that are about to go.
    """
    nominated = nomination(cycle)
    if nominated is None or obstacle(run := nominated.run) or run.dataset.join is None:
        return None
    if run.dataset.join.sha256 not in purged or ReleaseBaseline.objects.filter(run=run).exists():
        return None
    try:
        record = candidates.baseline_of(run)
    except Blocked:
        # Another of its files has gone already, which must not keep this one from going.
        return None
    record.run = run
    return record


def set_feed(project: Project, *, actor: User, **given: object) -> FeedColumns:
    """``given`` are the feed's fields that change. A label cannot swap sides once it has been counted."""
    with ledger.writing(project, actor=actor) as cycle:
        series = Series.of(selectors.in_service(project))
        if not series.has_baseline:
            ledger.log(cycle, None, "baseline.measured", series.measured, phase=Phase.MONITORING)
        feed = series.feed.model_copy(update={name: _cleaned(value, name) for name, value in given.items()})
        _check_columns(series, feed)
        tested = TestedColumns.model_validate(series.measured.columns)
        if series.run.learner:
            # The system that runs a model trained here may give its decisions any labels.
            tested = tested.model_copy(update={"favourable_decision": [], "unfavourable_decision": []})
        settled = [tested]
        if series.periods.exists():
            settled.append(series.feed)
            if series.feed.id and not feed.id:
                raise InputError(_("Earlier batches had ids, so later ones need them too."), field="id")
        for column, (good, bad) in _SIDES.items():
            _check_labels(feed, column, good, bad, settled)
            _check_labels(feed, column, bad, good, settled)
        if feed != series.feed or not series.is_connected:
            record = Feed(release=series.release, columns=feed.stored())
            ledger.log(cycle, actor, "feed.set", record, phase=Phase.MONITORING)
    return feed


def _cleaned(value: object, field: str) -> list[str] | str | bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, list):
        return list(dict.fromkeys(clean_text(label, field, limit=255) for label in value))
    return clean_text(value or "", field, limit=255, required=False)


def _check_columns(series: Series, feed: FeedColumns) -> None:
    roles = series.columns(feed).roles
    if feed.id and series.shaping(feed).has_totals:
        raise InputError(_("A row of totals is no single decision, so leave this empty."), field="id")
    if feed.score and not series.baseline.score_range:
        raise InputError(_("The release was tested without scores, so leave this empty."), field="score")
    taken = [*roles.sensitive, *roles.given, *roles.sources]
    for field in ("id", "time", "weight", *RESULT_COLUMNS):
        name = getattr(feed, field)
        if name and field in RESULT_COLUMNS and field not in series.result_columns:
            raise InputError(
                _("The release was tested without such a column, so leave this empty."), field=field
            )
        if name in taken and not (field == "cluster" and name == feed.ranking):
            raise InputError(_("“{name}” already has another role.").format(name=name), field=field)
        if name:
            taken.append(name)
    for field in series.kept_columns:
        if not getattr(feed, field):
            raise InputError(_("The release was tested with such a column, so name it."), field=field)
    needs_decision = series.run.learner or roles.cutoff is None or not feed.score
    if "decision" in series.result_columns and not feed.decision and needs_decision:
        raise InputError(_("Name the column that holds the system's decision."), field="decision")


def _check_labels(
    feed: FeedColumns, column: str, side: str, other: str, settled: list[TestedColumns]
) -> None:
    def also_opposite(*sources: TestedColumns) -> list[str]:
        opposite = {values.same(label) for source in sources for label in getattr(source, other)}
        return [label for label in getattr(feed, side) if values.same(label) in opposite]

    if getattr(feed, column) and not getattr(feed, side):
        raise InputError(_("List at least one value."), field=side)
    if both := also_opposite(feed):
        raise InputError(_("{labels} cannot be on both sides.").format(labels=quoted(both)), field=side)
    if swapped := also_opposite(*settled):
        problem = _("{labels} meant the opposite in the release's test, or in earlier batches.")
        raise InputError(problem.format(labels=quoted(swapped)), field=side)


def start_shadow(project: Project, *, actor: User, column: str = "", run: Run | None = None) -> Shadow:
    """Have later batches also counted as a candidate would have decided them."""
    with ledger.writing(project, actor=actor) as cycle:
        series = Series.of(selectors.in_service(project))
        column = clean_text(column, "column", limit=255, required=False)
        if bool(column) == bool(run):
            raise InputError(_("Either name a column, or choose a run's model."), field="column")
        if run and not candidates.with_models(project).filter(pk=run.pk).exists():
            raise InputError(_("This run has no stored model."), field="run")
        if run and run.dataset.as_roles().output != series.baseline.output:
            raise InputError(
                _("This run's model gives another kind of result than the release."), field="run"
            )
        if column in (
            *series.columns().roles.columns,
            series.feed.id or None,
            series.feed.time or None,
        ):
            raise InputError(_("“{name}” already has another role.").format(name=column), field="column")
        if column and "decision" in series.result_columns and not series.feed.decision:
            problem = _(
                "Name the live decision's column and labels first, as the candidate must use those labels."
            )
            raise InputError(problem, field="column")
        number = Shadow.objects.filter(cycle__project=project).exclude(column="", run=None).count() + 1
        name = _("Candidate {number}: {source}").format(number=number, source=run.title if run else column)
        shadow = Shadow(release=series.release, name=name[:300], column=column, run=run)
        ledger.log(cycle, actor, "shadow.started", shadow, name=shadow.name, phase=Phase.MONITORING)
    return shadow


def stop_shadow(project: Project, *, actor: User) -> None:
    with ledger.writing(project, actor=actor) as cycle:
        shadow = Series.of(selectors.in_service(project)).shadow
        if shadow is None:
            raise Blocked(_("No candidate is being shadowed."))
        ended = Shadow(release=shadow.release, name=shadow.name)
        ledger.log(cycle, actor, "shadow.stopped", ended, name=shadow.name, phase=Phase.MONITORING)
