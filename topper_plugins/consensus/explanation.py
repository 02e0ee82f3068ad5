"""The evidence behind one protein's consensus."""

from pathlib import Path
from typing import Unpack

from attrs import frozen

from topper_plugins.consensus.calibration import Calibration
from topper_plugins.consensus.constraints import Constraint, Constraints, attach, no_such_protein
from topper_plugins.consensus.paper import HELIX_THRESHOLD, PaperMethod, ResidueEvidence
from topper_plugins.consensus.prediction import METHODS, decide, warn_of_defaults
from topper_plugins.consensus.questions import Reasons
from topper_plugins.consensus.results import Consensus
from topper_plugins.gathering import Inputs, ReadOptions, gather
from topper_plugins.topology import InputError


@frozen
class Explanation:
    """Why a protein has its consensus.

    Attributes:
        consensus: The answer.
        method: The method that gave it.
        residue: The residue that was asked about.
        evidence: The paper's exact evidence about that residue.
        reasons: The evidence about each helix and the orientation, under the evidential method.
        constraints: What was given as certain.
    """

    consensus: Consensus
    method: str
    residue: int | None
    evidence: ResidueEvidence | None
    reasons: Reasons | None
    constraints: tuple[Constraint, ...]


def explain(
    inputs: Inputs,
    protein: str,
    residue: int | None = None,
    *,
    method: str = METHODS[0],
    calibration: Calibration | str | Path | None = None,
    constraints: Constraints = None,
    helix_threshold: int = HELIX_THRESHOLD,
    **options: Unpack[ReadOptions],
) -> Explanation:
    """Why `predict` gives this protein its topology, and this residue, counted from 1, its class."""
    calibration = calibration if isinstance(calibration, Calibration) else Calibration.load(calibration)
    proteins, certain = attach(constraints, gather(inputs, **options).proteins)
    found = next((each for each in proteins if each.id == protein), None)
    if not found:
        raise InputError(no_such_protein(protein, [each.id for each in proteins]))
    if residue is not None and not 1 <= residue <= found.length:
        raise InputError(f"{protein} has no residue {residue}. Choose one from 1 to {found.length}.")
    warn_of_defaults([found], method, calibration)
    [consensus] = decide([found], method, calibration, helix_threshold, certain)
    evidence = PaperMethod(calibration.rates).evidence(found, residue) if residue else None
    why = None
    if method == "evidential":
        from topper_plugins.consensus.evidential.method import EvidentialMethod
        from topper_plugins.consensus.evidential.reasons import reasons

        why = reasons(EvidentialMethod(calibration.weights, certain).decision([found]))
    return Explanation(consensus, method, residue, evidence, why, tuple(certain.get(protein, ())))
