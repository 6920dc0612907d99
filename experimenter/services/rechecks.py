"""What today's rules make of a pass that version 0.1.0 stored. The stored result is never rewritten."""

from dataclasses import dataclass

from django.core.cache import cache
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from experimenter import retests
from experimenter.core.outputs import evaluate, observe
from experimenter.core.reports import phrases
from experimenter.core.stats.results import AuditResult
from experimenter.models import Analysis, Run
from experimenter.models.analyses import AuditSettings
from experimenter.services import datasets, setups, trained
from fbd_engine import files
from fbd_engine.core.errors import Blocked, InputError, Unavailable
from fbd_engine.core.messages import is_advising
from fbd_engine.core.verdicts import Verdict

#: A larger table would keep the page waiting.
MOST_ROWS, MOST_BYTES = 200_000, 30_000_000


@dataclass(frozen=True)
class Recheck:
    #: Why today's rules would withhold the pass.
    doubts: tuple[str, ...] = ()
    #: Why that cannot be told.
    obstacle: str = ""

    @property
    def stands(self) -> bool:
        return not (self.doubts or self.obstacle)


def of(record: Run | Analysis) -> Recheck:
    if record.verdict != Verdict.PASS or not record.result.predates_doubts:
        return Recheck()
    if isinstance(record, Run) and (doubt := retests.doubt_about(record, record.experiment)):
        return Recheck((str(doubt.message),))
    dataset = record.dataset
    if purge := files.purge_of(dataset.upload):
        return Recheck(obstacle=_("Its rows were purged on {day}.").format(day=purge.created.date()))
    is_large = dataset.summary["rows"] > MOST_ROWS or dataset.upload.size > MOST_BYTES
    if is_large or (isinstance(record, Run) and record.pipeline_id):
        return Recheck(obstacle=_("Checking it takes too long for this page. Reproduce it to find out."))
    key = f"recheck:{record.result.pk}:{get_language()}:{is_advising()}"
    try:
        recheck = cache.get(key) or _judged_again(record)
    except (Blocked, Unavailable) as error:
        return Recheck(obstacle=str(error))
    except InputError as error:
        # Today's rules refuse to judge the table.
        recheck = Recheck((str(error),))
    cache.set(key, recheck, timeout=None)
    return recheck


def _judged_again(record: Run | Analysis) -> Recheck:
    if isinstance(record, Analysis):
        settings = AuditSettings.model_validate(record.settings)
        shaped = datasets.shaped(
            record.dataset, settings.roles_of(record.dataset), also=record.dataset.used_columns
        )
        rows = observe(shaped.frame, shaped.roles)
        return _outcome(evaluate(rows, settings.limits, min_group=settings.min_group))
    if record.learner:
        return _held_out(record)
    rows = observe(setups.frame_of(record), setups.roles_of(record))
    return _outcome(evaluate(rows, record.plan.limits))


def _held_out(run: Run) -> Recheck:
    """The stored model decides the same rows again, so nothing is fitted."""
    from experimenter.core.training.studies import study_of

    study, model, then = (
        study_of(setups.frame_of(run), setups.experiment_of(run)),
        trained.model_of(run),
        run.audit,
    )
    if model is None:
        return Recheck(obstacle=_("Its model was not kept."))
    audit = study.audit(study.test, model.predict(study.test.frame))
    if audit.verdict == Verdict.PASS and audit.overall["selection_rate"] != then.overall["selection_rate"]:
        obstacle = _(
            "Today other rows would be held out, as when a case is repeated in the table. Reproduce it to "
            "find out."
        )
        return Recheck(obstacle=obstacle)
    return _outcome(audit)


def _outcome(audit: AuditResult) -> Recheck:
    if audit.verdict == Verdict.PASS:
        return Recheck()
    doubts = tuple(str(doubt.message) for doubt in audit.doubts or [])
    return Recheck(doubts or (phrases.finding(audit.deciding(audit.leading_metric())[1]),))
