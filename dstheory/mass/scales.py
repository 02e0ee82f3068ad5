"""Comparing the tables of several sources, each of which has its own scale."""

from collections.abc import Sequence

from dstheory.errors import EvidenceError
from dstheory.numbers import Numbers, Table, Weight


def check_closed_world(tables: Sequence[Table], user: str) -> None:
    if any(table.get(0) for table in tables):
        raise EvidenceError(f"{user} is undefined when the empty set has mass. Use m.normalise() first.")


def on_one_scale(numbers: Numbers, tables: Sequence[Table]) -> list[Table]:
    """The tables, multiplied so that their totals are equal."""
    factors = numbers.gather((at, 1, table.total()) for at, table in enumerate(tables))
    return [table * factors.get(at) for at, table in enumerate(tables)]


def squared_distance(first: Table, second: Table) -> tuple[Weight, Weight]:
    """The square of Jousselme's distance between two tables on one scale, as a part and a whole."""
    (part, whole), total = (first - second).squared_norm(), first.total()
    return part, total * total * (2 * whole)
