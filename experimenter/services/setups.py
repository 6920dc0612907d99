"""What runs and comparisons share: checking a request, and turning its record into an experiment."""

from functools import partial
from typing import TYPE_CHECKING, TypeVar

import pandas as pd
from django.utils.translation import gettext as _

from experimenter import selectors
from experimenter.core.observations.roles import Roles
from experimenter.core.observations.shaping import Shaped, as_shaped
from experimenter.core.observations.weights import refuse_unless_recorded
from experimenter.core.tables.values import require_columns
from experimenter.core.training.catalogue import LEARNERS, learners_for
from experimenter.core.training.splits import check_split
from experimenter.models import PipelineUpload, Setup
from experimenter.services import datasets, own_models
from fairbridge.selectors import current_plan
from fbd_engine import access, progress
from fbd_engine.core.errors import Blocked, InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import quoted
from fbd_engine.models import Cycle, Project, User

if TYPE_CHECKING:
    from experimenter.core.training.design import Experiment

Kind = TypeVar("Kind", bound=Setup)


def prepare(
    setup: Kind,
    project: Project,
    *,
    actor: User,
    learner: str = "",
    pipeline: PipelineUpload | None = None,
    split: str = "stratified",
    split_column: str = "",
    review_share: float = 0.1,
    seed: int = 0,
) -> Kind:
    """Fill in an unsaved record, under the current plan. It may read the table, so it takes no lock."""
    access.require(actor, project, access.Right.EDIT)
    cycle, dataset = project.current_cycle(), setup.dataset
    progress.require_reached(cycle, Phase.DEVELOPMENT)
    plan = current_plan(cycle)
    if plan is None:
        raise Blocked(
            _("The answers that the plan rests on have changed. Adopt the plan again before you run it.")
        )
    setup.plan, setup.pipeline, setup.seed = plan, pipeline, seed
    setup.learner = "pipeline" if pipeline and not learner else learner
    require_current(cycle, setup)
    _check_learner(setup)
    if pipeline:
        own_models.require_runnable(pipeline)
    if setup.learner:
        check_split(split, split_column, review_share)
        setup.split, setup.split_column, setup.review_share = split, split_column, review_share
    if further := _further_columns(setup):
        require_columns(
            list(datasets.read(dataset.upload, dataset.as_layout(), first=1).frame.columns), further
        )
    return setup


def _check_learner(setup: Setup) -> None:
    learner, dataset = setup.learner, setup.dataset
    refusal = partial(InputError, field="learner")
    is_known = learner in ("", "scores", "pipeline", *learners_for(setup.plan.output))
    if not is_known or (learner == "pipeline") != bool(setup.pipeline):
        words = _("The learner must be {choices}, or a pipeline must be given in its place.")
        raise refusal(words.format(choices=quoted([*learners_for(setup.plan.output), "scores"], joiner="or")))
    if learner:
        refuse_unless_recorded(dataset.as_roles(), "training")
    if learner in LEARNERS and not dataset.can_train:
        raise refusal(
            _("Training needs an outcome column and at least one input. Change the dataset's columns.")
        )
    if learner == "scores" and not dataset.has_scores and setup.plan.output == "number":
        raise refusal(_("This needs both the values and the actual ones. Change the dataset's columns."))
    if learner == "scores" and not dataset.has_scores:
        raise refusal(_("This needs an outcome, a score and its cutoff. Change the dataset's columns."))
    if setup.pipeline and not dataset.has_outcomes:
        raise refusal(_("A model is tested against outcomes. Change the dataset's columns."))
    if not learner and not dataset.has_decisions:
        raise refusal(_("This dataset has no decision or score column to audit. Train a model instead."))


def require_current(cycle: Cycle, setup: Setup) -> None:
    progress.require_reached(cycle, Phase.DEVELOPMENT)
    if not setup.plan.says_the_same_as(current_plan(cycle)):
        raise Blocked(_("The plan has changed since. Start again under the current plan."))
    if setup.dataset not in selectors.datasets(cycle):
        raise InputError(_("Choose the latest version of one of this cycle's datasets."), field="dataset")
    if setup.pipeline and setup.pipeline.cycle_id != cycle.pk:
        raise InputError(_("Choose a model that was added in this cycle."), field="learner")


def _further_columns(setup: Setup) -> list[str]:
    inputs = own_models.inputs_in(setup.pipeline, setup.dataset) if setup.pipeline else []
    return [*inputs, *filter(None, [setup.split_column])]


def shaped(setup: Setup) -> Shaped:
    also = [*setup.dataset.used_columns, *_further_columns(setup)]
    return datasets.shaped(setup.dataset, _tested_roles(setup), also=also)


def frame_of(setup: Setup) -> pd.DataFrame:
    return shaped(setup).frame


def roles_of(setup: Setup) -> Roles:
    """Those by which `frame_of` is read."""
    return as_shaped(_tested_roles(setup))


def _tested_roles(setup: Setup) -> Roles:
    """A ground that has left the plan since the data was confirmed is no longer looked at."""
    grounds = setup.dataset.grounds
    return setup.dataset.as_roles().only(
        [grounds[key] for key in setup.plan.tested_grounds if key in grounds]
    )


def experiment_of(setup: Setup) -> "Experiment":
    from experimenter.core.training.design import Experiment

    return Experiment(
        roles=roles_of(setup),
        inputs=setup.dataset.inputs,
        limits=setup.plan.limits,
        primary=setup.plan.primary,
        learner=setup.learner or None,
        seed=setup.seed,
        split=setup.split,
        split_column=setup.split_column or None,
        pipeline=own_models.opened(setup.pipeline, setup.dataset) if setup.pipeline else None,
        review_share=setup.review_share,
    )
