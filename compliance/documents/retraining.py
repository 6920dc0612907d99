"""What documents say of a retrain that kept earlier approvals."""

from django.utils.translation import gettext as _

from compliance.documents.outline import part
from compliance.documents.sources import Sources
from compliance.retraining import comparing, selectors
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block


def disclosed(sources: Sources) -> list[str]:
    if (retrain := sources.retrain) is None:
        return []
    release = retrain.predecessor
    told = [
        _(
            "This model, “{name}”, is a retrain of the one in release {number}, “{release}”. Run {run} "
            "tested it. The team's answers and statements were written before it, and any figure or "
            "version in them may be an earlier model's."
        ).format(name=retrain.name, number=release.number, release=release.name, run=retrain.run.number)
    ]
    if selectors.planned_changes(release):
        told.append(
            _(
                "The team holds it to be a change that was planned in advance (Art 43(4)), so the "
                "earlier conformity assessment and judgements of risk are carried over."
            )
        )
    return [" ".join(told)]


def on_the_declaration(sources: Sources) -> list[str]:
    """Annex V fixes its content, so this is added on issuing."""
    if (retrain := sources.retrain) is None or (run := selectors.assessed_run(sources.cycle)) is None:
        return []
    return [
        _(
            "The conformity assessment was made on run {number}. This copy is issued for “{name}” (run "
            "{other_number}), a retrain that the provider holds to be planned in advance (Art 43(4))."
        ).format(number=run.number, name=retrain.name, other_number=retrain.run.number)
    ]


@part(is_evidence=True)
def compared(sources: Sources) -> list[Block]:
    if (retrain := sources.retrain) is None:
        return []
    title = _("The retrain “{name}” beside release {number}").format(
        name=retrain.name, number=retrain.predecessor.number
    )
    return [blocks.heading(title), *blocks.flat(comparing.laid_out(retrain))]


@part()
def version(sources: Sources) -> list[Block]:
    if (retrain := sources.retrain) is None:
        return []
    return [
        blocks.facts(
            [
                (
                    _("Model"),
                    _("“{name}”, retrained from release {number}").format(
                        name=retrain.name, number=retrain.predecessor.number
                    ),
                )
            ]
        )
    ]


@part()
def older_tests(sources: Sources) -> list[Block]:
    retrain, statement = sources.retrain, sources.statements.get("robustness")
    if retrain and statement and statement.seq < retrain.predecessor.seq:
        return [
            blocks.text(_("The statement on other tests is about an earlier model, and was not renewed."))
        ]
    return []
