"""The consensus in each of its output formats."""

import json
from collections.abc import Callable, Iterator
from urllib.parse import quote

from dstheory.console import spreadsheet
from topper_plugins.consensus import Consensus, Results
from topper_plugins.outputs import tracks
from topper_plugins.outputs.choice import writer_for
from topper_plugins.outputs.listings import TOPOLOGY_COLUMNS, topology_cells
from topper_plugins.topology import Topology

JSON_FORMAT, JSON_VERSION = "topper-prediction", 1

_GFF3_SIDES = {"i": "cytoplasmic_polypeptide_region", "o": "non_cytoplasmic_polypeptide_region"}


def render(results: Results, to: str = "text") -> str:
    """The results as `text`, `tsv`, `3line`, `json`, `gff3` or `html`."""
    return writer_for(to, RESULT_FORMATS)(results)


def _tsv(results: Results) -> str:
    header = ["id", *TOPOLOGY_COLUMNS, "reliability", "helix_reliabilities", "predictors", "notes"]
    rows = [
        [
            consensus.protein.id,
            *topology_cells(consensus.topology, consensus.protein.open_ended),
            f"{consensus.reliability:.3f}",
            ",".join([f"{reliability:.3f}" for reliability in consensus.helix_reliabilities]),
            ",".join(consensus.protein.votes),
            " ".join(consensus.notes),
        ]
        for consensus in results
    ]
    return spreadsheet([header, *rows], "\t")


def _three_line(results: Results) -> str:
    return "".join(
        f">{c.protein.id}\n{c.protein.sequence or 'X' * c.protein.length}\n{c.topology.labels}\n"
        for c in results
    )


def _json(results: Results) -> str:
    """One protein to a line, which is both readable and quick to write."""
    about = {
        "format": JSON_FORMAT,
        "version": JSON_VERSION,
        "method": results.method,
        "calibration": results.calibration,
        "inputs": results.batch.files,
        "notes": results.batch.notes,
    }
    proteins = ",\n".join(json.dumps(_protein_json(consensus)) for consensus in results)
    return f'{json.dumps(about)[:-1]}, "proteins": [\n{proteins}\n]}}\n'


def _protein_json(consensus: Consensus) -> dict[str, object]:
    protein = consensus.protein
    return {
        "id": protein.id,
        "length": None if protein.open_ended else protein.length,
        "sequence": protein.sequence,
        "labels": consensus.topology.labels,
        **_topology_json(consensus.topology),
        "reliability": round(consensus.reliability, 4),
        "helix_reliabilities": [round(reliability, 4) for reliability in consensus.helix_reliabilities],
        "votes": {name: _topology_json(vote) for name, vote in protein.votes.items()},
        "notes": consensus.notes,
    }


def _topology_json(topology: Topology) -> dict[str, object]:
    return {
        "n_terminus": topology.n_terminus,
        "signal_peptide": topology.signal_peptide,
        "helices": topology.helices,
    }


def _gff3(results: Results) -> str:
    return "\n".join(
        ["##gff-version 3", *(row for consensus in results for row in _gff3_rows(consensus)), ""]
    )


def _gff3_rows(consensus: Consensus) -> Iterator[str]:
    """Feature types are Sequence Ontology terms."""
    protein, topology = consensus.protein, consensus.topology
    seqid = quote(protein.id, safe=":^*$!+?|").replace("~", "%7E")
    seqid = f"%{ord(seqid[0]):02X}{seqid[1:]}" if seqid[0] in "+-" else seqid  # or a spreadsheet computes it
    reliabilities = dict(zip(topology.helices, consensus.helix_reliabilities, strict=False))
    kinds = _GFF3_SIDES | {"M": "transmembrane_helix", "S": "signal_peptide"}
    notes = ",".join(quote(note, safe=" ") for note in consensus.notes)
    features = [
        ("polypeptide", 1, protein.length, consensus.reliability, f"Name={seqid}{notes and ';Note='}{notes}")
    ]
    for start, end, label in topology.segments:
        features.append((kinds[label], start, end, reliabilities.get((start, end), -1), "."))
    yield f"##sequence-region {seqid} 1 {protein.length}"
    for kind, start, end, reliability, attributes in features:
        score = f"{reliability:.3f}" if reliability >= 0 else "."
        yield f"{seqid}\ttopper\t{kind}\t{start}\t{end}\t{score}\t.\t.\t{attributes}"


RESULT_FORMATS: dict[str, Callable[[Results], str]] = {
    "text": tracks.text,
    "tsv": _tsv,
    "3line": _three_line,
    "json": _json,
    "gff3": _gff3,
}
