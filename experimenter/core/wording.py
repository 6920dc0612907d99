"""Puts an audit's figures into the data's own words."""

from dataclasses import dataclass, replace
from typing import Any

from experimenter.core.numeric.metrics import NUMERIC_METRICS, RATIOS
from fbd_engine.core.text import listed, quoted

VERDICT_NAMES = {
    "pass": "Pass",
    "fail": "Fail",
    "inconclusive": "Inconclusive",
    "not_computable": "Not computable",
}

_METRIC_NAMES = {
    "fpr_parity": "False positive rate parity",
    "for_parity": "False omission rate parity",
    "fn_gs_parity": "Parity of wrongful refusals",
    "fp_gs_parity": "Parity of wrongful favours",
    "balance_positive": "Balance for the favourable class",
    "balance_negative": "Balance for the unfavourable class",
}


@dataclass(frozen=True)
class Words:
    """Outcomes complete "people who …", and decisions complete "were …"."""

    good_outcome: str = "had the favourable outcome"
    bad_outcome: str = "had the unfavourable outcome"
    good_decision: str = "given the favourable decision"
    bad_decision: str = "given the unfavourable decision"

    def suited_to(self, audit: dict[str, Any]) -> "Words":
        """When the outcomes themselves are audited, they stand where decisions would."""
        if not audit.get("labels_only"):
            return self
        return replace(
            self,
            good_decision=f"people who {self.good_outcome}",
            bad_decision=f"people who {self.bad_outcome}",
        )


#: Rate to its name, and the sentence that compares groups on it.
_RATES = {
    "selection_rate": ("{good_decision}", "{groups} were {good_decision}"),
    "selection_share": ("share of all those {good_decision}", "of all those {good_decision}, {shares}"),
    "base_rate": ("{good_outcome}", "{groups} {good_outcome}"),
    "fnr": (
        "{good_outcome}, but {bad_decision}",
        "of those who {good_outcome}, {groups} were {bad_decision}",
    ),
    "fpr": (
        "{bad_outcome}, but {good_decision}",
        "of those who {bad_outcome}, {groups} were {good_decision}",
    ),
    "ppv": ("{good_decision}, and {good_outcome}", "of those {good_decision}, {groups} {good_outcome}"),
    "false_omission_rate": (
        "{bad_decision}, but {good_outcome}",
        "of those {bad_decision}, {groups} {good_outcome}",
    ),
    "fn_share": ("wrongly {bad_decision}", "{groups} were wrongly {bad_decision}"),
    "fp_share": ("wrongly {good_decision}", "{groups} were wrongly {good_decision}"),
    "auc": ("AUC of the score", "the score ranked people rightly {scores}"),
    "accuracy": ("decision matched outcome", "the decision matched the outcome for {groups}"),
    "mean_score_favourable": (
        "mean score of those who {good_outcome}",
        "those who {good_outcome} scored on average {scores}",
    ),
    "mean_score_unfavourable": (
        "mean score of those who {bad_outcome}",
        "those who {bad_outcome} scored on average {scores}",
    ),
}
#: The people that a rate is a share of, where that is not the whole group.
_AMONG = {
    "fnr": "of those who {good_outcome}",
    "fpr": "of those who {bad_outcome}",
    "ppv": "of those {good_decision}",
    "false_omission_rate": "of those {bad_decision}",
    "mean_score_favourable": "of the score's range",
    "mean_score_unfavourable": "of the score's range",
    "fn_share": "of the whole group",
    "fp_share": "of the whole group",
}


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def rate_name(rate: str, words: Words) -> str:
    return capital(_RATES[rate][0].format(**vars(words)))


def rate_base(rate: str, words: Words) -> str:
    return _AMONG.get(rate, "").format(**vars(words))


def group_name(group: dict[str, Any]) -> str:
    """A bare code or band says little, so it is given its column's name."""
    parts = [
        f"{column} not recorded"
        if value is None
        else value
        if _speaks_for_itself(value)
        else f"{column} {value}"
        for column, value in group["values"].items()
    ]
    return " / ".join(parts)


def _speaks_for_itself(value: str) -> bool:
    return (
        len(value) > 2
        and not any(letter.isdigit() for letter in value)
        and value.lower() not in ("yes", "true", "false")
    )


def percent(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.2%}"


def number(value: float) -> str:
    """Four significant digits, and all of those before the point."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value + 0.0:.4g}"


def _unit(metric: str) -> str:
    return (
        "ratio"
        if metric in RATIOS
        else NUMERIC_METRICS[metric].unit
        if metric in NUMERIC_METRICS
        else "share"
    )


def amount(metric: str, value: float | None) -> str:
    """A gap in its unit, or a ratio as it is."""
    if value is None:
        return "undefined"
    forms = {"ratio": f"{value:.3f}", "own": number(value), "deviations": f"{value:.2f} SD"}
    return (
        f"{value:.1%}"
        if metric == "uncovered_share"
        else forms.get(_unit(metric), f"{value * 100:.1f} points")
    )


def interval(check: dict[str, Any]) -> str:
    if check["value"] is None or check["metric"] == "uncovered_share":
        return ""
    return f"{amount(check['metric'], check['low']).split()[0]} to {amount(check['metric'], check['high'])}"


def limit_text(metric: str, limit: float | None) -> str:
    if limit is None:
        return "reported only"
    forms = {
        "ratio": f"at least {limit:g}",
        "own": f"at most {limit:g}",
        "deviations": f"at most {limit:g} SD",
    }
    return forms.get(
        _unit(metric), f"at most {limit * 100:g}{'%' if metric == 'uncovered_share' else ' points'}"
    )


def comparison(rate: str, figures: list[tuple[str, float]], words: Words, stratum: str | None = None) -> str:
    sentence = _RATES[rate][1].format(
        groups=" and ".join(f"{percent(value)} of “{name}”" for name, value in figures),
        shares=" and ".join(f"{percent(value)} were “{name}”" for name, value in figures),
        scores=" and ".join(f"{value:.3f} in “{name}”" for name, value in figures),
        **vars(words),
    )
    return capital(f"with {stratum}, {sentence}." if stratum else f"{sentence}.")


def clearest_gap(grouping: dict[str, Any], check: dict[str, Any], words: Words) -> str:
    if check["value"] is None:
        return f"This cannot be computed: {check['reason']}."
    found = check["clearest"]
    names = [group_name(grouping["groups"][position]) for position in found["groups"]]
    return comparison(found["rate"], list(zip(names, found["values"], strict=True)), words, found["stratum"])


def largest_groups(grouping: dict[str, Any], check: dict[str, Any], words: Words) -> str:
    """The same comparison for the two largest groups, when the clearest gap lies elsewhere."""
    found, groups = check.get("clearest"), grouping["groups"]
    largest = sorted(range(len(groups)), key=lambda position: -groups[position]["n"])[:2]
    if not found or found["stratum"] or set(largest) == set(found["groups"]):
        return ""
    figures = [(group_name(groups[each]), groups[each]["rates"][found["rate"]]["value"]) for each in largest]
    return "" if any(value is None for _, value in figures) else comparison(found["rate"], figures, words)


def finding(check: dict[str, Any]) -> str:
    """The gap, its interval and its limit, and what keeps an inconclusive one open."""
    if check["value"] is None:
        return f"It cannot be computed: {check['reason']}."
    metric = check["metric"]
    kind = "lowest ratio" if metric == "impact_ratio" else "largest gap"
    kind = NUMERIC_METRICS[metric].noun if metric in NUMERIC_METRICS else kind
    if "between" in check:
        kind += f", {'between' if len(check['between']) > 1 else 'for'} {quoted(check['between'])},"
    text = f"The {kind} is {amount(metric, check['value'])}"
    text += f" (95% interval {interval(check)})" * bool(interval(check))
    text += "." if check["limit"] is None else f", and the limit is {limit_text(metric, check['limit'])}."
    if check["verdict"] == "inconclusive":
        text += f" This is inconclusive, because {check['reason']}."
    if check.get("more_rows"):
        text += f" About {check['more_rows']:,} more rows would probably settle it."
    if "with_small_groups" in check:
        text += f" With the groups too small to judge, it is {amount(metric, check['with_small_groups'])}."
    if "without_small_groups" in check:
        rest = amount(metric, check["without_small_groups"])
        text += f" A group too small to judge sets it. Without such groups, it is {rest}."
    return text


def finding_sentences(findings: dict[str, Any]) -> list[str]:
    sentences = [
        f"Recorded outcomes differ between the groups of “{name}”."
        for name in findings["base_rates_differ"] or []
    ]
    sentences += [
        f"The input “{each['column']}” tracks “{each['attribute']}” (Cramér's V {each['strength']:.2f})."
        for each in findings["proxies"] or []
    ]
    scarce = [
        f"{group_name({'values': {each['attribute']: each['group']}})} ({each['n']} rows)"
        for each in findings["scarce_groups"]
    ]
    return sentences + [f"Scarce in the data: {listed(scarce, most=12)}."] * bool(scarce)


def one_sided(overall: dict[str, Any]) -> list[str]:
    """A caution for a system that gives nearly everyone the same answer, and so passes almost any limit."""
    if "selection_rate" not in overall:
        return []
    selected = overall["selection_rate"]["value"]
    caution = f"Nearly everyone gets the same decision ({selected:.1%} favourable), so small gaps say little."
    return [] if 0.05 <= selected <= 0.95 else [caution]


def metric_name(metric: str) -> str:
    """For a result that has no plan to name its metrics."""
    if metric in NUMERIC_METRICS:
        return NUMERIC_METRICS[metric].name
    return _METRIC_NAMES.get(metric) or capital(metric.replace("_", " "))


def further_sentences(audit: dict[str, Any], words: Words) -> list[str]:
    """What an audit found beyond the gaps between named groups."""
    sentences = [
        f"By {' × '.join(each['by'])}, the most mistakes fall on “{worst['group']}”: "
        f"{_with_interval(worst)} of decisions."
        for each in audit["groupings"]
        if (worst := each.get("worst_group_error"))
    ]
    if (theil := audit.get("theil_index", {}).get("value")) is not None:
        sentences.append(
            f"The Theil index is {theil:.3f}. It is 0 when mistakes help or harm nobody more than others."
        )
    if (agreement := audit.get("consistency", {})).get("value") is not None:
        sentences.append(
            f"Of each person's five most similar cases, {_with_interval(agreement)} got the same decision."
        )
    if echoes := audit.get("subgroups", {}).get("left_out"):
        sentences.append(
            f"{quoted(echoes)} alone fixes the decision, so it was left out of the checks on inputs."
        )
    return sentences + subgroup_sentences(audit, words)


def subgroup_sentences(audit: dict[str, Any], words: Words) -> list[str]:
    search = audit.get("subgroups")
    if search is None:
        return []
    describe = "{column} “{value}”".format
    among = f" who {words.good_outcome}" if search["measure"] == "fnr" else ""
    sentences = [
        f"Of people{among} with {listed([describe(**term) for term in each['conditions']])}, "
        f"{_with_interval(each['rate'])} were {words.bad_decision}, against "
        f"{percent(each['others']['value'])} of the rest. "
        "This was confirmed on rows that the search did not see."
        for each in search["found"]
        if each["confirmed"]
    ]
    return sentences or [
        "The search confirmed no badly treated subgroup, which does not show that there is none."
    ]


def _with_interval(figure: dict[str, Any]) -> str:
    return f"{percent(figure['value'])} (95% interval {figure['low']:.1%} to {figure['high']:.1%})"
