"""The analyses that say why there is a gap. Each is run on a result, and has a section on one page."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from experimenter.core.observations.groups import GroupNames
from experimenter.core.observations.roles import Roles
from fbd_engine.core.blocks import Block
from fbd_engine.core.messages import Message
from fbd_engine.core.stored import Stored

if TYPE_CHECKING:
    from experimenter.core.analyses.subjects import Subject
    from experimenter.core.training.studies import Progress

#: By the kind that its records have for good, in the order of the page.
ANALYSES = {
    "decomposition": "experimenter.core.reports.causes.SplitTheGap",
    "influence": "experimenter.core.reports.influence.FindTheRows",
}

Settings = TypeVar("Settings", bound=Stored)
Result = TypeVar("Result", bound=Stored)


class Analysis(Protocol[Settings, Result]):
    #: The types by which both are read back from their stored form.
    settings: type[Settings]
    result: type[Result]

    def obstacle(self, roles: Roles, learner: str | None) -> Message | None:
        """Why it does not suit such a result. It reads no rows, so that a page can ask."""

    def run(self, subject: "Subject", settings: Settings, progress: "Progress") -> Result:
        """The same subject and settings give the same result, which holds nobody's row."""

    def present(self, result: Result, names: GroupNames) -> list[Block]:
        """What is not in a fold must leave room for the other sections of a page."""


def analysis_of(kind: str) -> Analysis[Any, Any]:
    return resolve_name(ANALYSES[kind])()
