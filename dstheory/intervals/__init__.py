"""Evidence about a real quantity: masses on intervals, their combination and the probability box."""

from dstheory.intervals.box import Bounds, ProbabilityBox
from dstheory.intervals.masses import IntervalMass, combine, conflict

__all__ = ["Bounds", "IntervalMass", "ProbabilityBox", "combine", "conflict"]
