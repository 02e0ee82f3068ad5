"""Runs a consensus method over the inputs."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack

from dstheory.console import progress
from topper_plugins.consensus.calibration import DATA, Calibration
from topper_plugins.consensus.paper import DEFAULT_RATE, HELIX_THRESHOLD, PaperMethod
from topper_plugins.consensus.results import Consensus, Results
from topper_plugins.gathering import Inputs, ReadOptions, gather
from topper_plugins.topology import InputError, Protein

log = logging.getLogger("topper")

METHODS = ("paper",)
"""The first is the default."""

EXAMPLE = DATA / "example"
"""A folder with seven predictors' output for five proteins."""


class PredictOptions(ReadOptions, total=False):
    """The keyword arguments of `predict` and `explain`, besides those of `ReadOptions`.

    Attributes:
        method: `evidential` or `paper`.
        calibration: A `Calibration` or its file, in place of the built-in one.
        helix_threshold: In the paper's method, a helix is a run of M longer than this.
    """

    method: str
    calibration: Calibration | str | Path | None
    helix_threshold: int


def predict(
    inputs: Inputs,
    *,
    method: str = METHODS[0],
    calibration: Calibration | str | Path | None = None,
    helix_threshold: int = HELIX_THRESHOLD,
    **options: Unpack[ReadOptions],
) -> Results:
    """The consensus topology of every protein that has a vote in the inputs.

    >>> predict(EXAMPLE)["EMRE_ECOLI"].topology.n_terminus
    'i'
    """
    calibration = calibration if isinstance(calibration, Calibration) else Calibration.load(calibration)
    batch = gather(inputs, **options)
    for name in sorted(
        {name for protein in batch.proteins for name in protein.votes} - calibration.rates.keys()
    ):
        log.warning("%s has no calibration, so its recognition rate is taken as %s.", name, DEFAULT_RATE)
    decided = decide(batch.proteins, method, calibration, helix_threshold)
    by_id = {
        consensus.protein.id: consensus for consensus in progress(decided, "proteins", len(batch.proteins))
    }
    return Results(by_id, method, calibration.name, batch)


def decide(
    proteins: Sequence[Protein], method: str, calibration: Calibration, helix_threshold: int = HELIX_THRESHOLD
) -> Iterable[Consensus]:
    """The consensus of each protein, in the same order."""
    if method not in METHODS:
        raise InputError(f"There is no method named {method}. Choose from {', '.join(METHODS)}.")
    return map(PaperMethod(calibration.rates, helix_threshold).decide, proteins)


def demo(**options: Unpack[PredictOptions]) -> Results:
    """The consensus for the bundled example."""
    return predict(EXAMPLE, **options)
