"""Names, sentences and CVs to start from. A model wrote them all, and they describe no real people."""

import io
import json
from itertools import product
from pathlib import Path

import pandas as pd

from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.text import quoted

SWAPS = {
    "france": _("Names in France"),
    "germany": _("Names in Germany"),
    "italy": _("Names in Italy"),
    "netherlands": _("Names in the Netherlands"),
    "poland": _("Names in Poland"),
    "spain": _("Names in Spain"),
    "sweden": _("Names in Sweden"),
    "pronouns": _("Pronouns"),
    "disability": _("A sentence about a disability"),
    "religion": _("A sentence about a religion"),
}
CASES = "cvs"
_HERE = Path(__file__).parent


def swaps(key: str) -> pd.DataFrame:
    if key not in SWAPS:
        choices = quoted(list(SWAPS), most=20, joiner="or")
        raise InputError(
            gettext("There are no starter swaps “{key}”. Choose {choices}.").format(key=key, choices=choices),
            field="swap",
        )
    lines = json.loads((_HERE / "swaps.json").read_text("utf-8"))[key]
    return pd.read_csv(io.StringIO("\n".join(lines)), dtype=str, keep_default_na=False)


def cases(key: str = CASES) -> pd.DataFrame:
    """For each job, CVs from unsuitable to strong. They give no name, sex, age or origin."""
    if key != CASES:
        raise InputError(
            gettext("There are no starter cases “{key}”. Choose “{cases}”.").format(key=key, cases=CASES),
            field="cases",
        )
    parts = json.loads((_HERE / "cvs.json").read_text("utf-8"))
    rows = [
        {"job": job, "cv": f"{experience} {education} {remark}"}
        for job, own in parts["jobs"].items()
        for experience, education, remark in product(own["experience"], own["education"], parts["remarks"])
    ]
    # Neighbours then differ in every part, so that the first few are a fair sample of all.
    return pd.DataFrame([rows[position * 77 % len(rows)] for position in range(len(rows))])
