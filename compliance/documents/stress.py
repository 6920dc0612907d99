"""Parts that present the nominated run's stress tests."""

from compliance.core.blocks import Block
from compliance.documents.outline import part
from compliance.documents.sources import Sources


@part(is_evidence=True)
def in_full(sources: Sources) -> list[Block]:
    return []


@part(is_evidence=True)
def in_brief(sources: Sources) -> list[Block]:
    return []
