"""What a run adds to its audit: the model, what drives it, and what was found in the data."""

from collections.abc import Sequence

from experimenter.core.analyses.experiment_results import DataFindings, ExperimentResult
from experimenter.core.observations.naming import shown_name
from experimenter.core.reports.origins import Origin
from experimenter.core.reports.phrases import share_in_full
from experimenter.core.reports.rounding import number, share
from experimenter.core.reports.words import Words
from experimenter.core.stats.results import Estimate, ReviewShare
from experimenter.core.training.results import Driver, Explanation, GroupSwap, SplitSizes
from fbd_engine.core import blocks, formats
from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.text import listed, quoted

_NUMBER_GAPS = {
    "mean": gettext_noop("On those rows, the average is {gap} higher for “{higher}” than for “{lower}”."),
    "actual_over_expected": gettext_noop(
        "On those rows, actual over expected is {gap} higher for “{higher}” than for “{lower}”."
    ),
    "mean_absolute_error": gettext_noop(
        "On those rows, the mean absolute error is {gap} higher for “{higher}” than for “{lower}”."
    ),
}


def model_sections(
    result: ExperimentResult,
    description: str,
    seed: int,
    words: Words,
    declared: Sequence[str] | None,
    origin: Origin | None = None,
) -> list[Block]:
    if result.explanation is None:
        return []
    return [
        blocks.section(
            _("The model"), [blocks.facts(model_facts(result, description, seed, declared, origin))]
        ),
        explanation_section(
            _("What drives the model"), result.explanation, words, scores_only=declared is not None
        ),
    ]


def findings_section(findings: DataFindings) -> Block:
    return blocks.section(_("Found in the data"), [blocks.bullets(finding_sentences(findings))])


def finding_sentences(findings: DataFindings) -> list[str]:
    sentences = [
        _("Recorded outcomes differ between the groups of “{column}”.").format(column=column)
        for column in findings.base_rates_differ or []
    ]
    sentences += [
        _("The column “{column}” tracks “{attribute}”, with a strength of {strength:.2f} out of 1.").format(
            **dict(proxy)
        )
        for proxy in findings.proxies or []
    ]
    scarce = [
        _("{group} ({count} rows)").format(group=shown_name({group.attribute: group.group}), count=group.n)
        for group in findings.scarce_groups
    ]
    if scarce:
        sentences.append(_("Scarce in the data: {groups}.").format(groups=listed(scarce, most=12)))
    return sentences


def use_of_rows(split: SplitSizes, seed: int) -> str:
    uses = [
        (split.train, _("{count:,} for training")),
        (split.generated, _("{count:,} generated for training")),
        (split.validation, _("{count:,} for validation")),
        (split.test, _("{count:,} held out for the test")),
        (split.unused, _("{count:,} unused, having no outcome or repeating a person")),
    ]
    sizes = [use.format(count=count) for count, use in uses if count]
    return _("{uses} (seed {seed})").format(uses=listed(sizes), seed=seed)


def model_facts(
    result: ExperimentResult,
    description: str,
    seed: int,
    declared: Sequence[str] | None,
    origin: Origin | None = None,
) -> list[tuple[str, str]]:
    """What the model is and how it was fitted. Empty for an audit of recorded decisions.

    ``declared`` holds the team's word on the inputs of a model that is known only by its scores.
    """
    if result.split is None:
        return []
    needs_group = _("Needs a person's group to decide")
    by_lot = _("Decides some cases by lot")
    if declared is not None:
        needs_group = _("Needs a person's group to turn a score into a decision")
        by_lot = _("Turns some scores into decisions by lot")
    facts = [
        (_("Model"), description),
        *(origin.facts(result) if origin else []),
        (_("Rows"), (origin.rows if origin else use_of_rows)(result.split, seed)),
        (_("Inputs"), inputs_of(result, declared, origin)),
        (needs_group, _("Yes") if result.needs_sensitive_attribute else _("No")),
        (by_lot, _("Yes") if result.randomised else _("No")),
    ]
    if result.infers_group:
        facts.insert(4, (_("Infers a person's group, and decides by it"), _("Yes")))
    if result.repeated:
        label = _("Over {count} repeated splits, outside the test").format(count=result.split.repeats)
        figure = result.repeated.accuracy
        if isinstance(figure, Estimate):
            accuracy = _("The decision matched {share} of known outcomes.").format(share=share(figure.value))
        else:
            accuracy = _("Accuracy is not known: {reason}.").format(reason=figure.reason)
        facts.append((label, f"{accuracy} {result.repeated.finding}"))
    if result.audit.review:
        facts.append((_("Human review"), review_sentence(result.audit.review)))
    return facts


def inferring_words() -> str:
    return _(
        "The model infers each person's group from the inputs, and decides by that guess. That can be direct "
        "discrimination, as deciding by a recorded group can."
    )


def inputs_of(result: ExperimentResult, declared: Sequence[str] | None, origin: Origin | None) -> str:
    if declared is not None:
        return declared_inputs(declared)
    return (origin.inputs if origin else ", ".join)(result.inputs or [])


def declared_inputs(names: Sequence[str]) -> str:
    if not names:
        return _("Not known. The team declared none, and only the system's output was tested.")
    sentence = _("As the team declares: {names}. Only the system's output was tested, so it may read others.")
    return sentence.format(names=", ".join(names))


def review_sentence(review: Sequence[ReviewShare]) -> str:
    shares = [
        _("{share} of “{group}”").format(
            share=formats.figure(sent.share.value, ".1%"), group=sent.group or _("not recorded")
        )
        for sent in review[:12]
    ]
    return _("Sent to a person: {shares}.").format(shares=formats.commas(shares))


def explanation_section(title: str, explanation: Explanation, words: Words, *, scores_only: bool) -> Block:
    if scores_only:
        return blocks.section(title, [beyond_scores(explanation)])
    swaps = [blocks.heading(_("If only the group were different")), group_swaps(explanation)]
    return blocks.section(title, [*drivers(explanation, words), *swaps])


def beyond_scores(explanation: Explanation) -> Block:
    """In place of the drivers and the swaps, for a model that is known only by its scores."""
    sentence = _(
        "Only the model's scores were tested. They cannot show what drives it, or whether it reads {columns}."
    )
    columns = quoted([swap.attribute for swap in explanation.counterfactual], joiner="or")
    swaps = [_swap_sentence(swap) for swap in explanation.counterfactual if swap.changed]
    held = [_("With each score held as it is: {finding}").format(finding=swap) for swap in swaps]
    if explanation.output != "decision":
        sentence = _(
            "Only the system's results were tested. They cannot show what drives it, or whether it reads "
            "{columns}."
        )
        uses = _("The mitigation reads “{column}” for every case.")
        held = [uses.format(column=swap.attribute) for swap in explanation.counterfactual if swap.reads_it]
    return blocks.bullets([sentence.format(columns=columns), *held])


def drivers(explanation: Explanation, words: Words, caption: str = "") -> list[Block]:
    part = _("Its part in the gap")
    if explanation.gap:
        part = _("Its part in the gap by {columns}").format(columns=explanation.gap.attribute)
    changes = [driver.decisions or driver.moved or 0 for driver in explanation.drivers]
    is_number = explanation.output == "number"
    heading = _("Average change from shuffling it") if is_number else _("Decisions changed by shuffling it")
    rows = [
        (driver.column, number(change) if is_number else formats.figure(change, ".1%"), _part_in_gap(driver))
        for driver, change in zip(explanation.drivers, changes, strict=True)
    ]
    table = blocks.table([_("Input"), heading, part], rows, numbers=[1, 2], caption=caption)
    most = max(changes, default=0) or 1
    return [
        blocks.with_bars(table, (change / most for change in changes)),
        blocks.note(_method(explanation, words)),
    ]


def _give_or_take(value: float, spec: str, margin: float, margin_spec: str) -> str:
    return f"{formats.figure(value, spec)} ± {formats.figure(margin, margin_spec)}"


def _part_in_gap(driver: Driver) -> str:
    if driver.gap is None or driver.margin is None:
        return _("undefined")
    if driver.moved is not None:
        return (
            _give_or_take(driver.gap + 0.0, "+.3g", driver.margin, ".2g")
            if abs(driver.gap) < 100
            else _give_or_take(driver.gap, "+,.0f", driver.margin, ",.0f")
        )
    # Adding zero turns -0.0 into 0.0.
    points = round(driver.gap * 100, 1) + 0.0
    return _("{amount} points").format(amount=_give_or_take(points, "+.1f", driver.margin * 100, ".1f"))


def _method(explanation: Explanation, words: Words) -> str:
    shuffled = _("Each input was shuffled among {count:,} rows from outside the test.")
    if explanation.of_audited_rows:
        shuffled = _("Each input was shuffled among {count:,} of the rows.")
    sentences = [shuffled.format(count=explanation.rows)]
    if (gap := explanation.gap) and gap.rate in _NUMBER_GAPS:
        higher, lower = gap.groups
        sentences.append(_(_NUMBER_GAPS[gap.rate]).format(gap=number(gap.value), higher=higher, lower=lower))
        sentences.append(_("Below zero, an input holds the gap down."))
    elif gap:
        sentence = _(
            "On those rows, the gap is {points:.1f} points in “{rate}” between “{higher}” and “{lower}”. "
            "Below zero, an input holds it down."
        )
        higher, lower = gap.groups
        sentences.append(
            sentence.format(
                points=gap.value * 100, rate=words.rate_name(gap.rate), higher=higher, lower=lower
            )
        )
    else:
        sentences.append(_("Too few of them are in the groups to be compared, so no gap is explained."))
    sentences.append(_("Inputs that track each other share their effect."))
    if explanation.not_examined:
        sentences.append(
            _("{count:,} further inputs were not examined.").format(count=explanation.not_examined)
        )
    return " ".join(sentences)


def group_swaps(explanation: Explanation) -> Block:
    caveat = _(
        "This test changes the group and nothing else, though in life other inputs would differ too. "
        "It shows direct use of the group. It cannot show discrimination through proxies."
    )
    return blocks.bullets([*map(_swap_sentence, explanation.counterfactual), caveat])


def _swap_sentence(swap: GroupSwap) -> str:
    if swap.may_look_up:
        sentence = _(
            "The endpoint was not sent “{column}”. Whether it looks that up elsewhere was not tested."
        )
        return sentence.format(column=swap.attribute)
    if swap.changed is None:
        sentence = _("The model does not read “{column}”, so changing only that changes no result.")
        return sentence.format(column=swap.attribute)
    if swap.moved is not None:
        sentence = _("Changing only “{column}” moves the value by {moved} on average.")
        return sentence.format(column=swap.attribute, moved=number(swap.moved))
    sentence = _("Changing only “{column}” changes this share of decisions: {share}.")
    return sentence.format(column=swap.attribute, share=share_in_full(swap.changed))
