"""Runs a consensus method over the inputs."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Unpack

from dstheory.console import progress
from topper_plugins.consensus.calibration import DATA, Calibration
from topper_plugins.consensus.constraints import Constraint, Constraints, attach
from topper_plugins.consensus.evidential.weights import DEFAULT_STRENGTH
from topper_plugins.consensus.paper import DEFAULT_RATE, HELIX_THRESHOLD, PaperMethod
from topper_plugins.consensus.results import Consensus, Results
from topper_plugins.gathering import Inputs, ReadOptions, gather
from topper_plugins.topology import InputError, Protein

log = logging.getLogger("topper")

METHODS = ("evidential", "paper")
"""The first is the default."""

EXAMPLE = DATA / "example"
"""A folder with seven predictors' output for five proteins."""


class PredictOptions(ReadOptions, total=False):
    """The keyword arguments of `predict` and `explain`, besides those of `ReadOptions`.

    Attributes:
        method: `evidential` or `paper`.
        calibration: A `Calibration` or its file, in place of the built-in one.
        constraints: A table of what is certain, or `Constraint`s, for the evidential method.
        helix_threshold: In the paper's method, a helix is a run of M longer than this.
    """

    method: str
    calibration: Calibration | str | Path | None
    constraints: Constraints
    helix_threshold: int


def predict(
    inputs: Inputs,
    *,
    method: str = METHODS[0],
    calibration: Calibration | str | Path | None = None,
    constraints: Constraints = None,
    helix_threshold: int = HELIX_THRESHOLD,
    **options: Unpack[ReadOptions],
) -> Results:
    """The consensus topology of every protein that has a vote in the inputs.

    >>> predict(EXAMPLE)["LACY_ECOLI"].topology.n_terminus
    'i'
    """
    calibration = calibration if isinstance(calibration, Calibration) else Calibration.load(calibration)
    batch = gather(inputs, **options)
    proteins, certain = attach(constraints, batch.proteins)
    warn_of_defaults(proteins, method, calibration)
    decided = decide(proteins, method, calibration, helix_threshold, certain)
    by_id = {
        consensus.protein.id: consensus for consensus in progress(decided, "proteins", len(batch.proteins))
    }
    return Results(by_id, method, calibration.name, batch)


def decide(
    proteins: Sequence[Protein],
    method: str,
    calibration: Calibration,
    helix_threshold: int = HELIX_THRESHOLD,
    constraints: Mapping[str, Sequence[Constraint]] | None = None,
) -> Iterable[Consensus]:
    """The consensus of each protein, in the same order."""
    if method not in METHODS:
        raise InputError(f"There is no method named {method}. Choose from {', '.join(METHODS)}.")
    if method == "evidential":
        from topper_plugins.consensus.evidential.method import EvidentialMethod

        return EvidentialMethod(calibration.weights, constraints).decide(proteins)
    if constraints:
        raise InputError(
            "The paper's method takes no constraints. Leave them out, or use --method evidential."
        )
    return map(PaperMethod(calibration.rates, helix_threshold).decide, proteins)


def warn_of_defaults(proteins: Sequence[Protein], method: str, calibration: Calibration) -> None:
    """Say what is assumed of each predictor that has no calibration."""
    default = (
        f"recognition rate is taken as {DEFAULT_RATE}"
        if method == "paper"
        else f"strength is taken as {DEFAULT_STRENGTH:g}"
    )
    for name in sorted({name for protein in proteins for name in protein.votes} - calibration.rates.keys()):
        log.warning("%s has no calibration, so its %s.", name, default)


def demo(**options: Unpack[PredictOptions]) -> Results:
    """The consensus for the bundled example."""
    return predict(EXAMPLE, **options)
