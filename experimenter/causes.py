"""The team's diagram and the nominated run's split gap, for the gate and for documents."""

from collections.abc import Iterator, Sequence
from functools import partial

from django.utils.translation import gettext as _

from experimenter import selectors, why
from experimenter.core.analyses.causes.judging import METRIC
from experimenter.core.analyses.causes.results import Decomposition, Factor
from experimenter.core.observations.naming import named
from experimenter.core.reports import causes
from experimenter.core.reports.audits import AuditReport
from experimenter.gates import result_evidence
from experimenter.models import Analysis, Run
from experimenter.services import runs
from fairbridge import diagrams
from fairbridge.models import Diagram
from fbd_engine.checks import Check, Status
from fbd_engine.core.blocks import Block
from fbd_engine.core.messages import Message, message, without_advice
from fbd_engine.core.text import quoted
from fbd_engine.core.verdicts import Verdict, worst
from fbd_engine.manifests import Evidence
from fbd_engine.models import Cycle

_KIND = Analysis.Kind.DECOMPOSITION


def drawing(diagram: Diagram | None, inputs: Sequence[str], sensitive: Sequence[str]) -> list[Block]:
    drawn = causes.diagrams(why.factors_of(diagram, inputs, sensitive), sensitive)
    return [block for block in drawn if block["type"] == "chart"]


def judged_split(run: Run) -> Analysis | None:
    """The split by today's diagram, if the plan limits it. Any other is only exploring."""
    if run.plan.unjustified_limit is None or why.obstacle(run, _KIND):
        return None
    return why.current(run, _KIND)


def result_of(split: Analysis) -> Decomposition:
    return named(Decomposition.model_validate(split.result.content), split.dataset.group_names)


def finding(run: Run) -> tuple[Status, str] | None:
    """How the run stands to the plan's limit on the direct and unjustified parts, if there is one."""
    if run.plan.unjustified_limit is None:
        return None
    if obstacle := why.obstacle(run, _KIND):
        return Status.NOT_COMPUTABLE, str(obstacle)
    if (split := judged_split(run)) is None:
        words = _(
            "The plan limits the direct and unjustified parts. Split the gap by the diagram as it stands."
        )
        return Status.MISSING, words
    result = result_of(split)
    with without_advice():
        sentences = [*(str(doubt.message) for doubt in result.doubts), causes.against_limit(result)]
        if result.verdict == Verdict.PASS and result.check.not_judged:
            sentence = _("Too small to split, and so not judged: {groups}.")
            sentences.append(sentence.format(groups=quoted(result.check.not_judged)))
        return Status(str(result.verdict)), " ".join([*sentences, causes.whole_gap(result)])


def _as_verdict(status: Status) -> Verdict:
    return Verdict.INCONCLUSIVE if status == Status.MISSING else Verdict(status)


def whole_verdict(run: Run) -> Verdict | None:
    """The run's own, and no better than its standing to the plan's limit on the parts."""
    found = finding(run) if run.verdict not in (None, Verdict.FAIL) else None
    return worst([run.verdict, _as_verdict(found[0])]) if found else run.verdict


def whole_report(run: Run) -> AuditReport:
    """For where the run stands alone. It shows no pass while the plan's limit on the parts is not met."""
    found = finding(run)
    if found is None or found[0] == Status.PASS:
        return run.whole_report
    return run.whole_report.held_to(_as_verdict(found[0]), found[1])


def excused_after_a_split(run: Run, diagram: Diagram) -> list[str]:
    """The inputs that the diagram excuses, but did not when an earlier split was beyond the plan's limit."""
    limit, excused = run.plan.unjustified_limit, list[str]()
    if limit is None:
        return excused
    now = why.factors_of(diagram, why.inputs_of(run), why.roles_of(run).sensitive)
    # From any run, since fitting the model again must not wipe out what was seen.
    earlier = Analysis.objects.filter(
        cycle=run.cycle_id, kind=_KIND, seq__lt=diagram.seq, result__isnull=False
    )
    for split in earlier.select_related("result"):
        result = Decomposition.model_validate(split.result.content)
        if result.check.high is None or result.check.high > limit or result.doubts:
            then = {factor.column: factor for factor in result.factors}
            excused += [each.column for each in now if _excuses_more(each, then.get(each.column))]
    return list(dict.fromkeys(excused))


def _excuses_more(now: Factor, then: Factor | None) -> bool:
    then = then or Factor(column=now.column)
    return now.justified > then.justified or not set(now.background_to) <= set(then.background_to)


def _summary(run: Run, diagram: Diagram) -> Message:
    places = {column: diagrams.place_of(diagram, column) for column in why.inputs_of(run)}
    said = [
        message("causes.justified_because", column=column, reason=place["reason"])
        for column, place in places.items()
        if place["justified"]
    ]
    if background := [column for column, place in places.items() if False in place["affected_by"].values()]:
        said.append(message("causes.called_background", inputs=background))
    return message("causes.in_turn", sentences=said) if said else message("causes.nothing_excused")


def checks(cycle: Cycle) -> Iterator[Check]:
    nomination = selectors.nomination(cycle)
    diagram = nomination and diagrams.current(cycle)
    if nomination is None or (diagram is None and nomination.run.plan.unjustified_limit is None):
        return
    run = nomination.run
    if runs.obstacle_to_nominating(cycle, run):
        return
    evidence, url = [result_evidence(run)], cycle.project.url
    if diagram:
        evidence.append(Evidence.of(diagram, "diagram", message("causes.diagram"), _summary(run, diagram)))
        yield _diagram_check(run, diagram, url("diagram-run", run.pk), list(evidence))
    if found := finding(run):
        status, words = found
        if split := judged_split(run):
            verdict = message("evidence.run_verdict", number=run.number, verdict=str(status))
            evidence.append(Evidence.of(split.result, "split", message("causes.split"), verdict))
        yield Check(
            f"limit.{METRIC}",
            _("Direct and unjustified parts"),
            status,
            words,
            url("why-run", run.pk),
            _("See the parts") if split else _("Split the gap"),
            evidence,
            waivable=True,
            in_doubt=bool(split and split.result.content["doubts"]),
        )


def _diagram_check(run: Run, diagram: Diagram, link: str, evidence: list[Evidence]) -> Check:
    """The product cannot test a justification, so this is never a pass, and never folded away."""
    check = partial(
        Check, "diagram", _("Justifications"), link=link, action=_("See the diagram"), evidence=evidence
    )
    if excused := excused_after_a_split(run, diagram):
        words = _(
            "The team excused {inputs} after it had seen a split that did not meet the limit. {summary}"
        ).format(inputs=quoted(excused), summary=_summary(run, diagram))
        return check(Status.ATTENTION, words, waivable=True)
    words = _("These are the team's claims, which the product cannot test. {summary}")
    return check(Status.UNTESTED, words.format(summary=_summary(run, diagram)))
