from django.utils import timezone

from compliance.explanations import services
from tests.routes import EDIT, MANAGE, READ_EDIT, ROWS

DISPOSE = MANAGE | {"officer"}
ACCESS = {
    **dict.fromkeys(("explanations", "api-explanations"), READ_EDIT),
    **{name: {"get": ROWS, "post": EDIT} for name in ("explanation", "api-explanation")},
    **{name: {"get": ROWS} for name in ("explanation-letter", "api-explanation-letter")},
    **{name: {"get": ROWS, "post": ROWS} for name in ("explain-decision", "explain-row")},
    **{name: {"post": ROWS} for name in ("api-explain-decision", "api-explain-row")},
    "explain-inputs": {"get": EDIT, "post": EDIT},
    "api-explain-inputs": {"get": ROWS, "post": EDIT},
    "erase-explanation": {"get": DISPOSE, "post": DISPOSE},
    "api-erase-explanation": {"post": DISPOSE},
}


def arguments(team):
    """The person has the name by which the walk finds out who can see rows."""
    added = services.record(
        team.project, actor=team.owner, person="secret-Female", received=timezone.localdate()
    )
    return {"request_number": added.number}
