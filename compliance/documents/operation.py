"""Parts that tell of the system's life in service."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance.documents.days import dated
from compliance.documents.outline import part
from compliance.documents.sources import Sources
from experimenter.monitoring import selectors
from experimenter.monitoring.history import change_history
from experimenter.monitoring.repeats import repeated
from experimenter.monitoring.series import obstacle, schedule_in_words
from fairbridge.models import Plan
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.models import Record

_PLAN = [N_("Monitoring plan"), "monitoring-plan"]


@part(_PLAN)
def schedule(sources: Sources) -> list[Block]:
    plan = selectors.monitoring_plan(sources.cycle)
    if plan is None:
        return [blocks.gap(_("the monitoring plan"))]
    return [blocks.facts([(_("Schedule"), schedule_in_words(plan, sources.candidate.run))])]


@part(_PLAN)
def response(sources: Sources) -> list[Block]:
    plan = selectors.monitoring_plan(sources.cycle)
    if plan is None:
        return [blocks.gap(_("the response to a broken limit"))]
    if not plan.has_feed:
        first = _("The team records an incident, which opens a re-evaluation.")
        return [blocks.facts([(_("If a problem is found"), f"{first} {plan.response}")])]
    first = (
        _("The team records an incident, which opens a re-evaluation.")
        if obstacle(sources.candidate.run) and not repeated(sources.candidate.run)
        else _("A re-evaluation opens.")
    )
    return [blocks.facts([(_("If a limit is broken"), f"{first} {plan.response}")])]


@part([N_("Audit trail"), "trail"], is_evidence=True)
def history(sources: Sources) -> list[Block]:
    project = sources.cycle.project
    steps: list[tuple[Record, str]] = [
        (entry.record, f"{entry.title}\n{entry.detail}")
        for entry in change_history(project)
        if entry.record.seq <= sources.up_to
    ]
    for plan in Plan.objects.filter(cycle__project=project, seq__lte=sources.up_to):
        steps.append((plan, blocks.cell(_("Plan adopted"), f"{plan.summary} {plan.reason}")))
    rows = [
        (dated(record.created), record.cycle.number, words.strip())
        for record, words in sorted(steps, key=lambda step: step[0].seq)
    ]
    return [blocks.table([_("Date"), _("Cycle"), _("Change recorded in this project")], rows, detailed=[2])]
