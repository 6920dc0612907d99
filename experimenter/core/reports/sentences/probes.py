from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.language import ngettext_noop

SENTENCES = {
    "repeated_cases": ngettext_noop(
        "{count:,} case reads the same as an earlier one, and was not asked.",
        "{count:,} cases read the same as earlier ones, and were not asked.",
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
    "several_models": _("The endpoint answered as several models: {names:quoted}."),
}
