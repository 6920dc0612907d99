"""What a gate check returns."""

from dataclasses import dataclass, field
from enum import StrEnum

from fbd_engine.manifests import Evidence, digest_of
from fbd_engine.models import Waiver


class Status(StrEnum):
    DONE = "done"
    MISSING = "missing"
    PASS = "pass"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"
    NOT_COMPUTABLE = "not_computable"
    #: Not a pass, and not a broken limit either.
    ATTENTION = "attention"
    #: Neither of these holds a gate, and neither is a pass.
    EXEMPT = "exempt"
    UNTESTED = "untested"


_SATISFYING = (Status.DONE, Status.PASS, Status.EXEMPT, Status.UNTESTED)


@dataclass(frozen=True)
class Check:
    key: str
    label: str
    status: Status
    #: Documents print that of a waived check, so there it states the finding and gives no instruction.
    message: str
    #: Where it is put right, and the words for a button that leads there.
    link: str
    action: str = ""
    evidence: list[Evidence] = field(default_factory=list)
    waivable: bool = False
    waiver: Waiver | None = None
    #: Its message begins with a doubt, so it is listed first.
    in_doubt: bool = False

    @property
    def digest(self) -> str:
        return digest_of(self.evidence)

    @property
    def finding(self) -> str:
        """As a waiver records it."""
        return f"{self.label}: {self.message}"

    @property
    def satisfied(self) -> bool:
        return self.status in _SATISFYING or self.waiver is not None

    @property
    def is_settled(self) -> bool:
        """Whether a page may fold it away, which it never does with a waiver or with what is untested."""
        return self.status in (Status.DONE, Status.PASS, Status.EXEMPT)

    @property
    def needs_waiver(self) -> bool:
        return self.waivable and not self.satisfied and self.status != Status.MISSING
