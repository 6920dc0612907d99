"""One finding for each limit, from a summary of live decisions or from the audit that a release rests on."""

from collections.abc import Iterable

from experimenter.core.monitoring.results import (
    Findings,
    LimitFinding,
    ShadowComparison,
    Shadowed,
    ShadowedGroup,
    Summary,
)
from experimenter.core.monitoring.terms import Terms
from experimenter.core.observations.naming import named, named_to_store
from experimenter.core.stats.results import AuditResult, deciding, doubts_among
from fbd_engine.core.messages import message
from fbd_engine.core.verdicts import Verdict


def finding_of(result: Summary | AuditResult, metric: str, terms: Terms) -> LimitFinding:
    result = named_to_store(result, terms.group_names)
    grouping, check = deciding(list(result.groupings), metric)
    figures = check.model_copy(update={"clearest": None, "not_judged": None, "doubts": []}).stored()
    finding = message("monitoring.finding", columns=grouping.title, check=figures)
    if check.verdict == Verdict.PASS and check.not_judged:
        finding = message("monitoring.finding_in_part", finding=finding, groups=check.not_judged)
    # Any grouping can hold a doubt, and not only the one whose figures are given.
    checks = [
        (tuple(each.by), own) for each in result.groupings for own in each.checks if own.metric == metric
    ]
    doubts = [] if check.verdict == Verdict.FAIL else doubts_among(checks)
    if doubts:
        finding = message("audit.sentences", sentences=[*(doubt.message for doubt in doubts), finding])
    return LimitFinding(
        metric=metric, label=terms.label(metric), verdict=check.verdict, finding=finding, doubts=doubts
    )


def findings_of(result: Summary | AuditResult, metrics: Iterable[str], terms: Terms) -> Findings:
    return Findings(
        accuracy=result.overall.get("accuracy"),
        findings=[finding_of(result, metric, terms) for metric in metrics],
    )


def comparison_of(name: str, both: Shadowed, metrics: Iterable[str], terms: Terms) -> ShadowComparison:
    rate, shown = both.live.leading_rate, named(both.live, terms.group_names)
    groups = [
        ShadowedGroup(
            name=group_name,
            n=group.n,
            live=group.rates[rate],
            candidate=shadowed.rates[rate],
        )
        for live, candidate in zip(shown.singles, both.candidate.singles, strict=True)
        for group_name, group, shadowed in zip(live.names, live.groups, candidate.groups, strict=True)
    ]
    return ShadowComparison(
        name=name,
        n=both.live.n,
        agreement=both.agreed / both.live.n,
        rate=rate,
        groups=groups,
        live=findings_of(both.live, metrics, terms),
        candidate=findings_of(both.candidate, metrics, terms),
    )
