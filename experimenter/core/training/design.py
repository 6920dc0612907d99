"""What an experiment is asked to do, and whether its learner can do it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from experimenter.core.models.own import OwnModel
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.observations.roles import Roles
from experimenter.core.training.catalogue import LEARNERS, OWN_MODELS, learners_for
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import quoted


@dataclass(frozen=True)
class Experiment:
    roles: Roles
    inputs: Sequence[str]
    limits: Mapping[str, float | None]
    primary: str
    #: None audits the decisions in the table.
    learner: str | None = None
    method: str | None = None
    seed: int = 0
    split: str = "stratified"
    #: The person or the time that the rows are split by.
    split_column: str | None = None
    #: For the learner ``pipeline``: the team's own model, of any kind.
    pipeline: OwnModel | None = None
    #: Generated rows. They are learned from, and never judged or tuned on.
    top_up: pd.DataFrame | None = None
    #: The share of cases, around a shared cutoff, that go to a person.
    review_share: float = 0.1
    min_group: int = MIN_GROUP
    #: Whether a model may give nearly everyone the same answer.
    allow_constant: bool = False
    #: For a model that is neither fitted nor tuned here, so that no row need be kept from its test.
    tests_every_row: bool = False


def check(experiment: Experiment) -> None:
    roles, learner = experiment.roles, experiment.learner
    is_known = learner in (*learners_for(roles.output), *OWN_MODELS)
    if not is_known or (learner == "pipeline") != bool(experiment.pipeline):
        choices = quoted([*learners_for(roles.output), "scores"], joiner="or")
        raise InputError(
            _("The learner must be {choices}, or a pipeline must be given.").format(choices=choices),
            field="learner",
        )
    if learner in LEARNERS and not experiment.inputs:
        raise InputError(_("There is no column left to learn from. Name the inputs."), field="learner")
    if experiment.pipeline and (answer := roles.outcome or roles.actual) in experiment.pipeline.columns:
        raise InputError(
            _("The model reads the outcome, “{answer}”, so it cannot be tested against it.").format(
                answer=answer
            )
        )
    if experiment.top_up is not None and learner not in LEARNERS:
        raise InputError(_("Generated rows can top up only a model that is trained here."), field="top_up")
