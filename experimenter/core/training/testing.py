"""The recommended model on the test rows, which may come in a table of their own, written in another way."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from experimenter.core.models.fitted import Model
from experimenter.core.observations import repeats
from experimenter.core.observations.decisions import Decisions, prepare
from experimenter.core.observations.groups import combine
from experimenter.core.observations.repeats import Repeats
from experimenter.core.stats.results import AuditResult, Doubt
from experimenter.core.tables import values
from experimenter.core.tables.recognition import may_name_cases
from experimenter.core.tables.values import Coded
from experimenter.core.training import doubting, splits
from experimenter.core.training.results import NotJudged
from experimenter.core.training.studies import Study, people
from experimenter.core.training.tasks import Rows
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import english
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message, verbatim
from fbd_engine.core.verdicts import Verdict

#: By how much more of the test rows must recur in the table than of its own, to count as copied.
_COPIED = 0.2


def require_decidable(study: Study, test: pd.DataFrame) -> None:
    """Said before the long work, and not after it."""
    try:
        if not len(test):
            raise InputError(_("It has no rows."))
        study.task.baseline.predict(test)
    except InputError as error:
        raise InputError(_("The test table cannot be scored. {problem}").format(problem=error)) from None


def tested(
    study: Study, model: Model, test: pd.DataFrame | None
) -> tuple[AuditResult | NotJudged, list[Message]]:
    """The audit, and warnings. Without ``test``, the study's own test rows are used."""
    warnings: list[Message] = []
    try:
        # The reason for a refusal is stored.
        with english():
            if test is None:
                rows = study.test
                doubts = about_scarce_groups(study, rows.cases)
                audit = study.audit(rows, model.predict(rows.frame), doubts)
            else:
                whole = _rows(study, test, warnings)
                once = _new_cases(study, whole, warnings)
                # The whole table is decided, so that a lottery falls as it does in the written decisions.
                decided = model.predict(test)
                decided = replace(decided, **{name: column[once] for name, column in vars(decided).items()})
                rows = whole.distinct(once)
                doubts = about_scarce_groups(study, rows.cases) + _copied(study, rows.frame)
                doubts += doubting.about_dropped_rows(whole.cases.decision)
                audit = doubting.with_repeats(study.audit_apart(rows, decided, doubts), whole.cases.repeats)
            warnings += model.cautions(rows.frame)
    except InputError as error:
        return NotJudged(verdict=Verdict.NOT_COMPUTABLE, reason=verbatim(str(error))), warnings
    warnings += absent_groups(study.real.cases, rows.cases)
    warnings += [
        message("training.in_test_rows", warning=warning)
        for warning in audit.warnings
        if warning not in study.real.cases.warnings
    ]
    if audit.verdict == Verdict.INCONCLUSIVE and audit.doubts:
        reason = message("training.not_a_pass", doubts=[doubt.message for doubt in audit.doubts])
        audit = audit.model_copy(update={"reason": reason})
    return audit, warnings


def absent_groups(cases: Decisions, held_out: Decisions) -> list[Message]:
    present = held_out.sizes()
    return [
        message("training.absent_group", group=label, column=column)
        if label
        else message("training.absent_unrecorded", column=column)
        for column, groups in cases.sizes().items()
        for label in groups
        if label not in present[column]
    ]


def about_scarce_groups(study: Study, held_out: Decisions) -> list[Doubt]:
    """A pass cannot speak for a sizeable group of the table that the test rows all but lack."""
    least, doubts = study.experiment.min_group, []
    for column, groups in held_out.sizes().items():
        sizes = {values.same(label or ""): n for label, n in groups.items()}
        scale = sum(sizes.values()) / len(study.real)
        if lacking := [
            label
            for label, n in study.real.cases.sizes()[column].items()
            if label and n * scale >= 2 * least and sizes.get(values.same(label), 0) < least
        ]:
            doubts.append(message("training.scarce_in_test", groups=lacking, column=column))
    return [Doubt(key="scarce_in_test", message=said) for said in doubts]


def _copied(study: Study, test: pd.DataFrame) -> list[Doubt]:
    """Rows can be alike by chance, so the table's own repeats are the yardstick."""
    table, roles = study.real.frame, study.experiment.roles
    shared = [
        name for name in dict.fromkeys([*roles.sensitive, *study.task.baseline.columns]) if name in test
    ]
    own, new = (pd.util.hash_pandas_object(rows[shared].astype("str"), index=False) for rows in (table, test))
    again = new.isin(own).mean()
    if again < own.duplicated(keep=False).mean() + _COPIED:
        return []
    return [Doubt(key="copied_rows", message=message("training.copied_rows", share=again))]


def _new_cases(study: Study, test: Rows, warnings: list[Message]) -> np.ndarray:
    """One row of each case or person in the test table, and none of one that is also learned from."""
    experiment, size = study.experiment, len(study.real)
    named = [_ids_in_both(study, test)]
    if experiment.split == "person":
        column = str(experiment.split_column)
        values.require_columns(list(test.frame.columns), [column])
        named.insert(0, repeats.declared(column, _in_both(study, test, column)))
    rows, generator = np.arange(len(test)), np.random.default_rng(experiment.seed)
    for ids in filter(None, named):
        fresh = ~np.isin(ids.case[size:][rows], ids.case[:size])
        if not fresh.any():
            raise InputError(
                _("By “{column}”, every person in them is also in the table that was learned from.").format(
                    column=ids.column
                )
            )
        if not fresh.all():
            warnings.append(message("training.people_seen", count=np.sum(~fresh), column=ids.column))
        rows = rows[fresh & splits.one_of_each(ids.case[size:][rows], generator)]
    if test.cases.repeats:
        rows = rows[splits.one_of_each(test.cases.repeats.case[rows], generator)]
    return rows


def _in_both(study: Study, test: Rows, column: str) -> Coded:
    cells = pd.concat([rows.frame[column].astype(object) for rows in (study.real, test)])
    return values.coded(cells, study.experiment.roles.missing)


def _ids_in_both(study: Study, test: Rows) -> Repeats | None:
    """Over the table's rows and then the test's. Two files that each number their rows from 1 share none."""
    roles, both = study.experiment.roles, (study.real, test)
    if roles.id:
        return repeats.declared(roles.id, _in_both(study, test, roles.id)) if roles.id in test.frame else None
    names = [name for name in test.frame if may_name_cases(name) and name not in roles.columns]
    candidates = {name: _in_both(study, test, name) for name in names if name in study.real.frame}
    if not candidates:
        return None
    groups = [
        pd.factorize(np.concatenate([_keys(rows.cases.attributes[name]) for rows in both]))[0]
        for name in roles.sensitive
    ]
    return repeats.guessed(candidates, combine(groups)[0])


def _keys(groups: Coded) -> np.ndarray:
    return np.asarray(np.array([values.same(label or "") for label in groups.labels])[groups.codes])


def _rows(study: Study, test: pd.DataFrame, warnings: list[Message]) -> Rows:
    """A test table may lack outcomes, and then only selection rates can be judged."""
    roles, own = study.experiment.roles, study.experiment.learner == "scores"
    values.require_columns(list(test.columns), [name for name in roles.columns if name in test])
    rename = {
        name: {old: new for old, new in names.items() if values.same(old) in _spellings(test[name])}
        for name, names in roles.rename.items()
        if name in test and name != roles.decision
    }
    if not roles.outcome:
        return people(
            test, replace(roles, id=roles.id if roles.id in test else None, rename=rename, reference={})
        )
    outcome, favourable = str(roles.outcome), []
    labels = values.coded(test[outcome], roles.missing, rename.get(outcome)).known if outcome in test else []
    usual = values.coded(study.real.frame[outcome], roles.missing, roles.rename.get(outcome)).known
    if not labels:
        problem = message("training.test_lacks_outcomes", column=outcome)
    elif new := [label for label in labels if values.same(label) not in map(values.same, usual)]:
        problem = message("training.test_has_other_outcomes", column=outcome, new=new, usual=usual)
    else:
        favourable = [label for label in roles.favourable if values.same(label) in map(values.same, labels)]
        problem = message("training.test_lacks_favourable", column=outcome)
    if not favourable:
        warnings.append(problem)
        rename.pop(outcome, None)
    if roles.count and roles.count not in test:
        warnings.append(message("training.test_lacks_count", column=roles.count))
    if roles.id and roles.id not in test:
        warnings.append(message("training.test_lacks_id", column=roles.id))
    recorded = roles
    roles = replace(
        roles,
        id=roles.id if roles.id in test else None,
        outcome=outcome if favourable else None,
        favourable=favourable,
        # A placeholder for the model's decisions, since cases need either those or outcomes.
        decision=None if favourable else outcome,
        favourable_decision=["pending"],
        score=roles.score if own else None,
        cutoff=roles.cutoff if own else None,
        count=roles.count if roles.count in test else None,
        rename=rename,
        reference={},
    )
    if not favourable:
        return Rows(test, replace(prepare(test.assign(**{outcome: "pending"}), roles), decision=None))
    cases = prepare(test, roles)
    if recorded.decision in test:
        # They show whose outcomes could become known. The test needs them for nothing else.
        with suppress(InputError):
            wanted = recorded.favourable_decision or recorded.favourable
            names = {name: new for name, new in recorded.rename.items() if name == recorded.decision}
            roles = replace(
                roles, decision=recorded.decision, favourable_decision=wanted, rename=rename | names
            )
            cases = replace(cases, decision=prepare(test, roles).decision)
    return Rows(test, cases)


def _spellings(column: pd.Series) -> set[str]:
    return {values.same(cell) for cell in column.dropna().unique()}
