"""Parts that present the nominated run's stress test, and what was done about its failures."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from compliance.documents import results
from compliance.documents.outline import Link, Part
from compliance.documents.sources import Sources
from experimenter.models import DatasetVersion, Upload
from fairbridge.core.wording import in_sentence, shown
from fairbridge.models import Plan
from fbd_engine.core import blocks
from fbd_engine.core.bands import with_bands_shown
from fbd_engine.core.blocks import Block
from fbd_engine.core.messages import without_advice
from fbd_engine.core.text import labelled
from fbd_engine.core.verdicts import Verdict, verdict_name
from fbd_engine.models import Cycle
from synthetic import selectors
from synthetic.core.stress.report import requirements_table
from synthetic.models import StressTest

_MOST_CHARTS = 8


def _stressed(build: Callable[[StressTest, Cycle], list[Block]]) -> Part:
    @without_advice()
    def headed(sources: Sources) -> list[Block]:
        if (test := selectors.gate_test(sources.cycle)) is None:
            return [
                blocks.heading(_("Under stress")),
                blocks.text(_("No stress test was made of this run against the plan.")),
            ]
        return [blocks.heading(_("Under stress")), *build(test, sources.cycle), results.source(sources.run)]

    def links(sources: Sources) -> list[Link]:
        test = selectors.gate_test(sources.cycle)
        return [[_("Stress test"), "stress-test", str(test.pk)]] if test else []

    return Part(headed, links, is_evidence=True, needs_run=True)


def _outcome(test: StressTest) -> list[Block]:
    requirements = test.report.requirements
    required = dict.fromkeys(requirement.label for requirement in requirements)
    unmet = [requirement for requirement in requirements if requirement.verdict != Verdict.PASS]
    return [
        blocks.text(f"{labelled(test.title, in_sentence(verdict_name(test.verdict)))}. {test.summary}"),
        requirements_table(unmet, _("Requirements that were not met, or not tested")),
        blocks.facts([(_("What the plan requires it to withstand"), "\n".join(required))]),
    ]


@_stressed
def in_brief(test: StressTest, cycle: Cycle) -> list[Block]:
    """What did not hold, whether or not the plan requires it to."""
    weak = dict.fromkeys(
        sweep.boundary
        for sweep in test.report.sweeps
        if any(point.verdict != Verdict.PASS for chart in sweep.charts for point in chart.points)
    )
    return [
        blocks.note(test.report.in_a_word),
        *_outcome(test),
        blocks.facts([(_("Where the limits stop holding"), "\n".join(weak))]),
        blocks.bullets(test.report.notes),
    ]


@_stressed
def in_full(test: StressTest, cycle: Cycle) -> list[Block]:
    report = test.report
    drawn = [
        blocks.chart(
            chart.stored(),
            "sweep",
            labelled(sweep.title, with_bands_shown(sweep.group)) if sweep.group else sweep.title,
        )
        for sweep in report.sweeps
        if sweep.is_required
        for chart in sweep.charts[:1]
    ]
    boundaries = [
        (sweep.title, with_bands_shown(sweep.group) or _("Everyone"), sweep.boundary)
        for sweep in report.sweeps
    ]
    actions = [
        (
            correction.opened,
            blocks.cell(correction.action.finding, correction.action.test.run.title),
            correction.response or _("None recorded"),
            correction.status_name,
        )
        for correction in selectors.corrections(cycle)
    ]
    return [
        blocks.text(report.method),
        *_outcome(test),
        *report.tables(),
        *(blocks.side_by_side(drawn[at : at + 2]) for at in range(0, min(len(drawn), _MOST_CHARTS), 2)),
        blocks.table(
            [_("Scenario"), _("Group"), _("Where the limits stop holding")],
            boundaries,
            caption=_("Every scenario that was tried"),
        ),
        blocks.bullets(report.notes),
        blocks.table(
            [pgettext("date of opening", "Opened"), _("Failure"), _("Response"), _("Status")],
            actions,
            detailed=[1],
            caption=_("Corrective actions"),
        ),
    ]


@results.measured
def generated(sources: Sources) -> list[Block]:
    """Where any generated rows came from."""
    uses = {
        _("Tested on generated rows"): sources.run.dataset,
        _("Also trained on generated rows"): sources.run.top_up,
    }
    facts = [
        (use, blocks.cell(dataset.title, _origin(dataset)))
        for use, dataset in uses.items()
        if dataset and dataset.upload.generated
    ]
    cleared = Upload.objects.filter(
        cycle__project=sources.cycle.project_id, seq__lt=sources.run.seq, unmarked_because__isnull=False
    )
    facts += [
        (_("Marked as generated, then declared real"), blocks.cell(upload.name, str(upload.unmarked_because)))
        for upload in cleared
    ]
    return [blocks.facts(facts)]


def _origin(dataset: DatasetVersion) -> str:
    if (made := selectors.generation_of(dataset)) is None:
        return _("Uploaded as generated. This project has no record of how it was made.")
    recipe = made.assessment.recipe
    return _("{summary}, from {origin} (seed {seed})").format(
        summary=recipe.summary, origin=made.generation.origin, seed=recipe.seed
    )


@without_advice()
def others(cycle: Cycle) -> list[Block]:
    rows = [(test.title, test.summary, verdict_name(test.verdict)) for test in selectors.other_tests(cycle)]
    return blocks.titled(
        _("Other stress tests in this cycle"),
        blocks.table([_("Test"), _("Finding"), _("Verdict")], rows, verdicts=[2]),
    )


def lowered(plan: Plan) -> Iterator[str]:
    """Each stress level that was lowered after results existed, up to this version of the plan."""
    if plan.version == 1:
        return
    so_far = Plan.objects.filter(cycle__project=plan.cycle.project_id, version__lte=plan.version)
    for before, after in pairwise(so_far):
        amounts = {each["key"]: each["amount"] for each in after.content["stress"]}
        for was in before.content["stress"]:
            if after.after_results and after.stress.get(was["key"], 0) < was["level"]:
                if was["key"] in amounts:
                    words = _(
                        "{scenario}: the limits had to hold up to {before}, and from version "
                        "{version} of the plan only up to {after}."
                    )
                else:
                    words = _(
                        "{scenario}: the limits had to hold up to {before}, and from version "
                        "{version} of the plan not at all."
                    )
                yield words.format(
                    scenario=shown(was["label"]),
                    before=shown(was["amount"]),
                    version=after.version,
                    after=shown(amounts.get(was["key"], "")),
                )
