"""Frames and the mass functions on them."""

from dstheory.mass.frame import Frame
from dstheory.mass.function import Mass, as_list, normalised, unpack

__all__ = ["Frame", "Mass", "as_list", "normalised", "unpack"]
