"""`flattest` for many items at once, on a frame so small that every subset can be tried."""

import numpy as np

from dstheory.numbers import Table
from dstheory.numbers.floats import Array, Floats

CELLS_AT_ONCE = 2**16


def peeled(beliefs: Array) -> Table:
    """The same probabilities as `flattest`, in no order, from Bel with the shape (*items, 2**n)."""
    *shape, subsets = beliefs.shape
    rows = beliefs.reshape(-1, subsets)
    blocks = np.array_split(rows, 1 + rows.size // CELLS_AT_ONCE)
    levels = np.hstack([_levels(block) for block in blocks])
    return Table({1 << at: Floats(level.reshape(shape)) for at, level in enumerate(levels)})


def _levels(beliefs: Array) -> Array:
    """Again and again, the labels that add the most belief per label share it equally, and are done."""
    items, masks = np.arange(len(beliefs)), np.arange(beliefs.shape[1])
    done = np.zeros(len(beliefs), int)
    levels = np.zeros((beliefs.shape[1].bit_length() - 1, len(beliefs)))
    for position, level in enumerate(levels):
        due = items[np.bitwise_count(done) == position]
        before = done[due, None]
        added = beliefs[due[:, None], masks | before] - beliefs[due[:, None], before]
        counts = np.bitwise_count(masks & ~before)
        shares = np.where(counts, added / np.maximum(counts, 1), -1)
        level[:] = levels[position - 1]
        level[due] = np.maximum(shares.max(axis=1), 0)
        done[due] |= shares.argmax(axis=1)
    return levels
