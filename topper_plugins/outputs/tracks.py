"""The terminal view: each predictor's topology as a track under the consensus."""

from collections.abc import Iterable
from itertools import pairwise

from topper_plugins.consensus import Consensus
from topper_plugins.topology import Topology, format_spans, score

SIDE_NAMES = {"i": "inside", "o": "outside", None: "unknown"}
LEGEND = "_ inside   ‾ outside   █ helix   ▒ signal peptide   ▚ strand   ≠ differs from the consensus\n"

_COLUMNS = 72
_GLYPHS = str.maketrans("ioMSBU", "_‾█▒▚ ")


def text(results: Iterable[Consensus]) -> str:
    return "\n".join([*map(tracks, results), LEGEND])


def tracks(consensus: Consensus) -> str:
    """One protein: a summary, the consensus, and each vote with what sets it apart."""
    protein, topology = consensus.protein, consensus.topology
    length = f"{'at least ' * protein.open_ended}{protein.length} residues"
    side = f"N-terminus {SIDE_NAMES[topology.n_terminus]}"
    lines = [f"{protein.id}: {length}, {side}, reliability {consensus.reliability:.2f}"]
    if topology.signal_peptide:
        lines.append(f"  signal peptide: {format_spans([topology.signal_peptide])}")
    lines.append(f"  helices: {format_spans(topology.helices).replace(',', ', ') or 'none'}")
    lines += [f"  note: {note}" for note in consensus.notes]

    width = max(map(len, ["consensus", *protein.votes]))
    columns = min(protein.length, max(_COLUMNS, 3 * len(topology.helices)))
    lines.append(f"  {'':{width}}  1{protein.length:>{columns - 1}}")
    for name, vote in [("consensus", topology), *protein.votes.items()]:
        lines.append(f"  {name:{width}}  {_track(vote, columns)}  {_difference(vote, topology)}".rstrip())
    return "\n".join(lines) + "\n"


def _track(topology: Topology, columns: int) -> str:
    """Scale the labels to `columns` so that no helix, and no loop between two, vanishes."""
    labels, step = topology.labels, topology.length / columns
    cells = [labels[int((column + 0.5) * step)] for column in range(columns)]
    helices = topology.helices
    for start, end in helices:
        cells[int(((start + end) / 2 - 0.5) / step)] = "M"
    for (_, end), (start, _) in pairwise(helices):
        cells[int((end + start - 1) / 2 / step)] = labels[end] if start > end + 1 else "U"
    return "".join(cells).translate(_GLYPHS)


def _difference(vote: Topology, consensus: Topology) -> str:
    compared = score(vote, consensus)
    differences = {
        "helices": not len(compared.matches) == compared.known_helices == compared.predicted_helices,
        "sides": not compared.orientation_right,
        "signal": not compared.signal_right,
    }
    return (
        "" if compared.right else "≠ " + ", ".join(what for what, differs in differences.items() if differs)
    )
