"""The evidence behind one protein's consensus."""

import difflib
from pathlib import Path
from typing import Unpack

from attrs import frozen

from topper_plugins.consensus.calibration import Calibration
from topper_plugins.consensus.paper import HELIX_THRESHOLD, PaperMethod, ResidueEvidence
from topper_plugins.consensus.prediction import METHODS, decide
from topper_plugins.consensus.results import Consensus
from topper_plugins.gathering import Batch, Inputs, ReadOptions, gather
from topper_plugins.topology import InputError, Protein


@frozen
class Explanation:
    """A protein's consensus and, for the residue that was asked about, the paper's exact evidence."""

    consensus: Consensus
    method: str
    residue: int | None
    evidence: ResidueEvidence | None


def explain(
    inputs: Inputs,
    protein: str,
    residue: int | None = None,
    *,
    method: str = METHODS[0],
    calibration: Calibration | str | Path | None = None,
    helix_threshold: int = HELIX_THRESHOLD,
    **options: Unpack[ReadOptions],
) -> Explanation:
    """Why `predict` gives this protein its topology, and this residue, counted from 1, its class."""
    calibration = calibration if isinstance(calibration, Calibration) else Calibration.load(calibration)
    found = _find(protein, gather(inputs, **options))
    if residue is not None and not 1 <= residue <= found.length:
        raise InputError(f"{protein} has no residue {residue}. Choose one from 1 to {found.length}.")
    [consensus] = decide([found], method, calibration, helix_threshold)
    evidence = PaperMethod(calibration.rates).evidence(found, residue) if residue else None
    return Explanation(consensus, method, residue, evidence)


def _find(name: str, batch: Batch) -> Protein:
    by_id = {protein.id: protein for protein in batch.proteins}
    if name not in by_id:
        nearest = difflib.get_close_matches(name, by_id, cutoff=0)
        raise InputError(f"No protein with a vote is named {name}. The nearest ids are {', '.join(nearest)}.")
    return by_id[name]
