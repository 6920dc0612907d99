"""A generated table's report as titled tables. The terminal and the page both show these."""

from typing import Any

from experimenter.core import wording
from fairbridge.core.dials import DIALS

_MOST_GROUPS, _MOST_COLUMNS = 40, 15


def _number(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def _figure(figure: dict[str, Any]) -> str:
    return _number(figure["value"]) + (f": {figure['reason']}" if figure["value"] is None else "")


def _section(title: str, says: str, columns: list[str], rows: list[list[str]]) -> dict[str, Any]:
    return {"title": title, "says": says, "columns": columns, "rows": rows}


def sections(report: dict[str, Any]) -> list[dict[str, Any]]:
    found = [*_bias(report["bias"]), *_closeness(report), _privacy(report)]
    if report["identifiers"]:
        rows = [[each["column"], each["why"]] for each in report["identifiers"]]
        found.append(
            _section("Identifiers", "These hold new labels, and no real one.", ["Column", "Why"], rows)
        )
    return found


def _bias(bias: dict[str, Any]) -> list[dict[str, Any]]:
    rows = []
    for each in bias["dials"]:
        dial = DIALS[each["kind"]]
        achieved = "undefined" if each["achieved"] is None else dial.amount(each["achieved"])
        label = dial.label + (f" of “{each['column']}”" if "column" in each else "")
        rows.append([label, dial.amount(each["requested"]), achieved])
    found = [_section("Requested and achieved bias", "", ["Kind", "Requested", "Achieved"], rows)] * bool(
        rows
    )
    for grouping in bias["groupings"]:
        groups = sorted(grouping["groups"], key=lambda each: -each["source"]["n"])
        rows = [
            [
                wording.group_name({"values": {name: each["values"][name] for name in grouping["by"]}}),
                *(
                    wording.percent(each[side][key])
                    for key in ("share", "rate")
                    for side in ("source", "generated")
                ),
            ]
            for each in groups[:_MOST_GROUPS]
        ]
        gaps = [
            wording.amount("demographic_parity", grouping["gap"][side]) for side in ("generated", "source")
        ]
        says = "Largest gap in favourable rates, among groups of 30 or more: {} here, and {} in the source."
        says = says.format(*gaps) + f" The {_MOST_GROUPS} largest are shown." * (len(groups) > _MOST_GROUPS)
        columns = ["Group", "Share in source", "Share here", "Favourable in source", "Favourable here"]
        found.append(_section(f"By {' × '.join(grouping['by'])}", says, columns, rows))
    return found


def _closeness(report: dict[str, Any]) -> list[dict[str, Any]]:
    found, real = report["closeness"], "real" if report["privacy"] else "the scenario's"
    says = "" if report["privacy"] else "The source is a sample of the scenario as declared. "
    if report["recipe"]["mode"] != "faithful":
        says += "This table is meant to differ from its source where the recipe says so."
    measures = [
        ["Real versus synthetic AUC (0.5: a model cannot tell them apart)", "real_versus_synthetic_auc"],
        [f"AUC when trained on these rows and tested on {real} rows", "train_synthetic_test_real_auc"],
        [f"AUC when trained and tested on {real} rows", "train_real_test_real_auc"],
        ["Mean change in the association of two columns (Cramér's V)", "associations"],
    ]
    distances = [
        [each["column"], _number(each["distance"]), _number(each["held_out"])]
        for each in found["distributions"]
    ]
    pairs = [
        [" and ".join(each["columns"]), _number(each["source"]), _number(each["generated"])]
        for each in found["associations"]["largest"]
    ]
    return [
        _section(
            "Closeness to the source",
            says.strip(),
            ["Measure", "Value"],
            [[name, _figure(found[key])] for name, key in measures],
        ),
        _section(
            "Distributions",
            "The share of rows that would have to change for a column to match the source, furthest first.",
            ["Column", "Generated rows", "Held-out rows"],
            distances[:_MOST_COLUMNS],
        ),
        _section("Associations that changed most", "", ["Columns", "In source", "Here"], pairs),
    ]


def _privacy(report: dict[str, Any]) -> dict[str, Any]:
    privacy, sides = report["privacy"], ("generated", "held_out")
    if privacy is None:
        return _section("Privacy", "The scenario is invented. No real rows were used.", [], [])
    nearest = [privacy["nearest_record"][side] or {} for side in sides]
    rows = [
        [
            "Equal to a row that was learned from",
            *(wording.percent(privacy["exact_copies"][side]) for side in sides),
        ],
        ["Distance to the nearest such row, median", *(_number(each.get("median")) for each in nearest)],
        ["The same, for the closest 5%", *(_number(each.get("closest_5_percent")) for each in nearest)],
    ]
    says = (
        f"{privacy['statement']} This was learned from {report['rows']['learned_from']:,} rows "
        f"and not from {report['rows']['held_out']:,} others, which show how close people come by chance."
    )
    return _section("Privacy", says, ["Measure", "Generated rows", "Held-out real rows"], rows)
