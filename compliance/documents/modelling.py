"""Parts that present the model, and the attempts that it was chosen from."""

from compliance.documents import results
from compliance.documents.outline import Link, Part
from compliance.documents.sources import Sources
from experimenter import selectors
from experimenter.core.reports import experiments
from experimenter.core.reports.naming import named
from experimenter.core.reports.words import Words
from experimenter.models import Run
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.text import counted
from synthetic.probes import presenting
from synthetic.probes import selectors as probes


def tried(run: Run) -> str:
    """The more attempts there were, the more a pass may be luck. Exploring adds to them, so it comes late."""
    selection = run.selection()
    words = f"The team made {counted(selection.runs, 'run')} in this cycle, and put run {run.number} forward."
    if selection.comparisons:
        words += f" It also compared {counted(selection.candidates, 'candidate')} on validation rows."
    if run.comparison and run.was_recommended:
        words += f" Comparison {run.comparison.number} recommended it."
    elif run.comparison:
        words += f" Comparison {run.comparison.number} did not recommend it."
    return words


@results.measured
def model(sources: Sources) -> list[Block]:
    run, nomination = sources.run, selectors.nomination(sources.cycle)
    facts = experiments.model_facts(
        run.experiment, run.description, run.seed, run.declared_inputs, run.origin
    ) or [
        ("Model", "A system built elsewhere, known by its recorded output"),
        ("Inputs", experiments.declared_inputs(run.declared_inputs or [])),
    ]
    if tested := probes.behind(run):
        facts = [("Model", "A language model behind a prompt"), *presenting.facts(tested.probe)]
    reason = nomination.reason if nomination and nomination.run == run else ""
    return [blocks.facts([*facts, ("Why it was put forward", reason)])]


@results.measured
def explanation(sources: Sources) -> list[Block]:
    explained, words = (
        named(sources.run.experiment, sources.run.dataset.group_names).explanation,
        Words(**sources.run.dataset.words),
    )
    if explained is None:
        return []
    if sources.run.declared_inputs is not None:
        return [experiments.beyond_scores(explained)]
    return [
        *experiments.drivers(explained, words, f"What drives the {explained.output}s"),
        experiments.group_swaps(explained),
    ]


def _leaderboard(sources: Sources) -> list[Block]:
    if (tested := probes.behind(sources.run)) and tested.found.tried:
        compared = presenting.comparison(tested.probe.outlined, tested.found)
        return [blocks.heading("The prompts that it was chosen from"), *compared]
    comparison = sources.run.comparison
    if comparison is None:
        return []
    report, number = comparison.report(), comparison.number
    weighed = "Accuracy" if report.output == "decision" else "The cost"
    return [
        blocks.heading("The candidates that it was chosen from"),
        blocks.text(f"{comparison.title}. {report.outcome}"),
        *report.chart(f"{weighed} against the gap (comparison {number})"),
        report.table(f"On validation rows, not the held-out test (comparison {number})", alone=True),
        *report.other_gaps(),
    ]


def _links(sources: Sources) -> list[Link]:
    comparison = sources.run.comparison
    return [[f"Comparison {comparison.number}", "comparison", str(comparison.pk)]] if comparison else []


leaderboard = Part(_leaderboard, _links, is_evidence=True, needs_run=True)
