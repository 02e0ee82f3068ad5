"""Fits all weights together, so that the known topologies become as probable as they can."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from attrs import evolve
from scipy.linalg import block_diag
from scipy.optimize import minimize
from scipy.special import expit

from topper_plugins.consensus.evidential.decision import Decision
from topper_plugins.consensus.evidential.evidence import CUES, Evidence
from topper_plugins.consensus.evidential.loss import Loss
from topper_plugins.consensus.evidential.posterior import Posterior
from topper_plugins.consensus.evidential.rates import POOLING, Parameters
from topper_plugins.consensus.evidential.reliability import Terms, outcomes
from topper_plugins.consensus.evidential.strip import Floats
from topper_plugins.consensus.evidential.weights import TOPICS, UNFITTED, Weights
from topper_plugins.topology import Protein, Topology

_TOPCONS_INPUTS = {"octopus", "pro", "prodiv", "scampi-msa", "scampi-seq"}

# Variances of the normal priors. A predictor's strengths share one part, and each topic adds its own.
_CUE_VARIANCE = 8.0
_POOLING_VARIANCES = (2.0, 0.5, 0.1)
_STRENGTH_COVARIANCE = 1.0 + np.eye(len(TOPICS)) / 3
_CALIBRATED_VARIANCE = 0.005  # for whatever an earlier calibration has fitted

_CURVATURE = 20  # roughly that of the loss; it only scales the optimiser's steps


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
        Loss(evidence, references, share),
        Parameters.of(start, predictors).flat(),
        _covariance(predictors, prior),
    )
    weights = _named(Parameters.from_flat(fitted), predictors, aware, start)
    maps = {
        level: _fit_reliability(terms, right, start.reliability[level], share, bool(prior))
        for level, (terms, right) in outcomes(Decision(Posterior(evidence, weights)), references).items()
    }
    return evolve(weights, reliability=maps)


def _views(protein: Protein, reference: Topology, aware: set[str]) -> list[Protein]:
    """The protein as different users would bring it, so that one set of weights serves them all.

    A signal peptide is left out of the views that cannot recognise one, whose reliability assumes none.
    """
    names, draw = list(protein.votes), random.Random(protein.id)
    some, others = (draw.sample(names, draw.randint(1, len(names))) for _ in range(2))
    classic = [name for name in names if name in _TOPCONS_INPUTS]
    views: list[Protein] = []
    for voters in names, classic, some, others:
        votes = {name: protein.votes[name] for name in voters}
        view = evolve(protein, votes=votes, sequence=None if voters is others else protein.sequence)
        can_be_right = not reference.is_barrel and ("S" not in reference.labels or aware & votes.keys())
        if votes and can_be_right and view not in views:
            views.append(view)
    return views


def _covariance(predictors: Sequence[str], prior: Weights | None) -> Floats:
    """How far the parameters are expected to lie from where they start."""
    variances = np.concatenate(
        [np.full(len(CUES), _CUE_VARIANCE), np.repeat(_POOLING_VARIANCES, len(TOPICS))]
    )
    settled = np.array([bool(prior and name in prior.strengths) for name in predictors])
    strengths = np.kron(_STRENGTH_COVARIANCE, np.diag(np.where(settled, _CALIBRATED_VARIANCE, 1)))
    return np.array(
        block_diag(np.diag(np.minimum(variances, _CALIBRATED_VARIANCE) if prior else variances), strengths)
    )


def _minimise(loss: Callable[[Floats], tuple[float, Floats]], start: Floats, covariance: Floats) -> Floats:
    """The most probable parameters under a normal prior around `start`."""
    precision = np.linalg.inv(covariance)
    scale = np.linalg.cholesky(np.linalg.inv(precision + _CURVATURE * np.eye(len(start))))

    def objective(steps: Floats) -> tuple[float, Floats]:
        shift = scale @ steps
        value, gradient = loss(start + shift)
        return value + float(shift @ precision @ shift) / 2, scale.T @ (gradient + precision @ shift)

    options = {"maxiter": 100, "ftol": 2e-5, "maxcor": 40}
    steps = minimize(objective, np.zeros_like(start), jac=True, method="L-BFGS-B", options=options)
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
