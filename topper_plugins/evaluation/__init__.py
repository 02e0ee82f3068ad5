"""Cross-validation of the consensus methods beside their inputs."""

from topper_plugins.evaluation.experiment import Evaluation, evaluate
from topper_plugins.evaluation.statistics import Accuracy, Difference, ReliabilityBin

__all__ = ["Accuracy", "Difference", "Evaluation", "ReliabilityBin", "evaluate"]
