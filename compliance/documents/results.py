"""Parts that present the nominated run. Every figure carries the name of its run."""

from collections.abc import Callable
from functools import wraps

from compliance.documents.outline import Part
from compliance.documents.sources import Sources
from experimenter import causes
from experimenter.core.observations.shaping import as_shaped
from experimenter.core.reports.experiments import finding_sentences, inputs_of, use_of_rows
from experimenter.core.reports.naming import named
from experimenter.core.reports.roles import role_facts
from experimenter.core.reports.rounding import share
from experimenter.core.stats.results import Estimate
from experimenter.models import Run
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.messages import without_advice
from fbd_engine.core.text import listed, quoted
from fbd_engine.core.verdicts import Verdict, verdict_name
from synthetic.probes.selectors import behind

METHOD = (
    "A limit is met only if every gap is within it, even allowing for chance. It is broken only if a gap is "
    "beyond it, even allowing for chance and for the number of comparisons. Anything else is inconclusive, "
    "and so is a gap within its limit if the rows could hide a breach. A group of fewer than 30 rows can "
    "break a limit, but a pass does not speak for it. The team set these limits itself, so a pass is not a "
    "finding that the system is lawful."
)
_INTERVALS = {
    "decision": "Rates carry 95% Wilson intervals.",
    **dict.fromkeys(
        ("number", "ranking"),
        "Figures carry 95% intervals, which allow for items from one source where a column names it.",
    ),
    "reply": (
        "Gaps are measured within cases, with Bonett and Price's 95% intervals. A case counts once, however "
        "often it was asked, and a refusal counts as not favourable."
    ),
}
_MOST_GROUPS = 50


def source(run: Run) -> Block:
    """Names the run behind the figures above it. On screen it leads on to the plan and the answers."""
    words = f"Source: {run.title}, judged by version {run.plan.version} of the plan."
    return blocks.note(words) | {"run": str(run.pk)}


def measured(build: Callable[[Sources], list[Block]]) -> Part:
    """Makes a part of a function that presents the run, and names that run in each caption and at the end."""

    @wraps(build)
    @without_advice()
    def with_source(sources: Sources) -> list[Block]:
        parts = [
            block | {"caption": f"{block['caption']} (run {sources.run.number})"}
            if block.get("caption")
            else block
            for block in build(sources)
            if block.get("items", True)
        ]
        return [*parts, source(sources.run)] if parts else []

    return Part(
        with_source,
        lambda sources: [[f"Run {sources.run.number}", "run", str(sources.run.pk)]],
        is_evidence=True,
        needs_run=True,
    )


def cautions(sources: Sources) -> list[str]:
    """For the foot of tables whose own verdicts may be better than the run's."""
    if doubts := sources.run.doubts:
        return [f"{doubts} So these figures are not a pass, whatever their gaps.", *sources.report.warnings]
    return sources.report.warnings


@without_advice()
def headline(sources: Sources) -> list[Block]:
    if untested := sources.candidate.untested:
        return [blocks.heading("Testing"), blocks.text(str(untested))]
    title = "Result against the plan, before release" if sources.reported else "Result against the plan"
    return [blocks.heading(title), sources.report.summary(), *_split(sources.run), source(sources.run)]


def _split(run: Run) -> list[Block]:
    """The plan's one limit that the run's own verdict leaves out."""
    if (found := causes.finding(run)) is None or found[0] not in list(Verdict):
        return []
    return [blocks.text(f"Direct and unjustified parts: {verdict_name(found[0]).lower()}. {found[1]}")]


def beyond_means(sources: Sources) -> list[Block]:
    """Coverage, pairs and templates qualify a numeric result, so the short documents have them too."""
    if not sources.is_numeric:
        return []
    report = sources.report
    tables = (block for grouping in report.groupings for block in report.further_tables(grouping))
    return [*tables, blocks.bullets(report.further_sentences())]


@measured
def in_full(sources: Sources) -> list[Block]:
    report = sources.report
    return [
        blocks.heading("Result"),
        blocks.text(f"{_INTERVALS[report.audit.output]} {METHOD}"),
        report.summary(),
        *report.before_and_after(),
        *blocks.flat(report.section(grouping) for grouping in report.groupings),
        *blocks.titled("Beyond the gaps", blocks.bullets(report.further_sentences())),
        *blocks.titled("Rows and notes", blocks.bullets([report.rows_used, *cautions(sources)])),
    ]


@measured
def by_group(sources: Sources) -> list[Block]:
    report = sources.report
    return [
        report.chart(report.featured),
        *(block for grouping in report.groupings for block in report.rates(grouping)),
        *beyond_means(sources),
        blocks.bullets(cautions(sources)),
    ]


@measured
def outcome(sources: Sources) -> list[Block]:
    return [sources.report.summary(), *_split(sources.run)]


@measured
def accuracy(sources: Sources) -> list[Block]:
    report, rows = sources.report, sources.report.audit.rows
    sentences = [report.accuracy]
    measured = report.audit.overall.get("accuracy")
    if isinstance(measured, Estimate) and rows.with_outcome < rows.used and not rows.people:
        known = rows.with_outcome / rows.used
        least, most = share(measured.value * known), share(measured.value * known + 1 - known)
        sentences.append(f"Over all cases, it could be anything from {least} to {most}.")
    return [blocks.text(" ".join([*sentences, report.rows_used]))]


def split(run: Run) -> str:
    held_out = "The team states that the system was not built on these rows."
    if run.experiment.split is None:
        return held_out
    if run.origin:
        return f"{run.origin.rows(run.experiment.split, run.seed)} {held_out}"
    rows = f"{use_of_rows(run.experiment.split, run.seed)}."
    return f"{rows} {held_out}" if run.is_outside_system else rows


@measured
def procedure(sources: Sources) -> list[Block]:
    run = sources.run
    libraries = ", ".join(f"{name} {version}" for name, version in sorted(run.result.libraries.items()))
    return [
        blocks.facts(
            [
                ("Run", f"{run.title}, finished on {run.result.created:%Y-%m-%d}"),
                ("Plan", f"Version {run.plan.version}, adopted on {run.plan.created:%Y-%m-%d}"),
                ("Data", run.dataset.title),
                ("Rows", split(run)),
                ("Libraries", libraries),
                ("Digest of the result", sources.result_digest),
            ]
        )
    ]


@measured
def inputs(sources: Sources) -> list[Block]:
    run = sources.run
    names = inputs_of(run.experiment, run.declared_inputs, run.origin)
    return [
        blocks.facts(
            [
                ("Inputs", "A prompt, filled in with each case" if behind(run) else names),
                ("Data", f"{run.dataset.title}: {run.dataset.summary['rows']:,} rows"),
                ("Use of those rows", split(run)),
            ]
        )
    ]


@measured
def dataset(sources: Sources) -> list[Block]:
    run = sources.run
    data, roles = run.dataset, run.dataset.as_roles()
    grounds = {ground["key"]: ground["label"] for ground in run.plan.content["attributes"]}
    top_k = run.audit.measure.top_k if run.audit.measure else None
    direction = "below" if roles.lower_is_favourable else "at or above"
    decided = roles.favourable_decision or roles.favourable
    renamed = [
        f"{column}: “{old}” to “{new}”"
        for column, names in roles.rename.items()
        for old, new in names.items()
    ]
    called = [
        f"{column} {label} is “{name}”"
        for column, names in roles.group_names.items()
        for label, name in names.items()
    ]
    return [
        blocks.facts(
            [
                ("Dataset", data.title),
                ("SHA-256 of the file", data.upload.sha256),
                ("Size", f"{data.summary['rows']:,} rows, {data.summary['columns']} columns"),
                (
                    "Outcome",
                    f"{roles.outcome}; favourable: {quoted(list(roles.favourable))}"
                    if roles.outcome
                    else ("" if sources.is_numeric else "None"),
                ),
                (
                    "Measure",
                    f"{roles.value}; {'lower' if roles.lower_is_favourable else 'higher'} is better"
                    if roles.value
                    else "",
                ),
                ("What really happened", roles.actual or ""),
                ("Earlier version's measure", roles.versus or ""),
                ("Rank", f"{roles.rank}; the top is {top_k} places" if roles.rank else ""),
                ("Ranked list", roles.ranking or ""),
                ("Source of each item", roles.cluster or ""),
                ("Matched pairs", roles.pair or ""),
                ("Template", roles.template or ""),
                (
                    "Recorded decision",
                    f"{roles.decision}; favourable: {quoted(list(decided))}"
                    if roles.decision and not run.learner
                    else "",
                ),
                (
                    "Cutoff",
                    f"{roles.score} {direction} {roles.cutoff:g} is favourable"
                    if roles.cutoff is not None and not (roles.decision or run.learner)
                    else "",
                ),
                (
                    "Sensitive columns",
                    "; ".join(f"{column} ({grounds.get(key, key)})" for key, column in data.grounds.items()),
                ),
                ("People in each row", roles.count or ""),
                *role_facts(roles, ("where", "selected", "not_selected", "weight", "unknown", "probability")),
                ("Second table", f"{data.join.summary}. SHA-256: {data.join.sha256}" if data.join else ""),
                ("Renamed", "; ".join(renamed)),
                ("Groups' names", "; ".join(called)),
                ("Legitimate factors", ", ".join(roles.given)),
                ("Read as “not known”", quoted(list(roles.missing))),
            ]
        ),
        blocks.bullets(map(str, data.notes)),
    ]


@measured
def representation(sources: Sources) -> list[Block]:
    rows = []
    for column, counts in sources.run.dataset.summary["groups"].items():
        ordered, total = sorted(counts, key=lambda group: -group[1]), sum(size for _, size in counts)
        if rest := ordered[_MOST_GROUPS:]:
            ordered = [*ordered[:_MOST_GROUPS], (f"{len(rest):,} smaller groups", sum(n for _, n in rest))]
        names = sources.run.dataset.group_names.get(column, {})
        rows += [
            (
                column,
                "Not recorded" if label is None else names.get(label, label),
                f"{n:,}",
                f"{n / total:.1%}",
            )
            for label, n in ordered
        ]
    unit = "People" if as_shaped(sources.run.dataset.as_roles()).count else "Rows"
    return [
        blocks.table(["Column", "Group", unit, "Share"], rows, numbers=[2, 3], caption="Who is in the data")
    ]


@measured
def findings(sources: Sources) -> list[Block]:
    in_data = named(sources.run.experiment.findings, sources.run.dataset.group_names)
    sought = {
        "unequal outcomes": in_data.base_rates_differ,
        "scarce groups": in_data.scarce_groups,
        "single inputs that stand in for a protected ground": in_data.proxies,
    }
    done = [words for words, finding in sought.items() if finding is not None]
    skipped = [words for words in sought if words not in done]
    sentences = finding_sentences(in_data)
    told = f"The data was searched for {listed(done)}."
    if not sentences:
        told += " None was found."
    if skipped:
        told += f" It was not searched for {listed(skipped, joiner='or')}."
    return [blocks.text(told), blocks.bullets(sentences)]
