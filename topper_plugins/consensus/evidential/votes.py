"""The predictors' votes on a batch, and where they all agree."""

import re
from collections.abc import Container

import numpy as np
from attrs import evolve, frozen

from topper_plugins.consensus.confusion import stated_labels
from topper_plugins.consensus.evidential.strip import (
    Flags,
    Ints,
    Letters,
    Segments,
    Strip,
    parted_at,
    running_total,
)
from topper_plugins.topology.scoring import MIN_OVERLAP

_POSSIBLE = re.compile(
    """(?: S++ (?!i) (?:M++ (?!o))?+ | M*+ )     # a signal peptide leads outside
       (?: i++ (?:M++ (?!i) | $)                 # and each loop to a helix that leaves its side
         | o++ (?:M++ (?!o) | $) )*+""",
    re.VERBOSE,
)


@frozen
class Round:
    """At most one vote on each protein: its number in `Votes`, or -1, and what it says."""

    vote: Ints
    labels: Letters
    calls: Segments


class Votes:
    """All the votes, numbered protein by protein.

    Attributes:
        predictors: The names of the voters, sorted.
        predictor: For each vote, its place in `predictors`.
        protein: For each vote, its protein.
        signal_aware: For each vote, whether it tells a signal peptide from a helix.
        count: For each protein, the number of votes.
        rounds: Each protein's first vote, its second vote, and so on.
    """

    def __init__(self, strip: Strip, signal_aware: Container[str]) -> None:
        self._strip = strip
        cast = [
            [(name, parted_at(stated_labels(vote), vote.joints)) for name, vote in protein.votes.items()]
            for protein in strip.proteins
        ]
        flat = [pair for pairs in cast for pair in pairs]
        self._labels = [labels for _, labels in flat]
        self.predictors = sorted({name for name, _ in flat})
        place = {name: n for n, name in enumerate(self.predictors)}
        self.predictor: Ints = np.array([place[name] for name, _ in flat], np.intp)
        self.signal_aware: Flags = np.array(
            [(name in signal_aware and labels[0] != "U") or "S" in labels for name, labels in flat], bool
        )
        self.count: Ints = np.array([len(pairs) for pairs in cast])
        self.protein: Ints = np.repeat(np.arange(len(strip)), self.count)
        opening = running_total(self.count)[:-1]
        self.rounds = [
            Round(
                np.where(n < self.count, opening + n, -1),
                *strip.read([pairs[n][1] if n < len(pairs) else "" for pairs in cast]),
            )
            for n in range(max(self.count.max(), 1))
        ]

    def agreement(self) -> tuple[Flags, Segments]:
        """The proteins whose votes are all one possible topology but for its ends, and the mean of these."""
        strip, lead = self._strip, self.rounds[0].calls
        size = strip.total(lead.protein)
        agreed = self.count > 0
        for each in self.rounds:
            agreed &= (each.vote < 0) | (strip.total(each.calls.protein) == size)
        same_size = agreed.copy()
        lead = lead[same_size[lead.protein]]
        start, end = np.zeros_like(lead.start), np.zeros_like(lead.end)
        for each in self.rounds:
            voted = each.vote[lead.protein] >= 0
            ours, theirs = lead[voted], each.calls[same_size[each.calls.protein]]
            agreed[ours.protein[~_alike(ours, theirs)]] = False
            start[voted] += theirs.start
            end[voted] += theirs.end
        doubtful = [n for n in np.flatnonzero(agreed[self.protein]) if not is_possible(self._labels[n])]
        agreed[self.protein[doubtful]] = False
        voters = self.count[lead.protein]
        mean = evolve(lead, start=(start + voters // 2) // voters, end=(end + voters // 2) // voters)
        return agreed, mean[agreed[mean.protein]]


def is_possible(labels: str) -> bool:
    """Whether the side changes at every helix and nowhere else. Only a soluble protein may leave it open.

    Unknown residues at either end contradict nothing.

    >>> [is_possible(labels) for labels in ["SSooMMii", "UUMMii", "iiMMii", "iioo", "SSii", "MM"]]
    [True, True, False, False, False, False]
    """
    has_side = "i" in labels or "o" in labels
    return labels[0] == "." or (has_side and bool(_POSSIBLE.fullmatch(labels.strip("U"))))


def _alike(ours: Segments, theirs: Segments) -> Flags:
    overlap = np.minimum(ours.end, theirs.end) - np.maximum(ours.start, theirs.start)
    needed = np.minimum(MIN_OVERLAP, np.minimum(ours.end - ours.start, theirs.end - theirs.start))
    return np.asarray((ours.kind == theirs.kind) & (ours.side == theirs.side) & (overlap >= needed))
