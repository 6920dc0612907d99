"""Parts that present the model, and the attempts that it was chosen from."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from compliance.documents import results
from compliance.documents.outline import Link, Part
from compliance.documents.sources import Sources
from experimenter import selectors
from experimenter.core.observations.naming import named
from experimenter.core.reports import experiments
from experimenter.core.reports.words import Words
from experimenter.models import Run
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from synthetic.probes import presenting
from synthetic.probes import selectors as probes


def tried(run: Run) -> str:
    """The more attempts there were, the more a pass may be luck. Exploring adds to them, so it comes late."""
    selection = run.selection()
    made = ngettext(
        "The team made {count:,} run in this cycle, and put run {number} forward.",
        "The team made {count:,} runs in this cycle, and put run {number} forward.",
        selection.runs,
    )
    sentences = [made.format(count=selection.runs, number=run.number)]
    if selection.comparisons:
        compared = ngettext(
            "It also compared {count:,} candidate on validation rows.",
            "It also compared {count:,} candidates on validation rows.",
            selection.candidates,
        )
        sentences.append(compared.format(count=selection.candidates))
    if run.comparison and run.was_recommended:
        sentences.append(_("Comparison {number} recommended it.").format(number=run.comparison.number))
    elif run.comparison:
        sentences.append(_("Comparison {number} did not recommend it.").format(number=run.comparison.number))
    return " ".join(sentences)


@results.measured
def model(sources: Sources) -> list[Block]:
    run, nomination = sources.run, selectors.nomination(sources.cycle)
    facts = experiments.model_facts(
        run.experiment, run.description, run.seed, run.declared_inputs, run.origin
    ) or [
        (_("Model"), _("A system built elsewhere, known by its recorded output")),
        (_("Inputs"), experiments.declared_inputs(run.declared_inputs or [])),
    ]
    if tested := probes.behind(run):
        facts = [(_("Model"), _("A language model behind a prompt")), *presenting.facts(tested.probe)]
    reason = nomination.reason if nomination and nomination.run == run else ""
    return [blocks.facts([*facts, (_("Why it was put forward"), reason)])]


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
    title = _("What drives the decisions") if explained.output == "decision" else _("What drives the numbers")
    return [
        *experiments.drivers(explained, words, title),
        experiments.group_swaps(explained),
    ]


def _leaderboard(sources: Sources) -> list[Block]:
    if (tested := probes.behind(sources.run)) and tested.found.tried:
        compared = presenting.comparison(tested.probe.outlined, tested.found)
        return [blocks.heading(_("The prompts that it was chosen from")), *compared]
    comparison = sources.run.comparison
    if comparison is None:
        return []
    report, number = comparison.report(), comparison.number
    if report.output == "decision":
        caption = _("Accuracy against the gap (comparison {number})")
    else:
        caption = _("The cost against the gap (comparison {number})")
    return [
        blocks.heading(_("The candidates that it was chosen from")),
        blocks.text(f"{comparison.title}. {report.outcome}"),
        *report.chart(caption.format(number=number)),
        report.table(
            _("On validation rows, not the held-out test (comparison {number})").format(number=number),
            alone=True,
        ),
        *report.other_gaps(),
    ]


def _links(sources: Sources) -> list[Link]:
    comparison = sources.run.comparison
    return (
        [[_("Comparison {number}").format(number=comparison.number), "comparison", str(comparison.pk)]]
        if comparison
        else []
    )


leaderboard = Part(_leaderboard, _links, is_evidence=True, needs_run=True)
