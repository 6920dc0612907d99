"""The page “Why is there a gap?”: its sections, and the analyses that were made of a result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from experimenter.core.analyses.causes.results import Factor, SplitSettings
from experimenter.core.analyses.influence_results import InfluenceSettings
from experimenter.core.observations.roles import Roles
from experimenter.core.reports.analyses import analysis_of
from experimenter.models import Analysis, DatasetVersion, Run
from experimenter.models.analyses import AuditSettings, WhySettings
from experimenter.services import setups
from fairbridge import diagrams
from fairbridge.models import Diagram
from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored

if TYPE_CHECKING:
    from django.utils.functional import _StrOrPromise

#: A run or an audit, with its result.
Explained = Run | Analysis


@dataclass(frozen=True)
class Section:
    intro: "_StrOrPromise"
    button: "_StrOrPromise"
    #: The analysis's settings for a result, as things now stand. A change calls for a new analysis.
    settings: Callable[[Explained], Stored]
    #: A template of further links, which is given ``record``, ``noun`` and ``section``.
    links: str = ""


def roles_of(record: Explained) -> Roles:
    if isinstance(record, Run):
        return setups.roles_of(record)
    return AuditSettings.model_validate(record.settings).roles_of(record.dataset)


def declared_inputs(dataset: DatasetVersion) -> list[str]:
    return list(dict.fromkeys([*dataset.inputs, *dataset.as_roles().given]))


def inputs_of(record: Explained) -> list[str]:
    """What the model reads or, for a system that is known by its output, what the team says that it reads."""
    if isinstance(record, Run) and record.declared_inputs is None:
        return record.experiment.inputs or []
    return declared_inputs(record.dataset)


def factors_of(diagram: Diagram | None, inputs: Sequence[str], sensitive: Sequence[str]) -> list[Factor]:
    places = {column: diagrams.place_of(diagram, column) for column in inputs}
    return [
        Factor(
            column=column,
            background_to=[name for name in sensitive if place["affected_by"].get(name) is False],
            justified=bool(place["justified"]),
        )
        for column, place in places.items()
    ]


def _split_settings(record: Explained) -> SplitSettings:
    limit = record.plan.unjustified_limit if isinstance(record, Run) else None
    factors = factors_of(diagrams.current(record.cycle), inputs_of(record), roles_of(record).sensitive)
    return SplitSettings(factors=factors, limit=limit)


#: For each of `ANALYSES`. Its title is the label of its kind.
SECTIONS = {
    "decomposition": Section(
        _(
            "See how much of the gap in favourable decisions is direct, how much comes through the inputs, "
            "and which part needs a justification."
        ),
        _("Split the gap"),
        _split_settings,
        "experimenter/_diagram_link.html",
    ),
    "influence": Section(
        _("See which training rows most harm the group that the model serves worst, and what they share."),
        _("Find the rows"),
        lambda _record: InfluenceSettings(),
        "experimenter/_harmful_rows.html",
    ),
}


def obstacle(record: Explained, kind: str) -> Message | None:
    learner = record.learner or None if isinstance(record, Run) else None
    return analysis_of(kind).obstacle(roles_of(record), learner)


def settings_for(record: Explained, kind: str) -> WhySettings:
    asked = SECTIONS[kind].settings(record).stored()
    if isinstance(record, Run):
        return WhySettings(run=str(record.pk), asked=asked)
    return WhySettings(analysis=str(record.pk), asked=asked)


def asked_of(record: Explained, kind: str) -> list[Analysis]:
    """The analyses of this kind that were started, oldest first."""
    asked = Analysis.objects.filter(dataset=record.dataset_id, kind=kind).select_related("result")
    own = str(record.pk)
    return [each for each in asked if own in (each.settings.get("run"), each.settings.get("analysis"))]


def made_of(record: Explained, kind: str) -> list[Analysis]:
    return [each for each in asked_of(record, kind) if each.outcome]


def current(record: Explained, kind: str) -> Analysis | None:
    """The first with today's settings. A later one would say the same, and must not lapse an approval."""
    settings = settings_for(record, kind).stored()
    return next((each for each in made_of(record, kind) if each.settings == settings), None)
