"""An explanation of one decision as blocks, and its chart."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from experimenter.core.analyses.one_decision.results import Contribution, InputChange, OneDecision
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block
from fbd_engine.core.charts import GRID, INK, MARK, MUTED, line, shortened, svg, text
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import listed, quoted

_CHARTED, _LOWERS = 8, "#b3541e"


class Bar(TypedDict):
    name: str
    effect: float


class EffectsChart(TypedDict):
    title: str
    bars: list[Bar]
    #: What a bar to the left means, and one to the right.
    sides: list[str]


def shown(value: str | None) -> str:
    return _("not given") if value is None else value


def change_in_words(change: Sequence[InputChange], names: Mapping[str, str]) -> str:
    step = _("“{input}” had been {new} instead of {old}")
    return listed(
        [
            step.format(input=names.get(one.input, one.input), new=one.to, old=shown(one.value))
            for one in change
        ]
    )


def report(result: OneDecision, names: Mapping[str, str] | None = None) -> list[Block]:
    """``names`` has the team's own words for any of the inputs."""
    names = names or {}
    rows = [
        (names.get(part.input, part.input), shown(part.value), _signed(part.effect, result))
        for part in result.contributions
    ]
    table = blocks.table([_("Input"), _("This case"), _("Effect")], rows, numbers=[2])
    weights = [_chart(result, names), blocks.fold(_("The figures"), [table, blocks.note(_method(result))])]
    if result.approximate:
        weights.insert(1, blocks.text(_("These weights are approximate, so close ones may be out of order.")))
    parts = [
        _opening(result, names),
        *(blocks.warning(str(warning)) for warning in result.warnings),
        blocks.section(_("What counted most"), weights),
    ]
    if result.output == "decision":
        parts.append(blocks.section(_("What would have turned it"), _changes(result, names)))
    return parts


def _opening(result: OneDecision, names: Mapping[str, str]) -> Block:
    if result.output == "number":
        headline = _("The model gives this case {score:,.6g}.")
    elif result.decision is None:
        headline = _("The model decides this case by lot.")
    elif result.favourable is None:
        headline = _("The model decides “{decision}”.")
    elif result.favourable:
        headline = _("The model decides “{decision}”, which is in the person's favour.")
    else:
        headline = _("The model decides “{decision}”, which goes against the person.")
    details = []
    if result.output == "decision" and not result.labels_only:
        scored = _("Its score is {score:.3f}.")
        if result.cutoff is not None:
            scored = _("Its score is {score:.3f}, and the decision turns at {cutoff:.3f}.")
        details.append(scored.format(score=result.score, cutoff=result.cutoff))
    if result.reproduced:
        details.append(_("That agrees with what was recorded."))
    weighed = [part for part in result.contributions if part.input in result.protected and part.effect]
    if weighed:
        traits = quoted([names.get(part.input, part.input) for part in weighed])
        details.append(_("It weighed what may be a protected trait: {inputs}.").format(inputs=traits))
    details += map(str, result.beyond_score)
    return blocks.verdict(None, headline.format(decision=result.decision, score=result.score), details)


def _signed(effect: float, result: OneDecision) -> str:
    return (
        formats.figure(effect, "+,.4g")
        if result.output == "number"
        else formats.figure(round(effect, 3) + 0.0, "+.3f")
    )


def _method(result: OneDecision) -> str:
    if result.method == "shap":
        source = _(
            "These are Shapley values from shap, which compares the case with other rows of the table."
        )
    else:
        source = _("These are Shapley values from {library}, which compares the case with its training rows.")
    if result.scale == "log_odds":
        total = _("Added to {base:.3f}, they give the score's log-odds.")
    else:
        total = _("Added to {base:,.4g}, the average score, they give this one.")
    caveat = _("They show how the model works, and not what causes what in life.")
    return " ".join([source.format(library=result.method), total.format(base=result.base), caveat])


def _changes(result: OneDecision, names: Mapping[str, str]) -> list[Block]:
    if result.changes:
        first = _("The decision would have been the opposite if {change}.")
        if result.decision is None:
            first = _("The decision would surely have been favourable if {change}.")
        also = _("The same is true if {change}.")
        sentences = [
            first.format(change=change_in_words(result.changes, names)),
            *(also.format(change=change_in_words(other, names)) for other in result.alternatives),
        ]
        parts = [blocks.bullets(sentences)]
    else:
        parts = [blocks.text(_("No realistic change of up to three inputs was found that would have."))]
    notes = [_("Only values that are usual in the table were tried, so a smaller change may exist.")]
    if kept := [names.get(name, name) for name in (*result.protected, *result.fixed)]:
        notes.append(_("These inputs were held fixed: {inputs}.").format(inputs=quoted(kept)))
    return [*parts, blocks.note(" ".join(notes))]


def _chart(result: OneDecision, names: Mapping[str, str]) -> Block:
    def bar(part: Contribution) -> Bar:
        name = shortened(names.get(part.input, part.input), 24)
        return Bar(name=f"{name}: {shortened(shown(part.value), 18)}", effect=part.effect)

    bars = [bar(part) for part in result.contributions[:_CHARTED]]
    if rest := result.contributions[_CHARTED:]:
        bars.append(Bar(name=_("All the other inputs"), effect=sum(part.effect for part in rest)))
    sides = [_("Lowered the score"), _("Raised the score")]
    if result.favourable is not None:
        sides = [_("Against the person"), _("In their favour")]
    chart = EffectsChart(title=_("How much each input weighed"), bars=bars, sides=sides)
    return blocks.chart(chart, "effects")


def draw(chart: EffectsChart, *, compact: bool = False) -> str:
    width, left, right, pitch = (320, 10, 310, 42) if compact else (600, 250, 595, 28)
    middle, top, bars = (left + right) / 2, 26, chart["bars"]
    longest = max(abs(bar["effect"]) for bar in bars) or 1
    parts = [
        text(middle - 8, 14, f"← {chart['sides'][0]}", "end", _LOWERS, room=middle - 8),
        text(middle + 8, 14, f"{chart['sides'][1]} →", "start", MARK, room=width - middle - 8),
    ]
    for position, bar in enumerate(bars):
        y, length = top + pitch * (position + 1) - 14, (right - middle) * abs(bar["effect"]) / longest
        start, fill = (middle, MARK) if bar["effect"] > 0 else (middle - length, _LOWERS)
        parts += [
            line(left, y, right, y, GRID),
            f'<rect x="{start:.1f}" y="{y - 8}" width="{length:.1f}" height="16" fill="{fill}"/>',
            line(middle, y - 11, middle, y + 11, MUTED),
            text(left, y - 14, bar["name"], "start", INK)
            if compact
            else text(left - 12, y + 4, bar["name"], "end", INK),
        ]
    return svg(chart["title"], parts, top + pitch * len(bars) + 4, width)
