"""Adapters, which read the predictors' formats; the toolkit they are written with; and their host."""

from topper_plugins.adapters.contract import Adapter, Prediction, hookimpl
from topper_plugins.adapters.host import load_adapters
from topper_plugins.adapters.source import Source

__all__ = ["Adapter", "Prediction", "Source", "hookimpl", "load_adapters"]
