"""Saving work on the pairs of focal sets of two tables: refusing it early, and skipping part of it."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import takewhile
from random import Random

from dstheory.numbers.table import Table, Weight, check_focal_sets

MANY_SETS = 1000


def pairs_to_come(result: Table, tables: Iterable[Table], size: int) -> int:
    """How many pairs a result that has grown large is sure to make with the tables still to be met.

    It loses none of its sets to a table with weight on the whole frame.
    """
    if len(result) < MANY_SETS:
        return 0
    keeping = takewhile(lambda table: table.get((1 << size) - 1), tables)
    return len(result) * sum(mask.bit_count() > 1 for table in keeping for mask in table.cells)


def check_growth(first: Table, second: Table, limit: int) -> None:
    """Refuse at once if a sample of the pairs shows that their intersections will far outnumber `limit`.

    The estimate is Chao's lower bound for the number of species, from those seen once and twice.
    """
    pairs = len(first) * len(second)
    if pairs <= 2 * limit:
        return
    random, draws = Random(0), 16 * math.isqrt(pairs)
    ours, theirs = (random.choices(list(table.cells), k=draws) for table in (first, second))
    seen = Counter(Counter(map(int.__and__, ours, theirs)).values())
    estimate = seen.total() + seen[1] * (seen[1] - 1) // (2 * seen[2] + 2)
    check_focal_sets(min(estimate * 2 // 3, pairs), limit)


def meet_singletons_apart(first: Table, second: Table, meet: Callable[[Table, Table], Table]) -> Table:
    """`meet`, without visiting the pairs of different singletons, all of which land on the empty set."""
    (singles, rest), (other_singles, other_rest) = _singletons_and_rest(first), _singletons_and_rest(second)
    if len(singles) * len(other_singles) < max(16, len(first) * len(second) // 2):
        return meet(first, second)
    agreed = (singles * other_singles).pruned()
    disagreed = Table({0: singles.total() * other_singles.total() - agreed.total()})
    return meet(rest, second) + meet(singles, other_rest) + agreed + disagreed


def _singletons_and_rest(table: Table) -> tuple[Table, Table]:
    singles: dict[int, Weight] = {}
    rest: dict[int, Weight] = {}
    for mask, weight in table.cells.items():
        (singles if mask.bit_count() == 1 else rest)[mask] = weight
    return Table(singles), Table(rest)
