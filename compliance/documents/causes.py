"""Parts that present the team's diagram, its justifications, and the gap as the plan has it split."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop as N_

from compliance.documents import results
from compliance.documents.outline import Link, Part
from compliance.documents.sources import Sources
from experimenter import causes, why
from experimenter.core.reports import causes as report
from fairbridge import diagrams
from fairbridge.core.results import Place
from fbd_engine.core import blocks
from fbd_engine.core.blocks import Block
from fbd_engine.core.messages import without_advice
from fbd_engine.core.text import labelled, quoted

_KINDS = {True: N_("a path"), False: N_("background"), None: N_("not answered, so a path")}


def _reliance(place: Place) -> str:
    said = {True: _("Justified."), False: _("Not justified."), None: _("Not answered, so not justified.")}
    return f"{said[place['justified']]} {place['reason']}".strip()


def _justifications(sources: Sources) -> list[Block]:
    diagram = diagrams.current(sources.cycle) if sources.is_tested else None
    if diagram is None:
        return []
    run = sources.run
    inputs, sensitive = why.inputs_of(run), why.roles_of(run).sensitive
    places = {column: diagrams.place_of(diagram, column) for column in inputs}
    rows = [
        (
            column,
            "\n".join(
                labelled(name, _(_KINDS[place["affected_by"].get(name)]))
                for name in sensitive
                if name != column
            ),
            _reliance(place),
        )
        for column, place in places.items()
        if [column] != list(sensitive)
    ]
    told = _(
        "These are the team's claims, which the product cannot test. A path is an input that a "
        "person's group may affect, and background was settled regardless of it."
    )
    if excused := causes.excused_after_a_split(run, diagram):
        told += " " + _(
            "The team excused {excused} after it had seen a split that did not meet the limit."
        ).format(excused=quoted(excused))
    return [
        blocks.heading(_("Why the inputs are relied on")),
        blocks.text(told),
        *blocks.shown([blocks.table([_("Input"), _("Its place"), _("Is relying on it justified?")], rows)]),
        *causes.drawing(diagram, inputs, sensitive),
    ]


@without_advice()
def _split(sources: Sources) -> list[Block]:
    if not sources.is_tested or (split := causes.judged_split(sources.run)) is None:
        return []
    result = causes.result_of(split)
    effect = result.effects[result.deciding]
    return [
        blocks.heading(_("Where the gap comes from")),
        report.summary(result),
        report.waterfall(result, effect),
        *report.figures(result),
        *report.counterfactuals(result),
        blocks.bullets([report.rests_on(), *report.trust(result)]),
        results.source(sources.run),
    ]


def _links(sources: Sources) -> list[Link]:
    is_used = sources.is_tested and (diagrams.current(sources.cycle) or sources.plan.unjustified_limit)
    return [[_("Why is there a gap?"), "why-run", str(sources.run.pk)]] if is_used else []


justifications = Part(_justifications, _links)
split = Part(_split, _links)
