"""Agreement between raters, their biases, and the labels that can be built from their ratings."""

from experimenter.core.raters.public import agreement

__all__ = ["agreement"]
