"""Parts that present the nominated run. Every figure carries the name of its run."""

from collections.abc import Callable
from functools import wraps

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_
from django.utils.translation import ngettext, pgettext

from compliance.documents.outline import Part
from compliance.documents.sources import Sources
from experimenter import causes
from experimenter.core.observations.naming import label_of, named
from experimenter.core.observations.shaping import as_shaped
from experimenter.core.reports.experiments import finding_sentences, inputs_of, use_of_rows
from experimenter.core.reports.roles import role_facts
from experimenter.core.reports.rounding import share
from experimenter.core.stats.results import Estimate
from experimenter.models import Run
from fairbridge.core.wording import in_sentence, shown
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.formats import figure
from fbd_engine.core.messages import without_advice
from fbd_engine.core.text import labelled, listed, quoted, semicolons
from fbd_engine.core.verdicts import Verdict, verdict_name
from synthetic.probes.selectors import behind

METHOD = N_(
    "A limit is met only if every gap is within it, even allowing for chance. It is broken only if a "
    "gap is beyond it, even allowing for chance and for the number of comparisons. Anything else is "
    "inconclusive, and so is a gap within its limit if the rows could hide a breach. A group of "
    "fewer than 30 rows can break a limit, but a pass does not speak for it. The team set these "
    "limits itself, so a pass is not a finding that the system is lawful."
)
_INTERVALS = {
    "decision": N_("Rates carry 95% Wilson intervals."),
    **dict.fromkeys(
        ("number", "ranking"),
        N_("Figures carry 95% intervals, which allow for items from one source where a column names it."),
    ),
    "reply": (
        N_(
            "Gaps are measured within cases, with Bonett and Price's 95% intervals. A case counts once, "
            "however often it was asked, and a refusal counts as not favourable."
        )
    ),
}
_MOST_GROUPS = 50


def source(run: Run) -> Block:
    """Names the run behind the figures above it. On screen it leads on to the plan and the answers."""
    words = _("Source: {run}, judged by version {version} of the plan.").format(
        run=run.title, version=run.plan.version
    )
    return blocks.note(words) | {"run": str(run.pk)}


def measured(build: Callable[[Sources], list[Block]]) -> Part:
    """Makes a part of a function that presents the run, and names that run in each caption and at the end."""

    @wraps(build)
    @without_advice()
    def with_source(sources: Sources) -> list[Block]:
        parts = [
            block
            | {
                "caption": _("{caption} (run {number})").format(
                    caption=block["caption"], number=sources.run.number
                )
            }
            if block.get("caption")
            else block
            for block in build(sources)
            if block.get("items", True)
        ]
        return [*parts, source(sources.run)] if parts else []

    return Part(
        with_source,
        lambda sources: [[_("Run {number}").format(number=sources.run.number), "run", str(sources.run.pk)]],
        is_evidence=True,
        needs_run=True,
    )


def cautions(sources: Sources) -> list[str]:
    """For the foot of tables whose own verdicts may be better than the run's."""
    if doubts := sources.run.doubts:
        return [
            _("{doubts} So these figures are not a pass, whatever their gaps.").format(doubts=doubts),
            *sources.report.warnings,
        ]
    return sources.report.warnings


@without_advice()
def headline(sources: Sources) -> list[Block]:
    if untested := sources.candidate.untested:
        return [blocks.heading(_("Testing")), blocks.text(str(untested))]
    title = _("Result against the plan, before release") if sources.reported else _("Result against the plan")
    return [blocks.heading(title), sources.report.summary(), *_split(sources.run), source(sources.run)]


def _split(run: Run) -> list[Block]:
    """The plan's one limit that the run's own verdict leaves out."""
    if (found := causes.finding(run)) is None or found[0] not in list(Verdict):
        return []
    return [
        blocks.text(
            _("Direct and unjustified parts: {verdict}. {finding}").format(
                verdict=in_sentence(verdict_name(found[0])), finding=found[1]
            )
        )
    ]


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
        blocks.heading(_("Result")),
        blocks.text(f"{_(_INTERVALS[report.audit.output])} {_(METHOD)}"),
        report.summary(),
        *report.before_and_after(),
        *blocks.flat(report.section(grouping) for grouping in report.groupings),
        *blocks.titled(_("Beyond the gaps"), blocks.bullets(report.further_sentences())),
        *blocks.titled(_("Rows and notes"), blocks.bullets([report.rows_used, *cautions(sources)])),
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
        sentences.append(
            _("Over all cases, it could be anything from {least} to {most}.").format(least=least, most=most)
        )
    return [blocks.text(" ".join([*sentences, report.rows_used]))]


def split(run: Run) -> str:
    held_out = _("The team states that the system was not built on these rows.")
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
                (
                    _("Run"),
                    _("{title}, finished on {day:%Y-%m-%d}").format(title=run.title, day=run.result.created),
                ),
                (
                    _("Plan"),
                    _("Version {version}, adopted on {day:%Y-%m-%d}").format(
                        version=run.plan.version, day=run.plan.created
                    ),
                ),
                (_("Data"), run.dataset.title),
                (_("Rows"), split(run)),
                (_("Libraries"), libraries),
                (_("Digest of the result"), sources.result_digest),
            ]
        )
    ]


def _rows(count: int) -> str:
    return ngettext("{count:,} row", "{count:,} rows", count).format(count=count)


def _columns(count: int) -> str:
    return ngettext("{count:,} column", "{count:,} columns", count).format(count=count)


@measured
def inputs(sources: Sources) -> list[Block]:
    run = sources.run
    names = inputs_of(run.experiment, run.declared_inputs, run.origin)
    return [
        blocks.facts(
            [
                (_("Inputs"), _("A prompt, filled in with each case") if behind(run) else names),
                (_("Data"), labelled(run.dataset.title, _rows(run.dataset.summary["rows"]))),
                (_("Use of those rows"), split(run)),
            ]
        )
    ]


@measured
def dataset(sources: Sources) -> list[Block]:
    run = sources.run
    data, roles = run.dataset, run.dataset.as_roles()
    grounds = {ground["key"]: shown(ground["label"]) for ground in run.plan.content["attributes"]}
    top_k = run.audit.measure.top_k if run.audit.measure else None
    if roles.lower_is_favourable:
        measure, cutoff = _("{column}; lower is better"), _("{column} below {cutoff:g} is favourable")
    else:
        measure, cutoff = _("{column}; higher is better"), _("{column} at or above {cutoff:g} is favourable")
    favoured = _("{column}; favourable: {values}")
    decided = roles.favourable_decision or roles.favourable
    renamed = [
        _("{column}: “{old}” to “{new}”").format(column=column, old=old, new=new)
        for column, names in roles.rename.items()
        for old, new in names.items()
    ]
    called = [
        _("{column} {label} is “{name}”").format(column=column, label=label, name=name)
        for column, names in roles.group_names.items()
        for label, name in names.items()
    ]
    return [
        blocks.facts(
            [
                (_("Dataset"), data.title),
                (_("SHA-256 of the file"), data.upload.sha256),
                (_("Size"), f"{_rows(data.summary['rows'])}, {_columns(data.summary['columns'])}"),
                (
                    _("Outcome"),
                    favoured.format(column=roles.outcome, values=quoted(list(roles.favourable)))
                    if roles.outcome
                    else ("" if sources.is_numeric else _("None")),
                ),
                (
                    pgettext("what is measured", "Measure"),
                    measure.format(column=roles.value) if roles.value else "",
                ),
                (_("What really happened"), roles.actual or ""),
                (_("Earlier version's measure"), roles.versus or ""),
                (
                    _("Rank"),
                    _("{column}; the top is {count} places").format(column=roles.rank, count=top_k)
                    if roles.rank
                    else "",
                ),
                (_("Ranked list"), roles.ranking or ""),
                (_("Source of each item"), roles.cluster or ""),
                (_("Matched pairs"), roles.pair or ""),
                (_("Template"), roles.template or ""),
                (
                    _("Recorded decision"),
                    favoured.format(column=roles.decision, values=quoted(list(decided)))
                    if roles.decision and not run.learner
                    else "",
                ),
                (
                    _("Cutoff"),
                    cutoff.format(column=roles.score, cutoff=roles.cutoff)
                    if roles.cutoff is not None and not (roles.decision or run.learner)
                    else "",
                ),
                (
                    _("Sensitive columns"),
                    semicolons(f"{column} ({grounds.get(key, key)})" for key, column in data.grounds.items()),
                ),
                (_("People in each row"), roles.count or ""),
                *role_facts(roles, ("where", "selected", "not_selected", "weight", "unknown", "probability")),
                (
                    _("Second table"),
                    _("{summary}. SHA-256: {sha256}").format(
                        summary=data.join.summary, sha256=data.join.sha256
                    )
                    if data.join
                    else "",
                ),
                (_("Renamed"), semicolons(renamed)),
                (_("Groups' names"), semicolons(called)),
                (_("Legitimate factors"), ", ".join(roles.given)),
                (_("Read as “not known”"), quoted(list(roles.missing))),
            ]
        ),
        blocks.bullets(map(str, data.notes)),
    ]


@measured
def representation(sources: Sources) -> list[Block]:
    rows = []
    for column, counts in sources.run.dataset.summary["groups"].items():
        ordered, total = sorted(counts, key=lambda group: -group[1]), sum(size for _label, size in counts)
        if rest := ordered[_MOST_GROUPS:]:
            others = ngettext("{count:,} smaller group", "{count:,} smaller groups", len(rest))
            ordered = [
                *ordered[:_MOST_GROUPS],
                (others.format(count=len(rest)), sum(n for _label, n in rest)),
            ]
        names = sources.run.dataset.group_names
        rows += [
            (
                column,
                _("Not recorded") if label is None else label_of(names, column, label),
                figure(n, ","),
                figure(n / total, ".1%"),
            )
            for label, n in ordered
        ]
    unit = _("People") if as_shaped(sources.run.dataset.as_roles()).count else _("Rows")
    return [
        blocks.table(
            [_("Column"), _("Group"), unit, _("Share")], rows, numbers=[2, 3], caption=_("Who is in the data")
        )
    ]


@measured
def findings(sources: Sources) -> list[Block]:
    in_data = named(sources.run.experiment.findings, sources.run.dataset.group_names)
    sought = {
        _("unequal outcomes"): in_data.base_rates_differ,
        _("scarce groups"): in_data.scarce_groups,
        _("single inputs that stand in for a protected ground"): in_data.proxies,
    }
    done = [words for words, finding in sought.items() if finding is not None]
    skipped = [words for words in sought if words not in done]
    sentences = finding_sentences(in_data)
    told = _("The data was searched for {signs}.").format(signs=listed(done))
    if not sentences:
        told += " " + _("None was found.")
    if skipped:
        told += " " + _("It was not searched for {signs}.").format(signs=listed(skipped, joiner="or"))
    return [blocks.text(told), blocks.bullets(sentences)]
