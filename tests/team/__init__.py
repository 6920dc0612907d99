"""Takes a project to any stage through the real services, on small tables with exact rates."""

from tests.team.base import COLUMNS, PASSWORD, STORY, Base, table
from tests.team.deployment import Deployment
from tests.team.development import Development
from tests.team.operation import Operation

__all__ = ["COLUMNS", "PASSWORD", "STORY", "Team", "table"]


class Team(Base, Development, Deployment, Operation):
    pass
