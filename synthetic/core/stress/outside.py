"""A model that lives elsewhere. It is sent the rows whose inputs a scenario changes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from experimenter.core.models.fitted import Model
from experimenter.core.observations.decisions import FAVOURABLE, UNKNOWN, Decisions, prepare
from experimenter.core.observations.roles import Roles
from experimenter.core.stats.results import AuditResult, Doubt
from experimenter.core.tables import values
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import Study
from fairbridge.core.dials import CHANGE_INPUTS
from fbd_engine.core import canonical
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import quoted
from synthetic.core.planting import Planted
from synthetic.core.samples import Group, Sample
from synthetic.core.stress.benches import Bench, deciding
from synthetic.core.stress.sweeps import Sweep

ROW_ID, DECISION, SCORE = "row_id", "decision", "score"
MOST_PEOPLE = 50_000
#: So many rows are sent unchanged, and this share of them must be decided as the audited table records.
CONTROLS, LEAST_AGREEMENT = 300, 0.95


class Outside(Bench):
    """``stamp`` names the table, so that answers about another cannot be taken for these."""

    #: The sentences that say how the rows sent unchanged were answered.
    agree, differ = "synthetic.answers_agree", "synthetic.answers_differ"

    def __init__(
        self, frame: pd.DataFrame, experiment: Experiment, stamp: str, model: Model | None = None
    ) -> None:
        self._wanted = self.answer_columns(experiment)
        test, decide, notes = self._tested(frame.reset_index(drop=True), experiment, model)
        super().__init__(experiment, test, decide)
        self.notes, self._stamp, self._answers = notes, stamp, pd.DataFrame()
        self._planted: dict[str, tuple[Planted, np.ndarray]] = {}

    @staticmethod
    def answer_columns(experiment: Experiment) -> dict[str, str | None]:
        """What the uploaded file must hold beside the row id, each with the table's column for it."""
        roles = experiment.roles
        if experiment.learner or not roles.decision:
            return {SCORE: roles.score}
        judged = [name for name, limit in experiment.limits.items() if limit is not None]
        if roles.score and any(METRICS[name].needs_score for name in judged):
            return {DECISION: roles.decision, SCORE: roles.score}
        return {DECISION: roles.decision}

    def _tested(
        self, frame: pd.DataFrame, experiment: Experiment, model: Model | None
    ) -> tuple[Sample, Callable[[Sample], Any], list[Message]]:
        """The rows, what gives them their results, and any notes on them."""
        roles, notes = experiment.roles, []
        if model:
            study = Study(frame, experiment)
            test, decide = Sample(study.test.frame, study.test.cases), deciding(study, model)
        else:
            test = Sample(frame, prepare(frame, roles))
            decide = _recorded(test, roles, scored=SCORE in self._wanted)
        people = len(test) if test.cases.weight is None else int(test.cases.weight.sum())
        if people > MOST_PEOPLE or test.cases.weight is not None:
            test = test.take(np.sort(test.cases.sample(MOST_PEOPLE, experiment.seed)))
            test = replace(test, cases=replace(test.cases, weight=None))
        if people > MOST_PEOPLE:
            notes.append(message("synthetic.people_sampled", used=len(test), people=people))
        for name in filter(None, [*experiment.inputs, roles.decision]):
            test = test.with_column(name, test.frame[name].astype("str").fillna(""))
        if roles.score:
            test = test.with_column(
                roles.score, pd.Series(values.numbers(test.frame[roles.score], roles.missing))
            )
        return test, decide, notes

    def _results(self, sample: Sample) -> np.ndarray:
        """NaN for a row that has none."""
        decision = np.asarray(self.decide(sample).decision)
        return np.where(decision == UNKNOWN, np.nan, decision)

    def _are_alike(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        return np.asarray(before == after)

    def chooses_levels(self, kind: str) -> bool:
        return kind not in CHANGE_INPUTS

    def _tag(self, *variant: object) -> str:
        return canonical.digest("content", [self._stamp, self.experiment.seed, self.inputs, *variant])[:8]

    @cached_property
    def _numbers(self) -> np.ndarray:
        """``r12`` is the table's twelfth row, and ``r12.2`` the second further person that it stands for."""
        rows = pd.Series(self.test.frame.index + 1)
        again = rows.groupby(rows).cumcount()
        return np.asarray(
            ("r" + rows.astype("str") + ("." + again.astype("str")).where(again > 0, "")).to_numpy()
        )

    def _ids(self, rows: np.ndarray, tag: str) -> np.ndarray:
        return np.asarray(self._numbers[rows] + f"-{tag}")

    @cached_property
    def _is_decided(self) -> np.ndarray:
        """The other rows are never sent. They stay blank at every level, where they raise their doubt."""
        return np.asarray(~np.isnan(self._results(self.test)))

    @cached_property
    def _controls(self) -> np.ndarray:
        random = np.random.default_rng(self.experiment.seed)
        return np.sort(random.permutation(np.flatnonzero(self._is_decided))[:CONTROLS])

    def _changed(self, kind: str, level: float, group: Group) -> tuple[Planted, np.ndarray, str]:
        tag = self._tag(kind, level, dict(group))
        if tag not in self._planted:
            planted = self.planter(self.test, group).plant(kind, level)
            differs = [
                planted.sample.frame[name].array != self.test.frame[name].array for name in self.inputs
            ]
            self._planted[tag] = planted, np.flatnonzero(np.any(differs, axis=0) & self._is_decided)
        return *self._planted[tag], tag

    def _asked(self, sweeps: Sequence[Sweep]) -> Iterator[tuple[Sample, np.ndarray, str]]:
        yield self.test, self._controls, self._tag()
        for sweep in sweeps:
            for level in sweep.levels if sweep.kind in CHANGE_INPUTS else []:
                try:
                    planted, rows, tag = self._changed(sweep.kind, level, sweep.group)
                except InputError:
                    # The sweep meets the same refusal, and reports it.
                    break
                yield planted.sample, rows, tag

    def questions(self, sweeps: Sequence[Sweep]) -> pd.DataFrame:
        """The rows to be decided. They hold no outcome and no earlier decision."""
        roles = self.experiment.roles
        names = list(dict.fromkeys([*roles.sensitive, *roles.given, *self.inputs]))
        if ROW_ID in names:
            raise InputError(
                _("The dataset has an input named “{name}”. Leave it out of the inputs.").format(name=ROW_ID)
            )
        parts = [
            sample.frame[names].iloc[rows].assign(**{ROW_ID: self._ids(rows, tag)})
            for sample, rows, tag in self._asked(sweeps)
        ]
        return pd.concat(parts, ignore_index=True)[[ROW_ID, *names]]

    def accept(self, answers: pd.DataFrame, sweeps: Sequence[Sweep]) -> None:
        """Takes the model's answers, in any order, if every row that was sent has exactly one."""
        values.require_columns(list(answers.columns), [ROW_ID, *self._wanted])
        answers = (
            answers[[ROW_ID, *self._wanted]].astype("str").fillna("").drop_duplicates().set_index(ROW_ID)
        )
        if len(twice := answers.index[answers.index.duplicated()].unique()):
            raise _refusal(
                _("{ids} has more than one answer. Keep one for each row id.").format(
                    ids=quoted(list(twice), most=3)
                )
            )
        asked = pd.Index(np.concatenate([self._ids(rows, tag) for _sample, rows, tag in self._asked(sweeps)]))
        if len(absent := asked[answers.index.get_indexer(asked) < 0]):
            raise _refusal(
                _(
                    "{count:,} of the {total:,} rows have no answer, such as “{example}”. Download the rows "
                    "for this run and these scenarios, and keep every row id."
                ).format(count=len(absent), total=len(asked), example=absent[0])
            )
        if extra := len(answers) - len(asked):
            self.notes.append(message("synthetic.unused_answers", count=extra))
        self._answers = self._read(answers.loc[asked])
        answered = self._answered(self.test, self._controls, self._tag())
        before, after = (self._results(sample)[self._controls] for sample in (self.test, answered))
        agreement = float(self._are_alike(before, after).mean())
        self.notes.append(message(self.agree, rows=len(before), share=agreement))
        if agreement < LEAST_AGREEMENT:
            said = message(self.differ, share=agreement, least=LEAST_AGREEMENT)
            self.doubts.append(Doubt(key="other_system", message=said))

    def _read(self, answers: pd.DataFrame) -> pd.DataFrame:
        roles = self.experiment.roles
        for name in self._wanted.keys() - {DECISION}:
            answers = answers.assign(**{name: values.numbers(answers[name], roles.missing)})
        blank = answers.isna().any(axis=1).to_numpy()
        if DECISION in answers:
            known = values.coded(self.test.frame[roles.decision]).known + list(
                roles.favourable_decision or roles.favourable
            )
            given, allowed = values.coded(answers[DECISION], roles.missing), set(map(values.same, known))
            if odd := [label for label in given.known if values.same(label) not in allowed]:
                raise _refusal(
                    _(
                        "The decision {labels} does not occur in the audited table. Use its labels: {known}."
                    ).format(labels=quoted(odd, most=3), known=quoted(list(dict.fromkeys(known))))
                )
            blank = blank | (given.codes == len(given.known))
        # Under a limit on refusals, an empty answer is the very result that is being tested.
        if blank.any() and self.experiment.limits.get("refusal_difference") is None:
            raise _refusal(
                _(
                    "{count:,} rows have an empty answer, such as “{example}”. Give what would "
                    "happen to such "
                    "a case in service, even if the model cannot score it."
                ).format(count=blank.sum(), example=answers.index[blank][0])
            )
        return answers

    def _answered(self, sample: Sample, rows: np.ndarray, tag: str) -> Sample:
        answers = self._answers.loc[self._ids(rows, tag)]
        for name, column in self._wanted.items():
            cells = sample.frame[column].copy()
            cells.iloc[rows] = answers[name].to_numpy()
            sample = sample.with_column(str(column), cells)
        return sample

    def stressed(self, way: str, kind: str, level: float, group: Group) -> tuple[Planted, AuditResult]:
        if kind not in CHANGE_INPUTS:
            return super().stressed(way, kind, level, group)
        planted, rows, tag = self._changed(kind, level, group)
        return planted, self.audit(self.decide(self._answered(planted.sample, rows, tag)))


def _refusal(problem: str) -> InputError:
    return InputError(problem, field="file")


def _recorded(whole: Sample, roles: Roles, *, scored: bool) -> Callable[[Sample], Decisions]:
    """Reads decisions and scores as the audit of the whole table did."""
    good = {values.same(label) for label in roles.favourable_decision or roles.favourable}
    blanks = list(roles.missing)
    if roles.decision:
        written = values.coded(whole.frame[roles.decision])
        for code in np.unique(written.codes[whole.cases.decision == FAVOURABLE]):
            good.add(values.same(written.labels[code]))
        for code in np.unique(written.codes[whole.cases.decision == UNKNOWN]):
            blanks.append(written.labels[code] or "")
    raw, scaled = whole.cases.raw_score, whole.cases.score
    ends = [] if raw is None or scaled is None else [np.nanargmin(raw), np.nanargmax(raw)]

    def decide(sample: Sample) -> Decisions:
        cases = replace(sample.cases, score=None, raw_score=None)
        if scored:
            own = sample.frame[roles.score].to_numpy(dtype=float)
            favoured = (own >= (roles.cutoff or 0)) != roles.lower_is_favourable
            decision = np.where(np.isnan(own), UNKNOWN, favoured).astype(np.int8)
            cases = replace(cases, raw_score=own, decision=decision)
            if raw is not None and scaled is not None:
                cases = replace(cases, score=np.interp(own, raw[ends], scaled[ends]))
        if roles.decision:
            labels = values.coded(sample.frame[roles.decision], blanks)
            codes = np.array(
                [*(values.same(label) in good for label in labels.known), UNKNOWN], dtype=np.int8
            )
            cases = replace(cases, decision=codes[labels.codes])
        return cases

    return decide
