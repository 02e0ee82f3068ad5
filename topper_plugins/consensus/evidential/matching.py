"""The topologies that count as the same as a given one: those with its helices, give or take their ends."""

import numpy as np

from topper_plugins.consensus.evidential.candidates import RIM
from topper_plugins.consensus.evidential.evidence import Evidence
from topper_plugins.consensus.evidential.lattice import NEVER, Lattice, Scores, Usage
from topper_plugins.consensus.evidential.strip import (
    HELIX,
    SIGNAL,
    SOLUBLE,
    UNKNOWN,
    Flags,
    Floats,
    Ints,
    Segments,
    running_total,
)
from topper_plugins.topology.scoring import MIN_OVERLAP

UNMATCHED = -1
_BONUS = 40.0


def match(candidates: Segments, wanted: Segments) -> Ints:
    """For each candidate, the wanted helix or signal peptide that it is by the scoring rules, if any."""
    places = np.append(np.flatnonzero(wanted.kind == HELIX), UNMATCHED)
    helices = wanted.of_kind(HELIX).or_far_away()
    nearest = helices.nearest(candidates.centre)
    start, end = helices.start[nearest], helices.end[nearest]
    overlap = np.minimum(candidates.end + RIM, end) - np.maximum(candidates.start - RIM, start)
    needed = np.minimum(np.minimum(end - start, candidates.end - candidates.start + RIM), MIN_OVERLAP)
    matches = np.where((candidates.kind == HELIX) & (overlap >= needed), places[nearest], UNMATCHED)
    ours, theirs = np.flatnonzero(candidates.kind == SIGNAL), np.flatnonzero(wanted.kind == SIGNAL)
    ours = ours[np.isin(candidates.protein[ours], wanted.protein[theirs])]
    matches[ours] = theirs[np.searchsorted(wanted.protein[theirs], candidates.protein[ours])]
    return matches


class Equivalents:
    """The part of the frame in which each `wanted` segment has one candidate, entering from its side.

    No other candidate is allowed but the `free` ones. A bonus for every match, which is taken off again
    at the end, leaves the chains that skip a wanted segment with next to nothing.
    """

    def __init__(self, evidence: Evidence, wanted: Segments, free: Flags | bool = False) -> None:
        candidates, wanted = evidence.segments, wanted[wanted.kind != SOLUBLE]
        matches = np.where(free, UNMATCHED, match(candidates, wanted))
        kept = (matches != UNMATCHED) | free | (candidates.kind == SOLUBLE)
        self.kept: Ints = np.flatnonzero(kept)
        matches = matches[self.kept]

        previous = running_total(kept)[evidence.candidates.previous[self.kept] + 1] - 1
        matched = np.flatnonzero(matches != UNMATCHED)
        earliest = np.full(len(wanted), len(matches))
        np.minimum.at(earliest, matches[matched], matched)
        previous[matched] = np.minimum(previous[matched], earliest[matches[matched]] - 1)
        self._lattice = Lattice(candidates.protein[self.kept], previous)

        side = wanted.side[matches[matched]]
        self._bonus = np.zeros((2, len(matches)))
        self._bonus[:, matched] = np.where((side == UNKNOWN) | (side == np.arange(2)[:, None]), _BONUS, NEVER)
        self._all_bonuses = _BONUS * evidence.strip.total(wanted.protein)

    def log_total(self, scores: Scores) -> Floats:
        return self._lattice.log_total(self._narrow(scores)) - self._all_bonuses

    def usage(self, scores: Scores) -> tuple[Floats, Usage]:
        """`log_total`, and the share in it of each `kept` candidate."""
        log_total, usage = self._lattice.usage(self._narrow(scores))
        return log_total - self._all_bonuses, usage

    def _narrow(self, scores: Scores) -> Scores:
        anywhere, first, last = (
            part.take(self.kept, axis=1) for part in (scores.anywhere, scores.first, scores.last)
        )
        return Scores(anywhere + self._bonus, first, last)
