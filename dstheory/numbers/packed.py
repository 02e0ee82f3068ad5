"""Large exact tables in NumPy arrays. Weights are int64 where they provably fit, else Python ints."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from dstheory.numbers.floats import Array
from dstheory.numbers.lattice import Lattice
from dstheory.numbers.table import Table, check_focal_sets

WORDS_AT_ONCE = 2**18
MAX_WORDS = 2**24


def holding(bound: int) -> Any:
    """The dtype for integers no larger than `bound`."""
    return np.int64 if bound < 2**63 else object


def words_of(masks: Iterable[int], width: int) -> Array:
    """Masks as columns of `width` 64-bit words."""
    if width == 1:
        return np.fromiter(masks, np.uint64)[None]
    data = b"".join([mask.to_bytes(8 * width, "little") for mask in masks])
    return np.frombuffer(data, "<u8").reshape(-1, width).T.copy()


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

    @cached_property
    def cells(self) -> dict[int, int]:  # type: ignore[override]
        if len(self.words) == 1:
            masks = self.words[0].tolist()
        else:
            columns = np.ascontiguousarray(self.words.T, "<u8").view(f"V{8 * len(self.words)}")
            masks = [int.from_bytes(column, "little") for column in columns.ravel().tolist()]
        return dict(zip(masks, self.weights.tolist(), strict=True))

    def __len__(self) -> int:
        return len(self.weights)

    def _column(self, mask: int) -> Array:
        return words_of([mask], len(self.words))

    def _sum(self, chosen: Any) -> int:
        return int(self.weights.compress(chosen).sum())

    def get(self, mask: int) -> int:
        if "cells" in vars(self):
            return self.cells.get(mask, 0)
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
        sums = [self._binned(octets[at // 8, :, at % 8], 256) @ has_bit for at in range(-(-size // 8))]
        return list(np.concatenate(sums)[:size].tolist())

    def _binned(self, bins: Array, count: int) -> Array:
        sums = np.zeros(count, self.weights.dtype)
        np.add.at(sums, bins, self.weights)
        return sums

    @cached_property
    def _sizes(self) -> Any:
        return np.bitwise_count(self.words).sum(axis=0, dtype=np.intp)

    def per_size(self) -> dict[int, int]:
        sums = self._binned(self._sizes, 64 * len(self.words) + 1).tolist()
        return {size: weight for size, weight in enumerate(sums) if weight}

    def sizes(self) -> Iterable[int]:
        return self.per_size()

    def scaled_by_size(self, factors: Mapping[int, int]) -> Table:
        dtype = holding(self.total() * max(factors.values()))
        lookup = np.array([factors.get(size, 0) for size in range(max(factors) + 1)], dtype)
        return Packed(self.words, self.weights.astype(dtype, copy=False) * lookup[self._sizes])

    def without_empty(self) -> Table:
        if len(self) and not self.words[:, 0].any():  # where `merged` leaves it
            return Packed(self.words[:, 1:], self.weights[1:])
        kept = self.words.any(axis=0)
        return self if kept.all() else Packed(self.words[:, kept], self.weights[kept])

    def complemented(self, full_mask: int) -> Table:
        return Packed(self.words ^ self._column(full_mask), self.weights)

    def restricted(self, mask: int) -> Table:
        return merged(self.words & self._column(mask), self.weights)

    def __mul__(self, factor: Table | int) -> Table:
        if isinstance(factor, Table) or factor <= 0:
            return super().__mul__(factor)
        return Packed(self.words, self.weights.astype(holding(self.total() * factor), copy=False) * factor)

    def __add__(self, other: Table) -> Table:
        size, bound = 64 * len(self.words), self.total() + other.total()
        return _joined(Packed.of(self, size, bound), Packed.of(other.pruned(), size, bound))

    def pruned(self) -> Table:
        return self


def _joined(first: Packed, second: Packed) -> Packed:
    return merged(np.hstack([first.words, second.words]), np.hstack([first.weights, second.weights]))


def merged(words: Array, weights: Array) -> Packed:
    """Add up the weights of equal columns."""
    # Sorting plain integers is several times faster than argsort, so the index rides in the low bits.
    spare = np.uint64(len(weights).bit_length())
    is_lossless = len(words) == 1 and not words.max() >> (np.uint64(64) - spare)
    keys = words[0] << spare if is_lossless else _hashed(words) >> spare << spare
    keys |= np.arange(len(keys), dtype=np.uint64)
    keys.sort()
    order = (keys & (np.uint64(1) << spare) - np.uint64(1)).view(np.int64)
    keys >>= spare
    is_last = np.append(keys[1:] != keys[:-1], True)
    if not is_lossless:
        repeats = np.flatnonzero(~is_last)
        if (words.take(order[repeats], axis=1) != words.take(order[repeats + 1], axis=1)).any():
            order = np.lexsort(words)  # two sets share a hash
            is_last[:-1] = np.diff(words[:, order]).any(axis=0)
    last = np.flatnonzero(is_last)
    sums = weights.take(order).cumsum().take(last)
    sums[1:] -= sums[:-1].copy()
    return Packed(keys.take(last)[None] if is_lossless else words.take(order.take(last), axis=1), sums)


def _hashed(words: Array) -> Array:
    hashes = np.zeros(words.shape[1], np.uint64)
    for word in words:
        hashes ^= hashes >> np.uint64(29)
        hashes += word
        hashes *= np.uint64(0x9E3779B97F4A7C15)
    return hashes


def meet_pairs(first: Table, second: Table, size: int) -> Table:
    """`Table.meet`, a block of pairs at a time, so that memory follows the size of the result."""
    bound = first.total() * second.total()
    left, right = (Packed.of(table, size, bound) for table in sorted([first, second], key=len))
    width = len(left.words)
    result, start = None, 0
    while start < len(left):
        block = slice(start, start + max(WORDS_AT_ONCE // width, len(result or ())) // len(right) + 1)
        words = left.words[:, block, None] & right.words[:, None, :]
        part = merged(words.reshape(width, -1), np.outer(left.weights[block], right.weights).ravel())
        result, start = part if result is None else _joined(result, part), block.stop
        check_focal_sets(len(result), MAX_WORDS // width)
    return result or Table({})


def meet_commonalities(tables: Sequence[Table], lattice: Lattice) -> Table:
    """The conjunctive combination, as the product of the commonalities on a lattice."""
    bound = max(table.total() for table in tables)
    row_of = lattice.masks if lattice.is_complete else {mask: row for row, mask in enumerate(lattice.masks)}
    rows = [row_of[mask] for table in tables for mask in table.cells]
    columns = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    q = np.zeros((len(lattice.masks), len(tables)), holding(bound))
    q[rows, columns] = [weight for table in tables for weight in table.cells.values()]
    _sweep(q, lattice, np.add, 1)
    while q.shape[1] > 1:  # a balanced product, in int64 for as long as that is safe
        half, bound = q.shape[1] // 2, min(bound * bound, 2**63)
        q = q.astype(holding(bound), copy=False)
        q = np.hstack([q[:, 2 * half :], q[:, :half] * q[:, half : 2 * half]])
    _sweep(q, lattice, np.subtract, -1)
    focal = np.flatnonzero(q).tolist()
    return Table(dict(zip(map(lattice.masks.__getitem__, focal), q[focal, 0].tolist(), strict=True)))


def _sweep(values: Array, lattice: Lattice, operation: np.ufunc, direction: int) -> None:
    if lattice.is_complete:
        for position in range(lattice.size):
            halves = values.reshape(-1, 2, values.shape[1] << position)
            operation(halves[:, 0], halves[:, 1], out=halves[:, 0])
    else:
        for lower, upper in lattice.steps[::direction]:
            values[lower] = operation(values[lower], values[upper])
