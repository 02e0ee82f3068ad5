"""Polynomials with integer coefficients, and their ratios as SymPy expressions."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from random import Random
from typing import Any

import sympy
from sympy.polys.rings import PolyElement, PolyRing

from dstheory.errors import check_size

MAX_TERMS = 2_000_000


def ring_of(variables: Iterable[Any]) -> PolyRing:
    return PolyRing(list(sympy.ordered(variables)), sympy.ZZ)


def check_terms(count: int) -> None:
    check_size(
        count, MAX_TERMS, "or more polynomial terms", "Give some of the symbols values with m.subs(...)."
    )


def reduced(part: PolyElement, whole: PolyElement) -> Any:
    """The ratio of two polynomials, as an expression in lowest terms."""
    if len(whole) > 20 and _surely_coprime(part, whole):
        content = math.gcd(part.content(), whole.content())
        part, whole = part.quo_ground(content), whole.quo_ground(content)
    else:
        part, whole = part.cancel(whole)
    if (whole.const() or whole.LC) < 0:
        part, whole = -part, -whole
    return part.as_expr() / _denominator(whole)


@lru_cache(maxsize=4)
def _denominator(whole: PolyElement) -> Any:
    """The values of one mass mostly share it, and building a long expression is slow."""
    return whole.as_expr()


def _surely_coprime(part: PolyElement, whole: PolyElement) -> bool:
    """A quick proof that there is no common factor, where a multivariate gcd can take seconds.

    Put a line through the variables along which `whole` keeps its degree. A common factor then has a root,
    and Cauchy's bound keeps all roots below `bound`. At a point far beyond, the factor would be large.
    """
    random, degree = Random(0), max(map(sum, whole))
    slopes, offsets = ([random.randrange(1, 2**15) for _ in whole.ring.gens] for _ in range(2))
    if not _evaluated({powers: c for powers, c in whole.items() if sum(powers) == degree}, slopes):
        return False
    bound = 1 + (int(whole.l1_norm()) << 16 * degree)
    point = [slope * (bound << 64) + offset for slope, offset in zip(slopes, offsets, strict=True)]
    return math.gcd(_evaluated(part, point), _evaluated(whole, point)) < bound << 63


def _evaluated(terms: dict[tuple[int, ...], int], point: Sequence[int]) -> int:
    return sum(int(c) * math.prod(map(pow, point, powers)) for powers, c in terms.items())
