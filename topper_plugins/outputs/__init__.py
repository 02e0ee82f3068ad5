"""Results as text for people and for other programs."""

from topper_plugins.outputs.evaluation import EVALUATION_FORMATS, render_evaluation
from topper_plugins.outputs.explanation import EXPLANATION_FORMATS, render_explanation
from topper_plugins.outputs.listings import RECORD_FORMATS, render_adapters, render_records
from topper_plugins.outputs.predictions import RESULT_FORMATS, render
from topper_plugins.outputs.report import Picture, picture

__all__ = [
    "EVALUATION_FORMATS",
    "EXPLANATION_FORMATS",
    "RECORD_FORMATS",
    "RESULT_FORMATS",
    "Picture",
    "picture",
    "render",
    "render_adapters",
    "render_evaluation",
    "render_explanation",
    "render_records",
]
