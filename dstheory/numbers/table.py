"""Weights on subsets, and the operations that work on weights of any kind."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

from dstheory.errors import check_size
from dstheory.frame import bits

Weight: TypeAlias = Any
"""An int, a polynomial or `Floats`: it has +, - and *, mixes with ints, and is false when it is zero."""

MAX_FOCAL_SETS = 2**24
FEWER_FOCAL_SETS = "Shorten the sources first with m.summarise(k)."

T = TypeVar("T")


class Table:
    """Non-zero weights by bit mask. Subclasses keep them in NumPy arrays and make `cells` on demand."""

    def __init__(self, cells: dict[int, Weight]) -> None:
        self.cells = cells

    @staticmethod
    def summing(entries: Iterable[tuple[int, Weight]]) -> Table:
        """A table of (mask, weight) entries, in which the weights of a repeated mask are added."""
        cells: dict[int, Weight] = {}
        for mask, weight in entries:
            cells[mask] = cells[mask] + weight if mask in cells else weight
        return Table({mask: weight for mask, weight in cells.items() if weight})

    def __len__(self) -> int:
        return len(self.cells)

    def get(self, mask: int) -> Weight:
        return self.cells.get(mask, 0)

    def total(self) -> Weight:
        return sum(self.cells.values())

    def inside(self, mask: int) -> Weight:
        """The weight of the non-empty subsets of `mask`."""
        return sum([weight for focal, weight in self.cells.items() if focal & mask == focal != 0])

    def meeting(self, mask: int) -> Weight:
        """The weight of the sets that intersect `mask`."""
        return sum([weight for focal, weight in self.cells.items() if focal & mask])

    def containing(self, mask: int) -> Weight:
        """The weight of the supersets of `mask`."""
        return sum([weight for focal, weight in self.cells.items() if focal & mask == mask])

    def per_label(self, shares: Sequence[int]) -> list[Weight]:
        """For each label, the sum of weight * shares[size] over the sets that hold it."""
        sums: list[Weight] = [0] * (len(shares) - 1)
        for focal, weight in self.cells.items():
            share = weight * shares[focal.bit_count()]
            for position in bits(focal):
                sums[position] += share
        return sums

    def sizes(self) -> set[int]:
        """How many labels the sets have."""
        return {focal.bit_count() for focal in self.cells}

    def without_empty(self) -> Table:
        cells = self.cells.copy()
        cells.pop(0, None)
        return Table(cells)

    def complemented(self, full_mask: int) -> Table:
        return Table({full_mask ^ focal: weight for focal, weight in self.cells.items()})

    def moved(self, target: Callable[[int], int]) -> Table:
        """Each weight sent to the set that `target` gives for its own."""
        return Table.summing((target(focal), weight) for focal, weight in self.cells.items())

    def times(self, factor: Weight) -> Table:
        return Table({focal: weight * factor for focal, weight in self.cells.items()} if factor else {})

    def plus(self, other: Table) -> Table:
        return Table.summing([*self.cells.items(), *other.cells.items()])

    def meet(self, other: Table) -> Table:
        """The product of each pair of weights, sent to the intersection of their sets."""
        cells: dict[int, Weight] = {}
        others = list(other.cells.items())
        for first, x in self.cells.items():
            for second, y in others:
                mask = first & second
                if mask in cells:
                    cells[mask] += x * y
                else:
                    cells[mask] = x * y
            if len(cells) > MAX_FOCAL_SETS:
                check_size(len(cells), MAX_FOCAL_SETS, "or more focal sets", FEWER_FOCAL_SETS)
        return Table(cells)


def balanced(operation: Callable[[T, T], T], operands: Sequence[T]) -> T:
    """Reduce as a balanced tree, so that long numbers meet only near its root."""
    while len(operands) > 1:
        unpaired = operands[len(operands) & ~1 :]
        operands = [*map(operation, operands[::2], operands[1::2]), *unpaired]
    return operands[0]
