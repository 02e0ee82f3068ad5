"""Dempster-Shafer theory in exact fractions, in symbols and on arrays."""

from dstheory import decisions, measures
from dstheory.errors import EvidenceError, OrderingError, TooLargeError, TotalConflictError
from dstheory.frame import Subset
from dstheory.mass import Frame, Mass
from dstheory.numbers.text import fraction_text, parse_fraction
from dstheory.rules import Rule, combine, conflict, decombine, named_rules
from dstheory.rules.plugins import hookimpl

__all__ = [
    "EvidenceError",
    "Frame",
    "Mass",
    "OrderingError",
    "Rule",
    "Subset",
    "TooLargeError",
    "TotalConflictError",
    "combine",
    "conflict",
    "decisions",
    "decombine",
    "fraction_text",
    "hookimpl",
    "measures",
    "named_rules",
    "parse_fraction",
]
