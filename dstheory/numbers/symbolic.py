"""Symbolic numbers: the weights are polynomials with integer coefficients.

Anything that is not polynomial, such as sqrt(2) or exp(w), is one more variable of the ring.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NoReturn

import sympy
from sympy.polys.rings import PolyElement, PolyRing, sring

from dstheory.errors import EvidenceError, OrderingError, Requirement
from dstheory.numbers.kind import MIXED_KINDS, WRONG_SUM, Numbers, Term, Value
from dstheory.numbers.polynomials import as_expression, check_product, check_terms, reduced, ring_of
from dstheory.numbers.table import Table, Weight

MAX_FACTORED_SYMBOLS = 4
NONZERO_DIVISOR = Requirement("The formula divides by zero for these values. Substitute before combining.")
_NEEDS_ORDER = "This needs the masses in order of size. Give the symbols values with m.subs(...)."


class Condition:
    """A requirement on part / whole that the symbols may or may not meet."""

    def __init__(self, part: Weight, whole: Weight, requirement: Requirement) -> None:
        self.part, self.whole, self.requirement = part, whole, requirement

    @property
    def value(self) -> Value:
        return reduced(self.part, self.whole)

    @cached_property
    def relation(self) -> Any:
        """As a SymPy inequality: x > 0, or 1 - x < 1 if that is shorter."""
        strict, rest = self.requirement.strict, self.whole - self.part
        if len(rest) < len(self.part):
            return (sympy.Lt if strict else sympy.Le)(reduced(rest, self.whole), 1)
        return (sympy.Gt if strict else sympy.Ge)(self.value, 0)

    def is_plainly_false(self) -> bool:
        """Whether it fails for all values, where that is quick to see."""
        part, whole = self.part, self.whole
        is_number = part * whole.LC == whole * part.LC or all(each.is_number for each in part.ring.symbols)
        return (is_number or len(part) + len(whole) < 6) and self.relation is sympy.false


class Symbolic(Numbers):
    name = "symbolic"

    def __init__(self, ring: PolyRing, assumed: Iterable[Condition] = ()) -> None:
        self.ring = ring
        self.assumed = tuple(dict.fromkeys(assumed))

    def widened(self, other: Numbers) -> Numbers:
        if other.name == "array":
            raise EvidenceError(MIXED_KINDS)
        if not isinstance(other, Symbolic):
            return self
        ring = ring_of({*self.ring.symbols, *other.ring.symbols})
        return Symbolic(ring, self.assumed + other.assumed)

    def adopt(self, weight: Weight) -> Weight:
        return weight.set_ring(self.ring) if isinstance(weight, PolyElement) else self.ring(weight)

    def portable(self, table: Table) -> Table:
        return table.map(lambda weight: dict(self.adopt(weight)))  # SymPy 1.14 cannot pickle a ring

    def __reduce__(self) -> tuple[Any, ...]:
        assumed = [
            (dict(self.adopt(each.part)), dict(self.adopt(each.whole)), each.requirement)
            for each in self.assumed
        ]
        return _unpickled, (self.ring.symbols, assumed)

    def value(self, part: Weight, whole: Weight) -> Value:
        return reduced(self.adopt(part), self.adopt(whole))

    def sqrt(self, part: Weight, whole: Weight) -> Value:
        return sympy.sqrt(self.value(part, whole))

    def log2(self, part: Weight, whole: Weight) -> Value:
        return sympy.log(self.value(part, whole), 2)

    @property
    def conditions(self) -> tuple[Any, ...]:
        return tuple(sympy.ordered({condition.relation for condition in self.assumed} - {sympy.true}))

    def require(self, part: Weight, whole: Weight, requirement: Requirement) -> Numbers:
        condition = Condition(self.adopt(part), self.adopt(whole), requirement)
        if condition.is_plainly_false():
            raise requirement.error(requirement.message)
        return Symbolic(self.ring, [*self.assumed, condition])

    def check_sum(self, total: Weight, whole: Weight) -> None:
        if not self.is_zero(total - whole, whole):
            raise EvidenceError(WRONG_SUM.format(self.value(total, whole)))

    def is_zero(self, part: Weight, whole: Weight) -> bool:
        if not part or all(variable.is_Symbol for variable in self.ring.symbols):
            return not part
        return bool(sympy.simplify(self.adopt(part).as_expr()) == 0)  # the ring does not know sqrt(2)**2 = 2

    def gather(self, terms: Iterable[Term]) -> Table:
        terms = [(mask, part, self.adopt(whole)) for mask, part, whole in terms if part]
        denominators = dict.fromkeys(whole for _, _, whole in terms)
        common, parts = self.ring.one, sum(len(self.adopt(part)) for _, part, _ in terms)
        for whole in denominators:
            common *= common.cofactors(whole)[2]
            check_terms(len(common) * parts)
        factors = {whole: common.exquo(whole) for whole in denominators}
        return Table.summing((mask, part * factors[whole]) for mask, part, whole in terms)

    def dividing_by(self, divisors: Iterable[Weight], whole: Weight) -> Numbers:
        distinct = dict.fromkeys(map(self.adopt, divisors))
        assumed = [Condition(divisor, self.adopt(whole), NONZERO_DIVISOR) for divisor in distinct]
        return Symbolic(self.ring, [*self.assumed, *assumed])

    def quotient(self, part: Weight, whole: Weight = 1) -> Any:
        return self.ring.to_field().new(self.adopt(part), self.adopt(whole))

    def split(self, quotient: Any) -> tuple[Weight, Weight]:
        return quotient.numer, quotient.denom

    def at_least(self, first: Value, second: Value) -> bool:
        answer = _is_at_least(first, second)
        if answer is None:
            raise _unordered([first, second])
        return answer

    def largest(self, values: Sequence[Any], whole: Weight = 1) -> Any:
        scale, distinct = as_expression(self.adopt(whole)), dict.fromkeys(values)
        for value in distinct:
            if all(_is_at_least(value, other, scale) for other in distinct if other is not value):
                return value
        raise _unordered(distinct)

    def ranked(self, table: Table) -> NoReturn:
        raise OrderingError(_NEEDS_ORDER)

    def itemwise(self, function: Callable[[Table], Table], table: Table) -> NoReturn:
        raise OrderingError(_NEEDS_ORDER)

    def meet(self, tables: Sequence[Table], size: int) -> Table:
        def terms(table: Table) -> int:
            return sum(len(self.adopt(weight)) for weight in table.cells.values())

        check_product([self.adopt(table.get((1 << size) - 1)) for table in tables])
        result = tables[0]
        for table in tables[1:]:
            check_terms(terms(result) * terms(table))
            result = result.meet(table).pruned()
        return result

    def evaluator(self, values: Mapping[Any, Value]) -> Callable[[Weight], Value]:
        """A function that puts the values, given by symbol or by its name, into a weight or condition."""
        symbols = set().union(*(variable.free_symbols for variable in self.ring.symbols))
        known = {key: expression(value) for key, value in values.items()}
        given = {symbol: known[key] for symbol in symbols for key in (symbol.name, symbol) if key in known}

        def evaluate(weight: Weight) -> Value:
            return weight.as_expr(*(variable.xreplace(given) for variable in weight.ring.symbols))

        return evaluate


def _unpickled(variables: Sequence[Any], assumed: Sequence[tuple[Any, Any, Requirement]]) -> Symbolic:
    ring = ring_of(variables)
    return Symbolic(ring, [Condition(ring(part), ring(whole), need) for part, whole, need in assumed])


def _is_at_least(first: Any, second: Any, scale: Any = 1) -> bool | None:
    difference = (first - second).as_expr() / scale
    symbols = difference.free_symbols
    if len(symbols) > MAX_FACTORED_SYMBOLS and not any(symbol.is_real for symbol in symbols):
        return None  # factoring would take minutes, and no factor would have a known sign
    answer: bool | None = sympy.factor(difference).is_nonnegative
    return answer


def _unordered(values: Iterable[Any]) -> OrderingError:
    names = sorted({symbol.name for value in values for symbol in value.as_expr().free_symbols})
    return OrderingError(
        f"This needs to know which value is larger, and that depends on {', '.join(names) or 'the symbols'}. "
        "Give the symbols values with m.subs(...), or assumptions such as Symbol('a', positive=True)."
    )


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
