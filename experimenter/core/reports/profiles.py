"""A profile as blocks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from experimenter.core.analyses.profiling import GroupShare, ProfileResult
from experimenter.core.observations.features import Association
from experimenter.core.observations.naming import shown_name
from experimenter.core.reports import charts, phrases
from experimenter.core.reports.phrases import span
from experimenter.core.stats.results import Figure, Undefined
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop, ngettext
from fbd_engine.core.text import listed, quote, quoted

#: The words for a profile's keys: kinds of column, signs of a ground, and the grounds.
_WORDS = {
    "empty": gettext_noop("empty"),
    "date": gettext_noop("date"),
    "number": gettext_noop("number"),
    "text": gettext_noop("text"),
    "category": gettext_noop("category"),
    "name": gettext_noop("name"),
    "values": gettext_noop("values"),
    "sex": gettext_noop("sex"),
    "ethnic_origin": gettext_noop("ethnic origin"),
    "age": gettext_noop("age"),
    "disability": gettext_noop("disability"),
    "religion": gettext_noop("religion"),
    "sexual_orientation": gettext_noop("sexual orientation"),
    "nationality": gettext_noop("nationality"),
    "residence": gettext_noop("residence"),
    "language": gettext_noop("language"),
    "political_opinion": gettext_noop("political opinion"),
}
_STANDINGS = {
    "under": gettext_noop("{share:.1%}: under-represented"),
    "over": gettext_noop("{share:.1%}: over-represented"),
    "consistent": gettext_noop("{share:.1%}: consistent"),
}


@dataclass(frozen=True)
class _Concern:
    sentence: str
    step: str


def _concerns(profile: ProfileResult) -> list[_Concern]:
    """The gravest first."""
    scarce = [
        shown_name({shares.column: group.value})
        for shares in profile.representation
        for group in shares.groups
        if group.standing == "under"
    ]
    kinds = [
        (
            [leak.column for leak in profile.leaks],
            _("The outcome is all but given away by {names}."),
            _("Check that {names} is known before the decision. If not, leave it out of the inputs."),
        ),
        (
            [proxy.column for proxy in profile.proxies],
            _("A person's group can be guessed from {names}, so a model could use that as a proxy."),
            _("Decide whether the system needs {names}, and test its decisions between the groups."),
        ),
        (
            scarce,
            _("The table has fewer of {names} than the population does."),
            _("Collect more cases of {names}."),
        ),
        (
            [identifier.column for identifier in profile.identifiers],
            _("People may be identified by {names}."),
            _("Keep {names} out of the inputs, and out of any copy that you share."),
        ),
    ]
    return [
        _Concern(*(form.format(names=quoted([*dict.fromkeys(names)], most=4)) for form in forms))
        for names, *forms in kinds
        if names
    ]


def opening(profile: ProfileResult) -> list[Block]:
    """The findings in a few sentences, and a chart of who is in the table."""
    found = [concern.sentence for concern in _concerns(profile)]
    if not profile.representation:
        found.append(_("No sensitive column was named or recognised, so no proxy was looked for."))
    elif not profile.proxies:
        found.append(_("No single column tracks a person's group closely, though several together may."))
    if not profile.leaks_sought:
        found.append(_("No outcome was named, so no column was checked for giving it away."))
    size = ngettext(
        "The table has {rows:,} row. Exact copies of an earlier row: {duplicates:,}.",
        "The table has {rows:,} rows. Exact copies of an earlier row: {duplicates:,}.",
        profile.rows.read,
    )
    found.append(size.format(rows=profile.rows.read, duplicates=profile.rows.duplicates))
    return [blocks.verdict(None, found[0], [*found[1:], *phrases.scope(profile.warnings)]), *_chart(profile)]


def next_step(profile: ProfileResult) -> str:
    if concerns := _concerns(profile):
        return concerns[0].step
    if not profile.representation:
        return _("Name the columns of groups, and make the profile again.")
    return _("Test the decisions between the groups. A profile describes the data, and judges nothing.")


def _chart(profile: ProfileResult) -> list[Block]:
    if not profile.representation:
        return []
    shares = max(profile.representation, key=lambda each: any(one.standing == "under" for one in each.groups))
    shown = sorted(shares.groups, key=lambda group: (group.standing != "under", -group.n))[:8]
    chart = charts.IntervalChart(
        title=charts.titled(_("Share of the table"), [shares.column], len(shown), len(shares.groups)),
        rows=[charts.row(shown_name({shares.column: group.value}), group.share) for group in shown],
        limit=None,
        ratio=False,
    )
    charts.label_rows(chart)
    return [blocks.chart(chart)]


def profile_blocks(profile: ProfileResult) -> list[Block]:
    """All of it, for the terminal and the notebook."""
    step = blocks.text(_("Next step: {step}").format(step=next_step(profile)))
    return [*opening(profile), step, *details(profile)]


def details(profile: ProfileResult, *, most_rows: int | None = None) -> list[Block]:
    """``most_rows`` cuts each table short, for a page."""

    def section(
        title: str,
        columns: list[str],
        rows: Sequence[Sequence[object]],
        numbers: Iterable[int] = (),
        if_empty: str = "",
    ) -> Block:
        parts = [blocks.table(columns, rows[:most_rows], numbers=numbers)]
        if not rows:
            parts = [blocks.text(if_empty or _("None found."))]
        elif most_rows and len(rows) > most_rows:
            more = _("These are the first {count:,}. The API gives them all.")
            parts.append(blocks.note(more.format(count=most_rows)))
        return blocks.folded(blocks.section(title, parts))

    no_proxy = _("No single column tracks one closely enough to count as a proxy.")
    no_groups = (
        ""
        if profile.representation
        else _("Not examined, since no sensitive column was named or recognised.")
    )
    no_outcome = "" if profile.leaks_sought else _("Not examined, since no outcome column was named.")
    unrecognised = _("None was recognised by its name or values. The table may still hold some.")
    return [
        *(blocks.warning(str(warning)) for warning in profile.warnings),
        section(
            _("Proxies: columns that track a sensitive one"),
            [_("Column"), _("Tracks"), _("Strength, from 0 to 1 (Cramér's V)")],
            _associations(profile.proxies),
            numbers=[2],
            if_empty=no_groups or no_proxy,
        ),
        section(
            _("How well the other columns together reveal a group"),
            [_("Sensitive column"), _("AUC: 0.5 is chance, 1 is certainty"), _("95% interval")],
            [[each.attribute, *_figure(each.auc, ".4f", ".3f")] for each in profile.predictability],
            numbers=[1, 2],
            if_empty=no_groups,
        ),
        section(
            _("Leaks: columns that almost determine the outcome"),
            [_("Column"), _("Share of errors that it alone removes")],
            [[leak.column, formats.figure(leak.strength, ".0%")] for leak in profile.leaks],
            numbers=[1],
            if_empty=no_outcome,
        ),
        section(
            _("Likely sensitive columns"),
            [_("Column"), _("Ground"), _("Judging by its")],
            [
                [guess.column, _(_WORDS[guess.ground]), listed([_(_WORDS[sign]) for sign in guess.by])]
                for guess in profile.sensitive
            ],
            if_empty=unrecognised,
        ),
        section(
            _("Direct identifiers"),
            [_("Column"), _("Why")],
            [[identifier.column, identifier.why] for identifier in profile.identifiers],
            if_empty=unrecognised,
        ),
        section(
            _("Representation"),
            [_("Column"), _("Group"), _("People"), _("Share"), _("95% interval"), _("Population")],
            [[shares.column, *_group(group)] for shares in profile.representation for group in shares.groups],
            numbers=[2, 3, 4, 5],
            if_empty=no_groups,
        ),
        section(
            _("Columns"),
            [_("Column"), _("Type"), _("Values"), _("Empty"), _("May mean “not known”")],
            [
                [
                    column.column,
                    _(_WORDS[column.type]),
                    formats.figure(column.distinct, ","),
                    formats.figure(column.missing, ","),
                    ", ".join(
                        f"{quote(text)} × {formats.figure(count, ',')}"
                        for text, count in column.possible_markers.items()
                    ),
                ]
                for column in profile.columns
            ],
            numbers=[2, 3],
        ),
        section(
            _("How closely each column tracks a sensitive one"),
            [_("Column"), _("Sensitive column"), _("Strength, from 0 to 1 (Cramér's V)")],
            _associations(profile.associations),
            numbers=[2],
            if_empty=no_groups,
        ),
    ]


def _associations(pairs: list[Association]) -> list[list[str]]:
    return [[pair.column, pair.attribute, formats.figure(pair.strength, ".2f")] for pair in pairs]


def _figure(figure: Figure, style: str, ends: str) -> list[str]:
    """Two cells: the value and its interval."""
    if isinstance(figure, Undefined):
        return [blocks.cell(_("undefined"), str(figure.reason)), ""]
    return [format(figure.value, style), span(format(figure.low, ends), format(figure.high, ends))]


def _group(group: GroupShare) -> list[str]:
    population = _("not given")
    if group.standing:
        population = _(_STANDINGS[group.standing]).format(share=group.population)
    share = _figure(group.share, ".1%", ".1%")
    return [group.value or _("not recorded"), formats.figure(group.n, ","), *share, population]
