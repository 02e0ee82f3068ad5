"""Classifiers for scikit-learn that also give masses, belief, plausibility and sets of classes."""

from dstheory.extras import require

require("sklearn", "scikit-learn", extra="sklearn")

from dstheory.sklearn.base import EvidentialClassifier  # noqa: E402
from dstheory.sklearn.fusion import EvidentialFusionClassifier  # noqa: E402
from dstheory.sklearn.neighbours import EvidentialKNeighborsClassifier  # noqa: E402

__all__ = ["EvidentialClassifier", "EvidentialFusionClassifier", "EvidentialKNeighborsClassifier"]
