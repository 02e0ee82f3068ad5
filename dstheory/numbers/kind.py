"""What a kind of number must provide."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import reduce
from typing import Any, TypeAlias

from dstheory.errors import Requirement
from dstheory.frame import Labels
from dstheory.numbers.table import Table, Weight

Value: TypeAlias = Any
"""A number as users see it: a `Fraction`, a SymPy expression, a NumPy array or, if irrational, a float."""

Term: TypeAlias = tuple[int, Weight, Weight]
"""A bit mask, a numerator and a denominator."""

MIXED_KINDS = "Symbols and arrays do not mix. Give the symbols values first, with m.subs(...)."
WRONG_SUM = "Masses add up to {}, not 1. Correct them, or pass rescale=True."


class Numbers(ABC):
    """A kind of number. Its methods are all that differs between exact, symbolic and array evidence."""

    name: str
    shape: tuple[int, ...] = ()

    @property
    def conditions(self) -> tuple[Any, ...]:
        """What the symbols must satisfy, as SymPy inequalities."""
        return ()

    @abstractmethod
    def value(self, part: Weight, whole: Weight) -> Value:
        """The ratio of two weights, as users see it."""

    @abstractmethod
    def widened(self, other: Numbers) -> Numbers:
        """The kind that holds both these numbers and the other's."""

    @abstractmethod
    def require(self, part: Weight, whole: Weight, requirement: Requirement) -> Numbers:
        """Raise unless part / whole meets the requirement. Symbols return a kind that assumes it does."""

    @abstractmethod
    def check_sum(self, total: Weight, whole: Weight) -> None:
        """Raise unless total / whole, the sum of the masses that a user gave, is 1."""

    @abstractmethod
    def gather(self, terms: Iterable[Term]) -> Table:
        """A table in proportion to the sum of the ratios given for each mask. 0 / 0 counts as 0."""

    @abstractmethod
    def quotient(self, part: Weight, whole: Weight) -> Any:
        """The ratio of two weights, as a number that also divides."""

    @abstractmethod
    def split(self, quotient: Any) -> tuple[Weight, Weight]:
        """The numerator and denominator of a `quotient`."""

    @abstractmethod
    def at_least(self, first: Value, second: Value) -> Any:
        """Whether first >= second: a bool, or an array of them."""

    @abstractmethod
    def sqrt(self, value: Value) -> Value:
        """The square root, exact where the kind can hold it."""

    @abstractmethod
    def log2(self, value: Value) -> Value:
        """The logarithm to base 2. It is finite at 0, so that 0 * log2(0) is 0."""

    def adopt(self, weight: Weight) -> Weight:
        """A weight of a narrower kind, as one of this kind."""
        return weight

    def equal(self, first: Weight, second: Weight) -> bool:
        return not first - second

    def least(self, first: Any, second: Any) -> Any:
        """The smaller of two quotients."""
        is_larger = self.at_least(self.value(*self.split(first)), self.value(*self.split(second)))
        return second if is_larger else first

    def choose(self, frame: Labels, chosen: Sequence[Any]) -> Any:
        """The subset of the labels whose entry in `chosen` is true."""
        return frame.subset(sum(1 << position for position, flag in enumerate(chosen) if flag))

    def meet(self, tables: Sequence[Table], frame: Labels) -> Table:
        """The conjunctive combination, by whichever kernel suits the tables."""
        return reduce(Table.meet, tables)
