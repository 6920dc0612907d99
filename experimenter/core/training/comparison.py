"""Fits each candidate, judges it on validation rows, and recommends one. It never reads a test row."""

import logging
import time
from collections.abc import Mapping, Sequence

from experimenter.core.models.fitted import Model
from experimenter.core.stats.results import AuditResult
from experimenter.core.training import catalogue, doubting, effects
from experimenter.core.training.catalogue import UNMITIGATED, Method
from experimenter.core.training.recommending import Policy, is_on_frontier, leading_doubts, recommend
from experimenter.core.training.results import (
    ComparedRows,
    DeclaredCandidate,
    FittedCandidate,
    Leaderboard,
    UnfittedCandidate,
    WidestGap,
)
from experimenter.core.training.studies import Progress, Study
from experimenter.core.training.tasks import Inapplicable
from fbd_engine.core.calling import reason_to_keep
from fbd_engine.core.errors import InputError
from fbd_engine.core.messages import Message, message
from fbd_engine.core.spreading import Spread, in_turn
from fbd_engine.core.verdicts import Verdict

logger = logging.getLogger(__name__)


def compare(
    study: Study, names: Sequence[str], policy: Policy, progress: Progress, spread: Spread = in_turn
) -> tuple[Leaderboard, dict[str, Model]]:
    """The models returned are those that were fitted in this process."""
    named = [catalogue.chain(name, study.experiment.roles.output) for name in (UNMITIGATED, *names)]
    chains = {catalogue.key_of(chain): chain for chain in named}
    mitigations = list(chains.items())[1:]
    # Importing scikit-learn takes seconds, which are no part of the first candidate's time.
    study.task.classifier()
    progress(10, str(catalogue.label_of([])))
    model, baseline, audit = _fitted(study, [], None)
    models = {UNMITIGATED: model}

    def attempt(position: int) -> DeclaredCandidate:
        key, methods = mitigations[position]
        progress(10 + 85 * (position + 1) // len(chains), str(catalogue.label_of(methods)))
        try:
            models[key], candidate, _ = _fitted(study, methods, baseline)
        except Inapplicable as error:
            return UnfittedCandidate(**dict(_declared(methods)), status="skipped", reason=error.reason)
        except InputError as error:
            reason = reason_to_keep(error)
        except Exception as error:
            logger.warning("The method %s failed: %r", key, error)
            reason = message("training.stopped", error=type(error).__name__)
        else:
            return candidate
        return UnfittedCandidate(**dict(_declared(methods)), status="failed", reason=reason)

    # Other workers may fit some of them, so they travel as JSON.
    attempts = spread("candidate", len(mitigations), lambda position: attempt(position).stored())
    fitted = [baseline, *(FittedCandidate(**stored) for stored in attempts if stored["status"] == "done")]
    unfitted = [UnfittedCandidate(**stored) for stored in attempts if stored["status"] != "done"]
    fitted = [_among(fitted, candidate, policy, study.base_rate) for candidate in fitted]
    recommended, reason = recommend(fitted, tuned_on_them=not study.split.repeats)
    experiment, order = study.experiment, list(chains)
    leaderboard = Leaderboard(
        format=1,
        learner=study.task.learner,
        seed=experiment.seed,
        primary=experiment.primary,
        rows=ComparedRows(**dict(study.sizes), judged=len(study.validation)),
        inputs=model.inputs,
        candidates=sorted([*fitted, *unfitted], key=lambda candidate: order.index(candidate.method)),
        tried=len(fitted),
        unmitigated=study.explain(model, audit),
        recommended=recommended,
        reason=reason,
        doubts=leading_doubts(fitted, recommended),
        warnings=[*study.real.cases.warnings, *study.split.notes, *_cautions(study, baseline)],
    )
    return leaderboard, models


def _declared(methods: list[Method]) -> DeclaredCandidate:
    return DeclaredCandidate(
        method=catalogue.key_of(methods),
        label=catalogue.label_of(methods),
        stages=[method.stage for method in methods],
        goals=sorted(methods[-1].goals) if methods else [],
        most_groups=min((method.most_groups for method in methods if method.most_groups), default=None),
        needs_sensitive_attribute=any(method.needs_attribute for method in methods),
        infers_group=any(method.infers_group for method in methods),
        randomised=any(method.randomised for method in methods),
    )


def _fitted(
    study: Study, methods: list[Method], baseline: FittedCandidate | None
) -> tuple[Model, FittedCandidate, AuditResult]:
    started = time.perf_counter()
    model = study.fit(methods)
    seconds = time.perf_counter() - started
    if baseline and (methods[0].stage == "after" or methods[0].key.startswith("constrained")):
        # These start from the unmitigated model, which was fitted once for all of them.
        seconds += baseline.seconds
    decided = study.validated(model, methods)
    audit = study.audit(study.validation, decided)
    cases, doubts = study.decided(study.validation, decided), audit.doubts or []
    costs, gaps, primary = study.costs(decided, audit), study.gaps(cases), study.experiment.primary
    groups = effects.group_figures(audit, primary)
    is_possible = audit.verdict in (Verdict.PASS, Verdict.INCONCLUSIVE) and all(
        doubting.is_for_want_of_rows(doubt) for check in audit.checks for doubt in check.doubts
    )
    declared = dict(_declared(methods))
    # The inputs may hold the attribute, whatever the method needs.
    declared["needs_sensitive_attribute"] = study.reads_attribute(model)
    candidate = FittedCandidate(
        **declared,
        status="done",
        seconds=round(seconds, 3),
        accuracy=costs.get("accuracy"),
        selection_rate=costs.get("selection_rate"),
        error=costs.get("error"),
        changed=costs.get("changed"),
        verdict=audit.verdict,
        doubts=doubts,
        within_limits=is_possible and all(gap.seems_within_limit for gap in gaps.values()),
        gap=gaps[primary],
        gaps=gaps,
        groups=groups,
        levelling=effects.levelling(baseline.groups, groups, baseline.gap) if baseline else None,
        worse=effects.worsened(baseline.gaps, gaps) if baseline else [],
        review=audit.review or [],
        notes=model.notes,
        findings=_unexplained(audit, gaps, primary),
        undecided=audit.rows.read - audit.rows.used,
        objections=[],
        on_frontier=False,
    )
    return model, candidate, audit


def _among(
    fitted: list[FittedCandidate], candidate: FittedCandidate, policy: Policy, base_rate: float
) -> FittedCandidate:
    """The candidate, with what can be told only once all are fitted."""
    objections = policy.objections(candidate, fitted[0], base_rate)
    return candidate.model_copy(
        update={"objections": objections, "on_frontier": is_on_frontier(candidate, fitted)}
    )


def _unexplained(audit: AuditResult, gaps: Mapping[str, WidestGap], primary: str) -> list[Message]:
    """The findings behind a verdict that the primary gap, among the large groups, does not account for."""
    findings = []
    for metric, gap in gaps.items():
        if gap.limit is None:
            continue
        check = audit.deciding(metric)[1]
        is_surprise = check.verdict == Verdict.FAIL and gap.seems_within_limit
        if check.verdict != Verdict.PASS and not check.doubts and (metric != primary or is_surprise):
            findings.append(message("training.does_not_pass", metric=metric, check=check.stored()))
    return findings


def _cautions(study: Study, baseline: FittedCandidate) -> list[Message]:
    """What the leaderboard's figures leave out, or would hide."""
    least, judged = study.experiment.min_group, study.validation.cases.sizes()
    cautions = []
    for column, groups in study.real.cases.sizes().items():
        small = [
            message("training.group_size", group=label or message("training.not_recorded"), size=size)
            for label in groups
            if (size := judged[column].get(label, 0)) < least
        ]
        if small:
            cautions.append(message("training.gaps_leave_out", column=column, size=least, groups=small))
    cautions += study.cautions(baseline)
    if baseline.undecided:
        cautions.append(message("training.unscored_rows", count=baseline.undecided))
    return cautions
