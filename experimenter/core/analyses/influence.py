"""Ranks the rows that a model learned from by their harm to the worst-served group, and describes the top."""

import numpy as np
import pandas as pd

from experimenter.core.analyses.influence_results import Influence, ServedGroup, Trait
from experimenter.core.models.encoding import Encoder
from experimenter.core.models.fitted import Model
from experimenter.core.observations import features
from experimenter.core.observations.decisions import UNKNOWN
from experimenter.core.stats.intervals import Estimates
from experimenter.core.tables import values
from experimenter.core.tables.values import Coded
from experimenter.core.training import harm
from experimenter.core.training.catalogue import LEARNERS
from experimenter.core.training.studies import Study
from experimenter.core.training.tasks import Rows
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message

#: The top is this share of the rows, and at least the number beside it.
_TOP_SHARE, _FEWEST_IN_TOP = 0.02, 30
#: A trait is told if this many top rows have it, and its share of them is this much above the usual.
_FEWEST_WITH_TRAIT, _CLEARLY_MORE = 10, 0.1
_MOST_TRAITS = 4


class Ranking:
    """``rows`` are positions in the study's table. Who is served worst is told on its validation rows."""

    def __init__(self, study: Study, rows: np.ndarray, inputs: list[str]) -> None:
        if not inputs:
            raise InputError(_("Rows are ranked by their inputs. Name the columns that the model reads."))
        self.study, self.inputs = study, inputs
        self.learned, self.judged = study.real.take(rows), study.task.validation or study.task.tuning
        if study.experiment.tests_every_row:
            self.judged = study.real.distinct(np.union1d(study.split.validation, study.split.test))
        self.cells, self.small = harm.judged_cells(self.judged.cases, study.experiment.min_group)
        encoder = Encoder.learn(self.learned.frame, inputs, study.experiment.roles.missing)
        encoded, self._judged = encoder(self.learned.frame), encoder(self.judged.frame)
        if not encoded.shape[1]:
            raise InputError(
                _("No input has a value that is common enough to learn from. Choose other inputs.")
            )
        self._surrogate = harm.Surrogate(encoded, self.learned.cases.outcome)

    def _harms(self, weights: np.ndarray) -> np.ndarray:
        return self._surrogate.harms(self._judged, self.cells, weights)

    def described(self, model: Model) -> Influence:
        experiment, decisions = self.study.experiment, model.predict(self.judged.frame).decisions
        accuracy = harm.accuracies(self.cells, decisions)
        weights = harm.weights_of(accuracy)
        harms = self._harms(weights)
        size = min(max(round(_TOP_SHARE * len(harms)), _FEWEST_IN_TOP), int(np.sum(harms > 0)))
        is_exact = experiment.learner == "logistic" and not experiment.method and experiment.top_up is None
        agrees = (self._surrogate.decide(self._judged) == decisions)[decisions != UNKNOWN]
        estimates = Estimates(
            np.array([cell.correct(decisions) for cell in self.cells]),
            np.array([len(cell.rows) for cell in self.cells]),
        ).known()
        groups = [
            ServedGroup(
                by=cell.by,
                group=cell.group,
                outcome=self.study.task.labels[cell.outcome],
                accuracy=estimates[position],
                weight=weights[position],
            )
            for position, cell in enumerate(self.cells)
        ]
        return Influence(
            format=1,
            method="influence" if is_exact else "surrogate",
            agreement=None if is_exact else agrees.mean(),
            inputs=self.inputs,
            ranked=len(harms),
            top=size,
            groups=sorted(groups, key=lambda group: group.accuracy.value),
            traits=self._traits(self.learned, harm.ranked(harms)[:size]),
            warnings=self._warnings(),
        )

    def table(self, result: Influence) -> pd.DataFrame:
        """``row``, from 1 in the file, and ``harm``, most harmful first. The model is not asked again.

        The study's table must be `values.numbered`.
        """
        labels = self.study.task.labels
        stored = {(*group.by, group.group, group.outcome): group.weight for group in result.groups}
        keys = [(*cell.by, cell.group, labels[cell.outcome]) for cell in self.cells]
        if stored.keys() != set(keys):
            raise InputError(_("The groups are no longer those that the rows were ranked for. Run it again."))
        harms = self._harms(np.array([stored[key] for key in keys]))
        order = harm.ranked(harms)
        table = pd.DataFrame({"row": values.row_numbers(self.learned.frame)[order], "harm": harms[order]})
        # A row that stands for many people has the harm of one of them.
        return table.drop_duplicates("row", ignore_index=True)

    def _traits(self, rows: Rows, top: np.ndarray) -> list[Trait]:
        """The outcome and the groups come first, since a reader asks for them first."""
        roles = self.study.experiment.roles
        who = {str(roles.outcome): Coded(rows.cases.outcome, [*self.study.task.labels, None])}
        who |= rows.cases.attributes
        inputs = {
            name: features.categories(rows.frame[name], roles.missing, bands=4)
            for name in self.inputs
            if name not in who
        }
        first, others = (
            [trait for name, column in columns.items() if (trait := _trait(name, column, top))]
            for columns in (who, inputs)
        )
        return [*first, *sorted(others, key=lambda trait: trait.usual - trait.share)][:_MOST_TRAITS]

    def _warnings(self) -> list[Message]:
        warnings, labels = [], self.study.task.labels
        if self.study.experiment.learner not in LEARNERS:
            warnings.append(message("training.not_its_rows"))
        elif self.study.split.repeats:
            warnings.append(message("training.served_in_sample"))
        if small := [cell for cell in self.small if len(cell.by) == 1]:
            groups = [
                message("training.group_with", by=cell.by, group=cell.group, outcome=labels[cell.outcome])
                for cell in small
            ]
            warnings.append(message("training.too_few_to_serve", cells=groups))
        return warnings


def _trait(name: str, column: Coded, top: np.ndarray) -> Trait | None:
    """The value that the top rows have most in excess."""
    size = len(column.labels)
    counts = np.bincount(column.codes[top], minlength=size)
    shares = counts / max(len(top), 1)
    usual = np.bincount(column.codes, minlength=size) / len(column.codes)
    code = int(np.argmax(shares - usual))
    # Chance alone gives some value of some column an excess.
    noise = 3 * np.sqrt(usual[code] * (1 - usual[code]) / max(len(top), 1))
    if counts[code] < _FEWEST_WITH_TRAIT or shares[code] - usual[code] < max(_CLEARLY_MORE, noise):
        return None
    label = column.labels[code]
    value = None if label is None else values.as_text(label)
    return Trait(column=name, value=value, share=shares[code], usual=usual[code])
