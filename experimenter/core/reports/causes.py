"""A split gap as blocks: which part needs a justification, the waterfall, and what it all rests on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from experimenter.core.analyses.causes import splitting
from experimenter.core.analyses.causes.comparing import Diagram
from experimenter.core.analyses.causes.results import (
    Decomposition,
    Effect,
    Factor,
    Move,
    Parts,
    SplitSettings,
)
from experimenter.core.observations.groups import GroupNames
from experimenter.core.observations.naming import named
from experimenter.core.observations.roles import Roles
from experimenter.core.reports import rounding
from experimenter.core.reports.cause_charts import Box, DiagramChart, Panel, Step, Waterfall
from experimenter.core.stats.results import Estimate, Figure
from fbd_engine.core import blocks, formats
from fbd_engine.core.bands import with_bands_shown
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.messages import Message
from fbd_engine.core.text import listed, quoted
from fbd_engine.core.verdicts import Verdict

if TYPE_CHECKING:
    from experimenter.core.analyses.subjects import Subject
    from experimenter.core.training.studies import Progress

#: In the waterfall's order, each with what it means.
_PARTS = {
    "direct": (gettext_noop("Direct"), gettext_noop("Between people alike in every input")),
    "unjustified": (gettext_noop("Unjustified paths"), gettext_noop("Indirect, with no reason given")),
    "justified": (gettext_noop("Justified paths"), gettext_noop("Indirect, with the team's reason")),
    "background": (gettext_noop("Background"), gettext_noop("Settled regardless of the group")),
    "total": (gettext_noop("Whole gap"), ""),
}
_MOST_IN_BOX = 8


class SplitTheGap:
    settings = SplitSettings
    result = Decomposition

    def obstacle(self, roles: Roles, learner: str | None) -> Message | None:
        return splitting.obstacle(roles)

    def run(self, subject: "Subject", settings: SplitSettings, progress: "Progress") -> Decomposition:
        return splitting.split_gap(subject, settings, progress)

    def present(self, result: Decomposition, names: GroupNames) -> list[Block]:
        result = named(result, names)
        effect = result.effects[result.deciding]
        details = {
            _("The parts in figures"): figures(result),
            _("The diagram"): diagrams(result.factors, _columns(result), result.of),
            _("If the group and its paths were different"): counterfactuals(result),
            _("How far this can be trusted"): [blocks.bullets(trust(result))],
        }
        return [
            summary(result),
            waterfall(result, effect),
            blocks.note(rests_on()),
            *(blocks.folded(blocks.section(title, parts)) for title, parts in details.items()),
        ]


def _columns(result: Decomposition) -> list[str]:
    return [*dict.fromkeys(column for effect in result.effects for column in effect.by)]


def _was_asked(result: Decomposition) -> bool:
    """Whether there was a model to ask, whose inputs are then all known."""
    return any(effect.counterfactual for effect in result.effects)


def rests_on() -> str:
    return _(
        "Every figure rests on the team's diagram, which the data cannot confirm. It is not a legal finding."
    )


def _points(value: float) -> str:
    digits = f"{round(value * 100, 1) + 0.0:+.1f}".replace("-", "−").replace("+0.0", "0.0")
    return formats.localised(digits)


def _cell(figure: Figure) -> str:
    if not isinstance(figure, Estimate):
        return _("Not computable")
    interval = _("{low} to {high}").format(low=_points(figure.low), high=_points(figure.high))
    return blocks.cell(_points(figure.value), interval if figure.low < figure.high else None)


def _is_sure(figure: Figure) -> bool:
    """Whether it differs from zero by more than chance, and by enough to print."""
    return isinstance(figure, Estimate) and figure.low * figure.high > 0 and abs(figure.value) >= 0.0005


def summary(result: Decomposition) -> Block:
    effect = result.effects[result.deciding]
    details = [whole_gap(result), *_what_to_justify(result, effect)]
    if result.check.limit is not None and result.check.low is not None:
        details.append(against_limit(result))
    details += [str(doubt.message) for doubt in result.doubts[:1]]
    if effect.added and _is_sure(effect.added.total) and effect.added.total.value:
        lower = _(
            "Relative to its reference, the group is {size:.1f} points lower in the "
            "decisions than in the recorded outcomes."
        )
        higher = _(
            "Relative to its reference, the group is {size:.1f} points higher in the "
            "decisions than in the recorded outcomes."
        )
        added = effect.added.total.value
        details.append((lower if added < 0 else higher).format(size=abs(added) * 100))
    return blocks.verdict(result.verdict, _headline(result, effect), details)


def _headline(result: Decomposition, effect: Effect) -> str:
    direct, unjustified = _is_sure(effect.direct), _is_sure(effect.unjustified)
    if not isinstance(effect.to_justify, Estimate):
        return _("The direct part and the unjustified paths cannot be told apart in these rows.")
    if direct and unjustified:
        return _("The direct part and the unjustified paths both need a justification.")
    if direct:
        return _("The direct part needs a justification, which the law seldom allows.")
    if unjustified:
        return _("The part that comes through unjustified paths needs a justification.")
    if effect.to_justify.low > 0:
        return _("Some of the gap needs a justification, but it is not clear which part.")
    unexplained = [each for each in result.factors if each.is_background(effect.by) and not each.justified]
    if _is_sure(effect.background) and unexplained:
        return _("Part of the gap comes from background inputs, and relying on them needs a justification.")
    sentence = _(
        "No direct or unjustified part was found, though up to {size:.1f} points could have been missed."
    )
    return sentence.format(size=effect.to_justify.high * 100)


def whole_gap(result: Decomposition) -> str:
    effect = result.effects[result.deciding]
    if not isinstance(effect.total, Estimate):
        return ""
    sentences = {
        ("decisions", True): _(
            "“{group}” got the favourable decision {size:.1f} points less often than “{other}”."
        ),
        ("decisions", False): _(
            "“{group}” got the favourable decision {size:.1f} points more often than “{other}”."
        ),
        ("outcomes", True): _(
            "“{group}” had the favourable outcome {size:.1f} points less often than “{other}”."
        ),
        ("outcomes", False): _(
            "“{group}” had the favourable outcome {size:.1f} points more often than “{other}”."
        ),
    }
    return sentences[result.of, effect.total.value < 0].format(
        group=with_bands_shown(effect.name),
        other=with_bands_shown(effect.reference_name),
        size=abs(effect.total.value) * 100,
    )


def _what_to_justify(result: Decomposition, effect: Effect) -> list[str]:
    if not isinstance(effect.to_justify, Estimate):
        return [str(effect.to_justify.reason)]
    sentences, direct, paths = [], effect.direct.value or 0, effect.unjustified.value or 0
    if _is_sure(effect.direct):
        sentence = _(
            "Between people who are alike in every input, {size:.1f} points remain. That is the direct part."
        )
        sentences.append(sentence.format(size=abs(direct) * 100))
        if not _was_asked(result):
            sentences.append(_("It includes whatever comes through inputs that the diagram lacks."))
    if _is_sure(effect.unjustified):
        sentence = _("Another {size:.1f} points come through {inputs}, which nobody has justified.")
        if not sentences:
            sentence = _("A gap of {size:.1f} points comes through {inputs}, which nobody has justified.")
        inputs = Diagram.of(result.factors, effect.by).unjustified
        sentences.append(sentence.format(size=abs(paths) * 100, inputs=quoted(inputs, most=4)))
    if _is_sure(effect.direct) and _is_sure(effect.unjustified) and direct * paths < 0:
        sentences.append(_("The two pull in opposite directions, and one does not excuse the other."))
    return [" ".join(sentences)]


def against_limit(result: Decomposition) -> str:
    """For a result with a limit."""
    check, effect = result.check, result.effects[result.deciding]
    assert check.limit is not None
    if check.low is None:
        return str(check.reason)

    def written(share: float) -> str:
        limit = (check.limit or 0) * 100
        points = share * 100
        digits = rounding.beside(limit, points, lambda more: f"{points:.{1 + more}f}", at_least=False)
        return formats.localised(digits)

    sentence = _(
        "For “{group}”, the direct and unjustified parts come to {size} points (likely {low} to {high}), "
        "against a limit of {limit:g}."
    )
    if not isinstance(effect.to_justify, Estimate):
        sentence = _(
            "For “{group}”, those two parts come to at least {low} points, against a limit of {limit:g}."
        )
    size, low, high = map(written, (check.value or 0, check.low, check.high or 0))
    return sentence.format(
        group=with_bands_shown(effect.name), size=size, low=low, high=high, limit=check.limit * 100
    )


def _sides(result: Decomposition, effect: Effect) -> list[tuple[str, Parts]]:
    if result.of == "outcomes":
        return [(_("Recorded outcomes"), effect)]
    recorded = [(_("Recorded outcomes"), effect.outcomes)] if effect.outcomes else []
    return [*recorded, (_("Decisions"), effect)]


def waterfall(result: Decomposition, effect: Effect) -> Block:
    def step(parts: Parts, key: str) -> Step:
        figure = getattr(parts, key)
        is_known = isinstance(figure, Estimate)
        return Step(
            name=_(_PARTS[key][0]),
            figure=[figure.value, figure.low, figure.high] if is_known else None,
            label=_points(figure.value) if is_known else _("unknown"),
            needs_justifying=key in ("direct", "unjustified"),
        )

    title = _("“{group}” against “{other}”, in percentage points")
    chart = Waterfall(
        title=title.format(
            group=with_bands_shown(effect.name), other=with_bands_shown(effect.reference_name)
        ),
        panels=[
            Panel(title=name, steps=[step(parts, key) for key in _PARTS])
            for name, parts in _sides(result, effect)
        ],
        legend=_("Red needs a justification. Lines: 95% intervals."),
    )
    return blocks.chart(chart, "waterfall")


def figures(result: Decomposition) -> list[Block]:
    return [
        *(table(result, effect) for effect in result.effects if not effect.small),
        blocks.note(
            _(
                "Figures are percentage points, with 95% intervals. Below zero, the group fares worse than "
                "its reference. Where a justified path and an unjustified one go together, what they share "
                "counts as justified."
            )
        ),
    ]


def table(result: Decomposition, effect: Effect) -> Block:
    sides = _sides(result, effect) + ([(_("Added by the decisions"), effect.added)] if effect.added else [])
    rows = [
        [blocks.cell(_(name), means and _(means)), *(_cell(getattr(parts, key)) for _title, parts in sides)]
        for key, (name, means) in _PARTS.items()
    ]
    indirect = blocks.cell(_("Indirect"), _("Both kinds of path together"))
    rows.insert(3, [indirect, *(_cell(parts.indirect) for _title, parts in sides)])
    caption = _("“{group}” ({count:,} people) against “{other}” ({others:,})").format(
        group=with_bands_shown(effect.name),
        count=effect.n,
        other=with_bands_shown(effect.reference_name),
        others=effect.reference_n,
    )
    columns = [_("Part"), *(title for title, _parts in sides)]
    return blocks.table(columns, rows, numbers=range(1, len(columns)), detailed=[0], caption=caption)


def diagrams(factors: Sequence[Factor], sensitive: Sequence[str], of: str = "decisions") -> list[Block]:
    def box(title: str, names: list[str]) -> Box:
        if len(names) > _MOST_IN_BOX:
            rest = _("and {count} more").format(count=len(names) - _MOST_IN_BOX + 1)
            names = [*names[: _MOST_IN_BOX - 1], rest]
        return Box(title=title, names=names)

    drawn = []
    for column in sensitive:
        diagram = Diagram.of(factors, [column])
        chart = DiagramChart(
            title=_("How “{column}” may reach the result, as the team sees it").format(column=column),
            group=column,
            result=_("Decision") if of == "decisions" else _("Outcome"),
            direct=_("Direct"),
            background=box(_("Background"), diagram.background),
            justified=box(_("Justified paths"), diagram.justified),
            unjustified=box(_("Unjustified paths"), diagram.unjustified),
        )
        places = [
            (_("Background"), diagram.background),
            (_("Justified paths"), diagram.justified),
            (_("Unjustified paths"), diagram.unjustified),
        ]
        drawn += [
            blocks.chart(chart, "diagram"),
            blocks.facts((title, ", ".join(names)) for title, names in places),
        ]
    return drawn


def counterfactuals(result: Decomposition) -> list[Block]:
    def row(label: str, move: Move) -> list[str]:
        changed = move.changed
        interval = _("{low} to {high}").format(
            low=rounding.share(changed.low), high=rounding.share(changed.high)
        )
        shares = [rounding.share(share) for share in (changed.value, move.gained, move.lost)]
        return [label, blocks.cell(shares[0], interval), *shares[1:]]

    tables = [
        blocks.table(
            [_("What is changed"), _("Decisions that change"), _("For the better"), _("For the worse")],
            [
                row(_("The group alone"), moves.group_alone),
                row(_("The group and its unjustified paths"), moves.with_unjustified_paths),
                row(_("The group and all its paths"), moves.with_paths),
                *(row(_("“{column}” alone").format(column=moved.column), moved) for moved in moves.inputs),
            ],
            numbers=[1, 2, 3],
            caption=_("If the people in “{group}” had been in “{other}”").format(
                group=with_bands_shown(effect.name), other=with_bands_shown(effect.reference_name)
            ),
        )
        for effect in result.effects
        if (moves := effect.counterfactual)
    ]
    method = _(
        "Each person keeps their rank among people of like background, and gets the value that the reference "
        "has at that rank. A path moves only if the groups surely differ in it. An input that changes "
        "decisions when it moves alone carries the group into them, as a proxy does."
    )
    return [*tables, blocks.note(method)] if tables else []


def trust(result: Decomposition) -> list[str]:
    """What a reader must know before relying on the parts."""
    sentences = [hidden_cause(result), *(str(doubt.message) for doubt in result.doubts[1:])]
    for effect in result.effects:
        sides = [] if effect.small else _sides(result, effect)
        reasons = [parts.direct.reason for _title, parts in sides if not isinstance(parts.direct, Estimate)]
        sentence = _("Not every part is known for “{group}”. {reason}")
        sentences += [
            sentence.format(group=with_bands_shown(effect.name), reason=reason) for reason in reasons[:1]
        ]
    shares = [effect.unmatched or 0 for effect in result.effects if isinstance(effect.to_justify, Estimate)]
    if shares and not max(shares):
        sentences.append(
            _("Where the parts are known, the groups overlap: everyone has their like in the other.")
        )
    elif shares:
        sentence = _(
            "Where the parts are known, at most {share} of a group resemble almost nobody in the other."
        )
        sentences.append(sentence.format(share=rounding.share(max(shares))))
    if small := [with_bands_shown(effect.name) for effect in result.effects if effect.small]:
        sentences.append(_("Too small to split, and so not judged: {groups}.").format(groups=listed(small)))
    if result.of == "decisions" and not _was_asked(result):
        sentences.append(
            _("No counterfactual test was made. It needs a model, and groups of like background.")
        )
    return [*filter(None, sentences), *map(str, result.warnings)]


def hidden_cause(result: Decomposition) -> str:
    if result.verdict == Verdict.INCONCLUSIVE:
        return _("The verdict is open as it is. A cause that is not in the table could move it either way.")
    if result.hidden_cause is None:
        return ""
    sentences = {
        Verdict.PASS: _(
            "A cause that is not in the table could overturn this pass if it explained {share} of what the "
            "inputs leave unexplained, both in who is in the group and in the result. A weaker one could not."
        ),
        Verdict.FAIL: _(
            "A cause that is not in the table could overturn this fail if it explained {share} of what the "
            "inputs leave unexplained, both in who is in the group and in the result. A weaker one could not."
        ),
        None: _(
            "A cause that is not in the table could account for the part that needs a justification if it "
            "explained {share} of what the inputs leave unexplained, both in who is in the group and in the "
            "result. A weaker one could not."
        ),
    }
    return sentences[result.verdict].format(share=rounding.share(result.hidden_cause))
