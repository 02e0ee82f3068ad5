"""OCTOPUS and SPOCTOPUS `.top`: a `>id` line, then labels, wrapped or not.

TOPCONS2 writes the same for each of its members, as one line without a header. Nothing in the file names
the predictor, so its path must.

| Letters | Meaning |
|---|---|
| `i`, `o`, `M` | inside, outside, helix |
| `r`, `R` | re-entrant loop: no helix, and read as its side, inside for `r` and outside for `R` |
| `T`, `G` | read as inside and outside |
| `g` | a globular protein, read as outside |
| `n`, `S` | signal peptide (SPOCTOPUS) |
"""

import re
from collections.abc import Iterable, Iterator

from topper_plugins.adapters import Adapter, Prediction, Source, hookimpl
from topper_plugins.adapters.toolkit import Letters, fasta_records, first_records, identifier

LETTERS = Letters(i="irT", o="oRgG", M="M", S="nS")
CITATION = "Viklund and Elofsson (2008), Bioinformatics 24:1662"
EXAMPLE = """\
>one
iiiiiiiiiiMMMMMMMMMMMMMMMMMMMMMooooRRRRooooooooooooooooooooo
oooooooo
>two
gggggggggggggggggggggggggggggg
"""


def sniff(head: str) -> bool:
    letters = "".join("".join(lines) for _, lines in first_records(head))
    return (
        LETTERS.resemble(letters) and bool(re.search("[iog]", letters)) and not re.search("[IJO]{2}", letters)
    )


def read(source: Source) -> Iterator[Prediction]:
    for header, body in fasta_records(source):
        yield Prediction(protein=identifier(header.text), labels=LETTERS.read(body), line=header.line)


@hookimpl
def topper_adapters() -> Iterable[Adapter]:
    yield Adapter(
        name="octopus-top",
        sniff=sniff,
        read=read,
        predictors=["octopus", "spoctopus"],
        citation=CITATION,
        examples=[EXAMPLE],
    )
