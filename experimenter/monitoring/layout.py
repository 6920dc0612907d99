"""A release, and what has changed since, as blocks."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from experimenter.core.monitoring.results import Findings
from experimenter.core.reports.monitoring import drift_blocks, findings_blocks, share
from experimenter.monitoring.results import ReleaseResults, SinceRelease
from fbd_engine.core import blocks
from fbd_engine.core.bands import with_bands_shown
from fbd_engine.core.blocks import Block
from fbd_engine.manifests import Change


def results(releases: Sequence[ReleaseResults], *, is_measured: bool = False) -> Block:
    tested: dict[str, Findings | None] = {}
    live: dict[str, Findings | None] = {}
    untested = []
    for release in releases:
        name = _("Release {number}: {name}").format(number=release.number, name=release.name)
        if release.untested:
            untested.append(blocks.facts([(name, str(release.untested))]))
            continue
        count = release.live.n if release.live else 0
        decisions = ngettext("{count:,} decision", "{count:,} decisions", count).format(count=count)
        if is_measured:
            decisions = ngettext("{count:,} result", "{count:,} results", count).format(count=count)
        tested[name], live[blocks.cell(name, decisions)] = release.tested, release.live
    if not tested:
        return blocks.section(_("Results"), untested)
    in_service = findings_blocks(live, _("In service"))
    if not any(live.values()):
        in_service = [
            blocks.text(
                _("No live results have been received.")
                if is_measured
                else _("No live decisions have been received.")
            )
        ]
    return blocks.section(_("Results"), [*untested, *findings_blocks(tested, _("As tested")), *in_service])


def differences(before: int, after: int, changes: Sequence[Change]) -> Block:
    title = _("What differs between releases {before} and {after}").format(before=before, after=after)
    if not changes:
        return blocks.section(title, [blocks.text(_("Only their approvals."))])
    rows = [
        (change.label, change.before or _("Not there"), change.after or _("Not there")) for change in changes
    ]
    columns = [_("What"), *(_("Release {number}").format(number=number) for number in (before, after))]
    return blocks.section(title, [blocks.table(columns, rows)])


def since_release(changes: SinceRelease, *, is_measured: bool = False) -> list[Block]:
    """The results and the data. A page fills the places called ``alerts`` and ``incidents``."""
    if changes.untested:
        result = blocks.section(_("Results"), [blocks.text(str(changes.untested))])
        return [result, blocks.late("alerts"), blocks.late("incidents")]
    data = changes.data
    tested = Findings(accuracy=None, findings=[result.tested for result in changes.results])
    live = Findings(accuracy=None, findings=[result.live for result in changes.results if result.live])
    heading = _("Live decisions in the periods since the last approval ({count:,})")
    if is_measured:
        heading = _("Live results in the periods since the last approval ({count:,})")
    heading = heading.format(count=data.live_rows)
    findings = findings_blocks({_("As tested"): tested, heading: live if data.live_rows else None})

    rows = [(with_bands_shown(group.name), share(group.tested), share(group.live)) for group in data.groups]
    columns = [_("Group"), _("As tested"), _("Live")]
    shares = blocks.table(columns, rows, numbers=[1, 2], caption=_("Shares of the groups"))
    if not rows:
        shares = blocks.text(_("This system's live data is not monitored here."))
    drift = drift_blocks(data.drift, _("Drift in the latest period: {period}").format(period=data.period))
    return [
        blocks.section(_("Results"), findings),
        blocks.late("alerts"),
        blocks.late("incidents"),
        blocks.folded(blocks.section(_("How the cases have changed"), [shares, *drift])),
    ]
