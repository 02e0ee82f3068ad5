"""Dempster-Shafer theory in exact fractions, in symbols and on arrays."""

from dstheory.errors import EvidenceError, OrderingError, TooLargeError, TotalConflictError
from dstheory.frame import Subset
from dstheory.mass import Frame, Mass
from dstheory.numbers.text import fraction_text, parse_fraction
from dstheory.rules import combine, conflict

__all__ = [
    "EvidenceError",
    "Frame",
    "Mass",
    "OrderingError",
    "Subset",
    "TooLargeError",
    "TotalConflictError",
    "combine",
    "conflict",
    "fraction_text",
    "parse_fraction",
]
