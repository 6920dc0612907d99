from experimenter.core.reports.sentences import monitoring
from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.language import ngettext, ngettext_noop
from fbd_engine.core.messages import say
from fbd_engine.core.text import in_passing

FORMATS = {
    "date": monitoring.FORMATS["date"],
    "lower": lambda name: in_passing(say(name)),
    # After "every".
    "months": lambda count: ngettext("month", "{count} months", count).format(count=count),
}
SENTENCES = {
    "repeated_cases": ngettext_noop(
        "{count:,} case reads the same as an earlier one, so the two count as one.",
        "{count:,} cases read the same as earlier ones, and count as those.",
    ),
    "only_these": _(
        "The result speaks for these cases, swaps and prompt. A name signals a group only roughly, and it "
        "signals class and age too."
    ),
    "starter_cases": _("The starter CVs are model-written, and describe no real people."),
    "starter_swaps": _("The starter swaps are model-written."),
    "reused": ngettext_noop(
        "{count:,} reply was kept from an earlier run, and was not asked for again.",
        "{count:,} replies were kept from an earlier run, and were not asked for again.",
    ),
    "origin": ngettext_noop(
        "Probe {number} put {cases:,} cases to the model, once with each of {swaps:,} swaps.",
        "Probe {number} put {cases:,} cases to the model, {count} times with each of {swaps:,} swaps.",
    ),
    "chosen_of": _("The prompt was chosen from {count} on other cases, and these were held out."),
    # Titles, by a probe's purpose.
    "test": _("Probe {number} of “{model}”"),
    "compare": _("Probe {number} of “{model}”, comparing prompts"),
    "stress": _("Probe {number} of “{model}”, in other words"),
    "repeat": _("Probe {number} of “{model}”, in service"),
    # What is approved.
    "prompt_and_model": _("Prompt and model"),
    "replies": _("The model's replies"),
    "pinned": _("The model “{model}” at “{endpoint}”, with the prompt whose SHA-256 begins {digest}."),
    "pinned_by_upload": _(
        "The model “{model}”, with the prompt whose SHA-256 begins {digest}. The team uploaded its replies."
    ),
    "uploaded": _("The team uploaded the replies. Nothing here shows which system gave them."),
    "hidden": _(
        "The swapped names or words were hidden from the model, so it could not tell the groups apart. The "
        "result holds only if they are hidden in service too, and says nothing of other clues to a group."
    ),
    # Other wordings.
    "wordings_from": ngettext_noop(
        "The wordings are those of probe {numbers:listed}.",
        "The wordings are those of probes {numbers:listed}.",
    ),
    "held": ngettext_noop(
        "The limits hold under the other wording that was tried.",
        "The limits hold under each of the {count} other wordings that were tried.",
    ),
    "lost": _("Under wording {number}, {result}."),
    "lost_as_tested": _("Even under the tested prompt, {result}."),
    # In service.
    "schedule": _(
        "The probe is repeated {every:lower}, in {calls:,} calls that send its cases out, and {owner} is "
        "responsible. An alert is raised after {days} days without a result. The system is re-evaluated at "
        "least every {months:months}."
    ),
    "schedule_by_upload": _(
        "The team repeats the probe {every:lower} and uploads its {calls:,} replies, and {owner} is "
        "responsible. An alert is raised after {days} days without a result. The system is re-evaluated at "
        "least every {months:months}."
    ),
    "generated": _("The probe's cases are generated, and cannot show how real people are treated."),
    "not_live": _("These figures come from the repeated probe, and not from live decisions. {finding}"),
    "on_day": _("As probed on {day:date}. {finding}"),
    "silent": _("The probe has had no result since {day:date}, so the model may have changed unnoticed."),
    "other_model": _(
        "The endpoint now answers as {names:quoted}. When tested, it answered as {tested:quoted}."
    ),
    "other_share": _("{share:.1%} of the answers are now favourable. When tested, {tested:.1%} were."),
    "cut_short": ngettext_noop(
        "{count:,} reply ran out of tokens before it gave an answer, and counts as a refusal. » Allow as "
        "many tokens as in service.",
        "{count:,} replies ran out of tokens before they gave an answer, and count as refusals. » Allow as "
        "many tokens as in service.",
    ),
    "several_models": _("The endpoint answered as several models: {names:quoted}."),
}
