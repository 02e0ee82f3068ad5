"""Fits all weights together, so that the known topologies become as probable as they can."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np
from attrs import evolve
from scipy.linalg import block_diag
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from topper_plugins.consensus.evidential.candidates import RIM
from topper_plugins.consensus.evidential.decision import Decision
from topper_plugins.consensus.evidential.evidence import CLAIMS, CUES, Evidence, claims_made
from topper_plugins.consensus.evidential.lattice import Lattice
from topper_plugins.consensus.evidential.matching import Equivalents
from topper_plugins.consensus.evidential.posterior import Posterior
from topper_plugins.consensus.evidential.rates import POOLING, Parameters, Rates
from topper_plugins.consensus.evidential.reliability import Terms, helix_terms, protein_terms
from topper_plugins.consensus.evidential.strip import HELIX, SIGNAL, UNKNOWN, Floats, running_total
from topper_plugins.consensus.evidential.weights import TOPICS, UNFITTED, Weights
from topper_plugins.topology import Protein, Topology
from topper_plugins.topology.scoring import is_scored, score

_TOPCONS_INPUTS = {"octopus", "pro", "prodiv", "scampi-msa", "scampi-seq"}
_MISLABELLED = 0.02  # keeps a wrong reference from pulling the weights without limit

# Variances of the normal priors. A predictor's strengths share one part, and each topic adds its own.
_CUE_VARIANCE = 2.0
_POOLING_VARIANCES = (2.0, 0.5, 0.1)
_STRENGTH_COVARIANCE = 1.0 + np.eye(len(TOPICS)) / 3
_CALIBRATED_VARIANCE = 0.005
F = dict(drop=(), nr=1)


def fit(proteins: Sequence[Protein], known: Mapping[str, Topology], prior: Weights | None = None) -> Weights:
    """The weights for proteins whose topologies are `known`.

    What a `prior` has fitted already moves only as far as many proteins insist.
    """
    start = prior or UNFITTED
    aware = start.signal_aware | {n for p in proteins for n, vote in p.votes.items() if "S" in vote.labels}
    views = [view for p in sorted(proteins, key=lambda p: p.id) for view in _views(p, known[p.id], aware)]
    if not views:
        return start
    evidence = Evidence(views, aware)
    predictors = evidence.votes.predictors
    references = [known[view.id] for view in views]
    share = len({view.id for view in views}) / len(views)
    fitted = _minimise(
        _Loss(evidence, references, share),
        Parameters.of(start, predictors).flat(),
        _covariance(predictors, prior),
    )
    weights = _named(Parameters.from_flat(fitted), predictors, aware, start)
    maps = {
        level: _fit_reliability(terms, right, start.reliability[level], share, bool(prior))
        for level, (terms, right) in _outcomes(Decision(Posterior(evidence, weights)), references).items()
    }
    return evolve(weights, reliability=maps)


def _views(protein: Protein, reference: Topology, aware: set[str]) -> Iterator[Protein]:
    """The protein as different users would bring it, so that one set of weights serves them all."""
    names, draw = list(protein.votes), random.Random(protein.id)
    some, others = (draw.sample(names, draw.randint(1, len(names))) for _ in range(2))
    classic = [name for name in names if name in _TOPCONS_INPUTS]
    sequence = protein.sequence
    for voters, text in dict.fromkeys(
        (frozenset(voters), text)
        for voters, text in [(names, sequence), (classic, sequence), (some, sequence), (others, None)]
    ):
        if voters and not reference.is_barrel and ("S" not in reference.labels or voters & aware):
            yield evolve(protein, votes={name: protein.votes[name] for name in voters}, sequence=text)


class _Loss:
    """Minus the log probability of being right, summed over the proteins, and its gradient."""

    def __init__(self, evidence: Evidence, references: Sequence[Topology], share: float) -> None:
        self._evidence, self._share = evidence, share
        self._all = Lattice(evidence.segments.protein, evidence.candidates.previous)
        self._right = _right_topologies(evidence, references)
        size = len(evidence.segments)
        columns = [
            np.broadcast_arrays(pieces.amount, pieces.claim * size + pieces.candidate, pieces.rate)
            for pieces in evidence.pieces
            if not (isinstance(pieces.rate, int) and CUES[pieces.rate] in F["drop"])
        ]
        amount, claim, rate = map(np.concatenate, zip(*columns, strict=True))
        rates = len(CUES) + len(TOPICS) * len(evidence.votes.protein)
        self._amounts = csr_array((amount, (claim, rate)), shape=(len(CLAIMS) * size, rates))

    def __call__(self, values: Floats) -> tuple[float, Floats]:
        evidence = self._evidence
        rates = Rates(evidence, Parameters.from_flat(values))
        scores = evidence.scores((self._amounts @ rates.all).reshape(len(CLAIMS), -1))
        log_all, usage = self._all.usage(scores)
        log_right, right_usage = self._right.usage(scores)
        probability = np.exp(np.clip(log_right - log_all, -100, 0))
        surplus = claims_made(usage)
        surplus[:, self._right.kept] -= claims_made(right_usage)
        surplus *= (probability / (probability + _MISLABELLED))[evidence.segments.protein]
        gradient = rates.chain(surplus.ravel() @ self._amounts).flat()
        return -self._share * float(np.log(probability + _MISLABELLED).sum()), self._share * gradient


def _right_topologies(evidence: Evidence, references: Sequence[Topology]) -> Equivalents:
    """As in scoring, only the first known direction counts, and nothing among unknown residues."""
    strip, candidates = evidence.strip, evidence.segments
    labels, wanted = strip.read(references)
    directed = np.flatnonzero((wanted.kind == HELIX) & (wanted.side != UNKNOWN))
    wanted.side[directed[1:][np.diff(wanted.protein[directed]) == 0]] = UNKNOWN
    unknown = running_total(labels == ord("U"))
    start, end = candidates.start - RIM, candidates.end + RIM
    free = (candidates.kind == HELIX) & (2 * (unknown[end] - unknown[start]) > end - start)
    free |= (candidates.kind == SIGNAL) & (labels[candidates.start] == ord("U"))
    return Equivalents(evidence, wanted, free)


def _covariance(predictors: Sequence[str], prior: Weights | None) -> Floats:
    """How far the parameters are expected to lie from where they start."""
    variances = np.concatenate(
        [np.full(len(CUES), _CUE_VARIANCE), np.repeat(_POOLING_VARIANCES, len(TOPICS))]
    )
    settled = np.array([bool(prior and name in prior.strengths) for name in predictors])
    strengths = np.kron(_STRENGTH_COVARIANCE, np.diag(np.where(settled, _CALIBRATED_VARIANCE, 1)))
    return np.array(block_diag(np.diag(variances * (_CALIBRATED_VARIANCE if prior else 1)), strengths))


def _minimise(loss: Callable[[Floats], tuple[float, Floats]], start: Floats, covariance: Floats) -> Floats:
    """The most probable parameters under a normal prior around `start`."""
    precision = np.linalg.inv(covariance)
    scale = np.linalg.cholesky(np.linalg.inv(precision + 20 * np.eye(len(start))))

    def objective(steps: Floats) -> tuple[float, Floats]:
        shift = scale @ steps
        value, gradient = loss(start + shift)
        return value + float(shift @ precision @ shift) / 2, scale.T @ (gradient + precision @ shift)

    options = {"maxiter": 100, "ftol": 2e-5, "maxcor": 40}
    steps = minimize(objective, np.zeros_like(start), jac=True, method="L-BFGS-B", options=options)
    F["n"] = steps.nfev
    return np.array(start + scale @ steps.x)


def _named(fitted: Parameters, predictors: Sequence[str], aware: set[str], start: Weights) -> Weights:
    strengths = {
        name: _rounded(TOPICS[: 2 + (name in aware)], values)
        for name, values in zip(predictors, np.exp(fitted.log_strengths).T, strict=True)
    }
    return evolve(
        start,
        cues=_rounded(CUES, fitted.cues),
        pooling={
            topic: _rounded(POOLING, values) for topic, values in zip(TOPICS, fitted.pooling.T, strict=True)
        },
        strengths=dict(sorted((start.strengths | strengths).items())),
    )


def _outcomes(decision: Decision, references: Sequence[Topology]) -> dict[str, tuple[Terms, list[bool]]]:
    """The terms of each protein's and each scored helix's reliability, and whether it is right."""
    scores = list(map(score, decision.topologies, references))
    scored, right = [], []
    for topology, reference, result in zip(decision.topologies, references, scores, strict=True):
        scored += [is_scored(helix, reference) for helix in topology.helices]
        right += [helix in dict(result.matches) for helix in topology.helices if is_scored(helix, reference)]
    helices = {name: values[np.array(scored, bool)] for name, values in helix_terms(decision).items()}
    return {
        "protein": (protein_terms(decision), [result.right for result in scores]),
        "helix": (helices, right),
    }


def _fit_reliability(
    terms: Terms, right: Sequence[bool], start: dict[str, float], share: float, settled: bool
) -> dict[str, float]:
    """Logistic regression."""
    table, outcome = np.array([terms[name] for name in start]), np.array(right, float)

    def loss(values: Floats) -> tuple[float, Floats]:
        log_odds = values @ table
        value = float(np.sum(np.logaddexp(0, log_odds) - outcome * log_odds))
        return share * value, share * table @ (expit(log_odds) - outcome)

    covariance = np.eye(len(start)) * (_CALIBRATED_VARIANCE if settled else 1)
    return _rounded(start, _minimise(loss, np.array([*start.values()]), covariance))


def _rounded(names: Iterable[str], values: Floats) -> dict[str, float]:
    return {name: float(f"{value:.4g}") for name, value in zip(names, values, strict=False)}
