"""Families of sets that are closed under intersection, and the fast Möbius transform over them.

Commonalities and weights are determined by their values on the intersections of focal sets, so a sparse
mass on a large frame never needs all the subsets.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from dstheory.frame import bits

Step = tuple[list[int], list[int]]


class Lattice:
    """All the subsets of `size` labels.

    Each of the `steps` pairs positions in `masks` with positions of larger sets. Adding the value of the
    larger set to that of the smaller, step by step, sums over all supersets; subtracting undoes that.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self.masks: Sequence[int] = range(1 << size)

    @property
    def is_complete(self) -> bool:
        return isinstance(self.masks, range)

    @cached_property
    def steps(self) -> list[Step]:
        steps = []
        for position in range(self.size):
            bit = 1 << position
            lower = [mask for mask in self.masks if not mask & bit]
            steps.append((lower, [mask | bit for mask in lower]))
        return steps


class Closure(Lattice):
    """The whole frame and every intersection of some generating sets."""

    def __init__(self, size: int, generators: Sequence[int], masks: Sequence[int]) -> None:
        self.size, self.masks = size, masks
        self._generators = generators

    @cached_property
    def steps(self) -> list[Step]:
        # A member is known by the generators that contain it, so adding a label to it takes one `&`.
        holders = [0] * self.size
        for index, generator in enumerate(self._generators):
            for position in bits(generator):
                holders[position] |= 1 << index
        above = [(1 << len(self._generators)) - 1] * len(self.masks)
        for index, mask in enumerate(self.masks):
            for position in bits(mask):
                above[index] &= holders[position]
        index_of = {generators: index for index, generators in enumerate(above)}

        # Labels with the same holders come and go together, so the last of them stands for all.
        steps = []
        for position in sorted({holder: position for position, holder in enumerate(holders)}.values()):
            lower, upper = [], []
            for index, mask in enumerate(self.masks):
                larger = index_of.get(above[index] & holders[position], index)
                if (self.masks[larger] ^ mask).bit_length() == position + 1:
                    lower.append(index)
                    upper.append(larger)
            steps.append((lower, upper))
        return steps


def closure(sets: Iterable[int], size: int, limit: int) -> Lattice | None:
    """The smallest lattice that holds the sets, or None if it has more than `limit` members."""
    members = {(1 << size) - 1}
    generators = []
    for mask in sorted(set(sets), key=int.bit_count, reverse=True):
        if mask not in members:
            generators.append(mask)
            members |= {mask & member for member in members}
            if len(members) > limit:
                return None
    return Lattice(size) if len(members) == 1 << size else Closure(size, generators, sorted(members))
