"""A small linear program solver. Importing SciPy's takes longer than a whole verification may."""

from collections.abc import Sequence

TOLERANCE = 1e-11


def maximise_last(rows: Sequence[Sequence[float]], bounds: Sequence[float]) -> list[float]:
    """The x ≥ 0 with rows · x ≤ bounds whose last entry is largest. No bound may be negative.

    >>> maximise_last([[1, 0], [-1, 1]], [2, 1])
    [2.0, 3.0]
    """
    width = len(rows[0])
    table = [[*row, bound] for row, bound in zip(rows, bounds, strict=True)]
    table.append([0.0] * (width - 1) + [-1.0, 0.0])
    resting, basic = list(range(width)), list(range(width, width + len(rows)))
    for _ in range(5 * width + 20):
        column = min(range(width), key=table[-1].__getitem__)
        ratios = [(row[-1] / row[column], at) for at, row in enumerate(table[:-1]) if row[column] > TOLERANCE]
        if table[-1][column] > -TOLERANCE or not ratios:
            break
        _, leaving = min(ratios)
        _pivot(table, leaving, column)
        resting[column], basic[leaving] = basic[leaving], resting[column]
    values = {variable: row[-1] for variable, row in zip(basic, table, strict=False)}
    return [values.get(variable, 0.0) for variable in range(width)]


def _pivot(table: list[list[float]], leaving: int, column: int) -> None:
    pivot, table[leaving][column] = table[leaving][column], 1.0
    scaled = table[leaving] = [entry / pivot for entry in table[leaving]]
    for at, row in enumerate(table):
        if at != leaving and row[column]:
            factor, row[column] = row[column], 0.0
            table[at] = [entry - factor * step for entry, step in zip(row, scaled, strict=True)]
