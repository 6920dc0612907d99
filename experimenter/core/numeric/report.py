"""Arranges an audit of numbers or ranks for reading, in the shape that pages and documents show."""

from collections.abc import Iterator, Mapping
from typing import Any

from experimenter.core import charts, verdicts, wording
from experimenter.core.numeric.metrics import NUMERIC_METRICS
from experimenter.core.report import (
    MOST_GROUPS_SHOWN,
    check_row,
    deciding,
    largest,
    leading_metric,
    not_judged,
)
from experimenter.core.wording import number
from fbd_engine.core.text import listed, quoted

_STANDING = {"covered": "Covered", "small": "Too few to judge", "absent": "Not tested"}


def _columns(measure: Mapping[str, Any]) -> dict[str, tuple[str, str]]:
    return {
        "mean": ("Mean", f"of {measure['column']}"),
        "adjusted_mean": ("Adjusted mean", f"allowing for {listed(measure['given'])}"),
        "change": ("Change", f"since {measure['versus']}"),
        "p10": ("10th percentile", ""),
        "median": ("Median", ""),
        "p90": ("90th percentile", ""),
        "top_k_rate": (f"In the top {measure['top_k']}", ""),
        "exposure": ("Mean exposure", "1 is first place"),
    }


def _cell(figure: Mapping[str, Any], *, percent: bool = False) -> dict[str, str]:
    if figure["value"] is None:
        return {"value": "undefined", "detail": figure["reason"], "before": ""}
    show = wording.percent if percent else number
    return {
        "value": show(figure["value"]),
        "detail": f"{show(figure['low'])} to {show(figure['high'])}",
        "before": "",
    }


def _plain(words: str) -> dict[str, str]:
    return {"value": words, "detail": ""}


def _with_interval(figure: Mapping[str, Any]) -> str:
    cell = _cell(figure)
    return f"{cell['value']} (95% interval {cell['detail']})"


def report(result: dict[str, Any], *, primary: str, labels: Mapping[str, str]) -> dict[str, Any]:
    audit = result["audit"]
    for each in audit["groupings"]:
        for group in each["groups"]:
            # Storage sorts keys, but a group's name should follow the order of its columns.
            group["values"] = {name: group["values"][name] for name in each["by"]}
    lead = leading_metric(audit, primary)
    grouping, check = deciding(audit, lead)
    sections = [_section(each, audit["measure"], labels) for each in audit["groupings"]]
    shown = grouping if check["verdict"] != "pass" else deciding(audit, primary)[0]
    shown = shown if check["verdict"] != "pass" or len(shown["by"]) == 1 else audit["groupings"][0]
    return {
        "verdict": audit["verdict"],
        "headline": headline(shown, audit["measure"]),
        "largest_groups": "",
        "finding": " ".join(
            [f"{labels[lead]}, by {' × '.join(grouping['by'])}. {wording.finding(check)}", *_regressed(audit)]
        ),
        "not_judged": listed(not_judged(audit), most=12),
        "warnings": audit["warnings"] + result.get("notes", []),
        "further": list(sentences(audit)),
        "rows": audit["rows"],
        "accuracy": None,
        "comparison": None,
        "numeric": True,
        "sections": [sections.pop(audit["groupings"].index(shown)), *sections],
    }


def headline(grouping: Mapping[str, Any], measure: Mapping[str, Any]) -> str:
    rate = "top_k_rate" if measure["output"] == "ranking" else "mean"
    groups = [each for each in grouping["groups"] if each["n"]]
    large = [each for each in groups if not each["small"]]
    ordered = sorted(large if len(large) > 1 else groups, key=lambda each: each["rates"][rate]["value"])
    (high, top), (low, bottom) = (
        (each["rates"][rate]["value"], wording.group_name(each)) for each in (ordered[-1], ordered[0])
    )
    if rate == "top_k_rate":
        return f"{high:.2%} of “{top}” and {low:.2%} of “{bottom}” are in the top {measure['top_k']}."
    better = "Lower" if measure["lower_is_favourable"] else "Higher"
    return (
        f"The mean “{measure['column']}” is {number(high)} for “{top}” and {number(low)} for “{bottom}”. "
        f"{better} is better."
    )


def _regressed(audit: Mapping[str, Any]) -> list[str]:
    if not audit.get("got_worse"):
        return []
    change, measure = audit["overall"]["change"]["value"], audit["measure"]
    improved = change * (-1 if measure["lower_is_favourable"] else 1) > 0
    although = ", although the average improved" * improved
    return [f"{quoted(audit['got_worse'])} got worse since “{measure['versus']}”{although}."]


def sentences(audit: Mapping[str, Any]) -> Iterator[str]:
    measure, overall = audit["measure"], audit["overall"]
    if measure["output"] == "number":
        yield (
            f"Over all items, the mean is {_with_interval(overall['mean'])}. Standardised figures are in "
            f"units of the standard deviation, which is {number(measure['standard_deviation'])}."
        )
    if measure["clustered_by"]:
        yield f"The intervals allow for rows that share their “{measure['clustered_by']}”."
    if "change" in overall:
        yield f"Since “{measure['versus']}”, the mean changed by {_with_interval(overall['change'])}."
        yield from _regressed(audit) or ["No group has been shown to be worse off."]
    for grouping in (each for each in audit["groupings"] if len(each["by"]) == 1):
        by = grouping["by"][0]
        yield f"By “{by}”, the group that fares worst is “{grouping['worst_group']['group']}”."
        if found := grouping.get("coverage"):
            yield (
                f"Weighted to the declared users by “{by}”, the mean is "
                f"{_with_interval(found['reweighted_mean'])}. That speaks for {found['speaks_for']:.0%} of "
                f"them, and {found['uncovered']:.0%} are in groups that are undeclared, untested or too "
                "small to judge."
            )
        if found := grouping.get("counterfactual"):
            yield (
                f"In {found['pairs']:,} pairs that differ only in “{by}”, the value moves by "
                f"{_with_interval(found['mean_range'])} on average, in either direction, and by a standard "
                f"deviation or more in {found['moved_by_a_deviation']:.1%} of them."
            ) + f" {found['unmatched']:,} items had no partner." * bool(found["unmatched"])
        if found := grouping.get("templates"):
            values = [each["gap"]["value"] for each in found["each"] if each["gap"]["value"] is not None]
            yield f"The template accounts for {found['explained']:.0%} of the variation." + (
                f" Depending on it, “{found['groups'][0]}” less “{found['groups'][1]}” runs from "
                f"{number(min(values))} to {number(max(values))}."
                if values
                else ""
            )


def _section(
    grouping: dict[str, Any], measure: Mapping[str, Any], labels: Mapping[str, str]
) -> dict[str, Any]:
    groups = grouping["groups"]
    columns = {rate: each for rate, each in _columns(measure).items() if rate in groups[0]["rates"]}
    shown, checks = largest(groups, MOST_GROUPS_SHOWN), grouping["checks"]
    return {
        "title": " × ".join(grouping["by"]),
        "verdict": verdicts.worst([each["verdict"] for each in checks]),
        "chart": _chart(grouping, next(iter(columns)), measure),
        "columns": [{"name": name, "base": base} for name, base in columns.values()],
        "groups": [
            {
                "name": wording.group_name(group),
                "n": group["n"],
                "small": group["small"],
                "cells": [_cell(group["rates"][rate], percent=rate == "top_k_rate") for rate in columns],
            }
            for group in (groups[each] for each in shown)
        ],
        "not_shown": len(groups) - len(shown),
        "judged": [check_row(each, labels) for each in checks if each["verdict"]],
        "reported": [check_row(each, labels) for each in checks if not each["verdict"]],
        "strata": list(tables(grouping)),
    }


def tables(grouping: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    def table(title: str, columns: list[str], rows: list[tuple[str, list[dict[str, str]]]]) -> dict[str, Any]:
        return {
            "title": title,
            "columns": columns,
            "rows": [{"name": name, "cells": cells} for name, cells in rows],
        }

    if found := grouping.get("coverage"):
        rows = [
            (
                each["group"],
                [
                    *map(
                        _plain,
                        (f"{each['population']:.1%}", f"{each['tested']:.1%}", _STANDING[each["standing"]]),
                    )
                ],
            )
            for each in found["groups"]
        ]
        yield table("The test set beside the declared users", ["Of users", "Of items", "Standing"], rows)
    if found := grouping.get("counterfactual"):
        rows = [
            (" less ".join(each["groups"]), [_cell(each), _plain(f"{each['n']:,}")])
            for each in found["differences"]
        ]
        yield table("Differences within pairs, largest first", ["Difference", "Pairs"], rows)
    if found := grouping.get("templates"):
        rows = [(each["template"], [_cell(each["mean"]), _cell(each["gap"])]) for each in found["each"]]
        yield table("Under each template", ["Mean", " less ".join(found["groups"])], rows)
    if "reference" in grouping:
        name = wording.group_name({"values": grouping["reference"]})
        rows = [(each["group"], [_cell(each)]) for each in grouping["versus_reference"][:MOST_GROUPS_SHOWN]]
        yield table(f"Compared with “{name}”", ["Difference in means"], rows)


def _drawn(title: str, rows: list[tuple[str, Mapping[str, Any], bool]], **more: Any) -> dict[str, Any]:
    shown = [
        {"name": name, "figure": figure, "small": small} for name, figure, small in rows[: charts.MOST_ROWS]
    ]
    return {
        "title": title + f" ({len(shown)} of {len(rows)})" * (len(shown) < len(rows)),
        "limit": None,
        "ratio": False,
        "numbers": True,
        "rows": shown,
    } | more


def _by_group(grouping: Mapping[str, Any], rate: str) -> list[tuple[str, Mapping[str, Any], bool]]:
    groups = grouping["groups"]
    first = largest(groups, charts.MOST_ROWS)
    order = [*first, *(at for at in range(len(groups)) if at not in first)]
    return [(wording.group_name(groups[at]), groups[at]["rates"][rate], groups[at]["small"]) for at in order]


def _chart(grouping: Mapping[str, Any], rate: str, measure: Mapping[str, Any]) -> dict[str, Any]:
    """With the first limit that is about the plotted figure, in that figure's units."""
    plotted = ("top_k_difference", "top_k_ratio", "standardised_difference", "mean_difference", "mean_ratio")
    check = next(
        (each for each in grouping["checks"] if each["metric"] in plotted and each["limit"] is not None), None
    )
    more: dict[str, Any] = {"numbers": rate == "mean"}
    if check and check["value"] is not None:
        unit = NUMERIC_METRICS[check["metric"]].unit
        more |= {
            "limit": check["limit"] * (measure["standard_deviation"] if unit == "deviations" else 1),
            "ratio": unit == "ratio",
            "lower_is_better": rate == "mean" and measure["lower_is_favourable"],
        }
    return _drawn(" ".join(_columns(measure)[rate]).strip(), _by_group(grouping, rate), **more)


def further_charts(audit: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    columns = _columns(audit["measure"])
    for grouping in (each for each in audit["groupings"] if len(each["by"]) == 1):
        by = f"by {grouping['by'][0]}"
        for rate in ("change", "adjusted_mean", "exposure"):
            if any(each["rates"].get(rate, {}).get("value") is not None for each in grouping["groups"]):
                name, base = columns[rate]
                yield _drawn(f"{name} ({base}), {by}", _by_group(grouping, rate))
        if found := grouping.get("counterfactual"):
            rows = [(" less ".join(each["groups"]), each, False) for each in found["differences"]]
            yield _drawn(f"Differences within pairs, {by}", rows)
        if found := grouping.get("templates"):
            rows = [(each["template"], each["gap"], False) for each in found["each"]]
            yield _drawn(f"{' less '.join(found['groups'])}, under each template", rows)
