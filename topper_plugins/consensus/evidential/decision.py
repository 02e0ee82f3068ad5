"""From the combined evidence to one topology for each protein."""

import numpy as np
from attrs import evolve

from topper_plugins.consensus.evidential.candidates import CORE, RIM
from topper_plugins.consensus.evidential.certainty import WHOLE
from topper_plugins.consensus.evidential.evidence import HELICES
from topper_plugins.consensus.evidential.matching import UNMATCHED, match
from topper_plugins.consensus.evidential.posterior import Posterior, with_rims
from topper_plugins.consensus.evidential.strip import HELIX, INSIDE, OUTSIDE, SOLUBLE, Floats, Ints, Segments

_MARGIN = 1  # an uncertain end is moved outwards, as the scoring forgives a long helix but not a short one
_TRUST_IN_CALLS = 3.0  # how much more the predictors' ends count than the candidates'
_ALWAYS_KEPT = 4  # residues on each side of a chosen candidate's centre that stay in the helix


class Decision:
    """The answers for a batch.

    Attributes:
        topologies: One for each protein.
        segments: Their helices and signal peptides.
        agreed: The proteins that have the topology on which all their votes agree.
        overruled: Those whose votes agree on a topology that the constraints forbid.
    """

    def __init__(self, posterior: Posterior) -> None:
        self.posterior = posterior
        strip, certainty = posterior.evidence.strip, posterior.evidence.certainty
        soluble_side = self._soluble_side()
        self.agreed, common = posterior.evidence.votes.agreement()
        self.overruled = self.agreed & certainty.constrained
        if self.overruled.any():
            self.overruled &= certainty.broken_by([each.labels for each in strip.write(common, soluble_side)])
            self.agreed &= ~self.overruled
        cores = posterior.most_probable()
        chosen = self.whole_helices(cores[(cores.kind != SOLUBLE) & ~self.agreed[cores.protein]])
        self.segments = Segments.merged([chosen, common[self.agreed[common.protein]]])
        self.topologies = strip.write(self.segments, soluble_side)

    def whole_helices(self, cores: Segments) -> Segments:
        """Grow each core to the ends that are expected of it, short of its neighbours and certain loops."""
        certainty = self.posterior.evidence.certainty
        start, end = self._expected_ends(cores)
        centre = cores.middle
        demanded, first, last = certainty.demanded_near(cores.start, cores.end)
        latest = np.minimum(np.maximum(centre - _ALWAYS_KEPT, cores.start), np.where(demanded, first, centre))
        earliest = np.maximum(
            np.minimum(centre + _ALWAYS_KEPT + 1, cores.end), np.where(demanded, last, centre)
        )
        low, high = certainty.room(centre)
        given = (cores.kind != HELIX) | certainty.demands_helix(cores, WHOLE)
        start = np.where(given, cores.start, np.clip(start, low, latest))
        end = np.where(given, cores.end, np.clip(end, earliest, high))
        loop = np.clip((end[:-1] + start[1:]) // 2, cores.end[:-1], cores.start[1:] - 1)
        touch = (end[:-1] >= start[1:]) & (cores.end[:-1] < cores.start[1:])
        end[:-1][touch] = np.minimum(end[:-1], loop)[touch]
        start[1:][touch] = np.maximum(start[1:], loop + 1)[touch]
        return evolve(cores, start=start, end=end)

    def backing(self, segments: Segments) -> tuple[Floats, Floats, Floats]:
        """The share of the voters' strength that calls each helix, and its sums of first and last ends."""
        evidence, rates = self.posterior.evidence, self.posterior.rates
        sums = np.zeros((3, len(segments)))
        for each in evidence.votes.rounds:
            calls = each.calls.of_kind(HELIX)
            matches = match(calls, segments)
            calls, matches = calls[matches != UNMATCHED], matches[matches != UNMATCHED]
            share = rates.strength[HELICES, each.vote[calls.protein]] / rates.total[HELICES, calls.protein]
            origin = evidence.strip.start[calls.protein]
            for total, values in zip(sums, (1, calls.start - origin, calls.end - origin), strict=True):
                total += np.bincount(matches, share * values, len(segments))
        return sums[0], sums[1], sums[2]

    def _expected_ends(self, cores: Segments) -> tuple[Ints, Ints]:
        """A weighted mean of the ends of the matching candidates and of the predictors' own helices."""
        evidence, helices = self.posterior.evidence, with_rims(cores)
        candidates, origin = evidence.segments, evidence.strip.start
        offset = origin[candidates.protein]
        lacking = (
            evidence.candidates.last_resort * np.maximum(CORE - (candidates.end - candidates.start), 0) // 2
        )
        _, start, end = self.posterior.mean_over(
            helices, candidates.start - lacking - offset, candidates.end + lacking - offset
        )
        share, called_start, called_end = _TRUST_IN_CALLS * np.array(self.backing(helices))
        ends = np.array([start - RIM + called_start, end + RIM + called_end]) / (1 + share)
        start, end = np.rint(ends).astype(np.intp) + origin[cores.protein]
        return start - _MARGIN, end + _MARGIN

    def _soluble_side(self) -> Ints:
        """A side without a helix means little: outside if a constraint or most such votes say so."""
        strip, soluble = self.posterior.evidence.strip, self.posterior.evidence.segments.kind == SOLUBLE
        inside, outside = self.posterior.scores.anywhere[:, soluble]
        lead = outside - inside
        for each in self.posterior.evidence.votes.rounds:
            first = each.labels[strip.start]
            lead += (strip.total(each.calls.protein) == 0) * ((first == ord("o")) * 1.0 - (first == ord("i")))
        return np.where(lead > 0, OUTSIDE, INSIDE)
