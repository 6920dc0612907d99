"""What a gate check returns."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any
from uuid import UUID

from fbd_engine.core import canonical
from fbd_engine.models import Record, Waiver


class Status(StrEnum):
    DONE = "done"
    MISSING = "missing"
    PASS = "pass"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"
    NOT_COMPUTABLE = "not_computable"
    #: Not a pass, and not a broken limit either.
    ATTENTION = "attention"


@dataclass(frozen=True)
class Evidence:
    """One thing that a check read. Only key and digest bind an approval; the rest explains it."""

    key: str
    digest: str
    label: str
    summary: str
    record: str | None = None
    #: The people who may not review it.
    authors: frozenset[UUID] = frozenset()

    @classmethod
    def of(
        cls, record: Record, key: str, label: object, summary: object, *, by_team: bool = True
    ) -> "Evidence":
        authors = frozenset([record.author_id] if by_team and record.author_id else [])
        return cls(key, record.digest, str(label), str(summary), str(record.pk), authors)


def manifest_of(evidence: list[Evidence]) -> dict[str, dict[str, Any]]:
    return {
        item.key: {"digest": item.digest, "label": item.label, "summary": item.summary, "record": item.record}
        for item in evidence
    }


def digest_of(evidence: list[Evidence]) -> str:
    return canonical.digest("manifest", {item.key: item.digest for item in evidence})


@dataclass(frozen=True)
class Check:
    key: str
    label: str
    status: Status
    message: str
    #: Where it is put right, and the words for a button that leads there.
    link: str
    action: str = ""
    evidence: list[Evidence] = field(default_factory=list)
    waivable: bool = False
    waiver: Waiver | None = None

    @property
    def digest(self) -> str:
        return digest_of(self.evidence)

    @property
    def satisfied(self) -> bool:
        return self.status in (Status.DONE, Status.PASS) or self.waiver is not None

    @property
    def needs_waiver(self) -> bool:
        return self.waivable and not self.satisfied and self.status != Status.MISSING
