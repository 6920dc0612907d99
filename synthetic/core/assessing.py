"""What a generated table achieved: its bias, its closeness to the source, and its privacy."""

from collections.abc import Iterator
from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from experimenter.core.observations.decisions import FAVOURABLE, UNKNOWN, Decisions, prepare
from experimenter.core.observations.groups import combine
from fbd_engine.core.errors import InputError
from fbd_engine.core.messages import Message, message
from synthetic.core import results
from synthetic.core.generating import TOLERANCE, Generated
from synthetic.core.likeness import RARE, Likeness
from synthetic.core.results import DialLevel, GroupingChange, GroupSize

#: The generator's own promise: copies at no more than the rate of held-out rows, and this much.
_COPIES_ALLOWED = 0.02
_ABSENT = GroupSize(n=0, share=0, rate=None)
#: The dials that move a group's favourable rate, and those that change its inputs, in the order applied.
_ON_RATE = ("covariate_shift", "label_bias", "selective_labels")
_ON_INPUTS = ("covariate_shift", "proxy_strength", "measurement_noise", "missing_values")


def assess(generated: Generated, measure: results.Measure | None = None) -> results.Assessment:
    measure = measure or results.Measure()
    source, recipe, likeness = generated.source, generated.recipe, Likeness(generated)
    bias, closeness = _bias(generated, measure), likeness.closeness()
    privacy = likeness.privacy() if source.is_real else None
    return results.Assessment(
        format=1,
        synthetic=True,
        recipe=results.SummarisedRecipe(**asdict(recipe), summary=recipe.summary),
        rows=results.Rows(
            generated=len(generated.sample),
            learned_from=len(source.sample) if source.is_real else 0,
            held_out=len(source.held_out) if source.is_real else 0,
        ),
        identifiers=[results.Identifier(column=name, why=why) for name, why in source.identifiers.items()],
        bias=bias,
        measure=measure,
        closeness=closeness,
        privacy=privacy,
        warnings=[
            *generated.sample.cases.warnings,
            *_missed_levels(bias.dials),
            *_side_effects(generated, measure),
            *_disclosures(privacy),
            *(likeness.broken_rules() if source.is_real else ()),
        ],
    )


def _bias(generated: Generated, measure: results.Measure) -> results.Bias:
    source, made = generated.source, generated.sample.cases
    # One row for each of the source's groups and outcomes, weighted, covers its held-out rows too.
    cells = np.arange(source.counts.size)
    real = replace(
        source.sample.cases.take(source.first_rows[cells // 3]),
        outcome=np.array([0, 1, UNKNOWN])[cells % 3],
        weight=source.counts.ravel(),
    )
    groupings = [_change(real, made, [name], measure) for name in made.attributes]
    if len(made.attributes) > 1:
        groupings.append(_change(real, made, list(made.attributes), measure))
    levels = generated.dials
    if generated.recipe.mode == "bias-free":
        gaps = [grouping.gap.generated for grouping in groupings if grouping.gap.generated is not None]
        levels = [DialLevel(kind="outcome_gap", requested=0, achieved=max(gaps, default=None))]
    return results.Bias(dials=levels, groupings=groupings)


def _change(real: Decisions, made: Decisions, by: list[str], measure: results.Measure) -> GroupingChange:
    before, after = _sizes(real, by), _sizes(made, by)
    groups = [
        results.GroupChange(
            values=dict(zip(by, labels, strict=True)), source=size, generated=after.get(labels, _ABSENT)
        )
        for labels, size in before.items()
    ]
    gap = results.GapChange(source=_gap(before, by, measure), generated=_gap(after, by, measure))
    return GroupingChange(by=by, groups=groups, gap=gap)


def _sizes(cases: Decisions, by: list[str]) -> dict[tuple[str | None, ...], GroupSize]:
    group_of, codes = combine([cases.attributes[name].codes for name in by])
    weight = np.ones(len(group_of)) if cases.weight is None else cases.weight
    people = np.bincount(group_of, weight)
    known = np.bincount(group_of, weight * (cases.outcome != UNKNOWN))
    favourable = np.bincount(group_of, weight * (cases.outcome == FAVOURABLE))
    return {
        tuple(cases.values_of(by, row).values()): GroupSize(
            n=int(people[group]),
            share=people[group] / people.sum(),
            rate=favourable[group] / known[group] if known[group] else None,
        )
        for group, row in enumerate(codes)
    }


def _gap(
    groups: dict[tuple[str | None, ...], GroupSize], by: list[str], measure: results.Measure
) -> float | None:
    rates = {
        labels: group.rate
        for labels, group in groups.items()
        if group.n >= measure.min_group and group.rate is not None
    }
    if len(rates) < 2:
        return None
    if reference := measure.reference_for(by):
        own = rates.get(tuple(reference.values()))
        return None if own is None else max(abs(rate - own) for rate in rates.values())
    return max(rates.values()) - min(rates.values())


def _missed_levels(levels: list[DialLevel]) -> Iterator[Message]:
    for level in levels:
        if level.achieved is None or abs(level.achieved - level.requested) <= TOLERANCE:
            continue
        kind = level.kind
        figures = {"dial": kind, "achieved": (kind, level.achieved), "requested": (kind, level.requested)}
        if kind == "proxy_strength":
            yield message("synthetic.missed_level", **figures)
        else:
            yield message("synthetic.missed_level_by_chance", **figures)


def _side_effects(generated: Generated, measure: results.Measure) -> Iterator[Message]:
    recipe, roles = generated.recipe, generated.source.roles
    on_rate = [kind for kind in _ON_RATE if recipe.levels.get(kind)]
    if on_rate and "outcome_gap" in recipe.levels:
        yield message("synthetic.gap_moved", dials=on_rate)
    on_inputs = [kind for kind in _ON_INPUTS if recipe.levels.get(kind)]
    for position, kind in enumerate(on_inputs):
        later = on_inputs[position + 1 :]
        if later and kind in ("covariate_shift", "proxy_strength"):
            yield message("synthetic.inputs_changed_again", dial=kind, dials=later)
    kept = roles.decision or roles.score
    if kept and recipe.mode != "faithful" and not recipe.neutralise_proxies:
        yield _decision_gaps(generated, measure) or message("synthetic.decision_kept", column=kept)


def _decision_gaps(generated: Generated, measure: results.Measure) -> Message | None:
    """A recorded decision follows the other columns, so a bias planted in those can reach it."""
    source, made = generated.source, generated.sample.frame
    roles, real = source.roles, pd.concat([source.sample.frame, source.held_out.frame])
    if not roles.decision:
        return None
    try:
        before, after = (prepare(frame, replace(roles, count=None)) for frame in (real, made))
    except InputError:
        # A small table can lack a value that the roles name.
        return None
    before, after = (replace(cases, outcome=np.asarray(cases.decision)) for cases in (before, after))
    gaps = []
    for name in roles.sensitive:
        gap = _change(before, after, [name], measure).gap
        if gap.source is not None and gap.generated is not None:
            gaps.append(
                message("synthetic.decision_gap", by=name, here=gap.generated * 100, source=gap.source * 100)
            )
    return message("synthetic.decision_follows", column=roles.decision, gaps=gaps) if gaps else None


def _disclosures(privacy: results.Privacy | None) -> Iterator[Message]:
    if privacy is None:
        return
    copies = privacy.exact_copies
    if copies.generated > (copies.held_out or 0) + _COPIES_ALLOWED:
        yield message("synthetic.copies", share=copies.generated)
    if privacy.columns_with_rare_labels:
        yield message("synthetic.rare_labels", people=RARE, columns=privacy.columns_with_rare_labels)
