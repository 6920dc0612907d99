"""Reads a saved model, and refuses one that is damaged or too large."""

import numpy as np
import pandas as pd
from pydantic import ValidationError

from experimenter.core.models.encoding import (
    MOST_CATEGORIES,
)
from experimenter.core.models.fitted import FORMAT, Model
from experimenter.core.models.scorers import Linear, Prototypes, Trees
from fbd_engine.core import unfolding
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.messages import VERBATIM
from fbd_engine.core.text import quoted

_MOST_PARTS = 200


def loads(data: bytes) -> Model:
    _check_format(data)
    try:
        model = Model.model_validate_json(data)
        _check_size(model)
        _check_parts(model)
    except InputError:
        raise
    except ValidationError as error:
        places = quoted([".".join(map(str, problem["loc"])) for problem in error.errors()], most=3)
        raise InputError(
            _("This is not a model file, or it is damaged at {places}. Download it again.").format(
                places=places
            )
        ) from None
    except (ValueError, IndexError):
        raise InputError(_("The parts of this model do not fit together. Download it again.")) from None
    return model


def _check_format(data: bytes) -> None:
    try:
        version = unfolding.load_json(data).get("format")
    except unfolding.TooDeep:
        raise InputError(
            _(
                "This is not a model file: it has lists or objects nested more than {most} deep. Download "
                "the model again."
            ).format(most=unfolding.MOST_DEPTH)
        ) from None
    except (ValueError, AttributeError):
        raise InputError(
            _("This is not a model file. Download one from a run, or use “fbd mitigate --save”.")
        ) from None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(
            _("This model has format {version}, which needs a newer version of Fair-by-Design.").format(
                version=version
            )
        )


def _check_parts(model: Model) -> None:
    """Raises a ValueError or an IndexError unless they fit together."""
    if isinstance(model.scorers[0], Linear | Trees):
        blank = {name: [np.nan] for name in model.inputs}
        keys = [np.array(attribute.groups[:1]) for attribute in model.attributes]
        np.dot(model.weights, model.member_scores(pd.DataFrame(blank), keys))
    if model.correction:
        _check_size(model.changed(encoder=model.correction.encoder))
        model.correction.cutoffs(pd.DataFrame(np.nan, [0], model.correction.encoder.inputs))
    if any(len(rule.group) != len(model.attributes) for rule in model.group_rules):
        raise ValueError
    if model.adjustment:
        model.adjustment.require_fitting(len(model.attributes))
    if (model.output == "ranking") != bool(model.top_k):
        raise ValueError
    if any(note.key != VERBATIM or "text" not in note.values for note in model.notes):
        raise ValueError


def _check_size(model: Model) -> None:
    """Each of these is a few bytes of the file, and a number for every row that is scored."""
    learned = [feature.column for feature in model.encoder.columns]
    points = [len(step.points) for step in model.steps if isinstance(step, Prototypes)]
    for count, most, sentence in (
        (
            len(learned) - len(set(learned)),
            0,
            gettext_noop("This model has {count:,} repeated inputs, and the limit is {most:,}."),
        ),
        (
            max((feature.width for feature in model.encoder.columns), default=0),
            MOST_CATEGORIES,
            gettext_noop("This model has {count:,} values of one input, and the limit is {most:,}."),
        ),
        (
            max([len(model.scorers), len(model.steps), len(model.attributes), *points]),
            _MOST_PARTS,
            gettext_noop("This model has {count:,} parts of one kind, and the limit is {most:,}."),
        ),
    ):
        if count > most:
            fault = _(sentence).format(count=count, most=most)
            raise InputError(_("{fault} Download it again from its run.").format(fault=fault))
