"""The findings for a reader with no training in statistics or law. It asks the team for nothing."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_
from django.utils.translation import pgettext

from compliance.documents import deployer, evidence, operation, results, stress
from compliance.documents.outline import Item, Outline, answers, fixed, part
from compliance.documents.sources import Sources
from fairbridge.core.wording import in_sentence
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import listed
from fbd_engine.core.verdicts import Verdict, verdict_name


@part()
def _reading(sources: Sources) -> list[Block]:
    terms = [
        (
            verdict_name(Verdict.PASS),
            _(
                "Even allowing for chance, the differences are within the limit. A pass does not speak "
                "for a group that is too small to judge."
            ),
        ),
        (verdict_name(Verdict.FAIL), _("Even allowing for chance, a difference is beyond the limit.")),
        (
            verdict_name(Verdict.INCONCLUSIVE),
            _(
                "The test cannot tell. It has too few cases, or its data could hide a difference. This "
                "is not a pass."
            ),
        ),
        (
            verdict_name(Verdict.NOT_COMPUTABLE),
            _("The data lacks something that the check needs. This is not a pass either."),
        ),
        (
            _("95% interval"),
            _(
                "A test sees only some people, so each figure could be a little off. The interval is the "
                "range that fits what was seen."
            ),
        ),
    ]
    return [blocks.facts(terms)]


@part()
def _unit(sources: Sources) -> list[Block]:
    points = (_("A gap of 10 points"), _("Out of every 100 people, 10 more in one group than in another."))
    spread = (
        pgettext("standard deviation", "SD"),
        _(
            "Standard deviation: how far results typically lie from their average. A gap of 0.5 SD is "
            "half that distance."
        ),
    )
    units = [spread if sources.run.dataset.as_roles().output == "number" else points]
    if any(METRICS[metric].comparison == "multiple" for metric in sources.run.plan.limits):
        units.append(
            (_("1.25 times"), _("For every 4 people in one group, 5 in another group of the same size."))
        )
    return [blocks.facts(units)]


@results.measured
def _found(sources: Sources) -> list[Block]:
    report = sources.report
    parts = [
        blocks.text(_("In each chart, a dot is a group's figure and the line through it is its interval."))
    ]
    for grouping in report.groupings:
        is_doubted = grouping.verdict == Verdict.PASS and sources.run.doubts
        verdict = verdict_name(Verdict.INCONCLUSIVE if is_doubted else grouping.verdict)
        parts += [
            blocks.heading(
                _("By {columns}: {verdict}").format(columns=listed(grouping.by), verdict=in_sentence(verdict))
            ),
            report.chart(grouping),
            *report.rates(grouping, most=2),
        ]
    return [*parts, *results.beyond_means(sources), blocks.bullets(results.cautions(sources))]


@results.measured
def _remedy(sources: Sources) -> list[Block]:
    return sources.report.before_and_after(judged_only=True)


OUTLINE = Outline(
    "fairness_report",
    N_("How the system treats different groups of people, in plain words"),
    N_("The findings in plain words, for managers, staff and the people affected."),
    [
        Item(
            "",
            N_("What the system does, and to whom"),
            answers("purpose", "affected_people", "benefit_over_alternatives"),
        ),
        Item(
            "",
            N_("What was checked"),
            fixed(
                blocks.text(
                    N_(
                        "The team chose what to compare between groups, and how large a difference it "
                        "would accept. The law sets no such number, so meeting a limit does not settle "
                        "whether the system is just or lawful."
                    )
                )
            ),
            evidence.limits,
        ),
        Item("", N_("How to read the results"), _reading, _unit),
        Item("", N_("What was found"), _found),
        Item(
            "",
            N_("What was done about it, and at what cost"),
            answers("model_trade_offs", "proxy_response"),
            deployer.suppliers_work(
                N_(
                    "The system was bought in. Changing its design is its supplier's work, and is "
                    "not described here."
                )
            ),
            _remedy,
            stress.in_brief,
        ),
        Item(
            "",
            N_("What these tests cannot tell"),
            answers("model_limits", "data_gaps", "data_gap_remedy"),
            evidence.grounds,
        ),
        Item(
            "",
            N_("If a decision affects you"),
            answers("human_review", "redress_options", "complaints_process"),
        ),
        Item("", N_("What happens next"), operation.schedule, operation.response),
    ],
    needs_run=True,
)
