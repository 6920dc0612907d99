"""The registers of risks and of stakeholders."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from fairbridge import selectors
from fairbridge.core.answers import as_proposed
from fairbridge.models import Feedback, Risk, Stakeholder
from fbd_engine import progress
from fbd_engine.core.errors import InputError
from fbd_engine.core.phases import Phase
from fbd_engine.core.text import clean_text
from fbd_engine.models import Cycle, Project, User
from fbd_engine.services import ledger

Register = type[Risk] | type[Stakeholder]
OPENS_IN: dict[Register, Phase] = {Risk: Phase.RISK, Stakeholder: Phase.SCOPING}


def standing(cycle: Cycle, register: Register) -> list[Any]:
    return selectors.risks(cycle) if register is Risk else selectors.stakeholders(cycle)


def find_line(cycle: Cycle, register: Register, key: UUID) -> Any:
    for line in standing(cycle, register):
        if line.key == key:
            return line
    raise InputError(_("The register has no entry {key}. It may have been withdrawn.").format(key=key))


def save_line(
    project: Project, register: Register, *, actor: User, values: Mapping[str, Any], key: UUID | None = None
) -> Any:
    """Add a line or, given its ``key``, revise one."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, OPENS_IN[register])
        book = selectors.evaluation(cycle).book
        line = register(
            **{
                name: as_proposed(book, clean_text(value, name, required=False))
                if isinstance(value, str)
                else value
                for name, value in values.items()
                if name in register.FIELDS
            }
        )
        try:
            line.clean_fields(
                exclude=[field.name for field in register._meta.fields if field.name not in register.FIELDS]
            )
        except ValidationError as error:
            field, messages = next(iter(error.message_dict.items()))
            raise InputError(f"{field}: {messages[0]}", field=field) from error
        if isinstance(line, Risk):
            line.group = line.group or None
            _refuse_worsening(line)
        if key:
            old = find_line(cycle, register, key)
            if all(getattr(old, name) == getattr(line, name) for name in register.FIELDS):
                return old
            line.key = key
        ledger.log(cycle, actor, f"{register._meta.model_name}.saved", line, title=line.title)
    return line


def _refuse_worsening(risk: Risk) -> None:
    for name in ("likelihood", "severity"):
        if getattr(risk, f"residual_{name}") > getattr(risk, name):
            message = _(
                "A measure should not make the risk worse. Check both ratings, or choose another measure."
            )
            raise InputError(message, field=f"residual_{name}")


def withdraw_line(project: Project, register: Register, key: UUID, *, actor: User, reason: str) -> None:
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_reached(cycle, OPENS_IN[register])
        line = find_line(cycle, register, key).copy()
        line.author, line.withdrawn = actor, clean_text(reason, "reason")
        ledger.log(
            cycle,
            actor,
            f"{register._meta.model_name}.withdrawn",
            line,
            title=line.title,
            reason=line.withdrawn,
        )


def record_feedback(
    project: Project, stakeholder: UUID, *, actor: User, said: str, response: str
) -> Feedback:
    """Feedback is kept out of every gate's evidence, so that listening never costs an approval."""
    with ledger.writing(project, actor=actor) as cycle:
        progress.require_open(cycle)
        feedback = Feedback(
            stakeholder=find_line(cycle, Stakeholder, stakeholder),
            phase=progress.phase_of(cycle),
            said=clean_text(said, "said"),
            response=clean_text(response, "response"),
        )
        ledger.log(cycle, actor, "feedback.recorded", feedback, title=feedback.stakeholder.title)
    return feedback
