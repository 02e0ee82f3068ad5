"""Exact numbers: the weights are Python ints."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from dstheory.errors import EvidenceError, Requirement, check_size
from dstheory.numbers.kind import MAX_STEPS, WRONG_SUM, Numbers, Term, Value
from dstheory.numbers.lattice import Lattice, closure
from dstheory.numbers.table import Table, Weight, balanced, meet_singletons_apart
from dstheory.numbers.text import LONG, LongFraction, brief_text

MAX_DENOMINATORS = 50_000
MAX_DENOMINATOR_DIGITS = 200_000
MAX_DIGITS = 1_000_000
USE_FLOATS = "Round the masses, or give them as NumPy arrays to work in floats."

# Below these sizes plain Python is quicker than setting up NumPy.
MANY_PAIRS = 600
MANY_SOURCES = 12


class Exact(Numbers):
    name = "exact"

    def widened(self, other: Numbers) -> Numbers:
        return self if other is EXACT else other

    def adopt_table(self, table: Table) -> Table:
        return table

    def value(self, part: int, whole: int) -> Value:
        return Fraction(part, whole) if part < LONG > whole else LongFraction(part, whole)

    def sqrt(self, part: int, whole: int) -> Value:
        square = part * whole << 128  # so that the root has more bits than a float
        root = math.isqrt(square)
        return self.value(root, whole << 64) if root * root == square else root / (whole << 64)

    def log2(self, part: int, whole: int) -> float:
        shift = part.bit_length() - whole.bit_length()
        if abs(shift) > 1000:  # the ratio is beyond the range of a float
            return math.log2(part) - math.log2(whole)
        return math.log1p((part - whole) / whole) / math.log(2) if shift == 0 else math.log2(part / whole)

    def entropy(self, table: Table) -> float:
        total = table.total()
        masses = [part / total for part in table.cells.values()]
        return 0 - math.fsum([mass * math.log2(mass) for mass in masses if mass])

    def require(self, part: int, whole: int, requirement: Requirement) -> Numbers:
        if part <= 0 and (part or requirement.strict):
            raise requirement.error(requirement.message)
        return self

    def check_sum(self, total: int, whole: int) -> None:
        if total != whole:
            raise EvidenceError(WRONG_SUM.format(brief_text(Fraction(total, whole))))

    def gather(self, terms: Iterable[Term]) -> Table:
        over: dict[int, dict[int, int]] = defaultdict(dict)
        for mask, part, whole in terms:
            parts = over[whole]
            parts[mask] = parts.get(mask, 0) + part
        check_size(len(over), MAX_DENOMINATORS, "different denominators", USE_FLOATS)
        common = balanced(_common_multiple, [1, *over])
        cells: dict[int, int] = defaultdict(int)
        for whole, parts in over.items():
            factor = common // whole
            for mask, part in parts.items():
                cells[mask] += part * factor
        return Table(dict(cells)).pruned()

    def quotient(self, part: int, whole: int = 1) -> Fraction:
        return Fraction(part, whole)

    def split(self, quotient: Fraction) -> tuple[int, int]:
        return quotient.as_integer_ratio()

    def at_least(self, first: Value, second: Value) -> bool:
        return bool(first >= second)

    def largest(self, values: Sequence[Any], whole: Weight = 1) -> Any:
        return max(values)

    def itemwise(self, function: Callable[[Table], Table], table: Table) -> Table:
        return function(table)

    def meet(self, tables: Sequence[Table], size: int) -> Table:
        if len(tables) == 2:
            return _meet_two(size, tables[0], tables[1])
        if len(tables) < MANY_SOURCES:
            return reduce(partial(_meet_two, size), tables)
        _check_digits(sum(table.total().bit_length() for table in tables), MAX_DIGITS)
        masks = [mask for table in tables for mask in table.cells]
        lattice = closure(masks, size, min(16 * len(masks), MAX_STEPS // max(size, len(tables))))
        if lattice is None:
            return reduce(partial(_meet_two, size), tables)
        from dstheory.numbers.packed import meet_commonalities

        return meet_commonalities(tables, lattice)

    def __reduce__(self) -> str:
        return self.name.upper()


class Approximate(Exact):
    """Exact arithmetic on weights of which some were irrational and have been rounded: values are floats."""

    name = "approximate"

    def value(self, part: int, whole: int) -> Value:
        return part / whole


EXACT = Exact()
APPROXIMATE = Approximate()


def _check_digits(bits: int, limit: int) -> None:
    check_size(bits * 3 // 10, limit, "or more digits in one number", USE_FLOATS)


def _common_multiple(first: int, second: int) -> int:
    _check_digits(max(first, second).bit_length(), MAX_DENOMINATOR_DIGITS)
    return math.lcm(first, second)


def _meet_two(size: int, first: Table, second: Table) -> Table:
    pairs = len(first) * len(second)
    if pairs < MANY_PAIRS:
        return _meet_in_list(size, first, second) if 1 << size < pairs else first.meet(second)
    from dstheory.numbers.packed import meet_commonalities, meet_pairs

    if size << size < pairs // 4 and size <= 24:
        return meet_commonalities([first, second], Lattice(size))
    if size * size > pairs // 4:
        return meet_singletons_apart(first, second, partial(meet_pairs, size=size))
    return meet_pairs(first, second, size)


def _meet_in_list(size: int, first: Table, second: Table) -> Table:
    """`Table.meet` for a frame so small that a list of all its subsets is quicker than a dict."""
    sums, others = [0] * (1 << size), [*second.cells.items()]
    for mask, x in first.cells.items():
        for other, y in others:
            sums[mask & other] += x * y
    return Table({mask: weight for mask, weight in enumerate(sums) if weight})
