"""Numbers and places that a system which lives elsewhere has given."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from experimenter.core.models.fitted import Model
from experimenter.core.observations.counts import counts_in
from experimenter.core.observations.measurements import Measurements
from experimenter.core.outputs import observe
from experimenter.core.tables import values
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import study_of
from fbd_engine.core.messages import Message, message
from synthetic.core.samples import Sample
from synthetic.core.stress.benches import deciding
from synthetic.core.stress.outside import Outside

VALUE = "value"
#: An answer can be rounded differently, by this share of the values' standard deviation.
_ROUNDING = 0.01
_Tested = tuple[Sample, Callable[[Sample], Measurements], list[Message]]


def _as_tested(frame: pd.DataFrame, experiment: Experiment, model: Model | None) -> _Tested:
    """With a mitigation, only the held-out rows. A row that stands for several people is repeated."""
    roles = experiment.roles
    if model:
        study = study_of(frame, experiment)
        return Sample(study.test.frame, study.test.cases), deciding(study, model), []
    cases = observe(frame, roles)
    if roles.count:
        frame = frame.iloc[np.repeat(np.arange(len(frame)), counts_in(frame[roles.count]))]
    return Sample(frame, cases), lambda sample: sample.cases, []


class OutsideNumbers(Outside):
    agree, differ = "synthetic.values_agree", "synthetic.values_differ"

    @staticmethod
    def answer_columns(experiment: Experiment) -> dict[str, str | None]:
        return {VALUE: experiment.roles.value or experiment.roles.actual}

    def _tested(self, frame: pd.DataFrame, experiment: Experiment, model: Model | None) -> _Tested:
        test, decide, notes = _as_tested(frame, experiment, model)
        column = str(self._wanted[VALUE])
        for name in experiment.inputs:
            test = test.with_column(name, test.frame[name].astype("str").fillna(""))
        test = test.with_column(
            column, pd.Series(values.numbers(test.frame[column], experiment.roles.missing))
        )

        def as_recorded(sample: Sample) -> Measurements:
            return replace(sample.cases, value=sample.frame[column].to_numpy(dtype=float))

        return test, decide if model else as_recorded, notes

    def _results(self, sample: Sample) -> np.ndarray:
        return np.asarray(self.decide(sample).value)

    def _are_alike(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        return np.asarray(np.abs(after - before) <= _ROUNDING * before.std())


class OutsideRanking(Outside):
    """None of its dials needs new answers."""

    def _tested(self, frame: pd.DataFrame, experiment: Experiment, model: Model | None) -> _Tested:
        test, decide, _notes = _as_tested(frame, experiment, model)
        return test, decide, [message("synthetic.pools_thinned")]


def bench_for(experiment: Experiment) -> type[Outside]:
    return {"decision": Outside, "number": OutsideNumbers, "ranking": OutsideRanking}[experiment.roles.output]
