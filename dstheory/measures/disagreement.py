"""How far sources are from each other."""

import math
import operator
from collections.abc import Iterable
from functools import reduce
from itertools import pairwise

from dstheory.errors import check_size
from dstheory.mass import Mass, unpack
from dstheory.mass.belief import NO_TOTAL_CONFLICT
from dstheory.mass.scales import check_closed_world, on_one_scale, squared_distance
from dstheory.numbers import Table, Value

MAX_SHARE_TERMS = 2_000_000


def jousselme(first: Mass, second: Mass) -> Value:
    """Jousselme's distance: the root of ½ Σ δ(A) δ(B) |A ∩ B| / |A ∪ B|, where δ is the difference in mass.

    >>> from dstheory import Frame
    >>> frame = Frame(["a", "b"])
    >>> jousselme(frame.categorical("a"), frame.categorical("b"))
    Fraction(1, 1)
    >>> jousselme(frame.categorical("a"), frame.vacuous())
    0.7071067811865476

    Reference: Jousselme, Grenier and Bossé (2001), Information Fusion 2.
    """
    _, numbers, tables = unpack([first, second])
    check_closed_world(tables, "Jousselme's distance")
    return numbers.sqrt(*squared_distance(*on_one_scale(numbers, tables)))


def weight_of_conflict(sources: Iterable[Mass]) -> Value:
    """Shafer's weight of conflict, -log2(1 - K). Raises `TotalConflictError` if K = 1."""
    frame, numbers, tables = unpack(sources)
    table = numbers.meet(tables, len(frame))
    agreed, total = table.without_empty().total(), table.total()
    return numbers.require(agreed, total, NO_TOTAL_CONFLICT).log2(total, agreed)


def conflict_shares(sources: Iterable[Mass]) -> list[Value]:
    """Each source's share of the conflict K; the shares add up to K.

    A share is a Shapley value: the conflict that the source adds when it joins the others, averaged over
    every order of joining. So a vacuous source has none, and equal sources have equal shares.

    >>> from dstheory import Frame
    >>> a, b = map(Frame(["a", "b"]).categorical, "ab")
    >>> conflict_shares([a, a, b])
    [Fraction(1, 6), Fraction(1, 6), Fraction(2, 3)]
    """
    frame, numbers, tables = unpack(sources)
    count, lattice = len(tables), numbers.lattice(tables, len(frame))
    remedy = "Combine groups of sources first, or shorten them with m.summarise(k)."
    check_size(count * count * len(lattice.masks), MAX_SHARE_TERMS, "terms", remedy)
    # A coalition's commonality is a product, with q for a member and its table's total for anyone else.
    factors = [(numbers.commonalities(table, lattice), table.total()) for table in tables]
    ones = numbers.commonalities(Table({frame.full_mask: numbers.adopt(1)}), lattice)

    # later[i][k] sums over the coalitions of the sources after i, joined by k earlier ones, each counted
    # once for every order in which source i arrives next.
    later = [[ones * (math.factorial(k) * math.factorial(count - 1 - k)) for k in range(count)]]
    for q, total in reversed(factors[1:]):
        later.insert(0, [out * total + within * q for out, within in pairwise(later[0])])

    whole = math.prod([total for _, total in factors]) * math.factorial(count)
    shares, earlier = [], [ones]  # earlier[k] sums over the coalitions of k of the sources so far
    for (q, total), after in zip(factors, later, strict=True):
        others = reduce(operator.add, map(operator.mul, earlier, after))
        added = (others * q - others * total).differenced(lattice)
        shares.append(numbers.value(added.get(0), whole))
        left_out, joined = [table * total for table in earlier], [table * q for table in earlier]
        earlier = [left_out[0], *map(operator.add, left_out[1:], joined), joined[-1]]
    return shares
