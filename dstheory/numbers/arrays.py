"""Array numbers: each weight is `Floats` with one value per item."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from dstheory.errors import EvidenceError, Requirement
from dstheory.frame import Labels
from dstheory.numbers.floats import Array, Floats
from dstheory.numbers.kind import MIXED_KINDS, WRONG_SUM, Numbers, Term, Value
from dstheory.numbers.table import Table, Weight

TOLERANCE = 1e-12
"""Values that differ by no more than this fraction of their size are equal."""

SUM_TOLERANCE = 1e-6
"""How far from 1 the given masses of an item may add up; wide enough for float32."""


class Arrays(Numbers):
    name = "array"

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.shape = shape

    def value(self, part: Weight, whole: Weight) -> Value:
        ratio = self.quotient(part, whole).plain()
        return ratio if ratio.shape == self.shape else np.broadcast_to(ratio, self.shape).copy()

    def widened(self, other: Numbers) -> Numbers:
        if other.name == "symbolic":
            raise EvidenceError(MIXED_KINDS)
        return self if other.shape in ((), self.shape) else Arrays(common_shape([self.shape, other.shape]))

    def adopt(self, weight: Weight) -> Floats:
        return Floats.of(weight)

    def require(self, part: Weight, whole: Weight, requirement: Requirement) -> Numbers:
        digits = Floats.of(part).digits
        self.refuse(digits <= 0 if requirement.strict else digits < 0, requirement)
        return self

    def check_sum(self, total: Weight, whole: Weight) -> None:
        sums = self.value(total, whole)
        wrong = abs(sums - 1) > SUM_TOLERANCE
        if wrong.any():
            self.refuse(wrong, Requirement(WRONG_SUM.format(f"{np.asarray(sums)[wrong][0]:.9g}")))

    def refuse(self, faulty: Array, requirement: Requirement) -> None:
        """Raise an error that names the faulty items, if there are any."""
        if not faulty.any():
            return
        if not self.shape:
            raise requirement.error(requirement.message)
        indices = np.argwhere(np.broadcast_to(faulty, self.shape)).tolist()
        items = [index[0] if len(index) == 1 else tuple(index) for index in indices]
        listed = ", ".join(map(str, items[:10])) + (f" and {len(items) - 10:,} more" if items[10:] else "")
        error = requirement.error(f"{'Items' if items[1:] else 'Item'} {listed}: {requirement.message}")
        error.items = items
        raise error

    def gather(self, terms: Iterable[Term]) -> Table:
        return Table.summing((mask, self.quotient(part, whole)) for mask, part, whole in terms)

    def quotient(self, part: Weight, whole: Weight) -> Floats:
        return Floats.of(part) / whole

    def split(self, quotient: Floats) -> tuple[Weight, Weight]:
        return quotient, 1

    def at_least(self, first: Value, second: Value) -> Any:
        return first >= second - TOLERANCE * abs(second)

    def equal(self, first: Weight, second: Weight) -> bool:
        return bool(np.all(abs(self.value(first - second, first + second)) <= TOLERANCE))

    def least(self, first: Floats, second: Floats) -> Floats:
        is_larger = (first - second).digits > 0
        return second * Floats(is_larger * 1.0) + first * Floats(~is_larger * 1.0)

    def choose(self, frame: Labels, chosen: Sequence[Any]) -> Any:
        flags = np.stack([np.broadcast_to(flag, self.shape) for flag in chosen], axis=-1)
        packed = np.packbits(flags, axis=-1, bitorder="little")
        masks, inverse = np.unique(packed.view(f"S{packed.shape[-1]}").ravel(), return_inverse=True)
        subsets = np.fromiter((frame.subset(int.from_bytes(mask, "little")) for mask in masks), object)
        return subsets[inverse].reshape(self.shape)[()]

    def sqrt(self, value: Value) -> Value:
        return np.sqrt(np.maximum(value, 0))

    def log2(self, value: Value) -> Value:
        return np.log2(np.where(value > 0, value, 1))


def common_shape(shapes: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        found = " and ".join(map(str, sorted(set(shapes) - {()})))
        raise EvidenceError(f"The arrays have shapes {found}. Give each one value per item.") from None


def as_floats(value: Value) -> Array:
    """The value as a float64 array, which may share its memory."""
    if isinstance(value, Fraction):
        return np.asarray(float(value))
    if np.ma.is_masked(value):
        raise EvidenceError("The array has masked entries. Fill them or leave those items out.")
    try:
        return np.asarray(value).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise EvidenceError("Arrays must hold real numbers, and cannot be mixed with symbols.") from None


NOT_FINITE = Requirement("A value is NaN or infinite. Give finite numbers.")


def read_arrays(values: Sequence[Value]) -> tuple[Numbers, list[Weight], Weight]:
    arrays = [as_floats(value) for value in values]
    numbers = Arrays(common_shape([array.shape for array in arrays]))
    for array in arrays:
        numbers.refuse(~np.isfinite(array), NOT_FINITE)
    # 1 - p - q can come out a rounding error below zero. This also copies the caller's arrays.
    return numbers, [Floats(np.where((array < 0) & (array > -1e-14), 0, array)) for array in arrays], 1
