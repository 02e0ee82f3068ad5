"""The frame of discernment, and the ways to make a mass function on it."""

from __future__ import annotations

from collections.abc import Mapping

from dstheory.frame import Key, Labels
from dstheory.mass.function import Mass
from dstheory.numbers import Table, Value, read_masses


class Frame(Labels):
    __slots__ = ()

    def mass(self, masses: Mapping[Key, Value], *, open_world: bool = False, rescale: bool = False) -> Mass:
        by_mask = {self.mask(key): value for key, value in masses.items()}
        return self.from_masks(by_mask, open_world=open_world, rescale=rescale)

    def from_masks(
        self, masses: Mapping[int, Value], *, open_world: bool = False, rescale: bool = False
    ) -> Mass:
        masks = list(masses)
        numbers, parts, _ = read_masses(
            list(masses.values()), lambda at: f"The mass of {self.subset(masks[at])}", rescale=rescale
        )
        return Mass(self, numbers, Table.summing(zip(masks, parts, strict=True)))

    def vacuous(self) -> Mass:
        return self.mass({...: 1})

    def categorical(self, key: Key) -> Mass:
        return self.from_masks({self.mask(key): 1})
