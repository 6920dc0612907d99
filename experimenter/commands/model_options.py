"""The flags that go with a MODEL."""

import argparse
from pathlib import Path
from typing import Any

from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


def any_model() -> str:
    return _(
        "a file of LightGBM, XGBoost, CatBoost, ONNX or skops, an MLflow folder or zip, or a "
        "URL; or one downloaded from a run, or saved by “fbd mitigate --save”"
    )


def add(flags: argparse._ActionsContainer, about_class: str = "") -> None:
    flags.add_argument(
        "--favourable-class",
        action="append",
        default=[],
        metavar="VALUE",
        help=about_class
        or _("the model's class that is good for the person; default: as --favourable (repeatable)"),
    )
    flags.add_argument(
        "--model-details",
        type=Path,
        metavar="FILE",
        help=_(
            "YAML or JSON: what the model does not say (columns, levels, classes, filler, output, answer)"
        ),
    )


def add_for_use(flags: argparse.ArgumentParser) -> None:
    """For a command that has a model and a table, and no roles."""
    add(flags, _("the model's class that is good for the person; default: the second of two (repeatable)"))
    flags.add_argument(
        "--cutoff", type=float, metavar="X", help=_("a score at or above it is favourable (0.5)")
    )
    flags.add_argument("--score", metavar="COL", help=_("recorded scores, which the model must give again"))
    flags.add_argument(
        "--missing", action="append", default=[], metavar="VALUE", help=_("means “not known” (repeatable)")
    )


def details(options: argparse.Namespace) -> dict[str, Any] | None:
    if (path := options.model_details) is None:
        return None
    # Rule packs' reader is slow to import, and most commands never need it.
    from fairbridge.core import loading

    given = loading.plain(loading.parse_yaml(path, loading.read_text(path)))
    if not isinstance(given, dict):
        raise InputError(_("{path} must be a mapping, as in “columns: [age, income]”.").format(path=path))
    return given
