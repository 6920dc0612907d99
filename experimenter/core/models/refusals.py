"""Why a model cannot be used. The child process names the reason, and the parent puts it into words."""

from collections.abc import Mapping

from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext
from fbd_engine.core.language import gettext_noop as _

_SENTENCES = {
    "cut_short": _("The model file is cut short or damaged. Copy it again, or save it again."),
    "barred_parts": _(
        "The pipeline uses {parts}, which is not on the list of allowed parts. Rebuild it from those that "
        "the manual lists, or upload a table of its scores."
    ),
    "untraced_categories": _(
        "The booster reads categories that cannot be traced through the pipeline. Encode them in the "
        "pipeline, or give the booster's own file."
    ),
    "not_an_estimator": _(
        "The model must be a fitted classifier with predict_proba, a fitted regressor, or a pipeline that "
        "ends in one."
    ),
    "unnamed_inputs": _("The model does not know its inputs. Fit it on a pandas DataFrame."),
    "no_single_output": _("The model must have exactly one output of probabilities or numbers."),
    "weights_apart": _("The model keeps its weights in another file. Save it as one, with onnx.save."),
    "whole_numbers": _("The model reads “{column}” as whole numbers, with no empty or unknown cell."),
    "input_shape": _("The model's input “{column}” is not a fixed number of a table's columns."),
    "not_fitted": _("The model has not been fitted."),
    "several_outputs": _("The model predicts several things for each row. Give one that predicts only one."),
    "needs_openmp": _("LightGBM needs OpenMP. Install the system's libgomp1, or on macOS libomp."),
    "reads_text": _("The model reads text or embeddings, and only numbers and categories can be given."),
    "empty_category": _(
        "“{column}” has empty cells, which CatBoost cannot read in a category. Give the text that took their "
        "place in training, as “filler” in the model's details."
    ),
    "failed": _("The model could not be run. {cause}"),
}


def refused(reason: str, values: Mapping[str, str], field: str | None = None) -> InputError:
    return InputError(gettext(_SENTENCES[reason]).format(**values), field=field)
