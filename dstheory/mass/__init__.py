"""Frames and the mass functions on them."""

from dstheory.mass.frame import Frame
from dstheory.mass.function import Mass, align

__all__ = ["Frame", "Mass", "align"]
