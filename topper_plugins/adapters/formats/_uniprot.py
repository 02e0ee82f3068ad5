"""What UniProt's features mean, whichever way they are written."""

import logging
from collections.abc import Iterable, Iterator

from attrs import frozen

from topper_plugins.adapters import Prediction, Source
from topper_plugins.adapters.toolkit import Segment, from_segments
from topper_plugins.topology import NotPredictionsError

CITATION = "The UniProt Consortium (2023), Nucleic Acids Research 51:D523"

Feature = tuple[int, int, str, str]
"""A first residue, a last residue, a key as in UniProt's text, and a note."""

_INSIDE = ("cytoplasmic", "mitochondrial matrix", "stromal", "nuclear", "intravirion")
_OUTSIDE = (
    *("extracellular", "lumenal", "periplasmic", "exoplasmic", "virion surface", "perinuclear", "vacuolar"),
    *("vesicular", "peroxisomal", "mitochondrial intermembrane", "chloroplast intermembrane"),
)
_BETWEEN_MEMBRANES = ("periplasmic", "mitochondrial intermembrane", "chloroplast intermembrane")
_LISTED = 10

log = logging.getLogger("topper")


@frozen
class Entry:
    """A UniProt entry. The first of `ids` names it, and `source` is where errors point."""

    source: Source
    ids: list[str]
    sequence: str | None
    length: int | None
    features: list[Feature]


def references(source: Source, entries: Iterable[Entry]) -> Iterator[Prediction]:
    """The entries that have a transmembrane segment. The others may only lack the annotation."""
    unannotated, found = [], False
    for entry in entries:
        if not any(key == "TRANSMEM" for _, _, key, _ in entry.features):
            unannotated.append(entry.ids[0])
            continue
        found, length = True, entry.length or max(end for _, end, _, _ in entry.features) + 1
        yield Prediction(
            predictor="reference",
            protein=entry.ids[0],
            aliases=tuple(entry.ids[1:]),
            sequence=entry.sequence,
            labels=from_segments(entry.source, _segments(entry.features), length),
            open_ended=not entry.length,
            line=entry.source.line,
        )
    if unannotated and not found:
        problem = "No transmembrane feature is annotated here, so the topology is unknown."
        raise NotPredictionsError(
            f"{problem} If the protein has some, download the whole entry.", source.path
        )
    if unannotated:
        more = f" and {len(unannotated) - _LISTED:,} more" if len(unannotated) > _LISTED else ""
        names = ", ".join(unannotated[:_LISTED]) + more
        log.warning("%s: left out, for want of a transmembrane feature: %s", source.path, names)


def _segments(features: list[Feature]) -> Iterator[Segment]:
    """Where features overlap, the one that is not a helix or strand gives way."""
    is_barrel = any(key == "TRANSMEM" and note.startswith("Beta") for _, _, key, note in features)
    segments = sorted(
        (start, end, _label(key, note.lower(), is_barrel)) for start, end, key, note in features
    )
    crossings = [start for start, _, label in reversed(segments) if label in "MB"]
    done = 0
    for start, end, label in segments:
        if label in "MB":
            crossings.pop()
        else:
            start, end = max(start, done + 1), min(end, crossings[-1] - 1) if crossings else end
        if start <= end or label in "MB":
            yield start, end, label
            done = end


def _label(key: str, note: str, is_barrel: bool) -> str:
    if key == "TRANSMEM":
        return "B" if note.startswith("beta") else "M"
    if key != "TOPO_DOM":
        return "S" if key == "SIGNAL" else "R"
    if is_barrel and note.startswith(_BETWEEN_MEMBRANES):
        return "i"
    if note.startswith(_INSIDE):
        return "o" if is_barrel else "i"  # a barrel lies in an organelle's outer membrane
    return "o" if note.startswith(_OUTSIDE) else "U"
