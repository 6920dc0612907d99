"""The plan of Art 72. The Act lists no headings for it, so these follow from the duties that it serves."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance.documents import evidence, operation, registers
from compliance.documents.outline import Item, Outline, Part, answers, fixed, part, stated
from compliance.documents.outlines import exemptions
from compliance.documents.provider import if_required, otherwise
from compliance.documents.sources import Sources
from experimenter.core.reports import monitoring_method
from experimenter.monitoring.repeats import repeated
from experimenter.monitoring.series import not_monitored, obstacle
from fairbridge.core.accuracy import in_words
from fairbridge.core.wording import shown
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.text import listed


def _stands_alone(sources: Sources) -> str:
    statement = sources.statements.get("interactions")
    return (
        _("The team states that the system works with no other.")
        if statement and not statement.applies
        else ""
    )


@part()
def _analysis(sources: Sources) -> list[Block]:
    if not sources.is_tested:
        return [
            blocks.text(
                _(
                    "The system was not tested here, so this product gathers no live results and raises "
                    "no alert. The team reviews it on schedule, and records any failure as an incident."
                )
            )
        ]
    if repeated(sources.run):
        return [
            blocks.text(
                _(
                    "No live decisions are gathered. The released prompt is put to the model again on "
                    "the cases that it was judged on, and each repeat is judged by itself against the "
                    "limits below. An alert is raised for a broken limit, a new doubt, a clear change in "
                    "the share of favourable answers, or an endpoint that names another model. A repeat "
                    "cannot show a change in the people who apply, or in the prompt that is really used."
                )
            )
        ]
    if obstacle(sources.run):
        return [
            blocks.text(
                _(
                    "The system's results are not sent to this product, which tests none for drift. The "
                    "team tests it again against the limits below, and records any failure as an "
                    "incident."
                )
            )
        ]
    output, method = sources.run.audit.output, []
    if limits := not_monitored(sources.run):
        method.append(
            _("Only a test set can show these limits, so they are not monitored: {limits}.").format(
                limits=listed(limits)
            )
        )
    return [
        blocks.text(
            _(
                "{gathered} Each period is judged by the plan of the release in service, and each change in "
                "the latest result enters the audit trail."
            ).format(gathered=monitoring_method.gathered(output))
        ),
        blocks.bullets([*monitoring_method.method(output), *method]),
    ]


@part(needs_run=True)
def _scope_of_limits(sources: Sources) -> list[Block]:
    return [
        blocks.text(
            _(
                "These are the limits that the release was tested against (Art 9(8) and 10). The other "
                "requirements of Chapter III, Section 2 are not measured in this way, and are for each "
                "re-evaluation to consider."
            )
        )
    ]


@part()
def _beyond_limits(sources: Sources) -> list[Block]:
    words = _(
        "Those are the limits on gaps between groups (Art 9(8) and 10). The provider watches the "
        "other requirements of Chapter III, Section 2 as set out below. No alert is raised for them "
        "automatically."
    )
    if threshold := sources.plan.accuracy:
        measure = sources.answers.get("accuracy_metric", shown(threshold["label"])).rstrip(".")
        words += " " + _("Before release, accuracy had to be {threshold}, measured as “{measure}”.").format(
            threshold=in_words(threshold), measure=measure
        )
    return [blocks.text(words)]


OUTLINE = Outline(
    "post_market_plan",
    N_("Regulation (EU) 2024/1689, Article 72"),
    N_("How the provider watches the system in service, and what happens when it falls short."),
    [
        Item(
            "Art 72(1)",
            N_("The monitoring system"),
            operation.schedule,
            stated("proportionality", labelled=True),
        ),
        Item(
            "Art 72(2) data",
            N_("Data gathered, and its analysis"),
            _analysis,
            evidence.grounds,
            answers("data_gap_remedy"),
        ),
        Item(
            "Art 72(2) compliance",
            N_("How the results are checked against the requirements"),
            evidence.limits,
            otherwise(_scope_of_limits),
            *if_required(
                _beyond_limits,
                fixed(blocks.heading(N_("Accuracy, data, robustness and security (Art 10 and 15)"))),
                stated("watch_accuracy", "watch_inputs", "watch_security"),
                fixed(blocks.heading(N_("Oversight, and risks in use (Art 9, 13 and 14)"))),
                stated("watch_oversight", "watch_complaints", "watch_misuse"),
            ),
        ),
        Item(
            "Art 72(2) interaction",
            N_("Interaction with other AI systems"),
            stated("interactions", "interaction_monitoring"),
            unless=_stands_alone,
        ),
        Item(
            "Art 72(2) exclusion",
            N_("Law-enforcement data"),
            stated("operational_data"),
            unless=exemptions.not_for_police,
        ),
        Item(
            "Art 72(3)",
            N_("The file that this plan belongs to"),
            *if_required(stated("provider", labelled=True)),
            stated("version", labelled=True),
            Part(lambda _sources: [blocks.late("annex_iv")]),
        ),
        Item("Art 72(4)", N_("Existing plans"), stated("merged_plan")),
        Item(
            "Art 9(2)(c)",
            N_("How findings reach risk management"),
            fixed(
                blocks.text(
                    N_(
                        "A broken limit, or the date for review, opens a re-evaluation. It ends only "
                        "when a reviewer approves a decision to continue, to retire the system, or to "
                        "open a new cycle in which the risks below are assessed again."
                    )
                )
            ),
            registers.harms,
        ),
        Item("Art 12(2)(b)", N_("Logs that support monitoring"), stated("logs")),
        Item("Art 15(4)", N_("Feedback loops"), stated("feedback_loops"), unless=exemptions.does_not_learn),
        Item(
            "Art 20", N_("Corrective action"), operation.response, stated("corrective_action", labelled=True)
        ),
        Item("Art 26(5)", N_("Reports from deployers"), stated("field_reports")),
        Item(
            "Art 17(1)(i)",
            N_("Serious incidents"),
            stated("incident_procedure"),
            fixed(
                blocks.note(
                    N_(
                        "A serious incident must be reported at once (Art 73). The last day is 15 days "
                        "after it becomes known, or 10 days for a death. It is 2 days for a widespread "
                        "infringement or a disruption of critical infrastructure."
                    )
                )
            ),
        ),
    ],
    statutory=True,
)
