"""One run from table to result: an audit of recorded decisions, or of a model fitted here."""

from dataclasses import replace

import pandas as pd

from experimenter.core.analyses import subgroups
from experimenter.core.analyses.experiment_results import (
    DataFindings,
    ExperimentResult,
    RepeatedSplits,
    ScarceGroup,
)
from experimenter.core.models import sandbox
from experimenter.core.models.fitted import Model
from experimenter.core.observations import features
from experimenter.core.observations.decisions import UNKNOWN, Decisions, prepare
from experimenter.core.observations.groups import MIN_GROUP, Observations
from experimenter.core.outputs import evaluate, observe
from experimenter.core.stats.results import AuditResult
from experimenter.core.training import catalogue
from experimenter.core.training.design import Experiment
from experimenter.core.training.splits import TEST_SHARE
from experimenter.core.training.studies import Progress, Study, study_of
from experimenter.core.training.testing import about_scarce_groups, absent_groups
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.verdicts import Verdict

#: A difference in outcomes counts as a finding once it is surely larger than this.
BASE_RATES_DIFFER_FROM = 0.02


def fit(frame: pd.DataFrame, experiment: Experiment) -> Model:
    """The model that `conduct` fits for the same arguments."""
    with sandbox.session():
        return study_of(frame, experiment).fit(catalogue.chain(experiment.method))


def conduct(
    frame: pd.DataFrame, experiment: Experiment, progress: Progress
) -> tuple[ExperimentResult, Model | None]:
    roles = experiment.roles
    if roles.output != "decision":
        progress(40, _("Comparing groups"))
        return _measured(frame, experiment, progress)
    cases = prepare(frame, roles)
    if cases.repeats:
        inputs = [name for name in experiment.inputs if name != cases.repeats.column]
        experiment = replace(experiment, inputs=inputs)
    progress(25, _("Examining the data"))
    # Proxies and subgroups are sought only among plain rows of recorded groups.
    if roles.weight or roles.probability:
        experiment = replace(experiment, inputs=[])
    notes = [
        message("training.factor_is_proxy", column=proxy.column, attribute=proxy.attribute)
        for proxy in features.proxies(frame, cases, roles.given, roles.missing)
    ]
    findings = _findings(frame, cases, experiment)
    if experiment.learner is None:
        progress(60, _("Comparing groups"))
        audit = _with_subgroups(evaluate(cases, experiment.limits), frame, cases, experiment)
        return ExperimentResult(audit=audit, findings=findings, notes=notes), None
    with sandbox.session():
        return _trained(study_of(frame, experiment), findings, notes, progress)


def _measured(
    frame: pd.DataFrame, experiment: Experiment, progress: Progress
) -> tuple[ExperimentResult, Model | None]:
    rows = observe(frame, experiment.roles)
    inputs = [name for name in experiment.inputs if name not in rows.attributes]
    is_plain = not (experiment.roles.weight or experiment.roles.count)
    proxies = features.proxies(frame, rows, inputs, experiment.roles.missing) if inputs and is_plain else None
    if experiment.learner:
        findings = DataFindings(
            base_rates_differ=None, proxies=proxies, scarce_groups=_scarce(rows, experiment)
        )
        with sandbox.session():
            return _trained(study_of(frame, experiment), findings, [], progress)
    audit = evaluate(rows, experiment.limits)
    scarce = [
        ScarceGroup(attribute=grouping.by[0], group=group.values[grouping.by[0]], n=group.n)
        for grouping in audit.singles
        for group in grouping.groups
        if group.small
    ]
    findings = DataFindings(base_rates_differ=None, proxies=proxies, scarce_groups=scarce)
    return ExperimentResult(audit=audit, findings=findings, notes=[]), None


def _trained(
    study: Study, findings: DataFindings, notes: list[Message], progress: Progress
) -> tuple[ExperimentResult, Model]:
    experiment, test = study.experiment, study.test
    methods = catalogue.chain(experiment.method)
    baseline = repeated = None
    scarce = about_scarce_groups(study, test.cases)
    progress(40, _("Training the model"))
    if methods:
        baseline = study.audit(test, study.task.baseline.predict(test.frame), scarce)
        progress(55, _("Applying the mitigation"))
    model = study.fit(methods)
    decides = model.output == "decision"
    if study.sizes.repeats and decides:
        validated = study.audit(study.validation, study.validated(model, methods))
        finding = message("training.finding", check=validated.deciding(experiment.primary)[1].stored())
        repeated = RepeatedSplits(accuracy=validated.overall["accuracy"], finding=finding)
    progress(80, _("Comparing groups on held-out rows"))
    decided = model.predict(test.frame)
    audit = study.audit(test, decided, scarce)
    if decides:
        audit = _with_subgroups(audit, test.frame, study.decided(test, decided), experiment)
    absent = absent_groups(study.real.cases, test.cases)
    progress(90, _("Explaining the model"))
    explanation = study.explain(model, audit)
    if experiment.tests_every_row:
        explanation = explanation.model_copy(update={"of_audited_rows": True})
    result = ExperimentResult(
        audit=audit,
        findings=findings,
        notes=[*notes, *study.notes, *model.notes, *absent],
        baseline=baseline,
        repeated=repeated,
        absent=absent,
        doubts=[doubt.message for doubt in (*scarce, *study.about_one_answer(audit))],
        split=study.sizes,
        inputs=model.inputs,
        needs_sensitive_attribute=study.reads_attribute(model),
        infers_group=any(method.infers_group for method in methods),
        randomised=any(method.randomised for method in methods),
        explanation=explanation,
    )
    return result, model


def _with_subgroups(
    audit: AuditResult, frame: pd.DataFrame, cases: Decisions, experiment: Experiment
) -> AuditResult:
    inputs = [name for name in experiment.inputs if name not in cases.attributes]
    if not inputs:
        return audit
    return subgroups.examined(audit, frame, cases, inputs, experiment.roles.missing, experiment.seed)


def _findings(frame: pd.DataFrame, cases: Decisions, experiment: Experiment) -> DataFindings:
    unequal = None
    if (cases.outcome != UNKNOWN).any():
        outcomes = replace(cases, decision=None, score=None, raw_score=None, strata=None, classes=None)
        audit = evaluate(outcomes, {"demographic_parity": BASE_RATES_DIFFER_FROM})
        unequal = [grouping.by[0] for grouping in audit.singles if grouping.verdict == Verdict.FAIL]
    inputs = [name for name in experiment.inputs if name not in cases.attributes]
    return DataFindings(
        base_rates_differ=unequal,
        proxies=features.proxies(frame, cases, inputs, experiment.roles.missing) if inputs else None,
        scarce_groups=_scarce(cases, experiment),
    )


def _scarce(cases: Observations, experiment: Experiment) -> list[ScarceGroup]:
    each_once = cases.take(cases.repeats.first_rows) if cases.repeats else cases
    return [
        ScarceGroup(attribute=name, group=label, n=count)
        for name, groups in each_once.sizes().items()
        for label, count in groups.items()
        # Under this, the group has too few held-out rows to be judged.
        if count < MIN_GROUP / (1 if experiment.tests_every_row else TEST_SHARE)
    ]
