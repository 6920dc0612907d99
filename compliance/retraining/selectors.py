"""Whether a retrain needs only one review. Like every status, it is computed."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from django.utils.translation import gettext as _

from compliance.models import Attachment, InputSpecification, ModelSubmission, Statement
from experimenter import candidate
from experimenter.models import Run
from experimenter.monitoring import review
from experimenter.monitoring.models import MonitoringPlan
from experimenter.selectors import nomination
from fairbridge import selectors as rules
from fairbridge.core.accuracy import OWN_MEASURE
from fairbridge.core.schema import Section
from fairbridge.models import TaskUpdate
from fbd_engine import gates, manifests, progress
from fbd_engine.checks import Status
from fbd_engine.core import canonical
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import quoted
from fbd_engine.models import Cycle, Record, Release
from fbd_engine.models.projects import per_cycle
from fbd_engine.selectors import records

#: The key of a retrain in the Deployment gate's evidence, and so in the manifest of its release.
KEY = "retrain"
KEPT, RENEWED = (Phase.SCOPING, Phase.RISK), (Phase.DEVELOPMENT, Phase.DEPLOYMENT)
#: The Development gate's evidence that is about one model or one table. Any other must be as it was.
_OF_THE_MODEL = (
    *("file", "dataset", "run", "nomination", "result", "model", "stress_test", "stress_result", "split"),
    *("correction.*", "remedy.*", "curation.*", "supplier", "supplier.*", "attachment.paper.*"),
    *("answer.accuracy_value", "answer.accuracy_low", "answer.accuracy_high", "answer.accuracy_report"),
)
#: The statements that are about one model, and so may be rewritten for its successor.
_REWRITTEN = ("version", "robustness")


@per_cycle
def of_nominated(cycle: Cycle) -> ModelSubmission | None:
    """The retrain whose run is nominated, whichever path it takes."""
    retrains = [each for each in records(cycle, ModelSubmission) if each.release_id]
    chosen = nomination(cycle) if retrains else None
    return next((each for each in retrains if chosen and each.run_id == chosen.run_id), None)


@per_cycle
def foreseen(cycle: Cycle) -> ModelSubmission | None:
    """The same, if it needs only one review or was released after one."""
    retrain = of_nominated(cycle)
    if retrain is None or not hasattr(retrain, "comparison"):
        return None
    return retrain if release_of(retrain) or not obstacles(cycle, retrain) else None


def release_of(retrain: ModelSubmission) -> Release | None:
    later = Release.objects.filter(cycle=retrain.cycle_id, seq__gt=retrain.seq)
    return next((each for each in later if _retrain_in(each) == str(retrain.pk)), None)


def _retrain_in(release: Release) -> str | None:
    return release.manifest.get(KEY, {}).get("record")


@per_cycle
def assessed_run(cycle: Cycle) -> Run | None:
    """The run that the conformity assessment is of. A foreseen retrain needs no new one (Art 43(4))."""
    retrain, chosen = foreseen(cycle), nomination(cycle)
    if retrain is None:
        return chosen.run if chosen else None
    while earlier := _retrain_in(retrain.predecessor):
        retrain = ModelSubmission.objects.get(pk=earlier)
    return candidate.released(retrain.predecessor).run


def has_technical_file(cycle: Cycle) -> bool:
    return "annex_iv" in rules.classification(cycle).documents


def planned_changes(release: Release) -> Statement | None:
    """As the release's own technical file has them, so that nothing can be foreseen after the event."""
    item = release.manifest.get("statement.planned_changes")
    statement = Statement.objects.get(pk=item["record"]) if item else None
    return statement if statement and statement.applies else None


@per_cycle
def obstacles(cycle: Cycle, retrain: ModelSubmission) -> list[str]:
    """Why the nominated retrain takes the full path."""
    release = retrain.predecessor
    return [
        *_in_the_release(cycle, retrain),
        *_in_the_model(retrain.run, retrain.earlier_run),
        *_in_the_results(cycle),
        *_in_the_evidence(cycle, release),
    ]


def _in_the_release(cycle: Cycle, retrain: ModelSubmission) -> Iterator[str]:
    release = retrain.predecessor
    if release != progress.in_service(cycle) or progress.suspension(release):
        yield _("Release {number} is suspended, or no longer in service.").format(number=release.number)
    if review.unassessed_modifications(release):
        yield _("A substantial modification is on record, and has not been assessed.")
    if has_technical_file(cycle) and planned_changes(release) is None:
        yield _(
            "The technical file of release {number} plans no changes in advance (Annex IV 2(f)), so the "
            "retrain was not foreseen (Art 43(4))."
        ).format(number=release.number)
    for submission in progress.submissions(cycle):
        decided = getattr(submission, "review", None)
        is_about_it = submission.seq > retrain.seq and submission.phase in RENEWED
        if is_about_it and decided and not decided.approved:
            yield _("A reviewer sent it back: {reason}").format(reason=decided.reason)


def _in_the_model(run: Run, earlier: Run) -> Iterator[str]:
    if changed := sorted(_reads(run) ^ _reads(earlier)):
        yield _("The model's inputs have changed: {names}.").format(names=quoted(changed))
    if _design(run) != _design(earlier):
        yield _("The kind of model, its cutoff, its mitigation or the way of testing it has changed.")
    now, then = _roles(run), _roles(earlier)
    if changed := [name for name in now if now[name] != then[name]]:
        yield _("The columns have other roles: {names}.").format(names=quoted(changed))
    if lost := sorted(_judged(earlier) - _judged(run)):
        yield _("The new table has too few of {groups} to judge, and the earlier one had enough.").format(
            groups=quoted(lost)
        )


def _reads(run: Run) -> set[str]:
    return set(run.declared_inputs or run.experiment.inputs or [])


def _design(run: Run) -> list[object]:
    own = run.pipeline
    brought = None
    if own:
        # Version 0.1.0 took only scikit-learn's models, at a cutoff of one half.
        brought = [own.format or "scikit-learn", own.steps, own.favourable_class, own.cutoff or 0.5]
    return [run.learner, run.method, run.split, run.split_column, run.review_share, brought]


def _roles(run: Run) -> dict[str, object]:
    """Without the names that groups are shown by, which change no figure."""
    return vars(run.dataset.as_roles()) | {"grounds": run.dataset.grounds, "group_names": None}


def _judged(run: Run) -> set[str]:
    return {
        name
        for grouping in run.audit.singles
        for name, group in zip(grouping.names, grouping.groups, strict=True)
        if not group.small and None not in group.values.values()
    }


def _in_the_results(cycle: Cycle) -> Iterator[str]:
    """A waiver is a judgement of its own, which the one review does not give."""
    checks = gates.gate(cycle, Phase.DEVELOPMENT).checks
    if unmet := [
        check.label
        for check in checks
        if check.waiver or not (check.satisfied or check.status == Status.MISSING)
    ]:
        yield _("These checks are not met without a waiver: {names}.").format(names=quoted(unmet))


def _in_the_evidence(cycle: Cycle, release: Release) -> Iterator[str]:
    for phase in KEPT:
        gate = gates.gate(cycle, phase)
        if not (gate.is_approved and gate.approval and gate.approval.seq < release.seq):
            yield _("What was approved in {phase} has changed.").format(phase=gate.name)
            return
    if changed := [*_developed_since(cycle, release), *_documented_since(cycle, release)]:
        yield _("More than the model and its data has changed: {names}.").format(
            names=quoted(list(dict.fromkeys(changed)), most=5)
        )


def _developed_since(cycle: Cycle, release: Release) -> Iterator[str]:
    approvals = progress.approvals(cycle, Phase.DEVELOPMENT)
    then = manifests.read([each for each in approvals if each.seq < release.seq][-1].submission.manifest)
    now = {item.key: item for item in gates.gate(cycle, Phase.DEVELOPMENT).evidence}
    pages = rules.evaluation(cycle).book.page_of
    for change in manifests.changes(then, now, ignore_copies=False):
        page = pages.get(change.key.removeprefix("answer."))
        is_no_longer_asked = change.after is None and (
            change.key.startswith("waiver.") or (page and page.section == Section.FINDINGS)
        )
        if not (is_no_longer_asked or any(fnmatchcase(change.key, key) for key in _OF_THE_MODEL)):
            yield change.label


def _documented_since(cycle: Cycle, release: Release) -> Iterator[str]:
    """From the records, since the Deployment gate itself asks whether the retrain is foreseen."""
    kinds: dict[type[Record], str] = {
        Statement: _("Statements for the documents"),
        Attachment: _("Attached files"),
        InputSpecification: _("The system's inputs"),
        TaskUpdate: _("Organisational measures"),
        MonitoringPlan: _("Monitoring plan"),
    }
    for kind, name in kinds.items():
        for record in records(cycle, kind):
            key = getattr(record, "key", "")
            is_apart = key in _REWRITTEN or key.startswith("paper.") or getattr(record, "subject", None)
            if record.seq > release.seq and not is_apart:
                yield name
    if release.manifest["name"]["digest"] != canonical.digest("content", cycle.project.name):
        yield _("Name of the system")


def not_renewed(cycle: Cycle, retrain: ModelSubmission) -> Iterator[tuple[str, str]]:
    """Figures that others measured on the earlier model, each with the page on which they are given anew."""
    then, url = retrain.predecessor.manifest, cycle.project.url
    now = {item.key: item.digest for item in gates.gate(cycle, Phase.DEVELOPMENT).evidence}

    def is_as_before(key: str) -> bool:
        return key in then and then[key]["digest"] == now.get(key)

    threshold = retrain.run.plan.accuracy
    if threshold and threshold["measure"] == OWN_MEASURE and is_as_before("answer.accuracy_report"):
        words = _("The accuracy on record is the earlier model's. Give the new one's, and its report.")
        yield words, url("questions", "model", "accuracy_result")
    if is_as_before("supplier"):
        yield _("The supplier's papers are for the earlier model. Record the new ones."), url("supplier")
