"""From votes to a consensus, by either method, with the calibration that weighs them."""

from topper_plugins.consensus.calibration import Calibration, calibrate
from topper_plugins.consensus.constraints import Constraint
from topper_plugins.consensus.explanation import Explanation, explain
from topper_plugins.consensus.prediction import METHODS, PredictOptions, decide, demo, predict
from topper_plugins.consensus.results import Consensus, Results

__all__ = [
    "METHODS",
    "Calibration",
    "Consensus",
    "Constraint",
    "Explanation",
    "PredictOptions",
    "Results",
    "calibrate",
    "decide",
    "demo",
    "explain",
    "predict",
]
