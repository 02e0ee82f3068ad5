"""Symbolic numbers: the weights are polynomials with integer coefficients.

Anything that is not polynomial, such as sqrt(2) or exp(w), is one more variable of the ring.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

import sympy
from sympy.polys.rings import PolyRing, sring

from dstheory.errors import EvidenceError, OrderingError, Requirement
from dstheory.numbers.kind import MIXED_KINDS, WRONG_SUM, Numbers, Term, Value
from dstheory.numbers.table import Table, Weight


class Condition:
    """A requirement on part / whole that the symbols may or may not meet."""

    def __init__(self, part: Weight, whole: Weight, requirement: Requirement) -> None:
        self.part, self.whole, self.requirement = part, whole, requirement

    @cached_property
    def relation(self) -> Any:
        """As a SymPy inequality: x > 0, or 1 - x < 1 if that is shorter."""
        strict, rest = self.requirement.strict, self.whole - self.part
        if len(rest) < len(self.part):
            return (sympy.Lt if strict else sympy.Le)(reduced(rest, self.whole), 1)
        return (sympy.Gt if strict else sympy.Ge)(reduced(self.part, self.whole), 0)


class Symbolic(Numbers):
    name = "symbolic"

    def __init__(self, ring: PolyRing, assumed: Iterable[Condition] = ()) -> None:
        self.ring = ring
        self.assumed = tuple(dict.fromkeys(assumed))

    @property
    def conditions(self) -> tuple[Any, ...]:
        relations = {condition.relation for condition in self.assumed} - {sympy.true}
        return tuple(sympy.ordered(relations))

    def value(self, part: Weight, whole: Weight) -> Value:
        return reduced(self.adopt(part), self.adopt(whole))

    def widened(self, other: Numbers) -> Numbers:
        if other.name == "array":
            raise EvidenceError(MIXED_KINDS)
        if not isinstance(other, Symbolic):
            return self
        ring = ring_of({*self.ring.symbols, *other.ring.symbols})
        return Symbolic(ring, self.assumed + other.assumed)

    def adopt(self, weight: Weight) -> Weight:
        return self.ring(weight) if isinstance(weight, int) else weight.set_ring(self.ring)

    def require(self, part: Weight, whole: Weight, requirement: Requirement) -> Numbers:
        condition = Condition(self.adopt(part), self.adopt(whole), requirement)
        quick_to_decide = len(condition.part) + len(condition.whole) < 6 or not self._has_symbols
        if quick_to_decide and condition.relation is sympy.false:
            raise requirement.error(requirement.message)
        return Symbolic(self.ring, [*self.assumed, condition])

    @property
    def _has_symbols(self) -> bool:
        return any(variable.free_symbols for variable in self.ring.symbols)

    def check_sum(self, total: Weight, whole: Weight) -> None:
        if not self.equal(total, whole):
            raise EvidenceError(WRONG_SUM.format(self.value(total, whole)))

    def gather(self, terms: Iterable[Term]) -> Table:
        terms = [(mask, part, self.adopt(whole)) for mask, part, whole in terms if part]
        denominators = dict.fromkeys(whole for _, _, whole in terms)
        common = reduce(lambda x, y: x * x.cofactors(y)[2], denominators, self.ring.one)
        factors = {whole: common.exquo(whole) for whole in denominators}
        return Table.summing((mask, part * factors[whole]) for mask, part, whole in terms)

    def quotient(self, part: Weight, whole: Weight) -> Any:
        return self.ring.to_field().new(self.adopt(part), self.adopt(whole))

    def split(self, quotient: Any) -> tuple[Weight, Weight]:
        return quotient.numer, quotient.denom

    def equal(self, first: Weight, second: Weight) -> bool:
        difference = self.adopt(first - second)
        if not difference or all(variable.is_Symbol for variable in self.ring.symbols):
            return not difference
        return bool(sympy.simplify(difference.as_expr()) == 0)  # the ring does not know sqrt(2)**2 = 2

    def at_least(self, first: Value, second: Value) -> bool:
        difference = sympy.factor(first - second)
        if difference.is_nonnegative is None:
            raise OrderingError(
                f"The answer depends on whether {first} >= {second}, which the symbols do not settle. "
                "Give them values with m.subs(...), or assumptions such as Symbol('a', positive=True)."
            )
        return bool(difference.is_nonnegative)

    def sqrt(self, value: Value) -> Value:
        return sympy.sqrt(value)

    def log2(self, value: Value) -> Value:
        return sympy.log(value, 2) if value != 0 else 0


def ring_of(variables: Iterable[Any]) -> PolyRing:
    return PolyRing(list(sympy.ordered(variables)), sympy.ZZ)


def reduced(part: Weight, whole: Weight) -> Value:
    """The ratio of two polynomials, as an expression in lowest terms."""
    part, whole = part.cancel(whole)
    if whole.const() < 0:
        part, whole = -part, -whole
    return part.as_expr() / whole.as_expr()


def expression(value: Value) -> Any:
    """A Fraction or expression as an expression without floats: 0.1 is 1/10 here too."""
    if isinstance(value, Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    if not isinstance(value, sympy.Expr):
        raise EvidenceError(MIXED_KINDS)
    if value.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo) or value.is_real is False:
        raise EvidenceError(f"{value} is not a finite real number.")
    return value.xreplace({number: sympy.Rational(str(number)) for number in value.atoms(sympy.Float)})


def read_expressions(values: Sequence[Value]) -> tuple[Symbolic, list[Weight], Weight]:
    sides = [side for value in values for side in expression(value).as_numer_denom()]
    found, polynomials = sring(sides, domain=sympy.QQ)
    numbers = Symbolic(ring_of(found.symbols))
    terms = [(len(values), 1, 1)]
    for position in range(len(values)):
        (below, part), (above, whole) = (side.clear_denoms() for side in polynomials[2 * position :][:2])
        if not whole:
            raise EvidenceError(f"{values[position]} divides by zero.")
        terms.append((position, numbers.adopt(part) * above, numbers.adopt(whole) * below))
    table = numbers.gather(terms)
    *parts, whole = (numbers.adopt(table.get(position)) for position in range(len(values) + 1))
    return numbers, parts, whole
