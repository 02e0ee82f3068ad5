"""The words that the terminal, the pictures and the pages share."""

from topper_plugins.consensus import Consensus
from topper_plugins.topology import Topology, score

SIDE_NAMES = {"i": "inside", "o": "outside", None: "unknown"}


def summary(consensus: Consensus) -> str:
    """A protein's length, orientation and reliability."""
    protein = consensus.protein
    length = f"{'at least ' * protein.open_ended}{protein.length} residues"
    side = f"N-terminus {SIDE_NAMES[consensus.topology.n_terminus]}"
    return f"{length}, {side}, reliability {consensus.reliability:.2f}"


def difference(vote: Topology, consensus: Topology) -> str:
    """What sets a vote apart from the consensus, by the rules of scoring; empty if nothing does.

    >>> difference(Topology("ooMMMii"), Topology("iiMMMoo"))
    '≠ sides'
    """
    if vote == consensus or (compared := score(vote, consensus)).right:
        return ""
    differences = {
        "helices": not len(compared.matches) == compared.known_helices == compared.predicted_helices,
        "sides": not compared.orientation_right,
        "signal": not compared.signal_right,
    }
    return "≠ " + ", ".join(what for what, differs in differences.items() if differs)
