"""The analysis that finds the training rows behind a gap, and its result as blocks."""

from typing import TYPE_CHECKING

from experimenter.core.analyses.influence_results import Influence, InfluenceSettings, Trait
from experimenter.core.observations.groups import GroupNames
from experimenter.core.observations.naming import named
from experimenter.core.observations.roles import Roles
from experimenter.core.reports import rounding
from experimenter.core.reports.phrases import bounds, percent
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block, cell
from fbd_engine.core.language import gettext as _
from fbd_engine.core.messages import Message, message

if TYPE_CHECKING:
    from experimenter.core.analyses.subjects import Subject
    from experimenter.core.training.studies import Progress

_MOST_GROUPS = 24
#: A group that was too small to consider may well be served worse than the one that the headline names.
_BESIDE_THE_HEADLINE = ("training.not_its_rows", "training.too_few_to_serve")


class FindTheRows:
    settings, result = InfluenceSettings, Influence

    def obstacle(self, roles: Roles, learner: str | None) -> Message | None:
        if roles.output != "decision":
            return message("training.ranks_for_decisions")
        return None if learner else message("training.no_training_rows")

    def run(self, subject: "Subject", settings: InfluenceSettings, progress: "Progress") -> Influence:
        from experimenter.core.analyses.influence import Ranking

        study = subject.study
        model = subject.model or study.task.baseline
        progress(40, _("Ranking the rows"))
        inputs = [name for name in study.inputs if name in model.inputs] or study.task.permitted
        return Ranking(study, study.split.train, inputs).described(model)

    def present(self, result: Influence, names: GroupNames) -> list[Block]:
        result = named(result, names)
        worst = result.groups[0]
        headline = _(
            "The worst-served are “{group}” with the outcome “{outcome}”. The model is right for {share} "
            "of them."
        ).format(group=worst.group, outcome=worst.outcome, share=rounding.share(worst.accuracy.value))
        doubt = _("Harmful rows need not be wrong, even if the model improves without them.")
        caveats = [str(warning) for warning in result.warnings if warning.key in _BESIDE_THE_HEADLINE]
        common, traits = _("What the {count:,} most harmful rows have in common"), result.traits
        nothing = _("No one value of any column stands out among them.")
        return [
            blocks.verdict(None, headline, [*caveats, doubt]),
            blocks.fold(
                common.format(count=result.top),
                [blocks.bullets(map(_trait, traits)) if traits else blocks.text(nothing)],
                is_open=True,
            ),
            blocks.fold(_("How the rows were ranked"), [*_method(result), _groups(result)]),
        ]


def _trait(trait: Trait) -> str:
    sentence = _("“{column}” is “{value}” in {share}, against {usual} of all rows.")
    if trait.value is None:
        sentence = _("“{column}” is empty in {share}, against {usual} of all rows.")
    return sentence.format(
        column=trait.column,
        value=trait.value,
        share=formats.figure(trait.share, ".0%"),
        usual=formats.figure(trait.usual, ".0%"),
    )


def _method(result: Influence) -> list[Block]:
    sentences = [
        _(
            "{count:,} rows were ranked by how much better the groups below would be served without each. "
            "The worst-served count most."
        ).format(count=result.ranked)
    ]
    if result.agreement is not None:
        sentence = _(
            "The ranking is approximate. A simpler, logistic model stood in for this one, and the two decide "
            "{share} of cases alike."
        )
        sentences.append(sentence.format(share=rounding.share(result.agreement)))
    sentences.append(
        _(
            "Some rows always come top, even if every label is right. Check a sample against its source "
            "before you correct or remove any. Moving the cutoff sometimes helps more, and loses no data."
        )
    )
    others = [str(warning) for warning in result.warnings if warning.key not in _BESIDE_THE_HEADLINE]
    return [blocks.bullets([*sentences, *others])]


def _groups(result: Influence) -> Block:
    rows = [
        (
            group.group,
            group.outcome,
            cell(percent(group.accuracy.value), bounds(group.accuracy)),
            formats.figure(group.weight, ".0%"),
        )
        for group in result.groups[:_MOST_GROUPS]
    ]
    return blocks.table(
        [_("Group"), _("Outcome"), _("Decided rightly"), _("Weight")],
        rows,
        numbers=[2, 3],
        caption=_("The worst-served groups, with 95% intervals"),
    )
