"""Rules that average the sources."""

import operator
from collections.abc import Sequence
from functools import reduce
from itertools import combinations

from dstheory.errors import Requirement, check_size
from dstheory.mass import Mass, unpack
from dstheory.mass.scales import check_closed_world, on_one_scale, squared_distance
from dstheory.numbers import APPROXIMATE, read
from dstheory.rules.intersecting import dempster

MAX_DENG_SOURCES = 1000

_SOME_SUPPORT = Requirement(
    "Deng's weights are 0/0, since every two sources are at distance 1. Use the rule 'murphy'."
)


def average(sources: Sequence[Mass]) -> Mass:
    """The mean of the sources' masses."""
    frame, numbers, tables = unpack(sources)
    return Mass(frame, numbers, reduce(operator.add, on_one_scale(numbers, tables)))


def murphy(sources: Sequence[Mass]) -> Mass:
    """Dempster's rule over as many copies of the average as there are sources.

    Reference: Murphy (2000), Decision Support Systems 29.
    """
    return dempster([average(sources)] * len(sources))


def deng(sources: Sequence[Mass]) -> Mass:
    """Murphy's rule with each source weighted by its support: the sum of 1 - distance to the others.

    Jousselme's distances are square roots. Where that makes the weights of exact sources irrational, they
    are rounded to about 16 digits, and the result has the kind `approximate` and float values.

    Reference: Deng, Shi, Zhu and Liu (2004), Decision Support Systems 38.
    """
    frame, numbers, tables = unpack(sources)
    check_closed_world(tables, "Deng's rule")
    check_size(len(tables), MAX_DENG_SOURCES, "sources for Deng's rule", "Use the rule 'murphy'.")
    tables = on_one_scale(numbers, tables)
    squares = [squared_distance(*pair) for pair in combinations(tables, 2)]
    if len(tables) <= 2:  # their supports are equal, so no root is needed
        for part, whole in squares:
            numbers = numbers.require(whole - part, whole, _SOME_SUPPORT)
        return murphy([Mass(frame, numbers, table) for table in tables])

    distances = [numbers.sqrt(*square) for square in squares]
    if any(type(distance) is float for distance in distances):
        numbers = APPROXIMATE
    numbers, parts, one = read(distances, numbers)
    supports = [0] * len(tables)
    for pair, distance in zip(combinations(range(len(tables)), 2), parts, strict=True):
        for source in pair:
            supports[source] += one - distance
    numbers = numbers.require(sum(supports), one, _SOME_SUPPORT)
    weighted = map(operator.mul, map(numbers.adopt_table, tables), supports)
    return dempster([Mass(frame, numbers, reduce(operator.add, weighted))] * len(tables))
