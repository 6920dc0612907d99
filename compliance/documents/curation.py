"""Parts that present the curation log and the rater audits. They print only the gate's evidence."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance.documents.outline import Link, part
from compliance.documents.sources import Sources
from experimenter.core.observations.naming import named
from experimenter.core.reports import curation as waterfalls
from experimenter.core.reports import raters as rated
from experimenter.labels import selectors
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.formats import figure
from fbd_engine.core.phases import Phase

_DEVELOPMENT: Link = [N_("Development"), "phase", Phase.DEVELOPMENT.value]


@part([N_("Curation log"), "curation"], is_evidence=True, needs_run=True)
def log(sources: Sources) -> list[Block]:
    pipeline = selectors.Pipeline(sources.cycle, sources.run.dataset, sources.run)
    if not pipeline.log:
        return _removal(sources)
    rows, prompts = [], []
    for name, step in pipeline.named_steps:
        counts = _("{rows_before:,} to {rows:,} rows") if step.is_change else _("{rows:,} rows")
        how = _("Made here") if step.made_here else _("Declared by the team")
        title = blocks.cell(str(name), how, counts.format(**vars(step.counts)))
        rows.append((title, step.what_was_done, step.decided_by, step.reason))
        prompts.append((_("{step}: the model").format(step=name), step.model))
        prompts.append((_("{step}: its prompt").format(step=name), step.prompt))
    table = blocks.table([_("Step"), _("What was done"), _("Who decided"), _("Why")], rows, detailed=[0])
    parts = [blocks.heading(_("Curation log")), table, blocks.facts(prompts)]
    if pipeline.is_miscounted:
        stale = _(
            "The columns were given other meanings after the last step, so these counts are not the run's."
        )
        parts.append(blocks.text(stale))
    return parts + blocks.flat(map(waterfalls.section, pipeline.waterfall)) + _removal(sources)


def _removal(sources: Sources) -> list[Block]:
    """A curation step that the run's mitigation took, and that the log therefore lacks."""
    run = sources.run
    if run.removal is None:
        return []
    counts = [group["values"] for group in named(run.removal, run.dataset.group_names).values["by_group"]]
    rows = [
        (
            *(each["by"][0], each["group"], each["outcome"]),
            *(figure(each["rows"], ","), figure(each["removed"], ",")),
            figure(each["removed"] / each["rows"], ".1%"),
        )
        for each in counts
    ]
    columns = [_("Column"), _("Group"), _("Outcome"), _("Training rows"), _("Removed"), _("Share")]
    words = _(
        "Run {number} ranked its {rows:,} training rows by how much they harmed the worst-served group, and "
        "removed the top {removed:,}. No test row was removed, or played a part in choosing them. An "
        "improvement does not prove that their labels were wrong."
    )
    return [
        blocks.heading(_("Rows removed before training")),
        blocks.text(words.format(number=run.number, **run.removal.values)),
        blocks.table(columns, rows, numbers=[3, 4, 5]),
    ]


@part(_DEVELOPMENT, is_evidence=True)
def raters(sources: Sources) -> list[Block]:
    findings, parts = selectors.rater_findings(sources.cycle).values(), []
    for audit in dict.fromkeys(finding.audit for finding in findings):
        result = audit.result.examined
        # Single raters' figures stay out of a document that leaves the organisation.
        parts += [
            rated.check_section(result, finding.conclusion) for finding in findings if finding.audit == audit
        ]
        origin = _("From rater audit {number}: {name}, result {digest}.")
        parts += [
            *rated.built_labels(result),
            blocks.bullets(map(str, result.warnings)),
            blocks.note(
                origin.format(number=audit.number, name=audit.file.name, digest=audit.result.digest[:16])
            ),
        ]
    if (
        not findings
        and selectors.plans_raters(sources.cycle)
        and (stated := selectors.no_ratings(sources.cycle))
    ):
        sentence = _("The team states that there are no ratings to audit. {reason}").format(
            reason=stated.reason
        )
        parts += [blocks.heading(_("Raters")), blocks.text(sentence)]
    return blocks.flat(parts)
