"""What an attached file can back: a statement, a duty's evidence, or one of the supplier's papers."""

from compliance import selectors
from compliance.models import Attachment
from compliance.prompts import PROMPTS
from compliance.suppliers.models import PAPERS
from compliance.suppliers.selectors import papers
from fairbridge import duties
from fairbridge.core.wording import shown
from fbd_engine.core.messages import message
from fbd_engine.manifests import Evidence
from fbd_engine.models import Cycle

#: How an attachment's key begins, if it backs no statement.
DUTY, PAPER = "duty.", "paper."


def items(cycle: Cycle, incident: int | None = None) -> dict[str, str]:
    """By key, the name of each thing that is recorded, and so can take a file."""
    written = selectors.statements(cycle, incident)
    found = {key: str(PROMPTS[key].label) for key in written if written[key].applies and key in PROMPTS}
    if incident is not None:
        return found
    if held := papers(cycle):
        found |= {PAPER + key: str(label) for key, (label, _law) in PAPERS.items() if held.has(key)}
    return found | {
        DUTY + duty["key"]: shown(duty["title"]) for duty, update in duties.standing(cycle) if update
    }


def files(cycle: Cycle, *beginnings: str) -> list[Attachment]:
    return [each for each in selectors.attachments(cycle, None) if each.key.startswith(beginnings)]


def evidence(file: Attachment) -> Evidence:
    label = message("evidence.attached", name=file.name)
    return Evidence.of(file, f"attachment.{file.key}.{file.sha256}", label, file.description)
