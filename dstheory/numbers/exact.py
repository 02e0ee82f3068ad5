"""Exact numbers: the weights are Python ints."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from dstheory.errors import EvidenceError, Requirement
from dstheory.frame import Labels
from dstheory.numbers.kind import WRONG_SUM, Numbers, Term, Value
from dstheory.numbers.table import Table, balanced
from dstheory.numbers.text import LONG, LongFraction, brief_text


class Exact(Numbers):
    name = "exact"

    def value(self, part: int, whole: int) -> Value:
        return Fraction(part, whole) if part < LONG > whole else LongFraction(part, whole)

    def widened(self, other: Numbers) -> Numbers:
        return self if other is EXACT else other

    def require(self, part: int, whole: int, requirement: Requirement) -> Numbers:
        if part < requirement.strict:
            raise requirement.error(requirement.message)
        return self

    def check_sum(self, total: int, whole: int) -> None:
        if total != whole:
            raise EvidenceError(WRONG_SUM.format(brief_text(Fraction(total, whole))))

    def gather(self, terms: Iterable[Term]) -> Table:
        terms = [term for term in terms if term[1]]
        denominators = {whole for _, _, whole in terms}
        common = balanced(math.lcm, [1, *denominators])
        factors = {whole: common // whole for whole in denominators}
        return Table.summing((mask, part * factors[whole]) for mask, part, whole in terms)

    def quotient(self, part: int, whole: int) -> Fraction:
        return Fraction(part, whole)

    def split(self, quotient: Fraction) -> tuple[int, int]:
        return quotient.numerator, quotient.denominator

    def at_least(self, first: Value, second: Value) -> bool:
        return bool(first >= second)

    def least(self, first: Fraction, second: Fraction) -> Fraction:
        return min(first, second)

    def sqrt(self, value: Value) -> Value:
        part, whole = value.as_integer_ratio()
        square = part * whole << 128  # so that the root has more bits than a float
        root = math.isqrt(square)
        return self.value(root, whole << 64) if root * root == square else root / (whole << 64)

    def log2(self, value: Value) -> float:
        part, whole = value.as_integer_ratio()
        if abs(part.bit_length() - whole.bit_length()) < 1000:
            return math.log2(part / whole or 1)
        return math.log2(part) - math.log2(whole)

    def meet(self, tables: Sequence[Table], frame: Labels) -> Table:
        return balanced(Table.meet, tables)

    def __reduce__(self) -> str:
        return self.name.upper()


class Approximate(Exact):
    """Exact arithmetic on weights of which some were irrational and have been rounded: values are floats."""

    name = "approximate"

    def value(self, part: int, whole: int) -> Value:
        return part / whole


EXACT = Exact()
APPROXIMATE = Approximate()
