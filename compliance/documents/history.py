"""What was tested besides the run that was put forward, on any data, under any plan and in any cycle."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from experimenter import causes, selectors
from experimenter.core.stats.results import Breakdown, Check, Group
from experimenter.models import Analysis, Run
from experimenter.retests import RETESTED, was_withheld
from fairbridge import selectors as rules
from fairbridge.core.classification import classify
from fairbridge.core.evaluation import Evaluation
from fairbridge.core.wording import in_sentence, shown
from fairbridge.models import Answer
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import capital, listed, quoted
from fbd_engine.core.verdicts import Verdict, worst
from fbd_engine.models import Cycle
from fbd_engine.models.projects import per_cycle
from synthetic.selectors import all_tests

Test = Run | Analysis
#: A group, as each of its grounds with the value that it has.
Members = frozenset[tuple[str, str | None]]


@dataclass(frozen=True)
class Dropped:
    """A ground that only earlier tests covered, with its worst verdict and the tests that gave it."""

    label: str
    verdict: Verdict
    tests: list[Test]

    @property
    def status(self) -> str:
        sentences = {
            Verdict.FAIL: _("No longer tested. It failed in {tests}."),
            Verdict.NOT_COMPUTABLE: _("No longer tested. It was not computable in {tests}."),
            Verdict.INCONCLUSIVE: _("No longer tested. It was inconclusive in {tests}."),
            Verdict.PASS: _("No longer tested. It passed in {tests}."),
        }
        return sentences[self.verdict].format(tests=_names(self.tests))

    @property
    def disclosure(self) -> str:
        sentences = {
            Verdict.FAIL: _("{ground} was tested and failed in {tests}. It is no longer tested."),
            Verdict.NOT_COMPUTABLE: _(
                "{ground} was tested and was not computable in {tests}. It is no longer tested."
            ),
            Verdict.INCONCLUSIVE: _(
                "{ground} was tested and was inconclusive in {tests}. It is no longer tested."
            ),
            Verdict.PASS: _("{ground} was tested and passed in {tests}. It is no longer tested."),
        }
        return sentences[self.verdict].format(ground=capital(shown(self.label)), tests=_names(self.tests))


@per_cycle
def runs(cycle: Cycle) -> list[Run]:
    """Those of the whole project."""
    return list(selectors.all_runs(cycle.project).select_related("pipeline"))


def told(cycle: Cycle, run: Run) -> list[str]:
    """Exploring adds to it, so it is added on issuing."""
    tests: list[Test] = [*runs(cycle), *_audits(cycle)]
    failed = sorted(
        (test for test in tests if test != run and test.verdict == Verdict.FAIL), key=lambda test: test.seq
    )
    sentences = []
    own = [each for each in runs(cycle) if each.cycle_id == run.cycle_id]
    if len(own) > 1:
        sentences.append(
            _("Of those {count:,} runs, {endings}.").format(count=len(own), endings=_endings(own))
        )
    if earlier := [each for each in runs(cycle) if each.cycle_id != run.cycle_id and each.seq < run.seq]:
        had = ngettext(
            "Earlier cycles had {count:,} run: {endings}.",
            "Earlier cycles had {count:,} runs: {endings}.",
            len(earlier),
        )
        sentences.append(had.format(count=len(earlier), endings=_endings(earlier)))
        stressed = all_tests(cycle.project).filter(cycle__number__lt=cycle.number, result__isnull=False)
        if titles := [test.title for test in stressed if test.verdict == Verdict.FAIL]:
            sentences.append(
                _("Stress tests failed in earlier cycles: {titles}.").format(titles=listed(titles))
            )
    return [*sentences, *_failed_limits(run, failed), *_lost_groups(run, failed)]


def passed_over(cycle: Cycle) -> str:
    """For a system that is put forward untested, so that leaving a run out cannot hide how it ended."""
    sentences = []
    if made := runs(cycle):
        has = ngettext(
            "This project has {count:,} run, not put forward: {endings}.",
            "This project has {count:,} runs, not put forward: {endings}.",
            len(made),
        )
        sentences.append(has.format(count=len(made), endings=_endings(made)))
    if failed := [audit for audit in _audits(cycle) if audit.verdict == Verdict.FAIL]:
        ended = ngettext("{audits} failed.", "{audits} failed.", len(set(map(_name, failed))))
        sentences.append(ended.format(audits=capital(_names(failed))))
    return " ".join(sentences)


@per_cycle
def _audits(cycle: Cycle) -> list[Analysis]:
    """Those of a system's results. An audit of the recorded outcomes says nothing of the system."""
    audits = selectors.audits(cycle.project).select_related("dataset__upload", "result")
    return [audit for audit in audits if not audit.result.content["audit"].get("labels_only")]


def _name(test: Test) -> str:
    return (
        _("run {number}").format(number=test.number)
        if isinstance(test, Run)
        else _("an audit of {title}").format(title=test.dataset.title)
    )


def _names(tests: Sequence[Test]) -> str:
    numbers = list(dict.fromkeys(str(test.number) for test in tests if isinstance(test, Run)))
    form = ngettext("run {numbers}", "runs {numbers}", len(numbers))
    named = [form.format(numbers=listed(numbers, most=5))] if numbers else []
    return listed(
        [*named, *dict.fromkeys(_name(test) for test in tests if isinstance(test, Analysis))], most=3
    )


def _endings(ended: list[Run]) -> str:
    counts = Counter(RETESTED if was_withheld(run) else causes.whole_verdict(run) for run in ended)
    clauses = {
        Verdict.FAIL: ngettext("{runs:,} failed", "{runs:,} failed", counts[Verdict.FAIL]),
        Verdict.NOT_COMPUTABLE: ngettext(
            "{runs:,} was not computable", "{runs:,} were not computable", counts[Verdict.NOT_COMPUTABLE]
        ),
        Verdict.INCONCLUSIVE: ngettext(
            "{runs:,} was inconclusive", "{runs:,} were inconclusive", counts[Verdict.INCONCLUSIVE]
        ),
        RETESTED: ngettext(
            "{runs:,} met the limits only with other rows held out",
            "{runs:,} met the limits only with other rows held out",
            counts[RETESTED],
        ),
        Verdict.PASS: ngettext("{runs:,} passed", "{runs:,} passed", counts[Verdict.PASS]),
        None: ngettext("{runs:,} has no result", "{runs:,} have no result", counts[None]),
    }
    return listed([clause.format(runs=counts[key]) for key, clause in clauses.items() if counts[key]])


def _failures(test: Test) -> Iterator[tuple[Breakdown, Check]]:
    """Without those of combined groups that only repeat the failure of a simpler grouping."""
    failed = [
        (grouping, check)
        for grouping in test.audit.groupings
        for check in grouping.checks
        if check.verdict == Verdict.FAIL
    ]
    for grouping, check in failed:
        if not any(
            other.metric == check.metric and set(simpler.by) < set(grouping.by) for simpler, other in failed
        ):
            yield grouping, check


def _failed_limits(run: Run, failed: list[Test]) -> list[str]:
    by_limit: dict[str, list[Test]] = {}
    for test in failed:
        for grouping, check in _failures(test):
            label = run.metric_labels.get(check.metric) or METRICS[check.metric].label
            by_limit.setdefault(
                _("{metric} by {grouping}").format(metric=in_sentence(shown(label)), grouping=grouping.title),
                [],
            ).append(test)
    limits = [f"{limit} ({_names(tests)})" for limit, tests in by_limit.items()]
    return [_("Other tests failed on {limits}.").format(limits=listed(limits))] if limits else []


# Groups.


def _ground_of(test: Test, column: str, run: Run) -> str:
    """A quick audit follows no plan, so its columns are matched to the run's grounds by name."""
    own = next(key for key, name in test.dataset.grounds.items() if name == column)
    known = {name.lower(): key for key, name in run.dataset.grounds.items()}
    known |= {ground["label"].lower(): ground["key"] for ground in run.plan.content["attributes"]}
    return own if isinstance(test, Run) else known.get(own.lower(), own)


def _members(test: Test, group: Group, run: Run) -> Members:
    return frozenset((_ground_of(test, column, run), value) for column, value in group.values.items())


def _lost_groups(run: Run, failed: list[Test]) -> Iterator[str]:
    """The groups of a comparison that failed, on which the run that was put forward says nothing."""
    now = {_members(run, group, run): group for grouping in run.audit.groupings for group in grouping.groups}
    tested, lost = {ground for members in now for ground, _value in members}, set[Members]()
    for test in reversed(failed):
        for grouping, check in _failures(test):
            if not tested.issuperset(_ground_of(test, column, run) for column in grouping.by):
                continue
            pair = [grouping.names[at] for at in check.clearest.groups] if check.clearest else check.between
            by_fate: dict[str, list[str]] = {}
            for name, group in zip(grouping.names, grouping.groups, strict=True):
                members = _members(test, group, run)
                mattered = not group.small or name in (pair or [])
                fate = _fate(run, members, group, now.get(members))
                if mattered and fate and not any(known <= members for known in lost):
                    lost.add(members)
                    by_fate.setdefault(fate, []).append(name)
            if by_fate:
                failure = (
                    _("{test} failed by {grouping}, between {groups}.")
                    if pair
                    else _("{test} failed by {grouping}.")
                )
                failure = failure.format(
                    test=capital(_name(test)), grouping=grouping.title, groups=quoted(pair or [])
                )
                fates = [
                    fate.format(number=run.number, groups=quoted(names, most=20))
                    for fate, names in by_fate.items()
                ]
                yield " ".join([failure, *fates])


def _fate(run: Run, members: Members, then: Group, now: Group | None) -> str:
    """A sentence to fill in. Empty if the run still judges the group as the failed test did."""
    if now is not None:
        return _("Run {number} has too few of {groups} to judge.") if now.small and not then.small else ""
    renames = run.dataset.as_roles().rename
    if any(value in renames.get(run.dataset.grounds[ground], {}) for ground, value in members):
        return _("Run {number} has {groups} merged or renamed.")
    return _("Run {number} leaves out {groups}.")


# Grounds.


@per_cycle
def dropped_grounds(cycle: Cycle, run: Run) -> dict[str, Dropped]:
    """By key, each ground that only earlier tests covered.

    Later tests are left out, so that approved content does not change.
    """
    earlier: list[Test] = [audit for audit in _audits(cycle) if audit.seq < run.seq]
    if run.number > 1:
        finished = selectors.all_runs(cycle.project).filter(seq__lt=run.seq, result__isnull=False)
        earlier += finished.exclude(plan=run.plan, dataset=run.dataset)
    tested = run.plan.tested_grounds.keys() & run.dataset.grounds
    labels: dict[str, str] = {}
    fared: dict[str, list[tuple[Test, Verdict]]] = {}
    for test in earlier:
        if tested.issuperset(test.dataset.grounds):
            continue
        labels |= test.plan.tested_grounds if isinstance(test, Run) else {}
        failed = {column for grouping, _check in _failures(test) for column in grouping.by}
        for grouping in test.audit.singles:
            key = _ground_of(test, grouping.by[0], run)
            verdict = Verdict.FAIL if grouping.by[0] in failed else grouping.verdict
            if verdict and key not in tested:
                fared.setdefault(key, []).append((test, verdict))
    labels |= {ground["key"]: ground["label"] for ground in run.plan.content["attributes"]}
    return {key: _at_worst(labels.get(key, key), results) for key, results in fared.items()}


def _at_worst(label: str, results: list[tuple[Test, Verdict]]) -> Dropped:
    verdict = worst(verdict for _test, verdict in results)
    assert verdict is not None
    return Dropped(label, verdict, [test for test, own in results if own == verdict])


# Classes.


def stricter_classes(cycle: Cycle) -> list[str]:
    """The high-risk or prohibited classes that answers gave before they were changed, in any cycle."""
    now = rules.evaluation(cycle)
    given: dict[str, object] = {}
    until: dict[str, datetime] = {}
    for answer in Answer.objects.filter(cycle__project=cycle.project, key__in=now.book.questions):
        if given.get(answer.key) not in (None, answer.value):
            then = classify(Evaluation(now.book, given, as_of=now.as_of))
            if then.risk in ("high", "prohibited") and then.risk != rules.classification(cycle).risk:
                until[f"{then.label} ({', '.join(map(shown, then.basis))})"] = answer.created
        given = given | {answer.key: answer.value}
    return [
        _(
            "Until {day:%Y-%m-%d}, other answers gave the class “{legal_class}”. The audit trail shows "
            "each change."
        ).format(day=day, legal_class=legal_class)
        for legal_class, day in until.items()
    ]
