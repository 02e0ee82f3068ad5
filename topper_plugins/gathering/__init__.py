"""From files to proteins: which format, which predictor, which protein, and what votes."""

from topper_plugins.gathering.batch import Batch, gather
from topper_plugins.gathering.reading import Inputs, ReadOptions, read
from topper_plugins.gathering.record import Record
from topper_plugins.gathering.references import gather_with_reference

__all__ = ["Batch", "Inputs", "ReadOptions", "Record", "gather", "gather_with_reference", "read"]
