from compliance.core.blocks import Block
from experimenter.core import report


def draw(block: Block, *, compact: bool = False) -> str:
    """A chart block as SVG."""
    return report.draw(block["chart"], compact=compact)
