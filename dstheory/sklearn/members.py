"""Fitting any scikit-learn classifier, and reading its opinion as probabilities."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.validation import has_fit_parameter

from dstheory.errors import EvidenceError
from dstheory.numbers.floats import Array

MAX_MEAN_COPIES = 10


def fitted(member: Any, X: Any, y: Array, weights: Array | None, rows: Array | None = None) -> Any:
    """A copy of the member, fitted to some rows or to all."""
    keyword = _weight_keyword(member)
    if weights is not None and not keyword:
        rows = np.arange(len(y)) if rows is None else rows
        rows = rows.repeat(_copies(weights)[rows])
    if rows is not None:
        X, y = _take(member, X, rows, rows), y[rows]
        weights = None if weights is None else weights[rows]
    return clone(member).fit(X, y, **({keyword: weights} if keyword and weights is not None else {}))


def held_out_opinion(
    member: Any, X: Any, y: Array, weights: Array | None, fold: Any, classes: Array
) -> Array:
    """The opinion on a fold's test rows of a copy that has seen only its training rows."""
    train, test = map(np.asarray, fold)
    return opinion(fitted(member, X, y, weights, train), _take(member, X, test, train), classes)


def opinion(member: Any, X: Any, classes: Array) -> Array:
    """The member's probabilities, else the softmax of its scores, else its votes. Unseen classes get 0."""
    if hasattr(member, "predict_proba"):
        known = member.predict_proba(X)
    elif hasattr(member, "decision_function") and not _scores_pairs(member):
        scores = member.decision_function(X)
        known = softmax(np.column_stack([-scores, scores]) / 2 if scores.ndim == 1 else scores, axis=1)
    else:
        known = np.reshape(member.predict(X), (-1, 1)) == member.classes_
    if not np.isfinite(known).all():
        raise EvidenceError(f"{member!r} gives NaN or infinite probabilities. Correct it or leave it out.")
    if known.shape[1] == len(classes):
        return np.asarray(known, dtype=float)
    probabilities = np.zeros((len(known), len(classes)))
    probabilities[:, np.searchsorted(classes, member.classes_)] = known
    return probabilities


def _scores_pairs(member: Any) -> bool:
    """Whether its scores are for pairs of classes, as a support vector machine's may be."""
    settings = getattr(member, "best_estimator_", member).get_params()
    return any(name.endswith("decision_function_shape") and settings[name] == "ovo" for name in settings)


def _copies(weights: Array) -> Array:
    """How often a member that takes no weights sees each row: by its weight if those are counts."""
    are_counts = weights.mean() <= MAX_MEAN_COPIES and not (weights % 1).any()
    return (weights if are_counts else weights > 0).astype(int)


def _weight_keyword(member: Any) -> str | None:
    if isinstance(member, Pipeline):
        name, last = member.steps[-1]
        keyword = _weight_keyword(last)
        return keyword and f"{name}__{keyword}"
    return "sample_weight" if has_fit_parameter(member, "sample_weight") else None


def _take(member: Any, X: Any, rows: Array, train: Array) -> Any:
    """Some rows of X; of a precomputed kernel, only the columns of the training rows."""
    taken = _safe_indexing(X, rows)
    return _safe_indexing(taken, train, axis=1) if get_tags(member).input_tags.pairwise else taken
