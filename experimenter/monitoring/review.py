"""What a re-evaluation looks at: the law, the data and the results, then and now."""

from functools import lru_cache

from django.conf import settings

from experimenter import candidate
from experimenter.core.monitoring.baseline import identity
from experimenter.core.monitoring.findings import findings_of
from experimenter.core.monitoring.results import LimitFinding
from experimenter.core.observations.groups import GroupNames
from experimenter.core.observations.naming import called
from experimenter.core.stats.results import AuditResult
from experimenter.monitoring import selectors
from experimenter.monitoring.models import Batch, Modification
from experimenter.monitoring.repeats import repeated
from experimenter.monitoring.results import (
    CurrentAnswer,
    DataChanges,
    GroupShares,
    LawChanges,
    LiveResults,
    ResultChange,
    RuleChange,
    RuleEffect,
    ShareChange,
    SinceRelease,
    SystemChange,
)
from experimenter.monitoring.series import Series
from fairbridge import selectors as rules
from fairbridge.core import differences
from fairbridge.core.rulebook import Rulebook
from fairbridge.core.wording import pack_words
from fairbridge.gates import SECTION_NAMES
from fairbridge.models import Answer, PackPin
from fbd_engine import progress
from fbd_engine.core import canonical
from fbd_engine.core.errors import InputError
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict, worst
from fbd_engine.models import Cycle, Release


def digest_of(book: Rulebook) -> str:
    return canonical.digest("content", book.versions)


def installed_digest() -> str:
    """Empty if a pack is broken, which the Rules page explains."""
    paths = sorted((settings.DATA_DIR / "packs").glob("*.y*ml"))
    return _installed_digest(tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in paths))


@lru_cache(maxsize=1)
def _installed_digest(_own_packs: tuple[object, ...]) -> str:
    try:
        return digest_of(rules.installed_rules())
    except InputError:
        return ""


def answers_digest(cycle: Cycle) -> str:
    return canonical.digest("content", {key: str(answer.pk) for key, answer in rules.answers(cycle).items()})


def answers_hold_since(cycle: Cycle, seq: int) -> bool:
    """Whether they say what they said at that event, whatever was noted or changed back meanwhile."""
    then, now = (
        {key: answer.value for key, answer in answers.items()}
        for answers in (rules.answers_before(cycle, seq), rules.answers(cycle))
    )
    return then == now


def live_results(series: Series) -> LiveResults:
    """Every period since the last re-evaluation together, so that many small ones can add up to a pass."""
    last = progress.last_reevaluated(series.project)
    since = last.created.date() if last and last.seq > series.release.seq else None
    if repeats := repeated(series.candidate.run):
        return _of_repeats(series, repeats.audits_since(max(last.seq if last else 0, series.release.seq)))
    summary = series.together(since)
    if summary is None:
        return LiveResults(n=0, verdict=Verdict.NOT_COMPUTABLE, findings=[], groupings=[])
    findings = series.live_findings(summary, since).findings
    findings += _of_missing_grounds(series)
    batches = selectors.unreviewed(series.project, Batch) & selectors.counted_batches(series.project)
    if batches.filter(generated=True, release__number__gte=series.release.number).exists():
        findings.append(_not_computable(message("monitoring.real_cases"), message("monitoring.generated")))
    shares = [
        GroupShares(
            by=grouping.title, shares=[(group.values, group.share.value) for group in grouping.groups]
        )
        for grouping in summary.singles
    ]
    verdict = worst(finding.verdict for finding in findings) or Verdict.NOT_COMPUTABLE
    return LiveResults(n=summary.n, verdict=verdict, findings=findings, groupings=shares)


def _of_repeats(series: Series, audits: list[AuditResult]) -> LiveResults:
    """Repeats ask the same cases, so they add no certainty. The latest counts, unless one of them failed."""
    if not audits:
        return LiveResults(n=0, verdict=Verdict.NOT_COMPUTABLE, findings=[], groupings=[])
    audit = next((audit for audit in audits if audit.verdict == Verdict.FAIL), audits[-1])
    first, *others = findings_of(audit, series.terms.limited, series.terms).findings
    findings = [
        first.model_copy(update={"finding": message("probe.not_live", finding=first.finding)}),
        *others,
    ]
    findings += _of_missing_grounds(series)
    if series.run.dataset.upload.generated:
        findings.append(_not_computable(message("monitoring.real_cases"), message("probe.generated")))
    verdict = worst(finding.verdict for finding in findings) or Verdict.NOT_COMPUTABLE
    return LiveResults(n=audit.rows.used, verdict=verdict, findings=findings, groupings=[])


def _of_missing_grounds(series: Series) -> list[LimitFinding]:
    if not (missing := series.run.missing_grounds):
        return []
    reason = message("monitoring.grounds_not_recorded", grounds=[*map(pack_words, missing)])
    return [_not_computable(message("monitoring.grounds"), reason)]


def _not_computable(label: Message, reason: Message) -> LimitFinding:
    return LimitFinding(metric="", label=label, verdict=Verdict.NOT_COMPUTABLE, finding=reason)


def since_release(cycle: Cycle, release: Release, *, to_show: bool = False) -> SinceRelease:
    """``to_show`` gives the groups the team's names, where programs get the data's own labels."""
    series = Series.of(release)
    live = live_results(series)
    now = {finding.metric: finding for finding in live.findings}
    names = series.terms.group_names if to_show and series.has_baseline else {}
    latest = series.periods.exclude(assessed=0).only("start", "figures").last()
    modifications = Modification.objects.filter(cycle__project=cycle.project, seq__gt=release.seq)
    return SinceRelease(
        release=release.number,
        law=_law(cycle, release),
        data=DataChanges(
            live_rows=live.n,
            groups=_shares(series, live, names) if series.has_baseline else [],
            period=series.period_name(latest.start) if latest else None,
            drift=latest.summary.drift if latest else [],
        ),
        results=[ResultChange(tested=then, live=now.get(then.metric)) for then in series.tested.findings],
        untested=series.candidate.untested,
        modifications=[SystemChange.model_validate(made, from_attributes=True) for made in modifications],
        answers=_answers(cycle, release),
        digest=answers_digest(cycle),
    )


def _law(cycle: Cycle, release: Release) -> LawChanges:
    pin = PackPin.objects.filter(cycle=release.cycle, seq__lt=release.seq).last()
    assert pin is not None
    try:
        then, book = pin.rulebook(), rules.installed_rules()
    except InputError as error:
        return LawChanges(as_of=pin.as_of, problem=str(error), changes=[], effects=[])
    before, after = rules.evaluate(cycle, then, pin.as_of), rules.evaluate(cycle, book, cycle.today)
    return LawChanges(
        as_of=pin.as_of,
        changes=list(map(RuleChange.model_validate, differences.between_books(then, book))),
        effects=list(map(RuleEffect.model_validate, differences.between_conclusions(before, after))),
    )


def _shares(series: Series, live: LiveResults, group_names: GroupNames) -> list[ShareChange]:
    """The groups of the baseline, and then those that only the live decisions have."""
    changes, baseline = [], series.baseline
    live_shares = {grouping.by: grouping.shares for grouping in live.groupings}
    for column, sizes in sorted(baseline.groups.items()):
        tested = [({column: label}, size / baseline.rows) for label, size in sizes]
        names: dict[str, str] = {}
        for group, _share in (*tested, *live_shares.get(column, [])):
            names.setdefault(identity(group), called(group, group_names))
        then = {identity(group): share for group, share in tested}
        now = {identity(group): share for group, share in live_shares.get(column, [])}
        changes += [
            ShareChange(
                column=column, name=name, tested=then.get(key, 0), live=now.get(key, 0) if live.n else None
            )
            for key, name in names.items()
        ]
    return changes


def _answers(cycle: Cycle, release: Release) -> list[CurrentAnswer]:
    released = Answer.objects.filter(cycle=release.cycle, seq__lt=release.seq)
    then = {answer.key: answer.value for answer in released}
    evaluation, now, answers = rules.evaluation(cycle), rules.answers(cycle), []
    for key in evaluation.book.questions:
        if key in evaluation.counted and key in now:
            question, answer = rules.answer_in_full(cycle, key)
            section = evaluation.book.page_of[key].section
            answers.append(
                CurrentAnswer(
                    question=str(question),
                    answer=str(answer),
                    section=str(section),
                    section_name=str(SECTION_NAMES[section]),
                    changed=then.get(key) != now[key].value,
                )
            )
    return answers


def unassessed_modifications(release: Release) -> list[Modification]:
    """Substantial ones that came after the release's run was first put in service."""
    project, system = release.cycle.project, candidate.identity(release)
    first = next(other for other in selectors.releases(project) if candidate.identity(other) == system)
    return list(Modification.objects.filter(cycle__project=project, substantial=True, seq__gt=first.seq))
