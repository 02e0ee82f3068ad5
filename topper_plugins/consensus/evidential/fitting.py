"""Fits all weights together, so that the known topologies become as probable as they can."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from attrs import evolve
from scipy.linalg import block_diag
from scipy.optimize import minimize
from scipy.special import expit

from topper_plugins.consensus.confusion import Confusion
from topper_plugins.consensus.evidential.decision import Decision
from topper_plugins.consensus.evidential.evidence import CUES, Evidence
from topper_plugins.consensus.evidential.loss import Loss
from topper_plugins.consensus.evidential.posterior import Posterior
from topper_plugins.consensus.evidential.rates import POOLING, Parameters
from topper_plugins.consensus.evidential.reliability import Terms, outcomes
from topper_plugins.consensus.evidential.strip import Floats
from topper_plugins.consensus.evidential.training import sample, views_of
from topper_plugins.consensus.evidential.weights import DEFAULT_STRENGTH, TOPICS, UNFITTED, Weights
from topper_plugins.topology import Protein, Topology

log = logging.getLogger("topper")

# Variances of the normal priors. A predictor's strengths share one part, and each topic adds its own.
_CUE_VARIANCE = 8.0
_POOLING_VARIANCES = (2.0, 0.5, 0.1)
_STRENGTH_COVARIANCE = 1.0 + np.eye(len(TOPICS)) / 3
_CALIBRATED_VARIANCE = 0.005  # for whatever an earlier calibration has fitted

_USEFUL_SKILL = 0.4  # Youden's J; the built-in predictors have 0.6 to 0.9, for helices and for sides
_BENEFIT_OF_DOUBT = 5  # proteins

_CURVATURE = 20  # roughly that of the loss; it only scales the optimiser's steps


def fit(proteins: Sequence[Protein], known: Mapping[str, Topology], prior: Weights | None = None) -> Weights:
    """The weights for proteins whose topologies are `known`.

    What a `prior` has fitted already moves only as far as many proteins insist.
    """
    start, drawn = prior or UNFITTED, sample(proteins)
    if len(drawn) < len(proteins):
        log.warning("Fitting the weights to a random %d of the %d proteins.", len(drawn), len(proteins))
    aware = start.signal_aware | {n for p in proteins for n, vote in p.votes.items() if "S" in vote.labels}
    views = [view for p in drawn for view in views_of(p, known[p.id], aware)]
    if not views:
        return start
    evidence = Evidence(views, aware)
    predictors = evidence.votes.predictors
    references = [known[view.id] for view in views]
    share = len({view.id for view in views}) / len(views)
    guesses = {name: _first_guess(name, drawn, known) for name in predictors if not start.strengths_of(name)}
    fitted = _minimise(
        Loss(evidence, references, share),
        Parameters.of(evolve(start, strengths=start.strengths | guesses), predictors).flat(),
        _covariance(predictors, prior),
    )
    weights = _named(Parameters.from_flat(fitted), predictors, aware, start)
    maps = {
        level: _fit_reliability(terms, right, start.reliability[level], share, bool(prior))
        for level, (terms, right) in outcomes(Decision(Posterior(evidence, weights)), references).items()
    }
    return evolve(weights, reliability=maps)


def _first_guess(
    predictor: str, proteins: Sequence[Protein], known: Mapping[str, Topology]
) -> dict[str, float]:
    """Where a new predictor's strengths start: at the default, or lower if it is little better than chance.

    Beside good predictors a useless one does too little harm for a few dozen proteins to bring it down.
    """
    pairs = [
        (p.votes[predictor], known[p.id]) for p in proteins if predictor in p.votes and known[p.id].helices
    ]
    (ii, im, io), (mi, mm, mo), (oi, om, oo) = Confusion.count(pairs).counts
    trust = len(pairs) / (len(pairs) + _BENEFIT_OF_DOUBT)
    shortfalls = {
        "helices": _shortfall(mm, mi + mo, im + om, ii + io + oi + oo),
        "sides": _shortfall(ii, io, oi, oo),
    }
    return {topic: DEFAULT_STRENGTH * (1 - trust * each) ** 2 for topic, each in shortfalls.items()}


def _shortfall(hits: int, misses: int, false_alarms: int, rejections: int) -> float:
    """From 0 for a useful or untested predictor to 1 for one at chance or below, by Youden's J."""
    if not (hits + misses and false_alarms + rejections):
        return 0.0
    skill = hits / (hits + misses) - false_alarms / (false_alarms + rejections)
    return min(max(1 - skill / _USEFUL_SKILL, 0.0), 1.0)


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
