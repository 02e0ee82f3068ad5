"""How uncertain one source is."""

from collections.abc import Callable

from dstheory.mass import Mass, unpack
from dstheory.mass.scales import check_closed_world
from dstheory.measures.flattest import flattest
from dstheory.numbers import Numbers, Table, Value

SUBSETS_PER_FOCAL_SET = 32
"""Up to this, trying every subset for all items at once is quicker than a flow for each item."""


def nonspecificity(mass: Mass) -> Value:
    """Σ m(A) log2 |A|: 0 for a probability, and log2 of the size of the frame for total ignorance.

    >>> from dstheory import Frame
    >>> nonspecificity(Frame(["a", "b"]).simple_support("a", 0.75))
    0.25

    Reference: Dubois and Prade (1985), International Journal of General Systems 10.
    """
    return _mean_log(*_closed(mass, "Nonspecificity"), lambda size: size)


def deng_entropy(mass: Mass) -> Value:
    """-Σ m(A) log2(m(A) / (2^|A| - 1)), which is Shannon's entropy for a probability.

    Reference: Deng (2016), Chaos, Solitons & Fractals 91.
    """
    numbers, table = _closed(mass, "Deng entropy")
    return numbers.entropy(table) + _mean_log(numbers, table, lambda size: 2**size - 1)


def aggregate_uncertainty(mass: Mass) -> Value:
    """The largest Shannon entropy of a probability that is at least Bel on every set.

    >>> from dstheory import Frame
    >>> aggregate_uncertainty(Frame(["a", "b", "c"]).simple_support("a", 0.5))
    1.5

    Reference: Harmanec and Klir (1994), International Journal of General Systems 22.
    """
    numbers, table = _closed(mass, "Aggregate uncertainty")
    if mass.kind == "array" and 1 << len(mass.frame) <= SUBSETS_PER_FOCAL_SET * len(table):
        from dstheory.measures.peeling import peeled

        return numbers.entropy(peeled(mass.to_array("bel")))
    return numbers.entropy(numbers.itemwise(flattest, table))


def _closed(mass: Mass, measure: str) -> tuple[Numbers, Table]:
    _, numbers, [table] = unpack([mass])
    check_closed_world([table], measure)
    return numbers, table


def _mean_log(numbers: Numbers, table: Table, count: Callable[[int], int]) -> Value:
    weights = {count(size): weight for size, weight in sorted(table.per_size().items()) if size}
    return numbers.mean_log2(weights, table.total())
