"""Two systems side by side: two releases, or the live model and a shadowed candidate."""

from typing import Any

from experimenter.core import wording
from experimenter.core.monitoring.watch import compare
from experimenter.monitoring.history import differences
from experimenter.monitoring.series import Series
from fbd_engine import progress
from fbd_engine.models import Release


def _described(series: Series, figures: dict[str, Any]) -> dict[str, Any]:
    return {"accuracy": figures.get("overall", {}).get("accuracy"), "findings": series.findings(figures)}


def describe(release: Release) -> dict[str, Any]:
    series, live = Series.of(release), None
    if figures := series.together():
        live = {
            "n": figures["n"],
            "accuracy": figures["overall"]["accuracy"],
            "findings": figures["findings"],
        }
    return {
        "number": release.number,
        "name": release.name,
        "state": progress.release_state(release),
        "tested": _described(series, series.run.result.content["audit"]),
        "live": live,
    }


def releases(before: Release, after: Release) -> dict[str, Any]:
    changes = [vars(each) for each in differences(before, after)]
    return {"before": describe(before), "after": describe(after), "changes": changes}


def shadows(series: Series) -> list[dict[str, Any]]:
    """Each candidate beside the live model, on all the cases that both have decided."""
    total, found = series.total(), []
    for name in sorted(total.shadows(), reverse=True):
        both = compare(total, name, series.terms)
        n = both["live"]["n"]
        rates = [
            {"name": wording.group_name(own), "n": own["n"]}
            | {"live": own["rates"]["selection_rate"], "candidate": other["rates"]["selection_rate"]}
            for first, second in zip(both["live"]["groupings"], both["candidate"]["groupings"], strict=True)
            for own, other in zip(first.get("groups", []), second.get("groups", []), strict=True)
        ]
        sides = {side: _described(series, both[side]) for side in ("live", "candidate")}
        found.append({"name": name, "n": n, "agreement": both["agreed"] / n, "groups": rates, **sides})
    return found
