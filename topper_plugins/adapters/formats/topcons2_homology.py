"""TOPCONS2's `Homology/query.top`: the known topology of the nearest structure, aligned to the protein.

The header is a PDB chain, not the protein. A gap, `-`, is unknown unless the same label stands on both sides
of it. The hit is listed as `homology` and never votes.
"""

import re
from collections.abc import Iterable, Iterator

from topper_plugins.adapters import Adapter, Prediction, Source, hookimpl
from topper_plugins.adapters.toolkit import CUT_SHORT, fasta_records
from topper_plugins.topology import NotPredictionsError

EXAMPLE = """\
>1abcA
----iiiiiiMMMMMMMMM-MMMMMMMMMMMooooo----
"""

_NO_HIT = "No homologous hits found"
_GAPPED_HIT = re.compile(r">\d\w{3,7}\s++(?=[ioMS]*+-)[-ioMS]{20}[-A-Za-z]*+\s*+(?:[>#]|\Z)")
_OTHER_LETTER = re.compile("[^ioMS]")
_INNER_GAP = re.compile(r"(?<=([ioM]))U++(?=\1)")


def sniff(head: str) -> bool:
    return head.strip() == _NO_HIT or bool(_GAPPED_HIT.search(head))


def aligned_labels(letters: str) -> str:
    return _INNER_GAP.sub(lambda gap: gap[1] * len(gap[0]), _OTHER_LETTER.sub("U", letters))


def read(source: Source) -> Iterator[Prediction]:
    if _NO_HIT in source.text:
        raise NotPredictionsError("TOPCONS2 found no homologous structure.", source.path)
    for header, body in fasta_records(source):
        if not header.text or not (letters := body.unwrapped()):
            raise header.error(f"This record needs a PDB chain and labels. {CUT_SHORT}")
        yield Prediction(predictor="homology", labels=aligned_labels(letters), line=header.line)


@hookimpl
def topper_adapters() -> Iterable[Adapter]:
    yield Adapter(
        name="topcons2-homology", sniff=sniff, read=read, predictors=["homology"], examples=[EXAMPLE]
    )
