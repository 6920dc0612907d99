"""What was tested besides the run that was put forward, on any data, under any plan and in any cycle."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from experimenter import causes, selectors
from experimenter.core.stats.results import Breakdown, Check, Group
from experimenter.models import Analysis, Run
from experimenter.retests import RETESTED, was_withheld
from fairbridge import selectors as rules
from fairbridge.core.classification import classify
from fairbridge.core.evaluation import Evaluation
from fairbridge.models import Answer
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import capital, counted, listed, quoted
from fbd_engine.core.verdicts import Verdict, worst
from fbd_engine.models import Cycle
from fbd_engine.models.projects import per_cycle
from synthetic.selectors import all_tests

Test = Run | Analysis
#: A group, as each of its grounds with the value that it has.
Members = frozenset[tuple[str, str | None]]

#: For one run, and for several.
_ENDINGS = {
    Verdict.FAIL: ("failed", "failed"),
    Verdict.NOT_COMPUTABLE: ("was not computable", "were not computable"),
    Verdict.INCONCLUSIVE: ("was inconclusive", "were inconclusive"),
    RETESTED: ("met the limits only with other rows held out",) * 2,
    Verdict.PASS: ("passed", "passed"),
    None: ("has no result", "have no result"),
}


@per_cycle
def runs(cycle: Cycle) -> list[Run]:
    """Those of the whole project."""
    return list(selectors.all_runs(cycle.project).select_related("pipeline"))


@per_cycle
def told(cycle: Cycle, run: Run) -> list[str]:
    """Exploring adds to it, so it is added on issuing."""
    tests: list[Test] = [*runs(cycle), *_audits(cycle)]
    failed = sorted(
        (test for test in tests if test != run and test.verdict == Verdict.FAIL), key=lambda test: test.seq
    )
    sentences = []
    own = [each for each in runs(cycle) if each.cycle_id == run.cycle_id]
    if len(own) > 1:
        sentences.append(f"Of those {len(own):,} runs, {_endings(own)}.")
    if earlier := [each for each in runs(cycle) if each.cycle_id != run.cycle_id and each.seq < run.seq]:
        sentences.append(f"Earlier cycles had {counted(len(earlier), 'run')}: {_endings(earlier)}.")
        stressed = all_tests(cycle.project).filter(cycle__number__lt=cycle.number, result__isnull=False)
        if titles := [test.title for test in stressed if test.verdict == Verdict.FAIL]:
            sentences.append(f"Stress tests failed in earlier cycles: {listed(titles)}.")
    return [*sentences, *_failed_limits(run, failed), *_lost_groups(run, failed)]


def passed_over(cycle: Cycle) -> str:
    """For a system that is put forward untested, so that leaving a run out cannot hide how it ended."""
    sentences = []
    if made := runs(cycle):
        sentences.append(f"This project has {counted(len(made), 'run')}, not put forward: {_endings(made)}.")
    if failed := [audit for audit in _audits(cycle) if audit.verdict == Verdict.FAIL]:
        sentences.append(f"{capital(_names(failed))} failed.")
    return " ".join(sentences)


@per_cycle
def _audits(cycle: Cycle) -> list[Analysis]:
    """Those of a system's results. An audit of the recorded outcomes says nothing of the system."""
    audits = selectors.audits(cycle.project).select_related("dataset__upload", "result")
    return [audit for audit in audits if not audit.result.content["audit"].get("labels_only")]


def _name(test: Test) -> str:
    return f"run {test.number}" if isinstance(test, Run) else f"an audit of {test.dataset.title}"


def _names(tests: Sequence[Test]) -> str:
    numbers = list(dict.fromkeys(str(test.number) for test in tests if isinstance(test, Run)))
    named = [f"{'runs' if len(numbers) > 1 else 'run'} {listed(numbers, most=5)}"] if numbers else []
    return listed(
        [*named, *dict.fromkeys(_name(test) for test in tests if isinstance(test, Analysis))], most=3
    )


def _endings(ended: list[Run]) -> str:
    counts = Counter(RETESTED if was_withheld(run) else causes.whole_verdict(run) for run in ended)
    return listed(
        [f"{counts[key]:,} {words[counts[key] > 1]}" for key, words in _ENDINGS.items() if counts[key]]
    )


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
            by_limit.setdefault(f"{label.lower()} by {grouping.title}", []).append(test)
    limits = [f"{limit} ({_names(tests)})" for limit, tests in by_limit.items()]
    return [f"Other tests failed on {listed(limits)}."] if limits else []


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
                between = f", between {quoted(pair)}" if pair else ""
                fates = [fate.format(quoted(names, most=20)) for fate, names in by_fate.items()]
                failure = f"{capital(_name(test))} failed by {grouping.title}{between}."
                yield f"{failure} Run {run.number} {listed(fates)}."


def _fate(run: Run, members: Members, then: Group, now: Group | None) -> str:
    """With a place for the groups' names. Empty if the run still judges the group as the failed test did."""
    if now is not None:
        return "has too few of {} to judge" if now.small and not then.small else ""
    renames = run.dataset.as_roles().rename
    if any(value in renames.get(run.dataset.grounds[ground], {}) for ground, value in members):
        return "has {} merged or renamed"
    return "leaves out {}"


# Grounds.


@per_cycle
def dropped_grounds(cycle: Cycle, run: Run) -> dict[str, tuple[str, str]]:
    """By key, each ground that only earlier tests covered, with its label and how it fared.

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
    return {key: (labels.get(key, key), _at_worst(results)) for key, results in fared.items()}


def _at_worst(results: list[tuple[Test, Verdict]]) -> str:
    verdict = worst(verdict for _test, verdict in results)
    return f"{_ENDINGS[verdict][0]} in {_names([test for test, own in results if own == verdict])}"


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
                until[f"{then.label} ({', '.join(then.basis)})"] = answer.created
        given = given | {answer.key: answer.value}
    return [
        f"Until {day:%Y-%m-%d}, other answers gave the class “{words}”. The audit trail shows each change."
        for words, day in until.items()
    ]
