"""Reads a published benchmark file as its recipe says."""

from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd
from ruamel.yaml import YAML

from experimenter.core.tables import read_table, values
from fbd_engine.core.canonical import sha256
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _


@cache
def recipes() -> dict[str, dict[str, Any]]:
    return dict(YAML(typ="safe").load(Path(__file__).with_name("recipes.yaml")))


def cleaned(name: str, path: Path) -> pd.DataFrame:
    recipe = recipes()[name]
    try:
        frame = _clean(recipe, path)
        if sha256(frame.to_csv(index=False, lineterminator="\n").encode()) != recipe["checksum"]:
            raise InputError(
                _(
                    "Its {count:,} cleaned rows do not match the checksum of the recipe's {expected:,}."
                ).format(count=len(frame), expected=recipe["rows"])
            )
    except InputError as error:
        raise InputError(
            _("{path} is not the published file. {problem} The recipe needs {source}").format(
                path=path, problem=error, source=recipe["source"]
            )
        ) from None
    return frame


def _clean(recipe: dict[str, Any], path: Path) -> pd.DataFrame:
    layout, settings = recipe.get("layout", {}), recipe["settings"]
    frames = [read_table(path, **layout)]
    if more := recipe.get("companion"):
        frames.append(read_table(path.with_name(more["name"]), **layout, skip_lines=more["skip_lines"]))
    frame = pd.concat(frames, ignore_index=True)
    used = [*settings["sensitive"], *settings["inputs"], settings["outcome"]]
    drop, keep, between = (recipe.get(step, {}) for step in ("drop", "keep", "between"))
    values.require_columns(list(frame.columns), [*used, *drop, *keep, *between])
    frame = frame.replace(recipe.get("replace", {}))
    kept = pd.Series(True, index=frame.index)
    for name, unwanted in drop.items():
        kept &= ~frame[name].isin(unwanted)
    for name, wanted in keep.items():
        kept &= frame[name].isin(wanted)
    for name, (low, high) in between.items():
        kept &= pd.Series(values.numbers(frame[name])).between(low, high)
    frame = frame.assign(**{name: "code " + frame[name] for name in recipe.get("codes", [])})
    return frame.loc[kept, used].sort_values(used, ignore_index=True)
