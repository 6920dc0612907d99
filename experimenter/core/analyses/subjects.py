"""What an analysis of a gap is given."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from experimenter.core.models.fitted import Model
from experimenter.core.training.design import Experiment
from experimenter.core.training.studies import Study, study_of


@dataclass(frozen=True)
class Subject:
    """A run or an audit whose gap is to be explained."""

    frame: pd.DataFrame
    #: With no learner, what was judged is the table's own decisions, or else its outcomes.
    experiment: Experiment
    #: The run's model, as it was stored.
    model: Model | None = None

    @cached_property
    def study(self) -> Study:
        """The rows, split as the run split them. Only an experiment with a learner has one."""
        return study_of(self.frame, self.experiment)
