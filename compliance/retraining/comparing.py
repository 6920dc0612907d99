"""The released model beside its successor, group by group."""

from collections.abc import Iterator

import numpy as np
from django.utils.translation import gettext as _

from compliance.models import ModelSubmission
from compliance.retraining.results import Contrast, Turned
from experimenter.core.observations.decisions import FAVOURABLE, UNFAVOURABLE
from experimenter.core.observations.naming import named, shown_name
from experimenter.core.reports import phrases, rounding
from experimenter.core.stats.results import AuditResult, Breakdown, Check, Group
from experimenter.models import Run
from experimenter.services import runs, trained
from fairbridge.core.wording import shown
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.errors import InputError
from fbd_engine.core.formats import figure
from fbd_engine.core.messages import message
from fbd_engine.core.verdicts import verdict_name

#: A page folds away a table of more groups than this.
_MOST_SHOWN = 6


def contrast(earlier: Run, run: Run) -> Contrast:
    """On the new run's held-out rows, if the released model can be asked about them."""
    if any(each.learner in ("", "scores") for each in (earlier, run)):
        return Contrast(before=earlier.audit, apart=message("evidence.retrain_recorded"))
    if earlier.pipeline and not earlier.pipeline.model_digest:
        # The address may well answer for the new model by now.
        return Contrast(before=earlier.audit, apart=message("evidence.retrain_endpoint"))
    try:
        return _on_the_same_rows(earlier, run)
    except InputError:
        # The cause can quote a cell, which must stay out of the record.
        return Contrast(before=earlier.audit, apart=message("evidence.retrain_unscorable"))


def _on_the_same_rows(earlier: Run, run: Run) -> Contrast:
    from experimenter.core.models import sandbox
    from experimenter.core.training.studies import study_of

    old, new = trained.model_of(earlier), trained.model_of(run)
    if old is None or new is None:
        raise InputError(_("One of the runs has no model."))
    with sandbox.session():
        study = study_of(runs.frame_of(run), runs.experiment_of(run))
        rows = study.test
        before, after = old.predict(rows.frame), new.predict(rows.frame)
        audit = study.audit(rows, before)
    if audit.output != "decision":
        return Contrast(before=audit)
    gained = (before.decisions == UNFAVOURABLE) & (after.decisions == FAVOURABLE)
    lost = (before.decisions == FAVOURABLE) & (after.decisions == UNFAVOURABLE)
    turned = [
        Turned(
            values={column: groups.labels[code]},
            gained=int(gained[groups.codes == code].sum()),
            lost=int(lost[groups.codes == code].sum()),
        )
        for column, groups in rows.cases.attributes.items()
        for code in np.unique(groups.codes)
    ]
    return Contrast(before=audit, turned=turned)


def laid_out(retrain: ModelSubmission) -> list[Block]:
    """For the page, the terminal and the technical file."""
    run, found = retrain.run, retrain.comparison.contrast
    names = run.dataset.group_names
    before, after = named(found.before, names), named(run.audit, names)
    sides = [_("Release {number}").format(number=retrain.predecessor.number), _("Retrain")]
    basis = str(found.apart or message("evidence.retrain_same_rows", rows=after.rows.used))
    parts = [blocks.text(basis), _limits(run, before, after, sides)]
    turned = {shown_name(named(each, names).values): each for each in found.turned}
    for position, grouping in enumerate(after.singles):
        table = _groups(grouping, before, turned, sides, of_decisions=after.output == "decision")
        is_shown = position == 0 and len(table["items"]) <= _MOST_SHOWN
        parts.append(table if is_shown else blocks.fold(_("By {by}").format(by=grouping.title), [table]))
    return parts


def _limits(run: Run, before: AuditResult, after: AuditResult, sides: list[str]) -> Block:
    def cell(audit: AuditResult, metric: str) -> str:
        if all(check.metric != metric for check in audit.checks):
            return _("Not measured")
        grouping, check = audit.deciding(metric)
        return blocks.cell(_gap(check), f"{verdict_name(check.verdict)} ({grouping.title})")

    rows = [
        (shown(metric["label"]), cell(before, metric["key"]), cell(after, metric["key"]))
        for metric in run.plan.metrics
        if metric["limit"] is not None
    ]
    if "accuracy" in before.overall and "accuracy" in after.overall:
        old, new = (_share(audit.overall["accuracy"].value) for audit in (before, after))
        rows.append((_("Accuracy"), old, new))
    return blocks.table([_("Measure"), *sides], rows, detailed=[1, 2], caption=_("Against the plan"))


def _gap(check: Check) -> str:
    return phrases.amount(check.metric, check.value, check.limit, infinite=check.low is not None)


def _share(value: float | None) -> str:
    return _("undefined") if value is None else figure(value, ".1%")


def _groups(
    grouping: Breakdown,
    before: AuditResult,
    turned: dict[str, Turned],
    sides: list[str],
    *,
    of_decisions: bool,
) -> Block:
    same = next((each for each in before.singles if each.by == grouping.by), None)
    old = dict(zip(same.names, same.groups, strict=True)) if same else {}
    new = dict(zip(grouping.names, grouping.groups, strict=True))

    def cells(name: str) -> Iterator[str]:
        yield name
        yield from (_figures(side.get(name), of_decisions) for side in (old, new))
        if turned:
            own = turned.get(name)
            yield from (figure(own.gained, ","), figure(own.lost, ",")) if own else ("", "")

    columns = [_("Group"), *sides, *([_("Turned favourable"), _("Turned unfavourable")] if turned else [])]
    caption = _("Favourable decisions, by {by}") if of_decisions else _("Each group's mean, by {by}")
    return blocks.table(
        columns,
        [list(cells(name)) for name in new | old],
        numbers=range(1, len(columns)),
        detailed=[1, 2],
        caption=caption.format(by=grouping.title),
    )


def _figures(group: Group | None, of_decisions: bool) -> str:
    if group is None:
        return _("No rows")
    size = _("of {count:,}").format(count=group.n)
    if not of_decisions:
        mean = group.rate("mean")
        return blocks.cell(_("undefined") if mean is None else rounding.number(mean), size)
    accuracy = group.rate("accuracy")
    right = None if accuracy is None else _("{share} accurate").format(share=_share(accuracy))
    return blocks.cell(_share(group.rate("selection_rate")), size, right)
