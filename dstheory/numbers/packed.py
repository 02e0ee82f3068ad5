"""Large exact tables in NumPy arrays. Weights are int64 where they provably fit, else Python ints."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, cast

import numpy as np

from dstheory.errors import check_size
from dstheory.numbers.floats import Array
from dstheory.numbers.lattice import Lattice
from dstheory.numbers.merging import binned, merged
from dstheory.numbers.pairs import check_growth
from dstheory.numbers.table import SUMMARISE, Table, check_focal_sets

WORDS_AT_ONCE = 2**18
MAX_WORDS = 2**24
MAX_PAIRS = 2**32
MAX_LONG_PAIRS = 2**25

LONG_BITS = 4096
"""Each so many bits make a product and a sum cost about as much again."""


def holding(bound: int) -> Any:
    """The dtype for integers no larger than `bound`."""
    return np.int64 if bound < 2**63 else object


def words_of(masks: Iterable[int], width: int) -> Array:
    """Masks as columns of `width` 64-bit words."""
    if width == 1:
        return np.fromiter(masks, np.uint64)[None]
    data = b"".join([mask.to_bytes(8 * width, "little") for mask in masks])
    return np.frombuffer(data, "<u8").reshape(-1, width).T.copy()


def masks_of(words: Array) -> list[int]:
    """The inverse of `words_of`."""
    if len(words) == 1:
        return cast(list[int], words[0].tolist())
    columns = np.ascontiguousarray(words.T, "<u8").view(f"V{8 * len(words)}")
    return [int.from_bytes(column, "little") for column in columns.ravel().tolist()]


class Packed(Table):
    """Positive `weights`, each for the set in the same column of `words`."""

    def __init__(self, words: Array, weights: Array) -> None:
        self.words, self.weights = words, weights

    @staticmethod
    def of(table: Table, size: int, bound: int) -> Packed:
        """A table on `size` labels, in a dtype that holds numbers up to `bound`."""
        if isinstance(table, Packed):
            return Packed(table.words, table.weights.astype(holding(bound), copy=False))
        weights = np.fromiter(table.cells.values(), holding(bound), len(table))
        return Packed(words_of(table.cells, -(-size // 64)), weights)

    @staticmethod
    def merging(*parts: tuple[Array, Array]) -> Packed:
        return Packed(*merged(*parts))

    @cached_property
    def cells(self) -> dict[int, int]:  # type: ignore[override]
        return dict(zip(masks_of(self.words), self.weights.tolist(), strict=True))

    @property
    def arrays(self) -> tuple[Array, Array]:
        return self.words, self.weights

    def __len__(self) -> int:
        return len(self.weights)

    def _column(self, mask: int) -> Array:
        return words_of([mask], len(self.words))

    def _sum(self, chosen: Any) -> int:
        return int(self.weights.compress(chosen).sum())

    def get(self, mask: int) -> int:
        if "cells" in vars(self):
            return self.cells.get(mask, 0)
        if len(self.words) == 1:
            return self._sum(self.words[0] == mask)
        return self._sum((self.words == self._column(mask)).all(axis=0))

    def total(self) -> int:
        return int(self.weights.sum())

    def inside(self, mask: int) -> int:
        return self._sum(~(self.words & ~self._column(mask)).any(axis=0)) - self.get(0)

    def meeting(self, mask: int) -> int:
        return self._sum((self.words & self._column(mask)).any(axis=0))

    def containing(self, mask: int) -> int:
        column = self._column(mask)
        return self._sum((self.words & column == column).all(axis=0))

    def per_label(self, size: int) -> list[int]:
        octets = np.ascontiguousarray(self.words, "<u8").view(np.uint8).reshape(len(self.words), -1, 8)
        has_bit = np.arange(256)[:, None] >> np.arange(8) & 1
        sums = [
            binned(octets[at // 8, :, at % 8], self.weights, 256) @ has_bit for at in range(-(-size // 8))
        ]
        return list(np.concatenate(sums)[:size].tolist())

    @cached_property
    def _sizes(self) -> Any:
        return np.bitwise_count(self.words).sum(axis=0, dtype=np.intp)

    def per_size(self) -> dict[int, int]:
        sums = binned(self._sizes, self.weights, 64 * len(self.words) + 1).tolist()
        return {size: weight for size, weight in enumerate(sums) if weight}

    def sizes(self) -> Iterable[int]:
        return self.per_size()

    def scaled_by_size(self, factors: Mapping[int, int]) -> Table:
        dtype = holding(self.total() * max(factors.values()))
        lookup = np.array([factors.get(size, 0) for size in range(max(factors) + 1)], dtype)
        return Packed(self.words, self.weights.astype(dtype, copy=False) * lookup[self._sizes])

    def sampled(self, random: Random, draws: int) -> list[int]:
        return masks_of(self.words[:, random.choices(range(len(self)), k=draws)])

    def without_empty(self) -> Table:
        if not self.words[:, 0].any():  # where sorting leaves it
            return Packed(self.words[:, 1:], self.weights[1:]) if len(self) > 1 else Table({})
        kept = self.words.any(axis=0)
        return self if kept.all() else Packed(self.words[:, kept], self.weights[kept])

    def complemented(self, full_mask: int) -> Table:
        return Packed(self.words ^ self._column(full_mask), self.weights)

    def restricted(self, mask: int) -> Table:
        return Packed.merging((self.words & self._column(mask), self.weights))

    def shrunk(self, formula: Callable[[Any], Any]) -> Table:
        return (
            Packed.merging((formula(self.words), self.weights))
            if len(self.words) == 1
            else self.moved(formula)
        )

    def __mul__(self, factor: Table | int) -> Table:
        if isinstance(factor, Table) or factor <= 0:
            return super().__mul__(factor)
        return Packed(self.words, self.weights.astype(holding(self.total() * factor), copy=False) * factor)

    def __add__(self, other: Table) -> Table:
        size, bound = 64 * len(self.words), self.total() + other.total()
        return Packed.merging(
            Packed.of(self, size, bound).arrays, Packed.of(other.pruned(), size, bound).arrays
        )

    def pruned(self) -> Table:
        return self


def check_pairs(pairs: int, size: int, bits: int) -> None:
    """Refuse too many pairs of sets on `size` labels, whose products have up to `bits` bits."""
    limit = MAX_PAIRS if bits < 64 else MAX_LONG_PAIRS // (1 + bits // LONG_BITS)
    check_size(pairs, limit // -(-size // 64), "or more pairs of focal sets", SUMMARISE)


def meet_pairs(first: Table, second: Table, size: int) -> Table:
    """`Table.meet`, a block of pairs at a time, so that memory follows the size of the result."""
    bound = first.total() * second.total()
    left, right = (Packed.of(table, size, bound) for table in sorted([first, second], key=len))
    width = len(left.words)
    check_pairs(len(left) * len(right), size, bound.bit_length())
    check_growth(first, second, MAX_WORDS // width)
    result, start = None, 0
    while start < len(left):
        block = slice(start, start + max(WORDS_AT_ONCE // width, 2 * len(result or ())) // len(right) + 1)
        words = (left.words[:, block, None] & right.words[:, None, :]).reshape(width, -1)
        pairs = words, (left.weights[block, None] * right.weights).ravel()
        result, start = Packed.merging(pairs, result.arrays) if result else Packed.merging(pairs), block.stop
        check_focal_sets(len(result), MAX_WORDS // width)
    return result or Table({})


def meet_commonalities(tables: Sequence[Table], lattice: Lattice, bound: int) -> Table:
    """The conjunctive combination, as the product of the commonalities. No total is above `bound`."""
    row_of = lattice.masks if lattice.is_complete else {mask: row for row, mask in enumerate(lattice.masks)}
    rows = [row_of[mask] for table in tables for mask in table.cells]
    columns = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    q = np.zeros((len(lattice.masks), len(tables)), holding(bound))
    q[rows, columns] = [weight for table in tables for weight in table.cells.values()]
    _sweep(q, lattice, np.add, 1)
    height = 1 + WORDS_AT_ONCE // len(tables)
    q = np.vstack([_row_products(q[start : start + height], bound) for start in range(0, len(q), height)])
    _sweep(q, lattice, np.subtract, -1)
    focal = np.flatnonzero(q).tolist()
    return Table(dict(zip(map(lattice.masks.__getitem__, focal), q[focal, 0].tolist(), strict=True)))


def _row_products(factors: Array, bound: int) -> Array:
    """As one column: in int64 as far as it goes, then in short runs, then as a balanced tree."""

    def in_runs(array: Array, length: int) -> Array:
        return np.multiply.reduceat(array, np.arange(0, array.shape[1], length), axis=1)

    factors = in_runs(factors, max(1, 63 // (bound or 1).bit_length()))
    leaves = 1 << (factors.shape[1] // 32).bit_length()  # a power of two keeps the tree in balance
    length = -(-factors.shape[1] // leaves) if bound < 2**63 else 2
    while factors.shape[1] > 1:
        factors, length = in_runs(factors.astype(object, copy=False), length), 2
    return factors


def _sweep(values: Array, lattice: Lattice, operation: np.ufunc, direction: int) -> None:
    if lattice.is_complete:
        for position in range(lattice.size):
            halves = values.reshape(-1, 2, values.shape[1] << position)
            operation(halves[:, 0], halves[:, 1], out=halves[:, 0])
    else:
        for lower, upper in lattice.steps[::direction]:
            values[lower] = operation(values[lower], values[upper])
