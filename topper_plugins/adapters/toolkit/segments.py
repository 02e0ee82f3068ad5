"""Topologies from lists of segments."""

from collections.abc import Iterable

from topper_plugins.adapters.source import Source
from topper_plugins.topology import MAX_LENGTH, OPPOSITE, Topology

Segment = tuple[int, int, str]
"""A first residue, a last residue and their label."""


def from_segments(
    source: Source, segments: Iterable[Segment], length: int, n_terminus: str | None = None
) -> Topology:
    """The topology of `length` residues that has these segments. `source` is where errors point.

    Residues in no segment are unknown, unless `n_terminus` is given: they then start on that side
    and change side at every helix or strand.

    >>> from pathlib import Path
    >>> from_segments(Source("", Path("a.txt")), [(3, 5, "M"), (8, 10, "M")], 12, "o").labels
    'ooMMMiiMMMoo'
    """
    if not 0 < length <= MAX_LENGTH:
        raise source.error(f"A protein has 1 to {MAX_LENGTH:,} residues, not {length:,}. Correct the length.")
    parts: list[str] = []
    joints, side, done, previous = [], n_terminus or "U", 0, ""
    for start, end, label in sorted(segments):
        if not done < start <= end <= length:
            problem = "overlaps another" if 0 < start <= done else f"is not a stretch of {length} residues"
            raise source.error(f"Segment {start}-{end} {problem}. Correct its positions.")
        if label == previous == "M" and start == done + 1:
            joints.append(start)
        parts += side * (start - 1 - done), label * (end - start + 1)
        side, done, previous = OPPOSITE.get(side, side) if label in "MB" else side, end, label
    return Topology("".join(parts) + side * (length - done), tuple(joints))
