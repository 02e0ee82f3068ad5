"""Why one protein gets its topology: who speaks for and against each part, and what came second."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from topper_plugins.consensus.evidential.decision import Decision
from topper_plugins.consensus.evidential.evidence import (
    CUES,
    ENDS_OUTSIDE,
    ENTERS_INSIDE,
    PRESENT,
    SEQUENCE_CUES,
    STARTS_INSIDE,
)
from topper_plugins.consensus.evidential.lattice import NEVER
from topper_plugins.consensus.evidential.matching import UNMATCHED, match
from topper_plugins.consensus.evidential.posterior import with_rims
from topper_plugins.consensus.evidential.strip import HELIX, INSIDE, SIGNAL, SOLUBLE, Floats, Ints, Segments
from topper_plugins.consensus.evidential.weights import TOPICS
from topper_plugins.consensus.questions import PRIOR, SEQUENCE, Question, Reasons
from topper_plugins.topology import Topology, score

_CHANGES_TRIED = 4
_FORCE = 100.0


def reasons(decision: Decision) -> Reasons:
    """The reasons for a decision about one protein."""
    posterior = decision.posterior
    segments = decision.segments
    rejected = _rejected(decision)
    runner_up, its_probability = max(_alternatives(decision), key=lambda pair: pair[1], default=(None, 0.0))
    return Reasons(
        accepted=_presence(decision, segments),
        rejected=_presence(decision, rejected),
        orientation=_orientation(decision) if len(segments) and segments.kind[0] == HELIX else None,
        probability=float(posterior.probability(segments)[0]),
        runner_up=runner_up,
        runner_up_probability=its_probability,
        agreed=bool(decision.agreed[0]),
    )


def _presence(decision: Decision, segments: Segments) -> tuple[Question, ...]:
    """Each segment is represented by its most probable candidate."""
    posterior = decision.posterior
    weights = _by_source(decision, PRESENT, posterior.representatives(segments))
    [probabilities] = posterior.mean_over(segments)
    return tuple(
        Question(
            "signal peptide" if segments.kind[n] == SIGNAL else "helix",
            span,
            {source: float(values[n]) for source, values in weights.items() if values[n]},
            float(probabilities[n]),
        )
        for n, span in enumerate(posterior.evidence.strip.spans(segments))
    )


def _orientation(decision: Decision) -> Question:
    """Each source's weight for the answer over its mirror image, which has the same helices."""
    posterior, helices = decision.posterior, decision.segments
    candidates, sign = posterior.representatives(helices), np.where(helices.side == INSIDE, 2.0, -2.0)
    weights: dict[str, float] = defaultdict(float)
    for claim, part in (ENTERS_INSIDE, np.s_[:]), (STARTS_INSIDE, np.s_[:1]), (ENDS_OUTSIDE, np.s_[-1:]):
        for source, values in _by_source(decision, claim, candidates[part]).items():
            weights[source] += float(values @ sign[part])
    probability = posterior.opening[helices.side[0], posterior.evidence.segments.kind == HELIX].sum()
    subject = f"N-terminus {'inside' if helices.side[0] == INSIDE else 'outside'}"
    return Question(
        subject, None, {name: w for name, w in weights.items() if w}, min(float(probability), 1.0)
    )


def _by_source(decision: Decision, claim: int, candidates: Ints) -> dict[str, Floats]:
    votes = decision.posterior.evidence.votes
    voters = [votes.predictors[n] for n in votes.predictor]
    sources = [SEQUENCE if cue in SEQUENCE_CUES else PRIOR for cue in CUES] + voters * len(TOPICS)
    weights = {source: np.zeros(len(candidates)) for source in [*voters, SEQUENCE, PRIOR]}
    for places, rates, values in decision.posterior.testimony(claim, candidates):
        for place, rate, value in zip(places, rates, values, strict=True):
            weights[sources[rate]][place] += value
    return weights


def _rejected(decision: Decision) -> Segments:
    """What some predictor calls and the answer lacks, once for each place."""
    found = decision.segments[np.zeros(0, np.intp)]
    for each in decision.posterior.evidence.votes.rounds:
        new = (match(each.calls, decision.segments) == UNMATCHED) & (match(each.calls, found) == UNMATCHED)
        found = Segments.merged([found, each.calls[new]])
    return found


def _alternatives(decision: Decision) -> Iterator[tuple[Topology, float]]:
    """Other topologies and their probabilities: the contenders, and the best ones that lack a doubtful
    part of the answer or have a likely part that it lacks."""
    posterior, answer = decision.posterior, decision.segments
    evidence = posterior.evidence
    in_answer = match(evidence.segments, answer)
    doubtful = np.argsort(posterior.mean_over(answer)[0], kind="stable")[:_CHANGES_TRIED]
    nudges = [NEVER * (in_answer == n) for n in doubtful]
    outsiders = np.where(in_answer == UNMATCHED, posterior.presence, -1)
    for _ in range(_CHANGES_TRIED):
        likeliest = np.argmax(outsiders, keepdims=True)
        nudges.append(_FORCE * (np.arange(len(outsiders)) == likeliest))
        outsiders[likeliest] = -1
        outsiders[match(evidence.segments, with_rims(evidence.segments[likeliest])) != UNMATCHED] = -1
    for cores in [*posterior.contenders(), *map(posterior.most_plausible, nudges)]:
        segments = decision.with_ends(cores[cores.kind != SOLUBLE])
        [topology] = evidence.strip.write(segments, cores.side[:1])
        if (
            not score(topology, decision.topologies[0]).right
            and not evidence.certainty.broken_by([topology.labels])[0]
        ):
            yield topology, float(posterior.probability(segments)[0])
