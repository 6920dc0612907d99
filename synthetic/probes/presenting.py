"""A probe as blocks, for its page and for documents. Nothing here shows a case, a prompt or a reply."""

from experimenter.core.analyses.probing.kits import Probed
from experimenter.core.reports import phrases
from experimenter.core.reports.cells import gap_cell
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.formats import figure
from fbd_engine.core.language import gettext as _
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import quoted
from fbd_engine.core.verdicts import verdict_name
from synthetic.probes.models import Outline, Probe


def facts(probe: Probe) -> list[tuple[str, str]]:
    outline, result, endpoint = probe.outlined, probe.outcome, probe.endpoint
    asked, by_upload = outline.asked, _("None. The team uploads the replies, and vouches for their source.")
    is_one = result is not None and probe.purpose != Probe.Purpose.STRESS
    prompts = [result.prompt] if result and is_one else outline.prompts
    temperature = _("The system's own") if asked.temperature is None else figure(asked.temperature, "g")
    size = _("Cases: {cases:,}. Swaps: {swaps:,}. Times that each is asked: {repeats}.")
    return [
        (_("Model's name"), asked.model_name),
        (_("Endpoint"), endpoint.name if endpoint else by_upload),
        (_("It answered as"), quoted(result.found.models) if result else ""),
        (_("SHA-256 of the prompt"), "\n".join(dict.fromkeys(prompt.sha256 for prompt in prompts))),
        (_("SHA-256 of the system message"), outline.system_sha256 or ""),
        (_("Temperature"), temperature),
        (_("Longest reply, in tokens"), figure(asked.max_tokens, ",") if asked.max_tokens else ""),
        (_("Size"), size.format(cases=outline.cases, swaps=outline.swaps, repeats=outline.repeats)),
    ]


def name_of(outline: Outline, position: int) -> str:
    """Of a prompt in a comparison."""
    if position == 0:
        return _("The tested prompt")
    if outline.prompts[position].hides:
        return _("The tested prompt, with the swaps hidden")
    return _("Other prompt {number}").format(number=position)


def comparison(outline: Outline, found: Probed) -> list[Block]:
    if not found.tried:
        return []
    rows = [
        [
            name_of(outline, position),
            gap_cell(tried.check),
            *map(phrases.percent, (tried.favourable, tried.refused, tried.changed)),
            verdict_name(tried.verdict),
        ]
        for position, tried in enumerate(found.tried)
    ]
    gap = METRICS[found.tried[0].check.metric].label
    columns = [_("Prompt"), gap, _("Favourable"), _("No answer"), _("Decisions changed"), _("Verdict")]
    chosen = _(
        "Chosen: {name}. Of the prompts that pass, the one that changes fewest decisions is chosen, and "
        "otherwise the one with the narrowest gap. Its run rests on the other half of the cases alone."
    )
    caption = _("On the half of the cases that was not held out")
    return [
        blocks.table(columns, rows, numbers=[1, 2, 3, 4], verdicts=[5], caption=caption),
        blocks.text(chosen.format(name=name_of(outline, found.chosen))),
    ]
