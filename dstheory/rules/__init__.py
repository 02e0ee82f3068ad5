"""Rules of combination. Each is written once, for every kind of number."""

from dstheory.rules.intersecting import conflict
from dstheory.rules.registry import Rule, combine, named_rules
from dstheory.rules.weighted import decombine

__all__ = ["Rule", "combine", "conflict", "decombine", "named_rules"]
