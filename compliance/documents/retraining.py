"""What documents say of a retrain that kept earlier approvals."""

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
        f"This model, “{retrain.name}”, is a retrain of the one in release {release.number}, "
        f"“{release.name}”. Run {retrain.run.number} tested it. The team's answers and statements were "
        "written before it, and any figure or version in them may be an earlier model's."
    ]
    if selectors.planned_changes(release):
        told.append(
            "The team holds it to be a change that was planned in advance (Art 43(4)), so the earlier "
            "conformity assessment and judgements of risk are carried over."
        )
    return [" ".join(told)]


def on_the_declaration(sources: Sources) -> list[str]:
    """Annex V fixes its content, so this is added on issuing."""
    if (retrain := sources.retrain) is None or (run := selectors.assessed_run(sources.cycle)) is None:
        return []
    return [
        f"The conformity assessment was made on run {run.number}. This copy is issued for “{retrain.name}” "
        f"(run {retrain.run.number}), a retrain that the provider holds to be planned in advance (Art 43(4))."
    ]


@part(is_evidence=True)
def compared(sources: Sources) -> list[Block]:
    if (retrain := sources.retrain) is None:
        return []
    title = f"The retrain “{retrain.name}” beside release {retrain.predecessor.number}"
    return [blocks.heading(title), *blocks.flat(comparing.laid_out(retrain))]


@part()
def version(sources: Sources) -> list[Block]:
    if (retrain := sources.retrain) is None:
        return []
    return [
        blocks.facts([("Model", f"“{retrain.name}”, retrained from release {retrain.predecessor.number}")])
    ]


@part()
def older_tests(sources: Sources) -> list[Block]:
    retrain, statement = sources.retrain, sources.statements.get("robustness")
    if retrain and statement and statement.seq < retrain.predecessor.seq:
        return [blocks.text("The statement on other tests is about an earlier model, and was not renewed.")]
    return []
