"""Users' arrays, checked and copied into weights."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from dstheory.errors import EvidenceError, Requirement
from dstheory.numbers.arrays import Arrays, common_shape
from dstheory.numbers.dense import Dense
from dstheory.numbers.floats import NOISE, Array, Floats
from dstheory.numbers.kind import Numbers, Value
from dstheory.numbers.table import Table, Weight

NOT_FINITE = Requirement("A value is NaN or infinite. Give finite numbers.")


def as_floats(value: Value) -> Array:
    """The value as a float64 array, which may share its memory."""
    if np.ma.is_masked(value):
        raise EvidenceError("The array has masked entries. Fill them or leave those items out.")
    try:
        return np.asarray(value).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise EvidenceError("Arrays must hold real numbers, and cannot be mixed with symbols.") from None


def read_arrays(values: Sequence[Value]) -> tuple[Numbers, list[Weight], Weight]:
    parts = [
        Floats.of(value.numerator) / value.denominator
        if isinstance(value, Fraction)
        else _copied(as_floats(value))
        for value in values
    ]
    numbers = Arrays(common_shape([part.digits.shape for part in parts]))
    for part in parts:
        numbers.refuse(~np.isfinite(part.digits), NOT_FINITE)
    return numbers, parts, 1


def read_dense(values: Value, size: int) -> tuple[Numbers, Table]:
    """Read an array whose last axis runs over the subsets of `size` labels."""
    array = as_floats(values)
    if array.shape[-1:] != (1 << size,):
        raise EvidenceError(
            f"The array has the shape {array.shape}. Its last axis needs 2**{size} entries, one per subset."
        )
    numbers, rows = Arrays(array.shape[:-1]), np.ascontiguousarray(np.moveaxis(array, -1, 0))
    numbers.refuse(~np.isfinite(rows).all(axis=0), NOT_FINITE)
    return numbers, Dense(_copied(rows))


def read_lists(entries: Sequence[Any], shape: tuple[int, ...]) -> tuple[Numbers, list[Weight], Weight]:
    """The inverse of `Floats.to_lists`, for several weights."""
    _, parts, whole = read_arrays([np.reshape(entry["mass"], shape) for entry in entries])
    for entry, part in zip(entries, parts, strict=True):
        if "exponent" in entry:
            part.exponent = np.array(entry["exponent"], np.int64).reshape(shape)
    return Arrays(shape), parts, whole


def _copied(array: Array) -> Floats:
    """A copy in which a value that is only a rounding error below zero, like 1 - 0.9 - 0.1, is zero."""
    return Floats(np.where((array < 0) & (array > -NOISE), 0, array))
