"""The mark of an example project. It is given when the project is created, and no check reads it."""

from fbd_engine.core.blocks import Block
from fbd_engine.core.language import gettext as _
from fbd_engine.core.text import MADE_UP
from fbd_engine.models import Project


def mark(project: Project | None) -> list[Block]:
    """What a report or a letter opens with. It is empty for a real project."""
    return [{"type": "gap", "text": _(MADE_UP)}] if project and project.example else []


def file_name(project: Project, name: str) -> str:
    """A table or a model has no place for a sentence, so its name carries the mark."""
    return f"made-up-{name}" if project.example else name
