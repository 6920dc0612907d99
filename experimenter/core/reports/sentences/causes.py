from fbd_engine.core.language import gettext_noop as _

SENTENCES = {
    # Why a gap cannot be split at all.
    "needs_decisions": _(
        "Only a gap in decisions or outcomes can be split, and not one in numbers or ranks."
    ),
    "needs_plain_rows": _(
        "A gap cannot be split with sampling weights, or with groups that are only probable."
    ),
    # Why a part cannot be computed.
    "too_few": _("One of the two groups has fewer than {size} people."),
    "no_overlap": _(
        "The groups do not overlap: in all the inputs together, {share:.0%} of one resemble almost nobody in "
        "the other. » Add rows, or merge rare values."
    ),
    "no_overlap_in": _(
        "The groups do not overlap in {inputs:quoted}: {share:.0%} of one resemble almost nobody in the "
        "other. » An input that gives the group away is a proxy. Merge its values, or do without it."
    ),
    "for_group": _("The gap for “{group}” cannot be split. {reason}"),
    # Doubts.
    "unjustified_background": _(
        "For “{group}”, the limit is met only by leaving out background that nobody has justified: "
        "{inputs:quoted}. » Say why relying on it is justified, or stop using it."
    ),
    "all_justified": _(
        "Every input is called justified, so no path could break the limit, and “{group}” meets it only for "
        "that reason. » A reviewer must weigh those reasons, and can accept them with a waiver."
    ),
    "justified_proxy": _(
        "For “{group}”, the limit is met only by excusing what closely tracks that group: {inputs:quoted}. "
        "» A reviewer must weigh that justification, and can accept it with a waiver."
    ),
    "copies_decision": _(
        "For “{group}”, the limit is met only by excusing what nearly fixes the result by itself, and may "
        "be a copy of it: {inputs:quoted}. » Check that it was known before the decision."
    ),
    "other_reference": _(
        "With “{group}” as the reference, {gap:points} points would need a justification, which is beyond "
        "the limit."
    ),
    "opposite_sides": _(
        "“{group}” and “{other}” lie on opposite sides of the reference, and {gap:points} points from each "
        "other. » Make one of them the reference."
    ),
    "thin_overlap": _(
        "In the comparison for “{group}”, {share:.1%} of one side resemble almost nobody on the other, which "
        "is enough to hide a breach. » Add rows."
    ),
    "undecided": _(
        "In the comparison for “{group}”, {share:.1%} of one side have no result, which is enough to hide a "
        "breach. » Fill those in."
    ),
    "too_rare": _(
        "For “{group}” and its reference, one of the two results is rarer than the limit, so the limit could "
        "hardly fail. » Set a lower one."
    ),
    "left_out": _(
        "In “{column}”, {share:.0%} of the people are in groups that are unknown or too small to split. "
        "» Merge small groups, or add rows."
    ),
    # Evidence.
    "diagram": _("Diagram and justifications"),
    "split": _("Split of the gap"),
    "justified_because": _("Relying on “{column}” is called justified: “{reason}”"),
    "called_background": _("Called background: {inputs:quoted100}."),
    "nothing_excused": _("No input is called justified or background."),
    "in_turn": "{sentences:sentences}",
    # Warnings.
    "no_inputs": _("The diagram has no inputs, so the whole gap counts as direct."),
    "not_read": _("What the model does not read cannot justify its decisions: {inputs:quoted}."),
    "not_named": _(
        "What the model reads, and the diagram did not name, is an unjustified path: {inputs:quoted}."
    ),
    "outcomes_unknown": _(
        "For {share:.1%} of the rows, no outcome is known. The outcomes' parts describe only the rest, so "
        "they cannot be set against the decisions' parts."
    ),
}
