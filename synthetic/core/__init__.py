"""The generator and the stress sweeps. Nothing here needs Django."""

from synthetic.core.public import synthesize

__all__ = ["synthesize"]
